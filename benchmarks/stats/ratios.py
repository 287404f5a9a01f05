"""Intervals for a ratio of counts, such as livres paid by sweets bought. The unit is the deal."""

import math
from typing import NamedTuple

import numpy as np

from pastryzoo.benchmarks.stats.intervals import DealTotals, Values, Z


class Spread(NamedTuple):
    """An estimate's variance, and the degrees of freedom behind it."""

    variance: float
    freedom: int
    step: float
    """How far one more count would move the estimate."""

    def margin(self, z: float = Z) -> float:
        """Student's, at the level that `z` has for a normal variable."""
        from scipy import special  # Slow to import, and a worker process needs none of it.

        # z² pseudo-deals that are off by one count, so that what was never seen is not called
        # impossible. For a count of 0, they give Wilson's upper limit.
        error = math.sqrt(self.variance + (z * self.step) ** 2)
        return error * -float(special.stdtrit(self.freedom, special.ndtr(-z)))


def spread(strata: Values, ratio: DealTotals, less: DealTotals | None = None) -> Spread | None:
    """Of a ratio, or of its difference from another on the same deals. None with too few deals.

    It is the delta method, with the variance measured within each stratum. `strata` numbers the
    groups whose sizes the schedule fixed, from 0.
    """
    both = [ratio] if less is None else [ratio, less]
    if min(each.deals for each in both) < 2:
        return None
    errors = ratio.errors if less is None else ratio.errors - less.errors
    sizes = np.bincount(strata)
    groups = int(min(np.count_nonzero(np.bincount(strata, each.counts)) for each in both))
    deals = min(each.deals for each in both)
    if sizes[sizes > 0].min() >= 2 and deals >= 2 * groups:
        errors = errors - np.bincount(strata, errors)[strata] / sizes[strata]
        variance, freedom = (errors**2 * sizes[strata] / (sizes[strata] - 1)).sum(), deals - groups
    else:
        variance, freedom = (errors**2).sum() * deals / (deals - 1), deals - 1
    step = math.hypot(*(1 / each.counts.sum() for each in both))
    return Spread(float(variance), freedom, step)

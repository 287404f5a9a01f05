"""Tests and intervals that hold whenever a run stops, however often they were looked at.

They are tests by betting (Waudby-Smith and Ramdas, arXiv 2010.09686). A gambler stakes a fixed
share of their wealth on each deal, at odds that are fair if the mean is as claimed. By Ville's
inequality, fair bets ever multiply the wealth by 1 / alpha with a probability of at most alpha.
"""

import math

import numpy as np

from pastryzoo.benchmarks.stats.intervals import ALPHA, Estimate, Values

_STAKES = np.array([0.9 / 1.5**step for step in range(20)])
"""Large stakes find a large gap soon, and small ones find a small gap at all."""
_PURSES = _STAKES**0.6 / (_STAKES**0.6).sum()
"""The share of the first wealth that is bet at each stake."""
_LOOK_EVERY = 0.04
"""The share by which the deals grow between looks."""
_TUNING_DEALS = 20
"""With it, `anytime_critical_value` is least at about 160 deals, and rises slowly after."""


def looks(last: int, step: int) -> list[int]:
    """The numbers of deals after which to test: multiples of `step`, up to `last`."""
    deals = [step]
    while deals[-1] < last:
        deals.append(deals[-1] + step * math.ceil(deals[-1] * _LOOK_EVERY / step))
    return [*deals[:-1], last]


class BoundedMean:
    """The mean of deals' values from 0 to 1.

    Deals may go round tables whose means differ, if each table has had as many: over a round,
    the bets are then no better than fair, since a geometric mean is at most the arithmetic one.
    """

    def __init__(self, values: Values) -> None:
        self._values, self._counts = np.unique(values, return_counts=True)
        self.mean = float(values.mean())

    def is_above(self, claim: float, alpha: float) -> bool:
        """Whether the true mean is shown to be above `claim`, with an error rate of `alpha`."""
        return claim <= 0 or self._log_wealth(claim) > -math.log(alpha)

    def lower_bound(self, alpha: float) -> float:
        from scipy import optimize  # Slow to import, and most matches need none of it.

        if not self.is_above(least := 1e-9, alpha):
            return 0.0
        # No bet wins against a claim of the mean itself.
        return float(
            optimize.brentq(lambda each: self._log_wealth(each) + math.log(alpha), least, self.mean)
        )

    def _log_wealth(self, claim: float) -> float:
        logs = np.log1p(_STAKES[:, None] * (self._values / claim - 1)) @ self._counts
        return float(np.logaddexp.reduce(logs + np.log(_PURSES)))


def confidence_sequence(values: Values) -> Estimate:
    """The mean of values from 0 to 1, and a 95% interval that holds at every look at once."""
    low, shortfall = (BoundedMean(each).lower_bound(ALPHA / 2) for each in (values, 1 - values))
    return Estimate(float(values.mean()), low, 1 - shortfall)


def anytime_critical_value(deals: int, questions: int = 1) -> float:
    """What replaces 1.96 for a figure with no bounds: Robbins's normal mixture boundary.

    It holds as far as the figure's error is normal.
    """
    ratio = deals / _TUNING_DEALS
    return math.sqrt((1 + 1 / ratio) * (math.log1p(ratio) + 2 * math.log(questions / ALPHA)))

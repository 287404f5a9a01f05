"""95% intervals over independent units, which here are deals."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Z = NormalDist().inv_cdf(0.975)

Values = NDArray[Any]


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high

    @property
    def ci(self) -> tuple[float, float]:
        return self.low, self.high


def rate(successes: Values, trials: Values, strata: Values | None = None) -> Estimate:
    """The share of successes, from each deal's successes and trials. Some deal must have trials.

    `strata` numbers the groups whose sizes the schedule fixed, such as tables.
    """
    used = trials > 0
    successes, trials = successes[used], trials[used]
    value = float(successes.sum() / trials.sum())
    residuals = (successes - value * trials) / trials.mean()
    squares = _squares(residuals, None if strata is None else strata[used])
    return bounded(value, squares, len(trials))


def bounded(value: float, squares: float, deals: float, lowest: float = 0.0) -> Estimate:
    """The interval of a mean that lies from `lowest` to 1, given its deals' squared deviations.

    This is Agresti and Coull's interval with the deals' own variance. About two made-up deals at
    each end keep it from collapsing when every deal came out the same.
    """
    added = Z**2 / 2
    total = deals + 2 * added
    centre = (deals * value + added * (lowest + 1)) / total
    squares += deals * (value - centre) ** 2 + added * ((centre - lowest) ** 2 + (1 - centre) ** 2)
    margin = Z * math.sqrt(squares) / total
    return Estimate(value, max(lowest, centre - margin), min(1.0, centre + margin))


def _squares(residuals: Values, strata: Values | None) -> float:
    if strata is not None:
        _, groups, sizes = np.unique(strata, return_inverse=True, return_counts=True)
        if len(residuals) >= 2 * len(sizes):
            within = residuals - (np.bincount(groups, residuals) / sizes)[groups]
            return float((within**2).sum() * (len(within) - 1) / (len(within) - len(sizes)))
    return float((residuals**2).sum())

"""Every 95% interval of a result. The independent unit is a deal, or a training run."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)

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


def rate(
    successes: Values,
    trials: Values,
    strata: Values | None = None,
    neutral: float = 0.5,
    z: float = Z,
) -> Estimate:
    """The share of successes, from each deal's successes and trials. Some deal must have trials.

    This is Agresti and Coull's interval with the deals' own variance. About two pseudo-deals at
    each end keep it from collapsing when every deal came out the same. Its centre is shrunk
    towards `neutral`, which for a win rate is the even share. `strata` numbers the groups whose
    sizes the schedule fixed, such as tables. `z` is the critical value, for another level than 95%.
    """
    used = trials > 0
    successes, trials = successes[used], trials[used]
    value, deals, added = float(successes.sum() / trials.sum()), len(trials), z**2 / 2
    residuals = (successes - value * trials) / trials.mean()
    squares = _sum_of_squares(residuals, None if strata is None else strata[used])
    total = deals + 2 * added
    # A strong agent lies far above a small even share. Shrunk in full, its interval would often
    # lie wholly below the truth.
    strength = 2 * neutral if value > neutral else 1
    centre = value + strength * (neutral - value) * 2 * added / total
    squares += deals * (value - centre) ** 2 + added * (centre**2 + (1 - centre) ** 2)
    margin = z * math.sqrt(squares) / total
    low, high = min(value, centre - margin), max(value, centre + margin)
    return Estimate(value, max(0.0, low), min(1.0, high))


def critical_value(questions: int) -> float:
    """The `z` with which the intervals of so many questions all hold at once, by Bonferroni."""
    return NormalDist().inv_cdf(1 - ALPHA / questions / 2)


def even_share(seats: int) -> float:
    """The win rate of equal players. A solo player has the game itself as its one rival."""
    return 1 / max(seats, 2)


def _sum_of_squares(residuals: Values, strata: Values | None) -> float:
    if strata is not None:
        _, groups, sizes = np.unique(strata, return_inverse=True, return_counts=True)
        if len(residuals) >= 2 * len(sizes):
            within = residuals - (np.bincount(groups, residuals) / sizes)[groups]
            return float((within**2).sum() * (len(within) - 1) / (len(within) - len(sizes)))
    return float((residuals**2).sum())


class DealTotals(NamedTuple):
    """A figure is the sum of its deals' `totals` over the sum of their `counts`."""

    totals: Values
    counts: Values
    is_rate: bool
    neutral: float = 0.5

    @property
    def deals(self) -> int:
        return int(np.count_nonzero(self.counts))

    @property
    def value(self) -> float:
        return float(self.totals.sum() / self.counts.sum())

    @property
    def errors(self) -> Values:
        """What each deal adds to the figure's error."""
        errors: Values = (self.totals - self.value * self.counts) / self.counts.sum()
        return errors

    def estimate(self) -> Estimate:
        if self.is_rate:
            return rate(self.totals, self.counts, neutral=self.neutral)
        variance = (self.errors**2).sum()
        margin = float(_student(self.deals, variance).ppf(0.975)) if variance else 0.0
        return Estimate(self.value, self.value - margin, self.value + margin)


def paired_change(before: DealTotals, after: DealTotals) -> tuple[Estimate, float]:
    """The difference of two figures on the same deals, and its two-sided p-value."""
    from scipy import stats  # Slow to import, and a match needs none of it.

    change = after.value - before.value
    variance = float(((after.errors - before.errors) ** 2).sum())
    if before.is_rate:
        # One pseudo-deal that changed each way, so that a few alike never look certain.
        variance += before.deals**-2 + after.deals**-2
        errors, limit = stats.norm(scale=math.sqrt(variance)), 1.0
    elif variance:
        errors, limit = _student(min(before.deals, after.deals), variance), math.inf
    else:
        return Estimate(change, change, change), float(change == 0)
    margin = float(errors.ppf(0.975))
    estimate = Estimate(change, max(change - margin, -limit), min(change + margin, limit))
    return estimate, float(2 * errors.sf(abs(change)))


def _student(deals: int, variance: float) -> Any:
    """The distribution of a mean's error, given the sum of its deals' squared `errors`."""
    from scipy import stats

    return stats.t(deals - 1, scale=math.sqrt(variance * deals / (deals - 1)))


def percentiles(value: float, resampled: Values) -> Estimate:
    """The percentile interval of a bootstrap."""
    return Estimate(float(value), *np.quantile(resampled, (0.025, 0.975)).tolist())


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of independent estimates. On each side, their margins add as squares."""
    count = len(estimates)
    mean = math.fsum(each.value for each in estimates) / count
    below = math.hypot(*(each.value - each.low for each in estimates)) / count
    above = math.hypot(*(each.high - each.value for each in estimates)) / count
    return Estimate(mean, max(mean - below, 0.0), min(mean + above, 1.0))


def standard_errors_above(first: Estimate, second: Estimate) -> float:
    """How far one estimate lies above another that is independent of it."""
    margin = math.hypot(first.value - first.low, second.high - second.value)
    return Z * (first.value - second.value) / margin if margin else 0.0


def interquartile_mean(tracks: Sequence[Sequence[Estimate]], draws: int = 10_000) -> Estimate:
    """Of all the runs' scores. The interval is a bootstrap of the runs, stratified by track."""
    runs = [run for track in tracks for run in track]
    if len(runs) == 1:
        return runs[0]
    middle, generator = slice(len(runs) // 4, len(runs) - len(runs) // 4), np.random.default_rng(0)
    # Sorted, so that the order of the files does not matter.
    strata = [np.sort([run.value for run in track]) for track in tracks]
    redrawn = np.hstack([generator.choice(each, (draws, len(each))) for each in strata])
    value, low, high = percentiles(
        np.sort(np.concatenate(strata))[middle].mean(), np.sort(redrawn)[:, middle].mean(axis=1)
    )
    # A few runs that happen to agree must not claim more than their games can tell.
    luck = mean_of(sorted(runs))
    low, high = min(low, value - (luck.value - luck.low)), max(high, value + luck.high - luck.value)
    return Estimate(value, max(low, 0.0), min(high, 1.0))

"""Several runs of one method: the interquartile mean, and its stratified bootstrap."""

from collections.abc import Sequence

import numpy as np

from pastryzoo.benchmarks.stats.intervals import Estimate, Values
from pastryzoo.benchmarks.suite.scoring import mean_of

_DRAWS = 10_000


def interquartile_mean(scores: Values) -> Values:
    """Along the last axis. A quarter, rounded down, is cut from each end."""
    count = scores.shape[-1]
    return np.asarray(np.sort(scores)[..., count // 4 : count - count // 4].mean(axis=-1))


def aggregate(tracks: Sequence[Sequence[Estimate]], draws: int = _DRAWS) -> Estimate:
    """The interquartile mean of all the runs' scores, with runs redrawn within each track."""
    runs = [run for track in tracks for run in track]
    if len(runs) == 1:
        return runs[0]
    generator = np.random.default_rng(0)
    # Sorted, so that the order of the files does not matter.
    strata = [np.sort([run.value for run in track]) for track in tracks]
    redrawn = np.hstack([generator.choice(each, (draws, len(each))) for each in strata])
    low, high = np.quantile(interquartile_mean(redrawn), (0.025, 0.975)).tolist()
    value = float(interquartile_mean(np.concatenate(strata)))
    # A few runs that happen to agree must not claim more than their games can tell.
    luck = mean_of(sorted(runs))
    low, high = min(low, value - (luck.value - luck.low)), max(high, value + luck.high - luck.value)
    return Estimate(value, max(low, 0.0), min(high, 1.0))

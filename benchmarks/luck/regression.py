"""Weighing the control variates. Each deal's weights are fitted to earlier deals alone.

So the corrected deals keep their mean exactly, and a run may stop on what they show.
"""

import numpy as np

from pastryzoo.benchmarks.luck.sampling import SAMPLES
from pastryzoo.benchmarks.luck.values import COLUMNS
from pastryzoo.benchmarks.stats.intervals import Values

_PRIOR_MEAN = np.eye(COLUMNS)[0] * SAMPLES / (SAMPLES + 1)
"""The best weights if the value function is exact."""
_PRIOR_VARIANCE = 0.1
_DEALS_FITTED = 5000
"""Later deals all get the weights that these give."""


def weights(wins: Values, luck: Values) -> Values:
    """A row for each deal: the ridge regression of the earlier deals' `wins` on their `luck`."""
    count = min(len(wins), _DEALS_FITTED + 1)

    def earlier(terms: Values) -> Values:
        return np.concatenate([np.zeros_like(terms[:1]), terms[: count - 1].cumsum(axis=0)])

    y, x, deals = wins[:count], luck[:count], np.arange(count).clip(1)
    mean, total = earlier(y) / deals, earlier(x)
    squares = (
        earlier(x[:, :, None] * x[:, None])
        - total[:, :, None] * total[:, None] / deals[:, None, None]
    )
    products = earlier(x * y[:, None]) - total * mean[:, None]
    # One pseudo-deal, so that a few alike never look certain.
    noise = (earlier(y * y) - deals * mean**2 + 0.25) / deals
    penalty = noise[:, None] / _PRIOR_VARIANCE
    fitted = np.linalg.solve(
        squares + penalty[..., None] * np.eye(COLUMNS),
        (products + penalty * _PRIOR_MEAN)[..., None],
    )
    return np.asarray(fitted[np.arange(len(wins)).clip(max=count - 1), :, 0])


def corrected_shares(lineups: Values, tables: Values, shares: Values, luck: Values) -> Values:
    """The shares of the win, less their luck. All but `tables` are by deal, rotation and seat."""
    corrections = np.zeros(shares.shape)
    by_table = np.argsort(tables, kind="stable")
    for deals in np.split(by_table, np.flatnonzero(np.diff(tables[by_table])) + 1):
        for agent in np.unique(lineups[deals[0]]):
            held = lineups[deals] == agent
            won, own = (each[deals][held].astype(float) for each in (shares, luck))
            own = own.reshape(len(deals), -1, COLUMNS)
            fitted = weights(won.reshape(len(deals), -1).mean(axis=1), own.mean(axis=1))
            rows, rotations, seats = np.nonzero(held)
            corrections[deals[rows], rotations, seats] = (own * fitted[:, None]).sum(axis=2).ravel()
    if shares.shape[2] > 1:
        # So that a game's corrected shares sum to what its plain ones do.
        corrections -= corrections.mean(axis=2, keepdims=True)
    return np.asarray(shares - corrections)

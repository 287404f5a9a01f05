"""Plackett-Luce ratings, with a Bayesian bootstrap over deals.

The model reads a game as a series of choices: the winner from all the seats, the second from the
rest, and so on, each in proportion to the agents' strengths.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import sparse, special

from pastryzoo.benchmarks.stats.intervals import Estimate, Values, percentiles
from pastryzoo.benchmarks.stats.outcomes import PlayedGames
from pastryzoo.envs.util.seeds import derive_seed

ELO = 400 / math.log(10)
RESAMPLES = 1000

_PSEUDO_DEALS = 0.5
"""Won by each agent, and as many lost: Jeffreys' prior. It keeps a perfect record finite."""
_NUMBERS_AT_ONCE = 500_000
_MOST_STEPS = 200

Choice = tuple[int, tuple[int, ...]]
"""The agent chosen, and those it was chosen from."""


class Ratings:
    """On the Elo scale, shifted so that the mean of 10 ** (rating / 400) is 1."""

    def __init__(self, outcomes: PlayedGames, agents: int) -> None:
        likelihood = _Likelihood(outcomes, agents)
        units = len(likelihood.copies)
        fitted = likelihood.fit(likelihood.copies[None], np.zeros(agents))[0]
        generator = np.random.default_rng(derive_seed(outcomes.schedule.seed, "bootstrap"))
        at_once = max(1, _NUMBERS_AT_ONCE // max(units, likelihood.size))
        resampled = [
            likelihood.fit(generator.gamma(likelihood.copies, size=(count, units)), fitted)
            for count in np.diff([*range(0, RESAMPLES, at_once), RESAMPLES])
        ]
        self._fitted, self._resampled = ELO * fitted, ELO * np.concatenate(resampled)

    def of(self, agent: int) -> Estimate:
        return _estimate(self._fitted[agent], self._resampled[:, agent])

    def lead(self, agent: int, rival: int) -> Estimate:
        resampled = self._resampled[:, agent] - self._resampled[:, rival]
        return _estimate(self._fitted[agent] - self._fitted[rival], resampled)


def _estimate(value: float, resampled: Values) -> Estimate:
    return Estimate(*(round(each, 3) + 0.0 for each in percentiles(value, resampled)))


class _Likelihood:
    """The choices in each unit of resampling: a distinct outcome of a deal, or a pseudo-deal.

    Deals that came out alike are one unit with several `copies`. Units are sorted, so nothing
    here depends on the order of the games.
    """

    def __init__(self, outcomes: PlayedGames, agents: int) -> None:
        schedule = outcomes.schedule
        parts = (outcomes.lineups, 2 * outcomes.places, outcomes.forfeited)
        games = np.stack([part.astype(np.int16) for part in parts], axis=2)
        by_game = games.reshape(-1, len(parts) * schedule.seats)
        kinds, kind_of = np.unique(by_game, axis=0, return_inverse=True)
        deals, copies = np.unique(kind_of.reshape(len(games), -1), axis=0, return_counts=True)
        prior = list(itertools.permutations(range(agents), 2))
        self.copies = np.append(copies, np.full(len(prior), _PSEUDO_DEALS / (agents - 1)))

        numbers: dict[Choice, int] = defaultdict(lambda: len(numbers))
        in_kinds = [
            (row, numbers[choice], weight)
            for row, kind in enumerate(kinds)
            for choice, weight in _choices(*kind.reshape(len(parts), -1).tolist())
        ]
        in_prior = [
            (row, numbers[winner, tuple(sorted((winner, loser)))], schedule.rotations)
            for row, (winner, loser) in enumerate(prior)
        ]
        rows = np.repeat(np.arange(len(deals)), schedule.rotations)
        kinds_in_deals = sparse.csr_array((np.ones(deals.size), (rows, deals.ravel())))
        choices = sparse.vstack(
            [
                kinds_in_deals @ _matrix(in_kinds, len(kinds), len(numbers)),
                _matrix(in_prior, len(prior), len(numbers)),
            ],
            format="csr",
        )

        fields: dict[tuple[int, ...], int] = defaultdict(lambda: len(fields))
        chosen = [(number, agent, 1) for (agent, _), number in numbers.items()]
        among = [(number, fields[field], 1) for (_, field), number in numbers.items()]
        members = [(number, agent, 1) for field, number in fields.items() for agent in field]
        pairs = [
            (number, first * agents + second, 1)
            for field, number in fields.items()
            for first, second in itertools.product(field, repeat=2)
        ]
        self._wins = choices @ _matrix(chosen, len(numbers), agents)
        self._fields = choices @ _matrix(among, len(numbers), len(fields))
        self._members = _matrix(members, len(fields), agents)
        self._pairs = _matrix(pairs, len(fields), agents**2)
        self.size = max(len(fields), agents**2)

    def fit(self, weights: Values, start: Values) -> Values:
        """Fit log-strengths to each row of weights on the units, by Newton's method."""
        wins, fields, agents = weights @ self._wins, weights @ self._fields, len(start)
        logs = np.tile(start, (len(weights), 1))
        for _ in range(_MOST_STEPS):
            strengths = np.exp(logs)
            totals = strengths @ self._members.T
            expected = strengths * ((fields / totals) @ self._members)
            together = ((fields / totals**2) @ self._pairs).reshape(-1, agents, agents)
            curvature = expected[:, :, None] * np.eye(agents)
            curvature -= together * strengths[:, :, None] * strengths[:, None, :]
            # Only differences matter. The constant fixes the common shift, which is free.
            curvature += 1 + 1e-9 * np.eye(agents)
            step = np.linalg.solve(curvature, (wins - expected)[..., None])[..., 0]
            # A full step can overshoot far from the optimum. One damped like this cannot.
            reach = np.ptp(step, axis=1, keepdims=True) + 1e-12
            logs += step * np.log1p(reach) / reach
            logs -= special.logsumexp(logs, axis=1, b=1 / agents, keepdims=True)
            if reach.max() < 1e-5:
                break
        return logs


def _choices(
    lineup: list[int], places: list[int], forfeited: list[int]
) -> Iterator[tuple[Choice, float]]:
    """A game's choices and their weights. Ties count as every order that they could have had."""
    seats = range(len(lineup))
    if any(forfeited):
        # The offender lost to each of the others, and nothing is known of their order.
        offender = lineup[forfeited.index(1)]
        for seat in seats:
            if not forfeited[seat]:
                yield (lineup[seat], tuple(sorted((lineup[seat], offender)))), 1
        return
    level = [[seat for seat in seats if places[seat] == place] for place in sorted(set(places))]
    orders = list(itertools.product(*map(itertools.permutations, level)))
    for order in orders:
        ranked = [lineup[seat] for group in order for seat in group]
        for place in range(len(ranked) - 1):
            yield (ranked[place], tuple(sorted(ranked[place:]))), 1 / len(orders)


def _matrix(
    cells: list[tuple[int, int, int]] | list[tuple[int, int, float]], height: int, width: int
) -> sparse.csr_array:
    """Cells are a row, a column and a value. Those that repeat add up."""
    rows, columns, values = zip(*cells, strict=True)
    return sparse.csr_array((np.array(values, float), (rows, columns)), shape=(height, width))

"""What an average over the field hides: each agent's worst table, and the Nash mixture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize

from pastryzoo.benchmarks.execution.schedule import lone_tables
from pastryzoo.benchmarks.stats.intervals import (
    Estimate,
    Values,
    Z,
    critical_value,
    even_share,
    percentiles,
    rate,
)
from pastryzoo.benchmarks.stats.outcomes import PlayedGames
from pastryzoo.envs.util.seeds import derive_seed

_RESAMPLES = 400


@dataclass(frozen=True)
class WorstTable:
    """An agent's lowest win rate when it is alone against copies of one rival."""

    agent: str
    rival: str
    games: int
    win_rate: float
    ci: tuple[float, float]
    """Of its lowest true win rate, whichever rival that is against."""


@dataclass(frozen=True)
class NashWeight:
    """An agent's part in the mixture of the field that no agent of the field beats."""

    agent: str
    weight: float
    weight_ci: tuple[float, float]
    win_rate: float
    """Against the mixture: 50% for the agents that are in it, and no more for the others."""
    ci: tuple[float, float]


class LoneTables:
    """Each agent's games alone against copies of each rival. `played` must have all of them."""

    def __init__(self, played: PlayedGames, names: Sequence[str]) -> None:
        self._played, self._names = played, names
        tables = lone_tables(len(names), played.schedule.seats)
        order = np.argsort(played.tables, kind="stable")
        numbers = played.schedule.numbers_of(tables)
        bounds = np.searchsorted(played.tables[order], [numbers, numbers + 1]).T
        self._shares: list[dict[int, Values]] = [{} for _ in names]
        """By agent and rival: the agent's share of the wins in each deal."""
        for (agent, rival, *_), (first, stop) in zip(tables, bounds, strict=True):
            deals = order[first:stop]
            won = played.win_shares[deals] * (played.lineups[deals] == agent)
            self._shares[agent][rival] = won.sum(axis=2).mean(axis=1)

    def worst(self) -> tuple[WorstTable, ...]:
        tables = []
        for name, shares in zip(self._names, self._shares, strict=True):
            rates = {rival: self._rate(each) for rival, each in shares.items()}
            rival = min(rates, key=lambda each: rates[each].value)
            # The lowest of several figures is too low by luck, which only the upper end must undo.
            high = min(
                self._rate(each, critical_value(len(shares))).high for each in shares.values()
            )
            ci = min(each.low for each in rates.values()), high
            games = len(shares[rival]) * self._played.schedule.rotations
            tables.append(WorstTable(name, self._names[rival], games, rates[rival].value, ci))
        return tuple(tables)

    def nash(self) -> tuple[NashWeight, ...]:
        """For two seats. The intervals come from redrawing each pair's win rate from its own."""
        payoffs, errors = np.zeros((2, len(self._names), len(self._names)))
        for agent, shares in enumerate(self._shares):
            for rival in range(agent):
                value, low, high = self._rate(shares[rival])
                payoffs[agent, rival], errors[agent, rival] = value - 0.5, (high - low) / (2 * Z)
        generator = np.random.default_rng(derive_seed(self._played.schedule.seed, "nash"))

        def solved(lower_half: Values) -> Values:
            whole = lower_half - lower_half.T
            weights = nash_mixture(whole)
            return np.round([weights, 0.5 + whole @ weights], 4)

        redrawn = np.array(
            [solved(generator.normal(payoffs, errors).clip(-0.5, 0.5)) for _ in range(_RESAMPLES)]
        )
        found, weights = solved(payoffs), []
        for agent, name in enumerate(self._names):
            weight, wins = (percentiles(found[at, agent], redrawn[:, at, agent]) for at in (0, 1))
            weights.append(
                NashWeight(name, weight.value, _around(weight), wins.value, _around(wins))
            )
        return tuple(weights)

    def _rate(self, shares: Values, z: float = Z) -> Estimate:
        return rate(shares, np.ones(len(shares)), None, even_share(self._played.schedule.seats), z)


def _around(estimate: Estimate) -> tuple[float, float]:
    return min(estimate), max(estimate)


def nash_mixture(payoffs: Values) -> Values:
    """The most even equilibrium of a symmetric zero-sum game, so equal agents weigh the same.

    It is the shortest vector of weights that sum to 1 and that no agent gains against: a
    least-distance program, which Lawson and Hanson reduce to non-negative least squares.
    """
    agents = len(payoffs)
    rows = np.vstack([-payoffs, np.eye(agents), np.ones(agents)])
    # The agents of the mixture gain exactly 0, and rounding must not shut them out.
    least = np.r_[np.full(agents, -1e-9), np.zeros(agents), 1]
    system, target = np.column_stack([rows, least]).T, np.r_[np.zeros(agents), 1]
    weights = (system @ optimize.nnls(system, target, maxiter=100 * len(rows))[0])[:-1].clip(0)
    return np.asarray(weights / weights.sum())

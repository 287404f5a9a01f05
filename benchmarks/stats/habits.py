"""The measure behind a result's `why`: the points by source and the habits that a game declares."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.runner.entrants import distinct
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.counting import count_games
from pastryzoo.benchmarks.stats.intervals import DealTotals, Values
from pastryzoo.benchmarks.stats.outcomes import PlayedGames
from pastryzoo.benchmarks.stats.ratios import spread
from pastryzoo.benchmarks.stats.verdict import sides_of
from pastryzoo.benchmarks.why import Mean, Profile, Why
from pastryzoo.envs import Game
from pastryzoo.envs.core.habits import OTHER, Habit, Habits, Named, Source
from pastryzoo.envs.util.checks import WrongTypeError

_ROBOT = "robot"
_SCORE, _OTHER, _GAMES = 0, 1, -1
"""Columns beside the game's own. The last is not kept for each game, since it is always 1."""


class _Figure(NamedTuple):
    name: str
    total: int
    per: int = _GAMES
    is_share: bool = False


class HabitMeasure:
    name = "habits"

    def __init__(self, game: Game, threads: int) -> None:
        self._threads = threads
        self._game, self._declared = game, game.parts.load("habits")
        if not isinstance(self._declared, Habits):
            raise WrongTypeError(
                f"the habits of {game.name} must be a Habits, not {self._declared!r}"
            )
        self._sides = int(game.engine.contents["num_sides"][0])
        self._sources: list[_Figure] = []
        self._habits: list[_Figure] = []
        fields, first, self._width = self._declared.counts.fields, {}, _OTHER + 1
        for key, field in fields.items():
            first[key] = self._width
            self._width += math.prod(field.shape)
        for key, field in fields.items():
            for column, name in enumerate(
                field.names if isinstance(field, Named) else (), first[key]
            ):
                if isinstance(field, Source):
                    self._sources.append(_Figure(name, column))
                elif isinstance(field, Habit):
                    per = first[field.per] if field.per else _GAMES
                    self._habits.append(_Figure(name, column, per, field.is_share))
        # A solo game's one seat carries the robot's columns too.
        self.columns = self._width * self._sides // game.num_players

    def per_game(self, seeds: NDArray[np.uint64], block: Block) -> Values:
        games, record = len(seeds), self._declared.counts
        counts = np.zeros((games, self._sides), record.dtype)
        engine, count = self._game.engine, self._declared.count_move
        _, scores = count_games(
            engine, count, seeds, block.lengths, block.moves, counts, threads=self._threads
        )
        differs = (scores[:, : self._game.num_players] != block.scores).any(axis=1)
        if differs.any():
            raise ValueError(
                f"the moves of game {block.numbers[differs][0]} no longer give its scores: "
                f"the rules of {self._game.name} have changed, or the stored games are damaged"
            )
        fields = [scores, scores, *(counts[key] for key in record.fields)]
        rows = np.concatenate([each.reshape(games, self._sides, -1) for each in fields], axis=2)
        rows[..., _OTHER] -= rows[..., [each.total for each in self._sources]].sum(axis=2)
        rows[[each.game - block.first for each in block.forfeits]] = 0
        fits = np.abs(rows).max() <= np.iinfo(np.int16).max
        return rows.astype(np.int16 if fits else np.int32).reshape(games, -1, self.columns)

    def agent_fields(self, played: PlayedGames, agent: int) -> dict[str, Any]:
        return {}

    def result_fields(self, played: PlayedGames, names: Sequence[str]) -> dict[str, Any]:
        rows = played.measured[self.name].reshape(*played.lineups.shape[:2], self._sides, -1)
        labels, agent_of = sides_of(names)
        lineups, entered = agent_of.astype(np.int16)[played.lineups], len(labels)
        wins = np.bincount(lineups.ravel(), played.win_shares.ravel()) / np.bincount(
            lineups.ravel()
        )
        ranking = np.argsort(-wins.round(12), kind="stable").tolist()
        if self._sides > self._game.num_players:
            lineups = np.concatenate([lineups, np.full_like(lineups, entered)], axis=2)
            labels, ranking = distinct([*labels, _ROBOT]), [*ranking, entered]
        sources = self._sources + [_Figure(OTHER, _OTHER)] * bool(rows[..., _OTHER].any())
        counted, profiles = _Counted(played, rows, lineups), []
        for agent, label in enumerate(labels):
            habits = self._habits if agent < entered else []
            means = counted.means(agent, ranking[0], [_Figure("score", _SCORE), *sources, *habits])
            by_name = ({each.name: means[each.name] for each in kind} for kind in (sources, habits))
            profiles.append(Profile(label, means["score"], *by_name))
        return {"why": Why(labels[ranking[0]], labels[ranking[1]], profiles)}


class _Counted:
    """A run's counts, as (deals, rotations, sides, columns), and the agent on each side."""

    def __init__(self, played: PlayedGames, rows: Values, lineups: Values) -> None:
        self._played, self._rows, self._lineups = played, rows, lineups
        self._finished = played.finished

    def means(self, agent: int, leader: int, figures: Sequence[_Figure]) -> dict[str, Mean]:
        # Every rotation of a deal has the same agents.
        deals = np.flatnonzero(np.isin(self._lineups[:, 0], (agent, leader)).any(axis=1))
        strata = np.unique(self._played.tables[deals], return_inverse=True)[1]
        totals = [self._totals(each, deals) for each in dict.fromkeys((agent, leader))]
        critical = self._played.z, self._played.critical_value(len(figures))
        means = {}
        for name, total, per, is_share in figures:
            ratios = (
                DealTotals(each[:, total].astype(float), each[:, per].astype(float), is_share)
                for each in totals
            )
            means[name] = _mean(strata, *critical, *ratios)
        return means

    def _totals(self, agent: int, deals: Values) -> Values:
        """An agent's sums for each of these deals, and then the number of its finished games."""
        held = (self._lineups[deals] == agent) & self._finished[deals]
        totals = np.zeros((len(deals), self._rows.shape[-1] + 1), np.float32)
        for rotation, side in np.ndindex(held.shape[1:]):
            places = np.flatnonzero(held[:, rotation, side])
            totals[places, :_GAMES] += self._rows[deals[places], rotation, side]
        totals[:, _GAMES] = held.sum(axis=(1, 2))
        return totals


def _mean(
    strata: Values, z: float, z_of_all: float, own: DealTotals, leaders: DealTotals | None = None
) -> Mean:
    """`z` is the critical value of one interval, and `z_of_all` that of all an agent's gaps."""
    value = own.value if own.counts.sum() else None
    if value is None or not (alone := spread(strata, own)):
        return Mean(value, None, None, None, False, own.is_rate)
    lowest = 0.0 if own.totals.min() >= 0 else -math.inf
    highest = 1.0 if own.is_rate and value <= 1 else math.inf
    ci = max(value - alone.margin(z), lowest), min(value + alone.margin(z), highest)
    if leaders is None or not (paired := spread(strata, own, leaders)):
        return Mean(value, ci, None, None, False, own.is_rate)
    gap, margin = value - leaders.value, paired.margin(z)
    is_significant = abs(gap) > paired.margin(z_of_all)
    return Mean(value, ci, gap, (gap - margin, gap + margin), is_significant, own.is_rate)

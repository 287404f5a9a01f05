"""A contest's results without its moves, and the figures for each agent and seat."""

import copy
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.runner.forfeits import kind_of
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.schedule import Numbers, Schedule
from pastryzoo.benchmarks.results import FormerModel
from pastryzoo.benchmarks.stats.intervals import Estimate, Values, critical_value, even_share, rate
from pastryzoo.benchmarks.stats.sequential import anytime_critical_value, confidence_sequence

_CAUSES_KEPT = 10


@dataclass(frozen=True)
class Cause(FormerModel):
    """One kind of forfeit: for an exception, its class and the line that raised it."""

    cause: str
    """The message in `first_game`. Those of the other games may differ."""
    games: int
    first_game: int


@dataclass(frozen=True)
class AgentResult:
    agent: str
    win_rate: float
    """The mean share of the win over the seats that it held."""
    ci: tuple[float, float]
    mean_score: float | None
    """Over the games that were played to their end; None if none was."""
    games: int
    """A game counts once for each seat that the agent held in it."""
    forfeits: int
    forfeit_causes: list[Cause]
    """The most frequent first."""
    counts: dict[str, int]
    win_rate_by_forfeit: float | None = field(default=None, kw_only=True)
    """The part of `win_rate` that came from rivals' forfeits. Release 0.1.0 did not record it."""
    corrected_win_rate: float | None = field(default=None, kw_only=True)
    """With `correct_luck`: an estimate of the same rate, with less noise."""
    corrected_ci: tuple[float, float] | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class SeatResult:
    seat: int
    win_rate: float
    ci: tuple[float, float]


def most_frequent(causes: Iterable[Cause]) -> list[Cause]:
    return sorted(causes, key=lambda each: -each.games)[:_CAUSES_KEPT]


def count_cause(kinds: dict[str, Cause], new: Cause) -> None:
    """Add forfeits to those of their kind, which keep their first example."""
    known = kinds.setdefault(kind := kind_of(new.cause), replace(new, games=0))
    kinds[kind] = replace(known, games=known.games + new.games)


class Measure(Protocol):
    """Numbers for each seat of each game, and the fields that they give to a result.

    They are never stored, so they can be had for the games of any folder.
    """

    name: str
    """Its key in `PlayedGames.measured`."""
    columns: int

    def per_game(self, seeds: NDArray[np.uint64], block: Block) -> Values:
        """(games, seats, columns), given the deals' seeds. No game may affect another's rows."""

    def agent_fields(self, played: "PlayedGames", agent: int) -> dict[str, Any]:
        """Fields of an `AgentResult`."""

    def result_fields(self, played: "PlayedGames", names: Sequence[str]) -> dict[str, Any]:
        """Fields of a `Comparison`."""


class PlayedGames:
    """Arrays of (deals, rotations, seats): a few bytes for each seat of each game.

    It holds the deals of the schedule's `tables`, or all. What agents spent counts for any deal.
    It `is_sequential` if its own results decide when the run stops. Intervals then allow for that.
    """

    def __init__(
        self,
        schedule: Schedule,
        agents: int,
        blocks: Iterable[Block],
        measures: Sequence[Measure] = (),
        *,
        tables: Numbers | None = None,
        is_sequential: bool = False,
    ) -> None:
        self.schedule, self._measures, self.is_sequential = schedule, measures, is_sequential
        of_deals = schedule.rounds_and_tables(np.arange(schedule.deals))[1]
        is_held = np.isin(of_deals, of_deals if tables is None else tables)
        self._rows = np.where(is_held, is_held.cumsum() - 1, -1)
        self.tables = of_deals[is_held]
        """Each deal's table. The schedule fixes their sizes, so they are an interval's strata."""
        shape = (len(self.tables), schedule.rotations, schedule.seats)
        self.lineups = np.zeros(shape, np.int16)
        self.scores = np.zeros(shape, np.int32)
        self.win_shares = np.zeros(shape)
        self.places = np.zeros(shape, np.float16)
        self.forfeited = np.zeros(shape, np.bool_)
        self.measured: dict[str, Values] = {
            each.name: np.zeros((*shape, each.columns), np.int16) for each in measures
        }
        """As float32, unless the measure has only ever given int16."""
        self.round_limits = 0
        self.decisions = np.zeros(agents, np.int64)
        self.seconds = np.zeros(agents)
        self._counts: list[Counter[str]] = [Counter() for _ in range(agents)]
        self._causes: list[dict[str, Cause]] = [{} for _ in range(agents)]
        for block in blocks:
            self.add(block)

    def first(self, games: int) -> Self:
        """As if the schedule ended with the games that have been added. No array is copied."""
        part, deals = copy.copy(self), games // self.schedule.rotations
        part.schedule = replace(self.schedule, deals=deals)
        for name in ("tables", "lineups", "scores", "win_shares", "places", "forfeited"):
            setattr(part, name, getattr(self, name)[:deals])
        part.measured = {name: values[:deals] for name, values in self.measured.items()}
        return part

    def critical_value(self, questions: int) -> float:
        """The standard errors to each side that make so many 95% intervals hold at once."""
        if self.is_sequential:
            return anytime_critical_value(len(self.tables), questions)
        return critical_value(questions)

    @property
    def z(self) -> float:
        """For one interval: 1.96, unless the run is sequential."""
        return self.critical_value(1)

    @property
    def finished(self) -> Values:
        """The games that nobody forfeited, as (deals, rotations, 1)."""
        return np.asarray(~self.forfeited.any(axis=2, keepdims=True))

    def by_deal(self, values: Values) -> Values:
        """The sum over all axes but the first."""
        return np.asarray(values.reshape(len(self.tables), -1).sum(axis=1, dtype=float))

    def win_rate(self, successes: Values, trials: Values) -> Estimate:
        """A win rate and its interval, from arrays whose first axis is the deal."""
        neutral = even_share(self.schedule.seats)
        return rate(self.by_deal(successes), self.by_deal(trials), self.tables, neutral, self.z)

    def seat_results(self) -> list[SeatResult]:
        """Over the games that were played to their end; empty if none was."""
        finished = self.finished[..., 0]
        seats = range(self.schedule.seats if finished.any() else 0)
        rates = [self.win_rate(self.win_shares[..., seat] * finished, finished) for seat in seats]
        return [SeatResult(seat, each.value, each.ci) for seat, each in enumerate(rates)]

    def agent_result(self, agent: int, name: str) -> AgentResult:
        held = self.lineups == agent
        won, scores = self.win_shares * held, self.scores[held & self.finished]
        if self.is_sequential:
            wins = confidence_sequence(self.by_deal(won) / self.by_deal(held))
        else:
            wins = self.win_rate(won, held)
        return AgentResult(
            agent=name,
            win_rate=wins.value,
            ci=wins.ci,
            mean_score=float(scores.mean()) if len(scores) else None,
            games=int(held.sum()),
            forfeits=int(self.forfeited[held].sum()),
            forfeit_causes=most_frequent(self._causes[agent].values()),
            counts=dict(sorted(self._counts[agent].items())),
            win_rate_by_forfeit=float(self.win_shares[held & ~self.finished].sum() / held.sum()),
            **_merged(each.agent_fields(self, agent) for each in self._measures),
        )

    def measured_fields(self, names: Sequence[str]) -> dict[str, Any]:
        """The fields that the measures give to a `Comparison`."""
        return _merged(each.result_fields(self, names) for each in self._measures)

    def add(self, block: Block) -> None:
        for agent, effort in enumerate(block.efforts):
            self.decisions[agent] += effort.decisions
            self.seconds[agent] += effort.seconds
            self._counts[agent].update(effort.counts)
        deals, rotations = np.divmod(block.numbers, self.schedule.rotations)
        rows = self._rows[deals]
        if not (is_held := rows >= 0).any():
            return
        games = rows[is_held], rotations[is_held]
        self.lineups[games] = self.schedule.lineups(block.numbers[is_held])
        self.scores[games], self.places[games] = block.scores[is_held], block.places[is_held]
        self.win_shares[games] = block.win_shares[is_held]
        for each in self._measures:
            values = each.per_game(self.schedule.deal_seeds(block.numbers), block)
            if values.dtype != np.int16:
                self.measured[each.name] = self.measured[each.name].astype(np.float32, copy=False)
            self.measured[each.name][games] = values[is_held]
        self.round_limits += int(block.round_limit[is_held].sum())
        for game, seat, cause in block.forfeits:
            if is_held[at := game - block.first]:
                place = rows[at], rotations[at], seat
                self.forfeited[place] = True
                count_cause(self._causes[self.lineups[place]], Cause(cause, 1, game))


def _merged(fields: Iterable[dict[str, Any]]) -> dict[str, Any]:
    return {name: value for each in fields for name, value in each.items()}

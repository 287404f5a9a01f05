"""A contest's results without its moves, and the figures for each agent and seat."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pastryzoo.agents.runner.forfeits import kind_of
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.schedule import Schedule
from pastryzoo.benchmarks.results import FormerModel
from pastryzoo.benchmarks.stats.intervals import Estimate, Values, even_share, rate
from pastryzoo.benchmarks.stats.measures import Measure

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


class PlayedGames:
    """Arrays of (deals, rotations, seats): a few bytes for each seat of each game."""

    def __init__(
        self,
        schedule: Schedule,
        agents: int,
        blocks: Iterable[Block],
        measures: Sequence[Measure] = (),
    ) -> None:
        self.schedule, self._measures = schedule, measures
        self.tables = np.arange(schedule.deals) % len(schedule.tables)
        """Each deal's table. The schedule fixes their sizes, so they are an interval's strata."""
        shape = (schedule.deals, schedule.rotations, schedule.seats)
        self.lineups = np.zeros(shape, np.int16)
        self.scores = np.zeros(shape, np.int32)
        self.win_shares = np.zeros(shape)
        self.places = np.zeros(shape, np.float16)
        self.forfeited = np.zeros(shape, np.bool_)
        self.measured = {
            each.name: np.zeros((*shape, each.columns), np.float32) for each in measures
        }
        self.round_limits = 0
        self.decisions = np.zeros(agents, np.int64)
        self.seconds = np.zeros(agents)
        self._counts: list[Counter[str]] = [Counter() for _ in range(agents)]
        self._causes: list[dict[str, Cause]] = [{} for _ in range(agents)]
        for block in blocks:
            self._add(block)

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
        return rate(self.by_deal(successes), self.by_deal(trials), self.tables, neutral)

    def seat_results(self) -> list[SeatResult]:
        """Over the games that were played to their end; empty if none was."""
        finished = self.finished[..., 0]
        seats = range(self.schedule.seats if finished.any() else 0)
        rates = [self.win_rate(self.win_shares[..., seat] * finished, finished) for seat in seats]
        return [SeatResult(seat, each.value, each.ci) for seat, each in enumerate(rates)]

    def agent_result(self, agent: int, name: str) -> AgentResult:
        held = self.lineups == agent
        wins, scores = (
            self.win_rate(self.win_shares * held, held),
            self.scores[held & self.finished],
        )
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

    def _add(self, block: Block) -> None:
        games = np.divmod(block.numbers, self.schedule.rotations)
        self.lineups[games] = self.schedule.lineups(block.numbers)
        self.scores[games], self.win_shares[games] = block.scores, block.win_shares
        self.places[games] = block.places
        for each in self._measures:
            seeds = self.schedule.deal_seeds(block.numbers)
            self.measured[each.name][games] = each.per_game(seeds, block)
        self.round_limits += int(block.round_limit.sum())
        for game, seat, cause in block.forfeits:
            place = (*divmod(game, self.schedule.rotations), seat)
            self.forfeited[place] = True
            count_cause(self._causes[self.lineups[place]], Cause(cause, 1, game))
        for agent, effort in enumerate(block.efforts):
            self.decisions[agent] += effort.decisions
            self.seconds[agent] += effort.seconds
            self._counts[agent].update(effort.counts)


def _merged(fields: Iterable[dict[str, Any]]) -> dict[str, Any]:
    return {name: value for each in fields for name, value in each.items()}

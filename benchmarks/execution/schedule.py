"""Who sits where in each game, and the seeds of its deal and of its agents."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.util.limits import ARENA_TABLES, RUN_GAMES
from pastryzoo.envs.util.seeds import as_seed, derive_seed, derive_seeds

Numbers = NDArray[np.int64]
Lineup = tuple[int, ...]
"""The agents who play a deal together, by their numbers, in seat order."""


class Stage(NamedTuple):
    """Consecutive deals that go to some of the tables in turn, for whole rounds."""

    first_deal: int
    first_round: int
    """How many deals each of these tables has had before."""
    tables: tuple[int, ...]


@dataclass(frozen=True)
class Schedule:
    """Deals go to the tables in turn, and each is played in `rotations` consecutive games.

    Everything about a game follows from its number, so any process can play any part.
    """

    purpose: str
    """Schedules with different purposes share no deals, even with the same seed."""
    seed: int
    tables: tuple[Lineup, ...]
    deals: int
    rotations: int
    reorders: bool = False
    """Whether a table's agents change neighbours from one round of the tables to the next."""
    stages: tuple[Stage, ...] = ()
    """Those of a schedule that was extended. With none, every table plays in every round."""

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Schedule":
        stored = fields.get("stages", ())
        stages = tuple(Stage(deal, round_, tuple(tables)) for deal, round_, tables in stored)
        return cls(**{**fields, "tables": tuple(map(tuple, fields["tables"])), "stages": stages})

    def to_dict(self) -> dict[str, Any]:
        """Release 0.1.0 reads it too, unless it has stages."""
        return {key: value for key, value in asdict(self).items() if key != "stages" or value}

    @property
    def seats(self) -> int:
        return len(self.tables[0])

    @property
    def games(self) -> int:
        return self.deals * self.rotations

    def rounds_and_tables(self, deals: Numbers) -> tuple[Numbers, Numbers]:
        """For each deal, how many its table has had before, and the table's number."""
        rounds, tables = np.divmod(deals, len(self.tables))
        for stage in self.stages:
            is_in = deals >= stage.first_deal  # Until a later stage takes it.
            rounds[is_in], turns = np.divmod(deals[is_in] - stage.first_deal, len(stage.tables))
            rounds[is_in] += stage.first_round
            tables[is_in] = np.take(stage.tables, turns)
        return rounds, tables

    def deals_by_table(self) -> Numbers:
        counts, stages = np.zeros(len(self.tables), np.int64), self._stages
        stops = [*(stage.first_deal for stage in stages[1:]), self.deals]
        for stage, stop in zip(stages, stops, strict=True):
            counts[list(stage.tables)] += (stop - stage.first_deal) // len(stage.tables)
        return counts

    def numbers_of(self, tables: Sequence[Lineup]) -> Numbers:
        """The number of the table that has the same agents as each of these, or -1."""
        known = {tuple(sorted(table)): number for number, table in enumerate(self.tables)}
        return np.array([known.get(tuple(sorted(table)), -1) for table in tables], np.int64)

    def extended(self, tables: Sequence[Lineup], rounds: int) -> "Schedule":
        """With deals added at the end, until each of these tables has had `rounds` or more."""
        new = itertools.compress(tables, self.numbers_of(tables) < 0)
        wider = replace(self, tables=(*self.tables, *new), stages=self._stages)
        numbers = np.unique(wider.numbers_of(tables))
        had, deals, stages = wider.deals_by_table()[numbers], self.deals, list(wider.stages)
        for first_round in np.unique(had[had < rounds]).tolist():
            stages.append(Stage(deals, first_round, tuple(numbers[had == first_round].tolist())))
            deals += (rounds - first_round) * len(stages[-1].tables)
        return replace(wider, deals=deals, stages=tuple(stages)) if deals > self.deals else self

    @property
    def _stages(self) -> tuple[Stage, ...]:
        return self.stages or (Stage(0, 0, tuple(range(len(self.tables)))),)

    def lineups(self, games: Numbers) -> Numbers:
        """The agent in each seat of each game."""
        deals, rotations = np.divmod(games, self.rotations)
        rounds, tables = self.rounds_and_tables(deals)
        orders = np.array(seat_orders(self.seats))
        order = orders[(rounds + tables) % len(orders) * self.reorders]
        chairs = (np.arange(self.seats) - rotations[:, None]) % self.seats
        lineups: Numbers = np.array(self.tables)[
            tables[:, None], np.take_along_axis(order, chairs, axis=1)
        ]
        return lineups

    def deal_seeds(self, games: Numbers) -> NDArray[np.uint64]:
        deals, places = np.unique(games // self.rotations, return_inverse=True)
        seeds = [derive_seed(self.seed, self.purpose, "deal", deal) for deal in deals.tolist()]
        return np.array(seeds, np.uint64)[places]

    def agent_seeds(self, games: Numbers) -> NDArray[np.uint64]:
        """A seed for each seat of each game."""
        purpose = (self.purpose, "agents")
        return np.array(
            [derive_seeds(self.seats, self.seed, *purpose, game) for game in games.tolist()]
        )


def plan(
    purpose: str,
    seed: int | None,
    tables: tuple[Lineup, ...],
    games: int,
    *,
    rotate: bool = True,
    reorder: bool = False,
) -> Schedule:
    """The fewest games, not below `games`, that give every table the same number of deals."""
    games = RUN_GAMES.count(games)
    rotations = len(tables[0]) if rotate else 1
    rounds = math.ceil(games / (rotations * len(tables)))
    return Schedule(purpose, as_seed(seed), tables, rounds * len(tables), rotations, reorder)


def seat_orders(seats: int) -> tuple[Lineup, ...]:
    """Every order of as many agents round a table. No two are rotations of each other."""
    return tuple((0, *rest) for rest in itertools.permutations(range(1, seats)))


def lone_tables(agents: int, seats: int) -> tuple[Lineup, ...]:
    """Each agent alone against copies of each rival."""
    pairs = itertools.permutations(range(agents), 2)
    return tuple((agent, *[rival] * (seats - 1)) for agent, rival in pairs)


def balanced_tables(agents: int, seats: int) -> tuple[Lineup, ...]:
    """Every way to fill the seats as evenly as possible, so that all agents meet equally often."""
    copies, spare_seats = divmod(seats, agents)
    ARENA_TABLES.check(
        math.comb(agents, spare_seats), f"the tables for {agents} agents at {seats} seats"
    )
    everyone = tuple(range(agents)) * copies
    return tuple(everyone + extra for extra in itertools.combinations(range(agents), spare_seats))

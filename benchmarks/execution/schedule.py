"""Who sits where in each game, and the seeds of its deal and of its agents."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.util.limits import ARENA_TABLES, RUN_GAMES
from pastryzoo.envs.util.seeds import as_seed, derive_seed, derive_seeds

Numbers = NDArray[np.int64]
Lineup = tuple[int, ...]
"""The agents who play a deal together, by their numbers, in seat order."""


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

    @property
    def seats(self) -> int:
        return len(self.tables[0])

    @property
    def games(self) -> int:
        return self.deals * self.rotations

    def lineups(self, games: Numbers) -> Numbers:
        """The agent in each seat of each game."""
        deals, rotations = np.divmod(games, self.rotations)
        rounds, tables = np.divmod(deals, len(self.tables))
        orders = np.array([(0, *rest) for rest in itertools.permutations(range(1, self.seats))])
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


def balanced_tables(agents: int, seats: int) -> tuple[Lineup, ...]:
    """Every way to fill the seats as evenly as possible, so that all agents meet equally often."""
    copies, spare_seats = divmod(seats, agents)
    ARENA_TABLES.check(
        math.comb(agents, spare_seats), f"the tables for {agents} agents at {seats} seats"
    )
    everyone = tuple(range(agents)) * copies
    return tuple(everyone + extra for extra in itertools.combinations(range(agents), spare_seats))

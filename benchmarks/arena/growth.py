"""Adding games and agents to a stored run, so that its games keep their numbers and seats."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pastryzoo.benchmarks.execution.schedule import (
    Lineup,
    Schedule,
    balanced_tables,
    lone_tables,
    plan,
)


class Size(NamedTuple):
    """What one command asked for. A folder's sizes, in order, decide its schedule."""

    agents: int
    games: int
    """Rounded up to whole rounds."""
    worst_table_games: int = 0


def arena_schedule(sizes: Sequence[Size], seed: int, seats: int) -> Schedule:
    first = sizes[0]
    schedule = plan("arena", seed, balanced_tables(first.agents, seats), first.games, reorder=True)
    for size in sizes:
        tables = balanced_tables(size.agents, seats)
        numbers = schedule.numbers_of(tables)
        # New tables catch up with the old, or the agents would not meet equally often.
        had = schedule.deals_by_table()[numbers[numbers >= 0]].max(initial=0)
        schedule = schedule.extended(tables, max(size.games // (seats * len(tables)), int(had)))
        if size.worst_table_games and (lone := extra_tables(size.agents, seats)):
            schedule = schedule.extended(lone, math.ceil(size.worst_table_games / seats))
    return schedule


def extra_tables(agents: int, seats: int) -> tuple[Lineup, ...]:
    """Those that worst tables need, unless they are the balanced tables themselves."""
    return () if seats == 2 or (agents, seats) == (2, 3) else lone_tables(agents, seats)


def begun(sizes: list[Size], stored: Schedule, played: int) -> list[Size]:
    """Without the last size if none of its games is played, so that a slip can be taken back."""
    is_grown = len(sizes) > 1
    if is_grown and played <= arena_schedule(sizes[:-1], stored.seed, stored.seats).games:
        return sizes[:-1]
    return sizes


def resized(
    sizes: list[Size], asked: Size, stored: Schedule, played: int
) -> tuple[list[Size], Schedule] | None:
    """The sizes and the schedule from now on, or None if too few games are asked for."""

    def schedule_of(sizes: list[Size]) -> Schedule:
        if stored.purpose == "match":
            return dataclasses.replace(stored, deals=sizes[-1].games // stored.rotations)
        return arena_schedule(sizes, stored.seed, stored.seats)

    # If it can, a run goes on as though it had been this large from the start.
    if asked.agents == sizes[-1].agents:
        if _begin_alike(stored, schedule := schedule_of([*sizes[:-1], asked]), played):
            return [*sizes[:-1], asked], schedule
        if asked.games < sizes[-1].games:
            return None
    before, schedule = schedule_of(sizes), schedule_of([*sizes, asked])
    return sizes if schedule == before else [*sizes, asked], schedule


def _begin_alike(first: Schedule, second: Schedule, games: int) -> bool:
    if second.games < games:
        return False
    numbers = np.arange(0, games, first.rotations)
    return first == second or np.array_equal(first.lineups(numbers), second.lineups(numbers))

"""What matches, arenas, balance reports and suite runs share before and around their games."""

import contextlib
import numbers
import os
import secrets
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pastryzoo.agents.runner.entrants import Entrant, enter
from pastryzoo.benchmarks.execution.schedule import Schedule
from pastryzoo.benchmarks.execution.workers import Progress
from pastryzoo.benchmarks.stats.outcomes import Measure
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError
from pastryzoo.envs.util.limits import MOVE_SECONDS

STORED = "are stored, and the same command resumes"
NOT_KEPT = "were played, and are not kept"

_FRESH_SEED_BITS = 53
"""The most that every reader of JSON keeps exact."""
_BYTES_A_SEAT = 70
"""For each seat of each game, at the peak of an arena's statistics."""


def as_number(value: Any, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise WrongTypeError(f"{what} must be a number, not {value!r}")
    return float(value)


def checked_move_seconds(seconds: Any) -> float | None:
    if seconds is None:
        return None
    limit = as_number(seconds, "move_seconds")
    if not limit > 0:
        raise ValueError(f"move_seconds must be above 0, not {seconds}")
    MOVE_SECONDS.check(limit)
    return limit


def chosen_seed(seed: int | None, fresh: bool) -> int:
    """The seed that was given, or a secret one."""
    if fresh and seed not in (0, None):
        raise ValueError("give a seed or fresh, but not both: a fresh run draws its own seed")
    return secrets.randbits(_FRESH_SEED_BITS) if fresh or seed is None else seed


def check_one_version(entered: Sequence[tuple[Game, Entrant]]) -> None:
    """Refuse a file that was replaced while one spec was entered for each of several games.

    Such a spec is entered again for its first game. A class needs no such check, since its module
    is imported only once.
    """
    for spec in {each.source for _, each in entered if isinstance(each.source, str)}:
        (game, first), *others = [each for each in entered if each[1].source == spec]
        if others and (os.path.isfile(os.path.expanduser(spec)) or "path=" in spec):
            with warnings.catch_warnings(action="ignore"):
                (again,) = enter(game, [spec])
            if again.fingerprint != first.fingerprint:
                raise ValueError(
                    f"the file of {spec} changed as the run began; give a copy that stays as it is"
                )


def check_memory(
    schedule: Schedule, more_bytes_a_game: int = 0, measures: Sequence[Measure] = ()
) -> None:
    """Refuse now a run whose statistics would fail for memory after its last game."""
    measured = sum(each.columns for each in measures) * np.float32().itemsize
    needed = schedule.games * (schedule.seats * (_BYTES_A_SEAT + measured) + more_bytes_a_game)
    try:
        np.empty(needed, np.uint8)  # Reserved, and never touched.
    except MemoryError:
        raise ValueError(
            f"the results of {schedule.games:,} games need about {needed / 2**30:.1f} GB of "
            "memory, which is more than this process can have; ask for fewer games"
        ) from None


@contextlib.contextmanager
def noting_stops(progress: Progress | None, fate: str) -> Iterator[Progress]:
    """Wrap `progress`, and add to an outage or Ctrl-C a note on what became of the games."""
    latest = [0, 0]

    def report(done: int, total: int) -> None:
        latest[:] = done, total
        if progress:
            progress(done, total)

    try:
        yield report
    except (OSError, MemoryError, KeyboardInterrupt) as error:
        if latest[0]:
            error.add_note(f"{latest[0]:,} of {latest[1]:,} games {fate}")
        raise

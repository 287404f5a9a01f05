"""Matches, tournaments, statistics and reports."""

import importlib
from typing import TYPE_CHECKING, Any

from pastryzoo.benchmarks.match import MatchResult, play_match

if TYPE_CHECKING:
    from pastryzoo.benchmarks.arena import arena_replay, run_arena
    from pastryzoo.benchmarks.standings import ArenaResult

__all__ = ["ArenaResult", "MatchResult", "arena_replay", "play_match", "run_arena"]

# These need SciPy, which a match and a worker process should not wait for.
_ON_DEMAND = {"ArenaResult": "standings", "arena_replay": "arena", "run_arena": "arena"}


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)

"""Matches, tournaments, statistics and reports."""

import importlib
from typing import TYPE_CHECKING, Any

from pastryzoo.benchmarks.match import play_match
from pastryzoo.benchmarks.stats.verdict import MatchResult
from pastryzoo.envs.util.moved import keep_old_path

if TYPE_CHECKING:
    from pastryzoo.benchmarks.arena.run import arena_replay, run_arena
    from pastryzoo.benchmarks.balance.run import BalanceResult, measure_balance
    from pastryzoo.benchmarks.datasets.export import export_dataset
    from pastryzoo.benchmarks.exact.nash_conv import NashConvResult, measure_nash_conv
    from pastryzoo.benchmarks.reporting.why_plot import plot_why
    from pastryzoo.benchmarks.stats.standings import ArenaResult

__all__ = [
    "ArenaResult",
    "BalanceResult",
    "MatchResult",
    "NashConvResult",
    "arena_replay",
    "export_dataset",
    "measure_balance",
    "measure_nash_conv",
    "play_match",
    "plot_why",
    "run_arena",
]

# These need SciPy or Matplotlib, which a match and a worker process should not wait for.
_ON_DEMAND = {
    "ArenaResult": "stats.standings",
    "arena_replay": "arena.run",
    "run_arena": "arena.run",
    "BalanceResult": "balance.run",
    "measure_balance": "balance.run",
    "export_dataset": "datasets.export",
    "plot_why": "reporting.why_plot",
    "NashConvResult": "exact.nash_conv",
    "measure_nash_conv": "exact.nash_conv",
}

keep_old_path("pastryzoo.benchmarks.outcomes", "pastryzoo.benchmarks.stats.outcomes")
keep_old_path("pastryzoo.benchmarks.standings", "pastryzoo.benchmarks.stats.standings")


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_ON_DEMAND[name]}"), name)

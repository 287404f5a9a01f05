"""Figures that need more of a game than its result, and so are worked out from its moves."""

from pastryzoo.benchmarks.stats.habits import HabitMeasure
from pastryzoo.benchmarks.stats.outcomes import Measure
from pastryzoo.envs import Game
from pastryzoo.envs.core.threads import usable_cores
from pastryzoo.envs.util.limits import WORKERS


def measures_for(game: Game, workers: int | None) -> list[Measure]:
    """Those of a match or an arena. It is called before any game is played."""
    return [HabitMeasure(game, threads_for(workers))] if game.parts.habits else []


def threads_for(workers: int | None) -> int:
    """One process measures what all the workers play, so it needs a thread for each of them."""
    return min(workers or WORKERS.most, usable_cores())

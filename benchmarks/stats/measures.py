"""Figures that need more of a game than its result, and so are worked out from its moves."""

from pastryzoo.benchmarks.stats.habits import HabitMeasure
from pastryzoo.benchmarks.stats.outcomes import Measure
from pastryzoo.envs import Game


def measures_for(game: Game) -> list[Measure]:
    """Those of a match or an arena. It is called before any game is played."""
    measures: list[Measure] = [HabitMeasure(game)] if game.parts.habits else []
    return measures

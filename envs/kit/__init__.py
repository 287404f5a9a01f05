"""All that a game is built from. See docs/adding-a-game.md, and `petit_four.py` for an example."""

from pastryzoo.envs.core.contract import NOBODY, BaseContent, BaseTable
from pastryzoo.envs.core.features import feature
from pastryzoo.envs.core.habits import Habits, habit, source
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.core.legal import Legal, allow, allow_range, is_legal
from pastryzoo.envs.core.parts import Parts
from pastryzoo.envs.core.records import (
    Matrix,
    Record,
    Vector,
    flag,
    float32,
    int8,
    int16,
    int32,
    nested,
)
from pastryzoo.envs.core.rng import RNG, random_int, shuffle
from pastryzoo.envs.game import BaseOptions
from pastryzoo.envs.history import Entry, Event, seat_name
from pastryzoo.envs.kit.base_game import BaseGame
from pastryzoo.envs.kit.rules import Rules
from pastryzoo.envs.util.checks import require

__all__ = [
    "NOBODY",
    "RNG",
    "BaseContent",
    "BaseGame",
    "BaseOptions",
    "BaseTable",
    "Entry",
    "Event",
    "Habits",
    "Legal",
    "Matrix",
    "Parts",
    "Record",
    "Rules",
    "Vector",
    "allow",
    "allow_range",
    "compiled",
    "feature",
    "flag",
    "float32",
    "habit",
    "int8",
    "int16",
    "int32",
    "is_legal",
    "nested",
    "random_int",
    "require",
    "scratch_ints",
    "seat_name",
    "shuffle",
    "source",
]

"""What a game's compiled rules must provide, for the generic code to run them."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.core.journal import Journal
from pastryzoo.envs.core.legal import Legal
from pastryzoo.envs.core.records import Record, flag, int8, nested, uint64

NOBODY = -1
"""The current player of a game that is over."""

MAX_SEATS = 4


class BaseTable(Record):
    """The base of a game's table, the record of its state. A game declares `legal`'s size."""

    legal: Legal
    seed: Any = uint64()
    """With the game's counters, it decides every shuffle to come."""
    current_player: int = int8()
    num_players: int = int8()
    round_limit_reached: bool = flag()
    """The game ended because it ran out of rounds."""


class BaseContent(Record):
    """What stays the same through a game: options, cards and boards."""

    num_players: int = int8()
    num_sides: int = int8()
    """The scoring sides: the seats, then any opponent that the rules play, as in a solo game."""
    journal: Journal = nested(Journal)


class Rules(Protocol):
    """A module of compiled functions. Each leaves `current_player` and `legal` up to date."""

    SCALE: NDArray[np.float32]
    """The `scale` of the observation's layout."""

    MARGIN_UNIT: float
    """The lead in points that the dense reward counts as 1."""

    def deal(self, table: Any, content: Any) -> None:
        """Set up a game on a table that is zero but for `seed` and `num_players`."""

    def apply(self, table: Any, content: Any, action: int) -> None:
        """Make a legal move, and go on to the next decision."""

    def observe(self, table: Any, content: Any, seat: int, out: Any) -> None:
        """Write what `seat` knows as 16-bit counts: all of `out`, which may hold anything."""

    def resample(self, table: Any, content: Any, seat: int, rng: Any) -> None:
        """Redraw all that `seat` does not know, from nothing but what it knows and `rng`."""

    def score(self, table: Any, content: Any, side: int) -> int:
        """The points that a side would have if the game ended now."""

    def standing(self, table: Any, content: Any, side: int) -> int:
        """A number that orders the sides by score and then by the tie-breaks."""

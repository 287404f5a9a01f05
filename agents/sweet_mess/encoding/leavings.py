"""What a pick and its mess leave on the table: for the next player, and for the observer."""

from pastryzoo.agents.sweet_mess.encoding.reading import Reading
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_record
from pastryzoo.envs.core.records import Record, Row, Vector, float32, int8, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import BOWLS, DISPLAY_SPACES, NONE, SPACES, TOKENS
from pastryzoo.envs.sweet_mess.observation.tensor import Observation

SOURCES = BOWLS + parts.DISPLAYS
"""The bowls, then the displays."""
OWN, NEXT = range(2)
"""Whose wishes."""
BEST = 4
"""For each of the two: the worth of the best bowl, and of the best display."""

_GOLDEN_WORTH = 0.6


class _Worths(Record):
    of: Row[float] = float32(SOURCES)


class Spread(Record):
    """The tokens on the table, weighed by what two players wish for."""

    worths: Row[_Worths] = nested(_Worths, 2)
    best: Row[float] = float32(BEST)
    sizes: Vector = int8(BOWLS)
    is_filled: Vector = int8(SPACES)
    supers: int = int8()
    leftovers: int = int8()


new_spread = scratch_record(Spread)


@compiled
def weigh(seen: Observation, reading: Reading, spread: Spread) -> None:
    own, rival = reading.wishes[OWN], reading.wishes[NEXT]
    for bowl in range(BOWLS):
        size, own_worth, rival_worth = 0, 0.0, 0.0
        for token in range(TOKENS):
            count = seen.bowls[bowl, token]
            size += count
            own_worth += count * own[token]
            rival_worth += count * rival[token]
        spread.sizes[bowl] = size
        spread.supers += seen.bowls[bowl, parts.SUPER]
        spread.worths[OWN].of[bowl], spread.worths[NEXT].of[bowl] = own_worth, rival_worth
    for space in range(SPACES):
        for who in range(2):
            worths = spread.worths[who].of
            worths[BOWLS + space // DISPLAY_SPACES] += _GOLDEN_WORTH * seen.board.icon_spaces[space]
        for token in range(TOKENS):
            if seen.leftovers[space, token]:
                _spill_on(seen, reading, spread, space, token)
    _find_best(spread)


@compiled
def _spill_on(seen: Observation, reading: Reading, spread: Spread, space: int, token: int) -> None:
    if space != NONE and not spread.is_filled[space]:
        spread.is_filled[space] = 1
        spread.leftovers += 1
        covered = _GOLDEN_WORTH * seen.board.icon_spaces[space]
        for who in range(2):
            worths = spread.worths[who].of
            worths[BOWLS + space // DISPLAY_SPACES] += reading.wishes[who, token] - covered


@compiled
def _find_best(spread: Spread) -> None:
    for who in range(2):
        worths, bowl, display = spread.worths[who].of, 0.0, 0.0
        for source in range(BOWLS):
            bowl = max(bowl, worths[source])
        for source in range(BOWLS, SOURCES):
            display = max(display, worths[source])
        spread.best[2 * who], spread.best[2 * who + 1] = bowl, display


@compiled
def empty(seen: Observation, reading: Reading, before: Spread, source: int, after: Spread) -> None:
    """The table once a source is emptied, as if the supply could not run out."""
    copy_record(after, before)
    for who in range(2):
        after.worths[who].of[source] = 0 if source < BOWLS else _GOLDEN_WORTH
    for token in range(TOKENS * (source < BOWLS)):
        if seen.faces[source, token]:
            for direction in range(4):
                bowl = parts.NEIGHBOUR_BOWLS[source, direction]
                if bowl != NONE and after.sizes[bowl] < parts.BOWL_SIZE:
                    after.supers += token == parts.SUPER
                    for who in range(2):
                        after.worths[who].of[bowl] += reading.wishes[who, token]
                _spill_on(seen, reading, after, parts.NEIGHBOUR_SPACES[source, direction], token)
    _find_best(after)

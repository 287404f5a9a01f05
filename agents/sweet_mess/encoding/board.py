"""What the bowls and displays are worth, before and after one of them is emptied."""

from pastryzoo.agents.sweet_mess.encoding.decoding import Decoded
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record
from pastryzoo.envs.core.records import Grid, Record, Row, Vector, float32, int8
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import BOWLS, DISPLAY_SPACES, NONE, SPACES, TOKENS
from pastryzoo.envs.sweet_mess.observation.tensor import Observation

SOURCES = BOWLS + parts.DISPLAYS
"""The bowls, then the displays."""
OWN, NEXT = range(2)
"""The observer, and the next player."""
BEST = 4
"""For each of the two: the worth of the best bowl, and of the best display."""

_GOLDEN_WORTH = 0.6


class BoardValues(Record):
    """The tokens on the table, weighted by what each is worth to `OWN` and to `NEXT`."""

    worths: Grid[float] = float32(2, SOURCES)
    best: Row[float] = float32(BEST)
    sizes: Vector = int8(BOWLS)
    is_filled: Vector = int8(SPACES)
    supers: int = int8()
    leftovers: int = int8()


@compiled
def value_board(seen: Observation, decoded: Decoded, values: BoardValues) -> None:
    own, rival = decoded.token_worths[OWN], decoded.token_worths[NEXT]
    for bowl in range(BOWLS):
        size, own_worth, rival_worth = 0, 0.0, 0.0
        for token in range(TOKENS):
            count = seen.bowls[bowl, token]
            size += count
            own_worth += count * own[token]
            rival_worth += count * rival[token]
        values.sizes[bowl] = size
        values.supers += seen.bowls[bowl, parts.SUPER]
        values.worths[OWN, bowl], values.worths[NEXT, bowl] = own_worth, rival_worth
    for space in range(SPACES):
        display = BOWLS + space // DISPLAY_SPACES
        for who in range(2):
            values.worths[who, display] += _GOLDEN_WORTH * seen.board.icon_spaces[space]
        for token in range(TOKENS):
            if seen.leftovers[space, token]:
                _spill_on(seen, decoded, values, space, token)
    _find_best(values)


@compiled
def _spill_on(
    seen: Observation, decoded: Decoded, values: BoardValues, space: int, token: int
) -> None:
    if space != NONE and not values.is_filled[space]:
        values.is_filled[space] = 1
        values.leftovers += 1
        covered = _GOLDEN_WORTH * seen.board.icon_spaces[space]
        for who in range(2):
            worths = values.worths[who]
            worths[BOWLS + space // DISPLAY_SPACES] += decoded.token_worths[who, token] - covered


@compiled
def _find_best(values: BoardValues) -> None:
    for who in range(2):
        worths, bowl, display = values.worths[who], 0.0, 0.0
        for source in range(BOWLS):
            bowl = max(bowl, worths[source])
        for source in range(BOWLS, SOURCES):
            display = max(display, worths[source])
        values.best[2 * who], values.best[2 * who + 1] = bowl, display


@compiled
def empty(
    seen: Observation, decoded: Decoded, before: BoardValues, source: int, after: BoardValues
) -> None:
    """The table once a source is emptied, as if the supply could not run out."""
    copy_record(after, before)
    for who in range(2):
        after.worths[who, source] = 0 if source < BOWLS else _GOLDEN_WORTH
    for token in range(TOKENS * (source < BOWLS)):
        if seen.faces[source, token]:
            for direction in range(4):
                bowl = parts.NEIGHBOUR_BOWLS[source, direction]
                if bowl != NONE and after.sizes[bowl] < parts.BOWL_SIZE:
                    after.supers += token == parts.SUPER
                    for who in range(2):
                        after.worths[who, bowl] += decoded.token_worths[who, token]
                _spill_on(seen, decoded, after, parts.NEIGHBOUR_SPACES[source, direction], token)
    _find_best(after)

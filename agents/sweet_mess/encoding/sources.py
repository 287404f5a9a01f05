"""The result of taking from each *source*, a bowl or a display, and which source is best."""

from pastryzoo.agents.sweet_mess.encoding import decoding
from pastryzoo.agents.sweet_mess.encoding.board import SOURCES, BoardValues
from pastryzoo.agents.sweet_mess.encoding.decoding import Decoded
from pastryzoo.agents.sweet_mess.encoding.greedy import store_all
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_ints
from pastryzoo.envs.core.records import Record, Row, int32, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import BOWLS, DISPLAY_SPACES, NONE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.state import Storage
from pastryzoo.envs.sweet_mess.observation.tensor import Observation

ALL_BOWLS = (1 << BOWLS) - 1
ALL_DISPLAYS = (1 << SOURCES) - 1 - ALL_BOWLS

_GOLDEN_VALUE = 0.2


class Pick(Record):
    storage: decoding.StorageFeatures = nested(decoding.StorageFeatures)
    slots: Storage = nested(Storage)
    stored: int = int32()
    left: int = int32()
    """The tokens that do not fit."""
    golden: int = int32()


class Picks(Record):
    """A cache by source. `known` is the set of those that are worked out."""

    known: int = int32()
    values: BoardValues = nested(BoardValues)
    of: Row[Pick] = nested(Pick, SOURCES)


@compiled
def best_source(seen: Observation, decoded: Decoded, picks: Picks, sources: int) -> int:
    """The best of a set of sources, which must not be empty."""
    best, best_value = 0, -1.0
    for source in range(SOURCES):
        if sources >> source & 1:
            pick = picks.of[source]
            if not picks.known >> source & 1:
                picks.known |= 1 << source
                _take(seen, decoded, source, pick)
            value = pick.storage.value + _GOLDEN_VALUE * pick.golden
            if value > best_value:
                best, best_value = source, value
    return best


@compiled
def _take(seen: Observation, decoded: Decoded, source: int, pick: Pick) -> None:
    tokens = scratch_ints(TOKENS)
    if source < BOWLS:
        for token in range(TOKENS):
            tokens[token] = seen.bowls[source, token]
    else:
        first = (source - BOWLS) * DISPLAY_SPACES
        for space in range(first, first + DISPLAY_SPACES):
            filled = 0
            for token in range(TOKENS):
                tokens[token] += seen.leftovers[space, token]
                filled |= seen.leftovers[space, token]
            pick.golden |= seen.board.icon_spaces[space] & ~filled
        if seen.board.modules[decoding.SUPER_LEFTOVERS] and source - BOWLS == parts.NORTH:
            tokens[SUPER] += pick.golden
            pick.golden = 0
    player = decoding.new_player()
    copy_record(player, decoded.player)
    for token in decoded.wanted:
        if tokens[token]:
            stored = store_all(player.storage, token, tokens[token])
            pick.stored += stored
            pick.left += tokens[token] - stored
    copy_record(pick.slots, player.storage)
    if pick.stored:
        decoding.describe_storage(seen, decoded, player, NONE, pick.storage)
    else:
        copy_record(pick.storage, decoded.now)

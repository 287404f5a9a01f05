"""What taking from a bowl or a display would bring, and which of them a player would take."""

from pastryzoo.agents.sweet_mess.encoding.habits import stow
from pastryzoo.agents.sweet_mess.encoding.leavings import SOURCES, Spread
from pastryzoo.agents.sweet_mess.encoding.reading import (
    SUPER_LEFTOVERS,
    Prospect,
    Reading,
    foresee,
)
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record, scratch_ints, scratch_record
from pastryzoo.envs.core.records import Record, Row, int32, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import BOWLS, DISPLAY_SPACES, NONE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.state import Player
from pastryzoo.envs.sweet_mess.observation.tensor import Observation

ALL_BOWLS = (1 << BOWLS) - 1
ALL_DISPLAYS = (1 << SOURCES) - 1 - ALL_BOWLS

_GOLDEN_PROMISE = 0.2


class Haul(Record):
    prospect: Prospect = nested(Prospect)
    stored: int = int32()
    left: int = int32()
    golden: int = int32()


class Hauls(Record):
    """Each is worked out when it is first asked for."""

    known: int = int32()
    spread: Spread = nested(Spread)
    of: Row[Haul] = nested(Haul, SOURCES)


_new_player = scratch_record(Player)


@compiled
def best_source(seen: Observation, reading: Reading, hauls: Hauls, sources: int) -> int:
    """The most promising of a set of sources, which must not be empty."""
    best, best_promise = 0, -1.0
    for source in range(SOURCES):
        if sources >> source & 1:
            haul = hauls.of[source]
            if not hauls.known >> source & 1:
                hauls.known |= 1 << source
                _take(seen, reading, source, haul)
            promise = haul.prospect.promise + _GOLDEN_PROMISE * haul.golden
            if promise > best_promise:
                best, best_promise = source, promise
    return best


@compiled
def _take(seen: Observation, reading: Reading, source: int, haul: Haul) -> None:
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
            haul.golden |= seen.board.icon_spaces[space] & ~filled
        if seen.board.modules[SUPER_LEFTOVERS] and source - BOWLS == parts.NORTH:
            tokens[SUPER] += haul.golden
            haul.golden = 0
    player = _new_player()
    copy_record(player, reading.player)
    for token in reading.wanted:
        if tokens[token]:
            stored = stow(player.storage, token, tokens[token])
            haul.stored += stored
            haul.left += tokens[token] - stored
    if haul.stored:
        foresee(seen, reading, player, NONE, haul.prospect)
    else:
        copy_record(haul.prospect, reading.now)

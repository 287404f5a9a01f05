"""The encoding `sweet_mess-2`. It adds to the first what the next turns will bring.

That is the room for the tokens on the table, when each side can claim its awards, what a move
denies the next player, and the board, which differs among packs.
"""

from typing import Any

from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.terms import Terms
from pastryzoo.agents.sweet_mess.encoding import first
from pastryzoo.agents.sweet_mess.encoding.moves import describe_move, new_afterstate
from pastryzoo.agents.sweet_mess.encoding.second.inputs import Inputs, describe_more
from pastryzoo.agents.sweet_mess.encoding.second.moves import OUTPUTS, describe_outcome
from pastryzoo.agents.sweet_mess.encoding.second.room import describe_room, new_room
from pastryzoo.envs.core.jit.compiling import compiled_once
from pastryzoo.envs.core.jit.memory import overlay
from pastryzoo.envs.core.legal import Legal, next_legal
from pastryzoo.envs.sweet_mess.model.components import NONE

_as_inputs = overlay(Inputs)


@compiled_once
def encode(counts: Any, legal: Legal, inputs: Any, terms: Terms) -> None:
    seen, decoded, picks = first.as_observation(counts), first.new_decoded(), first.new_picks()
    out, now = _as_inputs(inputs), new_room()
    first.describe_position(seen, decoded, picks, out.earlier)
    describe_room(seen, decoded, decoded.player, decoded.now, NONE, now)
    describe_more(seen, decoded, now, out)
    terms.action = next_legal(legal, 0)
    while terms.action >= 0:
        after = new_afterstate()
        describe_move(seen, decoded, picks, terms, after)
        describe_outcome(seen, decoded, picks.values, now, terms, after)
        terms.action = next_legal(legal, terms.action + 1)


ENCODING = Encoding(
    "sweet_mess-2", Inputs.dtype.itemsize // 4, OUTPUTS, encode, extends="sweet_mess-1"
)

"""What a network is shown of Sweet Mess.

The six basics play alike, so none is named. The inputs sum up the position, and each move is
described by what it would do: above all, by how near it would bring each recipe.
"""

from typing import Any

from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.terms import Terms
from pastryzoo.agents.sweet_mess.encoding.inputs import Inputs, describe_table
from pastryzoo.agents.sweet_mess.encoding.leavings import weigh
from pastryzoo.agents.sweet_mess.encoding.moves import OUTPUTS, describe_move
from pastryzoo.agents.sweet_mess.encoding.reading import Reading, read
from pastryzoo.agents.sweet_mess.encoding.sources import Hauls
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import overlay, scratch_record
from pastryzoo.envs.core.legal import Legal, next_legal
from pastryzoo.envs.sweet_mess.observation.tensor import Observation

_as_observation, _as_inputs = overlay(Observation), overlay(Inputs)
_new_reading, _new_hauls = scratch_record(Reading), scratch_record(Hauls)


@compiled
def encode(counts: Any, legal: Legal, inputs: Any, terms: Terms) -> None:
    seen, reading, hauls = _as_observation(counts), _new_reading(), _new_hauls()
    read(seen, reading)
    weigh(seen, reading, hauls.spread)
    describe_table(seen, reading, hauls.spread, _as_inputs(inputs))
    terms.action = next_legal(legal, 0)
    while terms.action >= 0:
        describe_move(seen, reading, hauls, terms, terms.action)
        terms.action = next_legal(legal, terms.action + 1)


ENCODINGS = [Encoding("sweet_mess-1", Inputs.dtype.itemsize // 4, OUTPUTS, encode)]

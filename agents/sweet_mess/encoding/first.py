"""The encoding `sweet_mess-1`: a network's inputs, and the features that score each move.

It treats the six basic ingredients as interchangeable. The inputs summarise the position, and each
move is described by what it would do: above all, by how near it would bring each recipe.
"""

from typing import Any

from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.terms import Terms
from pastryzoo.agents.sweet_mess.encoding.board import value_board
from pastryzoo.agents.sweet_mess.encoding.decoding import Decoded, decode
from pastryzoo.agents.sweet_mess.encoding.inputs import Inputs, describe_table
from pastryzoo.agents.sweet_mess.encoding.moves import OUTPUTS, describe_move, new_afterstate
from pastryzoo.agents.sweet_mess.encoding.sources import Picks
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.memory import overlay, scratch_record
from pastryzoo.envs.core.legal import Legal, next_legal
from pastryzoo.envs.sweet_mess.observation.tensor import Observation

as_observation, _as_inputs = overlay(Observation), overlay(Inputs)
new_decoded, new_picks = scratch_record(Decoded), scratch_record(Picks)


@compiled_once
def encode(counts: Any, legal: Legal, inputs: Any, terms: Terms) -> None:
    seen, decoded, picks = as_observation(counts), new_decoded(), new_picks()
    describe_position(seen, decoded, picks, _as_inputs(inputs))
    terms.action = next_legal(legal, 0)
    while terms.action >= 0:
        describe_move(seen, decoded, picks, terms, new_afterstate())
        terms.action = next_legal(legal, terms.action + 1)


@compiled
def describe_position(seen: Observation, decoded: Decoded, picks: Picks, out: Inputs) -> None:
    decode(seen, decoded)
    value_board(seen, decoded, picks.values)
    describe_table(seen, decoded, picks.values, out)


ENCODING = Encoding("sweet_mess-1", Inputs.dtype.itemsize // 4, OUTPUTS, encode)

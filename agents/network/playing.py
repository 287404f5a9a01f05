"""The forward pass over encoded decisions."""

from typing import Any

from pastryzoo.agents.network.decisions import Encoded
from pastryzoo.agents.network.forward import (
    Network,
    Workspace,
    forward,
    pick,
    value_of,
    write_probabilities,
    write_wins,
)
from pastryzoo.agents.policies import next_rng
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Record, Records, float32, int32
from pastryzoo.envs.core.rng import new_rng


class Choice(Record):
    action: int = int32()
    chance: float = float32()
    """With which the action was drawn."""
    value: float = float32()


@compiled
def _think(network: Network, work: Workspace, encoded: Encoded, index: int) -> None:
    terms = encoded.terms[encoded.first_terms[index] : encoded.first_terms[index + 1]]
    forward(network, work, encoded.inputs[index], terms, encoded.legal[index])


@compiled
def choose_rows(
    network: Network,
    work: Workspace,
    temperature: float,
    encoded: Encoded,
    first: int,
    rows: Any,
    seats: Any,
    streams: Any,
    choices: Records,
) -> None:
    """`choices[k]` is for the decision `first + k`, which `seats[k]` has in the game `rows[k]`."""
    rng = new_rng()
    for place in range(len(rows)):
        next_rng(rng, streams, rows[place], seats[place])
        _think(network, work, encoded, first + place)
        choice = choices[place]
        choice.action, choice.chance = pick(work, encoded.legal[first + place], temperature, rng)
        choice.value = value_of(network, work)


@compiled
def assess_first(
    network: Network, work: Workspace, encoded: Encoded, seat: int, probabilities: Any, wins: Any
) -> float:
    _think(network, work, encoded, 0)
    write_probabilities(work, encoded.legal[0], probabilities)
    write_wins(network, work, seat, len(wins), wins)
    return value_of(network, work)

"""The compiled forward pass. It trusts its arguments: `Weights` checks them.

Every sum runs over its inputs in rising order, with no fused or reordered arithmetic, so a
position gives the same bits alone and in any batch.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.network.decisions import Encoded
from pastryzoo.agents.policies import next_rng
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.dense import sum_block
from pastryzoo.envs.core.legal import Legal, next_legal
from pastryzoo.envs.core.records import Record, Records, float32, int32
from pastryzoo.envs.core.rng import RNG, new_rng, random_fraction

SOURCE, INPUTS, TARGET, OUTPUTS, OFFSET, ACTIVATION = range(6)
"""The columns of `Network.layers`. `SOURCE` and `TARGET` are places in the activations, and a
source of `ENCODED` is the network's own inputs."""
ENCODED = -1
LINEAR, RELU, TANH = range(3)


class Network(NamedTuple):
    """Weights, laid out for compiled code."""

    numbers: NDArray[np.float32]
    """Layer by layer: the biases, then a row of weights for each input."""
    layers: NDArray[np.int64]
    policy_at: int
    value_at: int


class Workspace(NamedTuple):
    """All that a forward pass writes. Each thread needs its own."""

    activations: NDArray[np.float32]
    active: NDArray[np.int64]
    logits: NDArray[np.float32]
    """Written only for legal actions."""


def new_workspace(network: Network, num_actions: int) -> Workspace:
    layers = network.layers
    return Workspace(
        np.zeros((layers[:, TARGET] + layers[:, OUTPUTS]).max(initial=0), np.float32),
        np.zeros(layers[:, INPUTS].max(initial=0), np.int64),
        np.zeros(num_actions, np.float32),
    )


@compiled
def _apply_layer(numbers: Any, inputs: Any, outputs: Any, active: Any) -> None:
    # Without a branch, which would be mispredicted for half of the hidden units.
    count = 0
    for index in range(len(inputs)):
        active[count] = index
        count += inputs[index] != 0
    width, done, listed = len(outputs), 0, active[:count]
    # A block that would run past the end starts earlier, and computes some outputs again.
    while done < width:
        if width >= 64 and width - done > 32:
            sum_block(numbers, inputs, listed, outputs, min(done, width - 64), 64)
            done += 64
        elif width >= 16:
            sum_block(numbers, inputs, listed, outputs, min(done, width - 16), 16)
            done += 16
        elif width >= 4:
            sum_block(numbers, inputs, listed, outputs, min(done, width - 4), 4)
            done += 4
        else:
            sum_block(numbers, inputs, listed, outputs, done, 1)
            done += 1


@compiled
def tanh(value: float) -> float:
    """As exact as a float32 can be. Unlike `math.tanh`, a loop over it can be vectorised."""
    half = min(max(0.5 * value, -5.0), 5.0)
    # Lambert's continued fraction, x / (1 + x² / (3 + x² / (5 + …))), from its far end.
    above, below = 1.0, 19.0
    for level in range(9):
        above, below = below, (17 - 2 * level) * below + half * half * above
    above *= half
    return 2 * above * below / (above * above + below * below)


@compiled_once
def forward(network: Network, work: Workspace, encoded: Any, terms: Any, legal: Legal) -> None:
    """Fill `work`, which the functions below read."""
    activations = work.activations
    for index in range(len(network.layers)):
        layer = network.layers[index]
        inputs = encoded
        if layer[SOURCE] != ENCODED:
            inputs = activations[layer[SOURCE] : layer[SOURCE] + layer[INPUTS]]
        outputs = activations[layer[TARGET] : layer[TARGET] + layer[OUTPUTS]]
        _apply_layer(network.numbers[layer[OFFSET] :], inputs, outputs, work.active)
        if layer[ACTIVATION] == RELU:
            for unit in range(len(outputs)):
                outputs[unit] = outputs[unit] if outputs[unit] > 0 else np.float32(0)
        elif layer[ACTIVATION] == TANH:
            for unit in range(len(outputs)):
                outputs[unit] = tanh(outputs[unit])
    write_logits(work, activations[network.policy_at :], terms, legal)


@compiled
def write_logits(work: Workspace, outputs: Any, terms: Any, legal: Legal) -> None:
    action = next_legal(legal, 0)
    while action >= 0:
        work.logits[action] = 0
        action = next_legal(legal, action + 1)
    for place in range(len(terms)):
        term = terms[place]
        work.logits[term.action] += outputs[term.output] * term.value


@compiled
def argmax(work: Workspace, legal: Legal) -> int:
    best = action = next_legal(legal, 0)
    while action >= 0:
        if work.logits[action] > work.logits[best]:
            best = action
        action = next_legal(legal, action + 1)
    return best


@compiled
def _exp_logit(work: Workspace, action: int, best: int, temperature: float) -> float:
    return math.exp((work.logits[action] - work.logits[best]) / temperature)


@compiled
def _normalizer(work: Workspace, legal: Legal, best: int, temperature: float) -> float:
    total, action = 0.0, next_legal(legal, 0)
    while action >= 0:
        total += _exp_logit(work, action, best, temperature)
        action = next_legal(legal, action + 1)
    return total


@compiled
def sample_action(work: Workspace, legal: Legal, temperature: float, rng: RNG) -> tuple[int, float]:
    """A legal action and its probability. At temperature 0, the most probable action."""
    best = argmax(work, legal)
    if temperature == 0:
        return best, 1.0
    total = _normalizer(work, legal, best, temperature)
    left, action = random_fraction(rng) * total, next_legal(legal, 0)
    while action >= 0:
        weight = _exp_logit(work, action, best, temperature)
        left -= weight
        if left < 0:
            return action, weight / total
        action = next_legal(legal, action + 1)
    return best, 1 / total


@compiled
def _write_probabilities(
    work: Workspace, legal: Legal, temperature: float, probabilities: Any
) -> None:
    best, action = argmax(work, legal), next_legal(legal, 0)
    total = _normalizer(work, legal, best, temperature) if temperature else 1.0
    while action >= 0:
        weight = _exp_logit(work, action, best, temperature) if temperature else action == best
        probabilities[action] = weight / total
        action = next_legal(legal, action + 1)


@compiled
def value_of(network: Network, work: Workspace) -> float:
    """The training reward that the observer can still expect."""
    return work.activations[network.value_at]  # type: ignore[no-any-return]


@compiled
def _write_wins(network: Network, work: Workspace, wins: Any) -> None:
    """Each side's expected share of the win, counted from the observer."""
    logits, sides = work.activations[network.value_at + 1 :], len(wins)
    highest, total = logits[0], 0.0
    for place in range(sides):
        highest = max(highest, logits[place])
    for place in range(sides):
        total += math.exp(logits[place] - highest)
    for place in range(sides):
        wins[place] = math.exp(logits[place] - highest) / total


class Choice(Record):
    action: int = int32()
    probability: float = float32()
    value: float = float32()


@compiled
def _forward_row(network: Network, work: Workspace, encoded: Encoded, index: int) -> None:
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
        _forward_row(network, work, encoded, first + place)
        choice, legal = choices[place], encoded.legal[first + place]
        choice.action, choice.probability = sample_action(work, legal, temperature, rng)
        choice.value = value_of(network, work)


@compiled
def assess_rows(
    network: Network,
    work: Workspace,
    temperature: float,
    encoded: Encoded,
    probabilities: Any,
    wins: Any,
    values: Any,
) -> None:
    """Fill a row of each of the last three for each decision. `probabilities` must be zeroed."""
    for row in range(len(values)):
        _forward_row(network, work, encoded, row)
        _write_probabilities(work, encoded.legal[row], temperature, probabilities[row])
        _write_wins(network, work, wins[row])
        values[row] = value_of(network, work)

"""Small random networks, and a plain NumPy forward pass to check the compiled one against."""

import numpy as np

from pastryzoo.agents.network.decisions import Decisions
from pastryzoo.agents.network.encoding import encodings_for
from pastryzoo.envs.state import table_of

SHAPES = {"shared": [9], "policy": [], "value": [6]}


def own_encoding(game, number=1):
    return encodings_for(game)[f"{game.name}-{number}"]


def random_tensors(encoding, shapes=SHAPES, dtype=np.float32):
    generator, tensors = np.random.default_rng(0), {}
    trunk = [encoding.inputs, *shapes["shared"]]
    stacks = {
        "shared": trunk,
        "policy": [trunk[-1], *shapes["policy"], encoding.outputs],
        "value": [trunk[-1], *shapes["value"], 5],
    }
    for stack, sizes in stacks.items():
        for index in range(len(sizes) - 1):
            for part, shape in (("weight", sizes[index : index + 2]), ("bias", sizes[index + 1])):
                tensors[f"{stack}.{index}.{part}"] = generator.normal(0, 0.2, shape).astype(dtype)
    return tensors


def encoded(view, encoding):
    """A view's inputs and terms."""
    decisions = Decisions(view.game, encoding)
    decisions.add_tables(table_of(view), np.zeros(1, np.int64))
    inputs, _, first_terms, terms = decisions.arrays
    return inputs[0], terms[: first_terms[1]]


def softmax(logits):
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()


def plain_forward(weights, view):
    tensors = weights.tensors

    def through(stack, values):
        index = 0
        while f"{stack}.{index}.bias" in tensors:
            values = values @ tensors[f"{stack}.{index}.weight"] + tensors[f"{stack}.{index}.bias"]
            index += 1
            if stack == "shared" or f"{stack}.{index}.bias" in tensors:
                is_relu = weights.label.activation == "relu"
                values = np.maximum(values, 0) if is_relu else np.tanh(values)
        return values

    inputs, terms = encoded(view, weights.encoding)
    trunk = through("shared", inputs.astype(np.float64))
    outputs, values = through("policy", trunk), through("value", trunk)
    logits = np.zeros(view.game.num_actions)
    np.add.at(logits, terms["action"], outputs[terms["output"]] * terms["value"])
    wins = softmax(values[1 : 1 + max(view.game.num_players, 2)])
    return softmax(np.where(view.action_mask, logits, -np.inf)), np.roll(wins, view.seat), values[0]


def some_views(game, count=25):
    generator, state, views = np.random.default_rng(0), game.new_state(0), []
    while len(views) < count and not state.is_over:
        views.append(state.view(state.current_player))
        state.apply(generator.choice(state.legal_actions()))
    return views


def shown(views):
    """Their observations and masks, as a batch has them."""
    return np.stack([v.observation for v in views]), np.stack([v.action_mask for v in views])

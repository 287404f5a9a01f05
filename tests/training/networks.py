"""Small random networks, and a plain NumPy forward pass to check the compiled one against."""

import numpy as np

SHAPES = {"shared": [9], "policy": [], "value": [6]}


def random_tensors(game, shapes=SHAPES, inputs=60, links=300, dtype=np.float32):
    generator = np.random.default_rng(0)
    columns = generator.choice(game.observation_size, inputs, replace=False)
    limits = [game.num_actions, game.num_actions + 3, game.observation_size]
    tensors = {
        "columns": columns.astype(np.int32),
        "links": generator.integers(limits, size=(links, 3)).astype(np.int32),
    }
    trunk = [inputs, *shapes["shared"]]
    stacks = {
        "shared": trunk,
        "policy": [trunk[-1], *shapes["policy"], game.num_actions + 3],
        "value": [trunk[-1], *shapes["value"], 5],
    }
    for stack, sizes in stacks.items():
        for index in range(len(sizes) - 1):
            for part, shape in (("weight", sizes[index : index + 2]), ("bias", sizes[index + 1])):
                tensors[f"{stack}.{index}.{part}"] = generator.normal(0, 0.4, shape).astype(dtype)
    return tensors


def softmax(logits):
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()


def plain_forward(tensors, view):
    def through(stack, values):
        index = 0
        while f"{stack}.{index}.bias" in tensors:
            values = values @ tensors[f"{stack}.{index}.weight"] + tensors[f"{stack}.{index}.bias"]
            index += 1
            if stack == "shared" or f"{stack}.{index}.bias" in tensors:
                values = np.maximum(values, 0)
        return values

    observation = view.observation.astype(np.float64)
    trunk = through("shared", observation[tensors["columns"]])
    outputs, values = through("policy", trunk), through("value", trunk)
    logits = outputs[: view.game.num_actions].copy()
    for action, output, column in tensors["links"]:
        logits[action] += outputs[output] * observation[column]
    wins = softmax(values[1 : 1 + max(view.game.num_players, 2)])
    return softmax(np.where(view.action_mask, logits, -np.inf)), np.roll(wins, view.seat), values[0]


def some_views(game, count=25):
    generator, state, views = np.random.default_rng(0), game.new_state(0), []
    while len(views) < count and not state.is_over:
        views.append(state.view(state.current_player))
        state.apply(generator.choice(state.legal_actions()))
    return views

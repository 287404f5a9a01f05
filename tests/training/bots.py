import os
import time

import numpy as np


class Lowest:
    def __init__(self, game, seed):
        pass

    def act(self, view):
        return view.legal_actions()[0]


class Broken(Lowest):
    def act(self, view):
        raise RuntimeError("out of flour")


class Tiring(Lowest):
    """Fails once it has made TEST_MOVES moves in this process. The agent itself never changes."""

    moves = 0

    def act(self, view):
        Tiring.moves += 1
        if Tiring.moves > float(os.environ["TEST_MOVES"]):
            raise RuntimeError("out of flour")
        return super().act(view)


class Sleepy(Tiring):
    """Hangs where `Tiring` would fail."""

    def act(self, view):
        try:
            return super().act(view)
        except RuntimeError:
            time.sleep(600)


class Erratic:
    """Its move in a game depends on the other games of the batch."""

    def __init__(self, game, seed):
        self.generator = np.random.default_rng(seed)

    def act_batch(self, observations, action_masks):
        return (self.generator.random(action_masks.shape) * action_masks).argmax(axis=1)


class Highest:
    """It has only `evaluate`, and is sure of the last legal action."""

    def __init__(self, game=None, seed=None, step=-1):
        self.step = step

    def evaluate(self, observations, action_masks):
        in_order = action_masks[:, :: self.step] != 0
        is_first = in_order & (in_order.cumsum(axis=1) == 1)
        return is_first[:, :: self.step].astype(float), np.full(len(observations), 0.5)

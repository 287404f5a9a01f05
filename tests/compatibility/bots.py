"""Users' agents inside the stored pickles, which name this module and these classes."""

import numpy as np


class Remembering:
    """Its moves depend on its generator and on how many it has made in this game."""

    def __init__(self, game, seed):
        self.rng = np.random.default_rng(seed)

    def reset(self):
        self.moves = 0

    def act(self, view):
        self.moves += 1
        legal = view.legal_actions()
        return legal[(self.rng.integers(1000) + self.moves + len(view.history())) % len(legal)]


class Batched(Remembering):
    def act_batch(self, observations, action_masks):
        return (self.rng.random(action_masks.shape) * action_masks).argmax(axis=1)


class Illegal(Remembering):
    def act(self, view):
        return int(view.action_mask.argmin())

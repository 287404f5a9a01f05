"""A user's agents, in a folder that the nodes cannot see."""

import os
import time
from pathlib import Path

import numpy as np

PLACE = os.environ.get("NODE_NAME", "driver")


class Dicey:
    """Needs a file and another module, and counts where it plays."""

    def __init__(self, game, seed):
        self.generator = np.random.default_rng(seed)
        self.bias = int(Path(__file__).with_name("bias.txt").read_text())

    def act(self, view):
        import my_dice

        return my_dice.roll(self.generator, view.legal_actions(), self.bias)

    def counts(self):
        return {PLACE: 1}


class Slow(Dicey):
    """Gives a test the time to break something."""

    def reset(self):
        time.sleep(0 if PLACE == "driver" else 0.1)


class Stuck(Dicey):
    def reset(self):
        time.sleep(600)


class InBatches(Dicey):
    def act_batch(self, observations, action_masks):
        return (action_masks * (1 + self.generator.random(action_masks.shape))).argmax(axis=1)


class Flaky(Dicey):
    def act(self, view):
        if self.generator.random() < 0.02:
            Path(__file__).with_name("nowhere.txt").read_text()
        return super().act(view)


class Crashes(Dicey):
    def act(self, view):
        return os._exit(1) if view.seat == 0 else super().act(view)


class ReadsAtOnce(Dicey):
    def __init__(self, game, seed):
        Path(".private").read_text()


class ReadsLater(Dicey):
    def act(self, view):
        Path(".private").read_text()
        return super().act(view)

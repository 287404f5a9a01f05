"""Users' networks, which have only `evaluate`."""

from pathlib import Path

import numpy as np

from pastryzoo.agents import make_agent


class Leaning:
    """Each legal action is `odds` times as probable as the one before it."""

    def __init__(self, game, seed, odds=1.0, value=0.5):
        self.odds, self.value = odds, value

    def evaluate(self, observations, action_masks):
        weights = action_masks * float(self.odds) ** action_masks.cumsum(axis=1)
        return weights / weights.sum(axis=1, keepdims=True), np.full(len(weights), self.value)


class Unmasked(Leaning):
    def evaluate(self, observations, action_masks):
        return super().evaluate(observations, np.ones_like(action_masks))


class FromFile(Leaning):
    def __init__(self, game, seed, path: Path):
        super().__init__(game, seed, float(path.read_text()))


class Borrowed:
    """`ppo`'s network. It keeps what it was asked."""

    def __init__(self, game, seed):
        self._agent, self.asked = make_agent("ppo", game, seed), []

    def evaluate(self, observations, action_masks):
        self.asked.append(observations.copy())
        return self._agent.evaluate(observations, action_masks)

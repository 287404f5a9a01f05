"""Agents as a user would write them."""

import numpy as np

from tests.agents.single_agent.helpers import pick, pick_all


def spec(bot):
    return f"{bot.__module__}:{bot.__name__}"


class SeededRandom:
    """Random, from its own seed. It notes all that it is given."""

    def __init__(self, game, seed):
        self.seed, self.random = seed, np.random.default_rng(seed)
        self.games = []

    def reset(self):
        self.games.append([])

    def act(self, view):
        self.games[-1].append((view.seat, len(view.history())))
        return self.random.choice(view.legal_actions())


class Listed(SeededRandom):
    instances = []  # noqa: RUF012

    def __init__(self, game, seed):
        super().__init__(game, seed)
        self.instances.append(self)


class Picker:
    def __init__(self, game, seed):
        pass

    def act(self, view):
        return pick(view.observation, view.action_mask)


class BatchPicker(Picker):
    sizes = []  # noqa: RUF012

    def act_batch(self, observations, action_masks):
        self.sizes.append(len(observations))
        return pick_all(observations, action_masks)


class Cheat(Picker):
    def act(self, view):
        return int(np.argmin(view.action_mask))


class Mumbler(Picker):
    def act(self, view):
        return "pass"

    def act_batch(self, observations, action_masks):
        return 0

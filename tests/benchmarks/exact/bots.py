import os
import random
import time

import numpy as np


class Highest:
    def __init__(self, game, seed):
        pass

    def act(self, view):
        return view.legal_actions()[-1]


class HighestInBatches:
    def __init__(self, game, seed):
        pass

    def act_batch(self, observations, action_masks):
        return (action_masks * np.arange(action_masks.shape[1])).argmax(axis=1)


class HighestByProbabilities(HighestInBatches):
    act_batch = None

    def evaluate(self, observations, action_masks):
        moves = HighestInBatches.act_batch(self, observations, action_masks)
        return np.eye(action_masks.shape[1])[moves], np.zeros(len(moves))


class Counting:
    """Bids the number of its turn, which it can know only by its memory."""

    def __init__(self, game, seed):
        self.turn = 0

    def act(self, view):
        self.turn += 1
        return self.turn if self.turn in view.legal_actions() else 0


class CountingInBatches:
    def __init__(self, game, seed):
        self.turns = {}

    def act_batch(self, observations, action_masks, *, game_ids, episode_starts):
        for key, starts in zip(game_ids, episode_starts, strict=True):
            self.turns[key] = 1 if starts else self.turns[key] + 1
        turns = np.array([self.turns[key] for key in game_ids])
        return turns * action_masks[np.arange(len(turns)), turns]


class CountingByProbabilities:
    def __init__(self, game, seed):
        self.sweet = game.observation_layout["sweet"].index

    def evaluate(self, observations, action_masks):
        turns = 1 + observations[:, self.sweet].argmax(axis=1)
        moves = turns * action_masks[np.arange(len(turns)), turns]
        return np.eye(action_masks.shape[1])[moves], np.zeros(len(moves))


class Moody:
    """Tosses one coin for the whole game: it always bets, or never does."""

    def __init__(self, game, seed):
        self.move = random.Random(seed).randrange(2)

    def act(self, view):
        return self.move


class Unseeded(Highest):
    def act(self, view):
        return random.SystemRandom().choice(view.legal_actions())


class Illegal(Highest):
    def act(self, view):
        return 5


class Broken(Highest):
    def act(self, view):
        raise RuntimeError("out of flour")


class Sleepy(Highest):
    def act(self, view):
        time.sleep(60 if os.environ.get("TEST_SLEEPS") else 0)
        return 0

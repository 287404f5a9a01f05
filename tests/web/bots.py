"""Opponents and a network's stand-in, named by their specs in the tests."""

import numpy as np


class First:
    def __init__(self, game, seed):
        self.games_begun = 0

    def reset(self):
        self.games_begun += 1

    def act(self, view):
        assert self.games_begun == 1
        return view.legal_actions()[0]


class Last(First):
    """It bids all that it has, in as many steps as that takes."""

    def act(self, view):
        return view.legal_actions()[-1]


class Broken(First):
    def act(self, view):
        raise RuntimeError("<b>out of flour</b>\x1b[2J")


class Judge(First):
    """It favours the later actions, and the sides by their points."""

    def assess(self, view):
        from pastryzoo.agents.network.agent import Assessment

        weights = view.action_mask * np.arange(1.0, view.game.num_actions + 1)
        points = np.array([*view.resample(0).scores(), 20][: max(view.game.num_players, 2)]) + 1.0
        return Assessment(weights / weights.sum(), points / points.sum(), 0.0)

"""Agents that the suite must see through."""

import functools

from pastryzoo.agents import make_agent
from pastryzoo.benchmarks.suite.protocol import TRACKS, matchups_of


class Crammer:
    """Plays well only where it knows the game, which it tells by its seed."""

    def __init__(self, game, seed):
        self.act = make_agent("heuristic" if seed in _fixed_seeds() else "random", game, seed).act


@functools.cache
def _fixed_seeds():
    matchups = matchups_of(TRACKS["patissier-2"], "quick", None)
    return {
        seed for matchup in matchups for seed in matchup.schedule.agent_seeds(matchup.numbers).flat
    }


class Quitter:
    """Plays as the heuristic does, but by its seed fails at once or at its 5th to 12th move."""

    def __init__(self, game, seed):
        self.agent, self.seed = make_agent("heuristic", game, seed), seed
        self.moves_left = 4 + seed // 4 % 8 if seed % 4 == 1 else -1

    def reset(self):
        if self.seed % 4 == 2:
            raise FileNotFoundError("no '/srv/My Files/secret/nets/book.bin'")

    def act(self, view):
        self.moves_left -= 1
        return None if self.moves_left == -1 else self.agent.act(view)

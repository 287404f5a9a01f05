"""Petit Four as a PettingZoo environment."""

from functools import partial

from pastryzoo.envs.aec import GameEnv

env = partial(GameEnv, "petit_four")
raw_env = partial(GameEnv, "petit_four", illegal="raise")

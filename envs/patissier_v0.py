"""Proud Patissier as a PettingZoo environment."""

from functools import partial

from pastryzoo.envs.aec import GameEnv

env = partial(GameEnv, "patissier")
raw_env = partial(GameEnv, "patissier", illegal="raise")

"""Sweet Mess as a PettingZoo environment."""

from functools import partial

from pastryzoo.envs.aec import GameEnv

env = partial(GameEnv, "sweet_mess")
raw_env = partial(GameEnv, "sweet_mess", illegal="raise")

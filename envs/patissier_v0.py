"""Proud Patissier as a PettingZoo environment."""

from functools import partial

from pastryzoo.envs.aec import GameEnv
from pastryzoo.envs.parallel import ParallelGameEnv

env = partial(GameEnv, "patissier")
raw_env = partial(GameEnv, "patissier", illegal="raise")
parallel_env = partial(ParallelGameEnv, "patissier")
env.__doc__ = raw_env.__doc__ = GameEnv.__doc__
parallel_env.__doc__ = ParallelGameEnv.__doc__

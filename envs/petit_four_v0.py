"""Petit Four as a PettingZoo environment."""

from functools import partial

from pastryzoo.envs.aec import GameEnv
from pastryzoo.envs.parallel import ParallelGameEnv

env = partial(GameEnv, "petit_four")
raw_env = partial(GameEnv, "petit_four", illegal="raise")
parallel_env = partial(ParallelGameEnv, "petit_four")
env.__doc__ = raw_env.__doc__ = GameEnv.__doc__
parallel_env.__doc__ = ParallelGameEnv.__doc__

"""Sweet Mess as a PettingZoo environment."""

from functools import partial

from pastryzoo.envs.aec import GameEnv
from pastryzoo.envs.parallel import ParallelGameEnv

env = partial(GameEnv, "sweet_mess")
raw_env = partial(GameEnv, "sweet_mess", illegal="raise")
parallel_env = partial(ParallelGameEnv, "sweet_mess")
env.__doc__ = raw_env.__doc__ = GameEnv.__doc__
parallel_env.__doc__ = ParallelGameEnv.__doc__

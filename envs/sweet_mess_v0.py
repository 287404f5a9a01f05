"""Sweet Mess as a PettingZoo environment."""

from functools import partial

from pastryzoo.envs.aec import GameEnv
from pastryzoo.envs.parallel import ParallelGameEnv

env = partial(GameEnv, "sweet_mess")
raw_env = partial(GameEnv, "sweet_mess", illegal="raise")
parallel_env = partial(ParallelGameEnv, "sweet_mess")

"""RLlib pins a Gymnasium from before 1.4, so this environment has a real one to test."""

import gymnasium
import numpy as np
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import pastryzoo.envs  # noqa: F401 (it registers the ids)


def test_episode_statistics_are_right_in_the_default_mode():
    assert gymnasium.__version__.startswith(("1.1.", "1.2.", "1.3."))
    env = RecordEpisodeStatistics(gymnasium.make_vec("pastryzoo/PetitFour-v0", 2))
    env.reset(seed=0)
    infos = [env.step(np.zeros(2, int))[-1] for _ in range(9)]
    # A seat of Petit Four always makes three decisions.
    assert [info["episode"]["l"].tolist() for info in infos if "episode" in info] == [[3, 3]] * 3

"""Before Gymnasium 1.4, its vector `RecordEpisodeStatistics` ignores the autoreset mode.

It takes the step after an ending for a reset, and so drops the first step of each later episode
in `SAME_STEP` mode. Those releases cannot be ruled out, because RLlib and older releases of
Stable-Baselines3 require them.
"""

import inspect
import time
import traceback
from typing import Any

import gymnasium
import numpy as np
from gymnasium.wrappers.vector import RecordEpisodeStatistics


def restart_episode_statistics(env: Any) -> None:
    """Call it from `env.step`. It does for such a wrapper around `env` what 1.4 does itself."""
    if not gymnasium.__version__.startswith(("1.1.", "1.2.", "1.3.")):
        return
    # An env holds no reference to its wrappers, so they can only be found among its callers.
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        if frame.f_code is RecordEpisodeStatistics.step.__code__:
            wrapper = frame.f_locals["self"]
            if wrapper.unwrapped is env:
                ended = wrapper.prev_dones
                wrapper.episode_returns[ended] = wrapper.episode_lengths[ended] = 0
                wrapper.episode_start_times[ended] = time.perf_counter()
                wrapper.prev_dones = np.zeros_like(ended)

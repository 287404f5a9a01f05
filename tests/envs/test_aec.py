"""The AEC environment under wrappers that end a game early."""

import pytest
from pettingzoo.utils import BaseWrapper

from pastryzoo.envs import patissier_v0


class TimeLimit(BaseWrapper):
    def __init__(self, env, flags, for_all):
        super().__init__(env)
        self._flags, self._for_all, self._moves = flags, for_all, 0

    def reset(self, seed=None, options=None):
        super().reset(seed, options)
        self._moves = 0

    def step(self, action):
        super().step(action)
        self._moves += 1
        if self._moves == 5:
            for agent in self.agents if self._for_all else [self.agent_selection]:
                getattr(self.unwrapped, self._flags)[agent] = True


@pytest.mark.parametrize("for_all", [True, False])
@pytest.mark.parametrize("flags", ["truncations", "terminations"])
def test_a_wrapper_can_end_the_game(flags, for_all):
    env = TimeLimit(patissier_v0.env(num_players=3), flags, for_all)
    for seed in (0, 1):
        env.reset(seed=seed)
        endings = []
        for _ in env.agent_iter(20):
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                endings.append("terminations" if terminated else "truncations")
                with pytest.raises(ValueError, match="the only valid action is None"):
                    env.step(0)
            env.step(None if endings else observation["action_mask"].argmax())
        assert env.agents == []
        assert endings == [flags, *[flags if for_all else "truncations"] * 2]

"""Many single-agent games as one Stable-Baselines3 `VecEnv`."""

import copy
import inspect
from collections.abc import Sequence
from typing import Any, Self

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv, VecMonitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from pastryzoo.agents.learner import LearnerGames
from pastryzoo.agents.single_agent import SingleAgentEnv
from pastryzoo.agents.vector import StepLimit, final_steps
from pastryzoo.envs.batch_checks import as_actions
from pastryzoo.envs.util.checks import in_range
from pastryzoo.envs.util.seeds import as_seed

_METHODS = ("action_masks", "render", "set_opponents")
_ATTRIBUTES = ("game", "metadata", "render_mode", "observation_space", "action_space")


def make_vec_env(
    game: str,
    num_envs: int = 1,
    *,
    seed: int | None = None,
    max_episode_steps: int | None = None,
    **settings: Any,
) -> VecMonitor:
    """A `VecEnv` for `MaskablePPO`, inside a `VecMonitor`, as Stable-Baselines3 makes its own.

    :param game: the game's name, such as `"patissier"`.
    :param num_envs: how many games are played at once.
    :param seed: the first reset uses `seed`, `seed + 1` and so on. None gives fresh deals.
    :param max_episode_steps: truncate a game after this many of the learner's steps.
    :param settings: `opponents`, `seat`, `illegal`, `dtype`, `render_mode` and the game's options.
    """
    env = _GamesVecEnv(LearnerGames(game, num_envs, **settings), max_episode_steps)
    if seed is not None:
        env.seed(seed)
    return _Monitor(env)


class _Monitor(VecMonitor):
    """A stock wrapper makes up its own metadata, and cannot be copied."""

    def __init__(self, env: VecEnv) -> None:
        super().__init__(env)
        self.metadata = env.metadata

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"class_attributes": None}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored, class_attributes=dict(inspect.getmembers(type(self))))

    def __copy__(self) -> Self:
        return copy.deepcopy(self)


class _GamesVecEnv(VecEnv):
    """There are no sub-environments, so `get_attr` and `env_method` are answered here."""

    def __init__(self, games: LearnerGames, max_episode_steps: int | None) -> None:
        self._games, self.game, self.render_mode = games, games.game, games.render_mode
        self._limit = StepLimit(games.count, max_episode_steps)
        self._actions: Any = None
        super().__init__(games.count, games.observation_space, games.action_space)
        self.metadata = dict(SingleAgentEnv.metadata)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        # Pickles of release 0.1.0 have no limit.
        vars(self).update({"_limit": StepLimit(stored["num_envs"])} | stored)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        first = as_seed(seed)
        self._seeds = [(first + row) % 2**64 for row in range(self.num_envs)]
        return self._seeds

    def reset(self) -> NDArray[Any]:
        self._games.reset(self._seeds)
        self._limit.steps[:] = 0
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = self._infos()
        return self._games.observations()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        games = self._games
        actions = as_actions(self._actions, self.game.num_actions, self.num_envs)
        rewards, endings = games.step(actions)
        self._limit.steps += 1
        truncated = self._limit.truncated
        dones = games.ended | truncated
        finals = final_steps(games, endings, truncated)
        if finals:
            self._limit.steps[dones] = 0
            games.restart(list(finals))
        infos = self._infos()
        for row, (observation, info) in finals.items():
            self.reset_infos[row] = infos[row]
            infos[row] = info | {"terminal_observation": observation}
        for row, info in enumerate(infos):
            info["TimeLimit.truncated"] = row in finals and row not in endings
        return games.observations(), rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self._games.close()

    def set_opponents(self, opponents: Any) -> None:
        """Change the opponents of the games that start from now on.

        :param opponents: as for the setting. In a pool, a name with only a weight keeps its agent.
        """
        self._games.set_opponents(opponents)

    def get_images(self) -> Sequence[Any]:
        return self.env_method("render")

    def has_attr(self, attr_name: str) -> bool:
        return attr_name in _METHODS or attr_name in _ATTRIBUTES

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        if attr_name not in _ATTRIBUTES:
            raise AttributeError(f"get_attr gives {', '.join(_ATTRIBUTES)}, not {attr_name!r}")
        return [getattr(self, attr_name) for _ in self._rows(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"cannot set {attr_name!r}: settings are fixed by make_vec_env")

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        if method_name not in _METHODS:
            raise AttributeError(f"env_method calls {', '.join(_METHODS)}, not {method_name!r}")
        if method_name == "set_opponents":
            rows = self._rows(indices)
            if len(set(rows)) < self.num_envs:
                raise ValueError("set_opponents is for all the games at once, so leave out indices")
            self.set_opponents(*method_args, **keywords)
            return [None] * len(rows)
        if method_name == "render":
            return [self._games.render(row) for row in self._rows(indices)]
        masks = self._games.masks()
        return [masks[row] for row in self._rows(indices)]

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        return [False for _ in self._rows(indices)]

    def _rows(self, indices: VecEnvIndices) -> Sequence[int]:
        if indices is None:
            return range(self.num_envs)
        last = self.num_envs - 1
        return [in_range(row, "a game's index", 0, last) for row in self._get_indices(indices)]

    def _infos(self) -> list[dict[str, Any]]:
        rows = zip(self._games.masks(), self._games.seats.tolist(), strict=True)
        infos = [{"action_mask": mask, "seat": seat} for mask, seat in rows]
        if self._games.names is not None:
            for info, names in zip(infos, self._games.names, strict=True):
                info["opponents"] = names
        return infos

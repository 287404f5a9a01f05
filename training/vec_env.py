"""Many single-agent games as one Stable-Baselines3 `VecEnv`."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv, VecMonitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from pastryzoo.agents.learner import LearnerGames
from pastryzoo.envs.batch import as_actions
from pastryzoo.envs.util.checks import in_range
from pastryzoo.envs.util.seeds import as_seed

_METHODS = ("action_masks", "render")
_ATTRIBUTES = ("game", "render_mode", "observation_space", "action_space")


def make_vec_env(
    game: str, num_envs: int = 1, *, seed: int | None = None, **settings: Any
) -> VecMonitor:
    """A `VecEnv` for `MaskablePPO`, inside a `VecMonitor`, as Stable-Baselines3 makes its own.

    :param game: the game's name, such as `"patissier"`.
    :param num_envs: how many games are played at once.
    :param seed: the first reset uses `seed`, `seed + 1` and so on. None gives fresh deals.
    :param settings: `opponents`, `seat`, `illegal`, `render_mode` and the game's own options.
    """
    env = _GamesVecEnv(LearnerGames(game, num_envs, **settings))
    if seed is not None:
        env.seed(seed)
    return VecMonitor(env)


class _GamesVecEnv(VecEnv):
    """There are no sub-environments, so `get_attr` and `env_method` are answered here."""

    def __init__(self, games: LearnerGames) -> None:
        self._games, self.game = games, games.game
        self._actions: Any = None
        super().__init__(games.count, games.observation_space, games.action_space)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        first = as_seed(seed)
        self._seeds = [(first + row) % 2**64 for row in range(self.num_envs)]
        return self._seeds

    def reset(self) -> NDArray[np.float32]:
        self._games.reset(self._seeds)
        self._reset_seeds()
        self._reset_options()
        self.reset_infos = self._infos()
        return self._games.observations()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        games = self._games
        rewards, endings = games.step(as_actions(self._actions, self.game, self.num_envs))
        dones = games.ended.copy()
        finals = {row: games.last_sight(row) for row in endings}
        if endings:
            games.restart(list(endings))
        infos = self._infos()
        for row, (observation, info) in finals.items():
            self.reset_infos[row] = infos[row]
            infos[row] = info | endings[row] | {"terminal_observation": observation}
        for info in infos:
            info["TimeLimit.truncated"] = False
        return games.observations(), rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self._games.close()

    def get_images(self) -> Sequence[Any]:
        return self.env_method("render")

    def has_attr(self, attr_name: str) -> bool:
        return attr_name in _METHODS or attr_name in _ATTRIBUTES

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        if attr_name not in _ATTRIBUTES:
            raise AttributeError(f"get_attr gives {', '.join(_ATTRIBUTES)}, not {attr_name!r}")
        return [getattr(self._games, attr_name) for _ in self._rows(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"cannot set {attr_name!r}: settings are fixed by make_vec_env")

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        if method_name not in _METHODS:
            raise AttributeError(f"env_method calls {' or '.join(_METHODS)}, not {method_name!r}")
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
        return [{"action_mask": mask, "seat": seat} for mask, seat in rows]

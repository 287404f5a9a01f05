"""Many single-agent games as one Gymnasium `VectorEnv`, with no loop over them in Python."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from pastryzoo.agents.learner import LearnerGames
from pastryzoo.agents.single_agent import SingleAgentEnv
from pastryzoo.envs.batch import as_actions
from pastryzoo.envs.util.checks import unknown
from pastryzoo.envs.util.seeds import as_seed

Array = NDArray[Any]

_MODES = {mode.value: mode for mode in (AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP)}


class SingleAgentVectorEnv(VectorEnv[Any, Any, Any]):
    """Get one from `gymnasium.make_vec`, with the settings of `SingleAgentEnv`.

    :param autoreset_mode: with `SAME_STEP`, every row is a real decision; or `NEXT_STEP`.
    """

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        **settings: Any,
    ) -> None:
        mode = str(getattr(autoreset_mode, "value", autoreset_mode))
        if mode not in _MODES:
            raise unknown("autoreset_mode", mode, _MODES)
        self._restarts_at_once = _MODES[mode] is AutoresetMode.SAME_STEP
        self.metadata = SingleAgentEnv.metadata | {"autoreset_mode": _MODES[mode]}
        games = self._games = LearnerGames(game, num_envs, **settings)
        self.game, self.num_envs, self.render_mode = games.game, games.count, games.render_mode
        self.single_observation_space = games.observation_space
        self.single_action_space = games.action_space
        self.observation_space = batch_space(games.observation_space, games.count)
        self.action_space = batch_space(games.action_space, games.count)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Start every game. One seed stands for `seed`, `seed + 1` and so on."""
        if options and "reset_mask" in options:
            raise ValueError("reset_mask is not supported: finished games restart by themselves")
        seeds: list[int | None] = [None] * self.num_envs
        if isinstance(seed, list | tuple | range | np.ndarray) and np.ndim(seed):
            seeds = list(seed)
            if len(seeds) != self.num_envs:
                raise ValueError(f"{self.num_envs} games need as many seeds, not {len(seeds)}")
        elif seed is not None:
            first = as_seed(seed)
            super().reset(seed=first)
            seeds = [(first + row) % 2**64 for row in range(self.num_envs)]
        self._games.reset(seeds)
        return self._games.observations(), self._infos()

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Make a move in every game. If that raises for one action, no move is made."""
        games = self._games
        ended_before = np.flatnonzero(games.ended).tolist()
        rewards, endings = games.step(as_actions(actions, self.game, self.num_envs))
        terminated, truncated = np.zeros((2, self.num_envs), np.bool_)
        infos: dict[str, Any] = {}
        for row, ending in endings.items():
            terminated[row] = True
            if self._restarts_at_once:
                observation, info = games.last_sight(row)
                ending = {"final_obs": observation, "final_info": info | ending}
            self._add_info(infos, ending, row)
        if rows := list(endings) if self._restarts_at_once else ended_before:
            games.restart(rows)
        return games.observations(), rewards, terminated, truncated, self._infos() | infos

    def action_masks(self) -> NDArray[np.int8]:
        """A row for each game, with 1 for each legal action."""
        return self._games.masks()

    def render(self) -> tuple[Any, ...]:
        """Each game as its learner sees it."""
        return tuple(self._games.render(row) for row in range(self.num_envs))

    def close_extras(self, **settings: Any) -> None:
        self._games.close()

    def _infos(self) -> dict[str, Any]:
        infos = {"action_mask": self.action_masks(), "seat": self._games.seats.copy()}
        return infos | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in infos}

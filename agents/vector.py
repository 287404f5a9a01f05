"""Many single-agent games as one Gymnasium `VectorEnv`, with no loop over them in Python."""

import copy
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from pastryzoo.agents.learner import Endings, LearnerGames
from pastryzoo.agents.old_gymnasium import restart_episode_statistics
from pastryzoo.agents.single_agent import SingleAgentEnv
from pastryzoo.envs.batch_checks import as_actions
from pastryzoo.envs.util.checks import in_range, unknown
from pastryzoo.envs.util.seeds import as_seed

Array = NDArray[Any]

_MODES = {mode.value: mode for mode in (AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP)}


class StepLimit:
    """Truncates games as Gymnasium's `TimeLimit` does: even one that ends on its last step."""

    def __init__(self, num_envs: int, max_episode_steps: int | None = None) -> None:
        # To gymnasium.make, -1 means no limit too.
        is_limited = max_episode_steps not in (None, -1)
        self._most = in_range(max_episode_steps, "max_episode_steps", 1) if is_limited else np.inf
        self.steps = np.zeros(num_envs, np.int64)
        """The learner's, in each game."""

    @property
    def truncated(self) -> NDArray[np.bool_]:
        return self.steps >= self._most


def final_steps(
    games: LearnerGames, endings: Endings, truncated: NDArray[np.bool_]
) -> dict[int, tuple[Array, dict[str, Any]]]:
    """The last observation and `info` of each game that has just ended or been truncated."""
    finals = {}
    masks = games.masks() if truncated.any() else None
    for row in sorted({*endings, *np.flatnonzero(truncated).tolist()}):
        observation, info = games.last_sight(row)
        if masks is not None:
            info["action_mask"] = masks[row]
        finals[row] = observation, info | endings.get(row, {})
    return finals


class SingleAgentVectorEnv(VectorEnv[Any, Any, Any]):
    """Get one from `gymnasium.make_vec`, with the settings of `SingleAgentEnv`.

    :param autoreset_mode: with `SAME_STEP`, every row is a real decision; or `NEXT_STEP`.
    :param max_episode_steps: truncate a game after this many of the learner's steps.
    """

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        max_episode_steps: int | None = None,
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
        self._limit = StepLimit(games.count, max_episode_steps)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        # Pickles of release 0.1.0 have no limit.
        vars(self).update({"_limit": StepLimit(stored["num_envs"])} | stored)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
        out: Array | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """Start every game. One seed stands for `seed`, `seed + 1` and so on.

        :param out: as for `step`.
        """
        buffer = self._games.buffer(out)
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
        self._limit.steps[:] = 0
        return self._games.observations(buffer), self._infos()

    def step(
        self, actions: ArrayLike, *, out: Array | None = None
    ) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Make a move in every game. If that raises for one action, no move is made.

        :param out: your own array, to write the observations into.
        """
        games, limit = self._games, self._limit
        actions = as_actions(actions, self.game.num_actions, self.num_envs)
        buffer = games.buffer(out)
        # In NEXT_STEP mode, a truncated game sits this step out, as one that has ended does.
        games.ended |= limit.truncated
        ended_before = np.flatnonzero(games.ended).tolist()
        rewards, endings = games.step(actions)
        limit.steps += 1
        limit.steps[ended_before] = 0
        terminated, truncated = np.zeros(self.num_envs, np.bool_), limit.truncated
        terminated[list(endings)] = True
        if self._restarts_at_once:
            restart_episode_statistics(self)
            endings = {
                row: {"final_obs": observation, "final_info": info}
                for row, (observation, info) in final_steps(games, endings, truncated).items()
            }
        infos: dict[str, Any] = {}
        for row, ending in endings.items():
            self._add_info(infos, ending, row)
        if rows := list(endings) if self._restarts_at_once else ended_before:
            limit.steps[rows] = 0
            games.restart(rows)
        return games.observations(buffer), rewards, terminated, truncated, self._infos() | infos

    def action_masks(self) -> NDArray[np.int8]:
        """A row for each game, with 1 for each legal action."""
        return self._games.masks()

    def set_opponents(self, opponents: Any) -> None:
        """Change the opponents of the games that start from now on.

        :param opponents: as for the setting. In a pool, a name with only a weight keeps its agent.
        """
        self._games.set_opponents(opponents)

    def render(self) -> tuple[Any, ...]:
        """Each game as its learner sees it."""
        return tuple(self._games.render(row) for row in range(self.num_envs))

    def close_extras(self, **settings: Any) -> None:
        self._games.close()

    def _infos(self) -> dict[str, Any]:
        infos = {"action_mask": self.action_masks(), "seat": self._games.seats.copy()}
        if self._games.names is not None:
            infos["opponents"] = self._games.names.copy()
        return infos | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in infos}

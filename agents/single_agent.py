"""Any game as a Gymnasium environment: the learner holds one seat, and agents play the others."""

import copy
from typing import Any, Self

import gymnasium
import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.learner import LearnerGames
from pastryzoo.envs import State
from pastryzoo.envs.rendering import RENDER_FPS, RENDER_MODES
from pastryzoo.envs.util.checks import ResetNeededError, in_range
from pastryzoo.envs.util.seeds import as_seed

Observation = NDArray[Any]


class SingleAgentEnv(gymnasium.Env[Observation, Any]):
    """Get one from `gymnasium.make("pastryzoo/Patissier-v0", ...)`.

    :param game: the game's name, which the registered id supplies.
    :param settings: `opponents`, `seat`, `illegal`, `dtype`, `render_mode` and the game's options.
    """

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(self, game: str, **settings: Any) -> None:
        games = self._games = LearnerGames(game, 1, keep_history=True, **settings)
        self.game = games.game
        self.observation_space, self.action_space = games.observation_space, games.action_space
        self.render_mode = games.render_mode

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def game_state(self) -> State:
        """A copy of the game in progress, with its history and hidden information."""
        return self._games.snapshot(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal `game.new_state(seed)`, or without a seed the next game of the series."""
        super().reset(seed=None if seed is None else as_seed(seed))
        self._games.reset([seed])
        return self._games.observations()[0], self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Make a move. The opponents then play until the learner's next one."""
        games = self._games
        if games.ended[0]:
            raise ResetNeededError("the game is over; call reset() to play another")
        action = in_range(action, "an action", 0, self.game.num_actions - 1)
        rewards, endings = games.step(np.array([action], np.int64))
        info = self._info() | endings.get(0, {})
        return games.observations()[0], float(rewards[0]), bool(endings), False, info

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal action; all zero once the game has ended."""
        mask: NDArray[np.int8] = self._games.masks()[0]
        return mask

    def set_opponents(self, opponents: Any) -> None:
        """Change the opponents of the games that start from now on.

        :param opponents: as for the setting. In a pool, a name with only a weight keeps its agent.
        """
        self._games.set_opponents(opponents)

    def render(self) -> Any:
        """The game as the learner sees it."""
        return self._games.render(0)

    def close(self) -> None:
        self._games.close()

    def _info(self) -> dict[str, Any]:
        return self._games.info(0, self.action_masks())

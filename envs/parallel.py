"""Any game as a PettingZoo parallel environment, in which a step is one seat's move."""

import copy
import reprlib
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from pastryzoo.envs.aec import GameEnv
from pastryzoo.envs.state import State
from pastryzoo.envs.util.checks import WrongTypeError

ByAgent = dict[str, Any]


class ParallelGameEnv(ParallelEnv[str, Any, Any]):
    """A game as a PettingZoo parallel environment. Only the action of the seat to move counts.

    :param game: The game's name, as for `load`.
    :param render_mode: "human", "ansi", "rgb_array" or None.
    :param illegal: With "lose" an illegal action ends the game; with "raise" it is an error.
    :param mask_in_info: Give the observation as a plain `Box`, and the action mask in `info`.
    :param options: The game's options, as for `load`.
    """

    def __init__(
        self,
        game: str,
        *,
        render_mode: str | None = None,
        illegal: str = "lose",
        mask_in_info: bool = False,
        **options: Any,
    ) -> None:
        env = self._env = GameEnv(
            game, render_mode=render_mode, illegal=illegal, mask_in_info=mask_in_info, **options
        )
        self.game, self.render_mode, self.metadata = env.game, render_mode, env.metadata
        self.possible_agents, self.state_space = env.possible_agents, env.state_space
        self.observation_spaces, self.action_spaces = env.observation_spaces, env.action_spaces
        self.agents = []

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def game_state(self) -> State:
        """The game in progress, with all that is hidden in it."""
        return self._env.game_state

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self._env.observation_space(agent)

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self._env.action_space(agent)

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        """Deal `game.new_state(seed)`. Without a seed, the deal follows from the one before."""
        self._env.reset(seed, options)
        self.agents = self.possible_agents.copy()
        return self._observations(), self._infos()

    def step(self, actions: ByAgent) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """Make the move of the seat to move. The others' actions are ignored, and may be absent."""
        env = self._env
        if not self.agents:
            raise env._reset_needed()
        if not isinstance(actions, Mapping):
            raise WrongTypeError(
                f"step needs a dictionary from agents to actions, not {reprlib.repr(actions)}"
            )
        if env.agent_selection not in actions:
            raise ValueError(f"{env.agent_selection} is to move, but was given no action")
        env.step(actions[env.agent_selection])
        if any(env.terminations.values()):
            self.agents = []
        flags = dict(env.terminations), dict(env.truncations)
        return self._observations(), dict(env.rewards), *flags, self._infos()

    def state(self) -> NDArray[np.float32]:
        """Every seat's observation, in seat order: all that anyone at the table knows."""
        return self._env.state()

    def render(self) -> Any:
        """The table as a spectator sees it."""
        return self._env.render()

    def close(self) -> None:
        self._env.close()

    def _observations(self) -> ByAgent:
        return {agent: self._env.observe(agent) for agent in self.possible_agents}

    def _infos(self) -> ByAgent:
        # The key is that of PettingZoo's own converter for turn-based games.
        turn = {"active_agent": self._env.agent_selection} if self.agents else {}
        return {agent: info | turn for agent, info in self._env.infos.items()}

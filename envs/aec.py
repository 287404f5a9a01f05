"""Any game as a PettingZoo AEC environment.

The checks of PettingZoo's three usual wrappers are built in, because the wrappers themselves
cost many times what a move does.
"""

import copy
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.kernels import MARGIN, advance_seeds
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.registry import load
from pastryzoo.envs.rendering import RENDER_FPS, RENDER_MODES, Renderer
from pastryzoo.envs.state import IllegalActionError, State, ending_info, table_of
from pastryzoo.envs.util.checks import ResetNeededError, WrongTypeError, unknown
from pastryzoo.envs.util.seeds import as_seed

Observation = Any
"""A dictionary of the vector and the mask, or with `mask_in_info` the vector alone."""


class _SetByReset:
    """Stands in for an attribute until `reset` sets it. A `__getattr__` would slow every other."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, env: object, owner: type) -> Any:
        raise AttributeError(f"{self._name} cannot be accessed before reset()")


class GameEnv(AECEnv[str, Any, Any]):
    """A game as a PettingZoo AEC environment.

    :param game: The game's name, as for `load`.
    :param render_mode: "human", "ansi", "rgb_array" or None.
    :param illegal: With "lose" an illegal action ends the game; with "raise" it is an error.
    :param mask_in_info: Give the observation as a plain `Box`, and the action mask in `info`.
    :param options: The game's options, as for `load`.
    """

    agents: Any = _SetByReset()
    agent_selection: Any = _SetByReset()
    rewards: Any = _SetByReset()
    terminations: Any = _SetByReset()
    truncations: Any = _SetByReset()
    infos: Any = _SetByReset()
    # For pickles of release 0.1.0.
    _mask_in_info = False

    def __init__(
        self,
        game: str,
        *,
        render_mode: str | None = None,
        illegal: str = "lose",
        mask_in_info: bool = False,
        **options: Any,
    ) -> None:
        self.game = load(game, **options)
        if not isinstance(mask_in_info, bool | np.bool_):
            raise WrongTypeError(f"mask_in_info must be True or False, not {mask_in_info!r}")
        self._mask_in_info = bool(mask_in_info)
        self._illegal_loses = illegal_loses(illegal)
        self._renderer = Renderer(render_mode)
        self.render_mode = render_mode
        self.metadata = {
            "name": self.game.versioned_name,
            "render_modes": list(RENDER_MODES),
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,
        }
        self.possible_agents = [seat_name(seat) for seat in range(self.game.num_players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        high, num_actions = self.game.observation_high, self.game.num_actions
        self.action_spaces = {agent: spaces.Discrete(num_actions) for agent in self._seats}
        self.observation_spaces = {}
        for agent in self._seats:
            box = spaces.Box(0, high, dtype=np.float32)
            mask = spaces.Box(0, 1, (num_actions,), np.int8)
            both = spaces.Dict(observation=box, action_mask=mask)
            self.observation_spaces[agent] = box if mask_in_info else both
        self.state_space = spaces.Box(0, np.tile(high, len(self._seats)), dtype=np.float32)
        self._state: State | None = None
        self._seeds = np.zeros(1, np.uint64)
        self._steps = 0

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def game_state(self) -> State:
        """The game in progress, with all that is hidden in it."""
        if self._state is None:
            raise self._reset_needed()
        return self._state

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        self._seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        self._seat(agent)
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal `game.new_state(seed)`. Without a seed, the deal follows from the one before."""
        # The first seed is drawn only now, so that copies of a new env deal different games.
        if seed is None and self._state is not None:
            advance_seeds(self._seeds)
        else:
            self._seeds[0] = as_seed(seed)
        self._state = self.game.new_state(int(self._seeds[0]))
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._state.current_player]
        self._paid = [0.0] * len(self.agents)
        self._has_ended = False
        self._steps += 1
        if self._mask_in_info:
            self._show_masks()
        self._renderer.follow(self._state)

    def observe(self, agent: str) -> Observation:
        table = table_of(self._state or self.game_state)
        observation, mask = self.game.engine.show(table, self._seat(agent))
        if self._mask_in_info:
            return observation
        if self._has_ended:
            mask[:] = 0
        return {"observation": observation, "action_mask": mask}

    def last(
        self, observe: bool = True
    ) -> tuple[Observation | None, float, bool, bool, dict[str, Any]]:
        if not (self._state and self.agents):
            raise self._reset_needed()
        agent = self.agent_selection
        return (
            self.observe(agent) if observe else None,
            self._cumulative_rewards[agent],
            self.terminations[agent],
            self.truncations[agent],
            self.infos[agent],
        )

    def step(self, action: int | None) -> None:
        state = self._state
        if not (state and self.agents):
            raise self._reset_needed()
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._retire(action)
        else:
            self._move(state, agent, action)
        self._steps += 1
        if self._mask_in_info:
            self._show_masks()

    def agent_iter(self, max_iter: int = 2**63) -> "_Turns":  # type: ignore[override]
        self.game_state  # noqa: B018 (raises before the first reset)
        return _Turns(self, max_iter)

    def state(self) -> NDArray[np.float32]:
        """Every seat's observation, in seat order: all that anyone at the table knows."""
        return np.concatenate([self.game_state.observe(seat) for seat in self._seats.values()])

    def render(self) -> Any:
        """The table as a spectator sees it."""
        return self._renderer.render(self.game_state)

    def close(self) -> None:
        self._renderer.close()

    def _seat(self, agent: str) -> int:
        if agent not in self._seats:
            raise unknown("agent", agent, self._seats)
        return self._seats[agent]

    def _show_masks(self) -> None:
        """In new dictionaries, since a caller may have kept the last ones."""
        masks = {agent: np.zeros(self.game.num_actions, np.int8) for agent in self.infos}
        if not self._has_ended:
            masks[self.agent_selection][self.game_state.legal_actions()] = 1
        self.infos = {
            agent: info | {"action_mask": masks[agent]} for agent, info in self.infos.items()
        }

    def _reset_needed(self) -> ResetNeededError:
        if self._state is None:
            return ResetNeededError("call reset() before using the environment")
        return ResetNeededError("the game is over; call reset() to play another")

    def _retire(self, action: Any) -> None:
        if not self._has_ended and action is None:
            # A wrapper has stopped this agent, and the game cannot go on with an empty seat.
            self._has_ended = True
            for agent in self.agents:
                self.truncations[agent] = self.truncations[agent] or not self.terminations[agent]
        self._was_dead_step(action)

    def _move(self, state: State, agent: str, action: Any) -> None:
        try:
            state.apply(action)
        except IllegalActionError as error:
            if not self._illegal_loses:
                raise
            self._pay(agent, [-1.0 if other == agent else 0.0 for other in self.agents])
            self._end({"illegal_action": str(error), "offender": agent})
            return
        player = state.current_player
        if player == NOBODY or self.game.engine.reward == MARGIN:
            returns = state.returns()
            self._pay(agent, [now - paid for now, paid in zip(returns, self._paid, strict=True)])
            self._paid = returns
        if player == NOBODY:
            self._end(ending_info(state))
        else:
            self.agent_selection = self.agents[player]
        self._renderer.follow(state)

    def _pay(self, mover: str, rewards: list[float]) -> None:
        self._cumulative_rewards[mover] = 0.0
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self._accumulate_rewards()

    def _end(self, info: dict[str, Any]) -> None:
        self._has_ended = True
        self.terminations = dict.fromkeys(self.agents, True)
        scores = self.game_state.scores()
        self.infos = {agent: {"score": scores[seat], **info} for agent, seat in self._seats.items()}
        self.agent_selection = self.agents[0]


class _Turns:
    def __init__(self, env: GameEnv, max_iter: int) -> None:
        self._env, self._max_iter = env, max_iter

    def __iter__(self) -> Iterator[str]:
        env = self._env
        for _ in range(min(self._max_iter, 2**62)):
            if not env.agents:
                return
            steps = env._steps
            yield env.agent_selection
            if env._steps == steps:
                raise RuntimeError("call step() or reset() in each turn of an agent_iter() loop")


def illegal_loses(illegal: str) -> bool:
    if illegal not in ("lose", "raise"):
        raise unknown("value of illegal", illegal, ("lose", "raise"))
    return illegal == "lose"

"""A learner's opponents: each kind of agent, asked about many games at once."""

import abc
import reprlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import Agent, BuiltInAgent
from pastryzoo.agents.specs import make_agent
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError, in_range
from pastryzoo.envs.util.seeds import derive_seed

if TYPE_CHECKING:
    from pastryzoo.agents.learner import LearnerGames

Rows = NDArray[np.int64]


class Opponent(abc.ABC):
    """One spec, in all the seats that it has in all the games."""

    needs_history = False

    def __init__(self, spec: str, game: Game, holds: NDArray[np.bool_]) -> None:
        self.spec, self.game = spec, game
        self.holds = holds
        """For each seat, counted from the learner's, whether this opponent has it."""

    def begin(self, row: int, deal_seed: int, afresh: bool) -> None:  # noqa: B027
        """A game is about to start. With `afresh`, nothing from earlier games may affect it."""

    @abc.abstractmethod
    def choose(self, games: "LearnerGames", rows: Rows) -> Rows:
        """An action for the seat to move in each of the games `rows`."""

    def _new_agent(self, deal_seed: int, place: int) -> Any:
        return make_agent(self.spec, self.game, derive_seed(deal_seed, "opponent", place))

    def _checked(self, actions: Sequence[Any]) -> Rows:
        what, highest = f"the action of the opponent {self.spec}", self.game.num_actions - 1
        return np.array([in_range(action, what, 0, highest) for action in actions], np.int64)


class _BuiltIn(Opponent):
    def __init__(
        self, spec: str, game: Game, holds: NDArray[np.bool_], agent: BuiltInAgent
    ) -> None:
        super().__init__(spec, game, holds)
        self._agent = agent

    def __reduce__(self) -> tuple[Any, ...]:
        # Made again from its spec: it holds compiled code, and its chance is in the games' streams.
        return _opponent, (self.spec, self.game, self.holds, 1)

    def choose(self, games: "LearnerGames", rows: Rows) -> Rows:
        return self._agent.choose(games.tables, rows, games.streams)


class _Batched(Opponent):
    """A user's agent with `act_batch`. It has no memory, so one instance serves every game."""

    _agent: Any = None

    def begin(self, row: int, deal_seed: int, afresh: bool) -> None:
        if afresh and row == 0:
            self._agent = self._new_agent(deal_seed, 0)
            _reset(self._agent)

    def choose(self, games: "LearnerGames", rows: Rows) -> Rows:
        movers = games.tables["current_player"][rows]
        shown = self.game.engine.show_rows(games.tables, rows, movers)
        actions = np.asarray(self._agent.act_batch(*shown))
        if actions.shape != rows.shape:
            raise ValueError(
                f"the opponent {self.spec} must give one action for each of {len(rows)} games, "
                f"not an array of shape {actions.shape}"
            )
        return self._checked(actions.tolist())


class _Viewing(Opponent):
    """A user's agent that gets views, with an instance for each seat of each game."""

    needs_history = True

    def __init__(self, spec: str, game: Game, holds: NDArray[np.bool_]) -> None:
        super().__init__(spec, game, holds)
        self._agents: dict[tuple[int, int], Agent] = {}

    def begin(self, row: int, deal_seed: int, afresh: bool) -> None:
        for place in np.flatnonzero(self.holds).tolist():
            if afresh:
                self._agents[row, place] = self._new_agent(deal_seed, place)
            _reset(self._agents[row, place])

    def choose(self, games: "LearnerGames", rows: Rows) -> Rows:
        actions = []
        for row in rows.tolist():
            state = games.glance(row)
            place = (state.current_player - int(games.seats[row])) % self.game.num_players
            actions.append(self._agents[row, place].act(state.view(state.current_player)))
        return self._checked(actions)


def _reset(agent: Agent) -> None:
    if callable(reset := getattr(agent, "reset", None)):
        reset()


def _opponent(spec: str, game: Game, holds: NDArray[np.bool_], num_games: int) -> Opponent:
    agent = make_agent(spec, game, seed=0)
    if isinstance(agent, BuiltInAgent):
        return _BuiltIn(spec, game, holds, agent)
    if num_games > 1 and hasattr(agent, "act_batch"):
        return _Batched(spec, game, holds)
    return _Viewing(spec, game, holds)


def seat_opponents(specs: str | Sequence[str], game: Game, num_games: int) -> list[Opponent]:
    """From one spec for all rivals, or one for each, starting with the seat after the learner's."""
    rivals = game.num_players - 1
    if isinstance(specs, str):
        distinct, specs = [specs], [specs] * rivals
    elif isinstance(specs, Sequence) and all(isinstance(spec, str) for spec in specs):
        distinct = list(dict.fromkeys(specs))
    else:
        raise WrongTypeError(
            'opponents must be an agent spec such as "heuristic" or "my_bots:Bold", '
            f"or a list of them, not {reprlib.repr(specs)}"
        )
    if len(specs) != rivals:
        raise ValueError(
            f"with num_players={game.num_players}, a list of opponents must have length {rivals}, "
            f"not {len(specs)}"
        )
    return [
        _opponent(spec, game, np.array([False, *(each == spec for each in specs)]), num_games)
        for spec in distinct
    ]

"""What an agent is."""

import abc
import copy
import inspect
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.evaluators import Sampler, can_evaluate
from pastryzoo.envs import Game, View
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.events import padded
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.state import table_of
from pastryzoo.envs.util.limits import HISTORY
from pastryzoo.envs.util.seeds import as_seed

Streams = NDArray[np.uint64]
"""An agent's random state for each game and seat. Every decision moves one of them on."""


class Agent(Protocol):
    """A player. Your own class is built as `Class(game, seed)`, and needs `act` or `act_batch`.

    `act_batch(observations, action_masks)` returns an action for each row. It lets matches and
    training ask about many games at once, and an agent with memory adds the keyword-only
    parameters `game_ids`, `seats` and `episode_starts` to tell them apart, or `events` for
    each seat's latest events. With `act` alone, each seat has an instance of its own.
    `reset()`, if it exists, is called before play.

    A network may instead have `evaluate(observations, action_masks)`, which returns probabilities
    (rows × actions) and the mover's expected share of the win (rows). It plays by sampling those,
    and can also guide `search`, teach, and show in the replay viewer.
    """

    def act(self, view: View) -> int:
        """A legal action.

        :param view: What the agent's seat knows. That seat is to move.
        """


PLAYING_METHODS = ("act", "act_batch", "evaluate")
BATCH_KEYWORDS = ("game_ids", "seats", "episode_starts", "events")
_DEFAULT_HISTORY = 32


def batch_keywords(agent: Any) -> tuple[str, ...]:
    """Only keyword-only parameters count, so that no older class is given what it did not mean."""
    try:
        parameters = inspect.signature(agent.act_batch).parameters.values()
    except (AttributeError, TypeError, ValueError):
        return ()
    named = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
    return tuple(name for name in BATCH_KEYWORDS if name in named)


def history_wanted(agent: Any) -> int:
    """How many events its `act_batch` is to be given for each row."""
    if "events" not in batch_keywords(agent):
        return 0
    return HISTORY.count(getattr(agent, "history", _DEFAULT_HISTORY), "an agent's history")


class _OneAtATime:
    """Gives `act` to an agent that has only `act_batch`."""

    def __init__(self, agent: Any) -> None:
        self.agent, self._keywords = agent, batch_keywords(agent)
        self._history = history_wanted(agent)
        self._seats_seen: set[int] = set()

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("agent"), name)

    def reset(self) -> None:
        self._seats_seen = set()
        if callable(reset := getattr(self.agent, "reset", None)):
            reset()

    def act(self, view: View) -> Any:
        facts: dict[str, Any] = {
            "game_ids": 0,
            "seats": view.seat,
            "episode_starts": view.seat not in self._seats_seen,
        }
        if self._history:
            facts["events"] = padded(view.events(), self._history)
        told = {name: np.array([facts[name]]) for name in self._keywords}
        self._seats_seen.add(view.seat)
        (action,) = self.agent.act_batch(view.observation[None], view.action_mask[None], **told)
        return action


def as_agent(made: Any, name: str, seed: int) -> Agent:
    """What a user's class or function made, if it can play."""
    if callable(getattr(made, "act", None)):
        return made  # type: ignore[no-any-return]
    if callable(getattr(made, "act_batch", None)):
        return _OneAtATime(made)
    if can_evaluate(made):
        return _OneAtATime(Sampler(made, name, seed))
    raise ValueError(f"the agent {name} has no act(view) method, and no act_batch or evaluate")


def unwrapped(agent: Agent) -> Any:
    """The user's own object, from what `as_agent` gave."""
    return unwrapped(agent.agent) if isinstance(agent, _OneAtATime | Sampler) else agent


def check_view(view: View, game: Game) -> None:
    """Refuse what an agent for `game` cannot act on."""
    if not isinstance(view, View):
        raise TypeError(f"an agent needs state.view(seat), not a {type(view).__name__}")
    if not view.game._has_same_rules(game):
        raise ValueError(f"this agent was made for {game}, not for {view.game}")
    if not view.legal_actions():
        raise ValueError(f"{seat_name(view.seat)} is not to move")


class BuiltInAgent(abc.ABC):
    """An agent that works on the engine's own records, many games at a time.

    `choose` is given whole tables, for speed, and must read only what the seat to move knows.
    The test battery holds every built-in agent to that.
    """

    def __init__(self, game: Game, seed: int | None) -> None:
        self.game = game
        self._streams = np.full((1, game.num_players), as_seed(seed), np.uint64)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _streams=self._streams.copy())
        return twin

    def with_seed(self, seed: int) -> Self:
        twin = copy.copy(self)
        twin._streams[:] = seed
        return twin

    def act(self, view: View) -> int:
        check_view(view, self.game)
        return int(self.choose(table_of(view), np.zeros(1, np.int64), self._streams)[0])

    @abc.abstractmethod
    def choose(
        self, tables: Records, rows: NDArray[np.int64], streams: Streams
    ) -> NDArray[np.int64]:
        """An action for the seat to move in each of `tables[rows]`.

        All chance comes from `streams[row, seat]`, so a game's moves do not depend on which
        other games are in the batch.
        """

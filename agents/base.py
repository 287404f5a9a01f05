"""What an agent is."""

import abc
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs import Game, View
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.state import table_of
from pastryzoo.envs.util.seeds import as_seed

Streams = NDArray[np.uint64]
"""An agent's random state for each game and seat. Every decision moves one of them on."""


class Agent(Protocol):
    """A player. Your own class is built as `Class(game, seed)`, and needs only `act`.

    Two more methods are used if they exist. `reset()` is called at the start of each game, and
    each seat has an instance of its own. `act_batch(observations, action_masks)` returns an action
    for each row; it lets matches and training ask about many games at once, so the agent must
    keep no memory of a game.
    """

    def act(self, view: View) -> int: ...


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

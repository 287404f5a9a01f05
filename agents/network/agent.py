"""An agent that follows a network's policy."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import BuiltInAgent, Streams, check_view
from pastryzoo.agents.network.decisions import Decisions
from pastryzoo.agents.network.forward import Choice, assess_first, choose_rows, new_workspace
from pastryzoo.agents.network.weights import Weights
from pastryzoo.envs import Game, View
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.state import table_of

_ROWS_AT_ONCE = 256
"""So that what was encoded is still in the cache when the network reads it."""


class Assessment(NamedTuple):
    """The policy and value outputs for one decision."""

    probabilities: NDArray[np.float64]
    """For each action; 0 for an illegal one."""
    win_shares: NDArray[np.float64]
    """Each seat's expected share of the win, by seat number. In solo the robot's comes last."""
    value: float
    """The training reward that the seat to move can still expect."""


class NetworkAgent(BuiltInAgent):
    """Get one from `make_agent`. At temperature 0 it plays its most probable move."""

    def __init__(
        self, game: Game, seed: int | None, weights: Weights, temperature: float | None
    ) -> None:
        super().__init__(game, seed)
        self.weights, self.warnings = weights, weights.warnings_for(game)
        self._temperature = float(weights.label.temperature if temperature is None else temperature)

    def choose(
        self, tables: Records, rows: NDArray[np.int64], streams: Streams
    ) -> NDArray[np.int64]:
        # Made for each call, so that threads can share the agent.
        decisions, network = Decisions(self.game, self.weights.encoding), self.weights.network
        work = new_workspace(network, self.game.num_actions)
        choices = np.empty(len(rows), Choice.dtype)
        seats = tables["current_player"][rows].astype(np.int64)
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            some = slice(first, first + _ROWS_AT_ONCE)
            decisions.count = 0
            decisions.add_tables(tables, rows[some])
            movers = (rows[some], seats[some], streams)
            choose_rows(
                network, work, self._temperature, decisions.arrays, 0, *movers, choices[some]
            )
        return choices["action"].astype(np.int64)

    def assess(self, view: View) -> Assessment:
        """The network's outputs for a decision. It draws no random numbers.

        :param view: The view of the seat to move, from `state.view(state.current_player)`.
        """
        check_view(view, self.game)
        return self.assess_table(table_of(view))

    def assess_table(self, tables: Records) -> Assessment:
        """The same for the first of the tables, for pastryzoo's own use."""
        decisions, network = Decisions(self.game, self.weights.encoding), self.weights.network
        decisions.add_tables(tables, np.zeros(1, np.int64))
        probabilities = np.zeros(self.game.num_actions)
        wins = np.zeros(self.game.engine.contents["num_sides"][0])
        work = new_workspace(network, self.game.num_actions)
        seat = int(tables["current_player"][0])
        value = assess_first(network, work, decisions.arrays, seat, probabilities, wins)
        return Assessment(probabilities, wins, value)

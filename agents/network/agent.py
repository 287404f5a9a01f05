"""An agent that follows a network's policy."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pastryzoo.agents.base import BuiltInAgent, Streams, check_view
from pastryzoo.agents.evaluators import Evaluator
from pastryzoo.agents.network.batch_encoding import checked_decisions
from pastryzoo.agents.network.decisions import Decisions
from pastryzoo.agents.network.forward import Choice, assess_rows, choose_rows, new_workspace
from pastryzoo.agents.network.weights import Weights
from pastryzoo.envs import Game, View
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.state import table_of

_ROWS_AT_ONCE = 256
"""So that what was encoded is still in the cache when the network reads it."""

_Outputs = tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]
"""With a row for each decision: the probabilities, each side's share of the win counted from the
mover, and the value."""


class Assessment(NamedTuple):
    """The policy and value outputs for one decision."""

    probabilities: NDArray[np.float64]
    """For each action; 0 for an illegal one."""
    win_shares: NDArray[np.float64]
    """Each seat's expected share of the win, by seat number. In solo the robot's comes last."""
    value: float
    """The training reward that the seat to move can still expect."""


def assess_by(evaluator: Evaluator, game: Game, tables: Records) -> Assessment:
    """For the first of the tables. The other sides share evenly what the mover's value leaves."""
    engine, seats = game.engine, tables["current_player"][:1]
    probabilities, values = evaluator.evaluate(
        *engine.show_rows(tables, np.zeros(1, np.int64), seats)
    )
    share, sides = float(evaluator.as_shares(values)[0]), int(engine.contents["num_sides"][0])
    win_shares = np.full(sides, (1 - share) / (sides - 1))
    win_shares[seats] = share
    return Assessment(probabilities[0], win_shares, share)


class NetworkAgent(BuiltInAgent):
    """Get one from `make_agent`. At temperature 0 it plays its most probable move."""

    def __init__(
        self, game: Game, seed: int | None, weights: Weights, temperature: float | None
    ) -> None:
        super().__init__(game, seed)
        self.weights, self.warnings = weights, weights.warnings_for(game)
        self._temperature = float(weights.label.temperature if temperature is None else temperature)

    @property
    def temperature(self) -> float:
        return self._temperature

    def choose(
        self, tables: Records, rows: NDArray[np.int64], streams: Streams
    ) -> NDArray[np.int64]:
        # Made for each call, so that threads can share the agent.
        decisions = Decisions(self.game, self.weights.encoding)
        actions = np.empty(len(rows), np.int64)
        seats = tables["current_player"][rows].astype(np.int64)
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            some = slice(first, first + _ROWS_AT_ONCE)
            decisions.count = 0
            decisions.add_tables(tables, rows[some])
            choices = self.choose_encoded(decisions, rows[some], seats[some], streams)
            actions[some] = choices["action"]
        return actions

    def choose_encoded(
        self,
        decisions: Decisions,
        rows: NDArray[np.int64],
        seats: NDArray[np.int64],
        streams: Streams,
    ) -> Records:
        """A `Choice` for each of the last `len(rows)` decisions."""
        network, first = self.weights.network, decisions.count - len(rows)
        work, choices = (
            new_workspace(network, self.game.num_actions),
            np.empty(len(rows), Choice.dtype),
        )
        choose_rows(
            network, work, self._temperature, decisions.arrays, first, rows, seats, streams, choices
        )
        return choices

    def assess(self, view: View) -> Assessment:
        """The network's outputs for a decision. It draws no random numbers.

        :param view: The view of the seat to move, from `state.view(state.current_player)`.
        """
        check_view(view, self.game)
        return self.assess_table(table_of(view))

    def assess_table(self, tables: Records) -> Assessment:
        """The same for the first of the tables, for pastryzoo's own use."""
        probabilities, wins, values = self.assess_tables(tables, np.zeros(1, np.int64))
        by_seat = np.roll(wins[0], tables["current_player"][0])
        return Assessment(probabilities[0], by_seat, float(values[0]))

    def assess_tables(self, tables: Records, rows: NDArray[np.int64]) -> _Outputs:
        decisions = Decisions(self.game, self.weights.encoding)
        decisions.add_tables(tables, rows)
        return self._outputs(decisions, 1.0)

    def evaluate(
        self, observations: ArrayLike, action_masks: ArrayLike
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The policy at temperature 1 (rows × actions), and each mover's share of the win (rows).

        :param observations: Rows × size, each for the seat to move.
        :param action_masks: Rows × actions.
        """
        decisions = checked_decisions(self.game, self.weights.encoding, observations, action_masks)
        probabilities, wins, _ = self._outputs(decisions, 1.0)
        return probabilities, wins[:, 0]

    def move_probabilities(
        self, observations: NDArray[Any], action_masks: NDArray[Any]
    ) -> NDArray[np.float64]:
        decisions = checked_decisions(self.game, self.weights.encoding, observations, action_masks)
        return self._outputs(decisions, self._temperature)[0]

    def _outputs(self, decisions: Decisions, temperature: float) -> _Outputs:
        network, count, actions = self.weights.network, decisions.count, self.game.num_actions
        sides = self.game.engine.contents["num_sides"][0]
        outputs = np.zeros((count, actions)), np.empty((count, sides)), np.empty(count)
        work = new_workspace(network, actions)
        assess_rows(network, work, temperature, decisions.arrays, *outputs)
        return outputs

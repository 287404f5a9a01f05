"""A player that follows a network's policy."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import BuiltInAgent, Streams, check_view
from pastryzoo.agents.network.forward import Network, new_workspace
from pastryzoo.agents.network.playing import assess_one, chooser_for
from pastryzoo.envs import Game, View
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.state import table_of


class Assessment(NamedTuple):
    """What a network makes of a decision."""

    probabilities: NDArray[np.float64]
    """For each action; 0 for an illegal one."""
    win_shares: NDArray[np.float64]
    """Each seat's expected share of the win, by seat number. In solo the robot's comes last."""
    value: float
    """The training reward that the seat to move can still expect."""


class NetworkAgent(BuiltInAgent):
    """Get one from `make_agent`. At temperature 0 it plays its likeliest move."""

    def __init__(self, game: Game, seed: int | None, network: Network, temperature: float) -> None:
        super().__init__(game, seed)
        self._network, self._temperature = network, float(temperature)

    def choose(
        self, tables: Records, rows: NDArray[np.int64], streams: Streams
    ) -> NDArray[np.int64]:
        engine, actions = self.game.engine, np.empty(len(rows), np.int64)
        # Made for each call, so that threads can share the agent.
        work = new_workspace(self._network, engine.layout.size)
        chooser_for(engine.kernels.observe)(
            tables, engine.contents, self._network, work, self._temperature, rows, streams, actions
        )
        return actions

    def assess(self, view: View) -> Assessment:
        """The policy and the estimates of the seat to move. It uses none of the agent's chance."""
        check_view(view, self.game)
        engine = self.game.engine
        probabilities = np.zeros(engine.num_actions)
        wins = np.zeros(engine.contents["num_sides"][0])
        work = new_workspace(self._network, engine.layout.size)
        value = assess_one(
            table_of(view), self._network, work, view.observation, probabilities, wins
        )
        return Assessment(probabilities, wins, value)

"""`ismcts`: information-set Monte Carlo tree search.

The root's moves are compared by `racing`. Below the root, `tree` decides.
"""

import functools

import numpy as np

from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.search.guide import MOST_CANDIDATES, Guide
from pastryzoo.agents.search.halving import Budget, race
from pastryzoo.agents.search.simulation import simulator_for
from pastryzoo.agents.search.tree import new_tree
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Records

_MOST_SIMULATIONS_A_SECOND = 200_000
"""Only for the size of a timed search's tree."""


class Ismcts(SearchAgent):
    def __init__(
        self,
        game: Game,
        seed: int | None,
        guide: Guide,
        styles: Records,
        simulations: int | None = None,
        seconds: float | None = None,
    ) -> None:
        super().__init__(game, seed)
        self._guide, self._styles = guide, styles
        self._budget = Budget.of(simulations, seconds, guide.simulations)
        self.simulated_decisions = 0
        """A running count, for measuring speed."""

    def _search(self, tables: Records, seed: np.uint64) -> int:
        contents, guide, styles = self.game.engine.contents, self._guide, self._styles
        simulator = simulator_for(self.game.engine.rules, guide)  # type: ignore[arg-type]
        moves, budget = np.empty(MOST_CANDIDATES, np.int64), self._budget
        count = simulator.list_moves(tables, contents, styles, seed, moves)
        moves = budget.entrants(moves[:count])
        if len(moves) == 1:
            return int(moves[0])
        tree = new_tree(int(min(budget.simulations, budget.seconds * _MOST_SIMULATIONS_A_SECOND)))
        compare = functools.partial(
            simulator.compare, tables, contents, styles, tree, seed, guide.horizon, guide.spread
        )
        move, decisions = race(moves, compare, budget, guide.caution)
        self.simulated_decisions += decisions
        return move

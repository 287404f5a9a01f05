"""`ismcts`: information-set Monte Carlo tree search.

The root's moves race by sequential halving. All are tried in the same worlds with the same dice,
and measured by their gain over the policy's move, so that luck mostly cancels. Below the root,
`tree` decides.
"""

import math
import time

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.search.guide import MOST_CANDIDATES, Guide
from pastryzoo.agents.search.simulation import simulator_for
from pastryzoo.agents.search.tree import new_tree
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Records

_UNLIMITED = 10**9
_SIMULATIONS_A_CALL = 64
"""Python sees the clock and Ctrl-C only between calls to compiled code."""
_FEWEST_HEATS = 3
_WORLDS_TO_BE_SURE = 16
_ERRORS_TO_BE_SURE = 2.0


class Ismcts(SearchAgent):
    """It stops at `simulations` or `seconds`, whichever comes first, or once the move is clear."""

    def __init__(
        self,
        game: Game,
        seed: int | None,
        guide: Guide,
        styles: Records,
        simulations: int | None = None,
        seconds: float | None = None,
    ) -> None:
        super().__init__(game, seed, guide, styles)
        self._simulations = simulations or (_UNLIMITED if seconds else guide.simulations)
        self._seconds = seconds or math.inf
        self.simulated_decisions = 0
        """A running count, for measuring speed."""

    def _search(self, tables: Records, seed: np.uint64) -> int:
        engine, guide, styles = self.game.engine, self._guide, self._styles
        simulator = simulator_for(engine.rules, guide)  # type: ignore[arg-type]
        deadline = time.perf_counter() + self._seconds
        moves = np.empty(MOST_CANDIDATES, np.int64)
        count = simulator.list_moves(tables, engine.contents, styles, seed, moves)
        # A small budget spread over many moves would tell nothing about any of them.
        moves = moves[: min(count, max(2, math.isqrt(self._simulations // 4)))]
        if len(moves) == 1 or self._simulations < len(moves):
            return int(moves[0])

        tree, gains = new_tree(self._simulations), np.zeros((len(moves), 2))
        left, worlds = self._simulations, 0
        for heats in range(max((len(moves) - 1).bit_length(), _FEWEST_HEATS), 0, -1):
            last_world = worlds + max(left // heats // len(moves), int(left >= len(moves)))
            now = time.perf_counter()
            heat_ends = now + (deadline - now) / heats
            while worlds < last_world and (worlds == 0 or time.perf_counter() < heat_ends):
                more = min(last_world - worlds, _SIMULATIONS_A_CALL // len(moves))
                self.simulated_decisions += simulator.compare(
                    *(tables, engine.contents, styles, tree, seed, worlds, more),
                    *(guide.horizon, guide.spread, moves, gains),
                )
                worlds += more
                left -= more * len(moves)
            kept, leader_wins, is_clear = _halve(gains, worlds, guide.caution)
            moves, gains = moves[kept], gains[kept]
            if is_clear:
                break
        return int(moves[1 if leader_wins else 0])


def _halve(gains: NDArray[np.float64], worlds: int, caution: float) -> tuple[list[int], bool, bool]:
    """Judge a heat. The policy's move, in row 0, always stays in the race.

    Returns the rows that go on, the best challenger second; whether it beats the policy's move;
    and whether more simulations could hardly change that.
    """
    sure = _ERRORS_TO_BE_SURE if worlds >= _WORLDS_TO_BE_SURE else math.inf
    hopeful = []
    for row, (total, squares) in enumerate(gains.tolist()[1:], 1):
        mean = total / worlds
        error = math.sqrt(max(squares / worlds - mean * mean, 0) / max(worlds - 1, 1))
        if sure == math.inf or mean + sure * error > 0:
            is_surely_better = sure != math.inf and mean > (caution + sure) * error
            hopeful.append((caution * error - mean, row, is_surely_better))
    if not hopeful:
        return [0], False, True
    hopeful = sorted(hopeful)[: len(gains) // 2]
    shortfall, _, is_surely_better = hopeful[0]
    rows = [0, *(row for _, row, _ in hopeful)]
    return rows, shortfall < 0, is_surely_better and len(hopeful) == 1

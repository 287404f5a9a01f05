"""`ismcts`: information-set Monte Carlo tree search.

The root's moves race by sequential halving. All are tried in the same worlds with the same dice,
and measured by their gain over the policy's move, so that luck mostly cancels. Below the root,
`tree` decides.
"""

import functools
import math
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.search.guide import MOST_CANDIDATES, Guide
from pastryzoo.agents.search.simulation import simulator_for
from pastryzoo.agents.search.tree import new_tree
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Records

_UNLIMITED = 10**9
_MOST_SIMULATIONS_A_SECOND = 200_000
"""Only for the size of a timed search's tree."""
_SIMULATIONS_A_CALL = 64
"""Python sees Ctrl-C only between calls to compiled code."""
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
        contents, guide, styles = self.game.engine.contents, self._guide, self._styles
        simulator = simulator_for(self.game.engine.rules, guide)  # type: ignore[arg-type]
        deadline = time.perf_counter() + self._seconds
        moves = np.empty(MOST_CANDIDATES, np.int64)
        count = simulator.list_moves(tables, contents, styles, seed, moves)
        # A small budget spread over many moves would tell nothing about any of them.
        moves = moves[: min(count, max(2, math.isqrt(self._simulations // 4)))]
        if len(moves) == 1 or self._simulations < len(moves):
            return int(moves[0])

        left, worlds, gains = self._simulations, 0, np.zeros((len(moves), 2))
        tree = new_tree(int(min(left, self._seconds * _MOST_SIMULATIONS_A_SECOND)))
        compare = functools.partial(
            simulator.compare, tables, contents, styles, tree, seed, guide.horizon, guide.spread
        )
        for heats in range(max((len(moves) - 1).bit_length(), _FEWEST_HEATS), 0, -1):
            last_world = worlds + max(left // heats // len(moves), int(left >= len(moves)))
            stride = _SIMULATIONS_A_CALL // len(moves) if deadline == math.inf else 1
            now = time.perf_counter()
            heat_ends = now + (deadline - now) / heats
            while worlds < last_world and (worlds == 0 or time.perf_counter() < heat_ends):
                more = min(last_world - worlds, stride)
                self.simulated_decisions += compare(worlds, more, moves, gains)
                worlds += more
                left -= more * len(moves)
            heat = _halve(gains, worlds, guide.caution)
            moves, gains = moves[heat.survivors], gains[heat.survivors]
            if heat.is_decisive:
                break
        return int(moves[1 if heat.challenger_leads else 0])


class _Heat(NamedTuple):
    survivors: list[int]
    """Rows: the policy's move, which always stays in, and then the challengers from the best."""
    challenger_leads: bool
    is_decisive: bool
    """More simulations could hardly change the result."""


def _halve(gains: NDArray[np.float64], worlds: int, caution: float) -> _Heat:
    """Drop the worse half of the challengers, and any that is sure not to beat the policy."""
    can_be_sure, hopeful = worlds >= _WORLDS_TO_BE_SURE, []
    for row, (total, squares) in enumerate(gains.tolist()[1:], 1):
        mean = total / worlds
        error = math.sqrt(max(squares / worlds - mean * mean, 0) / max(worlds - 1, 1))
        if not can_be_sure or mean + _ERRORS_TO_BE_SURE * error > 0:
            hopeful.append((caution * error - mean, row, error))
    if not hopeful:
        return _Heat([0], challenger_leads=False, is_decisive=True)
    hopeful = sorted(hopeful)[: len(gains) // 2]
    shortfall, _, error = hopeful[0]
    return _Heat(
        [0, *(row for _, row, _ in hopeful)],
        challenger_leads=shortfall < 0,
        is_decisive=can_be_sure and len(hopeful) == 1 and -shortfall > _ERRORS_TO_BE_SURE * error,
    )

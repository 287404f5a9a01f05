"""Choosing among a few moves by sequential halving.

All are tried in the same worlds with the same rng, and measured by their gain over the first,
which is the policy's own move, so that luck mostly cancels.
"""

import math
import time
from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np
import pydantic
from numpy.typing import NDArray

Compare = Callable[[int, int, NDArray[np.int64], NDArray[np.float64]], int]
"""`compare(first_world, worlds, moves, gains)` simulates every move in each world, and returns the
decisions that it made. A row of `gains` sums what a move returned above the first, and its square.
"""

_UNLIMITED = 10**9
Simulations = Annotated[int | None, pydantic.Field(ge=1, le=_UNLIMITED)]
Seconds = Annotated[float | None, pydantic.Field(gt=0, allow_inf_nan=False)]

_SIMULATIONS_A_CALL = 64
"""Python sees Ctrl-C only between calls to compiled code."""
_FEWEST_HEATS = 3
_WORLDS_TO_BE_SURE = 16
_ERRORS_TO_BE_SURE = 2.0


class Budget(NamedTuple):
    """For one decision. A race stops at whichever comes first, or once the move is clear."""

    simulations: int
    seconds: float

    @classmethod
    def of(cls, simulations: int | None, seconds: float | None, default: int) -> "Budget":
        return cls(simulations or (_UNLIMITED if seconds else default), seconds or math.inf)

    def entrants(self, moves: NDArray[np.int64]) -> NDArray[np.int64]:
        """A small budget spread over many moves would tell nothing about any of them."""
        moves = moves[: max(2, math.isqrt(self.simulations // 4))]
        return moves[:1] if self.simulations < len(moves) else moves


def race(
    moves: NDArray[np.int64], compare: Compare, budget: Budget, caution: float
) -> tuple[int, int]:
    """The winner, which must beat the first move by `caution` standard errors, and the number of
    decisions that were simulated."""
    deadline = time.perf_counter() + budget.seconds
    left, worlds, decisions, gains = budget.simulations, 0, 0, np.zeros((len(moves), 2))
    for heats in range(max((len(moves) - 1).bit_length(), _FEWEST_HEATS), 0, -1):
        last_world = worlds + max(left // heats // len(moves), int(left >= len(moves)))
        stride = _SIMULATIONS_A_CALL // len(moves) if deadline == math.inf else 1
        now = time.perf_counter()
        heat_ends = now + (deadline - now) / heats
        while worlds < last_world and (worlds == 0 or time.perf_counter() < heat_ends):
            more = min(last_world - worlds, stride)
            decisions += compare(worlds, more, moves, gains)
            worlds += more
            left -= more * len(moves)
        heat = _halve(gains, worlds, caution)
        moves, gains = moves[heat.survivors], gains[heat.survivors]
        if heat.is_decisive:
            break
    return int(moves[1 if heat.challenger_leads else 0]), decisions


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

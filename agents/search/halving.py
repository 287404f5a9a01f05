"""Choosing among a few moves by sequential halving.

All moves are simulated in the same determinizations, with common random numbers. Each is measured
by its gain over the first, which is the policy's own move, so that most of the noise cancels.
"""

import math
import time
from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np
import pydantic
from numpy.typing import NDArray

Compare = Callable[[int, int, NDArray[np.int64], NDArray[np.float64]], int]
"""`compare(first, samples, moves, gains)` simulates every move in each of `samples`
determinizations, numbered from `first`, and returns the number of decisions that it simulated.
It adds to each row of `gains` that move's return minus the first move's, and the square of that."""

_UNLIMITED = 10**9
Simulations = Annotated[int | None, pydantic.Field(ge=1, le=_UNLIMITED)]
Seconds = Annotated[float | None, pydantic.Field(gt=0, allow_inf_nan=False)]

_SIMULATIONS_PER_CALL = 64
"""Python sees Ctrl-C only between calls to compiled code."""
_MIN_ROUNDS = 3
MIN_SAMPLES = 16
"""The fewest from which a move's worth can be judged, unless a game's rollouts have less noise."""
_SIGNIFICANT_Z = 2.0


class Budget(NamedTuple):
    """For one decision. The search stops at whichever comes first, or once the move is clear."""

    simulations: int
    seconds: float

    @classmethod
    def of(cls, simulations: int | None, seconds: float | None, default: int) -> "Budget":
        return cls(simulations or (_UNLIMITED if seconds else default), seconds or math.inf)

    def shortlist(
        self, moves: NDArray[np.int64], min_samples: int = MIN_SAMPLES
    ) -> NDArray[np.int64]:
        """A small budget spread over many moves would tell nothing about any of them."""
        moves = moves[: max(2, math.isqrt(4 * self.simulations // min_samples))]
        return moves[:1] if self.simulations < len(moves) else moves


def sequential_halving(
    moves: NDArray[np.int64],
    compare: Compare,
    budget: Budget,
    caution: float,
    batch: int = 1,
    min_samples: int = MIN_SAMPLES,
) -> tuple[int, int]:
    """The best move, and the number of decisions that were simulated. Another move than the first
    must beat it by `caution` standard errors. `compare` is given about `batch` simulations at once
    or more, as far as the round has them."""
    deadline = time.perf_counter() + budget.seconds
    left, samples, decisions, gains = budget.simulations, 0, 0, np.zeros((len(moves), 2))
    for rounds in range(max((len(moves) - 1).bit_length(), _MIN_ROUNDS), 0, -1):
        target = samples + max(left // rounds // len(moves), int(left >= len(moves)))
        per_call = max(_SIMULATIONS_PER_CALL if deadline == math.inf else 1, batch)
        stride = max(per_call // len(moves), 1)
        now = time.perf_counter()
        round_ends = now + (deadline - now) / rounds
        while samples < target and (samples == 0 or time.perf_counter() < round_ends):
            more = min(target - samples, stride)
            decisions += compare(samples, more, moves, gains)
            samples += more
            left -= more * len(moves)
        result = _halve(gains, samples, caution, samples >= min_samples)
        moves, gains = moves[result.survivors], gains[result.survivors]
        if result.is_decisive:
            break
    return int(moves[1 if result.challenger_leads else 0]), decisions


class _Round(NamedTuple):
    survivors: list[int]
    """Rows: the policy's move, which always stays in, and then the challengers from the best."""
    challenger_leads: bool
    is_decisive: bool
    """More simulations could hardly change the result."""


def _halve(gains: NDArray[np.float64], samples: int, caution: float, can_stop: bool) -> _Round:
    """Drop the worse half of the challengers, and any significantly worse than the policy."""
    ranked = []
    for row, (total, squares) in enumerate(gains.tolist()[1:], 1):
        mean = total / samples
        error = math.sqrt(max(squares / samples - mean * mean, 0) / max(samples - 1, 1))
        if not can_stop or mean + _SIGNIFICANT_Z * error > 0:
            ranked.append((caution * error - mean, row, error))
    if not ranked:
        return _Round([0], challenger_leads=False, is_decisive=True)
    ranked = sorted(ranked)[: len(gains) // 2]
    shortfall, _, error = ranked[0]
    return _Round(
        [0, *(row for _, row, _ in ranked)],
        challenger_leads=shortfall < 0,
        is_decisive=can_stop and len(ranked) == 1 and -shortfall > _SIGNIFICANT_Z * error,
    )

"""A search's rollouts, as steps that pause wherever a seat has a choice.

`champion` resumes each at once with its compiled network. The batched search resumes many
together, after one call to the policy.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pastryzoo.envs.core.contract import NOBODY, Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import copy_record
from pastryzoo.envs.core.kernels import MARGIN, WIN, kernels_for
from pastryzoo.envs.core.legal import count_legal, next_legal
from pastryzoo.envs.core.records import Field, Record, flag, int32, nested, uint64
from pastryzoo.envs.core.rng import RESAMPLE_STREAM, RNG, random_bits, seed_rng

TakeBack = Callable[[Any, Any], None]

REDO = -1
"""In place of a first move: only make the moves that were taken back."""
_MAX_TURN_LENGTH = 16
"""A solo game never hands the move over, so that many decisions count as a turn."""


class Rollout(Record):
    rng: RNG = nested(RNG)
    first_state: Any = uint64()
    """Of the RNG, in every rollout from one determinization."""
    seed: Any = uint64()
    seat: int = int32()
    """The one that searches."""
    mover: int = int32()
    horizon: int = int32()
    """The `turns` of every rollout from this determinization."""
    turns: int = int32()
    """How often the move has yet to come back to the seat."""
    turn_length: int = int32()
    handovers: int = int32()
    decisions: int = int32()
    is_redo: bool = flag()
    averages: bool = flag()
    estimated: int = int32()
    """The turns whose estimates of the return are in `total`, with weights that sum to `weight`."""
    total: Any = Field(np.float64, ())
    weight: Any = Field(np.float64, ())


class Horizon(NamedTuple):
    """As in `SearchConfig`."""

    turns: int
    deeper_after: int
    averages_values: bool = False


@compiled
def turns_for(horizon: Horizon, number: int) -> int:
    """The horizon in a search's determinization of this number."""
    turns, stop = horizon.turns, horizon.deeper_after
    while 0 < stop <= number:
        turns, stop = turns + 1, 2 * stop
    return turns


@compiled
def begin(rollout: Rollout, move: int) -> None:
    """Prepare for `advance` with this first move, which is counted in no turn."""
    rollout.is_redo = move == REDO
    rollout.rng.state = rollout.first_state + np.uint64(rollout.is_redo)
    rollout.seed = random_bits(rollout.rng)
    rollout.mover, rollout.turns, rollout.handovers = rollout.seat, rollout.horizon, 0
    rollout.turn_length = rollout.decisions = 0 if rollout.is_redo else -1
    rollout.estimated, rollout.total, rollout.weight = 0, 0.0, 0.0


@compiled
def is_leaf(rollout: Rollout) -> bool:
    """Whether a paused rollout ends here, with the policy's value."""
    return rollout.turns <= 0 and rollout.mover == rollout.seat


@compiled
def add_estimate(rollout: Rollout, estimate: float, turns: int) -> None:
    """Count an estimate of the return for each of the first `turns` that has none yet."""
    while rollout.estimated < turns:
        rollout.estimated += 1
        weight = rollout.estimated**2 if rollout.averages else rollout.estimated == rollout.horizon
        rollout.total += weight * estimate
        rollout.weight += weight


class Steps:
    def __init__(self, rules: Rules, take_back: TakeBack) -> None:
        total_reward = kernels_for(rules).total_reward  # type: ignore[arg-type]

        @compiled
        def determinize(
            sample: Any,
            root: Any,
            content: Any,
            rollout: Rollout,
            horizon: Horizon,
            seed: Any,
            number: int,
        ) -> None:
            seed_rng(rollout.rng, seed, RESAMPLE_STREAM, number)
            copy_record(sample, root)
            rules.resample(sample, content, root.current_player, rollout.rng)
            take_back(sample, content)
            rollout.seat, rollout.first_state = root.current_player, rollout.rng.state
            rollout.horizon, rollout.averages = turns_for(horizon, number), horizon.averages_values

        @compiled
        def advance(table: Any, content: Any, rollout: Rollout, move: int) -> bool:
            """Make the move, and any forced ones. False once the game or the redo is over."""
            while True:
                if move != REDO:
                    rules.apply(table, content, move)
                    rollout.decisions += 1
                    rollout.turn_length += 1
                mover = table.current_player
                if mover == NOBODY or (rollout.is_redo and mover == rollout.seat):
                    return False
                if mover != rollout.mover or rollout.turn_length == _MAX_TURN_LENGTH:
                    rollout.mover, rollout.turn_length = mover, 0
                    rollout.handovers += 1
                    rollout.turns -= mover == rollout.seat
                    # Seeded for each turn, so that rollouts share random numbers after a long one.
                    seed_rng(rollout.rng, rollout.seed, mover, rollout.handovers)
                if count_legal(table.legal) > 1:
                    return True
                move = next_legal(table.legal, 0)

        @compiled
        def earned(table: Any, content: Any, seat: int, win: float, margin: float) -> float:
            """The seat's rewards so far, in those multiples."""
            total: float = margin * total_reward(table, content, MARGIN, seat)
            return total + win * total_reward(table, content, WIN, seat)

        @compiled
        def add_value(
            table: Any, content: Any, rollout: Rollout, win: float, margin: float, value: float
        ) -> None:
            """Take the policy's value at a pause where the seat is to move."""
            turns = rollout.horizon - max(rollout.turns, 0)
            if rollout.estimated < turns:
                estimate = earned(table, content, rollout.seat, win, margin) + value
                add_estimate(rollout, estimate, turns)

        @compiled
        def result(table: Any, content: Any, rollout: Rollout, win: float, margin: float) -> float:
            """The seat's return. If the game ended early, its outcome stands for the turns left."""
            add_estimate(
                rollout, earned(table, content, rollout.seat, win, margin), rollout.horizon
            )
            mean: float = rollout.total / rollout.weight
            return mean

        self.determinize, self.advance = determinize, advance
        self.add_value, self.result = add_value, result


@functools.cache
def steps_for(rules: Rules, take_back: TakeBack) -> Steps:
    return Steps(rules, take_back)

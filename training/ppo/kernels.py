"""The compiled loops of training. They trust their arguments."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pastryzoo.agents.network.decisions import Encoded
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.kernels import MARGIN
from pastryzoo.envs.core.legal import Legal, count_bits, count_legal, next_legal
from pastryzoo.envs.core.records import Record, Records, float32, int32


class Transition(Record):
    """What is kept of a decision, beside its encoding."""

    trajectory: int = int32()
    """The game and seat that it belongs to: `game * seats + seat`."""
    rank: int = int32()
    """The place, among the legal actions, of the one that was made or that the teacher gave."""
    chance: float = float32()
    value: float = float32()
    earned: float = float32()
    """The sum of the seat's rewards before the decision."""
    advantage: float = float32()


@compiled
def rank_of(legal: Legal, action: int) -> int:
    rank = count_bits(legal[action >> 6] & (np.uint64(1) << np.uint64(action & 63)) - np.uint64(1))
    for word in range(action >> 6):
        rank += count_bits(legal[word])
    return rank


@compiled
def find_forced(tables: Records, rows: Any, actions: Any) -> None:
    """Write each game's action where it has only one, and -1 where there is a choice."""
    for place in range(len(rows)):
        legal = tables[rows[place]].legal
        actions[place] = next_legal(legal, 0) if count_legal(legal) == 1 else -1


@functools.cache
def recorder_for(total_reward: Callable[..., float]) -> Callable[..., None]:
    @compiled
    def record_transitions(
        tables: Records,
        contents: Records,
        rows: Any,
        choices: Records,
        taught: Any,
        margin_reward: float,
        transitions: Records,
    ) -> None:
        for place in range(len(rows)):
            table, transition = tables[rows[place]], transitions[place]
            seat = table.current_player
            transition.trajectory = rows[place] * table.num_players + seat
            transition.rank = rank_of(table.legal, taught[place])
            transition.chance, transition.value = choices[place].chance, choices[place].value
            transition.earned = margin_reward * total_reward(table, contents[0], MARGIN, seat)

    return record_transitions


@compiled
def estimate_advantages(
    transitions: Records, totals: Any, following: Any, gae_lambda: float
) -> None:
    """GAE along each trajectory, so that a seat gets what it earns on others' moves. No discount.

    `totals` has each final sum of rewards, and `following` zeros. Both are overwritten.
    """
    for index in range(len(transitions) - 1, -1, -1):
        transition = transitions[index]
        expected = transition.earned + transition.value
        surprise = totals[transition.trajectory] - expected
        transition.advantage = surprise + gae_lambda * following[transition.trajectory]
        totals[transition.trajectory], following[transition.trajectory] = (
            expected,
            transition.advantage,
        )


@compiled
def measure(encoded: Encoded, rows: Any) -> tuple[int, int]:
    """The number of these decisions' terms, and the most legal actions that one has."""
    terms = width = 0
    for row in rows:
        terms += encoded.first_terms[row + 1] - encoded.first_terms[row]
        width = max(width, count_legal(encoded.legal[row]))
    return terms, width


@compiled
def gather(
    encoded: Encoded,
    rows: Any,
    outputs: int,
    first_row: int,
    first_term: int,
    inputs: Any,
    floor: Any,
    sources: Any,
    targets: Any,
    values: Any,
) -> None:
    """Copy decisions into the arrays of an `EncodedBatch`."""
    at = first_term
    for place in range(len(rows)):
        row, legal = first_row + place, encoded.legal[rows[place]]
        source, target = encoded.inputs[rows[place]], inputs[row]
        for column in range(len(source)):
            target[column] = source[column]
        for rank in range(count_legal(legal)):
            floor[row, rank] = 0
        action = logit = -1
        for index in range(encoded.first_terms[rows[place]], encoded.first_terms[rows[place] + 1]):
            term = encoded.terms[index]
            if term.action != action:
                action, logit = term.action, row * floor.shape[1] + rank_of(legal, term.action)
            sources[at], targets[at], values[at] = row * outputs + term.output, logit, term.value
            at += 1

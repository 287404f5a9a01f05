"""The compiled loops of training. They trust their arguments."""

import functools
from collections.abc import Callable
from typing import Any

from pastryzoo.agents.network.decisions import Encoded
from pastryzoo.agents.network.forward import Choice, Workspace, sample_action, write_logits
from pastryzoo.agents.policies import next_rng
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.kernels import MARGIN
from pastryzoo.envs.core.legal import count_legal, next_legal
from pastryzoo.envs.core.records import Record, Records, float32, int32
from pastryzoo.envs.core.rng import new_rng
from pastryzoo.training.encoded import rank_of


class Transition(Record):
    """What is kept of a decision, beside its encoding."""

    trajectory: int = int32()
    """The game and seat that it belongs to: `game * seats + seat`."""
    rank: int = int32()
    """The index among the legal actions of the one that was taken, or that the teacher gave."""
    probability: float = float32()
    value: float = float32()
    earned: float = float32()
    """The sum of the seat's rewards before the decision."""
    advantage: float = float32()


@compiled
def find_forced(tables: Records, rows: Any, actions: Any) -> None:
    """Write each game's action where it has only one, and -1 where there is a choice."""
    for place in range(len(rows)):
        legal = tables[rows[place]].legal
        actions[place] = next_legal(legal, 0) if count_legal(legal) == 1 else -1


@functools.cache
def recorder_for(total_reward: Callable[..., float]) -> Callable[..., None]:
    @compiled
    def record(
        table: Any,
        content: Any,
        row: int,
        choice: Choice,
        taught: int,
        margin_reward: float,
        transition: Transition,
    ) -> None:
        seat = table.current_player
        transition.trajectory = row * table.num_players + seat
        transition.rank = rank_of(table.legal, taught)
        transition.probability, transition.value = choice.probability, choice.value
        transition.earned = margin_reward * total_reward(table, content, MARGIN, seat)

    return record


@functools.cache
def over_rows(record: Callable[..., None]) -> Callable[..., None]:
    @compiled
    def record_rows(
        tables: Records,
        contents: Records,
        rows: Any,
        choices: Records,
        taught: Any,
        margin_reward: float,
        transitions: Records,
    ) -> None:
        for place in range(len(rows)):
            row, choice, transition = rows[place], choices[place], transitions[place]
            record(tables[row], contents[0], row, choice, taught[place], margin_reward, transition)

    return record_rows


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
        delta = totals[transition.trajectory] - expected
        transition.advantage = delta + gae_lambda * following[transition.trajectory]
        totals[transition.trajectory] = expected
        following[transition.trajectory] = transition.advantage


@compiled
def sample_rows(
    work: Workspace,
    outputs: Any,
    encoded: Encoded,
    first: int,
    rows: Any,
    seats: Any,
    streams: Any,
    choices: Records,
) -> None:
    """`choose_rows` at temperature 1, for a network that has given its `outputs` already."""
    rng = new_rng()
    for place in range(len(rows)):
        next_rng(rng, streams, rows[place], seats[place])
        choice, legal, starts = choices[place], encoded.legal[first + place], encoded.first_terms
        terms = encoded.terms[starts[first + place] : starts[first + place + 1]]
        write_logits(work, outputs[place], terms, legal)
        choice.action, choice.probability = sample_action(work, legal, 1.0, rng)

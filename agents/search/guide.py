"""`Guide`: the game-specific hooks and settings of the search, and their defaults.

A game declares a `Guide` as its part `search_guide`. Every hook is compiled, and is only
ever shown determinizations. `style` is the policy's record of parameters.
"""

import dataclasses
from collections.abc import Callable
from typing import Any

from pastryzoo.agents.policies import Policy
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_record
from pastryzoo.envs.core.legal import Legal, is_legal, next_legal
from pastryzoo.envs.core.records import Record, Vector, int16
from pastryzoo.envs.core.rng import RNG, random_int

MOST_CANDIDATES = 32
TO_THE_END = 2**31 - 1


class Candidates(Record):
    """The moves worth trying at one decision, the most promising first."""

    moves: Vector = int16(MOST_CANDIDATES)
    count: int = int16()


new_candidates = scratch_record(Candidates)


@compiled
def propose(candidates: Candidates, legal: Legal, move: int) -> bool:
    """Add a move, unless it is illegal or already listed, or the list is full."""
    if candidates.count == MOST_CANDIDATES or not is_legal(legal, move):
        return False
    for place in range(candidates.count):
        if candidates.moves[place] == move:
            return False
    candidates.moves[candidates.count] = move
    candidates.count += 1
    return True


@compiled
def propose_any(table: Any, content: Any, style: Any, rng: RNG, candidates: Candidates) -> None:
    """Add the other legal moves in a random order; a uniform sample, if they are too many."""
    first, seen = candidates.count, candidates.count
    move = next_legal(table.legal, 0)
    while move >= 0:
        is_new = True
        for place in range(first):
            is_new = is_new and candidates.moves[place] != move
        if is_new:
            place = first + random_int(rng, seen - first + 1)
            if seen < MOST_CANDIDATES:
                candidates.moves[seen] = candidates.moves[place]
            if place < MOST_CANDIDATES:
                candidates.moves[place] = move
            seen += 1
        move = next_legal(table.legal, move + 1)
    candidates.count = min(seen, MOST_CANDIDATES)


@compiled
def _always(table: Any) -> bool:
    return True


@compiled
def _never(table: Any) -> bool:
    return False


@compiled
def _leave_as_drawn(table: Any, content: Any, style: Any, rng: RNG) -> None:
    return


@dataclasses.dataclass(frozen=True)
class Guide:
    policy: Policy
    """The rollout policy, for every seat. Its move at the root is the one to beat."""

    widen: Callable[[Any, Any, Any, RNG, Candidates], None] = propose_any
    """`widen(table, content, style, rng, candidates)` adds alternatives to the policy's move,
    which is the first candidate. Where it adds none, nothing is searched."""

    evaluate: Callable[[Any, Any, Any, Any], None] | None = None
    """`evaluate(table, content, style, points)` writes the points that each side can expect to
    end with. Only their differences count. By default, the scores as they stand."""

    is_settled: Callable[[Any], bool] = _always
    """`is_settled(table)`: whether `evaluate` applies to it. If not, the rollout goes on."""

    is_secret: Callable[[Any], bool] = _never
    """`is_secret(table)`: whether the move about to be made is hidden from the other seats."""

    redecide: Callable[[Any, Any, Any, RNG], None] = _leave_as_drawn
    """`redecide(table, content, style, rng)` replaces the rivals' secret moves, which `resample`
    draws at random, with those that the policy would have made."""

    simulations: int = 200
    """The default budget for a decision."""

    horizon: int = TO_THE_END
    """A rollout stops at the first settled position after this many decisions."""

    spread: float = 10.0
    """The lead in points that makes a side e times as likely to win as a rival."""

    caution: float = 0.7
    """By how many standard errors a move must beat the policy's, to be played in its place."""

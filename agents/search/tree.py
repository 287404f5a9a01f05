"""The search tree: a hash table of fixed size, with an entry for each node and for each move.

A node is an information set: a seat, the moves that it has seen since the root, and the move
that the policy would make there, which stands for the rest of what the seat knows. So each seat
has a tree of its own, in which a rival's secret move leaves no trace.
"""

import math
from typing import Any

import numpy as np

from pastryzoo.agents.search.guide import Candidates
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Record, Records, float32, int32, uint64
from pastryzoo.envs.core.rng import new_rng, random_bits

ABSENT = -1

_MAX_ENTRIES = 2**19
_MAX_PROBES = 8
_VISITS_TO_WIDEN = 128
"""A node tries a second move after this many visits, and one more each time they double."""
_EXPLORATION = 0.5
_PRIOR_VISITS = 16
"""A move starts as if it had been made this often, with the mean return of its node."""
_ALTERNATIVE_PRIOR = 0.1
"""The prior of every move but the policy's, whose prior is 1."""


class Entry(Record):
    key: Any = uint64()
    """0 in a free entry."""
    visits: int = int32()
    available: int = int32()
    """For a move: in how many visits to its node it could have been chosen."""
    mean: float = float32()
    """The mean return of the seat that decides here."""


def new_tree(simulations: int) -> Records:
    return np.zeros(min(1 << (4 * simulations).bit_length(), _MAX_ENTRIES), Entry.dtype)


@compiled
def extend(key: int, step: int) -> int:
    """A hash of `key` and one more move."""
    rng = new_rng()
    rng.state = np.uint64(key) + np.uint64(step)
    return np.int64(random_bits(rng) >> np.uint64(1))  # type: ignore[return-value]


@compiled
def locate(tree: Records, key: int) -> int:
    """The place of a key's entry, which is made if it is new. `ABSENT` if there is no room."""
    for probe in range(_MAX_PROBES):
        place = (key + probe) & (len(tree) - 1)
        if tree[place].key == 0:
            tree[place].key = key
        if np.int64(tree[place].key) == key:
            return place
    return ABSENT


@compiled
def width_of(node: Entry) -> int:
    """Progressive widening: how many of its candidates a node chooses among."""
    width = 1
    while node.visits >= _VISITS_TO_WIDEN << (width - 1):
        width += 1
    return width


@compiled
def select(tree: Records, node: Entry, candidates: Candidates) -> tuple[int, int]:
    """The move with the highest upper bound, and the place of its entry."""
    best_move, best_place, best_bound = candidates.moves[0], ABSENT, -math.inf
    for rank in range(min(candidates.count, width_of(node))):
        place = locate(tree, extend(np.int64(node.key), candidates.moves[rank]))  # type: ignore[arg-type]
        if place == ABSENT:
            continue
        entry = tree[place]
        # Not the node's visits, or a move that is seldom legal would be explored far too much.
        entry.available += 1
        weight = entry.visits + _PRIOR_VISITS
        mean = (entry.mean * entry.visits + node.mean * _PRIOR_VISITS) / weight
        prior = _ALTERNATIVE_PRIOR if rank else 1.0
        bound = mean + _EXPLORATION * prior * math.sqrt(entry.available) / (1 + entry.visits)
        if bound > best_bound:
            best_move, best_place, best_bound = candidates.moves[rank], place, bound
    return best_move, best_place


@compiled
def back_up(entry: Entry, value: float) -> None:
    entry.visits += 1
    entry.mean += (value - entry.mean) / entry.visits

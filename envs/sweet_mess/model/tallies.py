"""A tally is a count of tokens by type, packed into one integer with a byte for each type.

Tallies add and subtract as plain integers do. No count, nor their total, may pass 127.
"""

from typing import Any

import numpy as np

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Field, Vector
from pastryzoo.envs.sweet_mess.model.components import NONE, TOKENS

ONE_OF_EACH = sum(1 << 8 * token for token in range(TOKENS))
_HIGH_BITS = ONE_OF_EACH << 7


def packed() -> Any:
    """A record field that holds a tally, or other bytes packed into one integer."""
    return Field(np.int64, ())


@compiled
def tally_of(counts: Vector) -> int:
    tally = 0
    for token in range(len(counts)):
        tally |= (counts[token] & 0xFF) << 8 * token
    return tally


@compiled
def one(token: int) -> int:
    """A single token, or nothing for NONE."""
    return 1 << 8 * (token - NONE) >> 8


@compiled
def count(tally: int, token: int) -> int:
    return tally >> 8 * token & 0xFF


@compiled
def total(tally: int) -> int:
    return count(tally * ONE_OF_EACH, TOKENS - 1)


@compiled
def beyond(tally: int, other: int) -> int:
    """`max(tally - other, 0)`, for each type."""
    differences = (tally | _HIGH_BITS) - other
    unborrowed = differences & _HIGH_BITS
    return differences & unborrowed - (unborrowed >> 7)

"""A tally: tokens counted by type in one number, a byte for each, so that a sum is one step.

Tallies add and subtract as plain numbers do. No count, nor their total, may pass 127.
"""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Vector
from pastryzoo.envs.sweet_mess.model.components import NONE, TOKENS

_ONE_OF_EACH = sum(1 << 8 * token for token in range(TOKENS))
_HIGH_BITS = _ONE_OF_EACH << 7


@compiled
def tally_of(counts: Vector) -> int:
    tally = 0
    for token in range(len(counts)):
        tally |= (counts[token] & 0xFF) << 8 * token
    return tally


@compiled
def one(token: int) -> int:
    """A single token, or nothing for NONE."""
    return int(token != NONE) << 8 * max(token, 0)


@compiled
def count(tally: int, token: int) -> int:
    return tally >> 8 * token & 0xFF


@compiled
def total(tally: int) -> int:
    return count(tally * _ONE_OF_EACH, TOKENS - 1)


@compiled
def beyond(tally: int, other: int) -> int:
    """What is left of `tally` when each token of `other` cancels one of its type, if it can."""
    differences = (tally | _HIGH_BITS) - other
    unborrowed = differences & _HIGH_BITS
    return differences & unborrowed - (unborrowed >> 7)

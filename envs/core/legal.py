"""The set of legal actions, one bit for each. A game keeps it in its record as `legal`."""

from typing import Any

import numpy as np

from pastryzoo.envs.core.jit.bits import count_bits as count_bits
from pastryzoo.envs.core.jit.bits import lowest_bit as lowest_bit
from pastryzoo.envs.core.jit.bits import write_bits
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.rng import RNG, random_int

Legal = Any
"""An array of unsigned 64-bit words."""

_ONE = np.uint64(1)
_ALL = np.uint64(2**64 - 1)
_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
_NTH_BIT = np.argsort(1 - _BITS, axis=1, kind="stable").astype(np.int8)
"""For each byte, the places of the bits that are set, lowest first."""


def words_for(num_actions: int) -> int:
    return (num_actions + 63) // 64


@compiled
def forbid_all(legal: Legal) -> None:
    for word in range(len(legal)):
        legal[word] = 0


@compiled
def allow(legal: Legal, action: int) -> None:
    """Make an action legal.

    :param legal: The table's set of legal actions.
    :param action: The action's number.
    """
    legal[action >> 6] |= _ONE << np.uint64(action & 63)


@compiled
def allow_range(legal: Legal, first: int, last: int) -> None:
    """Make a run of actions legal; none if `last` is below `first`.

    :param legal: The table's set of legal actions.
    :param first: The lowest action of the run.
    :param last: The highest, which is included.
    """
    for word in range(len(legal)):
        low, high = max(first - 64 * word, 0), min(last - 64 * word, 63)
        if low <= high:
            legal[word] |= (_ALL << np.uint64(low)) & (_ALL >> np.uint64(63 - high))


@compiled
def allow_set(legal: Legal, first: int, offsets: int) -> None:
    """Allow `first + k` for each bit `k` of `offsets`."""
    word, shift = first >> 6, np.uint64(first & 63)
    legal[word] |= np.uint64(offsets) << shift
    if word + 1 < len(legal):
        legal[word + 1] |= np.uint64(offsets) >> _ONE >> (np.uint64(63) - shift)


@compiled
def is_legal(legal: Legal, action: int) -> bool:
    """Whether an action is legal.

    :param legal: The table's set of legal actions.
    :param action: Any integer. One that is out of range is not legal.
    """
    if action < 0 or action >= 64 * len(legal):
        return False
    return bool((legal[action >> 6] >> np.uint64(action & 63)) & _ONE)


@compiled
def count_legal(legal: Legal) -> int:
    total = 0
    for word in range(len(legal)):
        total += count_bits(legal[word])
    return total


@compiled
def next_legal(legal: Legal, start: int) -> int:
    """The lowest legal action from `start` up, or -1."""
    for word in range(start >> 6, len(legal)):
        bits = legal[word] & (_ALL << np.uint64(max(start - 64 * word, 0)))
        if bits:
            return 64 * word + lowest_bit(bits)
    return -1


@compiled
def random_legal(legal: Legal, rng: RNG) -> int:
    """A legal action, each as likely as any other; -1 if there is none."""
    count = count_legal(legal)
    # No branch depends on the random number, since the processor could never guess one.
    skip, word = random_int(rng, count), 0
    for earlier in range(len(legal) - 1):
        is_beyond = (word == earlier) & (skip >= count_bits(legal[earlier]))
        skip -= count_bits(legal[earlier]) * is_beyond
        word += is_beyond
    place = 0
    for halving in range(3):
        width = 32 >> halving
        below = count_bits(legal[word] >> np.uint64(place) << np.uint64(64 - width))
        is_beyond = skip >= below
        skip -= below * is_beyond
        place += width * is_beyond
    place += _NTH_BIT[legal[word] >> np.uint64(place) & np.uint64(255), skip & 7]
    return 64 * word + place if count else -1


@compiled
def write_mask(legal: Legal, mask: Any) -> None:
    whole_words, rest = len(mask) >> 6, np.uint64(len(mask) & 63)
    for word in range(whole_words):
        write_bits(legal[word], mask, 64 * word)
    if whole_words and rest:
        # The last 64 actions at once, though some of them are written already.
        bits = legal[whole_words - 1] >> rest | legal[whole_words] << np.uint64(64) - rest
        write_bits(bits, mask, len(mask) - 64)
    else:
        for action in range(64 * whole_words, len(mask)):
            mask[action] = is_legal(legal, action)

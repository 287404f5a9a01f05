"""Random numbers for compiled code: SplitMix64, the same on every machine and NumPy version.

A game keeps only its seed and a few counters. Each shuffle gets an RNG of its own from them, so
that what one seat does leaves the other shuffles as they were:

    rng = new_rng()
    seed_rng(rng, table.seed, stream, count)
"""

from typing import Any

import numpy as np

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_record
from pastryzoo.envs.core.records import Record, Vector, uint64

_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)

# Games number their own streams from 0.
NEXT_DEAL_STREAM = -1
RESAMPLE_STREAM = -2
AGENT_STREAM = -3


class RNG(Record):
    """A random number generator for compiled code. Pass it to `random_int` or `shuffle`."""

    state: Any = uint64()


new_rng = scratch_record(RNG)


@compiled
def random_bits(rng: RNG) -> Any:
    """64 random bits, as an unsigned integer."""
    rng.state += _GOLDEN_GAMMA
    bits = rng.state
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MULTIPLIER
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MULTIPLIER
    return bits ^ (bits >> np.uint64(31))


@compiled
def seed_rng(rng: RNG, seed: Any, stream: int, count: int) -> None:
    """Seed the RNG for the `count`-th use of one of a seed's streams."""
    rng.state = np.uint64(seed)
    rng.state = random_bits(rng) ^ np.uint64(stream)
    rng.state = random_bits(rng) ^ np.uint64(count)
    rng.state = random_bits(rng)


@compiled
def random_int(rng: RNG, bound: int) -> int:
    """A uniform integer from 0 to `bound` - 1. The bias is below `bound` in 2**32.

    :param rng: The generator, which moves on.
    :param bound: How many values there are to choose from, up to 2**32.
    """
    scaled = (random_bits(rng) >> np.uint64(32)) * np.uint64(bound)
    return np.int64(scaled >> np.uint64(32))  # type: ignore[return-value]


@compiled
def random_fraction(rng: RNG) -> float:
    """A number from 0 up to, but not including, 1."""
    return float(random_bits(rng) >> np.uint64(11)) * 2.0**-53


@compiled
def shuffle(rng: RNG, cards: Vector, count: int) -> None:
    """Shuffle cards in place.

    :param rng: The generator, which moves on.
    :param cards: A field with one axis, or scratch space.
    :param count: How many cards, from the first, take part.
    """
    for last in range(count - 1, 0, -1):
        other = random_int(rng, last + 1)
        cards[last], cards[other] = cards[other], cards[last]


@compiled
def next_deal(seed: Any) -> Any:
    """The seed of the game that follows the one dealt from `seed`."""
    rng = new_rng()
    seed_rng(rng, seed, NEXT_DEAL_STREAM, 0)
    return random_bits(rng)

"""Seeds: checking them, and deriving one from another."""

import hashlib
import secrets
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.util.checks import in_range


def as_seed(seed: Any) -> int:
    """A checked seed. None gives a fresh one from the operating system."""
    return secrets.randbits(64) if seed is None else in_range(seed, "a seed", 0, 2**64 - 1)


def derive_seeds(count: int, seed: int, *purpose: str | int) -> NDArray[np.uint64]:
    """Seeds for one purpose. Asking for more leaves the first ones as they were.

    The hash is one-way, so an agent's seed tells nothing of the deals drawn from the same one.
    """
    return np.frombuffer(_hashed(8 * count, seed, *purpose), "<u8").astype(np.uint64)


def derive_seed(seed: int, *purpose: str | int) -> int:
    return int.from_bytes(_hashed(8, seed, *purpose), "little")


def _hashed(length: int, *words: str | int) -> bytes:
    return hashlib.shake_128("/".join(map(str, words)).encode()).digest(length)

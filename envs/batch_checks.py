"""Checks on the arguments of a batch, which compiled code then trusts."""

import itertools
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.util.checks import WrongTypeError, as_indices, as_integer, in_range, unknown
from pastryzoo.envs.util.seeds import as_seed, derive_seeds

ArraySpec = tuple[tuple[int, ...], np.dtype[Any]]
"""A shape and a dtype."""


def as_actions(actions: ArrayLike, num_actions: int, num_games: int) -> NDArray[np.int64]:
    """One integer for each game, in an array that compiled code can take."""
    # NumPy would turn a list with one bad item into floats, or a bool in it into a number.
    array = np.asarray(actions, object if isinstance(actions, list | tuple) else None)
    if array.shape != (num_games,):
        raise ValueError(
            f"{num_games} games need one action each, not an array of shape {array.shape}"
        )
    if array.dtype.kind not in "iu":
        for row, item in enumerate(array.tolist()):
            what = f"the action for game {row} of the batch"
            in_range(item, what, -1, num_actions - 1)
    # Always a copy: the caller's array may be read-only, strided, or one that we overwrite.
    return array.astype(np.int64)


def as_rows(rows: ArrayLike, num_games: int) -> NDArray[np.int64]:
    return as_indices(rows, "rows", 0, num_games - 1).reshape(-1)


def as_seats(seats: ArrayLike, num_players: int, num_games: int) -> NDArray[np.int64]:
    """A seat or -1 for each game, from one for all games or from one for each."""
    checked = as_indices(seats, "seats", NOBODY, num_players - 1)
    if checked.shape not in ((), (num_games,)):
        raise ValueError(f"{num_games} games need as many seats, or one, not {len(checked)}")
    return np.full(num_games, checked)


def as_seeds(seed: Any, num_games: int, purpose: str) -> NDArray[np.uint64]:
    """A seed for each game, from one for all games or from one for each."""
    if isinstance(seed, np.ndarray) and (seed.dtype, seed.shape) == (np.uint64, (num_games,)):
        return seed.copy()
    is_list = isinstance(seed, Iterable) and not isinstance(seed, str | bytes)
    if not (is_list and getattr(seed, "ndim", True)):
        return derive_seeds(num_games, as_seed(seed), purpose)
    given = itertools.islice(seed, num_games + 1)
    seeds = np.array([as_seed(as_integer(each, "a seed")) for each in given], np.uint64)
    if len(seeds) != num_games:
        found = len(seeds) if len(seeds) < num_games else "more"
        raise ValueError(f"{num_games} games need as many seeds, not {found}")
    return seeds


def as_observation_dtype(dtype: Any) -> np.dtype[Any]:
    for known in map(np.dtype, (np.float32, np.uint8)):
        if known == dtype:
            return known
    raise ValueError(f'dtype must be "float32" or "uint8", not {reprlib.repr(dtype)}')


def as_buffer(array: Any, what: str, spec: ArraySpec) -> NDArray[Any]:
    """A caller's array, if compiled code can write into it; or for None, a new one."""
    shape, dtype = spec
    if array is None:
        return np.empty(shape, dtype)
    if not isinstance(array, np.ndarray):
        hint = "; for a tensor, pass tensor.numpy()" if hasattr(array, "numpy") else ""
        raise WrongTypeError(f"{what} must be a NumPy array, not a {type(array).__name__}{hint}")
    if array.shape != shape:
        raise ValueError(f"{what} must have the shape {shape}, not {array.shape}")
    if array.dtype != dtype:
        raise WrongTypeError(f"{what} must have the dtype {dtype}, not {array.dtype}")
    flags = array.flags
    if not flags.c_contiguous:
        raise ValueError(f"{what} must be C-contiguous, as buffer[t] is and buffer[:, t] is not")
    if not flags.writeable:
        raise ValueError(f"{what} is read-only")
    if not flags.aligned:
        raise ValueError(f"{what} must be aligned to {dtype.alignment} bytes")
    return np.asarray(array)


def as_buffers(
    given: Mapping[str, Any], specs: Mapping[str, ArraySpec], spare: Mapping[str, Any]
) -> list[NDArray[Any]]:
    """An array for each of `specs`: the caller's, or else the spare one, or else a new one."""
    for name in given:
        if name not in specs:
            raise unknown("key of out", name, specs)
    arrays = {
        name: as_buffer(given.get(name, spare.get(name)), f"out's {name}", spec)
        for name, spec in specs.items()
    }
    for first, second in itertools.combinations(arrays, 2):
        # This compares only the bounds, which is exact for contiguous arrays.
        if np.may_share_memory(arrays[first], arrays[second]):
            raise ValueError(f"out's {first} and {second} overlap in memory")
    return list(arrays.values())

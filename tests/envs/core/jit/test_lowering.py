"""Our short code for common operations must do just what Numba's own does."""

import itertools
import math

import numba
import numpy as np
import pytest
from numba.core.errors import TypingError

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.pipeline import is_plain
from pastryzoo.envs.core.records import Record, flag, float32, int8, int16, nested, uint64


class Tin(Record):
    cakes = int8(3)


class Shelf(Record):
    row = int8(5)
    grid = int16(3, 4)
    cube = int8(2, 3, 4)
    is_full = flag()
    words = uint64(2)
    prices = float32(3)
    tins = nested(Tin, 2)


def fields(shelves, a, b):
    shelf = shelves[0]
    shelf.row[a] = b * 100
    shelf.row[-1] += shelf.row[0]
    shelf.grid[a, b] = shelf.grid[b][a] + shelf.cube[1, a, b] + shelf.cube[-1][b][a]
    shelf.cube[0, a][b] = len(shelf.cube[0]) + shelf.cube[1].size + shelf.grid[a].shape[0]
    shelf.is_full = b
    shelf.prices[b] = a / 3
    shelf.words[np.uint8(1)] = shelf.words[0] >> np.uint64(3)
    shelf.tins[1].cakes[a] = shelf.tins[-2].cakes[b]
    return shelf.is_full, shelf.grid[np.int8(a), np.uint8(2)]


def fills(shelves, a, b):
    shelf = shelves[0]
    shelf.grid[:] = a
    shelf.cube[1][:] = b * 1000
    shelf.row[1:3] = b
    shelf.prices[:] = b
    shelf.grid[a] = 7
    shelf.row[::2][1] = 9
    return shelf.cube[0][:, 1][a]


def loops(shelves, a, b):
    total = 0
    for first in range(a, b):
        for second in range(shelves[0].row[0] % 4):
            total = 3 * total + first - second
    for first in range(b, a - 3, -2):
        total = 3 * total + first
    rest = iter(range(a, 5))
    for first in rest:
        if first == b:
            break
    for place, first in enumerate(rest):
        total += place * first
    for first in range(np.uint64(2)):
        total += int(first)
    return total


def numbers(shelves, a, b):
    shelf = shelves[0]
    small, price = shelf.row[a], shelf.prices[b]
    return (
        (min(small, shelf.row[b]), max(small, a, 1), min(price, a), max(a > 0, b > 0)),
        (max(np.nan, price), max(price, np.nan), min(shelf.words[0], np.uint64(a))),
        (int(price), int(a > b), int(small), small // b, small % b, small**2, price**b),
        (shelf.words[0] + a, shelf.words[0] < a, small << 9, (a > 0) & (b > 0), a / b),
    )


def arrays(shelves, a, b):
    grid = shelves[0].cube[0] if a > 0 else shelves[0].cube[1]
    grid[a][1] = grid[b, 0]
    return grid[a].strides[0], grid.T[1, b], grid[a].sum()


def library(shelves, a, b):
    """Numba compiles some of these from Python of its own, with its own passes."""
    shelf = shelves[0]
    price = shelf.prices[b]
    return (
        (round(price, 1), round(price), abs(a), divmod(a, 2), b ** abs(a), math.gcd(a, 6)),
        (shelf.row.sum(), shelf.row.any(), shelf.prices.mean(), np.sign(a), min((a, b))),
        (a in (1, 2), bool(b), float(a), math.floor(price), np.minimum(a, b), len(range(a, b))),
    )


@pytest.mark.parametrize("function", [fields, fills, loops, numbers, arrays, library])
def test_results_and_their_types_are_numbas(function):
    assert is_plain(function.__code__)
    numbas = numba.njit(error_model="numpy")(function)
    ours, rng = compiled(function), np.random.default_rng(0)
    for a, b in itertools.product(range(-2, 3), repeat=2):
        own = rng.integers(0, 256, Shelf.dtype.itemsize, np.uint8).view(Shelf.dtype)
        own["is_full"], own["prices"] = rng.random() < 0.5, rng.normal(0, 9, 3)
        theirs = np.frombuffer(bytearray(own.tobytes()), Shelf.dtype)
        assert repr(ours(own, a, b)) == repr(numbas(theirs, a, b))
        assert own.tobytes() == theirs.tobytes()
    assert ours.nopython_signatures == numbas.nopython_signatures


@compiled
def _price(count):
    if count < 0:
        raise ValueError("no such count")
    return None if count == 0 else 7 * count


@compiled
def _price_or_one(count):
    price = _price(count)
    return 1 if price is None else price + 0


@compiled
def _bill(count):
    return _price_or_one(count) + 1


def test_an_error_and_a_none_pass_up_through_calls():
    assert (_bill(0), _bill(2)) == (2, 15)
    with pytest.raises(ValueError, match="no such count"):
        _bill(-1)


@compiled
def _with_inner_function(count):
    def twice(number):
        return 2 * number

    return twice(_bill(count))


def test_a_function_that_is_not_plain_is_left_to_numba():
    assert not is_plain(_with_inner_function.py_func.__code__)
    assert _with_inner_function(2) == 30


def test_numbas_own_functions_can_call_ours():
    assert numba.njit(lambda count: _bill(count) + 1)(2) == 16


def test_a_mistake_is_reported_with_its_line():
    @compiled
    def too_many_axes(shelves):
        return shelves[0].row[0, 1]

    with pytest.raises(TypingError, match=r"(?s)getitem.*test_lowering\.py"):
        too_many_axes(Shelf.blank()[0])

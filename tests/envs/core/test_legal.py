"""The bit set of legal actions, against Python's own sets."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pastryzoo.envs.core import legal
from pastryzoo.envs.core.rng import random_int
from tests.envs.core.test_rng import rng_for

pytestmark = pytest.mark.bounds

SIZE = 150
actions = st.integers(0, SIZE - 1) | st.sampled_from([0, 63, 64, 127, 128, SIZE - 1])


@settings(deadline=None, derandomize=True, max_examples=60)
@given(st.lists(actions, max_size=5), st.lists(st.tuples(actions, actions), max_size=2))
def test_the_bits_act_as_a_set(singles, ranges):
    bits, expected = np.full(legal.words_for(SIZE), 5, np.uint64), set(singles)
    legal.forbid_all(bits)
    for action in singles:
        legal.allow(bits, action)
    for first, last in ranges:
        legal.allow_range(bits, first, last)
        expected.update(range(first, last + 1))

    mask, rng = np.ones(SIZE, np.int8), rng_for(0)
    legal.write_mask(bits, mask)
    assert set(np.flatnonzero(mask)) == expected
    assert legal.count_legal(bits) == len(expected)
    assert {action for action in range(-70, 300) if legal.is_legal(bits, action)} == expected
    for start in range(SIZE + 1):
        assert legal.next_legal(bits, start) == min(expected - set(range(start)), default=-1)
    drawn = {legal.random_legal(bits, rng) for _ in range(15 * len(expected) + 1)}
    assert drawn == (expected or {-1})


def test_a_draw_is_the_legal_action_of_a_random_rank():
    source, rng, twin = np.random.default_rng(0), rng_for(0), rng_for(0)
    for density in source.random(2000):
        flags = source.random(192) < density
        flags[source.integers(192)] = True
        bits, actions = np.packbits(flags, bitorder="little").view("<u8"), np.flatnonzero(flags)
        assert legal.random_legal(bits, rng) == actions[random_int(twin, len(actions))]

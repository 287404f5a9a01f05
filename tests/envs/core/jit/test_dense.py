"""A layer's sums in vector registers."""

import numpy as np
import pytest

from pastryzoo.agents.network.forward import _apply_layer, tanh
from pastryzoo.envs.core.jit.dense import sum_block


@pytest.mark.bounds
@pytest.mark.parametrize("width", [1, 3, 4, 5, 16, 37, 63, 64, 69, 97, 130])
def test_a_layer_has_the_bits_of_a_sum_in_rising_order(width):
    generator = np.random.default_rng(width)
    rows = generator.normal(size=(24, width)).astype(np.float32)
    inputs = generator.normal(size=23).clip(0).astype(np.float32)
    expected = rows[0].copy()
    for factor, row in zip(inputs, rows[1:], strict=True):
        expected += factor * row
    found = np.full(width + 1, 7, np.float32)
    _apply_layer(rows.ravel(), inputs, found[:-1], np.empty(23, np.int64))
    assert found.tolist() == [*expected.tolist(), 7]

    interpreted = np.empty(width, np.float32)
    sum_block.__wrapped__(rows.ravel(), inputs, np.flatnonzero(inputs), interpreted, 0, width)
    assert interpreted.tolist() == expected.tolist()


def test_tanh_is_within_a_float32s_rounding():
    values = [*np.linspace(-12, 12, 2001), 1e-30, -1e30, np.inf]
    np.testing.assert_allclose([tanh(each) for each in values], np.tanh(values), rtol=1e-8)

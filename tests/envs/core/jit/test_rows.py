import numpy as np
import pytest

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.rows import copy_row, count_hand, count_pile, raise_row, subtract_row

pytestmark = pytest.mark.bounds
KINDS = 19


@compiled
def count_both_ways(deck, size, as_pile, as_hand):
    count_pile(as_pile, deck, size, KINDS)
    count_hand(as_hand, deck[len(deck) - size :], KINDS)


@compiled
def combine(source, copied, subtracted, raised):
    copy_row(copied, source, KINDS)
    subtract_row(subtracted, source, KINDS)
    raise_row(raised, source, KINDS)


def test_cards_are_counted_in_piles_of_any_size_and_nothing_else_is_touched():
    # Other cards lie on both sides, so that reading too far shows.
    deck = np.random.default_rng(0).integers(-1, KINDS, 70, np.int8)[3:63]
    for size in range(61):
        cards = deck[60 - size :]
        rows = np.full(KINDS + 1, 99, np.int16), np.full(KINDS + 1, 99, np.int32)
        count_both_ways(deck, size, *rows)
        for row in rows:
            assert row.tolist() == [*np.bincount(cards[cards >= 0], minlength=KINDS), 99]


@pytest.mark.parametrize("length", [5, 50, 132])
def test_a_deck_of_another_length_is_refused(length):
    deck, row = np.zeros(length, np.int8), np.zeros(KINDS, np.int16)
    with pytest.raises(ValueError, match="multiple of 12"):
        count_both_ways(deck, length, row, row.astype(np.int32))


@pytest.mark.parametrize("kind", [np.int8, np.int16, np.int64])
def test_rows_of_any_width_are_combined_up_to_the_count(kind):
    source, old = np.random.default_rng(0).integers(-50, 50, (2, KINDS + 1), np.int16)
    rows = np.tile(old, (3, 1))
    combine(source.astype(kind), *rows)
    expected = np.array([source, old - source, np.maximum(old, source)])
    expected[:, KINDS] = old[KINDS]
    assert np.array_equal(rows, expected)

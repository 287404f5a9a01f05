import numpy as np
import pytest

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.counts import (
    count_card,
    count_hand,
    count_pile,
    higher,
    read_counts,
    write_counts,
)

pytestmark = pytest.mark.bounds
KINDS, DECK, HAND = 19, 60, 3


@compiled
def count(deck, size, card, rows):
    write_counts(rows[0], count_pile(deck, size, DECK), KINDS)
    write_counts(rows[1], count_hand(deck, HAND), KINDS)
    write_counts(rows[2], count_card(card), KINDS)


@compiled
def combine(sources, rows):
    first, second = read_counts(sources[0], KINDS), read_counts(sources[1], KINDS)
    write_counts(rows[0], first + second, KINDS)
    write_counts(rows[1], first - second, KINDS)
    write_counts(rows[2], higher(first, second), KINDS)
    first -= read_counts(sources[1], HAND)
    first += second
    write_counts(rows[3], first, KINDS)


@pytest.mark.parametrize("kind", [np.int16, np.int32])
def test_cards_are_counted_in_piles_of_any_size_and_nothing_else_is_touched(kind):
    # Other cards lie on both sides, so that reading too far shows.
    deck = np.random.default_rng(0).integers(-1, KINDS, DECK + 10, np.int8)[3 : DECK + 3]
    for size in range(DECK + 1):
        rows, card = np.full((3, KINDS + 1), 99, kind), size % (KINDS + 1) - 1
        count(deck, size, card, rows)
        for row, cards in zip(rows, (deck[DECK - size :], deck[:HAND], [card]), strict=True):
            assert row.tolist() == [*map(list(cards).count, range(KINDS)), 99]


@pytest.mark.parametrize("kind", [np.int8, np.int64])
def test_counts_are_combined_kind_by_kind(kind):
    sources = np.random.default_rng(0).integers(-40, 40, (2, KINDS + 1), kind)
    rows, (first, second) = np.zeros((4, KINDS), np.int16), sources[:, :KINDS]
    combine(sources, rows)
    beyond_hand = second * (np.arange(KINDS) >= HAND)
    expected = [first + second, first - second, np.maximum(first, second), first + beyond_hand]
    assert np.array_equal(rows, expected)

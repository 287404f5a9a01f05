import numpy as np
import pytest

from pastryzoo.envs.core.compiling import compiled
from pastryzoo.envs.core.rows import count_hand, count_pile

pytestmark = pytest.mark.bounds
KINDS = 19


@compiled
def count_both_ways(cards, as_pile, as_hand):
    count_pile(as_pile, cards, KINDS)
    count_hand(as_hand, cards, KINDS)


def test_cards_are_counted_in_piles_of_any_size_and_nothing_else_is_touched():
    deck = np.random.default_rng(0).integers(-1, KINDS, 70, np.int8)
    for size in range(61):
        cards = deck[3 : 3 + size]
        rows = np.full(KINDS + 1, 99, np.int16), np.full(KINDS + 1, 99, np.int32)
        count_both_ways(cards, *rows)
        for row in rows:
            assert row.tolist() == [*np.bincount(cards[cards >= 0], minlength=KINDS), 99]

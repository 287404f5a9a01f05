from collections import Counter

import numpy as np

from pastryzoo.envs.core.chance import Dice, roll, roll_bits, roll_fraction, seed_dice, shuffle
from pastryzoo.envs.seeds import derive_seed, derive_seeds


def dice_for(seed, stream=0, count=0):
    dice = Dice.blank()[1].raw
    seed_dice(dice, np.uint64(seed), stream, count)
    return dice


def is_even(counts, outcomes):
    """Every outcome came up, each within five standard deviations of its share."""
    expected = counts.total() / outcomes
    deviations = [abs(count - expected) / expected**0.5 for count in counts.values()]
    return len(counts) == outcomes and max(deviations) < 5


def test_the_bits_are_those_of_splitmix64():
    dice = Dice.blank()[1].raw
    expected = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [roll_bits(dice) for _ in expected] == expected


def test_rolls_are_even():
    dice = dice_for(0)
    rolls = Counter(roll(dice, 7) for _ in range(7000))
    assert set(rolls) == set(range(7))
    assert is_even(rolls, 7)
    assert is_even(Counter(int(10 * roll_fraction(dice)) for _ in range(5000)), 10)


def test_a_shuffle_is_even_over_seeds_in_a_row_and_leaves_the_rest_alone():
    orders = Counter()
    for seed in range(4800):
        cards = np.arange(6)
        shuffle(dice_for(seed), cards, 4)
        orders[tuple(cards)] += 1
    assert is_even(orders, 24)
    assert {order[4:] for order in orders} == {(4, 5)}


def test_seeds_streams_and_counts_never_stand_in_for_each_other():
    keys = [(seed, stream, n) for seed in range(8) for stream in range(-3, 5) for n in range(8)]
    assert len({roll_bits(dice_for(*key)) for key in keys}) == len(keys)


def test_derived_seeds_differ_by_purpose_and_keep_their_beginning():
    assert derive_seeds(5, 1, "deal")[:2].tolist() == derive_seeds(2, 1, "deal").tolist()
    keys = [(1, "deal"), (2, "deal"), (1, "agent"), (1, "agent", 1), (1, "agent", 1, 1)]
    assert len({derive_seed(*key) for key in keys}) == len(keys)

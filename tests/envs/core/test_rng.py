from collections import Counter

import numpy as np

from pastryzoo.envs.core.rng import RNG, random_bits, random_fraction, random_int, seed_rng, shuffle
from pastryzoo.envs.util.seeds import derive_seed, derive_seeds


def rng_for(seed, stream=0, count=0):
    rng = RNG.blank()[1].raw
    seed_rng(rng, np.uint64(seed), stream, count)
    return rng


def is_even(counts, outcomes):
    """Every outcome came up, each within five standard deviations of its share."""
    expected = counts.total() / outcomes
    deviations = [abs(count - expected) / expected**0.5 for count in counts.values()]
    return len(counts) == outcomes and max(deviations) < 5


def test_the_bits_are_those_of_splitmix64():
    rng = RNG.blank()[1].raw
    expected = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert [random_bits(rng) for _ in expected] == expected


def test_rolls_are_even():
    rng = rng_for(0)
    rolls = Counter(random_int(rng, 7) for _ in range(7000))
    assert set(rolls) == set(range(7))
    assert is_even(rolls, 7)
    assert is_even(Counter(int(10 * random_fraction(rng)) for _ in range(5000)), 10)


def test_a_shuffle_is_even_over_seeds_in_a_row_and_leaves_the_rest_alone():
    orders = Counter()
    for seed in range(4800):
        cards = np.arange(6)
        shuffle(rng_for(seed), cards, 4)
        orders[tuple(cards)] += 1
    assert is_even(orders, 24)
    assert {order[4:] for order in orders} == {(4, 5)}


def test_seeds_streams_and_counts_never_stand_in_for_each_other():
    keys = [(seed, stream, n) for seed in range(8) for stream in range(-3, 5) for n in range(8)]
    assert len({random_bits(rng_for(*key)) for key in keys}) == len(keys)


def test_derived_seeds_differ_by_purpose_and_keep_their_beginning():
    assert derive_seeds(5, 1, "deal")[:2].tolist() == derive_seeds(2, 1, "deal").tolist()
    keys = [(1, "deal"), (2, "deal"), (1, "agent"), (1, "agent", 1), (1, "agent", 1, 1)]
    assert len({derive_seed(*key) for key in keys}) == len(keys)

"""A damaged state dictionary is refused, or else gives a state that can be played."""

import json
import random

import numpy as np
import pytest

from tests.support.cases import CASES
from tests.support.sampling import play_out, positions

pytestmark = pytest.mark.bounds

JUNK = [None, True, -1, 0, 1, 127, 128, 256, 2**15, 2**31, 2**64, 0.5, "", "?", [], [[]], {}]


def places(node, key=None):
    """Every `(container, index, name of the field)` in a dictionary."""
    for index, child in node.items() if isinstance(node, dict) else enumerate(node):
        name = index if isinstance(index, str) else key
        yield node, index, name
        if isinstance(child, dict | list):
            yield from places(child, name)


def damage(data, rng):
    """One change. Most keep the type, and some the counts, so as to get past the first checks."""
    everywhere = list(places(data))
    # A field first, so that long lists do not draw all the damage.
    field = rng.choice(sorted({name for _, _, name in everywhere}))
    node, index, _ = rng.choice([place for place in everywhere if place[2] == field])
    value = node[index]
    other, other_index, _ = rng.choice(
        [place for place in everywhere if type(place[0][place[1]]) is type(value)]
    )
    lists = [holder[at] for holder, at, _ in everywhere if isinstance(holder[at], list)]
    way = rng.choice(["junk", "delete", "copy", "swap", "swap", "nudge", "nudge", "nudge"])
    if way == "junk":
        node[index] = json.loads(json.dumps(rng.choice(JUNK)))
    elif way == "delete":
        del node[index]
    elif way == "nudge" and isinstance(value, int):
        node[index] = not value if isinstance(value, bool) else value + rng.choice([-1, 1, 2, 64])
    elif way == "nudge" and isinstance(node, list) and not isinstance(value, dict | list):
        rng.choice(lists).append(node.pop(index))
    else:
        node[index], copied = json.loads(json.dumps([other[other_index], value]))
        if way == "swap":
            other[other_index] = copied


def check_playable(state, rng):
    """Returns the number of decisions that it took."""
    game, seat = state.game, rng.randrange(state.game.num_players)
    observation, sample = state.observe(seat), state.resample(seat, seed=0)
    assert np.all((observation >= 0) & (observation <= game.observation_high))
    assert np.array_equal(sample.observe(seat), observation)
    assert state.to_text(seat) == sample.to_text(seat)
    state.to_dict()
    return len(play_out(sample, rng)) + len(play_out(state, rng))


def fuzz(case, most_tries, most_decisions):
    rng, refused, accepted, decisions = random.Random(repr(case)), 0, 0, 0
    originals = [json.dumps(state.to_dict()) for state in positions(case)]
    while refused + accepted < most_tries and decisions < most_decisions:
        data = json.loads(rng.choice(originals))
        for _ in range(rng.choice([1, 1, 1, 2])):
            damage(data, rng)
        try:
            state = case.game.state_from_dict(data)
        except ValueError as error:
            message = str(error)
            assert message.startswith(("bad state: ", "impossible state: ")), data
            assert "\n" not in message
            refused += 1
        else:
            decisions += check_playable(state, rng)
            accepted += 1
    return refused, accepted


def test_damaged_dictionaries(case):
    refused, accepted = fuzz(case, most_tries=80, most_decisions=15_000)
    assert refused
    assert accepted


@pytest.mark.soak
@pytest.mark.parametrize("case", CASES, ids=repr)
def test_many_damaged_dictionaries(case):
    refused, accepted = fuzz(case, most_tries=5000, most_decisions=1_000_000)
    assert refused
    assert accepted

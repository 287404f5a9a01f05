"""A picture depends on nothing that its seat cannot know."""

import random

import pytest

from tests.envs.battery.test_hidden import disguised
from tests.support.sampling import seated_positions


def test_changing_hidden_facts_changes_no_picture(case):
    if not case.game.parts.drawing:
        pytest.skip("the game has no pictures")
    rng = random.Random(0)
    for state, seat in seated_positions(case)[::2]:
        twin = disguised(case, state, seat, rng)
        assert twin.to_svg(seat) == state.to_svg(seat)
        assert twin.to_svg() == state.to_svg()

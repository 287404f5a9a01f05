"""A picture depends on nothing that its seat cannot know."""

import random

import pytest

from pastryzoo.envs.drawing.contract import has_drawing
from tests.battery.sampling import seated_positions
from tests.battery.test_hidden import disguised


def test_changing_hidden_facts_changes_no_picture(case):
    if not has_drawing(case.name):
        pytest.skip("the game has no pictures")
    rng = random.Random(0)
    for state, seat in seated_positions(case)[::2]:
        twin = disguised(case, state, seat, rng)
        assert twin.to_svg(seat) == state.to_svg(seat)
        assert twin.to_svg() == state.to_svg()

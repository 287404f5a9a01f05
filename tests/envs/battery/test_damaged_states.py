"""A damaged state dictionary is refused in one line, or else gives a state that can be played."""

import functools

import pytest

from pastryzoo.envs.kit.check.storage import damaged_states_are_refused
from tests.support.cases import CASES
from tests.support.sampling import run_check

pytestmark = pytest.mark.bounds


def fuzz(case, **budget):
    refusals, accepted = run_check(functools.partial(damaged_states_are_refused, **budget), case)
    for message in refusals:
        assert message.startswith(("bad state: ", "impossible state: "))
        assert "\n" not in message
    assert refusals
    assert accepted


def test_damaged_dictionaries(case):
    fuzz(case, most_tries=80, most_decisions=15_000)


@pytest.mark.soak
@pytest.mark.parametrize("case", CASES, ids=repr)
def test_many_damaged_dictionaries(case):
    fuzz(case, most_tries=5000, most_decisions=1_000_000)

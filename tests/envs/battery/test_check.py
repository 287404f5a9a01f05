"""The checks of `pastryzoo check`, on every case. The other modules here add to them."""

import pytest

from pastryzoo.agents.check import CHECKS as AGENT_CHECKS
from pastryzoo.envs.kit.check.runner import stages_for
from pastryzoo.envs.kit.check.storage import damaged_states_are_refused
from tests.support.cases import CASES
from tests.support.sampling import run_check


def checks_for(game):
    return [check for stage in (*stages_for(game), AGENT_CHECKS) for check in stage]


EVERY_CHECK = dict.fromkeys(check for case in CASES for check in checks_for(case.game))
# test_damaged_states.py runs this one, and asks more of it.
del EVERY_CHECK[damaged_states_are_refused]


@pytest.mark.parametrize("check", EVERY_CHECK, ids=lambda check: check.__name__)
def test_check(case, check):
    if check not in checks_for(case.game):
        pytest.skip("the game has no pictures")
    run_check(check, case)

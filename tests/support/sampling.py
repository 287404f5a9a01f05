"""The checker's games and positions for each case, for tests that need some of their own."""

import functools

from pastryzoo.agents.check import skilled_policies
from pastryzoo.envs.kit.check.harness import (
    LONGEST_GAME,
    Harness,
    Trace,
    after,
    random_action,
    record,
    varied_action,
    without_history,
)
from pastryzoo.envs.kit.check.information import sight

__all__ = ["LONGEST_GAME", "after", "record", "sight", "varied_action", "without_history"]

_TRACE = Trace()


@functools.cache
def harness(case):
    return Harness(case.game, _TRACE.update, skilled_policies(case.game))


def run_check(check, case):
    """In this process, which is quicker than the command's way and gives a traceback."""
    try:
        return check(harness(case))
    except Exception as error:
        error.add_note(f"To reproduce: {case.game!r}, then {_TRACE}")
        raise


def play_out(state, rng, choose=random_action):
    """Play to the end, and return the moves."""
    return Harness(state.game, Trace().update).play_out(state, rng, choose)


def games(case):
    return harness(case).games


def positions(case):
    return list(harness(case).positions())


def seated_positions(case):
    return list(harness(case).seated_positions())


def stretches(case):
    return harness(case).stretches()


def mid_game(case):
    return harness(case).mid_game()

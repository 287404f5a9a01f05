"""PettingZoo's own checkers, and the behaviour of the wrappers that `env()` has built in."""

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.test.state_test import test_state as check_state
from pettingzoo.test.state_test import test_state_space as check_state_space

from pastryzoo.envs import GAMES
from tests.support.cases import CASES
from tests.support.sampling import LONGEST_GAME, games

# PettingZoo spares only its own games these two warnings about dictionary observations.
pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
    "ignore:Action mask numpy array is all zeros",
)


def seeded(env):
    for seat, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seat)
    return env


def test_every_game_is_in_the_battery():
    assert {case.name for case in CASES} == set(GAMES)


def test_api(case):
    api_test(seeded(case.env()), num_cycles=40 // case.game.num_players)


def test_api_through_a_whole_game(one_case):
    api_test(seeded(one_case.raw_env()), num_cycles=LONGEST_GAME)


def test_seed(case):
    seed_test(case.env, num_cycles=40 // case.game.num_players)


def test_state(case):
    env = seeded(case.env())
    check_state_space(env)
    check_state(env, num_cycles=5)
    seed, moves = games(case)[0]
    env.reset(seed=seed)
    for action in moves[:20]:
        env.step(action)
        seen = [env.observe(agent)["observation"] for agent in env.possible_agents]
        assert np.array_equal(env.state(), np.concatenate(seen))


def test_render(one_case, capsys):
    if one_case.game.parts.drawing:
        render_test(one_case.env)
    capsys.readouterr()
    human, ansi = one_case.env(render_mode="human"), one_case.env(render_mode="ansi")
    human.reset(seed=1)
    ansi.reset(seed=1)
    assert capsys.readouterr().out.strip() == ansi.render() == ansi.game_state.to_text()


def test_render_without_a_mode_warns(one_case):
    env = one_case.env()
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="render_mode"):
        assert env.render() is None


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="this PettingZoo has no registry")
def test_make(case):
    env = pettingzoo.make("aec", f"pastryzoo/{case.name}-v{case.game.version}", **case.options)
    api_test(seeded(env), num_cycles=3)
    env.reset(seed=3)
    assert env.unwrapped.game.options == case.game.options
    assert env.unwrapped.game_state.to_dict() == case.game.new_state(3).to_dict()


def test_agent_iter_stops_at_max_iter_and_goes_on_from_there(case):
    env, (seed, moves) = case.env(), games(case)[0]
    env.reset(seed=seed)
    left = iter(moves)
    for limit in (0, 1, min(7, len(moves) - 2)):
        turns = 0
        for agent in env.agent_iter(limit):
            assert agent == f"player_{env.game_state.current_player}"
            env.step(next(left))
            turns += 1
        assert turns == limit
    assert not any(env.truncations.values())


def test_agent_iter_without_a_step_is_an_error(one_case):
    env = one_case.env()
    env.reset(seed=0)
    with pytest.raises(RuntimeError, match=r"call step\(\)"):
        list(env.agent_iter(3))


def test_the_default_number_of_players(one_case):
    seats = range(2 if one_case.is_tiny else 4)
    assert one_case.module.env().possible_agents == [f"player_{seat}" for seat in seats]

"""The parallel environment, and the plain `Box` observation that SuperSuit needs."""

import copy
import pickle

import numpy as np
import pettingzoo
import pytest
import supersuit
from gymnasium import spaces
from numpy.testing import assert_equal
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test

from pastryzoo import envs
from pastryzoo.envs import GAMES, IllegalActionError, load, patissier_v0, petit_four_v0

every_game = pytest.mark.parametrize("name", GAMES)
both_forms = pytest.mark.parametrize("mask_in_info", [False, True])


def make(name, **settings):
    return pettingzoo.make("parallel", f"pastryzoo/{name}-v0", **settings)


@every_game
@both_forms
@pytest.mark.filterwarnings("error")
def test_pettingzoos_checkers(name, mask_in_info):
    parallel_env = getattr(envs, f"{name}_v0").parallel_env
    parallel_api_test(parallel_env(mask_in_info=mask_in_info, illegal="raise"), num_cycles=300)
    parallel_seed_test(lambda: parallel_env(mask_in_info=mask_in_info))


@every_game
@both_forms
@pytest.mark.parametrize("reward", ["win", "margin"])
def test_each_seat_gets_its_own_view_and_rewards_and_nothing_more(name, mask_in_info, reward):
    env = make(name, num_players=3, reward=reward, mask_in_info=mask_in_info)
    state, rng = load(name, num_players=3, reward=reward).new_state(5), np.random.default_rng(0)
    observations, infos = env.reset(seed=5)
    totals = np.zeros(3)
    while env.agents:
        mover = env.agents[state.current_player]
        for seat, agent in enumerate(env.agents):
            mask = np.zeros(state.game.num_actions, np.int8)
            mask[state.legal_actions()] = agent == mover
            seen, info = state.observe(seat), {"active_agent": mover}
            if mask_in_info:
                expected = seen, info | {"action_mask": mask}
            else:
                expected = {"observation": seen, "action_mask": mask}, info
            assert_equal((observations[agent], infos[agent]), expected)
        action = rng.choice(state.legal_actions())
        state.apply(action)
        actions = dict.fromkeys(env.agents, "ignored") | {mover: action}
        observations, rewards, terminations, truncations, infos = env.step(actions)
        totals += list(rewards.values())
        assert list(terminations.values()) == [state.is_over] * 3
        assert not any(truncations.values())
    assert totals == pytest.approx(state.returns())
    assert [info["score"] for info in infos.values()] == list(state.scores())
    for agent, observation in observations.items():
        assert env.observation_space(agent).contains(observation)
        assert not (infos[agent] if mask_in_info else observation)["action_mask"].any()


def test_bad_steps():
    env, strict = (patissier_v0.parallel_env(illegal=each) for each in ("lose", "raise"))
    with pytest.raises(ValueError, match="call reset"):
        env.step({})
    strict.reset(seed=0)
    observations, infos = env.reset(seed=0)
    mover = infos["player_0"]["active_agent"]
    illegal = {mover: observations[mover]["action_mask"].argmin()}
    with pytest.raises(IllegalActionError):
        strict.step(illegal)
    with pytest.raises(ValueError, match=f"{mover} is to move"):
        env.step({})
    with pytest.raises(ValueError, match="needs a dictionary"):
        env.step([0, 0, 0, 0])
    assert env.step(illegal)[1] == dict.fromkeys(env.possible_agents, 0) | {mover: -1}
    with pytest.raises(ValueError, match="the game is over"):
        env.step(illegal)
    with pytest.raises(ValueError, match="mask_in_info must be True or False"):
        patissier_v0.env(mask_in_info="no")


@pytest.mark.parametrize("duplicate", [copy.copy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_is_independent(duplicate):
    env = patissier_v0.parallel_env(mask_in_info=True)
    _, infos = env.reset(seed=0)
    actions = {agent: info["action_mask"].argmax() for agent, info in infos.items()}
    assert_equal(duplicate(env).step(actions), env.step(actions))


@every_game
@pytest.mark.filterwarnings("error", "ignore:Action mask numpy array is all zeros")
def test_the_aec_env_with_a_box_passes_the_api_test(name):
    api_test(getattr(envs, f"{name}_v0").raw_env(mask_in_info=True), num_cycles=30)


def test_supersuit_stacks_the_aec_envs_observations():
    plain = patissier_v0.raw_env(num_players=3)
    env = supersuit.frame_stack_v1(patissier_v0.raw_env(num_players=3, mask_in_info=True), 2)
    size = plain.game.observation_size
    assert env.observation_space("player_0").shape == (2 * size,)
    env.reset(seed=0), plain.reset(seed=0)
    kept = []
    for _ in env.agent_iter():
        (stacked, *outcome, info), (expected, *ending, _) = env.last(), plain.last()
        assert_equal((stacked[size:], outcome), (expected["observation"], ending))
        kept.append((info, expected["action_mask"]))
        action = None if outcome[1] else info["action_mask"].argmax()
        env.step(action), plain.step(action)
    assert plain.agents == []
    for info, mask in kept:
        assert_equal(info["action_mask"], mask)


def test_supersuit_normalizes_and_vectorizes_the_parallel_env():
    env = petit_four_v0.parallel_env(mask_in_info=True, illegal="raise")
    assert isinstance(env.observation_space("player_0"), spaces.Box)
    env = supersuit.agent_indicator_v0(supersuit.normalize_obs_v0(env))
    vector = supersuit.concat_vec_envs_v1(supersuit.pettingzoo_env_to_vec_env_v1(env), 3)
    observations, infos = vector.reset(seed=0)
    space, endings, wins = spaces.Discrete(vector.action_space.n, seed=0), 0, 0
    for _ in range(20):
        actions = np.array([space.sample(info["action_mask"]) for info in infos])
        observations, rewards, terminations, _, infos = vector.step(actions)
        assert observations.min() >= 0
        assert observations.max() <= 1
        assert not rewards[terminations == 0].any()
        wins += (rewards == 1).sum()
        endings += terminations.sum()
    assert endings >= 18
    assert 0 < wins <= endings / 2

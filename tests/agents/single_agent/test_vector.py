import copy
import multiprocessing
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from pastryzoo.agents.baselines import heuristics_for
from pastryzoo.envs import IllegalActionError, load
from tests.agents.single_agent import bots
from tests.agents.single_agent.helpers import (
    assert_same,
    every_game,
    every_table,
    make_vec,
    pick_all,
)


def run(env, seed, *, steps=100_000, endings=100_000):
    results = [env.reset(seed=seed)]
    while len(results) <= steps and endings > 0:
        observations, *_, infos = results[-1]
        results.append(env.step(pick_all(observations, infos["action_mask"])))
        endings -= results[-1][2].sum()
    return results


def plain(results):
    """With each `final_obs` as a list, since NumPy cannot compare an array of arrays."""
    for *_, infos in results:
        if "final_obs" in infos:
            infos["final_obs"] = list(infos["final_obs"])
    return results


def steps_to_an_illegal_action(name):
    """How many steps from seed 0 until game 1 has one. Petit Four begins with none."""
    results = run(make_vec(name, 2, 2), 0, steps=20)
    return [infos["action_mask"][1].all() for *_, infos in results].index(False)


@every_table
@pytest.mark.bounds
@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP])
def test_it_agrees_with_single_envs_move_for_move(name, num_players, mode):
    clever = "heuristic" if heuristics_for(load(name)) else "random"
    settings = {"reward": "margin", "opponents": [clever, "random", clever][: num_players - 1]}
    native = make_vec(name, num_players, 2, autoreset_mode=mode, **settings)
    stock = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    looped = make_vec(name, num_players, 2, **stock, **settings)
    assert native.metadata["autoreset_mode"] is mode
    assert native.observation_space == looped.observation_space
    assert native.action_space == looped.action_space
    assert_same(plain(run(native, 5, endings=3)), plain(run(looped, 5, endings=3)))
    assert_same(native.action_masks(), np.stack(looped.call("action_masks")))


@every_game
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_subprocesses_give_the_same_masks(name, method):
    stock = {"context": method, "autoreset_mode": AutoresetMode.SAME_STEP}
    expected = plain(run(make_vec(name, 3, 2), 0, steps=60))
    remote = make_vec(name, 3, 2, vectorization_mode="async", vector_kwargs=stock)
    try:
        assert_same(plain(run(remote, 0, steps=60)), expected)
        assert_same(np.stack(remote.call("action_masks")), expected[-1][-1]["action_mask"])
    finally:
        remote.close()


@every_table
def test_by_default_every_row_is_a_real_decision(name, num_players):
    env = make_vec(name, num_players, 3, illegal="raise")
    assert env.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    start, *steps = run(env, 0, endings=4)
    assert start[0] in env.observation_space
    for observations, rewards, terminated, _, infos in steps:
        assert observations in env.observation_space
        assert infos["action_mask"].any(axis=1).all()
        assert not rewards[~terminated].any()


@every_game
@pytest.mark.parametrize("bot", [bots.SeededRandom, bots.BatchPicker])
def test_users_agents_play_as_in_single_envs(name, bot):
    settings = {"opponents": bots.spec(bot)}
    bots.BatchPicker.sizes.clear()
    native = run(make_vec(name, 3, 4, **settings), [9, 3, 1, 1], steps=10)
    stock = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": "SameStep"}}
    looped = run(make_vec(name, 3, 4, **stock, **settings), [9, 3, 1, 1], steps=10)
    assert_same(plain(native), plain(looped))
    assert bot is bots.SeededRandom or max(bots.BatchPicker.sizes) > 1


@every_game
def test_a_batched_opponent_must_answer_for_every_game(name):
    with pytest.raises(ValueError, match="Mumbler broke the rules: act_batch gave an array of"):
        run(make_vec(name, 2, 3, opponents=bots.spec(bots.Mumbler)), 0, endings=1)


@every_game
def test_an_illegal_action_ends_only_its_own_game(name):
    env, twin = make_vec(name, 2, 3), make_vec(name, 2, 3)
    steps = steps_to_an_illegal_action(name)
    observations, *_, infos = run(env, 0, steps=steps)[-1]
    actions = pick_all(observations, infos["action_mask"])
    actions[1] = np.argmin(infos["action_mask"][1])
    observations, rewards, terminated, _, infos = env.step(actions)
    assert (rewards[1], terminated[1]) == (-1, True)
    assert "is illegal" in infos["final_info"]["illegal_action"][1]
    expected = run(twin, 0, steps=steps + 1)[-1][:3]
    for ours, theirs in zip((observations, rewards, terminated), expected, strict=True):
        assert_same(ours[::2], theirs[::2])
    run(twin, 0, steps=steps)
    assert_same(observations[1], twin.reset()[0][1])


@every_game
@pytest.mark.parametrize("illegal", ["lose", "raise"])
def test_one_bad_row_changes_no_game(name, illegal):
    env = make_vec(name, 2, 2, illegal=illegal)
    with pytest.raises(ValueError, match="call reset"):
        env.step([0, 0])
    steps = steps_to_an_illegal_action(name)
    observations, *_, infos = run(env, 0, steps=steps)[-1]
    good, wrong = pick_all(observations, infos["action_mask"]), np.argmin(infos["action_mask"][1])
    for actions in ([good[0], 0.5], [good[0], -1], np.array([good[0], 10**9])):
        with pytest.raises(ValueError, match="game 1 of the batch"):
            env.step(actions)
    with pytest.raises(ValueError, match="one action each"):
        env.step([0])
    with pytest.raises(ValueError, match="as many seeds"):
        env.reset(seed=[1])
    with pytest.raises(ValueError, match="a seed must be"):
        env.reset(seed=[1, -1])
    with pytest.raises(ValueError, match="reset_mask"):
        env.reset(options={"reset_mask": np.array([True, False])})
    if illegal == "raise":
        with pytest.raises(IllegalActionError, match="game 1 of the batch"):
            env.step([good[0], wrong])
    expected = run(make_vec(name, 2, 2), 0, steps=steps + 1)[-1]
    assert_same(plain([env.step(good)]), plain([expected]))


@every_game
def test_bad_settings_are_named(name):
    with pytest.raises(ValueError, match="num_envs must be at least 1"):
        make_vec(name, 2, 0)
    with pytest.raises(ValueError, match="max_episode_steps must be at least 1"):
        make_vec(name, 2, 2, max_episode_steps=0)
    with pytest.raises(ValueError, match="choose from SameStep, NextStep"):
        make_vec(name, 2, 2, autoreset_mode=AutoresetMode.DISABLED)


@every_game
def test_a_copy_goes_on_identically(name):
    env = make_vec(name, 3, 2, render_mode="ansi")
    observations, *_, infos = run(env, 0, steps=5)[-1]
    actions = pick_all(observations, infos["action_mask"])
    envs = (copy.copy(env), copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env)
    results = [(plain([each.step(actions)]), each.render(), each.reset()) for each in envs]
    assert_same(results[:3], [results[3]] * 3)
    assert len(set(results[3][1])) == 2


@every_game
def test_gymnasiums_episode_statistics_add_up(name):
    native = make_vec(name, 2, 2, reward="margin", autoreset_mode="NextStep")
    _, *steps = run(RecordEpisodeStatistics(native), 0, endings=1)
    row = np.argmax(steps[-1][2])
    total = sum(rewards[row] for _, rewards, *_ in steps)
    assert steps[-1][-1]["episode"]["r"][row] == pytest.approx(total)


@pytest.mark.parametrize("as_before_1_4", [False, True])
def test_episode_statistics_are_right_in_the_default_mode(as_before_1_4, monkeypatch):
    env = RecordEpisodeStatistics(make_vec("patissier", 2, 3, reward="margin"))
    if as_before_1_4:
        # Those releases took this branch, whatever the mode.
        env._autoreset_mode = AutoresetMode.NEXT_STEP
        monkeypatch.setattr(gymnasium, "__version__", "1.2.2")
    lengths, returns = np.zeros((2, 3))
    for _, rewards, ended, _, infos in run(env, 0, endings=12)[1:]:
        lengths, returns = lengths + 1, returns + rewards
        if ended.any():
            assert_same(infos["_episode"], ended)
            assert_same(infos["episode"]["l"][ended], lengths[ended])
            assert infos["episode"]["r"][ended] == pytest.approx(returns[ended])
            lengths[ended] = returns[ended] = 0


@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP])
@pytest.mark.parametrize(
    ("name", "limit"), [("petit_four", 1), ("petit_four", 3), ("petit_four", -1), ("patissier", 30)]
)
def test_max_episode_steps_truncates_as_a_time_limit_does(name, limit, mode):
    settings = {"reward": "margin", "max_episode_steps": limit}
    stock = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    native = make_vec(name, 2, 4, autoreset_mode=mode, **settings)
    looped = make_vec(name, 2, 4, **stock, **settings)
    for seed in (0, 9):
        results = plain(run(native, seed, steps=100))
        assert_same(results, plain(run(looped, seed, steps=100)))
        assert any(step[3].any() for step in results[1:]) == (limit > 0)


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
def test_copies_that_were_never_seeded_deal_differently(clone):
    env = make_vec("patissier", 2, 4)
    assert len({clone(env).reset()[0].tobytes() for _ in range(8)}) == 8


@every_game
def test_counts_are_the_float_observations_without_their_scale(name):
    compact, plain = (make_vec(name, 2, 4, dtype=dtype) for dtype in ("uint8", "float32"))
    scale, buffer = (
        plain.game.observation_scale,
        np.empty(compact.observation_space.shape, np.uint8),
    )
    results, endings = (compact.reset(seed=0, out=buffer), plain.reset(seed=0)), 0
    while endings < 4:
        (counts, *_, infos), (floats, *_, expected) = results
        assert counts is buffer
        assert counts in compact.observation_space
        assert np.array_equal(counts * scale, floats)
        for row in np.flatnonzero(infos.get("_final_obs", [])):
            assert infos["final_obs"][row].dtype == np.uint8
            assert np.array_equal(infos["final_obs"][row] * scale, expected["final_obs"][row])
            endings += 1
        actions = pick_all(floats, infos["action_mask"])
        results = compact.step(actions, out=buffer), plain.step(actions)


def test_a_bad_buffer_is_refused_before_any_game_moves():
    env, twin = make_vec("patissier", 2, 2), make_vec("patissier", 2, 2)
    observations, infos = env.reset(seed=0)
    twin.reset(seed=0)
    actions, counts = pick_all(observations, infos["action_mask"]), observations.astype(np.uint8)
    for call in (lambda: env.step(actions, out=counts), lambda: env.reset(seed=1, out=counts)):
        with pytest.raises(ValueError, match="out must have the dtype float32, not uint8"):
            call()
    assert_same(env.step(actions), twin.step(actions))

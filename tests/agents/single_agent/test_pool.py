"""Opponents as objects and as pools, and swapping them."""

import copy
import gc
import pickle
import threading
import weakref
from collections import Counter

import gymnasium
import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.envs import load
from tests.agents.single_agent import bots
from tests.agents.single_agent.helpers import (
    assert_same,
    episode,
    every_game,
    make,
    make_vec,
    pick,
    pick_all,
    play,
)

PICKER = bots.spec(bots.Picker)


class Edge:
    """Plays its first or its last legal action."""

    def __init__(self, place):
        self.place = place

    def act(self, view):
        return view.legal_actions()[self.place]


class BatchEdge(Edge):
    def act_batch(self, observations, action_masks):
        return [int(np.flatnonzero(mask)[self.place]) for mask in action_masks]


class Remembering(BatchEdge):
    """Fails unless it is asked about one seat of one game at a time."""

    def reset(self):
        self.seat, self.history = None, []

    def act(self, view):
        history = list(view.history())
        assert self.seat in (None, view.seat)
        assert history[: len(self.history)] == self.history
        self.seat, self.history = view.seat, history
        return super().act(view)

    def act_batch(self, observations, action_masks):
        raise AssertionError("one memory was asked about several games")


def without_names(steps):
    return [(*step[:-1], step[-1] | {"opponents": None}) for step in steps]


def run(env, observations, steps):
    results = []
    for _ in range(steps):
        results.append(env.step(pick_all(observations, env.action_masks())))
        observations = results[-1][0]
    return results


@every_game
def test_an_object_or_a_class_plays_as_its_spec_does(name):
    game = load(name, num_players=3)
    for spec, given in (
        ("random", make_agent("random", game)),
        (PICKER, bots.Picker(game, 0)),
        (bots.spec(bots.SeededRandom), bots.SeededRandom),
    ):
        expected = episode(make(name, 3, opponents=spec), 4, limit=10)
        found = episode(make(name, 3, opponents=given), 4, limit=10)
        assert "opponents" not in expected[0][1]
        assert_same(without_names(found), without_names(expected))


@pytest.mark.parametrize("per_seat", [False, True])
def test_info_names_the_opponents_that_really_play(per_seat):
    pool = {"first": Edge(0), "last": BatchEdge(-1), "random": 1}
    agents = pool | {"random": "random"}
    env, met = make("patissier", 3, opponents=[pool] * 2 if per_seat else pool), set()
    for seed in range(30):
        steps = episode(env, seed, limit=8)
        (names,) = {step[-1]["opponents"] for step in steps}
        met.add(names)
        fixed = make("patissier", 3, opponents=[agents[each] for each in names])
        assert_same(without_names(steps), without_names(episode(fixed, seed, limit=8)))
    assert any(one != other for one, other in met) == per_seat
    assert {names[0] for names in met} == set(pool)


def test_draws_follow_the_weights():
    pool = {"never": ("random", 0), "random": 3, "other": "random", "nor this": ("random", 0)}
    _, info = make_vec("petit_four", 2, 4000, opponents=pool).reset(seed=0)
    counts = Counter(info["opponents"])
    assert set(counts) == {("random",), ("other",)}
    assert counts["random",] / 4000 == pytest.approx(0.75, abs=0.025)
    assert np.mean(info["seat"][[each == ("other",) for each in info["opponents"]]]) == (
        pytest.approx(0.5, abs=0.06)
    )


def test_a_series_of_games_depends_on_its_seed_alone():
    pool = {"view": Remembering(0), "batch": BatchEdge(-1), "own": bots.SeededRandom, "random": 1}
    vector = make_vec("petit_four", 3, 5, opponents=[pool, pool])
    run(vector, vector.reset(seed=99)[0], 7)
    results = run(vector, vector.reset(seed=10)[0], 30)
    for row in range(5):
        env = make("petit_four", 3, opponents=[pool, pool])
        observation, info = env.reset(seed=10 + row)
        for observations, rewards, _, _, infos in results:
            observation, reward, ended, _, info = env.step(pick(observation, info["action_mask"]))
            if ended:
                assert infos["final_info"]["opponents"][row] == info["opponents"]
                observation, info = env.reset()
            assert_same((observation, reward), (observations[row], rewards[row]))
            assert infos["opponents"][row] == info["opponents"]


def test_a_seeded_reset_rebuilds_a_batched_member_that_it_does_not_draw():
    class Counting:
        def __init__(self, game, seed):
            self.calls = 0

        def act_batch(self, observations, action_masks):
            self.calls += 1
            return [int(np.flatnonzero(each)[-(self.calls % 7 < 3)]) for each in action_masks]

    env = make_vec("petit_four", 2, 2, opponents={"random": 3, "counting": Counting})
    seed = next(s for s in range(99) if set(env.reset(seed=s)[1]["opponents"]) == {("random",)})
    first, *others = ([step[:2] for step in run(env, env.reset(seed=seed)[0], 40)] for _ in "abc")
    assert_same(others, [first, first])


@every_game
def test_a_game_in_progress_keeps_its_opponents(name):
    env, unchanged = (make(name, 3, opponents=["random", PICKER]) for _ in range(2))
    observation, _ = env.reset(seed=1)
    env.set_opponents(Edge(0))
    steps = play(env, observation, limit=15)
    assert_same(without_names(steps), without_names(episode(unchanged, 1, limit=15)[1:]))
    assert steps[-1][-1]["opponents"] == ("random", PICKER)
    assert_same(episode(env, 2, limit=9), episode(make(name, 3, opponents=Edge(0)), 2, limit=9))


@pytest.mark.parametrize("mode", ["SameStep", "NextStep"])
def test_each_game_of_a_vector_changes_over_as_it_ends(mode):
    env, unchanged = (make_vec("petit_four", 3, 16, autoreset_mode=mode) for _ in range(2))
    observations, _ = env.reset(seed=0)
    expected = run(unchanged, unchanged.reset(seed=0)[0], 12)
    env.set_opponents({"new": Remembering(-1)})
    is_old = np.ones(16, bool)
    for found, before in zip(run(env, observations, 12), expected, strict=True):
        assert_same(found[1][is_old], before[1][is_old])
        has_ended = found[2] & is_old
        is_shown = is_old & ~has_ended if mode == "SameStep" else is_old
        assert list(found[4]["opponents"]) == [("random" if o else "new",) * 2 for o in is_shown]
        is_old &= ~has_ended
    assert not is_old.any()


def test_an_opponent_that_is_swapped_in_sees_whole_histories():
    class Checking(bots.Picker):
        lengths = []  # noqa: RUF012

        def act(self, view):
            self.lengths.append(len(view.history()))
            return super().act(view)

    seen = []
    for first in ("random", PICKER):
        env = make_vec("petit_four", 2, 4, opponents=first, render_mode="ansi")
        env.reset(seed=0)
        env.set_opponents(Checking)
        assert all(env.render())
        Checking.lengths.clear()
        run(env, env.reset()[0], 10)
        seen.append(list(Checking.lengths))
    assert seen[0] == seen[1]
    assert max(seen[0]) > min(seen[0])


def test_an_object_is_copied_when_given_and_a_name_keeps_its_copy():
    agent = Edge(0)
    env = make("patissier", 2, opponents={"old": agent})
    before = episode(env, 3, limit=9)
    agent.place = -1
    env.set_opponents({"old": 1, "new": (agent, 0)})
    assert_same(episode(env, 3, limit=9), before)
    env.set_opponents({"old": agent})
    with pytest.raises(AssertionError):
        assert_same(episode(env, 3, limit=9), before)


def test_opponents_that_have_left_are_freed():
    alive = weakref.WeakSet()

    class Noted(bots.Picker):
        def __init__(self, game, seed):
            alive.add(self)

    env = make_vec("petit_four", 2, 8)
    env.set_opponents(Noted)
    observations, _ = env.reset(seed=0)
    env.set_opponents("random")
    assert len(alive) == 8
    run(env, observations, 10)
    gc.collect()
    assert len(alive) == 0


def test_a_batched_object_with_memory_is_told_its_rows():
    class Told:
        def __init__(self):
            self.begun = set()

        def reset(self):
            self.begun = set()

        def act_batch(self, observations, action_masks, *, game_ids, seats, episode_starts):
            for *key, is_start in zip(game_ids, seats, episode_starts, strict=True):
                assert is_start or tuple(key) in self.begun
                self.begun.add(tuple(key))
            return action_masks.argmax(axis=1)

    told = Told()
    env = make_vec("petit_four", 3, 8, opponents=[{"told": told, "random": 1}] * 2)
    observations = run(env, env.reset(seed=0)[0], 9)[-1][0]
    env.set_opponents([{"random": 1, "told": 2}] * 2)
    assert any("told" in names for names in run(env, observations, 9)[-1][4]["opponents"])
    assert told.begun == set()


def test_a_function_that_returns_one_object_is_warned_of():
    agent = Edge(0)
    with pytest.warns(UserWarning, match="one object for every seat and game"):
        make("petit_four", 3, opponents=lambda game, seed: agent)


@pytest.mark.parametrize("duplicate", [copy.copy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_during_a_change_goes_on_alike(duplicate):
    heuristic = make_agent("heuristic", load("patissier", num_players=2))
    env = make_vec("patissier", 2, 3, opponents={"a": Remembering(0), "b": heuristic})
    observations = run(env, env.reset(seed=0)[0], 3)[-1][0]
    env.set_opponents({"b": 1, "c": BatchEdge(-1)})
    twin = duplicate(env)
    found, expected = (run(each, observations, 80) for each in (twin, env))
    assert_same([step[:3] for step in found], [step[:3] for step in expected])
    assert ("a",) not in list(found[-1][4]["opponents"])


def test_gymnasiums_own_vector_env_can_swap():
    env = gymnasium.make_vec("pastryzoo/PetitFour-v0", 2, vectorization_mode="sync")
    env.call("set_opponents", {"mine": Edge(0)})
    assert list(env.reset(seed=0)[1]["opponents"]) == [("mine",)] * 2


def test_a_solo_game_draws_nobody():
    env = make("sweet_mess", 1, opponents={"a": Edge(0), "random": 1})
    assert env.reset(seed=0)[1]["opponents"] == ()


ONE = Edge(0)


@pytest.mark.parametrize(
    ("opponents", "cause"),
    [
        ({}, "sum above 0"),
        ({"random": 0}, "sum above 0"),
        ({"random": 1e308, "greedy": 1e308}, "finite sum"),
        *(({"random": bad}, "finite number") for bad in (-1, np.nan, np.inf, True)),
        ({"a": ("random", "2")}, "finite number"),
        ({ONE: 1}, "keys must be names"),
        ({"gone": 1}, "unknown petit_four agent 'gone'"),
        ({"a": {"random": 1}}, "must be an agent spec"),
        ({"a": ONE, "b": ONE}, "are one object"),
        ([{"a": ONE}, {"a": "random"}], "two different opponents are named 'a'"),
        ([ONE], "must have length 2"),
        (None, "must be an agent spec"),
        (Edge(threading.Lock()), "Edge cannot be copied"),
        (make_agent("random", load("petit_four", num_players=2)), "was made for"),
    ],
)
def test_a_bad_pool_is_refused_and_changes_nothing(opponents, cause):
    env = make("petit_four", 3, opponents={"kept": Edge(-1)})
    before = episode(env, 0)
    with pytest.raises(ValueError, match=cause):
        env.set_opponents(opponents)
    assert_same(episode(env, 0), before)

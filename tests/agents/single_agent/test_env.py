import copy
import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from pastryzoo.envs import IllegalActionError, load
from pastryzoo.envs.state import history_of
from tests.agents.single_agent import bots
from tests.agents.single_agent.helpers import (
    TABLES,
    assert_same,
    episode,
    every_game,
    every_table,
    make,
    pick,
    play,
)


def reach_an_illegal_action(env):
    """Play on until the learner has one, and return it. Petit Four begins with none."""
    observation, _ = env.reset(seed=1)
    while (mask := env.action_masks()).all() or not mask.any():
        observation = (env.step(pick(observation, mask)) if mask.any() else env.reset())[0]
    return np.argmin(mask)


@every_table
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes(name, num_players):
    check_env(make(name, num_players), skip_render_check=not load(name).parts.drawing)


@every_table
@pytest.mark.bounds
@pytest.mark.parametrize("reward", ["win", "rank", "margin"])
def test_each_step_is_the_learners_decision_and_no_reward_is_lost(name, num_players, reward):
    for seat in range(num_players):
        env = make(name, num_players, reward=reward, seat=seat, illegal="raise")
        start, *steps = episode(env, seed=seat)
        final = env.game_state
        # The same game again, with no environment.
        state, shown = env.game.new_state(seat), []
        for action in history_of(final).moves:
            if state.current_player == seat:
                shown.append((state.observe(seat), state.legal_actions(), state.returns()[seat]))
            state.apply(action)
        shown.append((state.observe(seat), [], state.returns()[seat]))
        assert state.is_over
        assert state.to_dict() == final.to_dict()
        for result, (observation, legal, _) in zip([start, *steps], shown, strict=True):
            assert np.array_equal(result[0], observation)
            assert np.flatnonzero(result[-1]["action_mask"]).tolist() == legal
            assert result[-1]["seat"] == seat
        sums = np.cumsum([step[1] for step in steps])
        assert sums == pytest.approx([total for *_, total in shown[1:]])
        assert steps[-1][-1]["score"] == state.scores()[seat]
        if reward == "win":
            sides = max(num_players, 2)
            assert sums[-1] == pytest.approx((sides * steps[-1][-1]["win_share"] - 1) / (sides - 1))


@every_table
def test_seats_are_drawn_evenly(name, num_players):
    env = make(name, num_players)
    env.reset(seed=0)
    counts = np.bincount([env.reset()[1]["seat"] for _ in range(100 * num_players)])
    assert len(counts) == num_players
    assert counts.min() > 70


@every_table
@pytest.mark.parametrize("opponents", ["random", bots.spec(bots.SeededRandom)])
def test_an_illegal_action_loses_and_leaves_no_trace(name, num_players, opponents):
    env, fresh = (make(name, num_players, opponents=opponents) for _ in range(2))
    episode(env, seed=1, limit=3)
    _, reward, terminated, truncated, info = env.step(reach_an_illegal_action(env))
    assert (reward, terminated, truncated, info["win_share"]) == (-1, True, False, 0)
    assert "is illegal" in info["illegal_action"]
    assert not env.action_masks().any()
    with pytest.raises(ValueError, match="the game is over"):
        env.step(0)
    assert_same(episode(env, seed=2, limit=20), episode(fresh, seed=2, limit=20))


@every_game
def test_a_refused_action_changes_nothing(name):
    env = make(name, 3, illegal="raise")
    illegal = reach_an_illegal_action(env)
    before = env.game_state.to_dict()
    with pytest.raises(IllegalActionError, match="the legal actions are"):
        env.step(illegal)
    for action in (-1, env.game.num_actions, 2**70, 1.0, True, None, "0", [0]):
        with pytest.raises(ValueError, match="an action must be"):
            env.step(action)
    with pytest.raises(ValueError, match="a seed must be"):
        env.reset(seed=-1)
    assert env.game_state.to_dict() == before


@every_game
@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"seat": 3}, "seat must be from 0 to 2"),
        ({"opponents": "randon"}, "did you mean 'random'"),
        ({"opponents": ["random"]}, "must have length 2, not 1"),
        ({"opponents": 3}, "must be an agent spec"),
        ({"illegal": "ignore"}, "unknown value of illegal"),
        ({"rewards": "win"}, "did you mean 'reward'"),
    ],
)
def test_bad_settings_are_named(name, settings, cause):
    with pytest.raises(ValueError, match=cause):
        make(name, 3, **settings)


@every_game
def test_nothing_works_before_a_reset(name):
    env = make(name, 2, render_mode="ansi")
    for use in (lambda: env.step(0), env.action_masks, env.render, lambda: env.game_state):
        with pytest.raises(ValueError, match="call reset"):
            use()


@every_table
@pytest.mark.parametrize("opponents", ["random", bots.spec(bots.SeededRandom)])
def test_a_copy_goes_on_identically_and_independently(name, num_players, opponents):
    env = make(name, num_players, opponents=opponents, reward="margin")
    middle = (len(episode(env, seed=3, limit=20)) - 1) // 2
    observation = episode(env, seed=3, limit=middle)[-1][0]
    runs = [
        (play(each, observation, 20), each.game_state.history(0), episode(each, None, limit=5))
        for each in (copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env)
    ]
    assert_same(runs[0], runs[2])
    assert_same(runs[1], runs[2])


@every_game
def test_what_is_handed_out_is_the_callers_own(name):
    env, twin = make(name, 2), make(name, 2)
    observation, info = env.reset(seed=0)
    state = env.game_state
    state.apply(pick(observation, info["action_mask"]))
    info["action_mask"][:] = 0
    assert_same(play(env, observation, 10), episode(twin, seed=0, limit=10)[1:])


@every_game
def test_deals_and_seats_do_not_depend_on_the_opponents(name):
    runs = []
    for opponents, limit in (("random", 10), (bots.spec(bots.SeededRandom), 2)):
        env = make(name, 3, opponents=opponents)
        runs.append([])
        for seed in (7, None, None, None):
            seat = episode(env, seed, limit)[0][1]["seat"]
            runs[-1].append((history_of(env.game_state).start, seat))
    assert runs[0] == runs[1]
    assert len(set(runs[0])) == 4


@every_game
def test_a_users_agent_has_an_instance_for_each_seat(name):
    listed = bots.spec(bots.Listed)
    size = max(players for game, players in TABLES if game == name)
    env = make(name, size, opponents=[listed, *["random"] * (size - 3), listed])
    bots.Listed.instances.clear()
    seats, deals = [], []
    for seed in (0, None):
        seats.append(episode(env, seed, limit=30)[0][1]["seat"])
        deals.append(history_of(env.game_state).start)
    first, last = bots.Listed.instances
    assert len({first.seed, last.seed, *deals}) == 4
    for bot, place in ((first, 1), (last, size - 1)):
        for seat, turns in zip(seats, bot.games, strict=True):
            assert {viewer for viewer, _ in turns} == {(seat + place) % size}
            assert turns[0][1] < turns[-1][1]


@every_game
@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        (bots.Cheat, "Cheat broke the rules: action"),
        (bots.Mumbler, "Mumbler broke the rules: an action must be an integer"),
    ],
)
def test_an_opponents_mistake_is_not_the_learners(name, bot, cause):
    env = make(name, 2, opponents=bots.spec(bot))
    with pytest.raises(ValueError, match=cause):
        episode(env, seed=0)
    with pytest.raises(ValueError, match="call reset"):
        env.step(0)


@every_game
def test_rendering_shows_what_the_learner_knows(name, capsys):
    env = make(name, 3, seat=1, render_mode="ansi")
    episode(env, seed=0, limit=2)
    assert env.render() == env.game_state.to_text(1)
    assert capsys.readouterr().out == ""
    episode(make(name, 3, seat=1, render_mode="human"), seed=0, limit=2)
    assert capsys.readouterr().out.endswith(env.render() + "\n\n")


def test_a_shallow_copy_is_independent_too():
    env, twin = make("patissier", 2), make("patissier", 2)
    observation = env.reset(seed=0)[0]
    play(copy.copy(env), observation, 5)
    assert_same(play(env, observation, 5), episode(twin, seed=0, limit=5)[1:])


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy])
def test_copies_agree_on_their_deals_only_after_a_reset(clone):
    env = make("patissier", 2)

    def deals():
        copies = [clone(env) for _ in range(8)]
        return {each.reset() and history_of(each.game_state).start for each in copies}

    assert len(deals()) == 8
    env.reset()
    assert len(deals()) == 1

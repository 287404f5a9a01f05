"""Bad input gets an error that names the cause, and changes nothing."""

import re

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.envs import IllegalActionError, load
from tests.support.sampling import after, games, mid_game, positions, record

pytestmark = pytest.mark.bounds

NOT_INTEGERS = [1.0, 0.5, float("nan"), "0", None, True, np.True_, np.float32(0), [0], np.zeros(2)]


def out_of_range(game):
    return [-1, -2, game.num_actions, 64 * 64, 2**31, 2**63, -(2**63), 10**30]


def illegal_action(state):
    """None where every action is legal, as can be in a small game."""
    return min(set(range(state.game.num_actions)) - set(state.legal_actions()), default=None)


def play_until_an_action_is_illegal(env):
    while illegal_action(env.game_state) is None:
        env.step(env.game_state.legal_actions()[-1])


def test_an_illegal_action_is_named_with_the_legal_ones(case):
    game = case.game
    in_play = [state for state in positions(case) if not state.is_over]
    states = [state for state in in_play if illegal_action(state) is not None]
    assert states
    for state in states:
        before, action = state.to_dict(), illegal_action(state)
        with pytest.raises(IllegalActionError) as error:
            state.apply(action)
        for named in (action, *state.legal_actions()):
            assert f"{named} ({game.action_name(named)})" in str(error.value)
        assert state.to_dict() == before


def test_every_action_outside_the_mask_is_refused(one_case):
    state, _ = mid_game(one_case)
    before = record(state)
    for action in set(range(state.game.num_actions)) - set(state.legal_actions()):
        with pytest.raises(IllegalActionError):
            state.apply(action)
    assert record(state) == before


def test_what_is_no_action_is_refused_by_a_state_and_both_envs(one_case):
    state, envs = one_case.game.new_state(0), [one_case.env(), one_case.raw_env()]
    before = state.to_dict()
    for env in envs:
        env.reset(seed=0)
    for move in (state.apply, *(env.step for env in envs)):
        for action in NOT_INTEGERS:
            with pytest.raises(ValueError, match="must be an integer"):
                move(action)
        for action in out_of_range(state.game):
            with pytest.raises(ValueError, match=f"{action} is out of range"):
                move(action)
    assert [each.to_dict() for each in (state, *(env.game_state for env in envs))] == [before] * 3


def test_numpy_integers_are_actions(one_case):
    seed, moves = games(one_case)[0]
    expected = after(one_case.game.new_state(seed), moves[:5]).to_dict()
    for kind in (np.int16, np.uint64, np.array):
        state = after(one_case.game.new_state(np.uint64(seed)), map(kind, moves[:5]))
        assert state.to_dict() == expected


def test_in_env_an_illegal_move_loses_and_leaves_the_next_game_alone(case):
    env, fresh = case.env(), case.env()
    env.reset(seed=0)
    play_until_an_action_is_illegal(env)
    offender = env.agent_selection
    env.step(illegal_action(env.game_state))
    rewards = {}
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, _, info = env.last()
        assert terminated
        assert not seen["action_mask"].any()
        assert info["offender"] == offender
        assert "illegal" in info["illegal_action"]
        env.step(None)
    assert rewards == {agent: -(agent == offender) for agent in env.possible_agents}

    seed, moves = games(case)[0]
    env.reset(seed=seed)
    fresh.reset(seed=seed)
    for action in moves[:20]:
        np.testing.assert_equal(env.last(), fresh.last())
        assert (env.agents, env.rewards, env.infos) == (fresh.agents, fresh.rewards, fresh.infos)
        env.step(action)
        fresh.step(action)


def test_in_raw_env_an_illegal_move_is_an_error(one_case):
    env = one_case.raw_env()
    env.reset(seed=0)
    play_until_an_action_is_illegal(env)
    before = env.last()
    with pytest.raises(IllegalActionError):
        env.step(illegal_action(env.game_state))
    np.testing.assert_equal(env.last(), before)


def test_one_bad_row_stops_the_whole_batch(one_case):
    batch = one_case.game.batch(3, seed=0)
    batch.reset()
    while illegal_action(batch.state(2)) is None:
        batch.step(batch.random_actions())
    good, before = batch.random_actions().tolist(), [record(batch.state(row)) for row in range(3)]
    illegal = illegal_action(batch.state(2))
    for bad in [illegal, *out_of_range(batch.game), *NOT_INTEGERS]:
        with pytest.raises(ValueError, match="game 2 of the batch"):
            batch.step([*good[:2], bad])
    for bad in (illegal, -1, batch.game.num_actions, 2**62):
        with pytest.raises(ValueError, match="game 2 of the batch"):
            batch.step(np.array([*good[:2], bad]))
    for actions in (np.array(good, float), np.ones(3, bool), np.array(["0"] * 3)):
        with pytest.raises(ValueError, match="must be an integer"):
            batch.step(actions)
    for actions in (good[:2], good * 2, [good], np.array([good]).T, 0, None, []):
        with pytest.raises(ValueError, match="3 games need one action each"):
            batch.step(actions)
    assert [record(batch.state(row)) for row in range(3)] == before


def test_a_batch_takes_any_array_of_integers(one_case):
    batch = one_case.game.batch(3, seed=0)
    batch.reset()
    actions = batch.random_actions()
    expected = batch.step(actions)
    frozen = np.frombuffer(actions.tobytes(), np.int64)
    for form in (actions.astype(np.uint16), actions.astype(">i4"), actions.repeat(2)[::2], frozen):
        batch.reset(seed=0)
        np.testing.assert_equal(tuple(batch.step(form)), tuple(expected))


def test_nothing_works_before_reset(one_case):
    env, batch = one_case.env(), one_case.game.batch(2, seed=0)
    for use in (
        lambda: env.step(0),
        lambda: env.observe("player_0"),
        lambda: batch.step([0, 0]),
        lambda: batch.state(0),
        *(env.last, env.state, env.render, env.agent_iter, batch.random_actions),
    ):
        with pytest.raises(ValueError, match=r"call reset\(\)"):
            use()
    with pytest.raises(AttributeError, match="before reset"):
        env.agent_selection  # noqa: B018


def test_no_move_is_made_after_the_end(one_case):
    env, (seed, moves) = one_case.env(), games(one_case)[0]
    env.reset(seed=seed)
    for action in moves:
        env.step(action)
    with pytest.raises(ValueError, match="the game is over"):
        env.game_state.apply(0)
    with pytest.raises(ValueError, match="None"):
        env.step(0)
    for _ in env.agent_iter():
        env.step(None)
    for use in (lambda: env.step(None), env.last):
        with pytest.raises(ValueError, match="the game is over"):
            use()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"num_players": count}, "num_players") for count in (0, 5, -1, 2.5, True, None, "x")),
        ({"num_player": 2}, "did you mean 'num_players'"),
        ({"reward": "points"}, "reward"),
    ],
)
def test_a_bad_option_is_named(one_case, options, cause):
    for make in (lambda **given: load(one_case.name, **given), one_case.module.env):
        with pytest.raises(ValueError, match=cause) as error:
            make(**options)
        assert "\n" not in str(error.value)


def test_an_unknown_name_is_refused(one_case):
    game, env = one_case.game, one_case.env()
    env.reset(seed=0)
    for use, cause in [
        (lambda: load(game.name[:-1]), f"did you mean '{game.name}'"),
        (lambda: load(None), "unknown game"),
        (lambda: make_agent("randon", game), "did you mean 'random'"),
        (lambda: make_agent("random:depth=1", game), "unknown random setting 'depth'"),
        (lambda: game.parse_action("dance"), "unknown action 'dance'"),
        (lambda: game.parse_action([]), "unknown action"),
        (lambda: game.action_name(-1), "an action must be from 0"),
        (lambda: game.action_name(game.num_actions), "an action must be from 0"),
        (lambda: one_case.env(render_mode="film"), "unknown render_mode 'film'"),
        (lambda: one_case.env(illegal="ignore"), "unknown value of illegal"),
        (lambda: env.observe("player_9"), "unknown agent 'player_9'"),
        (lambda: env.action_space(0), "unknown agent 0"),
    ]:
        with pytest.raises(ValueError, match=re.escape(cause)):
            use()


def test_a_bad_seat_is_refused(case):
    state = case.game.new_state(0)
    for use in (state.observe, state.view, state.resample, state.to_dict, state.to_text):
        for seat in (-1, case.game.num_players, 1.0, "0", True):
            with pytest.raises(ValueError, match="a seat must be"):
                use(seat)


@pytest.mark.parametrize("seed", [-1, 2**64, 1.5, "1", b"12", True])
def test_a_bad_seed_is_refused(one_case, seed):
    game, env = one_case.game, one_case.env()
    env.reset(seed=0)
    for use in (
        game.new_state,
        env.reset,
        env.game_state.view(0).resample,
        lambda seed: game.batch(2, seed),
        lambda seed: game.batch(2, [0, seed]),
        lambda seed: make_agent("random", game, seed),
    ):
        with pytest.raises(ValueError, match="a seed must be"):
            use(seed)
    assert record(env.game_state) == record(game.new_state(0))


def test_bad_settings_of_a_batch_are_refused(one_case):
    game, batch = one_case.game, one_case.game.batch(2, seed=0)
    batch.reset()
    for use, cause in [
        (lambda: game.batch(0), "the number of games must be at least 1"),
        (lambda: game.batch(2.0), "the number of games must be an integer"),
        (lambda: game.batch(2, threads=0), "threads must be at least 1"),
        (lambda: game.batch(2, [1, 2, 3]), "2 games need as many seeds"),
        (lambda: batch.state(2), "index must be from 0 to 1"),
        (lambda: batch.state(-1), "index must be from 0 to 1"),
    ]:
        with pytest.raises(ValueError, match=cause):
            use()


def test_a_dictionary_of_the_wrong_kind_is_refused(one_case):
    game, state = one_case.game, one_case.game.new_state(0)
    data = state.to_dict()
    other = load(game.name, num_players=2 if game.num_players != 2 else 3)
    for wrong, cause in [
        (None, "must be a dictionary"),
        ("{}", "must be a dictionary"),
        ({}, "format"),
        (state.to_dict(0), "one seat's view"),
        (data | {"format": 2}, "its format is 2"),
        (data | {"game": "chess"}, "its game is 'chess'"),
        (data | {"version": 99}, "its version is 99"),
        (data | {"extra": 1}, "extra"),
        (other.new_state(0).to_dict(), "state"),
    ]:
        with pytest.raises(ValueError, match=cause):
            game.state_from_dict(wrong)

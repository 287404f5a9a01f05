"""State, AEC and batch play the same game and pay the same rewards."""

import numpy as np
import pytest

from tests.support.sampling import after, games, record


def rank_returns(returns):
    """From the definition: +1 for each seat beaten and -1 for each that is ahead, averaged."""
    return [np.sign(own - np.array(returns)).sum() / (len(returns) - 1) for own in returns]


@pytest.mark.parametrize("reward", ["win", "rank", "margin"])
def test_batch_equals_aec_move_for_move_and_no_reward_is_lost(case, reward):
    env, (seed, moves) = case.env(reward=reward), games(case)[0]
    batch = env.game.batch(1, [seed], auto_reset=False)
    env.reset(seed=seed)
    step, agents = batch.reset(), env.possible_agents
    paid, by_batch, by_last = [], [], dict.fromkeys(agents, 0.0)
    for action in moves:
        seen, earned, terminated, truncated, info = env.last()
        by_last[env.agent_selection] += earned
        assert (terminated, truncated, info, step.done[0]) == (False, False, {}, False)
        assert env.agent_selection == agents[step.player[0]]
        assert seen["observation"].tobytes() == step.observation.tobytes()
        assert seen["action_mask"].tobytes() == step.action_mask.tobytes()
        env.step(action)
        step = batch.step([action])
        paid.append(list(env.rewards.values()))
        by_batch.append(step.rewards[0])

    state = env.game_state
    assert step.done[0]
    assert step.final_scores[0].tolist() == state.scores()
    assert record(batch.state(0)) == record(state)
    for agent in env.agent_iter():
        seen, earned, terminated, truncated, info = env.last()
        by_last[agent] += earned
        assert terminated
        assert not truncated
        assert not seen["action_mask"].any()
        assert info["score"] == state.scores()[agents.index(agent)]
        env.step(None)
        assert not any(env.rewards.values())
    np.testing.assert_allclose(paid, by_batch, atol=1e-6)
    assert np.sum(paid, axis=0) == pytest.approx(state.returns())
    assert list(by_last.values()) == pytest.approx(state.returns())
    assert reward == "margin" or not np.any(paid[:-1])


def test_returns_follow_from_the_scores(case):
    by_reward = [case.load(reward=reward) for reward in ("win", "rank", "margin")]
    seats = case.game.num_players
    for seed, moves in games(case)[:2]:
        ends = [after(game.new_state(seed), moves) for game in by_reward]
        win, rank, margin = (np.array(state.returns()) for state in ends)
        scores = np.array(ends[0].scores())
        if seats == 1:
            assert win[0] in (-1, 0, 1)
            assert rank[0] == win[0]
            assert margin[0] * win[0] >= 0
            continue
        winners = rank == rank.max()
        assert win == pytest.approx((seats * winners / winners.sum() - 1) / (seats - 1))
        assert rank == pytest.approx(rank_returns(rank))
        assert np.all(np.greater.outer(rank, rank) >= np.greater.outer(scores, scores))
        lead = scores - (scores.sum() - scores) / (seats - 1)
        assert margin * case.game.engine.rules.MARGIN_UNIT == pytest.approx(lead)


def test_a_finished_game_restarts_at_once_on_a_real_decision(case):
    (seed, moves), game = games(case)[0], case.game
    batch, env = game.batch(1, [seed]), case.env()
    batch.reset()
    for action in moves:
        step = batch.step([action])
    ended = after(game.new_state(seed), moves)
    assert step.done[0]
    assert step.final_scores[0].tolist() == ended.scores()
    assert step.rewards[0] == pytest.approx(ended.returns())

    fresh = game.new_state(int(batch.seeds[0]))
    assert batch.seeds[0] != seed
    assert step.player[0] == fresh.current_player
    assert np.array_equal(step.observation[0], fresh.observe(fresh.current_player))
    assert np.flatnonzero(step.action_mask[0]).tolist() == fresh.legal_actions()
    env.reset(seed=seed)
    env.reset()
    assert record(env.game_state) == record(fresh) == record(batch.state(0))
    step = batch.step(batch.random_actions())
    assert not step.done[0]
    assert not step.final_scores.any()


def test_without_auto_reset_a_finished_game_stays_over(one_case):
    (seed, moves), (other_seed, other_moves) = games(one_case)[0], games(one_case)[-1]
    if len(moves) == len(other_moves):
        pytest.skip("no game ends before another")
    batch = one_case.load(reward="margin").batch(2, [seed, other_seed], auto_reset=False)
    batch.reset()
    for pair in zip(moves, other_moves, strict=False):
        last = batch.step(pair)
    assert last.done.tolist() == [True, False]
    assert batch.random_actions()[0] == -1
    step = batch.step([0, other_moves[len(moves)]])
    assert (step.done[0], step.player[0]) == (True, -1)
    assert not step.rewards[0].any()
    assert not step.action_mask[0].any()
    assert np.array_equal(step.final_scores[0], last.final_scores[0])


def test_games_in_a_batch_do_not_affect_each_other(case):
    played = games(case)
    batch = case.game.batch(len(played), [seed for seed, _ in played])
    batch.reset()
    count = min(len(played[0].moves) - 1, 100)
    for actions in zip(*(moves[:count] for _, moves in played), strict=True):
        step = batch.step(actions)
    for row, (seed, moves) in enumerate(played):
        alone = after(case.game.new_state(seed), moves[:count])
        assert record(batch.state(row)) == record(alone)
        assert np.array_equal(step.observation[row], alone.observe(alone.current_player))

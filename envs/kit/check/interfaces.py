"""Checks that a `State`, the AEC environment and a `Batch` play the same game."""

from typing import Any

import numpy as np

from pastryzoo.envs.aec import GameEnv
from pastryzoo.envs.core.kernels import REWARDS
from pastryzoo.envs.kit.check.harness import Harness, after, expect, record


def make_env(harness: Harness, **changes: Any) -> GameEnv:
    env = GameEnv(harness.game.versioned_name, **dict(harness.game._options) | changes)
    # The game under test may be a subclass of the one that is registered.
    env.game = harness.load(**changes)
    return env


def state_env_and_batch_agree(harness: Harness) -> None:
    for reward in REWARDS:
        for seed, moves in harness.games[: harness.effort]:
            harness.trace([f"with reward={reward!r}, new_state({seed})"])
            _play_side_by_side(harness, make_env(harness, reward=reward), seed, moves)


def _play_side_by_side(harness: Harness, env: GameEnv, seed: int, moves: list[int]) -> None:
    state, batch = env.game.new_state(seed), env.game.batch(1, [seed], auto_reset=False)
    env.reset(seed=seed)
    step, agents = batch.reset(), env.possible_agents
    paid, by_batch, by_last = [], [], dict.fromkeys(agents, 0.0)
    for action in moves:
        agent, (seen, earned, *ending) = env.agent_selection, env.last()
        by_last[agent] += earned
        expect([*ending, step.done[0]] == [False, False, {}, False], "one of them ends early")
        players = {agents.index(agent), int(step.player[0]), state.current_player}
        expect(len(players) == 1, "they disagree on who is to move")
        for name in ("observation", "action_mask"):
            is_same = seen and seen[name].tobytes() == getattr(step, name).tobytes()
            expect(is_same, f"the env and the batch give another {name}")
        harness.apply(state, action)
        env.step(action)
        step = batch.step([action])
        paid.append(list(env.rewards.values()))
        by_batch.append(step.rewards[0])

    is_same = record(batch.state(0)) == record(env.game_state) == record(state)
    expect(is_same and step.done[0], "they end in different positions")
    expect(step.final_scores[0].tolist() == state.scores(), "the batch gives other scores")
    for agent in env.agent_iter():
        seen, earned, terminated, truncated, info = env.last()
        by_last[agent] += earned
        has_ended = terminated and not truncated and seen and not seen["action_mask"].any()
        expect(has_ended, f"the env does not end the game for {agent}")
        expect(info["score"] == state.scores()[agents.index(agent)], "the env gives other scores")
        env.step(None)
        expect(not any(env.rewards.values()), "the env pays a reward after the end")
    expect(np.allclose(paid, by_batch, 1e-7, 1e-6), "the env and the batch pay other rewards")
    for total in (np.sum(paid, axis=0), list(by_last.values())):
        fault = f"the rewards add up to {total}, but returns() is {state.returns()}"
        expect(np.allclose(total, state.returns(), 1e-6, 1e-12), fault)
    is_dense = env.game.options["reward"] == "margin"
    expect(is_dense or not np.any(paid[:-1]), "a reward is paid before the end")


def finished_games_restart(harness: Harness) -> None:
    game, (seed, moves) = harness.game, harness.shortest_game()
    batch, env, ended = game.batch(1, [seed]), make_env(harness), harness.start(seed, moves)
    step = batch.reset()
    for action in moves:
        step = batch.step([action])
    is_told = step.done[0] and step.final_scores[0].tolist() == ended.scores()
    expect(is_told and np.allclose(step.rewards[0], ended.returns(), 1e-6), "the ending is lost")

    fresh = game.new_state(int(batch.seeds[0]))
    env.reset(seed=seed)
    env.reset()
    is_same = record(env.game_state) == record(batch.state(0)) == record(fresh)
    expect(is_same and batch.seeds[0] != seed, "the next game is not a new deal from its seed")
    expect(
        step.player[0] == fresh.current_player
        and np.array_equal(step.observation[0], fresh.observe(fresh.current_player))
        and np.flatnonzero(step.action_mask[0]).tolist() == fresh.legal_actions(),
        "after a restart, the batch does not show the new game's first decision",
    )
    actions = batch.random_actions()
    step, is_over = batch.step(actions), after(fresh, actions.tolist()).is_over
    is_cleared = is_over or not (step.done[0] or step.final_scores.any())
    expect(is_cleared, "the batch still shows the last game's ending")


def games_in_a_batch_are_independent(harness: Harness) -> None:
    games, count = harness.games, min(len(harness.games[0].moves) - 1, 100)
    batch = harness.game.batch(len(games), [seed for seed, _ in games])
    harness.trace([f"a batch with the seeds {batch.seeds.tolist()}"])
    step = batch.reset()
    for actions in zip(*(moves[:count] for _, moves in games), strict=True):
        step = batch.step(actions)
    for row, (seed, moves) in enumerate(games):
        alone = harness.start(seed, moves[:count])
        expect(
            record(batch.state(row)) == record(alone)
            and np.array_equal(step.observation[row], alone.observe(alone.current_player)),
            f"as game {row} of a batch, this game differs from the same game played alone",
        )


CHECKS = (state_env_and_batch_agree, finished_games_restart, games_in_a_batch_are_independent)

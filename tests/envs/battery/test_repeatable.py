"""One seed gives one result: in copies, in other processes, and with any number of threads."""

import copy
import hashlib
import json
import multiprocessing
import os
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.envs import GAMES
from tests.support.cases import CASES
from tests.support.paths import ROOT
from tests.support.sampling import after, games, mid_game, record, without_history

COPIERS = [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))]


def run_batch(batch, steps, digest=None):
    digest = digest or hashlib.sha256()
    for _ in range(steps):
        for array in batch.step(batch.random_actions()):
            digest.update(array[::7].tobytes())
    return digest.hexdigest()


def started(game, num_games, seed=1, **settings):
    batch = game.batch(num_games, seed, **settings)
    batch.reset()
    return batch


def test_a_copied_env_goes_on_alike_and_alone(case):
    def go_on(env):
        seen = []
        for action in moves[20:40]:
            env.step(action)
            observation, *rest = env.last()
            seen.append((env.agent_selection, observation["observation"].tobytes(), rest))
        env.reset()
        return seen, record(env.game_state)

    env, (seed, moves) = case.env(reward="margin"), games(case)[0]
    env.reset(seed=seed)
    for action in moves[:20]:
        env.step(action)
    assert [go_on(copier(env)) for copier in COPIERS] == [go_on(env)] * len(COPIERS)


@pytest.mark.parametrize("reuses_arrays", [False, True])
def test_a_copied_batch_goes_on_alike_and_alone(one_case, reuses_arrays):
    batch = started(one_case.game, 8, copy=not reuses_arrays)
    run_batch(batch, 20)
    kernel = one_case.game.engine.kernels.step
    compiled_for = list(kernel.signatures)
    assert [run_batch(copier(batch), 20) for copier in COPIERS] == [run_batch(batch, 20)] * 2
    assert kernel.signatures == compiled_for


def test_what_was_handed_out_survives_later_steps(case):
    env, (seed, moves) = case.env(reward="margin"), games(case)[0]
    batch = env.game.batch(1, [seed])
    env.reset(seed=seed)
    kept = [batch.reset(), env.last(), env.state(), env.game_state.observe(0), batch.seeds]
    kept += [batch.random_actions(), batch.step(moves[:1]), batch.state(0)]
    before = pickle.dumps(kept)
    env.step(moves[0])
    for action in moves[1:20]:
        env.step(action)
        env.last()
        batch.step([action])
        batch.random_actions()
    batch.reset()
    env.reset()
    assert pickle.dumps(kept) == before


def test_reused_arrays_hold_what_fresh_ones_do(case):
    fresh, reused = started(case.game, 8), started(case.game, 8, copy=False)
    assert run_batch(reused, 50) == run_batch(fresh, 50)
    first, expected = reused.reset(), fresh.reset()
    assert all(map(np.array_equal, first, expected))
    assert reused.step(reused.random_actions()).observation is first.observation


def test_a_used_env_or_batch_reseeds_like_a_new_one(case):
    env, batch, (seed, moves) = case.env(), started(case.game, 4, seed=9), games(case)[0]
    env.reset(seed=seed)
    for action in moves[:20]:
        env.step(action)
    env.reset(seed=1)
    assert env.game_state.to_dict() == case.game.new_state(1).to_dict()
    run_batch(batch, 20)
    batch.reset(seed=1)
    assert run_batch(batch, 20) == run_batch(started(case.game, 4, seed=1), 20)


def test_seeds_give_different_deals_and_no_seed_an_unforeseeable_one(case):
    states = [case.game.new_state(seed) for seed in (0, 1, 2**32, 2**64 - 1, None, None)]
    assert len({record(state) for state in states}) == len(states)
    assert len({state.to_text(0) for state in states}) > 1
    assert len(set(started(case.game, 64).seeds)) == 64
    assert started(case.game, 64).seeds[:4].tolist() == started(case.game, 4).seeds.tolist()


def test_deals_do_not_depend_on_any_other_randomness(case):
    seed, moves = games(case)[0]
    # Never the last move, on which the batch would deal again.
    moves = moves[:-1][:40]
    state, agent = case.game.new_state(seed), make_agent("random", case.game)
    batch = started(case.game, 1, [seed])
    global_states = pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002
    for action in moves:
        sample = state.resample(state.current_player)
        sample.apply(agent.act(state.view(state.current_player)))
        batch.random_actions()
        batch.step([action])
        state.apply(action)
    undisturbed = after(case.game.new_state(seed), moves)
    assert record(state) == record(batch.state(0)) == record(undisturbed)
    assert pickle.dumps((random.getstate(), np.random.get_state())) == global_states  # noqa: NPY002


def test_results_do_not_depend_on_threads(case):
    game = case.load(reward="margin")
    batches = [started(game, 1537, threads=threads, copy=False) for threads in (1, 3)]
    assert run_batch(batches[0], 6) == run_batch(batches[1], 6)


def test_threads_agree_across_the_ends_of_games(one_case):
    seed, moves = games(one_case)[0]
    results = []
    for threads in (1, 2):
        batch = started(one_case.game, 1024, [seed] * 1024, threads=threads, copy=False)
        for action in moves:
            step = batch.step(np.full(1024, action))
        assert step.done.all()
        results.append((step.rewards.tobytes(), run_batch(batch, 3)))
    assert results[0] == results[1]


def fingerprint(state):
    """Runs in other processes too. The batch is large enough to need the pool of threads."""
    digest = hashlib.sha256(json.dumps(state.resample(0, seed=1).to_dict()).encode())
    digest.update(json.dumps(state.game.new_state(2).to_dict()).encode())
    return run_batch(started(state.game, 1024, threads=2), 2, digest)


@pytest.fixture(scope="module")
def fingerprints():
    states = [without_history(mid_game(case)[0]) for case in CASES]
    return states, [fingerprint(state) for state in states]


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_every_start_method_gives_the_same_results(fingerprints, method):
    states, expected = fingerprints
    with multiprocessing.get_context(method).Pool(1) as pool:
        # The limit only turns a hang into a failure.
        assert pool.map_async(fingerprint, states).get(timeout=600) == expected


LOAD_EACH_IN_A_FORK = """
import os, sys
from pastryzoo.envs import GAMES, load

for name in GAMES:
    if os.fork() == 0:
        load(name).new_state(0)
        print(*(each for each in GAMES if f"pastryzoo.envs.{each}" in sys.modules), flush=True)
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_one_game_imports_no_other():
    command = [sys.executable, "-c", LOAD_EACH_IN_A_FORK]
    assert subprocess.check_output(command, cwd=ROOT, text=True).splitlines() == list(GAMES)

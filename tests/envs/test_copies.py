"""Copies of a batch and of an environment."""

import copy
import pickle

import numpy as np
import pytest

from pastryzoo.envs import load, patissier_v0

each_way = pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda item: pickle.loads(pickle.dumps(item))],
    ids=["copy", "deepcopy", "pickle"],
)


def next_deal(item):
    item.reset()
    return str((item.state(0) if hasattr(item, "seeds") else item.game_state).to_dict())


@each_way
@pytest.mark.parametrize("make", [patissier_v0.env, lambda: load("patissier").batch(2)])
def test_copies_deal_their_own_games_until_the_first_reset(make, duplicate):
    original = make()
    assert len({next_deal(duplicate(original)) for _ in range(8)}) == 8
    original.reset()
    assert len({next_deal(duplicate(original)) for _ in range(8)} | {next_deal(original)}) == 1


@each_way
def test_copies_of_a_seeded_batch_agree_before_any_reset(duplicate):
    batch = load("patissier").batch(2, seed=0)
    assert next_deal(duplicate(batch)) == next_deal(batch)


def test_a_shallow_copy_of_a_batch_is_independent():
    batch = load("patissier").batch(2, seed=0, copy=False)
    step = batch.reset()
    shown, before, twin = step.observation.copy(), batch.state(0).to_dict(), copy.copy(batch)
    moved = twin.step(twin.random_actions())
    assert batch.state(0).to_dict() == before
    assert np.array_equal(step.observation, shown)
    assert np.array_equal(batch.step(batch.random_actions()).observation, moved.observation)


def test_a_shallow_copy_of_an_env_is_independent():
    env = patissier_v0.env()
    env.reset(seed=0)
    before, twin = env.game_state.to_dict(), copy.copy(env)
    twin.step(0)
    assert env.game_state.to_dict() == before != twin.game_state.to_dict()

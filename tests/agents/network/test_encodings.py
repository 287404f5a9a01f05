"""What networks are shown. Released weights rely on every bit of it."""

import numpy as np
import pytest

from pastryzoo.agents.network.decisions import Decisions
from pastryzoo.agents.network.terms import MOST_TERMS
from pastryzoo.envs import load
from pastryzoo.envs.batch import tables_of
from tests.support.networks import own_encoding

MODULES = {"hands": True, "super_leftovers": True, "bench_benefits": True}
GAMES = {
    "patissier 2": ("patissier", {"num_players": 2}),
    "patissier 4": ("patissier", {"recall": "table", "sudden_decline": "most"}),
    "sweet_mess 1": ("sweet_mess", {"num_players": 1}),
    "sweet_mess 4": ("sweet_mess", MODULES),
}
SUMS = {
    "patissier 2": (-5616.606, -3422.809),
    "patissier 4": (2951.043, -3868.455),
    "sweet_mess 1": (11184.571, 450.877),
    "sweet_mess 4": (-8315.915, -140.639),
}


def contents(decisions):
    inputs, legal, first_terms, terms = decisions.arrays
    count = decisions.count
    return inputs[:count], legal[:count], first_terms[: count + 1], terms[: first_terms[count]]


def played(label):
    """Random games, encoded from their tables and from what an env hands out."""
    game = load(GAMES[label][0], **GAMES[label][1])
    direct, observed = (Decisions(game, own_encoding(game)) for _ in range(2))
    batch, masks = game.batch(16, seed=0), []
    step = batch.reset()
    for _ in range(400):
        direct.add_tables(tables_of(batch), np.arange(16))
        observed.add_observations(step.observation, step.action_mask)
        masks.append(step.action_mask)
        step = batch.step(batch.random_actions())
    return contents(direct), contents(observed), np.concatenate(masks)


def sums(inputs, terms):
    weights = np.cos(np.arange(inputs.shape[1]))
    facts = terms["value"] * np.cos(terms["output"] * 1.0) * np.cos(terms["action"] * 1.0)
    return float((inputs @ weights).sum()), float(facts.sum())


@pytest.mark.parametrize("label", GAMES)
def test_an_encoding_is_of_the_observation_alone_and_never_changes(label):
    direct, observed, masks = played(label)
    for found, wanted in zip(observed, direct, strict=True):
        assert found.tobytes() == wanted.tobytes()
    inputs, _, first_terms, terms = direct
    rows = np.repeat(np.arange(len(masks)), np.diff(first_terms))
    assert masks[rows, terms["action"]].all()
    assert sums(inputs, terms) == pytest.approx(SUMS[label], abs=0.01)


@pytest.mark.bounds
@pytest.mark.parametrize("name", ["patissier", "sweet_mess"])
def test_any_observation_is_safe_with_any_action(name):
    game, generator = load(name), np.random.default_rng(0)
    encoding, high = own_encoding(game), game.observation_high
    shape = (600, game.observation_size)
    noise = generator.random(shape) ** generator.choice([0.3, 1, 8], (600, 1)) * high
    noise *= generator.random(shape) < generator.random((600, 1))
    odd = np.outer([0, 1, -1, 5, np.nan, np.inf], high)
    decisions = Decisions(game, encoding)
    decisions.add_observations(np.vstack([noise, odd]).astype(np.float32), None)
    inputs, _, first_terms, terms = contents(decisions)
    assert np.isfinite(inputs).all()
    assert np.isfinite(terms["value"]).all()
    assert 0 <= terms["output"].min() <= terms["output"].max() < encoding.outputs
    assert np.diff(first_terms).max() < MOST_TERMS - 1

"""What the trainer learns from: advantages, rewards, and the rows of its minibatches."""

import numpy as np
import pytest
import torch

from pastryzoo.training.config import make_config
from pastryzoo.training.inputs import read_inputs
from pastryzoo.training.policy import export, run_layers
from pastryzoo.training.ppo import update
from pastryzoo.training.ppo.kernels import Transition, estimate_advantages
from pastryzoo.training.ppo.update import LeaguePPO
from tests.training.modules import Small


@pytest.mark.bounds
def test_advantages_follow_each_seats_own_decisions():
    # A three-player game. Seat 1 decides twice running, and all earn on the others' moves too.
    #        seat  earned before  value
    trace = [
        (0, 0.0, 0.5),
        (1, 0.0, -0.25),
        (1, 1.0, -1.0),
        (2, -0.5, 0.25),
        (0, -0.5, 2.0),
        (2, -1.0, 0.0),
    ]
    totals = np.array([2.0, 0.5, -2.5])
    # With lambda = 1/2, an advantage is reward + next value - value + half the next advantage.
    # Seat 0: last (2 + 0.5) - 2 = 0.5;      first -0.5 + 2 - 0.5 + 0.25 = 1.25
    # Seat 1: last (0.5 - 1) + 1 = 0.5;      first 1 - 1 + 0.25 + 0.25 = 0.5
    # Seat 2: last (-2.5 + 1) - 0 = -1.5;    first -0.5 + 0 - 0.25 - 0.75 = -1.5
    transitions = np.zeros(len(trace), Transition.dtype)
    transitions["trajectory"], transitions["earned"], transitions["value"] = zip(
        *trace, strict=True
    )
    estimate_advantages(transitions, totals, np.zeros(3), 0.5)
    assert transitions["advantage"].tolist() == [1.25, 0.5, 0.5, -1.5, 0.5, -1.5]


def collected(name, players, **settings):
    settings = {"num_players": players, "games": 12, "imitation": 0, "threads": 2} | settings
    config = make_config(name, None, settings)
    model = LeaguePPO(config, read_inputs(config))
    with torch.no_grad():
        # A new policy is almost uniform, which would hide a mistake in its logits.
        if not config.has_module:
            model.policy.action_net.weight.mul_(40)
    model.league.play(export(model.policy, model.game), model.league.pool, 0, is_imitating=False)
    return model


@pytest.mark.parametrize(
    ("name", "players", "policy"),
    [
        ("patissier", 3, "encoded"),
        ("patissier", 2, "MlpPolicy"),
        ("sweet_mess", 4, "encoded"),
        ("sweet_mess", 2, Small),
    ],
)
def test_the_ratio_is_one_before_the_first_update(name, players, policy):
    model, rows = collected(name, players, policy=policy), 0
    total = len(model.league.rollout)
    for picked in model.minibatches(np.random.default_rng(0), total):
        minibatch = model.league.rollout.minibatch(picked, model.device)
        logits = minibatch.encoded.logits(run_layers(model.policy, minibatch.encoded.inputs)[0])
        chosen = logits.log_softmax(1).gather(1, minibatch.ranks[:, None])[:, 0]
        torch.testing.assert_close(chosen, minibatch.old_log_probs, atol=1e-4, rtol=0)
        assert ((minibatch.encoded.mask_logits == 0).sum(1) >= 2).all(), (
            "every row is a real decision"
        )
        assert chosen.std() > 0.1
        rows += len(chosen)
    assert rows == total


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_seat_learns_and_is_paid_its_own_result(players):
    settings = {"league": {"self": 1}, "gae_lambda": 1, "win_reward": 1, "margin_reward": 0}
    rollout = collected("patissier", players, **settings).league.rollout
    transitions = rollout.transitions
    assert set(transitions["trajectory"].tolist()) == set(range(12 * players))
    shares = rollout.wins[transitions["trajectory"], 0]
    returns = transitions["advantage"] + transitions["value"]
    np.testing.assert_allclose(returns, (players * shares - 1) / (players - 1), atol=1e-4)


def test_dense_rewards_sum_to_zero_over_a_table():
    model = collected("patissier", 3, league={"self": 1}, gae_lambda=1, win_reward=0)
    transitions = model.league.rollout.transitions
    totals = np.zeros(36)
    totals[transitions["trajectory"]] = (
        transitions["earned"] + transitions["value"] + transitions["advantage"]
    )
    assert np.abs(totals).max() > 0.1
    np.testing.assert_allclose(totals.reshape(12, 3).sum(axis=1), 0, atol=1e-4)


def test_a_last_update_learns_from_just_what_the_budget_has_left():
    minibatches = collected("patissier", 2, batch_size=64).minibatches(
        np.random.default_rng(0), 201
    )
    sizes = [len(each) for each in minibatches]
    assert (len(sizes), sum(sizes)) == (3, 201)


def test_only_the_learners_seats_are_learnt_from():
    rollout = collected("patissier", 4, league={"random": 1}).league.rollout
    assert (np.unique(rollout.transitions["trajectory"]) // 4).tolist() == list(range(12))


def test_the_shards_gradients_sum_to_the_minibatchs(monkeypatch):
    model, found = collected("patissier", 2), []
    model.max_grad_norm = np.inf
    monkeypatch.setattr(
        model.optimiser,
        "step",
        lambda spread: found.append([each.grad for each in model.policy.parameters()]),
    )
    for rows in (10**6, 30):
        monkeypatch.setattr(update, "_SHARD_ROWS", rows)
        model._learn_from(np.arange(101), map)
    assert found[0][0].abs().max() > 0.01
    torch.testing.assert_close(*found)

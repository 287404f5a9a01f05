"""The shipped equilibrium, and the program that makes it."""

import numpy as np
import pytest

from pastryzoo.agents import make_agent
from pastryzoo.agents.equilibrium import agent
from pastryzoo.benchmarks import measure_nash_conv
from pastryzoo.benchmarks.exact import equilibrium, nash_conv
from pastryzoo.benchmarks.exact.tree import Tree
from pastryzoo.envs import load
from tests.benchmarks.exact.kuhn import Kuhn


def expect_an_equilibrium():
    result = measure_nash_conv(load("petit_four"), "equilibrium")
    assert result.samples is None
    assert result.nash_conv < 1e-9
    assert result.returns == pytest.approx([1 / 9, -1 / 9])


def test_the_shipped_strategy_cannot_be_exploited():
    expect_an_equilibrium()


def test_the_program_makes_such_a_strategy(tmp_path, monkeypatch):
    equilibrium.main("petit_four", tmp_path / "new.npz")
    monkeypatch.setattr(agent, "strategy_path", lambda game: tmp_path / "new.npz")
    expect_an_equilibrium()


def test_the_agent_plays_by_its_probabilities(monkeypatch):
    monkeypatch.setattr(nash_conv, "policy_of", lambda agent: None)
    result = measure_nash_conv(load("petit_four"), "equilibrium", samples=2000)
    assert result.nash_conv_ci[0] == 0 < result.nash_conv < 0.04


def test_kuhn_poker_has_its_known_value():
    tree = Tree(Kuhn(reward="margin"))
    plans = [each.plan(own) for each, own in zip(tree.seats, equilibrium.solve(tree), strict=True)]
    assert plans[0] @ tree.payoffs(0, plans) / 2 == pytest.approx(-1 / 18)
    with pytest.raises(ValueError, match="share an observation"):
        agent.save_strategy(None, tree.seats[0].shown()[0], np.zeros(0))


def test_three_players_have_no_equilibrium():
    with pytest.raises(ValueError, match="unknown petit_four agent"):
        make_agent("equilibrium", load("petit_four", num_players=3))
    with pytest.raises(ValueError, match="for 2 players, not for 3"):
        equilibrium.solve(Tree(Kuhn(num_players=3)))

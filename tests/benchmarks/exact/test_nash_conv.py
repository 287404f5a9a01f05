"""NashConv, against OpenSpiel's and against figures that are known."""

import dataclasses
import functools
import json

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms import cfr, exploitability

from pastryzoo.agents import make_agent
from pastryzoo.agents.runner.entrants import enter
from pastryzoo.app.cli import main
from pastryzoo.benchmarks import NashConvResult, measure_nash_conv, play_match
from pastryzoo.benchmarks.exact import nash_conv, tree
from pastryzoo.envs import load
from pastryzoo.envs.openspiel import to_openspiel
from pastryzoo.envs.petit_four import PetitFour
from pastryzoo.envs.state import table_of
from pastryzoo.envs.util.limits import Limit
from tests.benchmarks.exact import bots
from tests.benchmarks.exact.kuhn import Kuhn
from tests.support.dice_game import Dice

BOTS = "tests.benchmarks.exact.bots"
RANDOM = 3124 / 2025
"""OpenSpiel's NashConv for uniform play in Petit Four. A soak test computes it again."""


class Assessed(spiel_policy.Policy):
    """A network's probabilities, by another way than `measure_nash_conv` takes."""

    def __init__(self, game, agent):
        super().__init__(game, [0, 1])
        self.agent, self.known = agent, {}

    def action_probabilities(self, state, player_id=None):
        if (key := state.information_state_string()) not in self.known:
            found = self.agent.assess(state.unwrapped.view(state.current_player())).probabilities
            self.known[key] = {action: found[action] for action in state.legal_actions()}
        return self.known[key]


@pytest.mark.parametrize("players", [2, 3])
def test_kuhn_poker_has_the_nash_conv_of_openspiels_own(players):
    theirs = pyspiel.load_game("kuhn_poker", {"players": players})
    expected = exploitability.nash_conv(theirs, spiel_policy.UniformRandomPolicy(theirs), False)
    result = measure_nash_conv(Kuhn(num_players=players, reward="margin"), "random")
    chip = players / (players - 1)
    assert result.nash_conv / chip == pytest.approx(expected.nash_conv, abs=1e-12)
    gains = np.subtract(result.best_response_returns, result.returns)
    assert gains / chip == pytest.approx(expected.player_improvements, abs=1e-12)
    assert (result.samples, result.gain) == (None, None)


def test_openspiels_cfr_solves_a_game_from_the_kit():
    game = to_openspiel(Kuhn(reward="margin"))
    solver = cfr.CFRPlusSolver(game)
    for _ in range(30):
        solver.evaluate_and_update_policy()
    assert len(solver.average_policy().state_lookup) == 12
    assert exploitability.nash_conv(game, solver.average_policy()) < 0.03


@pytest.mark.soak
def test_openspiel_agrees_on_petit_four(tmp_path):
    from pastryzoo.training import train

    game = pyspiel.load_game("pastryzoo_petit_four_v0")
    uniform = spiel_policy.TabularPolicy(game)
    assert len(uniform.state_lookup) == 2823
    assert exploitability.nash_conv(game, uniform) == pytest.approx(RANDOM, abs=1e-9)
    weights = train("petit_four", tmp_path, steps=200_000, threads=1)
    spec = f"weights:path={weights},temperature=1"
    expected = exploitability.nash_conv(game, Assessed(game, make_agent(spec, game.unwrapped)))
    assert abs(expected - RANDOM) > 0.1
    assert measure_nash_conv(game.unwrapped, spec).nash_conv == pytest.approx(expected, abs=1e-6)


def test_the_command_gives_nash_conv(tmp_path, capsys):
    assert main(["exploit", "petit_four", "random", "--exact", "--json", f"{tmp_path}/a"]) == 0
    assert f"NashConv is {RANDOM:.6f}." in capsys.readouterr().out
    assert json.loads((tmp_path / "a").read_text())["nash_conv"] == pytest.approx(RANDOM, abs=1e-9)
    assert NashConvResult.load(tmp_path / "a") == measure_nash_conv(load("petit_four"), "random")


def test_a_best_response_wins_as_often_in_a_match_as_the_result_says():
    game = Kuhn(num_players=3)
    solved = tree.Tree(game)
    plans, moves = nash_conv.stated_plans(solved, *enter(game, ["random"])), {}
    for seat, states in enumerate(solved.seats):
        best = states.policy(states.best_plan(solved.payoffs(seat, plans))).argmax(axis=1)
        moves |= dict(zip((each.tobytes() for each in states.tables), best, strict=True))

    class Best(bots.Highest):
        def act(self, view):
            return moves[table_of(view).tobytes()]

    played = play_match(game, [Best, "random", "random"], games=1500).agents[0]
    assert played.ci[0] < measure_nash_conv(game, "random").win_rate < played.ci[1] < 0.9


@pytest.mark.soak
def test_three_players_of_petit_four_are_within_the_limits():
    result = measure_nash_conv(load("petit_four", num_players=3), "random")
    assert (result.deals, sum(result.returns)) == (24, pytest.approx(0, abs=1e-9))
    assert 0.3 < result.gain < 0.4


# Agents that give no probabilities


@pytest.mark.parametrize("name", ["Highest", "Counting"])
@pytest.mark.parametrize("interface", ["", "InBatches"])
def test_an_agent_that_never_mixes_is_sampled_exactly(name, interface):
    game = load("petit_four")
    stated = measure_nash_conv(game, f"{BOTS}:{name}ByProbabilities")
    sampled = measure_nash_conv(game, f"{BOTS}:{name}{interface}", samples=20)
    assert (stated.samples, sampled.samples, sampled.warnings) == (None, 20, ())
    assert [sampled.nash_conv, *sampled.nash_conv_ci] == pytest.approx([stated.nash_conv] * 3)


def test_a_choice_that_an_agent_keeps_for_a_whole_game_is_sampled_as_such():
    """Move by move it is `random`, but its second move follows from its first."""
    game = Kuhn(reward="margin")
    solved = tree.Tree(game)
    pure = [[each.plan(np.eye(2)[[move] * len(each)]) for each in solved.seats] for move in (0, 1)]
    plans = [np.mean(each, axis=0) for each in zip(*pure, strict=True)]
    payoffs = [solved.payoffs(seat, plans) for seat in (0, 1)]
    true = sum(each.best_plan(own) @ own for each, own in zip(solved.seats, payoffs, strict=True))
    low, high = measure_nash_conv(game, bots.Moody, samples=600).nash_conv_ci
    assert low < true < high
    assert not low < measure_nash_conv(game, "random").nash_conv < high


def test_sampling_errs_high_and_its_interval_covers_the_truth(monkeypatch):
    monkeypatch.setattr(nash_conv, "policy_of", lambda agent: None)
    monkeypatch.setattr(nash_conv, "Tree", functools.cache(tree.Tree))
    game = load("petit_four")
    results = [measure_nash_conv(game, "random", samples=40, seed=seed) for seed in range(20)]
    assert np.mean([each.nash_conv for each in results]) > RANDOM + 0.02
    assert sum(each.nash_conv_ci[0] < RANDOM < each.nash_conv_ci[1] for each in results) >= 19
    assert results[0] == measure_nash_conv(game, "random", samples=40, seed=0) != results[1]
    low, high = measure_nash_conv(game, "random", samples=2000).nash_conv_ci
    assert RANDOM - 0.06 < low < RANDOM < high < RANDOM + 0.06


def test_an_agent_that_does_not_repeat_itself_gets_a_warning():
    (warning,) = measure_nash_conv(Kuhn(), bots.Unseeded).warnings
    assert "did not repeat its earlier moves" in warning


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        (bots.Broken, r"moves \[\]: .*out of flour"),
        (bots.Illegal, r"action 5 \(bid 5\) is illegal"),
    ],
)
def test_an_agent_that_fails_is_an_error_that_says_where(agent, cause):
    with pytest.raises(ValueError, match=rf"failed after new_state\(\d+\) and .*{cause}"):
        measure_nash_conv(load("petit_four"), agent)


def test_a_slow_agent_is_an_error(monkeypatch):
    monkeypatch.setenv("TEST_SLEEPS", "1")
    with pytest.raises(ValueError, match=r"took more than 0\.2 s"):
        measure_nash_conv(load("petit_four"), f"{BOTS}:Sleepy", move_seconds=0.2)


# Refusals


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("patissier random --exact", "patissier cannot be solved exactly"),
        ("sweet_mess random --exact --steps 1", "sweet_mess cannot be solved exactly"),
        ("petit_four random --exact --games 10", "--games needs --steps or --minutes"),
        ("petit_four random --samples 50", "--samples is for --exact"),
        ("petit_four greedy --exact --samples 3", "must be at least 20"),
        ("petit_four greedy --exact --samples 1e9", "must be at most 100,000"),
    ],
)
def test_a_mistake_is_refused(arguments, cause, capsys):
    assert main(["exploit", *arguments.split()]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "most", "cause"),
    [
        ("TREE_POSITIONS", 1000, "by estimate, must be at most 1,000, not 40,000"),
        ("TREE_POSITIONS", 20_000, "so far must be at most 20,000"),
        ("TREE_DEPTH", 5, "must be at most 5, not 6"),
    ],
)
def test_a_tree_that_is_too_large_is_refused(name, most, cause, monkeypatch):
    monkeypatch.setattr(tree, name, Limit("it", most))
    with pytest.raises(ValueError, match=cause):
        measure_nash_conv(load("petit_four"), "random")


def test_chance_after_the_deal_is_refused():
    listed = type("Listed", (Dice,), {"deal_probability": lambda game, table: 1.0})
    with pytest.raises(ValueError, match="has chance after the deal"):
        measure_nash_conv(listed(), "random")


def test_the_solver_goes_by_the_game_and_not_by_its_name():
    renamed = measure_nash_conv(type("Flan", (PetitFour,), {"name": "flan"})(), "random")
    original = measure_nash_conv(load("petit_four"), "random")
    assert renamed == dataclasses.replace(original, game="flan")

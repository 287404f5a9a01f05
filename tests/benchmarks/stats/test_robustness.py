"""Worst tables, and the Nash mixture."""

import numpy as np
import pytest
from scipy import optimize

from pastryzoo.benchmarks.execution.schedule import lone_tables, plan
from pastryzoo.benchmarks.stats.robustness import LoneTables, nash_mixture
from tests.benchmarks.simulated import outcomes_of, schedule_for

# Rock, paper and scissors with unequal stakes, and an agent that loses to them all.
CYCLE = np.array([[0, -1, 2, 2], [1, 0, -3, 2], [-2, 3, 0, 2], [-2, -2, -2, 0]]) / 10
CYCLES_MIXTURE = np.array([3, 2, 1, 0]) / 6


def duels(payoffs, games, seed=0):
    schedule = schedule_for(len(payoffs), 2, games, seed)
    first, second = schedule.lineups(np.arange(schedule.games)).T
    has_won = np.random.default_rng(seed).random(schedule.games) < 0.5 + payoffs[first, second]
    return LoneTables(outcomes_of(schedule, np.c_[has_won, ~has_won] * 1), "abcde"[: len(payoffs)])


def test_the_mixture_of_a_cycle_and_of_equal_agents():
    assert nash_mixture(CYCLE) == pytest.approx(CYCLES_MIXTURE, abs=1e-6)
    assert nash_mixture(np.zeros((4, 4))) == pytest.approx([0.25] * 4)
    with_a_copy = CYCLE[np.ix_([0, 1, 2, 3, 0], [0, 1, 2, 3, 0])]
    assert nash_mixture(with_a_copy) == pytest.approx(np.array([1.5, 2, 1, 0, 1.5]) / 6, abs=1e-6)


@pytest.mark.parametrize("agents", [2, 5, 30, 150])
def test_the_mixture_is_the_solution_of_the_linear_program(agents):
    half = np.tril(np.random.default_rng(agents).uniform(-0.5, 0.5, (agents, agents)), -1)
    payoffs, nothing = half - half.T, np.zeros(agents)
    solved = optimize.linprog(nothing, payoffs, nothing, np.ones((1, agents)), [1])
    assert nash_mixture(payoffs) == pytest.approx(solved.x, abs=1e-4)


def test_games_give_the_mixture_and_each_agents_worst_rival():
    tables = duels(CYCLE, 12_000)
    for each, weight, gain in zip(
        tables.nash(), CYCLES_MIXTURE, CYCLE @ CYCLES_MIXTURE, strict=True
    ):
        assert each.weight_ci[0] <= weight <= each.weight_ci[1] < each.weight_ci[0] + 0.15
        assert each.ci[0] <= round(0.5 + gain, 4) <= each.ci[1]
    worst = tables.worst()
    assert [each.rival for each in worst[:3]] == ["b", "c", "a"]
    assert [each.win_rate for each in worst] == pytest.approx(0.5 + CYCLE.min(axis=1), abs=0.03)
    assert {each.games for each in worst} == {2000}


def test_equal_agents_get_weights_that_are_shown_to_be_unsure():
    assert [each.weight_ci for each in duels(np.zeros((2, 2)), 400).nash()] == [(0, 1), (0, 1)]


def test_a_worst_table_is_the_agent_alone_and_not_among_its_copies():
    strengths, schedule = np.log([1, 2, 6]), plan("test", 0, lone_tables(3, 4), 12_000)
    lineups = schedule.lineups(np.arange(schedule.games))
    noise = np.random.default_rng(0).gumbel(size=lineups.shape)
    worst = LoneTables(outcomes_of(schedule, strengths[lineups] + noise), "abc").worst()
    assert [each.rival for each in worst] == ["c", "c", "b"]
    assert [each.win_rate for each in worst] == pytest.approx([1 / 19, 2 / 20, 6 / 12], abs=0.025)


def worst_coverage(payoffs, games, runs):
    truths = 0.5 + (payoffs + np.eye(len(payoffs))).min(axis=1)
    found = np.array([[each.ci for each in duels(payoffs, games, s).worst()] for s in range(runs)])
    return np.mean((found[..., 0] <= truths) & (truths <= found[..., 1]))


def test_the_worst_of_equal_rivals_is_not_made_to_look_bad():
    assert worst_coverage(np.zeros((5, 5)), 1000, 60) > 0.95


@pytest.mark.soak
@pytest.mark.parametrize("payoffs", [CYCLE, np.zeros((5, 5))], ids=["cycle", "equal"])
def test_coverage_in_full(payoffs):
    found = np.array(
        [[each.weight_ci for each in duels(payoffs, 1200, seed).nash()] for seed in range(200)]
    )
    truths, worst = nash_mixture(payoffs).round(4), worst_coverage(payoffs, 1200, 400)
    weights = np.mean((found[..., 0] <= truths) & (truths <= found[..., 1]), axis=0)
    print(f"\nworst tables {worst:.1%}; weights {weights}")
    assert worst > 0.94
    assert weights.min() > 0.9

"""Shuffled seats, and win rates by neighbour."""

import itertools
from collections import Counter

import numpy as np
import pytest

from pastryzoo.app.cli import main
from pastryzoo.benchmarks import MatchResult, play_match
from pastryzoo.benchmarks.execution.schedule import plan, seat_orders
from pastryzoo.benchmarks.match import match_contest
from pastryzoo.benchmarks.stats.neighbours import neighbours_of
from pastryzoo.envs import load
from tests.benchmarks.simulated import outcomes_of, schedule_for, simulate

STRENGTHS = [1.5, 0.5, 0, -0.5, -1.5]


def helped(schedule, seed=0):
    """Agent 0 has twice its strength when agent 1 is in the seat before its own."""
    lineups = schedule.lineups(np.arange(schedule.games))
    is_helped = (lineups == 0) & (np.roll(lineups, 1, axis=1) == 1)
    noise = np.random.default_rng(seed).gumbel(size=lineups.shape)
    return outcomes_of(schedule, np.log(2) * is_helped + noise)


def by_case(neighbours):
    return {(each.agent, each.neighbour, each.sits): each for each in neighbours}


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_shuffled_seats_give_every_lineup_equally_often(seats):
    game = load("patissier", num_players=seats)
    schedule = match_contest(game, ["random"] * seats, 50, 0, False, None, True).schedule
    lineups = Counter(map(tuple, schedule.lineups(np.arange(schedule.games)).tolist()))
    assert set(lineups) == set(itertools.permutations(range(seats)))
    assert len(set(lineups.values())) == 1


@pytest.mark.parametrize(
    "schedule", [plan("test", 0, seat_orders(4), 12_000), schedule_for(5, 4, 12_000)]
)
def test_a_neighbours_help_is_found_on_the_right_side(schedule):
    names = "abcde"[: 1 + np.max(schedule.tables)]
    found = by_case(neighbours_of(helped(schedule), names))
    before, after = found["a", "b", "before"], found["a", "b", "after"]
    assert before.ci[0] < 2 / 5 < before.ci[1]
    assert after.ci[0] < 1 / 4 < after.ci[1]
    assert before.effect_ci[0] < 2 / 5 - 1 / 4 < before.effect_ci[1]
    assert before.significant
    assert max(found.values(), key=lambda each: each.effect) is before
    assert found["b", "a", "after"].effect < 0


def test_the_figures_are_those_of_the_games_with_that_neighbour():
    played, side_of = helped(plan("test", 0, seat_orders(4), 240)), np.array([0, 1, 1, 2])
    lineups, shares = side_of[played.lineups].reshape(-1, 4), played.win_shares.reshape(-1, 4)
    found = neighbours_of(played, "abc", side_of)
    assert len(found) == 12
    for each in found:
        held = lineups == "abc".index(each.agent)
        beside = lineups[:, (np.arange(4) + (1 if each.sits == "after" else -1)) % 4]
        is_next = beside == "abc".index(each.neighbour)
        assert each.games == (held & is_next).sum()
        assert each.win_rate == pytest.approx(shares[held & is_next].mean())
        assert each.effect == pytest.approx(each.win_rate - shares[held & ~is_next].mean())


def false_alarms(agents, seats, games, runs):
    """The share of arenas with a significant neighbour, and of effects' intervals that hold 0."""
    alarms, covered = [], []
    for seed in range(runs):
        played = simulate(STRENGTHS[:agents], seats, games, "agent", seed)
        found = neighbours_of(played, "abcde"[:agents])
        alarms.append(any(each.significant for each in found))
        covered += [each.effect_ci[0] <= 0 <= each.effect_ci[1] for each in found]
    return np.mean(alarms), np.mean(covered)


def test_a_strong_rival_is_not_taken_for_a_bad_neighbour():
    alarms, covered = false_alarms(5, 3, 3000, 20)
    assert alarms <= 0.1
    assert 0.9 < covered < 0.99


@pytest.mark.soak
@pytest.mark.parametrize("games", [120, 2000])
@pytest.mark.parametrize(("agents", "seats"), [(5, 3), (5, 4), (2, 4)])
def test_false_alarms_in_full(agents, seats, games):
    alarms, covered = false_alarms(agents, seats, games, 300)
    print(f"\n{agents} agents, {seats} seats, {games} games: {alarms:.1%}, covered {covered:.1%}")
    assert alarms < 0.07
    assert covered > 0.93


def test_there_is_nothing_to_tell_where_neighbours_never_change():
    assert neighbours_of(simulate(STRENGTHS, 2, 100, "none", 0), "abcde") == ()
    assert neighbours_of(helped(plan("test", 0, ((0, 1, 2),), 30)), "abc") == ()
    duel = load("petit_four", num_players=2)
    shuffled = play_match(duel, ["random"] * 2, games=10, shuffle_seats=True)
    assert shuffled.agents == play_match(duel, ["random"] * 2, games=10).agents


def test_a_match_points_out_a_neighbour_that_matters(tmp_path, capsys):
    command = ["match", "patissier", "heuristic", "hoarder", "spender", "--games", "400"]
    assert main(command) == 0
    assert "--shuffle-seats plays them all" in capsys.readouterr().out
    assert main([*command, "--shuffle-seats", "--json", str(tmp_path / "match.json")]) == 0
    result, printed = MatchResult.load(tmp_path / "match.json"), capsys.readouterr().out
    assert (result.games, result.shuffle_seats) == (402, True)
    assert by_case(result.neighbours)["heuristic", "hoarder", "before"].significant
    assert "points more when hoarder sits just before it" in printed
    assert "--shuffle-seats" not in printed

"""A match's verdict, and stopping when it is clear."""

import dataclasses
import functools
import itertools
import json
import math

import numpy as np
import pytest
from scipy import stats

from pastryzoo.app.cli import main
from pastryzoo.benchmarks import MatchResult, match, play_match
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.stats.sequential import BoundedMean, confidence_sequence
from pastryzoo.envs import GAMES, load
from tests.benchmarks import bots

DUEL = load("patissier", num_players=2)


@pytest.fixture
def simulated(monkeypatch):
    """`play_match`, with each game won by a draw at the entries' true win rates."""

    def blocks(contest, chances, **_):
        schedule, generator = contest.schedule, np.random.default_rng(contest.schedule.seed)
        for first, stop in itertools.pairwise((0, *(contest.looks or [schedule.games]))):
            winners = generator.choice(len(chances), stop - first, p=chances)
            shares = (schedule.lineups(np.arange(first, stop)) == winners[:, None]) * 1.0
            nothing = np.zeros(stop - first, int)
            yield Block(first, shares, shares, 2 - shares, nothing, nothing, nothing, [], [])

    def play(chances, runs, names="abcd", **settings):
        monkeypatch.setattr(match, "play_blocks", functools.partial(blocks, chances=chances))
        game = load("patissier", num_players=len(chances))
        (entrant,) = match.enter(game, ["random"])
        agents = [dataclasses.replace(entrant, name=name) for name in names[: len(chances)]]
        return [play_match(game, agents, seed=seed, **settings) for seed in range(runs)]

    monkeypatch.setattr(match, "measures_for", lambda *_, **__: [])
    return play


def share(results, holds):
    return np.mean([holds(each) for each in results])


def covers(result, truths):
    """Whether the verdict's interval holds its leader's true lead."""
    others = dict(truths)
    lead = others.pop(result.verdict.leader) - max(others.values())
    return result.verdict.lead_ci[0] <= lead <= result.verdict.lead_ci[1]


def fixed_games(win_rate, power):
    """What a two-sided test of a fixed size needs, at 5%."""
    spread = math.sqrt(win_rate * (1 - win_rate))
    return ((stats.norm.ppf(0.975) / 2 + stats.norm.ppf(power) * spread) / (win_rate - 0.5)) ** 2


# The test itself


@pytest.mark.parametrize("mean", [0.02, 0.5, 0.9])
def test_the_bets_are_fair_against_the_true_mean(mean):
    deals = 12
    wealth = [
        math.exp(BoundedMean(np.arange(deals) < wins)._log_wealth(mean))
        for wins in range(deals + 1)
    ]
    assert stats.binom.pmf(range(deals + 1), deals, mean) @ wealth == pytest.approx(1)


def test_a_perfect_record_leaves_room_for_doubt():
    value, low, high = confidence_sequence(np.ones(20))
    assert value == high == 1
    assert 0.6 < low < 0.025 ** (1 / 20)  # The exact bound of a fixed size.


def test_equal_agents_seldom_get_a_winner_where_peeking_at_a_fixed_test_often_does(simulated):
    results = simulated([0.5, 0.5], 100, until_clear=True, games=600)
    assert share(results, lambda each: each.verdict.significant) <= 0.05
    peeks = [simulated([0.5, 0.5], 100, games=games) for games in (20, 60, 200, 600)]
    assert (
        share(zip(*peeks, strict=True), lambda run: any(r.verdict.significant for r in run)) > 0.05
    )


def test_a_true_60_percent_is_found_sooner_than_by_a_fixed_test(simulated):
    results = simulated([0.4, 0.6], 60, until_clear=True)
    assert {(each.verdict.outcome, each.verdict.leader) for each in results} == {("ahead", "b")}
    assert np.mean([each.games for each in results]) < fixed_games(0.6, power=0.95)
    assert share(results, lambda each: covers(each, {"a": 0.4, "b": 0.6})) >= 0.95
    assert share(results, lambda each: each.agents[1].ci[0] <= 0.6 <= each.agents[1].ci[1]) >= 0.95


@pytest.mark.parametrize(
    ("chances", "names", "outcome", "leaders"),
    [
        ([0.5, 0.5], "ab", "close", "ab"),
        ([0.2, 0.2, 0.6], "abc", "ahead", "c"),
        ([0.45, 0.45, 0.1], "abc", "close", "ab"),
        ([0.1, 0.3, 0.3, 0.3], "abbb", "ahead", "b"),
        ([0.55, 0.15, 0.15, 0.15], "abbb", "ahead", "a"),
    ],
)
@pytest.mark.parametrize("settings", [{"until_clear": True}, {"games": 3000}], ids=str)
def test_the_verdict_is_about_the_best_agent(simulated, chances, names, outcome, leaders, settings):
    (result,) = simulated(chances, 1, names, margin=0.15, **settings)
    verdict = result.verdict
    assert (verdict.outcome, verdict.significant) == (outcome, outcome == "ahead")
    assert verdict.leader in leaders
    assert covers(result, dict(zip(names, chances, strict=True)))
    rates = {name: [] for name in names}
    for each in result.agents:
        rates[each.agent].append(each.win_rate)
    best, second, *_ = sorted(map(np.mean, rates.values()), reverse=True)
    assert verdict.lead == pytest.approx(best - second)
    assert np.mean(rates[verdict.rival]) == pytest.approx(second)


def test_a_match_stops_at_the_first_look_that_is_clear(simulated):
    (result,) = simulated([0.65, 0.35], 1, until_clear=True)
    looks = [2 * deals for deals in match.looks(result.deals, 1)]
    (shorter,) = simulated([0.65, 0.35], 1, until_clear=True, games=looks[-2])
    assert (result.verdict.outcome, shorter.verdict.outcome) == ("ahead", "unclear")
    assert shorter.games == looks[-2]


def test_games_are_the_most_to_play_only_if_they_are_given(simulated):
    (free,), (capped,) = (
        simulated([0.5, 0.5], 1, until_clear=True, **more) for more in ({}, {"games": 1000})
    )
    assert (free.verdict.outcome, capped.verdict.outcome) == ("close", "unclear")
    assert capped.games == 1000 < free.games


@pytest.mark.soak
@pytest.mark.parametrize(
    ("chances", "runs", "margin"),
    [
        ([0.5, 0.5], 1000, 0.05),
        ([0.5, 0.5], 200, 0),
        ([0.25] * 4, 200, 0.05),
        ([0.525, 0.475], 400, 0.05),
        ([0.55, 0.45], 400, 0.05),
        ([0.6, 0.4], 1000, 0.05),
        ([0.7, 0.3], 400, 0.05),
    ],
    ids=str,
)
def test_until_clear_in_full(simulated, chances, runs, margin):
    results = simulated(chances, runs, until_clear=True, margin=margin)
    named = share(results, lambda each: each.verdict.significant)
    close = share(results, lambda each: each.verdict.outcome == "close")
    covered = share(results, lambda each: covers(each, zip("abcd", chances, strict=False)))
    games = np.array([each.games for each in results])
    print(f"\n{chances}, margin {margin}: a winner {named:.1%}, close {close:.1%},", end=" ")
    print(f"covered {covered:.1%}, {games.mean():.0f} games")
    assert covered >= 0.95
    if chances[0] == chances[1]:
        assert named <= 0.05
    elif chances[0] == 0.6:
        for most in (200, 300, 400, 600, 1000):
            power, mean = np.mean(games <= most), np.minimum(games, most).mean()
            print(f"at most {most}: power {power:.1%} in {mean:.0f} games;", end=" ")
            print(f"a fixed test needs {fixed_games(0.6, power):.0f}")
        assert named > 0.99
        assert games.mean() < fixed_games(0.6, power=0.99)


@pytest.mark.soak
@pytest.mark.parametrize("games", [24, 1000])
@pytest.mark.parametrize("names", ["ab", "abbb", "abcd"])
def test_a_fixed_verdict_in_full(simulated, names, games):
    results = simulated([1 / len(names)] * len(names), 2000, names, games=games)
    named = share(results, lambda each: each.verdict.significant)
    print(f"\n{names}, {games} games: a winner among equals in {named:.1%}")
    assert named < 0.065


# Real matches


@pytest.mark.parametrize("name", GAMES)
def test_a_duels_verdict_agrees_with_its_win_rates(name):
    for settings in ({"games": 40}, {"games": 40, "until_clear": True}):
        result = play_match(load(name, num_players=2), ["random", bots.FirstInBatches], **settings)
        leader = next(each for each in result.agents if each.agent == result.verdict.leader)
        assert result.verdict.lead == pytest.approx(2 * leader.win_rate - 1)
        assert result.verdict.lead_ci == pytest.approx(2 * np.array(leader.ci) - 1, abs=1e-6)


class Counts(bots.Dicey):
    def counts(self):
        return {"games": 1}


@pytest.mark.parametrize("agent", [Counts, bots.DiceyInBatches])
def test_workers_stop_at_the_same_game(agent):
    play = functools.partial(play_match, load("petit_four", num_players=2), [agent, "random"])
    alone, shared = (play(until_clear=True, margin=0.4, workers=workers) for workers in (1, 2))
    assert alone == shared
    assert 20 < alone.games < 1000
    assert agent is not Counts or alone.agents[0].counts == {"games": alone.games}


def test_an_early_stop_has_played_the_first_games_of_a_fixed_match():
    told = []
    stopped = play_match(
        DUEL, ["hoarder", "heuristic"], until_clear=True, progress=lambda *at: told.append(at)
    )
    fixed = play_match(DUEL, ["hoarder", "heuristic"], games=stopped.games)
    assert (stopped.verdict.leader, stopped.verdict.lead) == ("heuristic", fixed.verdict.lead)
    assert stopped.agents[0].ci[0] < fixed.agents[0].ci[0]
    assert (told[0], told[-1]) == ((0, 100_000), (stopped.games, stopped.games))


@pytest.mark.parametrize(
    ("more", "outcome", "words"),
    [
        ("heuristic random --games 20", "ahead", "heuristic is ahead of random by"),
        ("random random --games 20", "unclear", "--until-clear plays until"),
        ("random random --until-clear --margin 0.3", "close", "close, within 30 points"),
        ("random random --until-clear --games 20", "unclear", "20 games, the most that --games"),
        ("heuristic random random --until-clear", "ahead", "as soon as that was clear"),
    ],
)
def test_the_command_prints_and_saves_the_verdict(more, outcome, words, tmp_path, capsys):
    file = tmp_path / "match.json"
    assert main(["match", "patissier", *more.split(), "--json", str(file)]) == 0
    result, printed = MatchResult.load(file), capsys.readouterr().out
    assert json.loads(file.read_text())["verdict"]["outcome"] == outcome
    assert result.until_clear == ("--until-clear" in more)
    assert words in printed
    assert str(result.verdict) in printed


def test_a_solo_match_has_no_verdict():
    solo = load("sweet_mess", num_players=1)
    assert play_match(solo, ["random"], games=1, shuffle_seats=True).verdict is None
    with pytest.raises(ValueError, match="solo match has only one"):
        play_match(solo, ["random"], until_clear=True)


@pytest.mark.parametrize("margin", [-0.1, 5, math.nan, "0.05", True])
def test_a_wrong_margin_is_named(margin):
    with pytest.raises(ValueError, match="margin must be"):
        play_match(DUEL, ["random", "random"], margin=margin)

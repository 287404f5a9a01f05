import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import optimize, special, stats

from pastryzoo.benchmarks.execution.block import Forfeit
from pastryzoo.benchmarks.stats.intervals import rate
from pastryzoo.benchmarks.stats.ratings import ELO, Ratings
from pastryzoo.benchmarks.stats.standings import standings_fields
from tests.benchmarks.simulated import outcomes_of, schedule_for, simulate, true_win_rates

STRENGTHS = [0.0, 0.3, 0.3, 1.0, -0.8]


def lineups_of(schedule):
    return schedule.lineups(np.arange(schedule.games))


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("agents", [2, 3, 4, 5, 7])
def test_tables_are_balanced_and_every_deal_has_every_rotation(agents, seats):
    tables = len(schedule_for(agents, seats, 1).tables)
    lineups = lineups_of(schedule_for(agents, seats, 6 * tables * seats))
    for deal in lineups.reshape(-1, seats, seats):
        assert [np.roll(deal[0], turn).tolist() for turn in range(seats)] == deal.tolist()
    held = Counter((agent, seat) for lineup in lineups for seat, agent in enumerate(lineup))
    assert (len(held), len(set(held.values()))) == (agents * seats, 1)
    neighbours = Counter((left, right) for left, right in lineups[:, :2] if left != right)
    assert (len(neighbours), len(set(neighbours.values()))) == (agents * (agents - 1), 1)


@pytest.mark.parametrize("deals", [1, 5, 100, 10_000])
def test_a_perfect_record_gets_an_interval_about_as_wide_as_the_exact_one(deals):
    exact = stats.binomtest(0, deals).proportion_ci().high
    never = rate(np.zeros(deals), np.full(deals, 4))
    always = rate(np.full(deals, 4), np.full(deals, 4))
    assert (never.low, always.high) == (0, 1)
    assert 0.85 * exact < never.high < 1.3 * exact
    assert always.low == pytest.approx(1 - never.high)


def test_a_win_rates_interval_leans_towards_the_even_share():
    schedule = schedule_for(4, 4, 40)
    equal = outcomes_of(schedule, np.zeros((40, 4)))
    for each in (equal.agent_result(0, "a"), equal.seat_results()[0]):
        assert np.mean(each.ci) == pytest.approx(0.25)
    for wins, side in (([0, 0, 1] * 9, 1), ([1, 1, 2] * 9, -1)):
        estimate = rate(np.array(wins), np.full(27, 4), neutral=1 / 4)
        centre = np.mean(estimate.ci)
        assert np.sign(centre - estimate.value) == np.sign(0.25 - centre) == side


def rate_coverage(seats, deals, truth, shared, runs):
    """In a share of the deals an agent wins every rotation or none; in the rest, each is apart."""
    generator = np.random.default_rng(0)
    wins = generator.binomial(seats, truth, (runs, deals))
    alike = seats * (generator.random((runs, deals)) < truth)
    wins = np.where(generator.random((runs, deals)) < shared, alike, wins)
    distinct, counts = np.unique(np.sort(wins), axis=0, return_counts=True)
    held = [
        not rate(each, np.full(deals, seats), neutral=1 / seats).excludes(truth)
        for each in distinct
    ]
    return counts @ held / runs


@pytest.mark.parametrize("seats", [3, 4])
def test_a_win_rate_is_covered_with_few_games(seats):
    for deals, truth, shared in itertools.product((5, 25), (0.05, 1 / seats, 0.6, 0.9), (0, 0.5)):
        assert rate_coverage(seats, deals, truth, shared, 500) > 0.91, (deals, truth, shared)


@pytest.mark.soak
@pytest.mark.parametrize("deals", [5, 10, 25, 250])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_win_rates_coverage_in_full(seats, deals):
    truths = (0.02, 0.05, 0.1, 0.25, 0.35, 0.5, 0.7, 0.9, 0.98)
    shares = [
        rate_coverage(seats, deals, *each, 2000) for each in itertools.product(truths, (0, 0.5))
    ]
    print(f"\n{seats} seats, {deals} deals: mean {np.mean(shares):.1%}, least {min(shares):.1%}")
    assert min(shares) > 0.9
    assert np.mean(shares) > 0.945


def test_repeating_each_deal_does_not_narrow_an_interval():
    wins = np.arange(50) % 3 == 0
    assert rate(wins * 4, np.full(50, 4)) == pytest.approx(rate(wins * 1, np.ones(50)))


def test_ratings_maximise_the_plackett_luce_likelihood():
    outcomes = simulate(STRENGTHS, 3, 3000, "none", 1)
    lineups, places = (each.reshape(-1, 3) for each in (outcomes.lineups, outcomes.places))
    ranked = np.take_along_axis(lineups, places.argsort(axis=1), axis=1)

    def surprise(logs):
        seats = np.append(0, logs)[ranked]
        return sum(
            (special.logsumexp(seats[:, at:], axis=1) - seats[:, at]).mean() for at in (0, 1)
        )

    best = optimize.minimize(surprise, np.zeros(4)).x
    ratings = Ratings(outcomes, 5)
    assert [ratings.lead(agent, 0).value for agent in range(1, 5)] == pytest.approx(
        ELO * best, abs=1
    )
    assert np.mean([10 ** (ratings.of(agent).value / 400) for agent in range(5)]) == pytest.approx(
        1, 1e-4
    )


def test_ratings_do_not_depend_on_the_order_of_the_deals():
    outcomes = simulate(STRENGTHS, 4, 400, "seat", 2)
    before = Ratings(outcomes, 5)
    for array in (outcomes.lineups, outcomes.places):
        np.random.default_rng(0).shuffle(array)
    after = Ratings(outcomes, 5)
    assert [before.of(agent) for agent in range(5)] == [after.of(agent) for agent in range(5)]


def test_an_unbeaten_agent_gets_jeffreys_interval_over_the_deals():
    schedule = schedule_for(2, 2, 200)
    lead = Ratings(outcomes_of(schedule, lineups_of(schedule)), 2).lead(1, 0)
    assert lead.value == pytest.approx(ELO * np.log(100.5 / 0.5), abs=0.01)
    assert lead.low == pytest.approx(ELO * special.logit(stats.beta.ppf(0.025, 100.5, 0.5)), abs=30)
    assert lead.value < lead.high < np.inf


def test_ties_rate_everyone_alike():
    schedule = schedule_for(5, 4, 100)
    fields = standings_fields(outcomes_of(schedule, np.zeros((100, 4))), "abcde")
    assert {(each.rating, each.win_rate) for each in fields["agents"]} == {(0, 0.25)}
    assert {(each.ahead, each.significant) for each in fields["head_to_head"]} == {(0.5, False)}


def test_a_forfeit_says_nothing_of_the_order_of_the_others():
    schedule = schedule_for(3, 3, 600)
    lineups = lineups_of(schedule)
    performances = lineups.astype(float)
    performances[300:] = lineups[300:] > 0
    forfeits = [Forfeit(game, lineups[game].argmin(), "oops") for game in range(300, 600)]
    fields = standings_fields(outcomes_of(schedule, performances, forfeits), "abc")
    pairs = {each.agent + each.rival: each for each in fields["head_to_head"]}
    assert (pairs["cb"].meetings, pairs["cb"].ahead, pairs["ca"].meetings) == (300, 1, 600)
    assert pairs["cb"].rating_lead > 600


def test_a_cycle_is_found_and_a_ladder_has_none():
    schedule = schedule_for(4, 2, 600)
    lineups = lineups_of(schedule)
    names = ["rock", "paper", "scissors", "nothing"]
    beats = np.array([[0, 0, 1, 1], [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 0, 0]])
    circle = standings_fields(outcomes_of(schedule, beats[lineups, lineups[:, ::-1]]), names)
    assert circle["cycles"] == [["rock", "scissors", "paper"]]
    assert standings_fields(outcomes_of(schedule, lineups), names)["cycles"] == []


def test_a_seats_advantage_shows_in_the_seat_and_not_in_the_agents():
    schedule = schedule_for(3, 3, 300)
    fields = standings_fields(outcomes_of(schedule, np.tile([0, 2, 1], (300, 1))), "abc")
    assert [each.win_rate for each in fields["seats"]] == [0, 1, 0]
    for each in fields["agents"]:
        assert (each.win_rate, each.rating) == pytest.approx((1 / 3, 0))


@pytest.mark.parametrize(("luck", "saved"), [("none", 0), ("seat", 0.5), ("agent", -0.5)])
def test_the_variance_saved_is_the_true_one(luck, saved):
    fields = standings_fields(simulate([0, 0], 2, 20_000, luck, 3), "ab")
    assert fields["agents"][0].variance_saved == pytest.approx(saved, abs=0.04)


def coverage(seats, games, luck, runs):
    """The share of intervals that hold the truth: win rates, ratings, leads and head to head."""
    wins = true_win_rates(STRENGTHS, seats)
    ratings = ELO * (STRENGTHS - special.logsumexp(STRENGTHS, b=1 / len(STRENGTHS)))
    pairs = list(itertools.permutations(range(len(STRENGTHS)), 2))
    leads = np.array([ratings[agent] - ratings[rival] for agent, rival in pairs])
    shares = []
    for seed in range(runs):
        fields = standings_fields(simulate(STRENGTHS, seats, games, luck, seed), "abcde")
        checks = [
            (wins, [each.ci for each in fields["agents"]]),
            (ratings, [each.rating_ci for each in fields["agents"]]),
            (leads, [each.rating_lead_ci for each in fields["head_to_head"]]),
            (special.expit(leads / ELO), [each.ci for each in fields["head_to_head"]]),
        ]
        shares.append(
            [
                np.mean(np.diff(np.sign(np.transpose(ci) - truth), axis=0) == 2)
                for truth, ci in checks
            ]
        )
    return np.mean(shares, axis=0)


def test_intervals_cover_the_truth():
    assert coverage(3, 600, "agent", 50) == pytest.approx([0.95] * 4, abs=0.04)


@pytest.mark.soak
@pytest.mark.parametrize("luck", ["seat", "agent"])
@pytest.mark.parametrize("games", [200, 2000])
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_coverage_in_full(seats, games, luck):
    shares = coverage(seats, games, luck, 400)
    print(f"\n{seats} seats, {games} games, luck of the {luck}:", np.round(100 * shares, 1))
    assert shares.min() > 0.93
    assert shares.max() < (0.97 if games == 2000 else 0.995)

"""A result's `why`, for our games and for one that is plugged in."""

import dataclasses
import math
import sqlite3

import numpy as np
import pytest
from scipy import stats

from pastryzoo.app.cli import main
from pastryzoo.benchmarks import ArenaResult, MatchResult, play_match, plot_why, run_arena
from pastryzoo.benchmarks.execution import counting, workers
from pastryzoo.benchmarks.stats.intervals import DealTotals
from pastryzoo.benchmarks.stats.ratios import spread
from pastryzoo.envs import kit, load
from pastryzoo.envs.util.limits import ARENA_AGENTS
from tests.benchmarks import bots
from tests.benchmarks.why.counted import counted
from tests.support import dice_game
from tests.support.paths import FORMATS

PRICE = "price paid for a sweet"
MARKUP = r"<b>$\frac{$ rolls"


class Counts(kit.Record):
    first: int = kit.source("first roll")
    fine: int = kit.source("fines")
    turns: int = kit.int8()
    moves: kit.Vector = kit.habit([MARKUP, "waits"], per="turns", is_share=True)
    rolls: int = kit.int8()
    pips: int = kit.habit("a roll, times 10,000", per="rolls")


@kit.compiled
def count_move(before, action, after, content, counts):
    seat = before.current_player
    own, pips = counts[seat], after.players[seat].total - before.players[seat].total
    own.first += pips * (own.turns == 0)
    own.fine = -1
    own.turns += 1
    own.moves[action] += 1
    own.rolls += action == dice_game.ROLL
    own.pips += 10_000 * pips


class CountedDice(dice_game.Dice):
    parts = kit.Parts(habits=kit.Habits(counts=Counts, count_move=count_move))


class Waits(bots.First):
    def act(self, view):
        return dice_game.WAIT


@pytest.fixture(scope="module")
def duel():
    return load("patissier", num_players=2)


def test_figures_and_their_intervals_are_those_of_the_deals(duel):
    why = play_match(duel, ["random", "heuristic"], games=200).why
    assert (why.leader, why.rival) == ("heuristic", "random")
    counts = counted(duel, ["random", "heuristic"], 200)[1].reshape(100, 2, 2)
    randoms, leaders = counts[:, [0, 1], [0, 1]], counts[:, [0, 1], [1, 0]]
    price = randoms["paid"].sum() / randoms["bought"].sum()
    assert why["random"].habits[PRICE].value == pytest.approx(price)

    found = why["random"].points["sweets supplied"]
    own, other = (each["for_sweets"].mean(axis=1) for each in (randoms, leaders))
    assert found.ci == pytest.approx(stats.ttest_1samp(own, 0).confidence_interval(), abs=0.01)
    assert found.gap_ci == pytest.approx(
        stats.ttest_rel(own, other).confidence_interval(), abs=0.01
    )
    assert found.significant
    assert why["heuristic"].points["sweets supplied"].gap is None


def test_the_reason_names_the_largest_source_first_and_a_habit(duel):
    why = play_match(duel, ["random", "heuristic"], games=200).why
    theirs = why["random"]
    largest = min(theirs.points, key=lambda name: theirs.points[name].gap)
    assert f"heuristic is {-theirs.score.gap:+.1f} against random" in str(why)
    assert f"It gains on {largest} ({-theirs.points[largest].gap:+.1f})" in str(why)
    assert "worth taken as credits, not livres (100.0% against " in str(why)


def test_equal_agents_are_seldom_given_a_reason():
    game = load("petit_four")
    told = [str(play_match(game, ["random"] * 2, games=60, seed=seed).why) for seed in range(60)]
    assert sum("No source of points and no habit differs" in text for text in told) >= 54


def test_it_compares_the_agents_that_the_verdict_does():
    game = load("patissier")
    result = play_match(game, ["random", "heuristic", "random", "spender"], games=40)
    why, verdict = result.why, result.verdict
    assert [each.agent for each in why.agents] == ["random", "heuristic", "spender"]
    assert (why.leader, why.rival) == (verdict.leader, verdict.rival)
    both = [each.mean_score for each in result.agents if each.agent == "random"]
    assert why["random"].score.value == pytest.approx(np.mean(both))


def test_an_early_stop_widens_the_intervals(duel):
    stopped = play_match(duel, ["heuristic", "spender"], until_clear=True)
    fixed = play_match(duel, ["heuristic", "spender"], games=stopped.games)
    wide, narrow = (each.why["spender"].score for each in (stopped, fixed))
    assert wide.value == narrow.value
    assert np.ptp(wide.gap_ci) > 1.3 * np.ptp(narrow.gap_ci)


def test_a_solo_game_is_compared_with_the_robot(capsys):
    why = play_match(load("sweet_mess", num_players=1), ["heuristic"], games=10).why
    assert (why.leader, why.rival) == ("heuristic", "robot")
    assert why["robot"].points["robot's bonus"].value > 0
    assert why["heuristic"].points["robot's bonus"].value == 0
    assert why["robot"].habits == {}
    assert main(["match", "sweet_mess", "heuristic", "--games", "10"]) == 0
    assert "It loses on robot's bonus" in capsys.readouterr().out


def test_blocks_of_any_size_give_one_result(duel, monkeypatch):
    whole = play_match(duel, ["heuristic", "random"], games=50).why
    monkeypatch.setattr(workers, "_LARGEST_BLOCK", 3)
    assert play_match(duel, ["heuristic", "random"], games=50).why == whole


def test_any_number_of_threads_counts_alike(duel):
    one, three = (counted(duel, ["random"] * 2, 500, threads=each) for each in (1, 3))
    assert sum(len(moves) for _, moves in one[0]) > 3 * counting._MOVES_WORTH_A_THREAD
    assert (one[1] == three[1]).all()


@pytest.mark.parametrize("agents", [2, 5])
def test_an_arena_has_it_for_every_agent_however_many_seats_it_holds(agents, tmp_path):
    field = ["random", "heuristic", "hoarder", "spender", "trendsetter"][:agents]
    result = run_arena(load("patissier"), field, tmp_path, games=80, workers=1)
    assert result.why.leader == max(result.agents, key=lambda each: each.win_rate).agent
    for agent, profile in zip(result.agents, result.why.agents, strict=True):
        assert sum(each.value for each in profile.points.values()) == pytest.approx(
            agent.mean_score
        )
    assert ArenaResult.load(tmp_path / "results.json").why == result.why


def test_forfeited_games_are_left_out(duel):
    result = play_match(duel, ["heuristic", bots.Flaky], games=40)
    assert 0 < result.agents[1].forfeits < 40
    for agent, profile in zip(result.agents, result.why.agents, strict=True):
        assert sum(each.value for each in profile.points.values()) == pytest.approx(
            agent.mean_score
        )


@pytest.mark.parametrize(("rival", "score_is_known"), [(bots.Cheats, False), ("random", True)])
def test_too_few_games_give_no_interval_and_no_reason(duel, rival, score_is_known):
    result = play_match(duel, ["heuristic", rival], games=2)
    score = result.why.agents[1].score
    assert (score.value is not None, score.ci, score.gap) == (score_is_known, None, None)
    assert str(result.why).startswith("Too few games were finished")
    assert plot_why(result).axes


def test_moves_that_do_not_give_the_stored_scores_are_refused(duel, tmp_path):
    for seed in (0, 1):
        run_arena(duel, ["heuristic", "random"], tmp_path / str(seed), games=2, seed=seed)
    database = sqlite3.connect(tmp_path / "0" / "games.sqlite", isolation_level=None)
    database.execute("ATTACH ? AS other", [str(tmp_path / "1" / "games.sqlite")])
    database.executescript("DELETE FROM blocks; INSERT INTO blocks SELECT * FROM other.blocks")
    database.close()
    with pytest.raises(ValueError, match="the moves of game 0 no longer give its scores"):
        run_arena(duel, ["heuristic", "random"], tmp_path / "0", games=2, seed=0)


def test_a_plugged_in_game_declares_its_own(tmp_path):
    agents = {"rolls": bots.First, "waits": Waits}
    result = run_arena(CountedDice(), agents, tmp_path, games=400, workers=1)
    rolls, waits = result.why.agents
    assert list(rolls.points) == ["first roll", "fines", "other"]
    assert sum(each.value for each in rolls.points.values()) == pytest.approx(rolls.score.value)
    assert rolls.points["first roll"].value == pytest.approx(3.5, abs=0.3)
    assert (waits.points["fines"].value, waits.points["other"].value) == (-1, 1)
    assert (rolls.habits[MARKUP].value, waits.habits[MARKUP].value) == (1, 0)
    # Past 16 bits, and never seen.
    large = "a roll, times 10,000"
    assert rolls.habits[large].value == pytest.approx(5000 * rolls.score.value)
    assert waits.habits[large].value is None
    assert "<b>" not in (tmp_path / "report.html").read_text("utf-8")
    plot_why(result).savefig(tmp_path / "why.png")


def test_a_game_that_declares_none_has_no_why(tmp_path):
    result = run_arena(dice_game.Dice(), ["random", Waits], tmp_path, games=10, workers=1)
    assert result.why is None
    assert "Why it wins" not in (tmp_path / "report.html").read_text("utf-8")
    for lacking in (result, MatchResult.load(FORMATS / "match-1.json")):
        with pytest.raises(ValueError, match="there is nothing to plot"):
            plot_why(lacking)


@pytest.mark.parametrize(
    ("fields", "flaw"),
    [
        ({"a": kit.float32()}, "Mine.a must hold integers"),
        ({"a": kit.habit("a", per="b")}, "Mine.a is per 'b', which is no field"),
        ({"a": kit.habit("a", per="b"), "b": kit.int8(2)}, "no field of one number"),
        ({"a": kit.habit("a"), "b": kit.source("a")}, "Mine.b cannot be named 'a'"),
        ({"a": kit.source("other")}, "cannot be named 'other'"),
        ({"a": kit.source(["a", "b\n"])}, "needs a name of printable text"),
    ],
)
def test_a_bad_declaration_is_named(fields, flaw):
    with pytest.raises(ValueError, match=flaw):
        kit.Habits(counts=type("Mine", (kit.Record,), fields), count_move=count_move)


def test_a_part_of_another_type_is_named(monkeypatch):
    monkeypatch.setattr(CountedDice, "parts", dataclasses.replace(CountedDice.parts, habits=Counts))
    with pytest.raises(ValueError, match="the habits of dice must be a Habits"):
        play_match(CountedDice(), ["random", "random"], games=2)


@pytest.mark.parametrize("tables", [1, 6])
def test_intervals_cover_a_ratio_and_a_paired_gap_and_gain_from_pairing_and_tables(tables):
    generator, strata = np.random.default_rng(0), np.arange(120) % tables
    truth, covered = 8 + 3 * (tables - 1) / 2, []
    for _ in range(600):
        luck = generator.normal(0, 3, 120) + 3 * strata
        first, second = (
            DealTotals(counts * (luck + price) + generator.normal(0, 4, 120), counts, False)
            for price, counts in ((8, 3 + generator.integers(0, 4, 120)), (7, np.full(120, 4)))
        )
        alone, paired = spread(strata, first), spread(strata, first, second)
        covered.append(
            (
                abs(first.value - truth) < alone.margin(),
                abs(first.value - second.value - 1) < paired.margin(),
            )
        )
        assert paired.margin() < alone.margin()
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.025)


def test_what_was_never_seen_is_not_called_impossible():
    never = spread(np.zeros(500, int), DealTotals(np.zeros(500), np.ones(500), True))
    assert never.margin() == pytest.approx(
        stats.binomtest(0, 500).proportion_ci(method="wilson").high, rel=0.02
    )


def test_the_result_of_the_largest_arena_loads(tmp_path):
    game, most = load("sweet_mess", num_players=2, max_rounds=5), ARENA_AGENTS.most
    small = run_arena(game, ["random"] * 2, tmp_path, games=4, workers=1)
    large = dataclasses.replace(
        small,
        **{key: getattr(small, key)[:1] * most for key in ("agents", "worst_tables", "nash")},
        head_to_head=small.head_to_head * math.comb(most, 2),
        why=dataclasses.replace(small.why, agents=small.why.agents * (most // 2)),
    )
    large.save(tmp_path / "large.json")
    assert ArenaResult.load(tmp_path / "large.json") == large

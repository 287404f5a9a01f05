"""Folders that gain games and agents: those of arenas, of matches, and of release 0.1.0."""

import csv
import dataclasses
import functools
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pytest

from pastryzoo.agents.patissier.heuristic.styles import STYLES
from pastryzoo.app.cli import main
from pastryzoo.benchmarks import (
    ArenaResult,
    MatchResult,
    arena_replay,
    export_dataset,
    play_match,
    run_arena,
)
from pastryzoo.benchmarks.arena import resuming
from pastryzoo.benchmarks.arena.growth import Size, arena_schedule
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.benchmarks.execution import executor
from pastryzoo.benchmarks.execution.schedule import balanced_tables
from pastryzoo.benchmarks.match import match_contest
from pastryzoo.benchmarks.reporting import plots
from pastryzoo.envs import load
from tests.benchmarks import bots
from tests.benchmarks.test_runs import stopping_at
from tests.support.paths import FORMATS

DUEL, TRIO = (load("patissier", num_players=seats) for seats in (2, 3))
FIELD = ["heuristic", "random", "hoarder", "spender", "trendsetter"]


@pytest.fixture(autouse=True)
def in_a_new_folder_without_plots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plots, "plots_of", lambda *_, **__: defaultdict(str))


@pytest.fixture
def played(monkeypatch):
    """The number of every game that is played."""
    numbers, play_block = [], executor.play_block

    def noting(contest, first, stop):
        numbers.extend(range(first, stop))
        return play_block(contest, first, stop)

    monkeypatch.setattr(executor, "play_block", noting)
    return numbers


def arena(game, agents, games, out="out", **settings):
    return run_arena(game, agents, out, games=games, **{"workers": 1} | settings)


def text(folder="out"):
    return Path(folder, "games.csv").read_text()


def rows(folder="out"):
    return list(csv.DictReader(text(folder).splitlines()))


def untimed(result):
    agents = [dataclasses.replace(each, seconds_per_move=None) for each in result.agents]
    return dataclasses.replace(result, agents=agents)


def assert_counts_its_rows(result):
    counted = [row for row in rows() if row.get("in_standings", "1") == "1"]
    assert len(counted) == result.games * result.options["num_players"]
    for each in result.agents:
        own = [row for row in counted if row["agent"] == each.agent]
        assert each.games == len(own) == len(counted) / len(result.agents)
        assert each.win_rate == pytest.approx(np.mean([float(row["win_share"]) for row in own]))
        assert each.forfeits == sum(bool(row["forfeit"]) for row in own)


# Schedules


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("seed", range(5))
def test_any_growth_keeps_the_stored_games_and_seats_all_agents_equally(seats, seed):
    generator, sizes, agents, before = np.random.default_rng(seed), [], 2, np.empty((0, seats))
    for _ in range(5):
        tables = balanced_tables(agents, seats)
        rounds, lone = generator.integers(1, 9), generator.choice([0, 0, 5, 20])
        sizes.append(Size(agents, int(rounds) * len(tables) * seats, int(lone)))
        schedule = arena_schedule(sizes, 0, seats)
        lineups = schedule.lineups(np.arange(schedule.games))
        assert np.array_equal(lineups[: len(before)], before)
        games = Counter(tuple(sorted(each)) for each in lineups.tolist())
        (at_each,) = {games[tuple(sorted(table))] for table in tables}
        assert at_each >= rounds * seats
        assert schedule.deals_by_table().tolist() == [
            games[tuple(sorted(table))] / seats for table in schedule.tables
        ]
        before, agents = lineups, agents + int(generator.integers(3))


def test_a_table_goes_on_through_its_orders_of_neighbours():
    schedule = arena_schedule([Size(4, 8), Size(5, 60), Size(6, 360)], 0, 4)
    assert len(np.unique(schedule.lineups(np.arange(schedule.games)), axis=0)) == 6 * 5 * 4 * 3


# Arenas


def test_more_games_give_the_arena_that_had_them_from_the_start(played):
    arena(TRIO, FIELD[:4], 24)
    grown = arena(TRIO, FIELD[:4], 72)
    assert played == list(range(72))
    assert untimed(grown) == untimed(arena(TRIO, FIELD[:4], 72, "at once"))
    assert text() == text("at once")
    assert Store(Path("out")).description()["format"] == 1


@pytest.mark.parametrize("game", [DUEL, TRIO], ids=["2", "3"])
def test_new_agents_play_only_their_own_tables_and_the_result_says_how_to_repeat_it(game, played):
    first, before = arena(game, FIELD[:3], 30), text()
    listed = ["spender", *FIELD[:3], bots.FlakyInAnyGame]
    grown = arena(game, listed, 30)
    assert played == list(range(grown.games))
    assert text().startswith(before)
    new = {row["game"] for row in rows() if row["agent"] not in FIELD[:3]}
    assert new == {str(number) for number in range(first.games, grown.games)}
    assert [each.agent for each in grown.agents][:4] == listed[:4]
    assert_counts_its_rows(grown)
    assert len({row["deal_seed"] for row in rows()}) == grown.deals
    assert arena_replay("out", grown.games - 1).agents[0] == rows()[-game.num_players]["agent"]

    assert ArenaResult.load("out/results.json") == grown == arena(game, listed, 30)
    assert len(played) == grown.games
    for size in grown.growth:
        arena(game, size.agents, size.games, "again", worst_table_games=size.worst_table_games)
    assert text("again") == text()


def test_growth_that_is_stopped_resumes_to_the_same_games_with_any_workers():
    for out in ("out", "unbroken"):
        arena(DUEL, FIELD[:2], 20, out)
    arena(DUEL, FIELD[:4], 300, "unbroken")
    with pytest.raises(KeyboardInterrupt, match="of 300 games are stored"):
        arena(DUEL, FIELD[:4], 300, progress=stopping_at(30))
    with pytest.raises(ValueError, match="it has agents"):
        arena(DUEL, FIELD[:2], 20)
    arena(DUEL, FIELD[:4], 300, workers=2)
    assert text() == text("unbroken")


def test_a_slip_can_be_taken_back():
    first = arena(DUEL, FIELD[:2], 20)
    with pytest.raises(KeyboardInterrupt):
        arena(DUEL, [*FIELD[:2], bots.Interrupts], 20, progress=stopping_at(0))
    assert arena(DUEL, FIELD[:2], 20) == first
    assert not export_dataset("out", out="games.npz")["warnings"]
    with pytest.raises(KeyboardInterrupt):
        arena(DUEL, FIELD[:3], 600_000, progress=stopping_at(21))
    assert arena(DUEL, FIELD[:3], 90).games == 90


@pytest.mark.parametrize(
    ("agents", "games", "message"),
    [
        (FIELD[:2], 60, r"it has agents \['heuristic', 'random', 'hoarder'\], not"),
        (FIELD[1:], 60, "it has agents"),
        (FIELD[2::-1], 60, "it has agents"),
        (FIELD[:3], 30, "it has games 60, not 30, and 60 are played"),
        (
            {"heuristic": "spender"} | {name: name for name in FIELD[1:]},
            60,
            "heuristic has changed",
        ),
        ([*FIELD[:3], *["random"] * 37], 1560, "need 15,600 games .* ask for 15600 games"),
    ],
)
def test_what_is_no_growth_is_refused_and_changes_nothing(agents, games, message):
    arena(DUEL, FIELD[:3], 60)
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    with pytest.raises(ValueError, match=message):
        arena(DUEL, agents, games)
    assert before == {path: path.read_bytes() for path in Path("out").iterdir()}


def test_games_in_which_an_agent_had_two_seats_are_kept_but_not_counted(played):
    arena(TRIO, [bots.FlakyInAnyGame, "random"], 12)
    grown = arena(TRIO, [bots.FlakyInAnyGame, "random", "hoarder"], 18)
    assert (grown.games, played) == (18, list(range(30)))
    assert grown.warnings[0].startswith("the first 12 games are not in the standings")
    assert_counts_its_rows(grown)


def test_a_fresh_arena_that_grows_says_that_its_seed_was_known():
    first = arena(DUEL, FIELD[:2], 10, fresh=True)
    grown = arena(DUEL, FIELD[:3], 10, fresh=True)
    assert (grown.seed, first.warnings) == (first.seed, ())
    assert "after the fresh seed was shown" in grown.warnings[0]


def test_worst_tables_add_games_that_leave_the_standings_alone(played, capsys):
    command = [
        "arena",
        "patissier",
        "--players=3",
        "--games=30",
        "--out=out",
        "--agents",
        *FIELD[:3],
    ]
    assert main(command) == 0
    plain = ArenaResult.load("out/results.json")
    assert "--worst-table-games N adds" in capsys.readouterr().out
    assert main([*command, "--worst-table-games", "20"]) == 0
    result = ArenaResult.load("out/results.json")
    assert played == list(range(30 + 6 * 21))
    assert untimed(result).agents == untimed(plain).agents
    assert_counts_its_rows(result)
    games = defaultdict(list)
    for row in rows():
        games[row["game"]].append((row["agent"], float(row["win_share"])))
    for each in result.worst_tables:
        table = sorted([each.agent, each.rival, each.rival])
        own = [seats for seats in games.values() if sorted(name for name, _ in seats) == table]
        shares = [dict(seats)[each.agent] for seats in own]
        assert (each.games, each.win_rate) == (len(shares), pytest.approx(np.mean(shares)))
    assert [each.rival for each in result.worst_tables][::2] == ["hoarder", "heuristic"]
    assert "worst rival" in capsys.readouterr().out
    assert "worst rival" in Path("out/report.html").read_text("utf-8")
    assert main(command) == 0
    assert ArenaResult.load("out/results.json") == result


def test_worst_tables_need_no_more_games_at_two_seats(played):
    result = arena(DUEL, FIELD[:3], 300, worst_table_games=500)
    assert len(played) == 300
    for each in result.worst_tables:
        own = [pair.ahead for pair in result.head_to_head if pair.agent == each.agent]
        assert each.win_rate == pytest.approx(min(own))
    assert [each.weight for each in result.nash] == [1, 0, 0]
    assert "Nash weight" in Path("out/report.html").read_text("utf-8")


@pytest.mark.parametrize("games", [-1, 1.5, 10**8])
def test_a_wrong_number_of_worst_table_games_is_named(games):
    with pytest.raises(ValueError, match=r"worst.table.* must be"):
        arena(TRIO, FIELD[:3], 30, worst_table_games=games)
    assert not Path("out").exists()


# Stored folders


def test_a_format_2_folder_opens_whole(played):
    shutil.copytree(FORMATS / "arena-2", "out")
    stored = ArenaResult.load("out/results.json")
    result = arena(TRIO, ["random"] * 4, 24)
    assert (played, result.growth, text()) == ([], stored.growth, text(FORMATS / "arena-2"))
    assert result.worst_tables == stored.worst_tables
    metadata = export_dataset("out", out="games.npz")
    assert (metadata["games"], metadata["warnings"]) == (24 + 12 * 3, [])


@pytest.mark.parametrize(("agents", "games"), [(3, 48), (4, 96)])
def test_the_releases_arena_grows(agents, games, played):
    released = shutil.copytree(FORMATS / "results-1" / "arena", "out")
    before, grown = text(released), arena(TRIO, FIELD[:agents], games)
    assert played == list(range(24, games))
    assert text().startswith(before)
    assert grown.warnings == ("the first 24 games were played by pastryzoo 0.1.0",)
    assert arena(TRIO, FIELD[:agents], games) == grown


def test_the_releases_arena_does_not_grow_if_a_built_in_agent_has_changed(monkeypatch):
    shutil.copytree(FORMATS / "results-1" / "arena", "out")
    before = Path("out/games.sqlite").read_bytes()
    monkeypatch.setitem(STYLES, "hoarder", STYLES["spender"])
    with pytest.raises(ValueError, match=r"cannot grow: hoarder now plays game 0 .* 0\.1\.0"):
        arena(TRIO, FIELD[:4], 96)
    assert Path("out/games.sqlite").read_bytes() == before


def test_checking_built_in_agents_asks_no_other_agent_to_move(monkeypatch):
    agents = ["heuristic", bots.FlakyInAnyGame, bots.DiceyInBatches]
    play_match(TRIO, agents, games=12, out="out")
    contest = match_contest(TRIO, agents, 12, 0, False, None)
    monkeypatch.setattr(bots.First, "__init__", None)
    assert resuming.first_changed_move(contest, Store(Path("out")).blocks()) is None
    monkeypatch.setitem(STYLES, "heuristic", STYLES["spender"])
    assert resuming.first_changed_move(contest, Store(Path("out")).blocks())[1] == "heuristic"


# Matches


def test_a_match_keeps_its_games_as_an_arena_does(capsys):
    command = "match patissier heuristic random hoarder --shuffle-seats --games 12 --out out"
    assert main(command.split()) == 0
    result = MatchResult.load("out/results.json")
    assert result == play_match(TRIO, FIELD[:3], games=12, shuffle_seats=True)
    assert_counts_its_rows(result)
    assert arena_replay("out", 11).state().scores() == [int(row["score"]) for row in rows()[-3:]]
    assert main(command.replace("--shuffle-seats", "").split()) == 1
    assert "it has shuffle_seats" in capsys.readouterr().err
    with pytest.raises(ValueError, match="it is a match"):
        arena(TRIO, FIELD[:3], 12)
    with pytest.raises(ValueError, match="it has agents"):
        play_match(TRIO, FIELD[2::-1], games=12, shuffle_seats=True, out="out")


def test_a_match_until_clear_resumes_to_the_same_verdict(played):
    play = functools.partial(play_match, DUEL, ["heuristic", "trendsetter"], until_clear=True)
    with pytest.raises(KeyboardInterrupt, match="are stored"):
        play(out="out", progress=stopping_at(7))
    result = play(out="out")
    assert play(out="out") == result
    assert played == list(range(result.games))
    assert result == play()
    assert_counts_its_rows(result)
    assert export_dataset("out", out="games.npz")["warnings"] == []
    with pytest.raises(ValueError, match="it was played until clear"):
        play(out="out", until_clear=False, games=result.games)


def test_a_finished_match_goes_on_until_clear_only_if_it_must(played):
    for rival, out in (("trendsetter", "unclear"), ("random", "clear")):
        play = functools.partial(play_match, DUEL, ["heuristic", rival], out=out)
        played.clear()
        assert play(games=54).verdict.significant == (out == "clear")
        result = play(until_clear=True)
        assert result.verdict.significant
        assert (result.games == 54) == (out == "clear")
        assert played == list(range(result.games))

"""An arena's routes, checked against its games.csv."""

import shutil

import pytest

from pastryzoo.app.web.arena.folder import Arena
from pastryzoo.benchmarks import arena_replay, play_match, run_arena
from pastryzoo.envs import load
from tests.app.web.arenas import AGENTS, arena_folder, stored_games
from tests.app.web.serving import serving
from tests.support.paths import ROOT

FIRST, SECOND, FLAKY = AGENTS


@pytest.fixture(params=[2, 4])
def folder(request, tmp_path_factory):
    return arena_folder(tmp_path_factory, request.param)


def all_rows(served, query):
    first = served.ask(f"/api/arena/games?{query}").json
    pages = (served.ask(f"/api/arena/games?{query}&page={n + 1}") for n in range(first["pages"]))
    rows = [row for page in pages for row in page.json["rows"]]
    assert len(rows) == first["total"]
    return rows


def test_each_filter_finds_the_games_that_the_csv_has(folder):
    filters = {
        "": lambda game: True,
        "agent=0": lambda game: FIRST in game.agents,
        "agent=0&rival=1": lambda game: {FIRST, SECOND} <= {*game.agents},
        "agent=1&seat=1": lambda game: game.agents[1] == SECOND,
        "agent=1&result=lost": lambda game: SECOND in game.agents and not game.share_of(SECOND),
        "agent=0&result=won": lambda game: game.share_of(FIRST) > 0.999,
        "forfeit=any": lambda game: game.offender,
        "forfeit=none": lambda game: not game.offender,
        "agent=2&forfeit=agent": lambda game: game.offender == FLAKY,
        "agent=0&forfeit=rival": lambda game: FIRST in game.agents and game.offender,
        "agent=0&min_margin=5&max_margin=40": lambda game: (
            FIRST in game.agents and 5 <= game.margin_of(FIRST) <= 40
        ),
        "agent=1&rival=0&max_margin=-20": lambda game: (
            {FIRST, SECOND} <= {*game.agents} and game.margin_of(SECOND, {FIRST}) <= -20
        ),
    }
    games = stored_games(folder)
    with serving(arena=Arena(folder)) as served:
        for query, fits in filters.items():
            rows, expected = all_rows(served, query), [each for each in games if fits(each)]
            assert expected, query
            assert [(row["game"], row["scores"]) for row in rows] == [
                (each.number, each.scores) for each in expected
            ], query


def test_each_column_sorts_both_ways(folder):
    names = [*AGENTS]
    keys = {
        "agent": lambda row: names[row["agents"][row["seat"]]],
        "rival": lambda row: names[row["rival"]],
        "result": lambda row: ["lost", "tied", "won"].index(row["result"]),
        "score": lambda row: row["scores"][row["seat"]],
        "forfeit": lambda row: row["offender"] is not None,
        **{name: lambda row, name=name: row[name] for name in ("game", "seat", "margin", "moves")},
    }
    with serving(arena=Arena(folder)) as served:
        for name, key in keys.items():
            query = f"sort={name}" + "&agent=1" * (name != "agent")
            up, down = (
                [*map(key, all_rows(served, f"{query}&order={way}"))] for way in ("up", "down")
            )
            assert up == sorted(up) == down[::-1], name
            assert up[0] != up[-1], name


def test_each_count_of_the_summary_is_that_of_its_list(folder):
    with serving(arena=Arena(folder)) as served:
        for number, agent in enumerate(served.ask("/api/arena").json["agents"]):
            for result in ("won", "tied", "lost"):
                assert agent[result] == len(all_rows(served, f"agent={number}&result={result}"))
            assert agent["forfeited"] == len(all_rows(served, f"agent={number}&forfeit=agent"))
        assert served.ask("/api/replays/game-7/file").json == arena_replay(folder, 7).to_dict()


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("arena/games?agent=ppo", 400, "agent"),
        ("arena/games?sort=seed", 400, "sort"),
        ("arena/games?page=0", 400, "page"),
        ("arena/games?colour=red", 400, "colour"),
        ("replays/game-240", 400, "240"),
        ("replays/game-0/views/2/0", 400, "seat"),
        ("replays/file", 404, "does not have"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(tmp_path_factory, path, status, cause):
    with serving(arena=Arena(arena_folder(tmp_path_factory, 2))) as served:
        reply = served.ask(f"/api/{path}")
        assert reply.status == status
        assert cause in reply.json["error"]


def test_numbers_beyond_any_game_find_nothing(tmp_path_factory):
    with serving(arena=Arena(arena_folder(tmp_path_factory, 2))) as served:
        for name in ("agent", "rival", "seat", "min_margin"):
            assert all_rows(served, f"{name}={10**30}") == []


def test_the_report_can_run_no_script(tmp_path_factory, served):
    assert "no arena" in served.ask("/api/arena/report").json["error"]
    folder = arena_folder(tmp_path_factory, 2)
    with serving(arena=Arena(folder)) as own:
        reply = own.ask("/api/arena/report")
    assert reply.text == (folder / "report.html").read_text("utf-8")
    assert reply.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")


def test_a_folder_that_another_run_has_taken_is_noticed(tmp_path):
    game, folder = load("patissier", num_players=2), tmp_path / "run"
    run_arena(game, ["random", "hoarder"], folder, games=4, workers=1)
    with serving(arena=Arena(folder)) as served:
        shutil.rmtree(folder)
        run_arena(game, ["random", "spender"], folder, games=4, workers=1)
        for path in ("arena", "arena/games", "replays/game-1"):
            assert "has changed" in served.ask(f"/api/{path}").json["error"]


def test_a_solo_matchs_folder_opens_too(tmp_path):
    play_match(load("sweet_mess", num_players=1), ["random"], games=3, out=tmp_path)
    with serving(arena=Arena(tmp_path)) as served:
        assert [row["rival"] for row in all_rows(served, "sort=rival")] == [None] * 3


def test_a_folder_of_release_0_1_opens(tmp_path):
    stores = sorted((ROOT / "tests/compatibility/formats").rglob("games.csv"))
    assert stores
    for number, path in enumerate(stores):
        folder = shutil.copytree(path.parent, tmp_path / str(number))
        with serving(arena=Arena(folder)) as served:
            scores = [row["scores"] for row in all_rows(served, "")]
        assert scores == [each.scores for each in stored_games(folder)]

"""Every kind of result is saved and loaded alike, and those of release 0.1.0 still open."""

import dataclasses
import json
import pickle
import shutil
import sqlite3

import pytest

from pastryzoo.agents.patissier.heuristic.styles import STYLES
from pastryzoo.benchmarks import (
    ArenaResult,
    BalanceResult,
    MatchResult,
    NashConvResult,
    measure_balance,
    play_match,
    run_arena,
)
from pastryzoo.benchmarks.speed.results import SpeedResult
from pastryzoo.benchmarks.suite import Leaderboard, SuiteResult, verify_suite
from pastryzoo.envs import load
from pastryzoo.training import ExploitResult
from tests.benchmarks import bots
from tests.support.paths import FORMATS

RELEASED = FORMATS / "results-1"
FILES = {
    MatchResult: "match-1.json",
    ArenaResult: "arena-1/results.json",
    BalanceResult: "balance-1.json",
    ExploitResult: "exploit-1.json",
    NashConvResult: "nash-conv-1.json",
    SpeedResult: "speed-1.json",
    SuiteResult: "suite-1.json",
    Leaderboard: "results-1/leaderboard.json",
}


def without_new_keys(new, old):
    if isinstance(old, dict):
        return {key: without_new_keys(new[key], old[key]) for key in old}
    if isinstance(old, list):
        return [without_new_keys(*pair) for pair in zip(new, old, strict=True)]
    return new


@pytest.mark.parametrize("kind", FILES)
def test_a_file_of_format_1_loads_whole_and_saves_again(kind, tmp_path):
    stored, result = (
        json.loads((FORMATS / FILES[kind]).read_text()),
        kind.load(FORMATS / FILES[kind]),
    )
    assert without_new_keys(result.to_dict(), stored) == stored
    assert set(stored) - {"format"} <= set(dataclasses.asdict(result))
    result.save(tmp_path / "again.json")
    assert kind.load(tmp_path / "again.json") == result == pickle.loads(pickle.dumps(result))


def test_new_results_load_as_they_were_saved(tmp_path):
    duel = load("patissier", num_players=2)
    for result in (
        play_match(duel, ["random", bots.Raises], games=2, seed=2**64 - 1),
        run_arena(duel, ["random", bots.Flaky], tmp_path / "arena", games=4),
        measure_balance(duel, versus=load("patissier"), agent="random", games=4),
    ):
        result.save(tmp_path / "result.json")
        assert type(result).load(tmp_path / "result.json") == result


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        (ArenaResult, {}, "is not an arena's result: agents.0..rating: field required"),
        (MatchResult, {"games": "4"}, "games: input should be a valid integer, not '4'"),
        (MatchResult, {"format": 2}, "has format 2, but this pastryzoo reads 1"),
    ],
)
def test_a_wrong_file_is_named(kind, change, message, tmp_path):
    stored = json.loads((FORMATS / "match-1.json").read_text())
    (tmp_path / "match.json").write_text(json.dumps(stored | change))
    with pytest.raises(ValueError, match=f"match.json .*{message}"):
        kind.load(tmp_path / "match.json")


def test_an_unknown_key_is_skipped_except_in_a_file_to_verify(tmp_path):
    for name in ("match-1.json", "suite-1.json"):
        text = (FORMATS / name).read_text().replace('"forfeits":', '"later": 1, "forfeits":')
        (tmp_path / name).write_text(text)
    assert MatchResult.load(tmp_path / "match-1.json") == MatchResult.load(FORMATS / "match-1.json")
    with pytest.raises(ValueError, match="later"):
        SuiteResult.load(tmp_path / "suite-1.json")


def test_the_releases_pickles_of_a_suite_result_and_a_leaderboard_open():
    result, board = (
        pickle.loads((RELEASED / f"{name}.pickle").read_bytes())
        for name in ("suite", "leaderboard")
    )
    assert board == Leaderboard.load(RELEASED / "leaderboard.json")
    assert verify_suite(result) == SuiteResult.load(FORMATS / "suite-1.json")
    assert result.tracks[0].rungs[0].forfeit_causes[0].games > 0
    assert (
        result.model_dump(mode="json") == json.loads(result.model_dump_json()) == result.to_dict()
    )
    result.name = "renamed"
    assert result.model_copy(update={"agent": "other"}).to_dict()["name"] == "renamed"


@pytest.mark.parametrize("name", ["match", "arena", "balance"])
def test_the_releases_pickles_of_other_results_save_and_load(name, tmp_path):
    result = pickle.loads((FORMATS / "pickles-1" / f"{name}.pickle").read_bytes())
    result.save(tmp_path / "result.json")
    assert type(result).load(tmp_path / "result.json") == dataclasses.replace(result)


def released_arena(folder, *, unfinished):
    shutil.copy(RELEASED / "arena" / "games.sqlite", folder)
    if unfinished:
        database = sqlite3.connect(folder / "games.sqlite", isolation_level=None)
        assert database.execute("DELETE FROM blocks WHERE stop = 24").rowcount == 1
        database.close()


def run_again(folder, **settings):
    game, agents = load("patissier", num_players=3), ["heuristic", "random", "hoarder"]
    return run_arena(game, agents, folder, games=24, workers=1, **settings)


@pytest.mark.parametrize("unfinished", [False, True])
def test_the_releases_arena_opens_or_resumes_with_its_command(unfinished, tmp_path):
    released_arena(tmp_path, unfinished=unfinished)
    result, stored = run_again(tmp_path), ArenaResult.load(RELEASED / "arena" / "results.json")
    assert (tmp_path / "games.csv").read_bytes() == (RELEASED / "arena" / "games.csv").read_bytes()
    assert [each.rating for each in result.agents] == [each.rating for each in stored.agents]
    assert (result.pastryzoo == "0.1.0") != unfinished
    assert stored.why is None
    assert result.why["hoarder"].score.value == pytest.approx(stored.agents[2].mean_score)
    assert run_again(tmp_path) == result


def test_the_releases_unfinished_arena_is_refused_if_an_agent_now_plays_otherwise(
    tmp_path, monkeypatch
):
    released_arena(tmp_path, unfinished=True)
    before = (tmp_path / "games.sqlite").read_bytes()
    monkeypatch.setitem(STYLES, "hoarder", STYLES["spender"])
    with pytest.raises(ValueError, match=r"begun by pastryzoo 0\.1\.0.*game \d+ differently"):
        run_again(tmp_path)
    assert (tmp_path / "games.sqlite").read_bytes() == before


def test_the_releases_unfinished_arena_can_be_taken_on_trust(tmp_path, monkeypatch):
    released_arena(tmp_path, unfinished=True)
    monkeypatch.setitem(STYLES, "hoarder", STYLES["spender"])
    (warning,) = run_again(tmp_path, assume_unchanged=True).warnings
    assert "games were played by pastryzoo 0.1.0" in warning
    assert run_again(tmp_path).warnings == (warning,)

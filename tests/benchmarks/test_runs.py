"""What matches, arenas, balance reports and suite runs do before their games, and if stopped."""

import dataclasses
import functools
import json
import os
import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from pastryzoo.agents.network.weights import Weights
from pastryzoo.app.cli import main
from pastryzoo.benchmarks import (
    ArenaResult,
    MatchResult,
    arena_replay,
    measure_balance,
    play_match,
    run_arena,
)
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.benchmarks.balance import run as balance
from pastryzoo.benchmarks.reporting import plots
from pastryzoo.benchmarks.suite import SuiteResult, run, run_suite, suite_table, verify_suite
from pastryzoo.benchmarks.suite.protocol import FROZEN
from pastryzoo.envs import load
from tests.benchmarks import bots
from tests.support.capped import refusals

BOTS = "tests.benchmarks.bots"
TRACK = {"quick": True, "tracks": ["patissier-2"], "workers": 1}
COMMANDS = {
    "match": "match patissier {agent} random --games 4 --json {out}",
    "balance": "balance patissier --players 2 --agent {agent} --games 4 --json {out}",
    "suite": "suite run {agent} --quick --track patissier-2 --workers 1 --out {out}",
    "arena": "arena patissier --players 2 --agents {agent} random --games 4 --out {out}",
}


@pytest.fixture
def duel():
    return load("patissier", num_players=2)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def without_plots(monkeypatch):
    """They take most of a small arena's time, and test_arena.py checks them."""
    monkeypatch.setattr(plots, "plots_of", lambda result: defaultdict(str))


def command(name, agent="random", out="out", more=""):
    return main([*COMMANDS[name].format(agent=agent, out=out).split(), *more.split()])


def saved(path):
    path = Path(path)
    return json.loads((path / "results.json" if path.is_dir() else path).read_text())


def stopping_at(games, error=KeyboardInterrupt):
    def progress(done, total):
        if done >= games:
            raise error

    return progress


# Identity


def fixed_choice(model, game, seed):
    agent = bots.First(game, seed)
    agent.act = lambda view: view.legal_actions()[model["place"]]
    return agent


def test_an_arena_refuses_a_partial_whose_model_changed(duel):
    class Model(dict):
        __repr__ = object.__repr__

    def run_with(place):
        agent = functools.partial(fixed_choice, Model(place=place))
        return run_arena(duel, {"mine": agent, "random": "random"}, "out", games=2)

    assert run_with(0) == run_with(0)
    with pytest.raises(ValueError, match="the agent mine has changed"):
        run_with(-1)


def test_an_arena_refuses_a_notebooks_class_that_was_defined_anew(duel):
    def run_with(place):
        cell = {"__name__": "__main__", "First": bots.First}
        exec(f"class Mine(First):\n  def act(self, v): return v.legal_actions()[{place}]", cell)
        return run_arena(duel, [cell["Mine"], "random"], "out", games=2)

    assert run_with(0) == run_with(0)
    with pytest.raises(ValueError, match="Mine has changed"):
        run_with(-1)


class Unreadable(dict):
    def __reduce_ex__(self, protocol):
        raise TypeError("a handle to a device")


UNKNOWN = functools.partial(fixed_choice, Unreadable(place=0))


def test_the_games_of_an_unidentified_agent_are_reused_only_when_asked(duel):
    play = functools.partial(run_arena, duel, {"mine": UNKNOWN, "random": "random"}, "out", games=4)
    first = play()
    assert first.warnings == ("mine cannot be identified, so a change to it goes unnoticed",)
    with pytest.raises(ValueError, match=r"mine, which cannot be identified.*--assume-unchanged"):
        play()
    again = play(assume_unchanged=True)
    assert again.agents == first.agents
    assert "mine is assumed to be" in again.warnings[1]


def test_a_folder_without_games_takes_another_run(duel):
    with pytest.raises(KeyboardInterrupt):
        run_arena(duel, ["random", "hoarder"], "out", games=2, progress=stopping_at(0))
    assert run_arena(duel, ["random", "spender"], "out", games=2).agents[1].agent == "spender"


def test_a_run_whose_empty_folder_was_taken_stores_nothing_in_it(duel):
    def another_run_begins(done, total):
        with pytest.raises(KeyboardInterrupt):
            run_arena(duel, ["random", "spender"], "out", games=2, progress=stopping_at(0))

    with pytest.raises(OSError, match="another run is writing"):
        run_arena(duel, ["random", "hoarder"], "out", games=2, progress=another_run_begins)
    assert Store(Path("out")).games_played() == 0


def test_a_suite_run_reads_its_weights_once():
    weights = Path(shutil.copy(FROZEN / "patissier-2.safetensors", "net.safetensors"))
    undisturbed = run_suite(weights, **TRACK)
    assert undisturbed.tracks[0].fingerprint
    disturbed = run_suite(weights, **TRACK, progress=lambda *_: weights.write_bytes(b"half"))
    assert disturbed == undisturbed


def test_weights_that_are_replaced_between_two_entries_are_refused(duel, monkeypatch):
    weights = Path(shutil.copy(FROZEN / "patissier-2.safetensors", "net.safetensors"))
    enter, first = balance.enter, Weights.load(weights, duel)

    def enter_then_replace(game, agents):
        entered = enter(game, agents)
        name, tensor = next(iter(first.tensors.items()))
        dataclasses.replace(first, tensors=first.tensors | {name: tensor * 2}).save(weights)
        return entered

    monkeypatch.setattr(balance, "enter", enter_then_replace)
    with pytest.raises(ValueError, match=r"net\.safetensors changed as the run began"):
        measure_balance(duel, versus=duel, agent=str(weights), games=2)


# Forfeits and warnings


def test_forfeits_are_grouped_by_kind_with_the_most_frequent_first(duel):
    class Careless(bots.First):
        def __init__(self, game, seed):
            self.seed = seed

        def act(self, view):
            if self.seed % 4 == 0:
                return None
            raise KeyError(self.seed)

    offender = play_match(duel, [Careless, "random"], games=40, seed=2).agents[0]
    raised, answered = offender.forfeit_causes
    assert raised.games + answered.games == offender.forfeits == 40
    assert raised.games > answered.games
    assert "KeyError in test_runs.py" in raised.cause
    assert raised.cause.rpartition(": ")[2].isdigit()


@pytest.mark.parametrize("name", ["match", "arena"])
def test_wins_by_forfeit_are_marked(name, capsys):
    assert command(name, f"{BOTS}:FlakyInAnyGame", more="--games 20") == 0
    offender, rival = saved("out")["agents"]
    assert 0 < rival["win_rate_by_forfeit"] == offender["forfeits"] / 20 < rival["win_rate"]
    assert offender["win_rate_by_forfeit"] == 0
    printed = capsys.readouterr().out
    assert "won by forfeit" in printed
    assert f" {rival['win_rate_by_forfeit']:.1%}" in printed
    assert name == "match" or "won by forfeit" in Path("out/report.html").read_text("utf-8")


@pytest.mark.filterwarnings("ignore:ppo")
@pytest.mark.parametrize("name", ["match", "arena", "balance"])
def test_a_warning_about_weights_is_in_the_result_and_its_reports(name, capsys):
    assert command(name, "ppo:release=0.1.0", more="--option recall=table") == 0
    (warning,) = saved("out")["warnings"]
    assert warning.startswith("ppo:release=0.1.0: ")
    assert "recall" in warning
    assert f"Warning: {warning}" in capsys.readouterr().out
    assert name != "arena" or "Warning: ppo:release=0.1.0: " in Path("out/report.html").read_text(
        "utf-8"
    )


# Time limits


def test_a_slow_agent_forfeits_and_the_limit_is_recorded(capsys):
    assert command("arena", f"{BOTS}:Hangs", more="--games 2 --move-seconds 0.05") == 0
    result = ArenaResult.load("out/results.json")
    assert (result.move_seconds, result.agents[0].forfeits) == (0.05, 2)
    assert "at most 0.05 s a move" in capsys.readouterr().out
    assert command("arena", f"{BOTS}:Hangs", more="--games 2 --move-seconds 9") == 1
    assert "it has move_seconds 0.05, not 9.0" in capsys.readouterr().err


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_checks_and_records_move_seconds(name, capsys):
    for wrong in ("0", "-1", "nan", "inf", "1e9"):
        assert command(name, more=f"--move-seconds {wrong}") == 1
        assert "move_seconds must be" in capsys.readouterr().err
    assert not list(Path().iterdir())
    assert command(name, more="--move-seconds 2.5") == 0
    assert saved("out")["move_seconds"] == 2.5


# Fresh seeds


def test_an_agent_that_tries_small_seeds_finds_the_deals_unless_the_run_is_fresh():
    found = []
    for more in ("--seed 7", "--fresh"):
        assert command("match", f"{BOTS}:GuessesTheSeed", more=more) == 0
        found.append(saved("out")["agents"][0]["counts"]["found"])
    assert found == [4, 0]


def test_a_fresh_match_records_the_seed_that_repeats_it(duel, capsys):
    first, second = (play_match(duel, ["random"] * 2, games=20, fresh=True) for _ in range(2))
    assert first.seed != second.seed
    assert float(first.seed) == first.seed
    assert play_match(duel, ["random"] * 2, games=20, seed=first.seed) == first
    assert command("match", more="--fresh --seed 0") == 1
    assert "not both" in capsys.readouterr().err


def test_a_stopped_fresh_arena_resumes_with_its_seed_and_shows_it_only_at_the_end(duel):
    play = functools.partial(run_arena, duel, ["random", "heuristic"], games=40)
    with pytest.raises(KeyboardInterrupt):
        play("out", fresh=True, progress=stopping_at(2))
    begun = arena_replay("out", 1).to_dict()
    with pytest.raises(ValueError, match="it has a fresh seed;"):
        play("out")
    result = play("out", fresh=True)
    assert arena_replay("out", 1).to_dict() == begun
    play("repeated", seed=result.seed)
    assert Path("out/games.csv").read_bytes() == Path("repeated/games.csv").read_bytes()
    with pytest.raises(ValueError, match=f"it has seed {result.seed};"):
        play("repeated", fresh=True, games=20)


# Outputs


@pytest.mark.parametrize("name", COMMANDS)
def test_outputs_are_checked_before_any_game(name, capsys):
    Path("file").touch()
    Path("taken/report.html").mkdir(parents=True)
    for out in ("file/below", "taken"):
        assert command(name, f"{BOTS}:Interrupts", out) == 1
        assert "directory" in capsys.readouterr().err


@pytest.mark.parametrize("name", COMMANDS)
def test_a_result_is_saved_before_it_is_printed(name, monkeypatch):
    class Closed:
        encoding, closed = "utf-8", True

        def write(self, text):
            raise BrokenPipeError

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Closed())
        assert command(name) != 0
    assert saved("out")["format"] == 1


@pytest.mark.parametrize("name", COMMANDS)
def test_an_agents_chdir_moves_no_output(name, tmp_path):
    Path("elsewhere").mkdir()
    assert command(name, f"{BOTS}:Wanders") == 0
    assert saved(tmp_path / "out")["format"] == 1
    assert not list((tmp_path / "elsewhere").iterdir())


def test_a_tilde_is_the_home_folder_in_every_path(duel, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    for name in COMMANDS:
        assert command(name, out=f"~/{name}/out.json") == 0
    assert MatchResult.load("~/match/out.json").games == 4
    assert arena_replay("~/arena/out.json", 3).state().is_over
    suite_table("~/suite", baselines=False).save("~/board.md")
    assert main(["suite", "table", "~/suite", "--no-verify", "--out", "~/suite/out.json"]) == 1
    assert os.listdir() == ["home"]
    assert (tmp_path / "home" / "board.md").exists()


# Stops


@pytest.mark.parametrize("error", [KeyboardInterrupt, ConnectionError])
def test_a_stopped_run_says_what_became_of_its_games(duel, error):
    progress = stopping_at(1, error)
    for play, fate in [
        (lambda: play_match(duel, ["random"] * 2, progress=progress), "are not kept"),
        (lambda: measure_balance(duel, agent="random", progress=progress), "are not kept"),
        (lambda: run_suite("random", **TRACK, progress=progress), "with --out FILE"),
        (lambda: run_arena(duel, ["random"] * 2, "out", progress=progress), "are stored"),
    ]:
        with pytest.raises(error, match=f"1 of .* games .*{fate}"):
            play()


def test_a_suite_run_that_meets_an_outage_resumes_to_the_same_file(monkeypatch, capsys):
    agent = f"{BOTS}:NeedsAService"
    assert command("suite", agent, "undisturbed.json") == 0
    Path("calls left").write_text("40")
    assert command("suite", agent, "out.json") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "of 120 games are stored, and the same command resumes" in line
    assert not Path("out.json").exists()
    Path("calls left").write_text("110")  # Too few to play all the games again.
    assert command("suite", agent, "out.json") == 0
    assert "Resuming: " in capsys.readouterr().err
    assert Path("out.json").read_bytes() == Path("undisturbed.json").read_bytes()
    assert not Path("out.json.unfinished").exists()


def test_a_suite_run_reuses_no_game_of_a_changed_or_unidentified_agent():
    def resumed_games(first, second):
        with pytest.raises(KeyboardInterrupt):
            run_suite(first, **TRACK, out="out.json", progress=stopping_at(1))
        counts = []
        run_suite(second, **TRACK, out="out.json", progress=lambda done, _: counts.append(done))
        return counts[0]

    agents = [functools.partial(fixed_choice, {"place": place}) for place in (0, -1)]
    assert resumed_games(*agents) == resumed_games(UNKNOWN, UNKNOWN) == 0
    result = verify_suite("out.json")
    assert result.tracks[0].fingerprint is None
    assert "cannot be identified" in result.warnings[0]


def test_a_suite_run_leaves_another_runs_stored_games():
    agents = [functools.partial(fixed_choice, {"place": place}) for place in (0, -1)]
    with pytest.raises(KeyboardInterrupt):
        run_suite(agents[0], **TRACK, out="out.json", progress=stopping_at(1))
    run_suite(agents[1], **TRACK, out="out.json")
    counts = []
    run_suite(agents[0], **TRACK, out="out.json", progress=lambda done, _: counts.append(done))
    assert counts[0] > 0
    assert not Path("out.json.unfinished").exists()


def test_a_fresh_suite_run_resumes_on_its_deals(monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        run_suite("random", **TRACK, fresh=True, out="out.json", progress=stopping_at(30))
    monkeypatch.setattr(run, "as_seed", int)  # It may not draw another.
    result = run_suite("random", **TRACK, fresh=True, out="out.json")
    assert (
        result
        == SuiteResult.load("out.json")
        == run_suite("random", **TRACK, seed=int(result.seed))
    )


# Limits


@pytest.mark.parametrize("name", ["match", "balance", "arena"])
def test_games_may_be_written_with_an_exponent(name, capsys):
    assert command(name, more="--games 1.2e1") == 0
    assert saved("out")["games"] == 12
    for wrong in ("1.5", "1e999999999", "nan", "inf", "1,000"):
        assert command(name, more=f"--games {wrong}") == 2
        assert "is not a whole number" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_too_large_a_run_or_file_is_refused_under_a_memory_cap(tmp_path):
    with open("huge.json", "wb") as file:
        file.truncate(2**31)
    Path("deep.json").write_text('{"format": 1, "options": ' + "[" * 900 + "]" * 900 + "}")
    Path("wide.json").write_text('{"format": 1, "tracks": [' + "{}," * 5_000_000 + "{}]}")
    Path("long.json").write_text('{"format": 1, "tracks": [' + "0," * 5_000_000 + "0]}")
    setup = """
from pastryzoo.benchmarks import *
from pastryzoo.benchmarks.suite import *
from pastryzoo.envs import load
game = load("patissier")
"""
    expected = {
        "run_arena(game, ['random'] * 30, 'out')": "30 agents at 4 seats need 109,620 games",
        "run_arena(game, ['random'] * 100, 'out')": "tables",
        "run_arena(game, ['random'] * 10**6, 'out')": "agents in an arena must be at most 150",
        "run_arena(game, ['random'] * 2, 'out', games=10**8)": "GB of memory",
        "play_match(game, ['random'] * 4, games=10**8)": "GB of memory",
        "play_match(game, ['random'] * 4, games=10**19)": "100,?000,?000",
        "measure_balance(game, agent='random', games=10**8)": "GB of memory",
        "MatchResult.load('huge.json')": "huge.json .* limit of 16,777,216 bytes",
        "verify_suite('/dev/zero')": "limit of 16,777,216 bytes",
        "MatchResult.load('deep.json')": "deep.json is not a match's result",
        "verify_suite('wide.json')": "JSON objects in a result file must be at most",
        "verify_suite('long.json')": "JSON values in a result file must be at most",
    }
    for pattern, message in zip(expected.values(), refusals(setup, *expected), strict=True):
        assert re.search(pattern, message)
    assert not Path("out").exists()

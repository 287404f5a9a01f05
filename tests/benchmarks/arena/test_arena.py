import base64
import csv
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pastryzoo.app.cli import main
from pastryzoo.benchmarks import arena_replay, run_arena
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.envs import GAMES, Replay, load
from tests.benchmarks import bots
from tests.support.paths import FORMATS, ROOT

FIELD = ["heuristic", "random", "tests.benchmarks.bots:DiceyInBatches"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture(scope="module")
def duel():
    return load("patissier", num_players=2)


@pytest.fixture(scope="module")
def unbroken(duel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    run_arena(duel, FIELD, folder, games=1200, workers=1)
    return folder


def rows_in(folder):
    with (folder / "games.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def same_games(first, second):
    return (first / "games.csv").read_bytes() == (second / "games.csv").read_bytes()


def run_script(script, *arguments):
    """Waits for the workers too, since they hold the same pipes."""
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(
        command, cwd=ROOT, capture_output=True, text=True, timeout=3000, start_new_session=True
    )


def command_for(folder):
    return [
        "arena",
        "patissier",
        "--players",
        "2",
        "--agents",
        *FIELD,
        "--games",
        "1200",
        "--out",
        str(folder),
    ]


@pytest.mark.parametrize("name", GAMES)
def test_the_files_agree_with_each_other_and_with_the_replays(name, tmp_path):
    agents = ["random", "random", bots.FirstInBatches, bots.FlakyInAnyGame]
    result = run_arena(load(name, num_players=3), agents, tmp_path, games=20, workers=1)
    rows = rows_in(tmp_path)
    assert len(rows) == 3 * result.games == 72
    assert json.loads((tmp_path / "results.json").read_text()) == result.to_dict()
    assert result.agents[1].agent == "random #2"
    for each in result.agents:
        own = [row for row in rows if row["agent"] == each.agent]
        assert each.win_rate == pytest.approx(sum(float(row["win_share"]) for row in own) / 18)
        assert each.forfeits == sum(bool(row["forfeit"]) for row in own)
        assert each.seconds_per_move > 0
    assert result.agents[3].forfeits
    for game in range(result.games):
        stored = Replay.from_dict(arena_replay(tmp_path, game).to_dict()).to_dict()
        own = rows[3 * game : 3 * game + 3]
        assert stored["agents"] == [row["agent"] for row in own]
        assert stored["ending"]["scores"] == [int(row["score"]) for row in own]
        assert (stored["seed"], stored["ending"]["kind"]) == (own[0]["deal_seed"], own[0]["ending"])


def test_an_agent_gains_nothing_in_its_other_seats_by_forfeiting(tmp_path):
    result = run_arena(load("patissier"), [bots.Cheats, "random"], tmp_path, games=8)
    assert [each.win_rate for each in result.agents] == [0, 0.5]
    assert {(row["place"], row["win_share"]) for row in rows_in(tmp_path)} == {
        ("1.5", "0.5"),
        ("3.5", "0"),
    }


def test_two_workers_write_the_same_games(duel, tmp_path):
    agents = ["heuristic", "random", bots.Flaky]
    for workers in (1, 2):
        run_arena(duel, agents, tmp_path / str(workers), games=90, workers=workers)
    assert same_games(tmp_path / "1", tmp_path / "2")


STOPPED = """
import os, resource, signal, sys
from pastryzoo.app.cli import main
from pastryzoo.benchmarks.arena.store import Store
add = Store.add
def add_then_stop(store, block):
    add(store, block)
    if block.stop > 600:
        {stop}
Store.add = add_then_stop
# Tests that a shell started in the background inherit an ignored Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main(sys.argv[1:]))
"""
FULL_DISK = "resource.setrlimit(resource.RLIMIT_FSIZE, (store.path.stat().st_size + 5000,) * 2)"


@posix
@pytest.mark.parametrize(
    ("stop", "status", "message"),
    [
        ("os.kill(os.getpid(), signal.SIGKILL)", -9, None),
        ("os.killpg(os.getpid(), signal.SIGINT)", 130, "interrupted"),
        (FULL_DISK, 1, "the same command resumes"),
    ],
    ids=["kill", "ctrl-c", "full disk"],
)
def test_a_stopped_run_resumes_to_the_same_games(stop, status, message, unbroken, tmp_path, capsys):
    workers = 1 if stop == FULL_DISK else 2  # Only a signal concerns them, and they start slowly.
    stopped = run_script(STOPPED.format(stop=stop), *command_for(tmp_path), "--workers", workers)
    assert stopped.returncode == status
    if message:
        (line,) = stopped.stderr.strip().splitlines()
        assert message in line
    assert not (tmp_path / "games.csv").exists()
    assert arena_replay(tmp_path, 600).state().is_over
    assert main(command_for(tmp_path)) == 0
    assert "Resuming: 768 of 1200" in capsys.readouterr().err
    assert same_games(tmp_path, unbroken)


@pytest.mark.soak
def test_workers_do_not_compile(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    script = "import sys; from pastryzoo.app.cli import main; sys.exit(main(sys.argv[1:]))"
    done = run_script(script, *command_for(tmp_path / "out"), "--workers", 2)
    assert (done.returncode, done.stderr.count("is compiling")) == (0, 1)


def test_a_scripts_own_class_reaches_the_workers(tmp_path):
    script = """
import sys
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
class Mine:
    def __init__(self, game, seed): pass
    def act(self, view): return view.legal_actions()[-1]
result = play_match(load("patissier", num_players=2), [Mine, "__main__:Mine"], games=6, workers=2)
print([agent.forfeits for agent in result.agents])
"""
    assert run_script(script).stdout == "[0, 0]\n"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["--seed", "1"], "it has seed 0, not 1"),
        (["--games", "60"], "it has games 1200, not 60"),
        (["--players", "3"], "it has num_players 2, not 3"),
        (["--option", "recall=table"], "it has recall 'perfect', not 'table'"),
    ],
)
def test_another_command_in_the_folder_is_refused(change, message, unbroken, capsys):
    before = {path: path.read_bytes() for path in unbroken.iterdir()}
    assert main([*command_for(unbroken), *change]) == 1
    assert message in capsys.readouterr().err
    assert before == {path: path.read_bytes() for path in unbroken.iterdir()}


def test_an_agent_in_the_current_folder_plays_and_an_edit_to_it_is_noticed(
    duel, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    module = Path(shutil.copy(bots.__file__, "edited_bots.py"))
    run_arena(duel, ["edited_bots:First", "random"], "out", games=2)
    module.write_text(module.read_text().replace("[0]", "[-1]"))
    del sys.modules["edited_bots"]
    with pytest.raises(ValueError, match="edited_bots:First has changed"):
        run_arena(duel, ["edited_bots:First", "random"], "out", games=2)


def test_a_second_writer_is_refused(unbroken):
    store = Store(unbroken)
    with pytest.raises(OSError, match="another run is writing"):
        store.add(store.block_of(0))


def test_files_that_are_not_the_arenas_are_left_alone(duel, tmp_path):
    (tmp_path / "games.csv").write_text("mine")
    with pytest.raises(ValueError, match="not from this run"):
        run_arena(duel, FIELD, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE blocks SET arrays = substr(arrays, 1, 500)",
        "DELETE FROM blocks WHERE first = 192",
        "UPDATE run SET description = '[]'",
        "DROP TABLE run",
        None,
    ],
)
def test_a_damaged_store_is_named(damage, duel, unbroken, tmp_path):
    path = shutil.copy(unbroken / "games.sqlite", tmp_path)
    if damage:
        database = sqlite3.connect(path, isolation_level=None)
        database.execute(damage)
        database.close()
    else:
        Path(path).write_text("not a database, however long one looks at it")
    with pytest.raises(ValueError, match=r"games\.sqlite is damaged"):
        run_arena(duel, FIELD, tmp_path, games=1200)


def test_names_and_causes_stay_text(duel, tmp_path):
    markup, formula = '<img src=x onerror="alert(1)"> $\\frac{$ 大', '=HYPERLINK("x","y")'
    run_arena(duel, {markup: "random", formula: bots.Raises}, tmp_path, games=2)
    assert {row["agent"] for row in rows_in(tmp_path)} == {markup, f"'{formula}"}
    tags, texts, page = [], [], HTMLParser()
    page.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    page.handle_data = texts.append
    page.feed((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert markup in texts
    assert any("<script>" in text for text in texts)
    assert not {"script", "link", "a"} & {tag for tag, _ in tags}
    pictures = [attributes["src"] for tag, attributes in tags if tag == "img"]
    assert len(pictures) == 4
    for picture in pictures:
        drawing = base64.b64decode(picture.removeprefix("data:image/svg+xml;base64,"))
        assert formula in ElementTree.fromstring(drawing).itertext()


def test_the_command_says_what_is_not_significant(tmp_path, capsys):
    command = "arena patissier --agents=heuristic heuristic random --games 100 --out"
    assert main([*command.split(), str(tmp_path)]) == 0
    (caution,) = re.findall("Not significant.*", printed := capsys.readouterr().out)
    assert "heuristic #2" in caution
    assert "random" not in caution
    assert "Played 108 games, not 100" in printed


def test_a_format_1_folder_still_opens():
    folder = FORMATS / "arena-1"
    rows = rows_in(folder)
    for game in range(6):
        stored, own = arena_replay(folder, game).to_dict(), rows[2 * game : 2 * game + 2]
        assert stored["agents"] == [row["agent"] for row in own]
        assert stored["ending"]["scores"] == [int(row["score"]) for row in own]
        assert stored["ending"]["kind"] == own[0]["ending"]


def test_results_keep_every_field_and_column_of_format_1(unbroken):
    def fields(value, path=""):
        if isinstance(value, list):
            return {field for item in value for field in fields(item, path)}
        if isinstance(value, dict) and not path.endswith(("options", "forfeit_causes")):
            return {field for key in value for field in fields(value[key], f"{path}.{key}")}
        return set() if path.endswith("forfeit_causes") else {path}

    old, new = (
        json.loads((each / "results.json").read_text()) for each in (FORMATS / "arena-1", unbroken)
    )
    assert fields(old) <= fields(new)
    assert list(rows_in(FORMATS / "arena-1")[0]) == list(rows_in(unbroken)[0])


@posix
@pytest.mark.soak
@pytest.mark.parametrize("name", GAMES)
def test_ten_times_the_games_need_less_than_twice_the_memory(name, tmp_path):
    script = """
import resource, sys
from pastryzoo.app.cli import main
assert main(sys.argv[1:]) == 0
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
    peaks = []
    for games in (4, 10_000, 100_000):  # The first run compiles, which takes more than either.
        command = [
            "arena",
            name,
            "--agents",
            *["random" if name == "petit_four" else "heuristic"] * 5,
            "--games",
            games,
            "--workers",
            1,
        ]
        peaks.append(
            int(run_script(script, *command, "--out", tmp_path / str(games)).stdout.split()[-1])
        )
    size = (tmp_path / "100000" / "games.sqlite").stat().st_size
    print(f"\n{name}: peaks {peaks[1:]}, {size / 100_000:.0f} bytes stored a game")
    assert peaks[2] < 2 * peaks[1]

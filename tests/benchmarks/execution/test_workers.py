"""A run plays the agents that it began with, and survives what befalls its processes."""

import csv
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import loky
import numpy as np
import psutil
import pytest

from pastryzoo.agents.network.shipped import shipped_path
from pastryzoo.benchmarks import arena_replay, play_match, run_arena
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.envs import load
from tests.support.paths import ROOT

GAME = load("patissier", num_players=2)
PASTRYZOO = str(Path(sys.executable).with_name("pastryzoo"))
BOT = """
import time, numpy as np, pinned_helper
CHOICE = 0
SETTINGS = {"shift": 0}
BEGAN = time.time()
NET = np.zeros(1, int)
MODEL = None
def use(model):
    global MODEL
    MODEL = model
class Mine:
    def __init__(self, game, seed): pass
    def act(self, view):
        shift = pinned_helper.SHIFT + SETTINGS["shift"] + NET[0]
        shift += 0 if MODEL is None else MODEL[0]
        return view.legal_actions()[CHOICE + shift]
class Loads(Mine):
    def __init__(self, game, seed): np.copyto(NET, np.load(f"{'net'}.npy")[:1])
class Holds(Mine):
    def __init__(self, game, seed): self.net = np.load(f"{'net'}.npy")
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("pinned_bot.py").write_text(BOT)
    Path("pinned_helper.py").write_text("SHIFT = 0")
    yield tmp_path
    for name in ("pinned_bot", "pinned_helper"):
        sys.modules.pop(name, None)


def match(agent, meanwhile=None, **settings):
    """`meanwhile` is called after the first game."""

    def progress(done, total):
        if done == 1 and meanwhile:
            meanwhile()

    return play_match(GAME, [agent, "random"], games=20, progress=progress, **settings).agents


@pytest.mark.parametrize("workers", [1, 2])
def test_weights_are_read_once(folder, workers):
    path = Path(shutil.copy(shipped_path(GAME), "mine.safetensors"))
    undisturbed = match(str(path))
    assert match(str(path), path.unlink, workers=workers) == undisturbed


def test_workers_play_a_module_as_it_was_when_the_run_began(folder):
    def edit():
        Path("pinned_bot.py").write_text("raise SystemExit")
        Path("pinned_helper.py").write_text("SHIFT = -1")

    assert match("pinned_bot:Mine") == match("pinned_bot:Mine", edit, workers=2)


@pytest.mark.parametrize(
    "change",
    [
        lambda module: setattr(module, "CHOICE", -1),
        lambda module: module.SETTINGS.update(shift=-1),
        lambda module: module.use(np.array([-1])),
    ],
)
def test_workers_do_not_play_a_module_that_differs_from_the_one_in_memory(folder, change, caplog):
    before = match("pinned_bot:Mine")
    change(sys.modules["pinned_bot"])
    assert match("pinned_bot:Mine", workers=2) == match("pinned_bot:Mine") != before
    assert "uses one process" in caplog.text
    assert "the module pinned_bot differs there" in caplog.text


def test_a_network_that_each_process_loads_for_itself_goes_to_workers(folder, caplog):
    np.save("net.npy", [-1])
    assert match("pinned_bot:Loads") == match("pinned_bot:Loads", workers=2)
    assert "uses one process" not in caplog.text


@pytest.mark.parametrize("change", [lambda: np.save("net.npy", [0, 0]), Path("net.npy").unlink])
def test_a_model_that_an_agent_opens_by_itself_must_not_change(folder, change):
    np.save("net.npy", [-1])
    with pytest.raises(OSError, match=r"uses the file .*net\.npy, which changed during the run"):
        match("pinned_bot:Loads", change)


def test_an_arena_notices_weights_at_a_computed_path(folder):
    def arena(**settings):
        return run_arena(GAME, ["pinned_bot:Holds", "random"], "out", games=2, **settings)

    np.save("net.npy", [-1])
    assert arena() == arena()
    np.save("net.npy", [0])
    with pytest.raises(ValueError, match="Holds has changed"):
        arena()
    assert "is assumed to be the agent" in arena(assume_unchanged=True).warnings[0]


def test_no_more_workers_start_than_there_are_blocks_to_play(monkeypatch):
    started, executor = [], loky.ProcessPoolExecutor
    monkeypatch.setattr(
        loky,
        "ProcessPoolExecutor",
        lambda count, **more: started.append(count) or executor(count, **more),
    )
    play_match(GAME, ["random", "random"], games=4, workers=8)
    assert len(started) == 1
    assert started[0] <= 3


def test_the_core_brings_what_loky_needs_to_end_its_workers():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert any(each.startswith("psutil") for each in needs)


def start(*arguments, **more):
    def hear_ctrl_c():
        # Tests that a shell started in the background inherit an ignored one.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [PASTRYZOO, *map(str, arguments)]
    return subprocess.Popen(
        command, cwd=ROOT, start_new_session=True, preexec_fn=hear_ctrl_c, **pipes, **more
    )


@posix
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_a_run_that_is_stopped_as_its_workers_start_leaves_none(signal_name):
    with start("match", "patissier", "random", "random", "--games", 10**6, "--workers", 2) as run:
        workers = []
        while not workers and run.poll() is None:
            time.sleep(0.02)
            workers = [
                each
                for each in psutil.Process(run.pid).children()
                if "LokyProcess" in str(each.cmdline())
            ]
        time.sleep(0.2)
        (os.killpg if signal_name == "SIGINT" else os.kill)(run.pid, getattr(signal, signal_name))
        # The workers hold the pipes too, so these close only once all have ended.
        errors = run.communicate(timeout=120)
    assert workers
    assert signal_name == "SIGKILL" or re.fullmatch("pastryzoo: interrupted.*\n", errors[1])


def arena(out, agent, games):
    agents = [f"tests.benchmarks.execution.unruly:{agent}", "random"]
    return [
        "arena",
        "patissier",
        "--players",
        2,
        "--agents",
        *agents,
        "--games",
        games,
        "--out",
        out,
    ]


@posix
def test_an_agent_that_prints_into_a_closed_pipe_forfeits_nothing(tmp_path):
    with start(*arena(tmp_path, "Prints", 40), "--workers", 1) as run:
        run.stdout.readline()
        run.stdout.close()
        errors = run.stderr.read()
    assert run.returncode != 0
    assert "Broken pipe" in errors
    assert "Traceback" not in errors
    assert not any(block.forfeits for block in Store(tmp_path).blocks())


@posix
def test_an_outage_a_crashed_worker_and_a_kill_change_no_game(tmp_path, monkeypatch):
    calm, stormy, events = (tmp_path / name for name in ("calm", "stormy", "events"))
    events.mkdir()
    monkeypatch.setenv("TEST_EVENTS", str(events))
    agents = ["tests.benchmarks.execution.unruly:Unlucky", "random"]
    run_arena(GAME, agents, calm, games=60, workers=1)
    schedule = Store(calm).schedule()
    for game, event, status, words in [
        (20, "outage", 1, "could not move in game 20, which is no forfeit"),
        (40, "segfault", 1, "Unlucky in game 40"),
        (58, "kill", -signal.SIGKILL, ""),
    ]:
        seed = schedule.agent_seeds(np.array([game]))[
            0, arena_replay(calm, game).agents.index(agents[0])
        ]
        (events / f"{seed}-{event}").touch()
        with start(*arena(stormy, "Unlucky", 60), "--workers", 2) as run:
            errors = run.communicate(timeout=600)[1]
        assert (run.returncode, list(events.iterdir())) == (status, [])
        assert words in errors
        assert 0 < Store(stormy).games_played() <= game
    run_arena(GAME, agents, stormy, games=60, workers=1)
    assert (stormy / "games.csv").read_bytes() == (calm / "games.csv").read_bytes()
    with (stormy / "games.csv").open() as file:
        assert {row["ending"] for row in csv.DictReader(file)} == {"finished"}


@posix
def test_a_forked_child_does_not_keep_a_script_from_ending():
    script = """
import multiprocessing, time
from pastryzoo.benchmarks import play_match
from pastryzoo.envs import load
play_match(load("petit_four"), ["tests.benchmarks.bots:First", "random"], games=2)
multiprocessing.get_context("fork").Process(target=time.sleep, args=[900], daemon=True).start()
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, timeout=300)

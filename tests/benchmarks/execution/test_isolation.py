"""Agents that misbehave, with a time limit and without."""

import os
import subprocess
import sys

import psutil
import pytest

from pastryzoo.agents.runner.entrants import enter
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import plan
from pastryzoo.benchmarks.execution.workers import play_blocks
from pastryzoo.envs import load
from tests.benchmarks import bots
from tests.benchmarks.execution import unruly
from tests.support.paths import ROOT

GAME = load("patissier", num_players=2)
AMPLE, SPEC = 60, "tests.benchmarks.execution.unruly:Unruly"
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def played(agent, games, move_seconds, workers=1):
    """Each game's moves, and the forfeits."""
    schedule = plan("match", 0, ((0, 1),), games)
    contest = Contest(GAME, enter(GAME, [agent, "random"]), schedule, move_seconds)
    blocks = list(play_blocks(contest, workers))
    moves = [block.moves_of(game) for block in blocks for game in block.numbers]
    return moves, [each for block in blocks for each in block.forfeits]


@pytest.mark.parametrize(
    ("agent", "workers"), [(bots.Flaky, 2), (bots.DiceyInBatches, 1), (bots.Raises, 1)]
)
def test_a_time_limit_changes_no_game_of_an_agent_that_keeps_to_it(agent, workers):
    assert played(agent, 6, AMPLE, workers) == played(agent, 6, None)


@pytest.mark.parametrize(
    ("misdeed", "seconds", "cause"),
    [
        ("hang", 3, "took more than 3 s for a move"),
        ("exit", AMPLE, "ended its process, with exit status 0"),
        ("segfault", AMPLE, "ended its process, with SIGSEGV"),
    ],
)
def test_an_agent_that_hangs_or_crashes_forfeits_only_that_game(
    misdeed, seconds, cause, monkeypatch
):
    monkeypatch.setenv("TEST_MISDEED", misdeed)
    moves, forfeits = played(unruly.Unruly, 4 if misdeed == "exit" else 2, seconds)
    assert forfeits == [(game, 1, cause) for game in range(1, len(moves), 2)]
    assert moves[::2] == played(bots.First, len(moves), None)[0][::2]
    assert not [
        each for each in psutil.Process().children() if "LokyProcess" in str(each.cmdline())
    ]


def test_a_batch_that_hangs_loses_only_the_games_at_fault(monkeypatch):
    monkeypatch.setenv("TEST_CHOICES", "20")
    monkeypatch.setenv("TEST_MISDEED", "raise")
    moves, forfeits = played(unruly.HangsInBatches, 4, None)
    assert 0 < len(forfeits) < 4
    monkeypatch.setenv("TEST_MISDEED", "hang")
    late = [(game, seat, "took more than 3 s for a move") for game, seat, _ in forfeits]
    assert played(unruly.HangsInBatches, 4, 3) == (moves, late)


@pytest.mark.parametrize(
    ("misdeed", "cause"), [("outage", "server is down"), ("memory", "SIGKILL")]
)
def test_a_failure_of_the_machine_is_no_forfeit_with_a_time_limit_either(
    misdeed, cause, monkeypatch
):
    monkeypatch.setenv("TEST_MISDEED", misdeed)
    with pytest.raises(OSError, match=f"Unruly could not move in game 1.*{cause}"):
        played(unruly.Unruly, 2, AMPLE)


SCRIPT = """
import sys
from pastryzoo.agents.runner import monitor
from pastryzoo.app.cli import main
monitor._PATIENCE_SECONDS = float(sys.argv[1])
sys.exit(main(sys.argv[2:]))
"""


def start(misdeed, patience=600, workers=1):
    command = [sys.executable, "-c", SCRIPT, str(patience), "match", "patissier", SPEC, "random"]
    command += ["--games", "2", "--workers", str(workers)]
    environment = os.environ | {"TEST_MISDEED": misdeed}
    return subprocess.Popen(command, cwd=ROOT, env=environment, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize(("misdeed", "workers"), [("exit", 1), ("segfault", 2)])
def test_without_a_limit_the_agent_that_ends_a_process_is_named(misdeed, workers):
    errors = start(misdeed, workers=workers).communicate(timeout=600)[1]
    assert f"a process ended while it ran the agent {SPEC} in game 1; with --move-seconds" in errors


def test_without_a_limit_the_agent_that_hangs_is_named():
    with start("hang", patience=3) as process:
        line = next(line for line in process.stderr if "is waiting" in line)
        process.kill()
    assert f"is waiting for the agent {SPEC} in game 1" in line


def test_an_agent_cannot_move_the_current_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEST_MISDEED", "chdir")
    assert played(unruly.Unruly, 2, None)[1] == []
    assert os.getcwd() == str(tmp_path)

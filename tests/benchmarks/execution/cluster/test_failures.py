"""Whatever goes wrong with a cluster is one clear line, and leaves nothing running."""

import shlex
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pastryzoo import benchmarks
from pastryzoo.app.cli import main
from pastryzoo.benchmarks import run_arena
from pastryzoo.envs import load
from tests.benchmarks.execution.cluster.nodes import Cluster, running_driver, wait_until

PASTRYZOO = str(Path(sys.executable).with_name("pastryzoo"))


def arena(address, agent="random"):
    agents = ["--players", "2", "--agents", agent, "heuristic"]
    return ["arena", "patissier", *agents, "--games", "2", "--out", "out", "--ray", address]


@pytest.fixture
def complaint(capfd):
    def of(command):
        capfd.readouterr()
        assert main(command) == 1
        printed = capfd.readouterr()
        [line] = (printed.out + printed.err).splitlines()
        return line

    return of


@pytest.mark.parametrize("address", ["127.0.0.1:6390", "auto"])
def test_no_cluster(address, complaint):
    assert f"cannot reach the Ray cluster at {address}: " in complaint(arena(address))


def test_a_port_that_never_answers_is_given_up_within_a_minute(complaint):
    with socket.create_server(("127.0.0.9", 6390)):
        began = time.monotonic()
        line = complaint(arena("127.0.0.9:6390"))
    assert "cannot reach the Ray cluster at 127.0.0.9:6390: no answer" in line
    assert time.monotonic() - began < 60


def test_a_wrong_token(cluster, complaint, monkeypatch):
    monkeypatch.setenv("RAY_AUTH_TOKEN", "0" * 64)
    assert "token" in complaint(arena(cluster.address))


@pytest.mark.parametrize(
    ("agent", "words"),
    [
        ("ReadsAtOnce", "on the Ray node 127.0.0.2: my_bots:ReadsAtOnce failed"),
        ("ReadsLater", "my_bots:ReadsLater needs something that this machine has"),
    ],
)
def test_a_file_that_stays_behind_is_an_error_and_no_forfeit(cluster, complaint, agent, words):
    Path(".private").write_text("")
    line = complaint(arena(cluster.address, f"my_bots:{agent}"))
    assert words in line
    assert ".private" in line


def test_an_agent_that_crashes_every_worker(cluster, complaint):
    assert "an agent may have crashed it" in complaint(arena(cluster.address, "my_bots:Crashes"))


def test_with_a_time_limit_a_crash_on_a_node_is_a_forfeit(cluster):
    assert main([*arena(cluster.address, "my_bots:Crashes"), "--move-seconds", "60"]) == 0
    assert Path("out/games.csv").read_text().count("ended its process, with exit status 1") == 1


def test_a_run_under_uv(cluster):
    """Ray looks for a parent whose command line begins with `uv run`."""
    Path("run").write_text(f"{shlex.join([PASTRYZOO, *arena(cluster.address)])}; exit $?")
    assert subprocess.run(["uv", "run"], executable="/bin/sh", timeout=300).returncode == 0


def test_ctrl_c_frees_the_cluster(cluster):
    command = [PASTRYZOO, *arena(cluster.address, "my_bots:Stuck")]
    with running_driver(command, stderr=subprocess.PIPE, text=True) as driver:
        wait_until(lambda: Path("out").exists() and cluster.head.busy_workers())
        driver.send_signal(signal.SIGINT)
        assert driver.communicate(timeout=60)[1].strip() == "pastryzoo: interrupted"
    assert driver.returncode == 130
    wait_until(lambda: not cluster.head.busy_workers(), 30)


def test_a_node_with_another_pastryzoo_or_none_is_refused(cluster, root, complaint):
    older = root / "older" / "pastryzoo-0.0.1.dist-info"
    older.mkdir(parents=True)
    (older / "METADATA").write_text("Name: pastryzoo\nVersion: 0.0.1\n")
    source = Path(benchmarks.__file__).parent
    for words, setup in [
        ("has pastryzoo 0.0.1, but this machine has", {"PYTHONPATH": str(older.parent)}),
        ("lacks pastryzoo", {"hidden": [source]}),
        ("its files differ", {"hidden": [source / "speed"]}),
    ]:
        node = cluster.add_node("odd", **setup)
        line = complaint(arena(cluster.address))
        node.kill()
        assert line.startswith(f"pastryzoo: the Ray node {node.host} ")
        assert words in line


def test_a_lost_head_ends_the_run_which_then_resumes_locally(cluster):
    game, agents = load("patissier", num_players=2), ["my_bots:Slow", "heuristic"]
    with pytest.raises(ConnectionError, match=f"lost the Ray cluster at {cluster.address}"):
        run_arena(
            game,
            agents,
            "there",
            games=100,
            ray=cluster.address,
            progress=lambda done, total: done and cluster.kill(),
        )
    assert set(run_arena(game, agents, "there", games=100).agents[0].counts) == {"head", "driver"}
    run_arena(game, agents, "here", games=100)
    assert Path("here/games.csv").read_bytes() == Path("there/games.csv").read_bytes()


def test_a_task_that_is_always_killed_for_memory_is_given_up(cluster, root, complaint, monkeypatch):
    cluster.kill()
    # Any use of memory is too much for this head.
    monkeypatch.setenv("RAY_memory_usage_threshold", "0.001")
    monkeypatch.setenv("RAY_min_memory_free_bytes", "-1")
    (root / "m" / "driver").mkdir(parents=True)
    cramped = Cluster(root / "m")
    try:
        assert "a worker died 6 times" in complaint(arena(cramped.address, "my_bots:Stuck"))
    finally:
        cramped.kill()

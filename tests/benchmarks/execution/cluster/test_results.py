"""On two nodes that cannot see the driver's files, every result is that of a local run."""

import csv
import functools
import inspect
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pastryzoo.agents.network.shipped import shipped_path
from pastryzoo.app.cli import main
from pastryzoo.benchmarks import run_arena
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.envs import load
from pastryzoo.training import run_sweep
from tests.benchmarks.execution.cluster.nodes import running_driver, wait_until

DUEL = load("patissier", num_players=2)
SCRIPT = """
import sys
import my_bots
from pastryzoo.benchmarks import run_arena
from pastryzoo.envs import load

class Mine(my_bots.Dicey):
    def act(self, view):
        return view.legal_actions()[-1] if self.generator.random() < 0.5 else super().act(view)

agents = {"class": Mine, "spec": "__main__:Mine", "lambda": lambda *given: my_bots.Dicey(*given)}
for out, ray in [("here", None), ("there", sys.argv[1])]:
    run_arena(load("patissier", num_players=2), agents, out, games=30, ray=ray)
"""


@pytest.fixture(scope="module", autouse=True)
def worker(cluster):
    return cluster.add_node("worker")


def same(name):
    return Path("here", name).read_bytes() == Path("there", name).read_bytes()


def places(folder, agent):
    return json.loads(Path(folder, "results.json").read_text())["agents"][agent]["counts"]


def own_pack():
    assert main(["pack", "new", "my pack"]) == 0
    return "my pack"


def test_an_arena_with_a_users_modules_weights_and_pack(cluster, desk, capfd):
    shutil.copy(shipped_path(load("sweet_mess", num_players=2)), "my net.safetensors")
    agents = ["my_bots:Slow", "heuristic", "my net.safetensors"]
    agents.append(f"weights:path={desk}/my net.safetensors,temperature=1")
    command = ["arena", "sweet_mess", "--players", "2", "--option", f"pack={own_pack()}"]
    command += ["--agents", *agents, "--games", "120"]
    assert main([*command, "--out", "here", "--workers", "1"]) == 0
    capfd.readouterr()
    assert main([*command, "--out", "there", "--ray", cluster.address]) == 0
    assert same("games.csv")
    assert set(places("there", 0)) == {"head", "worker"}
    assert capfd.readouterr().err == ""


def test_batches_and_forfeits_and_a_run_that_goes_on_elsewhere(cluster):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    arena = functools.partial(run_arena, DUEL, ["my_bots:InBatches", "my_bots:Flaky"], games=300)
    assert arena("here", workers=1).agents[1].forfeits
    with pytest.raises(KeyboardInterrupt):
        arena("there", workers=1, progress=interrupt)
    arena("there", ray="auto")
    assert same("games.csv")
    assert places("there", 0)["driver"] < sum(places("there", 0).values())


def test_agents_from_a_script(cluster):
    Path("script.py").write_text(SCRIPT)
    subprocess.run([sys.executable, "script.py", cluster.address], check=True)
    assert same("games.csv")
    assert "driver" not in places("there", 0)


def test_the_suite(cluster):
    command = ["suite", "run", "my_bots:Dicey", "--quick", "--track", "patissier-2"]
    assert main([*command, "--out", "there/suite.json", "--ray", cluster.address]) == 0
    assert "my_dice" not in sys.modules, "the agent moved in this process"
    assert main([*command, "--out", "here/suite.json", "--workers", "1"]) == 0
    assert same("suite.json")


def test_a_node_joins_then_loses_a_process_and_then_is_killed(cluster):
    def mischief():
        doomed = cluster.add_node("doomed")
        for is_whole in (False, True):
            while not has_played("doomed") or not (busy := doomed.busy_workers()):
                yield
            (doomed if is_whole else busy[0]).kill()
            yield

    def has_played(name):
        return any(name in block.efforts[0].counts for block in Store(Path("there")).blocks())

    arena = functools.partial(run_arena, DUEL, ["my_bots:Slow", "heuristic"], games=600)
    arena("here", workers=1)
    steps = mischief()
    arena("there", ray=cluster.address, progress=lambda done, total: done and next(steps, None))
    assert inspect.getgeneratorstate(steps) == inspect.GEN_CLOSED
    assert same("games.csv")
    assert set(places("there", 0)) == {"head", "worker", "doomed"}


def test_a_sweep_that_is_interrupted_and_loses_a_worker(cluster, worker, desk):
    small = {"num_players": 2, "steps": 1200, "games": 4, "layers": [8], "batch_size": 64}
    small["options"] = {"pack": own_pack()}
    [first] = run_sweep("sweet_mess", "first", [9], **small | {"steps": 1})
    league = {"self": 1, "past": 1, "my_rival:Rival": 1, str(desk / first): 3}
    sweep = functools.partial(
        run_sweep, "sweet_mess", seeds=[0, 1], league=league, start=str(first), **small
    )
    sweep("here", workers=1)

    Path("sweep.json").write_text(json.dumps(sweep.keywords | {"ray": cluster.address}))
    script = "import json; from pastryzoo.training import run_sweep; "
    script += "run_sweep('sweet_mess', 'there', **json.load(open('sweep.json')))"
    with running_driver([sys.executable, "-c", script]):
        # The folders are taken once the nodes are checked, so what is killed is a leg.
        wait_until(lambda: Path("there").exists() and worker.busy_workers())[0].kill()
        wait_until(lambda: list(desk.glob("there/*/checkpoint.safetensors")))
    assert not list(desk.glob("there/*/agent.safetensors"))

    assert sweep("there", ray=cluster.address)[1] == Path("there/seed-1/agent.safetensors")
    for seed in ("seed-0", "seed-1"):
        assert same(f"{seed}/agent.safetensors")
        assert same(f"{seed}/run.json")
        assert Path("there", seed, "model.zip").is_file()
    with open("there/seed-0/progress.csv") as log:
        assert f"win_rate/{desk / first}" in next(csv.reader(log))

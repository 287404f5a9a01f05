"""Compile workers, started by a script with no main guard, which is told of 2 cores."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="workers need POSIX locks")

JOBS = """
import time

def wait(kind):
    open("waiting", "w").close()
    time.sleep(100)

def fail(kind):
    raise ValueError
"""
START = """
import os, sys, time, jobs, loky
from pastryzoo.envs import load
from pastryzoo.envs.core.jit import workers
from pastryzoo.envs.petit_four import PetitFour
print("run", file=open("runs", "a"))
loky.cpu_count = lambda: 2
started = workers._started[os.getpid()]
"""
WAITING = """
workers.expect(jobs.wait, PetitFour)
workers.start()
while started and not os.path.exists("waiting"):
    time.sleep(0.01)
"""
HOLD = "print(*[each.pid for each in started], flush=True); sys.stdin.readline()"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "jobs.py").write_text(JOBS)
    processes = []

    def start(script):
        (path := tmp_path / f"script_{len(processes)}.py").write_text(START + script)
        settings = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_NUM_THREADS": "2"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command, environment = [sys.executable, "-B", path], os.environ | settings
        processes.append(subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_worker_fills_an_empty_cache_and_none_starts_for_a_full_one(start, tmp_path):
    script = """
game = load("petit_four")
workers.expect(jobs.fail, PetitFour)
game.new_state(0)
print([each.wait() for each in started])
"""
    assert start(script).communicate()[0] == "[0]\n"
    assert (tmp_path / "runs").read_text() == "run\n"
    assert len(list(tmp_path.glob("cache/pastryzoo/apply_one_*"))) == 1
    assert start(script).communicate()[0] == "[]\n"


def test_no_worker_starts_where_it_would_be_useless_or_unsafe(start):
    script = """
import numba
def count(patch, name, value):
    before = getattr(patch, name)
    setattr(patch, name, value)
    workers.start()
    setattr(patch, name, before)
    print(len(started))

class Mine(PetitFour):
    pass

Mine()
count(loky, "cpu_count", lambda: 2)
PetitFour()
count(loky, "cpu_count", lambda: 1)
count(numba.config, "NUMBA_NUM_THREADS", 1)
count(sys, "executable", os.path.abspath("application"))
count(workers.cache, "folder", lambda: workers.Path("jobs.py/cache"))
count(loky, "cpu_count", lambda: 2)
"""
    script = f"os.symlink(sys.executable, 'application')\n{script}"
    assert start(script).communicate()[0].split() == [*"000001"]


def test_processes_have_the_workers_between_them_and_a_killed_one_leaves_none(start):
    first = start(WAITING + HOLD)
    worker = psutil.Process(int(first.stdout.readline()))
    assert start(WAITING + HOLD).communicate()[0] == "\n"
    first.kill()
    deadline = time.monotonic() + 60
    while is_running(worker) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not is_running(worker)


def test_a_worker_ends_at_ctrl_c_and_not_with_a_fork_of_its_parent(start):
    fork = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
if not (child := os.fork()):
    sys.exit()
os.waitpid(child, 0)
"""
    parent = start(WAITING + fork + HOLD)
    worker = psutil.Process(int(parent.stdout.readline()))
    assert is_running(worker)
    parent.send_signal(signal.SIGINT)
    parent.wait()
    assert not worker.is_running()

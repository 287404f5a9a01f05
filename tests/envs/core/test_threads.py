import builtins
import io
import os
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest

from pastryzoo.envs.core import threads as module
from pastryzoo.envs.core.jit.atomics import read_first
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.threads import share_out, usable_cores


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(module, "_most_threads", lambda: 3)


@compiled
def visit(first, stop, visits):
    for row in range(first, stop):
        visits[row] += 1


@compiled
def meet(first, stop, arrived, fails):
    """Two rows, each of which waits for the other, so that two threads must take part."""
    arrived[first] = 1
    for _ in range(10**11):
        if read_first(arrived[1 - first :]):
            break
    if fails and first:
        raise IndexError


@pytest.mark.parametrize("threads", [0, 1, 2, 3])
@pytest.mark.parametrize("count", [1, 10, 5000])
def test_every_row_is_worked_on_once(threads, count):
    visits = np.zeros(count, np.int64)
    for calls in range(1, 50):
        share_out(visit, count, threads, visits)
        assert (visits == calls).all()


def test_callers_in_several_threads_share_the_workers():
    def call_often(visits):
        for _ in range(200):
            share_out(visit, len(visits), 2, visits)

    tallies = np.zeros((3, 2000), np.int64)
    callers = [threading.Thread(target=call_often, args=(row,)) for row in tallies]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    assert (tallies == 200).all()


def test_a_worker_takes_part_and_its_error_reaches_the_caller():
    share_out(meet, 2, 2, np.zeros(2, np.int64), False)
    with pytest.raises(IndexError):
        share_out(meet, 2, 2, np.zeros(2, np.int64), True)


def test_no_more_threads_start_than_there_are_cores():
    before, visits = threading.active_count(), np.zeros(5000, np.int64)
    share_out(visit, len(visits), 50, visits)
    assert threading.active_count() <= before + 2
    assert (visits == 1).all()


def test_no_row_is_touched_if_a_thread_cannot_start(monkeypatch):
    jobs = []

    def start(share):
        if share == 2:
            raise RuntimeError("can't start new thread")
        return SimpleNamespace(jobs=SimpleNamespace(put=jobs.append))

    monkeypatch.setattr(module, "_worker", start)
    visits = np.zeros(100, np.int64)
    with pytest.raises(RuntimeError, match="start new thread"):
        share_out(visit, len(visits), 3, visits)
    assert not jobs
    assert not visits.any()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these quotas")
@pytest.mark.parametrize(("quota", "cores"), [("150000 100000", 2), ("max 100000", 16)])
def test_a_containers_cpu_quota_limits_the_usable_cores(quota, cores, monkeypatch):
    file, exists, open_file = "/sys/fs/cgroup/cpu.max", os.path.exists, open
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT", raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(16)))
    monkeypatch.setattr(os.path, "exists", lambda path: path == file or exists(path))

    def open_quota(path, *arguments, **keywords):
        return io.StringIO(quota) if path == file else open_file(path, *arguments, **keywords)

    monkeypatch.setattr(builtins, "open", open_quota)
    assert usable_cores() == cores

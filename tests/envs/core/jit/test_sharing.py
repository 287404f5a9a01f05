"""Processes that compile together, tried on a tiny package."""

import os
import subprocess
import sys

import pytest

from pastryzoo.envs.core.jit import sharing
from pastryzoo.envs.core.jit.compiling import compiled

pytestmark = pytest.mark.skipif(os.name != "posix", reason="claims are POSIX locks")

OVEN = """
from pastryzoo.envs.core.jit.compiling import compiled

@compiled
def dough(count):
    return count + 1

@compiled
def cake(count):
    return 2 * dough(count)

@compiled
def icing(count):
    return 100 * count

@compiled
def order(count):
    return cake(count) + icing(count)
"""
# It says what it compiles, and after `stop_at` it waits for a line of input, with its claims held.
START = """
import sys, oven
from pastryzoo.envs.core.jit import linking, sharing
make, stop_at = linking.make_callee, None
def make_callee(dispatcher, *rest):
    made = make(dispatcher, *rest)
    print(dispatcher.py_func.__name__, flush=True)
    if dispatcher.py_func.__name__ == stop_at:
        sys.stdin.readline()
    return made
linking.make_callee = make_callee
"""
ORDER = "print(oven.order(1))"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "oven.py").write_text(OVEN)
    started = []

    def start(script, **settings):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), **settings}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-B", "-c", START + script]
        started.append(subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def rest_of(process):
    process.stdin.close()
    return process.stdout.read().split()


@pytest.fixture
def first(start):
    """A process that has `order`, `cake` and `dough` claimed."""
    process = start(f"stop_at = 'dough'; {ORDER}")
    assert process.stdout.readline() == "dough\n"
    return process


def test_a_second_process_takes_what_is_free_and_nothing_is_compiled_twice(start, first):
    second = start(ORDER)
    assert second.stdout.readline() == "icing\n"
    assert (rest_of(first), rest_of(second)) == (["cake", "104"], ["104"])


def test_the_work_of_a_killed_process_is_taken_over(start, first):
    second = start(ORDER)
    assert second.stdout.readline() == "icing\n"
    first.kill()
    assert rest_of(second) == ["dough", "cake", "104"]


def test_a_suspended_process_is_not_waited_for_long(start, first):
    second = start(f"sharing._MOST_SECONDS_WAITED = 0.1; {ORDER}")
    assert rest_of(second) == ["icing", "dough", "cake", "104"]


def test_types_never_come_from_an_inference_that_met_a_claim(monkeypatch):
    """Numba's next round would find the callee, but after typing other lines without it."""
    fetch, attempts = sharing.fetch, []

    def claimed_once(entry, load, make, explore):
        if len(attempts) == 1:
            attempts.append("claimed")
            raise sharing.ClaimedError("dough")
        return fetch(entry, load, lambda: attempts.append("begun") or make(), explore)

    monkeypatch.setattr(sharing, "fetch", claimed_once)
    dough = compiled(lambda count: count + 1)
    assert compiled(lambda count: 2 * dough(count))(1) == 4
    # The caller, its callee, and the caller again.
    assert attempts == ["begun", "claimed", "begun", "begun"]

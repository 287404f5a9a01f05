import threading

import numpy as np
import pytest

from pastryzoo.envs.core.jit.atomics import read_first
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.threads import share_out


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

"""Sharing a compiled loop among threads.

A batch step lasts a few hundred microseconds, which is not much more than it takes to wake a
thread. So rows are claimed in small chunks, and the caller works too: it never waits for a worker
that has not begun. A worker that is done spins for the next call before it sleeps, since one
that is woken often lands on the caller's own core. While it spins, it yields to other threads.
"""

import functools
import os
import queue
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from pastryzoo.envs.core.jit.atomics import add_to_first, read_first, yield_core
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.interpreted import IS_INTERPRETED

_CHUNK = 32
_POLLS_BEFORE_YIELDING = 50_000
_YIELDS = 4_000
"""Before giving up on a counter: a millisecond or two in all."""

# `progress` has a row for each thread's share, and a last row for the whole. Each row is a cache
# line of its own, so that threads do not slow each other down.
_ROW = 16
_NEXT, _STOP = 0, 1
_COUNT, _CALL = 1, 2
"""In the last row, after the number of rows that are done."""


@compiled
def _reaches(counters: Any, target: int) -> bool:
    """Whether the first counter gets to `target` soon."""
    for poll in range(_POLLS_BEFORE_YIELDING + _YIELDS):
        if read_first(counters) >= target:
            return True
        if poll >= _POLLS_BEFORE_YIELDING:
            yield_core()
    return False


@functools.cache
def _chunked(work: Callable[..., None]) -> Callable[..., bool]:
    @compiled
    def work_on_chunks(progress: Any, calls: Any, own_share: int, *arguments: Any) -> bool:
        """Do one's own share, then what is left of the others'. Returns whether all is done."""
        shares, whole = len(progress) - 1, progress[-1]
        if own_share == 0:
            # Signalled from here, the workers find the GIL free.
            add_to_first(calls, 1)
        done = 0
        for offset in range(shares):
            share = progress[(own_share + offset) % shares]
            while True:
                first = add_to_first(share, _CHUNK)
                if first >= share[_STOP]:
                    break
                stop = min(first + _CHUNK, share[_STOP])
                work(first, stop, *arguments)
                done += stop - first
        add_to_first(whole, done)
        if own_share == 0:
            return _reaches(whole, whole[_COUNT])
        return _reaches(calls, whole[_CALL] + 1)

    return work_on_chunks


class _Worker:
    def __init__(self) -> None:
        self.jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._serve, name="pastryzoo", daemon=True).start()

    def _serve(self) -> None:
        while True:
            self._do(*self.jobs.get())

    @staticmethod
    def _do(job: Callable[..., bool], arguments: tuple[Any, ...], errors: list[Exception]) -> None:
        try:
            job(*arguments)
        except Exception as error:
            errors.append(error)


@functools.cache
def _worker(share: int) -> _Worker:
    # Python seldom has to call this. It is compiled now, and not in the middle of some later step.
    _reaches(_calls, 0)
    return _Worker()


_calls = np.zeros(_ROW, np.int64)

# A forked child inherits the workers but none of their threads.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_worker.cache_clear)


def share_out(work: Callable[..., None], count: int, threads: int, *arguments: Any) -> None:
    """Run the compiled `work(first, stop, *arguments)` over all of `range(count)`.

    It uses at most a thread for each usable core, since more would spin on the others' time.
    """
    if threads <= 1 or IS_INTERPRETED or (threads := min(threads, _most_threads())) == 1:
        work(0, count, *arguments)
        return
    progress = _fresh_progress(count, threads).copy()
    progress[-1, _CALL] = _calls[0] + 1
    job = _chunked(work)
    errors: list[Exception] = []
    # All are started first: if the system refuses a thread, no row has been touched.
    workers = [_worker(share) for share in range(1, threads)]
    for share, worker in enumerate(workers, 1):
        worker.jobs.put((job, (progress, _calls, share, *arguments), errors))
    is_done = job(progress, _calls, 0, *arguments)
    while not is_done:
        if errors:
            raise errors[0]
        # A worker was interrupted in the middle of a chunk, and may need this core.
        time.sleep(1e-5)
        is_done = _reaches(progress[-1], count)


@functools.lru_cache
def _fresh_progress(count: int, threads: int) -> Any:
    progress = np.zeros((threads + 1, _ROW), np.int64)
    cuts = count * np.arange(threads + 1) // threads
    progress[:-1, _NEXT], progress[:-1, _STOP], progress[-1, _COUNT] = cuts[:-1], cuts[1:], count
    return progress


def usable_cores() -> int:
    """The cores that this process may use, by its affinity and its container's CPU quota."""
    import loky  # only here, so that a start on one thread does not pay for it

    return int(loky.cpu_count())


_most_threads = functools.cache(usable_cores)

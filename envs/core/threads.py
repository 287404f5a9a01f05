"""Sharing a compiled loop among threads.

A batch step lasts a few hundred microseconds, which is not much more than it takes to wake a
thread. So rows are claimed in small chunks, and the caller works too: it never waits for a helper
that has not begun. A helper that is done watches for the next call before it sleeps, since one
that is woken often lands on the caller's own core. While it watches, it gives way to other work.
"""

import functools
import os
import queue
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic

from pastryzoo.envs.core.jit.compiling import compiled

_CHUNK = 32
_LOOKS_BEFORE_YIELDING = 50_000
_YIELDS = 4_000
"""Before giving up on a counter: a millisecond or two in all."""

# `progress` has a row for each thread's share, and a last row for the whole. Each row is a cache
# line of its own, so that threads do not slow each other down.
_ROW = 16
_NEXT, _STOP = 0, 1
_COUNT, _CALL = 1, 2
"""In the last row, after the number of rows that are done."""


def _atomic_add(typing_context: Any, counters: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = context.make_array(counters)(context, builder, args[0]).data
        return builder.atomic_rmw("add", first, args[1], "acq_rel")

    return types.int64(counters, types.int64), generate


def _atomic_read(typing_context: Any, counters: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = context.make_array(counters)(context, builder, args[0]).data
        return builder.load_atomic(first, "acquire", align=8)

    return types.int64(counters), generate


_add_to_first: Callable[[Any, int], int] = intrinsic(_atomic_add)
_read_first: Callable[[Any], int] = intrinsic(_atomic_read)
_yield_core = types.ExternalFunction(
    "SwitchToThread" if os.name == "nt" else "sched_yield", types.int32()
)


@compiled
def _reaches(counters: Any, target: int) -> bool:
    """Whether the first counter gets to `target` soon."""
    for look in range(_LOOKS_BEFORE_YIELDING + _YIELDS):
        if _read_first(counters) >= target:
            return True
        if look >= _LOOKS_BEFORE_YIELDING:
            _yield_core()
    return False


@functools.cache
def _chunked(work: Callable[..., None]) -> Callable[..., bool]:
    @compiled
    def work_on_chunks(progress: Any, calls: Any, own_share: int, *arguments: Any) -> bool:
        """Do one's own share, then what is left of the others'. Returns whether all is done."""
        shares, whole = len(progress) - 1, progress[-1]
        if own_share == 0:
            # Signalled from here, the helpers find the GIL free.
            _add_to_first(calls, 1)
        for offset in range(shares):
            share = progress[(own_share + offset) % shares]
            while True:
                first = _add_to_first(share, _CHUNK)
                if first >= share[_STOP]:
                    break
                stop = min(first + _CHUNK, share[_STOP])
                work(first, stop, *arguments)
                _add_to_first(whole, stop - first)
        if own_share == 0:
            return _reaches(whole, whole[_COUNT])
        return _reaches(calls, whole[_CALL] + 1)

    return work_on_chunks


class _Helper:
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
def _helper(share: int) -> _Helper:
    return _Helper()


_calls = np.zeros(_ROW, np.int64)

# A forked child inherits the helpers but none of their threads.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_helper.cache_clear)


def share_out(work: Callable[..., None], count: int, threads: int, *arguments: Any) -> None:
    """Run the compiled `work(first, stop, *arguments)` over all of `range(count)`."""
    if threads <= 1:
        work(0, count, *arguments)
        return
    progress = _fresh_progress(count, threads).copy()
    progress[-1, _CALL] = _calls[0] + 1
    job = _chunked(work)
    errors: list[Exception] = []
    for share in range(1, threads):
        _helper(share).jobs.put((job, (progress, _calls, share, *arguments), errors))
    is_done = job(progress, _calls, 0, *arguments)
    while not is_done:
        if errors:
            raise errors[0]
        # A helper was interrupted in the middle of a chunk, and may need this core.
        time.sleep(1e-5)
        is_done = _reaches(progress[-1], count)


@functools.lru_cache
def _fresh_progress(count: int, threads: int) -> Any:
    progress = np.zeros((threads + 1, _ROW), np.int64)
    cuts = count * np.arange(threads + 1) // threads
    progress[:-1, _NEXT], progress[:-1, _STOP], progress[-1, _COUNT] = cuts[:-1], cuts[1:], count
    return progress


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

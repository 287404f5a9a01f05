"""Sharing a compiled loop among threads."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait


@functools.cache
def _pool(workers: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(workers, thread_name_prefix="pastryzoo")


# A forked child inherits the pool but none of its threads, and would wait on it for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def share_out(work: Callable[[int, int], None], count: int, threads: int) -> None:
    """Call `work(first, stop)` on equal parts of `range(count)`. The caller does one part."""
    if threads <= 1:
        work(0, count)
        return
    cuts = [count * part // threads for part in range(threads + 1)]
    pool = _pool(threads - 1)
    others = [pool.submit(work, cuts[part], cuts[part + 1]) for part in range(1, threads)]
    try:
        work(cuts[0], cuts[1])
    finally:
        wait(others)
    for other in others:
        other.result()

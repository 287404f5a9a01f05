"""Compiling on the other cores, in processes that run ahead of this one.

A job makes a little use of a game, and so compiles what that use needs. A worker runs jobs only to
fill the cache: if it fails or is late, this process compiles the code itself. A worker is a new
interpreter, since a fork of a process with threads can hang, and it imports no code of the user's.
"""

import atexit
import collections
import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba.core import config

from pastryzoo.envs.core.jit import cache

if os.name == "posix":
    import fcntl

Job = tuple[Callable[..., None], tuple[Any, ...]]

_MOST_WORKERS = 3
"""More would mostly wait for the last large function."""
# A worker is short-lived, so it does without the garbage collector.
_SCRIPT = f"import gc; gc.disable(); import {__name__} as workers; workers.serve()"

_expected: collections.deque[Job] = collections.deque(maxlen=8)
_known: set[Job] = set()
_started: dict[int, list[subprocess.Popen[bytes]]] = collections.defaultdict(list)
"""By the process that started them, since a fork inherits this."""


def expect(function: Callable[..., None], game: type, *names: str) -> None:
    """Have a worker call `function(game, *names)`, if anything then has to be compiled."""
    job = function, (game, *names)
    if game.__module__.startswith("pastryzoo.") and job not in _known:
        _known.add(job)
        _expected.append(job)


def start() -> None:
    """Start workers on the expected jobs, on the cores that no other worker has taken."""
    # Where Python is embedded or frozen, `sys.executable` is the application.
    is_python = Path(sys.executable or "").name.startswith("python")
    if not _expected or not is_python or os.name != "posix" or config.DISABLE_JIT:
        return
    import loky

    # The latest job is the one that this process will come to last.
    jobs = [*reversed(_expected)]
    for place in range(min(loky.cpu_count() - 1, config.NUMBA_NUM_THREADS - 1, _MOST_WORKERS)):
        # The place is taken, the cache cannot be written, or the system refuses a process.
        with contextlib.suppress(OSError):
            _start_worker(place, jobs)
            _expected.clear()
            jobs = [*jobs[1:], jobs[0]]


def _start_worker(place: int, jobs: list[Job]) -> None:
    cache.folder().mkdir(parents=True, exist_ok=True)
    # Told of only one core, a worker starts none of its own.
    settings = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "NUMBA_NUM_THREADS": "1"}
    with (cache.folder() / f"worker-{place}.lock").open("a") as lock:
        # The worker inherits the lock, so all who use this cache have so many workers between them.
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        worker = subprocess.Popen(
            [sys.executable, "-P", "-c", _SCRIPT],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings,
            pass_fds=[lock.fileno()],
            bufsize=0,
        )
    _started[os.getpid()].append(worker)
    threading.Thread(target=worker.wait, daemon=True).start()  # So that it leaves no zombie.
    pickle.dump(jobs, worker.stdin)  # type: ignore[arg-type]


def serve() -> None:
    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)  # It returns when the parent has gone, even by SIGKILL.
        os._exit(1)

    jobs = pickle.load(sys.stdin.buffer)
    threading.Thread(target=watch, daemon=True).start()
    for function, arguments in jobs:
        # Whatever is wrong, the parent will meet it too, and report it.
        with contextlib.suppress(Exception):
            function(*arguments)
    os._exit(0)


@atexit.register
def _stop() -> None:
    for worker in _started[os.getpid()]:
        with worker:
            worker.kill()

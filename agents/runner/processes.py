"""Starting the processes that play games or hold an agent."""

import contextlib
import multiprocessing.resource_tracker
import os
import signal
import threading
import time
from collections.abc import Iterator

import psutil
from loky.backend import resource_tracker

from pastryzoo.agents.user_modules import Sources, import_from_memory


@contextlib.contextmanager
def starting_processes() -> Iterator[None]:
    """Hold Ctrl-C back, here and in new processes, which would print a traceback as they start."""
    if os.name != "posix" or threading.current_thread() is not threading.main_thread():
        yield
        return
    # Starting either of these would unblock the signal.
    resource_tracker.ensure_running()
    multiprocessing.resource_tracker.ensure_running()
    received: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: received.append(number))
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        signal.signal(signal.SIGINT, handler)
        if received:
            signal.raise_signal(signal.SIGINT)


def begin_child(parent: int, sources: Sources) -> None:
    """Leave Ctrl-C to the parent, do not outlive it, and import users' modules as it did."""

    def watch() -> None:
        # Windows keeps reporting a parent that has died, and POSIX one that nobody has waited for.
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    import_from_memory(sources)

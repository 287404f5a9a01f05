"""Naming the agent that hangs or ends this process, which the process itself could not report.

Before each call to a user's agent, the process writes a line to shared memory. A small second
process, which runs this file, prints that line if it stays for long, or is the last.
"""

import atexit
import contextlib
import itertools
import mmap
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator

_BYTES = 1024
_PATIENCE_SECONDS = 60.0
_ADVICE = "with --move-seconds it would forfeit, or a training run would save and stop"

_calls = itertools.count()
_monitors: dict[int, tuple[mmap.mmap, subprocess.Popen[bytes]]] = {}
"""By process, since a forked child inherits its parent's."""


def start_monitor() -> None:
    if os.getpid() in _monitors:
        return
    # A run can do without, as where no temporary file or process is to be had.
    with contextlib.suppress(OSError), tempfile.TemporaryFile() as file:
        file.truncate(_BYTES)
        # The file goes as its output, which every platform can pass on.
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, str(_PATIENCE_SECONDS)],
            stdin=subprocess.PIPE,
            stdout=file,
            start_new_session=True,
        )
        _monitors[os.getpid()] = mmap.mmap(file.fileno(), _BYTES), process


@atexit.register
def stop_monitor() -> None:
    if monitor := _monitors.pop(os.getpid(), None):
        # Closing its input would not do, since a forked child may hold that open too.
        monitor[1].kill()
        monitor[1].communicate()


@contextlib.contextmanager
def running(agent: str, where: str) -> Iterator[None]:
    """Mark a call to a user's code. It does nothing before `start_monitor`."""
    memory = _monitors.get(os.getpid(), [bytearray(_BYTES)])[0]
    line = f"{next(_calls)} the agent {agent[:200]} {where}\0".encode(errors="replace")
    memory[: len(line)] = line
    try:
        yield
    finally:
        memory[0] = 0


def _watch(patience: float) -> None:
    memory, has_ended = mmap.mmap(1, _BYTES), threading.Event()

    def wait_for_end() -> None:
        sys.stdin.read()
        has_ended.set()

    def read() -> tuple[str, str]:
        call, _, words = memory[:].partition(b"\0")[0].decode(errors="replace").partition(" ")
        return call, words

    threading.Thread(target=wait_for_end, daemon=True).start()
    before, has_warned = read(), False
    while not has_ended.wait(patience):
        if (now := read()) == before and now[1] and not has_warned:
            print(f"pastryzoo is waiting for {now[1]}; {_ADVICE}.", file=sys.stderr, flush=True)
            has_warned = True
        before = now
    if words := read()[1]:
        print(f"pastryzoo: a process ended while it ran {words}; {_ADVICE}", file=sys.stderr)


if __name__ == "__main__":
    with contextlib.suppress(OSError):
        _watch(float(sys.argv[1]))

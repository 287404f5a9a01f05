"""Processes that need the same code share the work of compiling it, through the cache.

A process claims a function before compiling it. One that finds it claimed compiles those of its
callees that are still free, and then waits. A claim is a lock on one byte of a file, so it ends
with its process. Where there are no such locks, each process compiles all that it lacks.
"""

import contextlib
import functools
import os
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pastryzoo.envs.core.jit import cache

if os.name == "posix":
    import fcntl

_MOST_SECONDS_WAITED = 60
_SECONDS_BETWEEN_TRIES = 0.005

_being_made: list[str | None] = []
_explored: set[str] = set()
_overdue: set[str] = set()
"""Claims that outlasted a wait, as those of a suspended process do. After one, none is heeded."""


class ClaimedError(Exception):
    """Another process is compiling a callee. Its caller is begun again once that is done."""


def fetch(
    entry: str | None,
    load: Callable[[Any], Any],
    make: Callable[[], tuple[Any, Any]],
    explore: Callable[[], None],
) -> Any:
    """Compiled code: from the cache, from another process or, failing those, from `make`.

    :param entry: Its name in the cache; None if it cannot be cached.
    :param load: Gives the code from what was stored.
    :param make: Gives the code, and what to store or None.
    :param explore: Compiles the callees only.
    """
    if entry is None:
        return _made(entry, make)
    if stored := cache.load(entry):
        return load(stored)
    if not _claim(entry):
        if entry not in _explored:
            _explored.add(entry)
            with _making(entry), contextlib.suppress(ClaimedError):
                explore()
        if _being_made and not _claim(entry):
            raise ClaimedError(entry)
        _wait_for(entry)
    try:
        return load(stored) if (stored := cache.load(entry)) else _made(entry, make)
    finally:
        _release(entry)


def _made(entry: str | None, make: Callable[[], tuple[Any, Any]]) -> Any:
    while True:
        try:
            with _making(entry):
                code, stored = make()
        except ClaimedError as error:
            _wait_for(*error.args)
            _release(*error.args)
        else:
            if entry and stored:
                cache.save(entry, stored)
            return code


@contextlib.contextmanager
def _making(entry: str | None) -> Iterator[None]:
    _being_made.append(entry)
    try:
        yield
    finally:
        _being_made.pop()


@functools.cache
def _lock_file(folder: Path) -> int | None:
    """It stays open: closing any descriptor of the file would end all of this process's locks."""
    with contextlib.suppress(OSError):
        if os.name == "posix":
            folder.mkdir(parents=True, exist_ok=True)
            return os.open(folder / "claims.lock", os.O_WRONLY | os.O_CREAT, 0o666)
    return None


def _claim(entry: str) -> bool:
    """False only if another process has the claim."""
    if (file := _lock_file(cache.folder())) is None or _overdue:
        return True
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, zlib.crc32(entry.encode()))
    except OSError as error:
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


def _release(entry: str) -> None:
    if (file := _lock_file(cache.folder())) is not None:
        with contextlib.suppress(OSError):
            fcntl.lockf(file, fcntl.LOCK_UN, 1, zlib.crc32(entry.encode()))


def _wait_for(entry: str) -> None:
    """Until the claim is this process's."""
    deadline = time.monotonic() + _MOST_SECONDS_WAITED
    while not _claim(entry):
        time.sleep(_SECONDS_BETWEEN_TRIES)
        if time.monotonic() > deadline:
            _overdue.add(entry)

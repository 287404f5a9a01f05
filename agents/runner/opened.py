"""Noticing which files a user's code reads."""

import contextlib
import functools
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_CODE = (".py", ".pyc", ".so", ".pyd", ".nbi", ".nbc", ".code")
_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/")

_opened: dict[int, dict[Path, bool]] = {}
"""By thread, while it is watched: each file, and whether it was only read."""


@contextlib.contextmanager
def files_read() -> Iterator[list[Path]]:
    """The list is filled at the end, with the user's own data files that were not also written."""
    _listen()
    files: list[Path] = []
    # An agent may itself play a match as it is built.
    outer = _opened.get(thread := threading.get_ident())
    opened = _opened[thread] = {}
    try:
        yield files
    finally:
        del _opened[thread]
        if outer is not None:
            _opened[thread] = outer
    files += [file for file, was_only_read in opened.items() if was_only_read and _is_data(file)]


def is_installed(path: str | Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)


def _is_data(file: Path) -> bool:
    # Libraries keep their caches and settings in hidden folders, and rewrite them at will.
    is_hidden = any(part.startswith(".") and part != ".." for part in file.parts)
    is_foreign = is_hidden or is_installed(file) or str(file).startswith(_SYSTEM)
    return not is_foreign and file.suffix not in _CODE and os.path.isfile(file)


@functools.cache
def _listen() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (opened := _opened.get(threading.get_ident())) is not None:
            path, _, flags = arguments
            if not isinstance(path, int):
                file = Path(os.fsdecode(path)).absolute()
                opened[file] = opened.get(file, True) and not flags & (os.O_WRONLY | os.O_RDWR)

    sys.addaudithook(note)

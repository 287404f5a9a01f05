"""The disk cache: one file for each entry, named by a hash of all that went into it."""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import time
import uuid
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import serialize

_KEEP_UNUSED_SECONDS = 30 * 24 * 3600
_log = logging.getLogger("pastryzoo")

write_errors: list[str] = []
"""Each has been logged once."""


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def folder() -> Path:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(os.path.expanduser(chosen), "pastryzoo")
    return platformdirs.user_cache_path("pastryzoo")


def load(name: str) -> Any:
    """What was saved, or None if the file is missing or damaged."""
    path = folder() / f"{name}.code"
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:32], stored[32:]
    if hashlib.sha256(code).digest() != checksum:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return pickle.loads(code)


def save(name: str, stored: Any) -> None:
    place, code = folder(), serialize.dumps(stored)
    # Not `tempfile`, whose files no other user can read.
    draft = place / f"{uuid.uuid4().hex}.code"
    try:
        place.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(hashlib.sha256(code).digest() + code)
        # On Windows this fails if another process has saved the same entry and is reading it.
        with contextlib.suppress(PermissionError):
            draft.replace(place / f"{name}.code")
    except OSError as error:
        message = (
            f"cannot write to {place} ({error.strerror}), so every run compiles again. "
            "Set NUMBA_CACHE_DIR to a folder that it can write to."
        )
        if message not in write_errors:
            write_errors.append(message)
            _log.warning("pastryzoo %s", message)


@functools.cache
def begin_compiling() -> None:
    """Once in a process: explain the wait, and drop code that has long been out of use."""
    _log.warning("pastryzoo is compiling; once the code is cached, runs start at once.")
    with contextlib.suppress(OSError):
        for path in folder().glob("*.code"):
            if time.time() - path.stat().st_mtime > _KEEP_UNUSED_SECONDS:
                path.unlink()

"""Writing a file so that a failure never leaves half of it."""

import contextlib
import errno
import glob
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` only once it is complete."""
    target = Path(path)
    if target.exists() and not target.is_file():
        # A pipe or a device, such as /dev/stdout, must be written to and not replaced.
        with target.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    target = target.resolve()
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def remove_drafts(path: Path) -> None:
    """Delete what a killed process left of its `replacing(path)`."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
        draft.unlink(missing_ok=True)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Fail now, and not after a long run, if `replacing(path)` is bound to."""
    target = Path(path).absolute()
    nearest = next(place for place in (target, *target.parents) if place.exists())
    if nearest.is_dir() == (nearest == target):
        code = errno.EISDIR if nearest.is_dir() else errno.ENOTDIR
    elif not os.access(nearest, os.W_OK):
        code = errno.EACCES
    else:
        return
    raise OSError(code, os.strerror(code), os.fspath(path))

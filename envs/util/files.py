"""Users' files: finding them, reading them within a limit, and never leaving half of one."""

import contextlib
import errno
import glob
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from pastryzoo.envs.util.limits import Limit

_IS_WINDOWS = os.name == "nt"


def user_path(path: str | os.PathLike[str]) -> Path:
    """With `~` expanded, and absolute, so that a later `os.chdir` cannot move it."""
    return Path(os.path.expanduser(path)).absolute()


def read_bytes(path: str | os.PathLike[str], limit: Limit) -> bytes:
    """A whole file. A ValueError says that it is too large, and leaves naming it to the caller."""
    with user_path(path).open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        # A pipe or a device has no size, and may have no end.
        content = b"" if size > limit.most else file.read((size or limit.most) + 1)
    if max(size, len(content)) > limit.most:
        raise ValueError(f"larger than the limit of {limit.most:,} bytes")
    return content


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` only once it is complete."""
    target = user_path(path)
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
        _replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while another process reads the target, as a match does a run's weights."""
    for _ in range(50 * _IS_WINDOWS):
        with contextlib.suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(0.1)
    os.replace(draft, target)


def remove_drafts(path: Path) -> None:
    """Delete what a killed process left of its `replacing(path)`."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
        draft.unlink(missing_ok=True)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Fail now, and not after a long run, if `replacing(path)` is bound to."""
    target = user_path(path)
    nearest = next(place for place in (target, *target.parents) if place.exists())
    if nearest.is_dir() == (nearest == target):
        code = errno.EISDIR if nearest.is_dir() else errno.ENOTDIR
    # A file is replaced and not written into, so its folder must allow that too.
    elif not all(
        os.access(each, os.W_OK)
        for each in (nearest, *[nearest.resolve().parent] * nearest.is_file())
    ):
        code = errno.EACCES
    else:
        return
    raise OSError(code, os.strerror(code), os.fspath(path))

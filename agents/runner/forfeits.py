"""Whose fault a failure is, and a forfeit's cause in words that are the same on every machine."""

import errno
import http.client
import re
import socket
import traceback
import urllib.error
from pathlib import Path

_LONGEST_CAUSE = 300
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_OUTSIDE_ERRORS = (
    *(MemoryError, ConnectionError, TimeoutError, ChildProcessError),
    *(socket.gaierror, urllib.error.URLError, http.client.HTTPException),
)
_OUTSIDE_CODES = (
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS, errno.ESTALE),
    *(errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.EAGAIN),
    *(errno.ENETDOWN, errno.ENETUNREACH, errno.EHOSTUNREACH),
)
# PyTorch, JAX and `threading` raise a plain RuntimeError when the machine runs short.
_EXHAUSTED = re.compile(
    "out of memory|can't allocate memory|_ALLOC_FAILED|RESOURCE_EXHAUSTED|can't start new thread"
)
_KINDS = {
    r"action -?\d+ .*is illegal": "made an illegal move",
    r"action -?\d+ is out of range": "named an action that is out of range",
    r"an action must be an integer": "gave an answer that is no integer",
    r"act_batch gave an array": "act_batch gave an array of the wrong shape",
}


class ForfeitError(Exception):
    """A forfeit whose cause is already in words, as from the agent's own process."""

    def __init__(self, cause: str, was_late: bool = False) -> None:
        super().__init__(cause)
        self.was_late = was_late


def outside_failure(error: BaseException) -> OSError | None:
    """The failure of the machine or of a service that led to `error`, if one did."""
    chain = [error]
    for link in chain:
        if isinstance(link, ForfeitError):
            continue
        earlier = [
            link.__cause__ or link.__context__,
            *(link.exceptions if isinstance(link, BaseExceptionGroup) else ()),
        ]
        chain += [each for each in earlier if each is not None and each not in chain]
        # The errors of requests, httpx and openai hold the server's response.
        is_refusal = hasattr(getattr(link, "response", None), "status_code")
        if (
            isinstance(link, _OUTSIDE_ERRORS)
            or (isinstance(link, OSError) and link.errno in _OUTSIDE_CODES)
            or (isinstance(link, RuntimeError) and _EXHAUSTED.search(str(link)))
            or is_refusal
        ):
            is_plain = type(link) in (ConnectionError, ChildProcessError)
            cause = _one_line(str(link) if is_plain else f"{type(link).__name__}: {link}")
            is_service = isinstance(link, ConnectionError) or is_refusal
            return (ConnectionError if is_service else ChildProcessError)(cause.removesuffix(":"))
    return None


def describe(cause: str | BaseException) -> str:
    """One short line."""
    if isinstance(cause, BaseException) and not isinstance(cause, ForfeitError):
        summary = traceback.TracebackException.from_exception(cause)
        last = summary.stack[-1]
        place = f"{Path(last.filename).name}, line {last.lineno}"
        cause = f"raised {type(cause).__name__} in {place}: {summary}".removesuffix(": ")
    return _one_line(str(cause))


def kind_of(cause: str) -> str:
    """A cause without what differs from game to game: for an error, its class and its line."""
    if raised := re.match(r"raised \w+ in .*?, line \d+", cause):
        return raised[0]
    return next((kind for words, kind in _KINDS.items() if re.match(words, cause)), cause)


def without_addresses(text: str) -> str:
    """Python's default `repr` has an address in it, which differs from run to run."""
    return _ADDRESS.sub("", text)


def _one_line(text: str) -> str:
    text = " ".join(without_addresses(text).split())[: _LONGEST_CAUSE + 1]
    text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    return text if len(text) <= _LONGEST_CAUSE else text[: _LONGEST_CAUSE - 3] + "..."

"""Why a game was forfeited, in words that are the same in every process and on every machine."""

import re
import traceback
from pathlib import Path

_LONGEST_CAUSE = 300
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def without_addresses(text: str) -> str:
    """Python's default `repr` has an address in it, which differs from run to run."""
    return _ADDRESS.sub("", text)


def describe(cause: str | BaseException) -> str:
    """One short line. Only Ctrl-C stops a run: an exit or a cancelled task is a forfeit too."""
    if isinstance(cause, KeyboardInterrupt):
        raise cause
    if not isinstance(cause, str):
        summary = traceback.TracebackException.from_exception(cause)
        last = summary.stack[-1]
        place = f"{Path(last.filename).name}, line {last.lineno}"
        cause = f"raised {type(cause).__name__} in {place}: {summary}".removesuffix(": ")
    text = " ".join(without_addresses(cause).split())[: _LONGEST_CAUSE + 1]
    text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    return text if len(text) <= _LONGEST_CAUSE else text[: _LONGEST_CAUSE - 3] + "..."

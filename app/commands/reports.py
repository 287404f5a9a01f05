"""The output of the commands that play games: their progress, and their results."""

import contextlib
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pastryzoo.app.commands.terminal import progress_bar, say, show_report

if TYPE_CHECKING:
    from pastryzoo.benchmarks.results import StoredResult


def save_and_show(result: "StoredResult", file: Path | None, report: Iterable[Any]) -> None:
    """A closed stdout must not cost the file, nor a full disk the printed figures."""
    try:
        if file:
            result.save(file)
    finally:
        show_report(report)


@contextlib.contextmanager
def resuming_bar() -> Iterator[Callable[[int, int], None]]:
    """A progress bar that says so if the run begins with games already played."""
    calls = itertools.count()
    with progress_bar() as bar:

        def progress(done: int, total: int) -> None:
            if next(calls) == 0 and done:
                say(f"Resuming: {done} of {total} games are already played.", sys.stderr)
            bar(done, total)

        yield progress

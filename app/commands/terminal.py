"""Printing. Users' text is shown as it is: no markup, and no control characters."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    from rich.progress import Progress


class OutputClosedError(BrokenPipeError):
    """The reader of a command's own output has gone, as `head` does. That needs no message."""


def plain(text: str, stream: TextIO | None = None) -> str:
    """One line, with an escape for each character that would not print as itself."""
    encoding = (stream or sys.stdout).encoding or "utf-8"
    shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def say(text: str = "", stream: TextIO | None = None, *, flush: bool = False) -> None:
    """Print to `stream`, by default standard output. A failure of standard error is ignored."""
    try:
        for line in text.split("\n"):
            print(plain(line, stream), file=stream, flush=flush)
    except OSError as error:
        if stream is not sys.stderr:
            if isinstance(error, BrokenPipeError):
                raise OutputClosedError(*error.args) from None
            raise


def print_error(message: str) -> None:
    for line in message.split("\n"):
        say(f"pastryzoo: {line}", sys.stderr)


def cause_of(error: BaseException) -> str:
    """One line; for a pack, one for each of its mistakes."""
    if hasattr(error, "mistakes"):
        return str(error)
    cause = " ".join(str(error).splitlines())
    if isinstance(error, OSError) and error.strerror:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, BrokenPipeError):
        return f"stopped early, because something printed to a closed pipe: {cause}"
    if isinstance(error, MemoryError):
        return f"out of memory: {cause}" if cause else "out of memory"
    return cause or type(error).__name__


def show_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Aligned columns. Nothing is cut off, however narrow the terminal."""
    from rich.cells import cell_len

    lines = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        figures = [gap + cell for gap, cell in zip(gaps[1:], line[1:], strict=True)]
        say("  ".join([line[0] + gaps[0], *figures]).rstrip())


def show_report(parts: Iterable[str | tuple[Sequence[str], Iterable[Sequence[str]]]]) -> None:
    """Lines of text and tables."""
    for part in parts:
        if isinstance(part, str):
            say(part)
        else:
            say()
            show_table(*part)


@contextlib.contextmanager
def progress_bar(unit: str = "games") -> Iterator[Callable[[int, int], None]]:
    from rich.progress import MofNCompleteColumn

    with _bar(MofNCompleteColumn(), unit) as bar:
        task = bar.add_task(unit, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextlib.contextmanager
def budget_bar() -> Iterator[Callable[[float, dict[str, float]], None]]:
    """The share of a training budget that is spent, and the win rate against each rival."""
    from rich.progress import TaskProgressColumn, TextColumn

    with _bar(TaskProgressColumn(), TextColumn("{task.description}", markup=False)) as bar:
        task = bar.add_task("", total=None)

        def show(spent: float, win_rates: dict[str, float]) -> None:
            rates = "  ".join(f"{rival} {rate:.0%}" for rival, rate in win_rates.items())
            bar.update(task, completed=spent, total=1, description=plain(rates, sys.stderr))

        yield show


def _bar(*columns: Any) -> "Progress":
    """A bar on standard error, if that is a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    return Progress(
        BarColumn(),
        *columns,
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )

"""The `pastryzoo` command: running it, and how it ends."""

import sys
from collections.abc import Sequence
from typing import Any

import typer

from pastryzoo.app.commands.root import app
from pastryzoo.app.commands.terminal import say

FAILED, MISUSED, INTERRUPTED = 1, 2, 130

# Typer does not export this class, and its newer releases do not take it from Click.
_UsageError: Any = next(
    each for each in typer.BadParameter.__mro__ if each.__name__ == "UsageError"
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        status = app(arguments, prog_name="pastryzoo", standalone_mode=False)
    except _UsageError as error:
        # A group called without a command has shown its help, and has nothing to add.
        if message := " ".join(error.format_message().split()):
            command = error.ctx.command_path if error.ctx else "pastryzoo"
            _print_error(f"{message} (see {command} --help)")
        return MISUSED
    except (ValueError, OSError, MemoryError) as error:
        _print_error(_cause(error))
        return FAILED
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    if status == INTERRUPTED:
        _print_error("interrupted")
    return status or 0


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if hasattr(error, "mistakes"):
        return str(error)
    return " ".join(str(error).splitlines()) or type(error).__name__


def _print_error(message: str) -> None:
    for line in message.split("\n"):
        say(f"pastryzoo: {line}", sys.stderr)

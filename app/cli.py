"""The `pastryzoo` command: running it, and how it ends.

It imports little at the top, since Ctrl-C prints a traceback until `main` is running.
"""

import contextlib
import os
import signal
import sys
import threading
import warnings
from collections.abc import Sequence
from typing import Any, TextIO

from pastryzoo.app.commands.terminal import OutputClosedError, cause_of, print_error, say

# The last two are what a shell reports for SIGINT and SIGPIPE.
FAILED, MISUSED, INTERRUPTED, OUTPUT_CLOSED = 1, 2, 130, 141

_presses: list[int] = []
"""Of Ctrl-C. An Event would not do: a signal handler must take no lock."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. Without arguments, run as the whole program."""
    is_program = arguments is None
    try:
        try:
            if is_program:
                _set_up_process()
            status = _run(list(sys.argv[1:] if arguments is None else arguments) or ["--help"])
        finally:
            if is_program and signal.getsignal(signal.SIGINT) is _on_ctrl_c:
                # From here on, and while Python shuts down, Ctrl-C just ends the process.
                signal.signal(signal.SIGINT, signal.SIG_DFL)
    except BaseException as error:
        status = _report(error)
    if (unwritten := _flush(sys.stdout)) and not status:
        is_closed = isinstance(unwritten, BrokenPipeError)
        status = OUTPUT_CLOSED if is_closed else _report(unwritten)
    _flush(sys.stderr)
    return status


def _run(arguments: list[str]) -> int:
    import typer

    from pastryzoo.app.commands.root import app

    # Typer does not export this class, and its newer releases do not take it from Click.
    usage_error: Any = next(
        each for each in typer.BadParameter.__mro__ if each.__name__ == "UsageError"
    )
    # Calling `app` itself would turn every broken pipe into a silent exit.
    command = typer.main.get_command(app)
    try:
        with command.make_context("pastryzoo", arguments) as context:
            return command.invoke(context) or 0
    except typer.Exit as error:
        return error.exit_code
    except usage_error as error:
        # A group called without a command has shown its help, and has nothing to add.
        if message := " ".join(error.format_message().split()):
            path = error.ctx.command_path if error.ctx else "pastryzoo"
            print_error(f"{message} (see {path} --help)")
        return MISUSED


def _report(error: BaseException) -> int:
    """Say why the command stopped, and return its status. A bug keeps its traceback."""
    notes = getattr(error, "__notes__", [])  # a run notes there what became of its games
    # Libraries may turn Ctrl-C into an error of their own, such as an ImportError.
    if isinstance(error, KeyboardInterrupt) or _presses:
        print_error("; ".join(["interrupted", *notes]))
        return INTERRUPTED
    # Rich, which prints the help, exits when it meets a closed pipe.
    if isinstance(error, OutputClosedError) or (
        isinstance(error, SystemExit) and isinstance(error.__context__, BrokenPipeError)
    ):
        return OUTPUT_CLOSED
    if not isinstance(error, ValueError | OSError | MemoryError):
        from pastryzoo.agents.runner.forfeits import outside_failure

        # PyTorch runs out of memory with a RuntimeError.
        if not (failure := outside_failure(error)):
            raise error
        error = failure
    print_error("; ".join([cause_of(error), *notes]))
    return FAILED


def _flush(stream: TextIO) -> OSError | None:
    """What cannot be written is dropped, or Python would try again at exit and complain."""
    try:
        if not stream.closed:
            stream.flush()
    except OSError as error:
        with contextlib.suppress(OSError), open(os.devnull, "wb") as null:
            os.dup2(null.fileno(), stream.fileno())
        return error
    return None


def _set_up_process() -> None:
    # A shell starts its background jobs with Ctrl-C ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _on_ctrl_c)
    sys.unraisablehook = _on_unraisable
    warnings.showwarning = _show_warning
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # as after `>&-`
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
            os.set_inheritable(getattr(sys, name).fileno(), True)


def _show_warning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: TextIO | None = None,
    line: str | None = None,
) -> None:
    """A warning for the user needs no line of source code."""
    if issubclass(category, UserWarning):
        print_error(f"warning: {message}")
    else:
        say(warnings.formatwarning(message, category, filename, lineno, line).rstrip(), sys.stderr)


def _on_ctrl_c(number: int, frame: object) -> None:
    _presses.append(number)
    raise KeyboardInterrupt


def _on_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        # Python drops an error in a finalizer or a callback, such as those of Numba's compiler.
        again = threading.Timer(0.01, signal.raise_signal, [signal.SIGINT])
        again.daemon = True
        again.start()
    elif not isinstance(unraisable.exc_value, BrokenPipeError):
        sys.__unraisablehook__(unraisable)

"""The `pastryzoo` command. Commands import the games only when they run, so help is quick."""

import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from pastryzoo.app.commands import arena, balance, bench, match, pack, play, replay, suite, train
from pastryzoo.app.commands.terminal import say

FAILED, MISUSED, INTERRUPTED = 1, 2, 130

# Typer does not export this class, and its newer releases do not take it from Click.
_UsageError: Any = next(
    each for each in typer.BadParameter.__mro__ if each.__name__ == "UsageError"
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(match.match)
app.command(cls=arena.ArenaCommand)(arena.arena)
app.command()(play.play)
app.command()(replay.replay)
app.command()(train.train)
app.command(cls=train.SweepCommand)(train.sweep)
app.command()(train.exploit)
app.command()(balance.balance)
app.command()(bench.bench)
app.add_typer(pack.app, name="pack")
app.add_typer(suite.app, name="suite")


def _show_version(asked: bool) -> None:
    if asked:
        import importlib.metadata

        say(f"pastryzoo {importlib.metadata.version('pastryzoo')}")
        raise typer.Exit


@app.callback()
def _pastryzoo(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Reinforcement learning for board games: Proud Patissier, Sweet Mess and others."""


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

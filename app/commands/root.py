"""The list of commands. They import the games only when they run, so that help is quick."""

from typing import Annotated

import typer

from pastryzoo.app.commands import (
    arena,
    balance,
    bench,
    check,
    compile,
    dataset,
    exploit,
    match,
    pack,
    play,
    replay,
    suite,
    train,
)
from pastryzoo.app.commands.terminal import say

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(match.match)
app.command(cls=arena.ArenaCommand)(arena.arena)
app.command()(play.play)
app.command()(replay.replay)
app.command()(dataset.dataset)
app.command()(train.train)
app.command(cls=train.SweepCommand)(train.sweep)
app.command()(exploit.exploit)
app.command()(balance.balance)
app.command()(bench.bench)
app.command()(check.check)
app.command("compile")(compile.compile_ahead)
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

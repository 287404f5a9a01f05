"""`pastryzoo pack`: start and check content packs for Sweet Mess."""

from typing import Annotated

import typer

from pastryzoo.app.commands.terminal import say

app = typer.Typer(help="Start and check content packs for Sweet Mess.", no_args_is_help=True)


@app.command()
def new(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a copy of the house pack to edit."""
    from pastryzoo.envs.sweet_mess.pack.reader import HOUSE
    from pastryzoo.envs.sweet_mess.pack.writer import copy_house

    copy_house(folder)
    # On its own, that word means the built-in pack.
    source = f"./{folder}" if folder == HOUSE else folder
    say(f"Wrote a copy of the house pack. Edit it, and load it as {source!r}.")


@app.command()
def check(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A pack's folder, or house.")],
) -> None:
    """List a pack's mistakes, or else print what it holds and its hash."""
    from pastryzoo.envs.sweet_mess.pack.reader import read_pack
    from pastryzoo.envs.sweet_mess.pack.writer import describe

    say(describe(read_pack(folder)))

"""`pastryzoo pack`: start and check content packs for Sweet Mess."""

import sys
from typing import Annotated

import typer

from pastryzoo.envs.sweet_mess.pack.reader import HOUSE, read_pack
from pastryzoo.envs.sweet_mess.pack.summary import describe
from pastryzoo.envs.sweet_mess.pack.writer import copy_house

app = typer.Typer(help="Start and check content packs for Sweet Mess.", no_args_is_help=True)


@app.command()
def new(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Write a copy of the house pack to edit."""
    copy_house(folder)
    # On its own, that word means the built-in pack.
    source = f"./{folder}" if folder == HOUSE else folder
    _say(f"Wrote a copy of the house pack. Edit it, and load it as {source!r}.")


@app.command()
def check(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A pack's folder, or house.")],
) -> None:
    """List a pack's mistakes, or else print what it holds and its hash."""
    _say(describe(read_pack(folder)))


def _say(text: str) -> None:
    """Print with no markup, escaping any script that the terminal's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))

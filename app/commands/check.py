"""`pastryzoo check`."""

import sys
import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from pastryzoo.app.commands.arguments import GameName, Options, load_game, read_options
from pastryzoo.app.commands.terminal import say

if TYPE_CHECKING:
    from pastryzoo.envs import Game


def check(
    game: GameName,
    players: Annotated[
        int | None,
        typer.Option(metavar="N", help="Seats at a table; by default, each count that it allows."),
    ] = None,
    options: Options = None,
) -> None:
    """Test a game for leaks, dead ends, unrepeatable play and other faults."""
    from pastryzoo.agents.check import results

    for loaded in _games(game, players, read_options(options)):
        say(repr(loaded))
        failed = []
        for name, fault, _ in results(loaded):
            say(f"  {'FAILED' if fault else 'passed'}  {name}")
            if fault:
                say(textwrap.indent(fault, " " * 10))
                failed.append(name)
            sys.stdout.flush()
        if failed:
            raise ValueError(f"{loaded!r} failed these checks: {'; '.join(failed)}")
    say("Every check passed.")


def _games(name: str, players: int | None, options: dict[str, str]) -> list["Game"]:
    """The game at each player count that is asked for, or else that its options allow."""
    from pastryzoo.envs.core.contract import MAX_SEATS

    if players is not None or "num_players" in options:
        return [load_game(name, players, options)]
    games = []
    for count in range(1, MAX_SEATS + 1):
        try:
            games.append(load_game(name, count, options))
        except ValueError as error:
            if not str(error).startswith("bad option"):
                raise
    # If no count will do, the default one says why.
    return games or [load_game(name, None, options)]

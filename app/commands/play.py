"""`pastryzoo play`."""

from pathlib import Path
from typing import Annotated

import typer

from pastryzoo.app.commands.arguments import (
    GameName,
    Host,
    MoveSeconds,
    NoBrowser,
    Options,
    Players,
    Port,
    load_game,
    read_options,
)


def play(
    game: GameName,
    players: Players = None,
    seat: Annotated[int, typer.Option(metavar="N", help="Your seat. Seat 0 begins.")] = 0,
    opponents: Annotated[
        list[str] | None,
        typer.Option(
            "--opponent",
            metavar="AGENT",
            help="For all other seats, or repeat it for each. By default heuristic, else greedy.",
        ),
    ] = None,
    options: Options = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The deal's seed; random by default.")
    ] = None,
    terminal: Annotated[
        bool, typer.Option("--terminal", help="Play as text here, instead of in a browser.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --terminal: save the replay.")
    ] = None,
    move_seconds: MoveSeconds = None,
    host: Host = None,
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """Play against the agents, in a browser or in the terminal."""
    if terminal and (host, port, no_browser) != (None, None, False):
        raise ValueError("--host, --port and --no-browser have no meaning with --terminal")
    if out and not terminal:
        raise ValueError("--out needs --terminal; the page has a button to download the replay")
    chosen, specs = read_options(options), opponents or []
    if players is None and len(specs) > 1:
        chosen.setdefault("num_players", str(len(specs) + 1))
    loaded = load_game(game, players, chosen)
    if terminal:
        from pastryzoo.app.commands.terminal_play import play_in_terminal

        play_in_terminal(loaded, seat, specs, seed, out, move_seconds)
    else:
        from pastryzoo.app.commands.browser import serve
        from pastryzoo.app.web.lobby import Lobby
        from pastryzoo.app.web.routes import Games

        serve(Lobby(loaded, seat, specs, seed, move_seconds), Games(), host, port, no_browser)

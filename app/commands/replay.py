"""`pastryzoo replay`."""

from pathlib import Path
from typing import Annotated

import typer

from pastryzoo.app.commands.arguments import Host, NoBrowser, Port
from pastryzoo.app.commands.terminal import print_error, say


def replay(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A replay, or an arena's folder with --game or --web."),
    ],
    game: Annotated[
        int | None, typer.Option(metavar="N", help="The game's number in the arena's games.csv.")
    ] = None,
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Show only what this seat saw.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the replay instead of printing it.")
    ] = None,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the table as .png or .svg, or the game as .gif."),
    ] = None,
    moves: Annotated[
        int | None, typer.Option(metavar="N", help="With --picture: stop after this many moves.")
    ] = None,
    frames: Annotated[
        int | None, typer.Option(metavar="N", help="The most frames in a .gif; 100 by default.")
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Explore it in a browser.")] = False,
    network: Annotated[
        str | None,
        typer.Option(metavar="AGENT", help="With --web: the network to consult; ppo by default."),
    ] = None,
    host: Host = None,
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """Check a recorded game, and print it move by move, draw it or show it in a browser."""
    from pastryzoo.envs import Replay
    from pastryzoo.envs.util.files import check_writable, user_path

    if picture is None and (moves, frames) != (None, None):
        raise ValueError("--moves and --frames need --picture FILE")
    if not web and (network, host, port, no_browser) != (None, None, None, False):
        raise ValueError("--network, --host, --port and --no-browser need --web")
    if web and seat is not None and picture is None:
        raise ValueError("with --web, choose the seat on the page")
    file = user_path(file)
    outputs = [user_path(path) for path in (out, picture) if path]
    if picture and user_path(picture) in (file, *outputs[:-1]):
        raise ValueError(f"--picture {picture} would overwrite the replay")
    for path in outputs:
        check_writable(path)
    if game is not None:
        from pastryzoo.benchmarks import arena_replay

        recorded = arena_replay(file, game)
    elif file.is_dir() and web and not outputs:
        from pastryzoo.app.commands.browser import serve_arena

        serve_arena(file, network, host, port, no_browser)
        return
    elif file.is_dir():
        instead = "" if outputs else ", or see them all with --web"
        raise ValueError(
            f"{file} is a folder: choose one of an arena's games with --game N{instead}"
        )
    else:
        recorded = Replay.load(file)
    if picture:
        recorded.save_picture(user_path(picture), seat=seat, moves=moves, frames=frames)
    if out:
        recorded.save(user_path(out))
        if seat is not None:
            print_error(f"warning: {out} has the whole game, hidden cards too, whatever --seat is")
    for path in filter(None, (picture, out)):
        say(f"Wrote {path}")
    if web:
        from pastryzoo.app.commands.browser import serve_replay

        serve_replay(recorded, network, host, port, no_browser)
    elif not (picture or out):
        say(recorded.to_text(seat))

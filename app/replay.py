"""`pastryzoo replay`."""

from pathlib import Path
from typing import Annotated

import typer

from pastryzoo.app.terminal import say


def replay(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A replay, or an arena's folder with --game.")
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
) -> None:
    """Check a recorded game, and print it move by move or draw it."""
    from pastryzoo.envs import Replay

    if picture is None and (moves, frames) != (None, None):
        raise ValueError("--moves and --frames need --picture FILE")
    if game is not None:
        from pastryzoo.benchmarks import arena_replay

        recorded = arena_replay(file, game)
    elif file.is_dir():
        raise ValueError(f"{file} is a folder: choose one of an arena's games with --game N")
    else:
        recorded = Replay.load(file)
    if picture:
        recorded.save_picture(picture, seat=seat, moves=moves, frames=frames)
        say(f"Wrote {picture}")
    if out:
        recorded.save(out)
        say(f"Wrote {out}")
    if not (picture or out):
        say(recorded.to_text(seat))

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
) -> None:
    """Check a recorded game, and print it move by move."""
    from pastryzoo.envs import Replay

    if game is not None:
        from pastryzoo.benchmarks import arena_replay

        recorded = arena_replay(file, game)
    elif file.is_dir():
        raise ValueError(f"{file} is a folder: choose one of an arena's games with --game N")
    else:
        recorded = Replay.load(file)
    if out:
        recorded.save(out)
        say(f"Wrote {out}")
    else:
        say(recorded.to_text(seat))

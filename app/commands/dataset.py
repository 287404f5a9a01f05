"""`pastryzoo dataset`."""

from pathlib import Path
from typing import Annotated

import typer

from pastryzoo.app.commands import arguments
from pastryzoo.app.commands.arguments import count_option, load_game, read_options
from pastryzoo.app.commands.terminal import progress_bar, say, show_table


def dataset(
    source: Annotated[
        str,
        typer.Argument(metavar="DIR|GAME", help="An arena's folder, or a game to play now."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .npz file to write.")],
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AGENT...]", help="With a game, one for each seat."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="AGENT", help="Keep only this agent's decisions. Repeat it for more."),
    ] = None,
    games: Annotated[
        int | None, count_option("To play (1000), or to take from an arena's start (all).")
    ] = None,
    seed: arguments.RunSeed = None,
    fresh: arguments.Fresh = False,
    options: arguments.Options = None,
    move_seconds: arguments.MoveSeconds = None,
    workers: arguments.Workers = None,
) -> None:
    """Export games as arrays for offline RL, with a row for each decision."""
    from pastryzoo.benchmarks import export_dataset
    from pastryzoo.envs.util.files import user_path

    is_folder = user_path(source).is_dir()
    if not agents and not is_folder:
        raise ValueError(
            f"there is no folder {source}; to play a game, name an agent for each seat"
        )
    if not agents and (options or fresh or seed is not None or move_seconds is not None):
        raise ValueError(
            "--option, --seed, --fresh and --move-seconds are for playing a game, "
            "and an arena's games are already played"
        )
    try:
        game = load_game(source, len(agents), read_options(options)) if agents else None
    except ValueError as error:
        if is_folder:
            error.add_note("to keep some of an arena's agents, name them with --only")
        raise
    with progress_bar() as progress:
        metadata = export_dataset(
            game or source,
            agents or None,
            out=out,
            only=only or None,
            games=games,
            seed=arguments.run_seed(seed, fresh),
            fresh=fresh,
            move_seconds=move_seconds,
            workers=workers,
            progress=progress,
        )
    counts = ("decisions", "episodes", "forfeits")
    rows = [[each["agent"], *(f"{each[key]:,}" for key in counts)] for each in metadata["agents"]]
    show_table(("agent", *counts), rows)
    say()
    for warning in metadata["warnings"]:
        say(f"Warning: {warning}")
    seed_text = "" if metadata["seed"] is None else f", seed {metadata['seed']}"
    say(f"Wrote {out} ({metadata['game']}, games {metadata['games']:,}{seed_text})")

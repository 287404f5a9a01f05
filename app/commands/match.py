"""`pastryzoo match`."""

from pathlib import Path
from typing import Annotated

import typer

from pastryzoo.app.commands import arguments
from pastryzoo.app.commands.arguments import count_option, load_game, read_options
from pastryzoo.app.commands.reports import resuming_bar, save_and_show


def match(
    game: arguments.GameName,
    agents: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="One for each seat: a name such as heuristic, or module:Class. One alone is solo.",
        ),
    ],
    games: Annotated[
        int | None, count_option("1,000 by default. With --until-clear, the most to play: 100,000.")
    ] = None,
    until_clear: Annotated[
        bool,
        typer.Option("--until-clear", help="Stop once an agent is ahead, or the best are close."),
    ] = False,
    margin: Annotated[
        float, typer.Option(metavar="SHARE", help="Win rates that differ by less are close.")
    ] = 0.05,
    shuffle_seats: Annotated[
        bool,
        typer.Option(
            "--shuffle-seats", help="Play every order round the table, not only this one."
        ),
    ] = False,
    correct_luck: arguments.CorrectLuck = False,
    seed: arguments.RunSeed = None,
    fresh: arguments.Fresh = False,
    options: arguments.Options = None,
    move_seconds: arguments.MoveSeconds = None,
    workers: arguments.Workers = None,
    json_file: arguments.JsonFile = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the games here. A match there resumes, or goes on."),
    ] = None,
    assume_unchanged: arguments.AssumeUnchanged = False,
) -> None:
    """Play agents against each other, with the seats rotated, and say who is ahead."""
    from pastryzoo.benchmarks.arena.folder import OUTPUTS
    from pastryzoo.benchmarks.match import DEFAULT_GAMES, play_match
    from pastryzoo.benchmarks.reporting.match import match_report

    json_file = arguments.output_file(json_file)
    games = DEFAULT_GAMES if games is None else games
    with resuming_bar() as progress:
        result = play_match(
            load_game(game, len(agents), read_options(options)),
            agents,
            games=games,
            seed=arguments.run_seed(seed, fresh),
            fresh=fresh,
            move_seconds=move_seconds,
            workers=workers,
            progress=progress,
            until_clear=until_clear,
            margin=margin,
            shuffle_seats=shuffle_seats,
            out=out,
            assume_unchanged=assume_unchanged,
            correct_luck=correct_luck,
        )
    kept = [f"Wrote {', '.join(OUTPUTS)} in {out}"] if out else []
    save_and_show(result, json_file, [*match_report(result, games), *kept])

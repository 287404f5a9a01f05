"""`pastryzoo match`."""

from typing import Annotated

import typer

from pastryzoo.app.commands import arguments
from pastryzoo.app.commands.arguments import count_option, load_game, read_options
from pastryzoo.app.commands.reports import save_and_show
from pastryzoo.app.commands.terminal import progress_bar


def match(
    game: arguments.GameName,
    agents: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="One for each seat: a name such as heuristic, or module:Class. One alone is solo.",
        ),
    ],
    games: Annotated[int, count_option("Rounded up to a multiple of the seats.")] = 1000,
    seed: arguments.RunSeed = None,
    fresh: arguments.Fresh = False,
    options: arguments.Options = None,
    move_seconds: arguments.MoveSeconds = None,
    workers: arguments.Workers = None,
    json_file: arguments.JsonFile = None,
) -> None:
    """Play agents against each other, with the seats rotated over the same deals."""
    from pastryzoo.benchmarks import play_match
    from pastryzoo.benchmarks.reporting.formatting import match_report

    json_file = arguments.output_file(json_file)
    with progress_bar() as progress:
        result = play_match(
            load_game(game, len(agents), read_options(options)),
            agents,
            games=games,
            seed=arguments.run_seed(seed, fresh),
            fresh=fresh,
            move_seconds=move_seconds,
            workers=workers,
            progress=progress,
        )
    save_and_show(result, json_file, match_report(result, games))

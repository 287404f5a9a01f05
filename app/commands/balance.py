"""`pastryzoo balance`."""

from typing import Annotated

import typer

from pastryzoo.app.commands import arguments
from pastryzoo.app.commands.arguments import count_option, load_game, read_options
from pastryzoo.app.commands.reports import save_and_show
from pastryzoo.app.commands.terminal import progress_bar


def balance(
    game: arguments.GameName,
    players: arguments.Players = None,
    options: arguments.Options = None,
    versus: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE",
            help="Compare with the same deals under this option. Repeat it for more.",
        ),
    ] = None,
    agent: Annotated[str, typer.Option(metavar="SPEC", help="Plays every seat.")] = "heuristic",
    games: Annotated[int, count_option("Each on a new deal.")] = 10_000,
    seed: arguments.Seed = 0,
    move_seconds: arguments.MoveSeconds = None,
    workers: arguments.Workers = None,
    json_file: arguments.JsonFile = None,
) -> None:
    """Measure seats, length, scores and cards, or what a change of pack or options does to them."""
    from pastryzoo.benchmarks import measure_balance
    from pastryzoo.benchmarks.balance import formatting
    from pastryzoo.envs import load

    json_file = arguments.output_file(json_file)
    first = load_game(game, players, read_options(options))
    second = load(game, **{**first.options, **read_options(versus)}) if versus else None
    with progress_bar() as progress:
        result = measure_balance(
            first,
            versus=second,
            agent=agent,
            games=games,
            seed=seed,
            move_seconds=move_seconds,
            workers=workers,
            progress=progress,
        )
    save_and_show(result, json_file, formatting.report(result))

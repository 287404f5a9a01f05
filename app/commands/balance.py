"""`pastryzoo balance`."""

from typing import Annotated

import typer

from pastryzoo.app.commands import arguments
from pastryzoo.app.commands.arguments import load_game, read_options
from pastryzoo.app.commands.terminal import progress_bar, show_report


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
    games: Annotated[int, typer.Option(metavar="N", help="Each on a new deal.")] = 10_000,
    seed: arguments.Seed = 0,
    workers: arguments.Workers = None,
    json_file: arguments.JsonFile = None,
) -> None:
    """Measure seats, length, scores and cards, or what a change of pack or options does to them."""
    from pastryzoo.benchmarks import measure_balance
    from pastryzoo.benchmarks.balance import formatting
    from pastryzoo.envs import load
    from pastryzoo.envs.util.files import check_writable

    first = load_game(game, players, read_options(options))
    second = load(game, **{**first.options, **read_options(versus)}) if versus else None
    if json_file:
        check_writable(json_file)
    with progress_bar() as bar:
        result = measure_balance(
            first, versus=second, agent=agent, games=games, seed=seed, workers=workers, progress=bar
        )
    if json_file:
        result.save(json_file)
    show_report(formatting.report(result))

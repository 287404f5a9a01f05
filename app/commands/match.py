"""`pastryzoo match`."""

from typing import Annotated

import typer

from pastryzoo.app.commands.arguments import (
    GameName,
    JsonFile,
    Options,
    Seed,
    Workers,
    load_game,
    read_options,
)
from pastryzoo.app.commands.terminal import progress_bar, say, show_table


def match(
    game: GameName,
    agents: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="One for each seat: a name such as heuristic, or module:Class. One alone is solo.",
        ),
    ],
    games: Annotated[
        int, typer.Option(metavar="N", help="Rounded up to a multiple of the seats.")
    ] = 1000,
    seed: Seed = 0,
    options: Options = None,
    workers: Workers = None,
    json_file: JsonFile = None,
) -> None:
    """Play agents against each other, with the seats rotated over the same deals."""
    from pastryzoo.benchmarks import play_match
    from pastryzoo.benchmarks.reporting import formatting
    from pastryzoo.envs.util.files import check_writable

    loaded = load_game(game, len(agents), read_options(options))
    if json_file:
        check_writable(json_file)
    with progress_bar() as progress:
        result = play_match(
            loaded, agents, games=games, seed=seed, workers=workers, progress=progress
        )
    say(formatting.headline(result))
    show_table(*formatting.agents_table(result.agents))
    rounding = formatting.rounding(games, result, "every agent has every seat of every deal")
    for note in rounding + formatting.agent_notes(result.agents):
        say(note)
    if json_file:
        result.save(json_file)

"""`pastryzoo arena`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from pastryzoo.app.commands.arguments import (
    GameName,
    Options,
    Players,
    Ray,
    Seed,
    Workers,
    load_game,
    read_options,
)
from pastryzoo.app.commands.terminal import progress_bar, say, show_table


class ArenaCommand(TyperCommand):
    """Reads `--agents A B C` as `--agents A --agents B --agents C`, which Typer understands."""

    flag, needs = "--agents", "two or more agents"

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelt_out: list[str] = []
        is_listing = False
        for argument in args:
            if argument.startswith("-"):
                if spelt_out[-1:] == [self.flag]:
                    raise ValueError(f"{self.flag} needs {self.needs} before {argument}")
                is_listing = argument.partition("=")[0] == self.flag
            elif is_listing and spelt_out[-1] != self.flag:
                spelt_out.append(self.flag)
            spelt_out.append(argument)
        return super().parse_args(ctx, spelt_out)


def arena(
    game: GameName,
    agents: Annotated[
        list[str],
        typer.Option(
            metavar="A B ...", help="Two or more: names such as heuristic, or module:Class."
        ),
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where results go. The same command resumes there.")
    ],
    players: Players = None,
    games: Annotated[
        int, typer.Option(metavar="N", help="In all. Rounded up to keep the tables balanced.")
    ] = 1000,
    seed: Seed = 0,
    options: Options = None,
    workers: Workers = None,
    ray: Ray = None,
) -> None:
    """Run a tournament, and write games.csv, results.json and report.html."""
    from pastryzoo.benchmarks import run_arena
    from pastryzoo.benchmarks.arena.run import OUTPUTS
    from pastryzoo.benchmarks.reporting import formatting, standings

    loaded = load_game(game, players, read_options(options))
    has_begun = False
    with progress_bar() as bar:

        def progress(done: int, total: int) -> None:
            nonlocal has_begun
            if done and not has_begun:
                say(f"Resuming: {done} of {total} games are already played.", sys.stderr)
            has_begun = True
            bar(done, total)

        result = run_arena(
            loaded, agents, out, games=games, seed=seed, workers=workers, ray=ray, progress=progress
        )
    say(formatting.headline(result))
    show_table(*standings.standings_table(result))
    say()
    show_table(*standings.grid_table(result))
    say("A ? marks a share whose 95% interval includes 50%.\n")
    if result.seats:
        show_table(*formatting.seats_table(result.seats))
        say()
    for note in (
        *formatting.rounding(games, result, "every table plays as many deals, in every rotation"),
        *standings.cautions(result),
        *formatting.agent_notes(result.agents),
        f"Wrote {', '.join(OUTPUTS)} in {out}",
    ):
        say(note)

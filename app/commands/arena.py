"""`pastryzoo arena`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from pastryzoo.app.commands import arguments
from pastryzoo.app.commands.arguments import count_option, load_game, read_options
from pastryzoo.app.commands.reports import resuming_bar
from pastryzoo.app.commands.terminal import say, show_report, show_table

_NO_WORST_TABLES = "--worst-table-games N adds each agent's worst table, against copies of a rival."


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
    game: arguments.GameName,
    agents: Annotated[
        list[str],
        typer.Option(
            metavar="A B ...", help="Two or more: names such as heuristic, or module:Class."
        ),
    ],
    out: Annotated[
        Path,
        typer.Option(
            metavar="DIR",
            help="Where results go. An arena there resumes, or gains games or agents.",
        ),
    ],
    players: arguments.Players = None,
    games: Annotated[int, count_option("In all. Rounded up to keep the tables balanced.")] = 1000,
    correct_luck: arguments.CorrectLuck = False,
    seed: arguments.RunSeed = None,
    fresh: arguments.Fresh = False,
    options: arguments.Options = None,
    move_seconds: arguments.MoveSeconds = None,
    worst_table_games: Annotated[
        int, count_option("Also play each agent alone against copies of each rival, N times.")
    ] = 0,
    assume_unchanged: arguments.AssumeUnchanged = False,
    workers: arguments.Workers = None,
    ray: arguments.Ray = None,
) -> None:
    """Run a tournament, and write games.csv, results.json and report.html."""
    from pastryzoo.benchmarks import run_arena
    from pastryzoo.benchmarks.arena.folder import OUTPUTS
    from pastryzoo.benchmarks.reporting import formatting, standings

    with resuming_bar() as progress:
        result = run_arena(
            load_game(game, players, read_options(options)),
            agents,
            out,
            games=games,
            seed=arguments.run_seed(seed, fresh),
            fresh=fresh,
            move_seconds=move_seconds,
            assume_unchanged=assume_unchanged,
            correct_luck=correct_luck,
            worst_table_games=worst_table_games,
            workers=workers,
            ray=ray,
            progress=progress,
        )
    say(formatting.headline(result))
    show_table(*standings.standings_table(result))
    say()
    show_table(*standings.grid_table(result))
    say("A ? marks a share whose 95% interval includes 50%.\n")
    # With two agents, each is the other's worst rival, and the better one is the whole mixture.
    if len(result.agents) > 2 or result.options["num_players"] > 2:
        for section in standings.robustness_sections(result):
            show_table(*section.table)
            say(f"{section.note}\n")
    if result.seats:
        show_table(*formatting.seats_table(result.seats))
        say()
    show_report(formatting.measure_sections(result))
    for note in (
        *formatting.rounding(games, result, "every table plays as many deals, in every rotation"),
        *standings.cautions(result),
        *formatting.agent_notes(result.agents),
        *[_NO_WORST_TABLES] * (not result.worst_tables),
        f"Wrote {', '.join(OUTPUTS)} in {out}",
    ):
        say(note)

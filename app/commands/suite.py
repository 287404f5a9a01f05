"""`pastryzoo suite`: run the frozen benchmark, verify its results, and rank them."""

import os
from pathlib import Path
from typing import Annotated

import typer

from pastryzoo.app.commands.arguments import MoveSeconds, Ray, Workers, output_file
from pastryzoo.app.commands.reports import resuming_bar
from pastryzoo.app.commands.terminal import progress_bar, say, show_report, show_table

app = typer.Typer(
    help="Run the frozen benchmark, and check and rank results.", no_args_is_help=True
)


@app.command()
def run(
    agent: Annotated[
        str,
        typer.Argument(
            metavar="AGENT",
            help="A name such as heuristic, weights, or module:Class. "
            "{game} and {players} stand for each track's.",
        ),
    ],
    quick: Annotated[bool, typer.Option("--quick", help="Play a tenth of the games.")] = False,
    tracks: Annotated[
        list[str] | None,
        typer.Option(
            "--track", metavar="NAME", help="Only this track, or this game's. Repeat it for more."
        ),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Play new deals, and not the fixed ones.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="Play the fresh deals of this seed.")
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="For leaderboards. Give training seeds the same one."),
    ] = None,
    protocol: Annotated[int, typer.Option(metavar="N", help="The suite's version.")] = 1,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the result. The same command then resumes."),
    ] = None,
    move_seconds: MoveSeconds = None,
    workers: Workers = None,
    ray: Ray = None,
) -> None:
    """Score an agent against the ladder."""
    from pastryzoo.benchmarks.suite import formatting, run_suite

    with resuming_bar() as progress:
        result = run_suite(
            agent,
            quick=quick,
            tracks=tracks or None,
            fresh=fresh,
            seed=seed,
            name=name,
            protocol=protocol,
            move_seconds=move_seconds,
            out=out,
            workers=workers,
            ray=ray,
            progress=progress,
        )
    show_report(formatting.result_report(result))


@app.command()
def verify(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Result files, or folders of them.")
    ],
) -> None:
    """Replay a result's games, and confirm or reject its figures."""
    from pastryzoo.benchmarks.suite import formatting, verify_suite
    from pastryzoo.benchmarks.suite.leaderboard import result_files

    for file in [found for each in files for found in result_files(each)]:
        with progress_bar() as progress:
            result = verify_suite(file, progress=progress)
        say(f"{file} is verified. {formatting.headline(result)}")


@app.command()
def table(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Result files, or folders of them."),
    ] = None,
    no_baselines: Annotated[
        bool, typer.Option("--no-baselines", help="Leave out the shipped results.")
    ] = False,
    no_verify: Annotated[
        bool, typer.Option("--no-verify", help="Take the files' figures on trust.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write it, as .md, .csv or .json.")
    ] = None,
) -> None:
    """Build a leaderboard from result files and the baselines."""
    from pastryzoo.benchmarks.suite import formatting, suite_table
    from pastryzoo.benchmarks.suite.leaderboard import checked_suffix, result_files
    from pastryzoo.envs.util.files import user_path

    if out := output_file(out):
        checked_suffix(out)
        read = [user_path(str(found)) for each in files or () for found in result_files(each)]
        if out.exists() and any(os.path.samefile(out, each) for each in read):
            raise ValueError(f"{out} is one of the files to read; choose another for --out")
    with progress_bar("results") as progress:
        board = suite_table(
            files or (), baselines=not no_baselines, verify=not no_verify, progress=progress
        )
    if out:
        board.save(out)
    for heading, rows in formatting.boards(board.entries):
        say(heading)
        show_table(*rows)
        say()
    for note in (formatting.LEGEND, *board.notes):
        say(note)

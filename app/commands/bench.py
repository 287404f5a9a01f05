"""`pastryzoo bench`."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from pastryzoo.app.commands import arguments
from pastryzoo.app.commands.reports import save_and_show
from pastryzoo.app.commands.terminal import progress_bar


def bench(
    games: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GAME]...", help="By default, patissier and sweet_mess."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PART",
            help="aec, batch, sizes, playouts, search, start, compile, update, training or "
            "learning. Repeat it for more.",
        ),
    ] = None,
    repeats: Annotated[int, typer.Option(metavar="N", help="Of each measurement.")] = 7,
    seconds: Annotated[float, typer.Option(metavar="S", help="For each repeat.")] = 0.2,
    against: Annotated[
        Path | None,
        typer.Option(metavar="PYTHON", help="Also time the pastryzoo that this Python has."),
    ] = None,
    json_file: arguments.JsonFile = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the batch speeds, as PNG or SVG.")
    ] = None,
) -> None:
    """Measure speed beside PettingZoo, Pgx, EnvPool and OpenSpiel, in the same run."""
    from pastryzoo.benchmarks.speed import report, run

    parts = only or run.PARTS
    if plot and (plot.suffix.lower() not in (".png", ".svg") or not {"batch", "sizes"} & {*parts}):
        raise ValueError("--plot needs a .png or .svg file, and the part batch or sizes")
    json_file, plot = map(arguments.output_file, (json_file, plot))
    trainers: run.Trainers | None = None
    if run.TRAINING_PARTS & {*parts}:
        with contextlib.suppress(ModuleNotFoundError):
            from pastryzoo.training import speed

            trainers = speed
    with progress_bar("timings") as bar:
        names = games or run.DEFAULT_GAMES
        result = run.measure_speed(names, parts, repeats, seconds, bar, trainers, against)
    try:
        if plot:
            plot.parent.mkdir(parents=True, exist_ok=True)
            report.plot_batches(result, plot)
    finally:
        save_and_show(result, json_file, report.report(result))

"""A speed run as tables and as a plot."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from pastryzoo.benchmarks.reporting.formatting import TextTable
from pastryzoo.benchmarks.speed.plan import BATCH, UINT8
from pastryzoo.benchmarks.speed.results import SpeedResult, Spread
from pastryzoo.envs.util.formatting import amount

_SERIES = ("measure", "subject", "threads")
_MARKERS = {BATCH: "o", UINT8: "^"}


def _cells(spread: Spread, form: str, unit: str = "") -> list[str]:
    return [f"{spread.median:{form}}{unit}", f"{spread.low:{form}} to {spread.high:{form}}"]


def _seconds(seconds: float | None) -> str:
    return "-" if seconds is None else f"{seconds:.1f} s"


def report(result: SpeedResult) -> Iterator[str | TextTable]:
    machine = result.machine
    yield f"{machine.processor}, {amount(machine.cores, 'core')}, {machine.system}"
    yield ", ".join(f"{name} {version}" for name, version in machine.versions.items())
    yield f"Medians of {amount(result.repeats, 'repeat')}, default options. Peers play other games."
    if result.other_version:
        yield f"The other installation has pastryzoo {result.other_version}."
    yield from (f"Left out {reason}." for reason in result.left_out)
    tables = [
        TextTable(
            ["measure", "games", "threads", "observation", "steps/s", "range"],
            [
                [
                    f"{rate.measure}, {rate.subject}",
                    f"{rate.games:,}",
                    str(rate.threads),
                    f"{rate.observation_size or '-'}",
                    *_cells(rate.per_second, ",.0f"),
                ]
                for rate in sorted(result.rates, key=attrgetter(*_SERIES, "games"))
            ],
        ),
        TextTable(
            ["measure", "against", "ratio", "range"],
            [
                [f"{each.subject}: {each.measure}", each.against, *_cells(each.ratio, ".2f", "x")]
                for each in result.ratios
            ],
        ),
        TextTable(
            ["from python to the first step", "warm", "range", "compiling", "first update"],
            [
                [
                    each.subject,
                    *_cells(each.warm_seconds, ".2f", " s"),
                    *map(_seconds, (each.cold_seconds, each.cold_update_seconds)),
                ]
                for each in result.start_ups
            ],
        ),
        TextTable(
            ["to 90% against random, 2 players", "time", "decisions"],
            [
                [
                    f"{each.subject}: {each.trainer}",
                    f"{'' if each.reached else 'over '}{each.seconds:.1f} s",
                    f"{each.decisions:,}",
                ]
                for each in result.learnings
            ],
        ),
        TextTable(
            ["bytes a game", "state", "outputs of a step"],
            [[each.subject, f"{each.state:,}", f"{each.outputs:,}"] for each in result.footprints],
        ),
    ]
    yield from (table for table in tables if table.rows)


def plot_batches(result: SpeedResult, path: Path) -> None:
    """Steps a second against the size of the batch."""
    figure = Figure((7.5, 4.5), layout="constrained")
    axes = figure.add_subplot(
        xscale="log", yscale="log", xlabel="games in the batch", ylabel="steps a second"
    )
    batches = [rate for rate in result.rates if rate.measure in _MARKERS]
    batches.sort(key=attrgetter(*_SERIES, "games"))
    subjects = list(dict.fromkeys(rate.subject for rate in batches))
    series = [list(rates) for _, rates in groupby(batches, key=attrgetter(*_SERIES))]
    # What was timed at one size only would crowd the legend.
    for rates in (rates for rates in series if len(rates) > 1):
        measure, subject, threads = attrgetter(*_SERIES)(rates[0])
        sizes, colour = [rate.games for rate in rates], f"C{subjects.index(subject)}"
        style: dict[str, Any] = {
            "color": colour,
            "linestyle": "--" if threads == 1 else "-",
            "marker": _MARKERS[measure],
        }
        speeds = [rate.per_second for rate in rates]
        label = f"{subject}{measure.removeprefix(BATCH)}, {amount(threads, 'thread')}"
        axes.plot(sizes, [each.median for each in speeds], label=label, **style)
        lows, highs = [each.low for each in speeds], [each.high for each in speeds]
        axes.fill_between(sizes, lows, highs, color=colour, alpha=0.15, linewidth=0)
    axes.set_title(f"Random legal play, with observations and masks ({result.machine.processor})")
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    figure.savefig(path, dpi=120)

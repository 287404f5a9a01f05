"""The report's plots, each as an SVG in a data URL."""

import base64
import io
import warnings
from collections.abc import Sequence

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pastryzoo.benchmarks.reporting.labels import labels_of
from pastryzoo.benchmarks.reporting.why_plot import draw_why
from pastryzoo.benchmarks.stats.intervals import even_share
from pastryzoo.benchmarks.stats.standings import ArenaResult
from pastryzoo.benchmarks.stats.verdict import MatchResult

_INK = "#1f5f8b"
_STYLE = {
    # Names are text: never TeX, and drawn by the browser, which has fonts for more scripts.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "pastryzoo",
    "axes.spines.top": False,
    "axes.spines.right": False,
}

Row = tuple[str, float, tuple[float, float]]


def plots_of(result: ArenaResult | MatchResult) -> dict[str, str]:
    labels = labels_of(each.agent for each in result.agents)
    even = even_share(result.options["num_players"])
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(Glyph .* missing|Matplotlib currently does not)")
        agents = result.agents if isinstance(result, MatchResult) else result.ranking
        wins = [(labels[each.agent], each.win_rate, each.ci) for each in agents]
        plots = {"win_rates": _intervals(wins, "win rate", even)}
        if result.why:
            draw_why(figure := Figure(), result.why)
            plots["why"] = _data_url(figure)
        if isinstance(result, MatchResult):
            return plots
        ratings = [(labels[each.agent], each.rating, each.rating_ci) for each in result.ranking]
        seats = [(f"seat {each.seat}", each.win_rate, each.ci) for each in result.seats]
        return plots | {
            "ratings": _intervals(ratings, "rating"),
            "head_to_head": _head_to_head(result, [label for label, *_ in ratings]),
            "seats": _intervals(seats, "win rate", even) if seats else "",
        }


def _axes(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.add_subplot()


def _intervals(rows: Sequence[Row], measure: str, even: float | None = None) -> str:
    names, values, intervals = zip(*rows, strict=True)
    figure, axes = _axes(5.4, 0.8 + 0.32 * len(rows))
    places = range(len(rows))
    axes.hlines(places, *np.transpose(intervals), color=_INK, linewidth=2)
    axes.plot(values, places, "o", color=_INK, markersize=5, clip_on=False)
    axes.set_yticks(places, names)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(axis="x", color="0.9")
    axes.set_axisbelow(True)
    axes.locator_params(axis="x", nbins=5)
    if even is not None:
        axes.axvline(even, color="0.4", linestyle="--", linewidth=1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        measure += " (dashed: an even share)"
    axes.set_xlabel(measure)
    return _data_url(figure)


def _head_to_head(result: ArenaResult, labels: list[str]) -> str:
    names = [each.agent for each in result.ranking]
    shares = np.full((len(names), len(names)), np.nan)
    figure, axes = _axes(2.6 + 0.7 * len(names), 1.4 + 0.45 * len(names))
    for each in result.head_to_head:
        if each.ahead is not None:
            row, column = names.index(each.agent), names.index(each.rival)
            shares[row, column] = each.ahead
            text = f"{each.ahead:.0%}{'?' if each.ci[0] <= 0.5 <= each.ci[1] else ''}"
            axes.text(column, row, text, ha="center", va="center")
    edges = np.arange(len(names) + 1) - 0.5
    # The darkest ends of the scale are left out, so that black figures stay readable.
    axes.pcolormesh(edges, edges, shares, cmap="RdBu", vmin=-0.4, vmax=1.4, edgecolors="white")
    axes.invert_yaxis()
    axes.set_yticks(range(len(names)), labels)
    axes.set_xticks(range(len(names)), labels, rotation=30, ha="right")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return _data_url(figure)


def _data_url(figure: Figure) -> str:
    drawing = io.BytesIO()
    figure.savefig(drawing, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(drawing.getvalue()).decode()}"

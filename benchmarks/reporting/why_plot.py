"""The plot of a result's `why`: each agent's score by source, and a panel for each figure.

It is all drawn on one `Axes`, in inches from the top left. Matplotlib takes seconds to lay out
two dozen `Axes`.
"""

import itertools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.typing import ColorType
from rich.cells import cell_len

from pastryzoo.benchmarks.reporting.why import Rows, in_order, rows_of
from pastryzoo.benchmarks.why import Mean, Why, figure_text

if TYPE_CHECKING:
    from pastryzoo.benchmarks.results import Comparison

PLOTTED_AGENTS = 8
_PANELS_A_ROW = 3
_PANEL, _BAR, _LINE = 2.9, 2.05, 0.19
"""In inches: a panel's width, that of its longest bar, and the height of a line."""
_HABIT_COLOUR = "#8fb4cf"


def plot_why(result: "Comparison") -> Figure:
    """Plot the points by source and the habits of the leading agents, in a new pyplot figure.

    :param result: That of a match or an arena, in a game that declares habits.
    """
    from matplotlib import pyplot  # The report must not start a backend.

    why = getattr(result, "why", None)
    if why is None:
        raise ValueError(
            "there is nothing to plot: give the result of a match or an arena, from a game that "
            "declares habits and a release after 0.1.0"
        )
    figure = pyplot.figure()
    draw_why(figure, why)
    return figure


def draw_why(figure: Figure, why: Why) -> None:
    profiles = dict(itertools.islice(in_order(why).items(), PLOTTED_AGENTS))
    points = rows_of([each.points for each in profiles.values()])
    habits = rows_of([each.habits for each in profiles.values()])
    colours = dict(zip(points, map(colormaps["Set2"], itertools.cycle(range(8))), strict=False))
    canvas = _Canvas(figure, list(profiles))
    some = f": {len(profiles)} of {len(why.agents)} agents" * (len(profiles) < len(why.agents))
    canvas.heading(f"Mean score, by source{some}")
    canvas.stacks(points, [each.score for each in profiles.values()], colours)
    canvas.panels(points, colours, _reach([each for row in points.values() for each in row]))
    if habits:
        canvas.heading("Habits, each on its own scale")
        canvas.panels(habits, dict.fromkeys(habits, _HABIT_COLOUR))
    canvas.finish("Lines are 95% intervals. A * marks a significant difference from the top bar.")


class _Canvas:
    def __init__(self, figure: Figure, labels: list[str]) -> None:
        self._figure, self._axes, self._labels = figure, figure.add_axes((0, 0, 1, 1)), labels
        self._top = 0.0
        self._bars: list[tuple[float, float, float, ColorType]] = []
        self._intervals: list[tuple[float, float, float]] = []

    def heading(self, text: str) -> None:
        self._text(0, self._top + _LINE, text, fontsize=11, fontweight="bold")
        self._top += 2 * _LINE

    def stacks(self, rows: Rows, scores: list[Mean], colours: Mapping[str, ColorType]) -> None:
        """Negative sources, such as penalties, are stacked to the left of 0."""
        values = [[_value(row[agent]) for row in rows.values()] for agent in range(len(scores))]
        low, high = _reach(scores)
        low = min(low, *(sum(min(each, 0) for each in own) for own in values))
        high = max(high, *(sum(max(each, 0) for each in own) for own in values))
        scale = ((_PANELS_A_ROW - 1) * _PANEL + _BAR) / (high - low)
        for height, own, score in zip(self._lines(), values, scores, strict=True):
            ends = {True: -low * scale, False: -low * scale}
            for value, colour in zip(own, colours.values(), strict=True):
                start = ends[value > 0]
                ends[value > 0] += value * scale
                self._bars.append((height, start, ends[value > 0], colour))
            self._figure_at(height, -low * scale, scale, score, ends[True])

    def panels(
        self, rows: Rows, colours: Mapping[str, ColorType], reach: tuple[float, float] | None = None
    ) -> None:
        for place, (name, row) in enumerate(rows.items()):
            left = place % _PANELS_A_ROW * _PANEL
            if not left:
                title, self._top = self._top + _LINE / 2, self._top + _LINE
                heights = self._lines(sum(each is not None for each in row))
            self._text(left, title, name, fontweight="bold")
            low, high = reach or _reach(row)
            scale = _BAR / (high - low)
            zero = left - low * scale
            for height, mean in zip(heights, filter(None, row), strict=True):
                self._bars.append((height, zero, zero + _value(mean) * scale, colours[name]))
                self._figure_at(height, zero, scale, mean, zero)

    def finish(self, note: str) -> None:
        axes = self._axes
        self._text(0, self._top + _LINE / 2, note, color="0.35")
        for lines, style in ((self._bars, {"linewidth": 10}), (self._intervals, {"color": "0.1"})):
            if lines:
                axes.hlines(*zip(*lines, strict=True), capstyle="butt", **style)
        left = 0.2 + 0.085 * max(map(cell_len, self._labels))
        axes.set(xlim=(-left, _PANELS_A_ROW * _PANEL), ylim=(self._top + 1.5 * _LINE, 0))
        axes.set_axis_off()
        self._figure.set_size_inches(left + _PANELS_A_ROW * _PANEL, self._top + 1.5 * _LINE)

    def _lines(self, agents: int | None = None) -> list[float]:
        """Write the names of the first agents, one below the other, and return their heights."""
        heights = []
        for label in self._labels[:agents]:
            heights.append(self._top + _LINE / 2)
            self._text(-0.08, heights[-1], label, ha="right")
            self._top += _LINE
        self._top += 0.7 * _LINE
        return heights

    def _figure_at(self, height: float, zero: float, scale: float, mean: Mean, end: float) -> None:
        """An interval, with its value written after it and after `end`."""
        low, high = (zero + each * scale for each in mean.ci or (_value(mean),) * 2)
        self._intervals.append((height, low, high))
        self._text(max(high, end) + 0.05, height, figure_text(mean) + "*" * mean.significant)

    def _text(self, left: float, height: float, text: str, **style: Any) -> None:
        # Names are text, and never TeX.
        plain: dict[str, Any] = {
            "fontsize": 9,
            "va": "center_baseline",
            "parse_math": False,
            "usetex": False,
        }
        self._axes.text(left, height, text, **plain | style)


def _value(mean: Mean | None) -> float:
    return (mean and mean.value) or 0.0


def _reach(means: Sequence[Mean | None]) -> tuple[float, float]:
    """A range that holds 0, the values and their intervals."""
    ends = [0.0, *(end for each in means if each for end in each.ci or [_value(each)])]
    return min(ends), max(ends) if any(ends) else 1.0

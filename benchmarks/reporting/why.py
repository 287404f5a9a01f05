"""A result's `why` as text and tables."""

from collections.abc import Sequence

from pastryzoo.benchmarks.reporting.labels import labels_of
from pastryzoo.benchmarks.why import Mean, Profile, Why, figure_text

Rows = dict[str, list[Mean | None]]
"""Each figure of each of some agents. A solo game's robot has no habits."""
Table = tuple[list[str], list[list[str]]]

AGENTS_A_TABLE = 6


def in_order(why: Why) -> dict[str, Profile]:
    """By short name: the leader, its rival, and then the others from the highest score down."""
    labels = labels_of(each.agent for each in why.agents)

    def rank(each: Profile) -> tuple[bool, bool, float]:
        return each.agent != why.leader, each.agent != why.rival, -(each.score.value or 0)

    return {labels[each.agent]: each for each in sorted(why.agents, key=rank)}


def rows_of(figures: Sequence[dict[str, Mean]]) -> Rows:
    """Without the figures that are 0 for all, such as those of a module that is not in play."""
    rows = {name: [each.get(name) for each in figures] for name in figures[0]}
    return {name: row for name, row in rows.items() if any(each and each.value for each in row)}


def why_tables(why: Why) -> list[list[Table]]:
    """The tables of points and of habits, for a few agents at a time."""
    profiles = in_order(why)
    labels, pages = list(profiles), []
    points = rows_of([each.points for each in profiles.values()])
    points["score"] = [each.score for each in profiles.values()]
    habits = rows_of([each.habits for each in profiles.values()])
    for first in range(0, len(labels), AGENTS_A_TABLE):
        page = slice(first, first + AGENTS_A_TABLE)
        pages.append(
            [
                _table(title, labels[page], {name: row[page] for name, row in rows.items()})
                for title, rows in (("points from", points), ("habit", habits))
                if rows
            ]
        )
    return pages


def why_key(why: Why) -> str:
    return (
        "Means for a seat in a game, with the margins of their 95% intervals. "
        f"A * marks a significant difference from {why.leader}."
    )


def _table(title: str, labels: list[str], rows: Rows) -> Table:
    columns = {
        label: _aligned(column)
        for label, column in zip(labels, zip(*rows.values(), strict=True), strict=True)
        if any(column)
    }
    return [title, *columns], [list(row) for row in zip(rows, *columns.values(), strict=True)]


def _aligned(column: Sequence[Mean | None]) -> list[str]:
    """Cells whose values line up when they are set flush right."""
    margins = [_margin(each) for each in column]
    width = max(map(len, margins))
    return [
        f"{figure_text(each) if each else '-'}{'*' if each and each.significant else ' '}"
        f"{margin:{width}}"
        for each, margin in zip(column, margins, strict=True)
    ]


def _margin(mean: Mean | None) -> str:
    if mean is None or mean.value is None or mean.ci is None:
        return ""
    return f" +/-{figure_text(mean, max(mean.value - mean.ci[0], mean.ci[1] - mean.value))}"

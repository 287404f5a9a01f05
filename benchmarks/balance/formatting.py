"""A balance report as text and tables."""

from collections.abc import Iterable, Iterator

from pastryzoo.benchmarks.balance.measures import RATES, Key
from pastryzoo.benchmarks.balance.run import BalanceResult, Change, Figure
from pastryzoo.benchmarks.reporting.formatting import (
    TextTable,
    forfeit_notes,
    headline,
    span,
    warning_notes,
)
from pastryzoo.envs.replay import options_text
from pastryzoo.envs.util.formatting import amount

_WHOLE_GAME = ("seat", "game")


def report(result: BalanceResult) -> Iterator[str | TextTable]:
    """Lines and tables, in order."""
    if result.versus is None:
        yield f"{headline(result)}, played by {result.agent}"
        yield from _figures(result)
    else:
        yield from _comparison(result, result.versus)
    yield from warning_notes(result)
    for each in filter(None, (result, result.versus)):
        yield from forfeit_notes(each.agent, each.forfeits, each.forfeit_causes)


def _figures(result: BalanceResult) -> Iterator[TextTable]:
    overall = [each for each in result.figures if each.kind in _WHOLE_GAME]
    yield TextTable(
        ["", "mean", "95% interval"], [[_label(each), *_cells(each)] for each in overall]
    )
    figures = _by_key(result.figures)
    for kind in dict.fromkeys(key.kind for key in figures if key.kind not in _WHOLE_GAME):
        picks = [
            each for each in result.figures if (each.kind, each.measure) == (kind, "pick_rate")
        ]
        rows = [
            [each.name, *_cells(each), *_cells(figures[Key(kind, each.name, "win_rate")])]
            for each in sorted(picks, key=lambda each: -(each.value or 0))
        ]
        yield TextTable([kind, "pick rate", "95% interval", "win rate", "95% interval"], rows)


def _comparison(first: BalanceResult, second: BalanceResult) -> Iterator[str | TextTable]:
    differing = [key for key in first.options if first.options[key] != second.options[key]]
    for label, result in (("A", first), ("B", second)):
        options = options_text({key: result.options[key] for key in differing})
        yield ", ".join(filter(None, (f"{label}: {headline(result)}", options)))
    yield f"Played by {first.agent}."
    if set(differing) <= {"pack"} and first.pack_hash == second.pack_hash:
        yield "A and B are the same game: no option and no card differs."
    before, after = _by_key(first.figures), _by_key(second.figures)

    def table(changes: Iterable[Change]) -> TextTable:
        rows = [
            [
                _label(each),
                *(_cells(figures[each.key])[0] for figures in (before, after)),
                *_cells(each, "+"),
                "yes" if each.significant else "no",
            ]
            for each in changes
        ]
        return TextTable(["", "A", "B", "change", "95% interval", "significant"], rows)

    yield table(each for each in first.changes if each.kind in _WHOLE_GAME)
    cards = [each for each in first.changes if each.kind not in _WHOLE_GAME]
    if moved := [each for each in cards if each.significant]:
        yield table(sorted(moved, key=lambda each: -abs(each.value or 0)))
    compared = {each.key for each in first.changes}
    for label, figures in (("A", before), ("B", after)):
        alone = [each for key, each in figures.items() if key not in compared and each.ci]
        if alone:
            rows = [[_label(each), *_cells(each)] for each in alone]
            yield TextTable([f"only in {label}", "mean", "95% interval"], rows)
    yield f"{len(moved)} of {amount(len(cards), 'card figure')} changed significantly."
    if any(not each.significant and _excludes_zero(each) for each in first.changes):
        yield (
            f"Significance allows for all {len(first.changes)} comparisons, "
            "so an interval without 0 is not enough."
        )


def _excludes_zero(change: Change) -> bool:
    return change.ci is not None and not change.ci[0] <= 0 <= change.ci[1]


def _by_key(figures: Iterable[Figure]) -> dict[Key, Figure]:
    return {each.key: each for each in figures}


def _label(figure: Figure) -> str:
    measure = figure.measure.replace("_", " ")
    return measure if figure.kind == "game" else f"{figure.kind} {figure.name}: {measure}"


def _cells(figure: Figure, sign: str = "") -> list[str]:
    if figure.value is None or figure.ci is None:
        return ["-", "-"]
    form = f"{sign}z.1%" if figure.measure in RATES else f"{sign}z.2f"
    return [f"{figure.value:{form}}", span(figure.ci, form)]

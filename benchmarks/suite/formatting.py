"""A result and a leaderboard as text and tables. Scores are shown out of 100."""

import itertools
from collections.abc import Iterator, Sequence

from pastryzoo.benchmarks.reporting.formatting import TextTable, time_limit
from pastryzoo.benchmarks.stats.outcomes import Cause, count_cause, most_frequent
from pastryzoo.benchmarks.suite.entries import Entry
from pastryzoo.benchmarks.suite.protocol import RUNGS, SOLO_RUNGS, TRACKS
from pastryzoo.benchmarks.suite.result import SuiteResult, TrackResult
from pastryzoo.envs.util.formatting import amount

LEGEND = (
    "Scores are out of 100, and 95% intervals lie within the ± given. P2 to P4 are Proud "
    "Patissier and S2 to S4 are Sweet Mess, by players."
)


def headline(result: SuiteResult) -> str:
    deals = "fixed deals" if result.seed is None else f"fresh deals from seed {result.seed}"
    games = amount(sum(track.games for track in result.tracks), "game")
    return (
        f"{result.name}: protocol {result.protocol}, {result.size} size, {deals}, "
        f"{games} on {len(result.tracks)} of {len(TRACKS)} tracks{time_limit(result.move_seconds)}"
    )


def result_report(result: SuiteResult) -> Iterator[str | TextTable]:
    yield headline(result)
    for rungs in (RUNGS, SOLO_RUNGS):
        rows = [_track_row(each) for each in result.tracks if TRACKS[each.track].rungs == rungs]
        if rows:
            yield TextTable(["track", "score", "95% interval", *rungs], rows)
    yield ""
    if result.score is None or result.ci is None:
        yield "There is no overall score unless every track is entered."
    else:
        yield f"Overall score: {100 * result.score:.1f} ({_span(result.ci)})"
    yield from (f"Warning: {text}" for text in result.warnings)
    for track in result.tracks:
        kinds: dict[str, Cause] = {}
        rung_of: dict[str, str] = {}
        for rung in track.rungs:
            for cause in rung.forfeit_causes:
                count_cause(kinds, cause)
                rung_of.setdefault(cause.cause, rung.rung)
        if track.forfeits:
            yield f"{track.track}: {amount(track.forfeits, 'forfeit')}:"
        for each in most_frequent(kinds.values()):
            yield (
                f"  {amount(each.games, 'time')}, first in game {each.first_game} against "
                f"{rung_of[each.cause]}: {each.cause}"
            )


def boards(entries: Sequence[Entry]) -> Iterator[tuple[str, TextTable]]:
    """A table for each heading. A column that would be empty is left out."""
    for heading, group in itertools.groupby(entries, lambda entry: entry.heading):
        rows = [_entry_cells(entry) for entry in group]
        columns = ("name", "score", "runs", "IQM", *(track.heading for track in TRACKS.values()))
        header = [column for column in columns if any(column in row for row in rows)]
        yield (
            heading,
            TextTable(header, [[row.get(column, "-") for column in header] for row in rows]),
        )


def _track_row(track: TrackResult) -> list[str]:
    rungs = (f"{100 * rung.score:.1f}" for rung in track.rungs)
    return [track.track, f"{100 * track.score:.1f}", _span(track.ci), *rungs]


def _entry_cells(entry: Entry) -> dict[str, str]:
    cells = {"name": entry.label}
    cells |= {TRACKS[each.track].heading: _figure(each.score, each.ci) for each in entry.tracks}
    if entry.score is not None and entry.ci:
        cells["score"] = _figure(entry.score, entry.ci)
    if entry.iqm is not None and entry.iqm_ci:
        cells["IQM"] = _figure(entry.iqm, entry.iqm_ci)
    runs = sorted({each.runs for each in entry.tracks})
    cells["runs"] = str(runs[0]) if len(runs) == 1 else f"{runs[0]} to {runs[-1]}"
    return cells


def _span(ci: tuple[float, float]) -> str:
    return f"{100 * ci[0]:.1f} to {100 * ci[1]:.1f}"


def _figure(score: float, ci: tuple[float, float]) -> str:
    return f"{100 * score:.1f} ±{100 * max(score - ci[0], ci[1] - score):.1f}"

"""Sorting results into a leaderboard's entries."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pastryzoo.benchmarks.stats.intervals import (
    Estimate,
    interquartile_mean,
    mean_of,
    standard_errors_above,
)
from pastryzoo.benchmarks.suite.protocol import TRACKS, Size
from pastryzoo.benchmarks.suite.result import Deals, SuiteResult, TrackResult
from pastryzoo.envs.util.formatting import amount

_RUNS_FOR_A_FAIR_INTERVAL = 10
_SAME_METHOD = ("name", "baseline", "protocol", "size")
_SUSPECT_DROP = 3
"""Standard errors. More than the usual two, since many entries are tested for memorising."""


@dataclass(frozen=True)
class TrackScore:
    track: str
    score: float
    """The interquartile mean of its runs."""
    ci: tuple[float, float]
    runs: int


@dataclass(frozen=True)
class Entry:
    """All the results that share a name, a protocol, a size and a kind of deals."""

    name: str
    baseline: bool
    protocol: int
    size: Size
    deals: Deals
    score: float | None
    """The mean of the tracks' scores; None unless every track was entered."""
    ci: tuple[float, float] | None
    iqm: float | None
    """Over the runs of all its tracks together; None unless each has as many, and several."""
    iqm_ci: tuple[float, float] | None
    forfeits: int
    tracks: list[TrackScore]

    @property
    def label(self) -> str:
        return f"{self.name} (baseline)" if self.baseline else self.name

    @property
    def heading(self) -> str:
        """Only entries under one heading can be compared."""
        heading = f"Protocol {self.protocol}, {self.size} size, {self.deals} deals"
        return heading if self.score is not None else f"{heading}, some tracks only"


def entries_of(results: Iterable[tuple[SuiteResult, bool]]) -> list[Entry]:
    """From results, each with whether it is a baseline's. The best of a heading comes first."""
    groups: dict[tuple[Any, ...], dict[tuple[str, ...], TrackResult]] = defaultdict(dict)
    for result, is_baseline in results:
        key = (result.name, is_baseline, result.protocol, result.size, result.deals)
        for track in result.tracks:
            # The same games twice are one run, and no further evidence.
            groups[key][track.track, *(rung.digest for rung in track.rungs)] = track
    return sorted((_entry(key, list(runs.values())) for key, runs in groups.items()), key=_place)


def cautions(entries: Sequence[Entry]) -> Iterator[str]:
    for entry in entries:
        who = f"{entry.label} ({entry.size}, {entry.deals})"
        if entry.forfeits:
            yield f"{who} forfeited {amount(entry.forfeits, 'game')}."
        if any(1 < each.runs < _RUNS_FOR_A_FAIR_INTERVAL for each in entry.tracks):
            yield f"{who} has under {_RUNS_FOR_A_FAIR_INTERVAL} runs: its intervals are too narrow."
    for entry, other in itertools.permutations(entries, 2):
        is_pair = all(getattr(entry, key) == getattr(other, key) for key in _SAME_METHOD)
        if is_pair and other.deals == "fresh" and (drop := _drop(entry, other)):
            yield (
                f"{entry.label} ({entry.size}) scores {100 * drop:.1f} less on fresh deals, more "
                "than luck explains: it may have memorised the fixed ones."
            )


def _entry(key: tuple[Any, ...], results: Sequence[TrackResult]) -> Entry:
    runs = {
        name: found
        for name in TRACKS
        if (found := [Estimate(each.score, *each.ci) for each in results if each.track == name])
    }
    scores = {name: interquartile_mean([found]) for name, found in runs.items()}
    overall = mean_of(list(scores.values())) if len(scores) == len(TRACKS) else None
    counts = {len(found) for found in runs.values()}
    pooled = interquartile_mean(list(runs.values())) if len(counts) == 1 and counts != {1} else None
    return Entry(  # type: ignore[misc]
        *key,
        score=overall.value if overall else None,
        ci=overall.ci if overall else None,
        iqm=pooled.value if pooled else None,
        iqm_ci=pooled.ci if pooled else None,
        forfeits=sum(each.forfeits for each in results),
        tracks=[TrackScore(name, of.value, of.ci, len(runs[name])) for name, of in scores.items()],
    )


def _place(entry: Entry) -> tuple[object, ...]:
    """Partial entries have no rank. They stand by name, beside those with the same tracks."""
    heading = (-entry.protocol, entry.size != "full", entry.deals, entry.score is None)
    return *heading, -(entry.score or 0), [each.track for each in entry.tracks], entry.label


def _drop(fixed: Entry, fresh: Entry) -> float | None:
    """From fixed deals to fresh ones, over the tracks that both have; None if luck explains it."""
    shared = {each.track for each in fixed.tracks} & {each.track for each in fresh.tracks}
    if not shared:
        return None
    before, after = (
        mean_of([Estimate(each.score, *each.ci) for each in entry.tracks if each.track in shared])
        for entry in (fixed, fresh)
    )
    is_suspect = standard_errors_above(before, after) > _SUSPECT_DROP
    return before.value - after.value if is_suspect else None

"""Running the suite."""

import contextlib
import importlib.metadata
import itertools
import os
import platform
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from pastryzoo.agents.runner.entrants import AgentSource, Entrant, enter, spec_of
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.fingerprints import fingerprint
from pastryzoo.benchmarks.execution.workers import Progress, checked_workers, play_contests
from pastryzoo.benchmarks.results import RESULTS_FORMAT, PathLike
from pastryzoo.benchmarks.stats.outcomes import PlayedGames
from pastryzoo.benchmarks.suite.ladder import check_pin, rivals_of
from pastryzoo.benchmarks.suite.protocol import (
    AGENT,
    PROTOCOL,
    Matchup,
    Size,
    check_protocol,
    chosen_tracks,
    matchups_of,
)
from pastryzoo.benchmarks.suite.recording import pack, record
from pastryzoo.benchmarks.suite.result import RungResult, SuiteResult, TrackResult, checked_name
from pastryzoo.benchmarks.suite.scoring import overall_fields, rung_fields, track_fields
from pastryzoo.envs.util.checks import WrongTypeError
from pastryzoo.envs.util.seeds import as_seed

_URL = re.compile(r"\b[a-z][a-z0-9+]*://[^\s,'\"]+", re.IGNORECASE)
_PATH_BEGINS = r"(?<![^\s=:,'\"(\[])"
_FOLDERS = re.compile(_PATH_BEGINS + r"~?(/[^\s/,'\"][^/,'\"]*)+(?=/)")


class _Entered(NamedTuple):
    """The agent, as it plays one track."""

    matchups: list[Matchup]
    entrant: Entrant
    fingerprint: str


def run_suite(
    agent: AgentSource | PathLike,
    *,
    quick: bool = False,
    tracks: Iterable[str] | None = None,
    fresh: bool = False,
    seed: int | None = None,
    name: str | None = None,
    protocol: int = PROTOCOL,
    workers: int | None = None,
    ray: str | None = None,
    progress: Progress | None = None,
) -> SuiteResult:
    """Play the agent against the ladder, on every track or on those named.

    :param agent: A spec, path or factory. In a spec, `{game}` and `{players}` are each track's.
    :param quick: Play a tenth of the games.
    :param tracks: Names of tracks or of games. By default, every track.
    :param fresh: Play new deals from a drawn seed, in place of the fixed ones.
    :param seed: Play the fresh deals of this seed, to repeat such a run.
    :param name: The name on a leaderboard. By default, the spec.
    :param protocol: The suite's version.
    :param workers: The processes to play in. With None, a long run uses every core.
    :param ray: The address of a Ray cluster to play on, in place of `workers`.
    :param progress: Called with the games played and the games in all.
    """
    check_protocol(protocol)
    checked_workers(workers, ray)
    source = os.fspath(agent) if isinstance(agent, os.PathLike) else agent
    if not isinstance(source, str) and not callable(source):
        raise WrongTypeError(f"the agent must be a spec, a class or a function, not {agent!r}")
    spec = portable(spec_of(source))
    size: Size = "quick" if quick else "full"
    seed = as_seed(seed) if fresh or seed is not None else None
    entries = [_enter(source, matchups_of(track, size, seed)) for track in chosen_tracks(tracks)]
    name = checked_name(spec if name is None else name)

    contests = []
    for entry in entries:
        for matchup in entry.matchups:
            check_pin(matchup)
            contests.append(
                Contest(matchup.game, (entry.entrant, *rivals_of(matchup)), matchup.schedule)
            )
    played = play_contests(contests, workers=workers, ray=ray, progress=progress)
    with contextlib.closing(played):
        by_matchup = [
            [block for _, block in blocks]
            for _, blocks in itertools.groupby(played, lambda each: each[0])
        ]
    waiting = iter(by_matchup)
    results = [_track_result(entry, [next(waiting) for _ in entry.matchups]) for entry in entries]
    return SuiteResult(
        format=RESULTS_FORMAT,
        pastryzoo=importlib.metadata.version("pastryzoo"),
        protocol=protocol,
        size=size,
        deals="fixed" if seed is None else "fresh",
        seed=None if seed is None else str(seed),
        name=name,
        agent=spec,
        versions={"python": platform.python_version()}
        | {package: importlib.metadata.version(package) for package in ("numpy", "numba")},
        tracks=results,
        **overall_fields(results),
    )


def portable(text: str) -> str:
    """A spec or a cause, fit to publish: no URL, and of an absolute path only its last folder."""
    text = _URL.sub("URL", text)
    for folder, short in ((os.getcwd(), ""), (os.path.expanduser("~"), "~/")):
        text = re.sub(_PATH_BEGINS + re.escape(folder + os.sep), short, text)
    return _FOLDERS.sub(r"...\1", text)


def _enter(source: AgentSource, matchups: list[Matchup]) -> _Entered:
    track = matchups[0].track
    if isinstance(source, str):
        source = source.replace("{game}", track.game).replace("{players}", str(track.players))
    spec = portable(spec_of(source))
    try:
        (entrant,) = enter(matchups[0].game, {spec: source})
    except ValueError as error:
        raise ValueError(f"cannot enter the track {track.name}: {error}") from error
    return _Entered(matchups, entrant, fingerprint(source))


def _track_result(entry: _Entered, by_matchup: Sequence[Sequence[Block]]) -> TrackResult:
    rungs, recordings = [], []
    for matchup, blocks in zip(entry.matchups, by_matchup, strict=True):
        recording = record(matchup, blocks)
        outcomes = PlayedGames(matchup.schedule, len(blocks[0].efforts), blocks)
        found = outcomes.agent_result(AGENT, entry.entrant.name).forfeit_causes
        causes = [replace(each, cause=portable(each.cause)) for each in found]
        fields = rung_fields(matchup, recording)
        rungs.append(RungResult(**fields, forfeit_causes=causes, moves=pack(recording.choices)))
        recordings.append(recording)
    return TrackResult(
        **track_fields(entry.matchups, recordings),
        agent=entry.entrant.name,
        fingerprint=entry.fingerprint,
        rungs=rungs,
    )

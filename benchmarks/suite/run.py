"""Running the suite."""

import importlib.metadata
import os
import platform
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pastryzoo.agents.runner.entrants import AgentSource, Entrant, enter, spec_of
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.workers import Progress, checked_workers
from pastryzoo.benchmarks.results import RESULTS_FORMAT, PathLike
from pastryzoo.benchmarks.runs import (
    NOT_KEPT,
    STORED,
    check_one_version,
    checked_move_seconds,
    noting_stops,
)
from pastryzoo.benchmarks.stats.outcomes import PlayedGames
from pastryzoo.benchmarks.suite.checkpoint import Checkpoint, play_matchups
from pastryzoo.benchmarks.suite.ladder import check_pin, rivals_of
from pastryzoo.benchmarks.suite.protocol import (
    AGENT,
    PROTOCOL,
    Matchup,
    Size,
    Track,
    check_protocol,
    chosen_tracks,
    matchups_of,
)
from pastryzoo.benchmarks.suite.recording import pack, record
from pastryzoo.benchmarks.suite.result import RungResult, SuiteResult, TrackResult, checked_name
from pastryzoo.benchmarks.suite.scoring import overall_fields, rung_fields, track_fields
from pastryzoo.envs.util.checks import WrongTypeError
from pastryzoo.envs.util.files import check_writable, user_path
from pastryzoo.envs.util.seeds import as_seed

_URL = re.compile(r"\b[a-z][a-z0-9+]*://[^\s,'\"]+", re.IGNORECASE)
_PATH_BEGINS = r"(?<![^\s=:,'\"(\[])"
_FOLDERS = re.compile(_PATH_BEGINS + r"~?(/[^\s/,'\"][^/,'\"]*)+(?=/)")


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
    move_seconds: float | None = None,
    out: PathLike | None = None,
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
    :param move_seconds: A user's agent that takes longer for a move, or crashes, forfeits.
    :param out: A file for the result. Games are kept beside it, so that a stopped run resumes.
    """
    check_protocol(protocol)
    checked_workers(workers, ray)
    source = os.fspath(agent) if isinstance(agent, os.PathLike) else agent
    if not isinstance(source, str) and not callable(source):
        raise WrongTypeError(f"the agent must be a spec, a class or a function, not {agent!r}")
    spec = portable(spec_of(source))
    name = checked_name(spec if name is None else name)
    size: Size = "quick" if quick else "full"
    move_seconds, chosen = checked_move_seconds(move_seconds), chosen_tracks(tracks)
    file, checkpoint = None if out is None else user_path(out), None
    if file:
        check_writable(file)
        # A pipe or a device, such as /dev/stdout, has no folder to keep games in.
        checkpoint = Checkpoint(file) if file.is_file() or not file.exists() else None
    is_drawn = fresh and seed is None
    if is_drawn and checkpoint:
        seed = checkpoint.fresh_seed()
    seed = as_seed(seed) if fresh or seed is not None else None

    by_track = [matchups_of(track, size, seed) for track in chosen]
    entrants = [_enter(source, each[0]) for each in by_track]
    check_one_version([(each[0].game, own) for each, own in zip(by_track, entrants, strict=True)])
    contests = []
    for matchups, entrant in zip(by_track, entrants, strict=True):
        for each in matchups:
            check_pin(each)
            contests.append(
                Contest(each.game, (entrant, *rivals_of(each)), each.schedule, move_seconds)
            )

    fate = STORED if checkpoint else f"{NOT_KEPT} (with --out FILE, a run can be resumed)"
    if not all(each.fingerprint for each in entrants):
        checkpoint, fate = None, f"{NOT_KEPT}, since the agent cannot be identified"
    if is_drawn and checkpoint:
        checkpoint.keep_fresh_seed(as_seed(seed))
    with noting_stops(progress, fate) as report:
        played = iter(play_matchups(contests, checkpoint, workers, ray, report))
        results = [
            _track_result(entrant, matchups, [next(played) for _ in matchups])
            for matchups, entrant in zip(by_track, entrants, strict=True)
        ]
        result = SuiteResult(
            format=RESULTS_FORMAT,
            pastryzoo=importlib.metadata.version("pastryzoo"),
            protocol=PROTOCOL,
            size=size,
            deals="fixed" if seed is None else "fresh",
            seed=None if seed is None else str(seed),
            name=name,
            agent=spec,
            versions={"python": platform.python_version()}
            | {package: importlib.metadata.version(package) for package in ("numpy", "numba")},
            tracks=results,
            move_seconds=move_seconds,
            warnings=_warnings(chosen, entrants),
            **overall_fields(results),
        )
        if file:
            result.save(file)
    if checkpoint:
        checkpoint.remove()
    return result


def portable(text: str) -> str:
    """A spec or a cause, fit to publish: no URL, and of an absolute path only its last folder."""
    text = _URL.sub("URL", text)
    for folder, short in ((os.getcwd(), ""), (os.path.expanduser("~"), "~/")):
        text = re.sub(_PATH_BEGINS + re.escape(folder + os.sep), short, text)
    return _FOLDERS.sub(r"...\1", text)


def _enter(source: AgentSource, matchup: Matchup) -> Entrant:
    track = matchup.track
    if isinstance(source, str):
        source = source.replace("{game}", track.game).replace("{players}", str(track.players))
    try:
        return enter(matchup.game, {portable(spec_of(source)): source})[0]
    except ValueError as error:
        raise ValueError(f"cannot enter the track {track.name}: {error}") from error


def _warnings(tracks: Sequence[Track], entrants: Sequence[Entrant]) -> tuple[str, ...]:
    warnings = [
        f"track {track.name}: {portable(text)}"
        for track, entrant in zip(tracks, entrants, strict=True)
        for text in entrant.warnings
    ]
    if not all(each.fingerprint for each in entrants):
        warnings.append("the agent cannot be identified, so the result has no fingerprint of it")
    return tuple(warnings)


def _track_result(
    entrant: Entrant, matchups: Sequence[Matchup], by_matchup: Sequence[Sequence[Block]]
) -> TrackResult:
    rungs, recordings = [], []
    for matchup, blocks in zip(matchups, by_matchup, strict=True):
        recording = record(matchup, blocks)
        outcomes = PlayedGames(matchup.schedule, len(blocks[0].efforts), blocks)
        found = outcomes.agent_result(AGENT, entrant.name).forfeit_causes
        causes = [replace(each, cause=portable(each.cause)) for each in found]
        fields = rung_fields(matchup, recording)
        rungs.append(RungResult(**fields, forfeit_causes=causes, moves=pack(recording.choices)))
        recordings.append(recording)
    return TrackResult(
        **track_fields(matchups, recordings),
        agent=entrant.name,
        fingerprint=entrant.fingerprint,
        rungs=rungs,
    )

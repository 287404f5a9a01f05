"""Checking a result. Nothing here builds, imports or opens what a file names."""

import contextlib
import math
import os
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from pastryzoo.benchmarks.execution.workers import Progress
from pastryzoo.benchmarks.results import PathLike
from pastryzoo.benchmarks.suite.ladder import check_pin
from pastryzoo.benchmarks.suite.protocol import TRACKS, Matchup, matchups_of
from pastryzoo.benchmarks.suite.recording import Recording, replay, unpack
from pastryzoo.benchmarks.suite.result import RungResult, SuiteResult, TrackResult, as_result
from pastryzoo.benchmarks.suite.scoring import overall_fields, rung_fields, track_fields
from pastryzoo.envs import Replay
from pastryzoo.envs.util.checks import in_range, unknown

_ROUNDING = 1e-12
"""Another NumPy may add in another order."""


def verify_suite(
    result: SuiteResult | PathLike, *, progress: Progress | None = None
) -> SuiteResult:
    """Replay every game and recompute every figure. A ValueError says why one is rejected.

    :param result: A `SuiteResult`, or its file.
    :param progress: Called with the games replayed and the games in all.
    """
    stored = as_result(result)
    label = "the result" if isinstance(result, SuiteResult) else os.fspath(result)
    with _prefixed(f"{label} is rejected"):
        by_track = [_matchups_in(stored, track) for track in stored.tracks]
    done, total = 0, sum(matchup.schedule.games for matchups in by_track for matchup in matchups)
    for track, matchups in zip(stored.tracks, by_track, strict=True):
        recordings = []
        for matchup, rung in zip(matchups, track.rungs, strict=True):
            # Outside the prefix, since a failed pin is this installation's fault, not the file's.
            check_pin(matchup)
            with _prefixed(f"{label} is rejected: {matchup}"):
                recordings.append(_replayed(matchup, rung, stored.pastryzoo))
            done += matchup.schedule.games
            if progress:
                progress(done, total)
        with _prefixed(f"{label} is rejected: track {track.track}"):
            _compare(track, track_fields(matchups, recordings, stored.pastryzoo))
    with _prefixed(f"{label} is rejected: overall"):
        _compare(stored, overall_fields(stored.tracks))
    return stored


def suite_replay(result: SuiteResult | PathLike, track: str, rung: str, game: int) -> Replay:
    """One recorded game of a suite result.

    :param result: A `SuiteResult`, or its file.
    :param track: A track's name, such as "patissier-2".
    :param rung: The opponent's name on the ladder, such as "ppo".
    :param game: The game's number, from 0, among those against that rung.
    """
    stored = as_result(result)
    tracks = {each.track: each for each in stored.tracks}
    if track not in tracks:
        raise unknown("track in this result", track, tracks)
    rungs = TRACKS[track].rungs
    if rung not in rungs:
        raise unknown("rung", rung, rungs)
    matchup = _matchups_in(stored, tracks[track])[rungs.index(rung)]
    game = in_range(game, "the game's number", 0, matchup.schedule.games - 1)
    check_pin(matchup)
    with _prefixed(str(matchup)):
        games = _replayed(matchup, tracks[track].rungs[rungs.index(rung)], stored.pastryzoo).games
    state = matchup.game.new_state(int(games.seeds[game]))
    for move in games.moves[game, : games.lengths[game]].tolist():
        state.apply(move)
    names = [rung] * matchup.track.players
    names[matchup.seats[game]] = stored.name
    return Replay(state, agents=names, forfeit=games.forfeits.get(game))


def _matchups_in(result: SuiteResult, track: TrackResult) -> list[Matchup]:
    """From the protocol. The file says only which track, size and seed."""
    seed = None if result.seed is None else int(result.seed)
    matchups = matchups_of(TRACKS[track.track], result.size, seed)
    rungs = [matchup.rung for matchup in matchups]
    if [each.rung for each in track.rungs] != rungs:
        raise ValueError(f"track {track.track} must have the rungs {', '.join(rungs)}")
    return matchups


def _replayed(matchup: Matchup, rung: RungResult, release: str) -> Recording:
    recording = replay(matchup, unpack(matchup, rung.moves))
    if recording.digest != rung.digest:
        raise ValueError(
            "the replayed games do not match their digest: a move was edited, or they were not "
            "played on the protocol's deals against the ladder"
        )
    _compare(rung, rung_fields(matchup, recording, release))
    return recording


def _compare(stored: object, fields: Mapping[str, Any]) -> None:
    for key, true in fields.items():
        claimed = getattr(stored, key)
        if not _agree(claimed, true):
            raise ValueError(f"{key} is {reprlib.repr(claimed)}, but should be {true!r}")


def _agree(claimed: Any, true: Any) -> bool:
    if isinstance(claimed, tuple) and isinstance(true, tuple):
        return all(map(_agree, claimed, true))
    if isinstance(claimed, float) and isinstance(true, float):
        return math.isclose(claimed, true, rel_tol=_ROUNDING, abs_tol=_ROUNDING)
    return bool(claimed == true)


@contextlib.contextmanager
def _prefixed(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None

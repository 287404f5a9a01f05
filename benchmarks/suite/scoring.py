"""From recorded games to figures. A run and its verification both get theirs here."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pastryzoo.benchmarks.stats.intervals import Estimate, Values, mean_of, rate
from pastryzoo.benchmarks.suite.ladder import pin_of
from pastryzoo.benchmarks.suite.protocol import TRACKS, Bout
from pastryzoo.benchmarks.suite.recording import Recording
from pastryzoo.benchmarks.suite.result import TrackResult


def rung_fields(bout: Bout, recording: Recording) -> dict[str, Any]:
    """The fields of a `RungResult` that follow from its games."""
    score, finished = _score([bout], [recording]), ~recording.forfeited
    points = bout.game.engine.outcomes(recording.games.tables).scores[bout.numbers, bout.seats]
    return {
        "rung": bout.rung,
        "pin": pin_of(bout),
        "score": score.value,
        "ci": score.ci,
        "mean_points": float(points[finished].mean()) if finished.any() else None,
        "games": bout.schedule.games,
        "forfeits": int(recording.forfeited.sum()),
        "digest": recording.digest,
    }


def track_fields(bouts: Sequence[Bout], recordings: Sequence[Recording]) -> dict[str, Any]:
    """The same for a `TrackResult`."""
    track, game, score = bouts[0].track, bouts[0].game, _score(bouts, recordings)
    return {
        "track": track.name,
        "score": score.value,
        "ci": score.ci,
        "games": sum(bout.schedule.games for bout in bouts),
        "forfeits": sum(int(each.forfeited.sum()) for each in recordings),
        "game": game.name,
        "version": game.version,
        "options": dict(track.options),
        "pack_hash": game.pack_hash,
    }


def overall_fields(tracks: Sequence[TrackResult]) -> dict[str, Any]:
    """The same for a `SuiteResult`."""
    if len(tracks) < len(TRACKS):
        return {"score": None, "ci": None}
    score = mean_of([Estimate(each.score, *each.ci) for each in tracks])
    return {"score": score.value, "ci": score.ci}


def _score(bouts: Sequence[Bout], recordings: Sequence[Recording]) -> Estimate:
    """All rungs have the same number of deals, so they get equal weight."""
    wins = np.stack([_wins_by_deal(*each) for each in zip(bouts, recordings, strict=True)])
    games = np.full(wins.size, bouts[0].schedule.rotations)
    return rate(wins.ravel(), games, np.arange(wins.size) // wins.shape[1])


def _wins_by_deal(bout: Bout, recording: Recording) -> Values:
    shares = bout.game.engine.outcomes(recording.games.tables).win_shares[bout.numbers, bout.seats]
    return np.asarray((shares * ~recording.forfeited).reshape(bout.schedule.deals, -1).sum(axis=1))

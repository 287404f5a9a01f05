"""From recorded games to figures. A run and its verification both get theirs here."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pastryzoo.benchmarks.stats.intervals import Estimate, Values, even_share, mean_of, rate
from pastryzoo.benchmarks.suite.ladder import pin_of
from pastryzoo.benchmarks.suite.protocol import TRACKS, Matchup
from pastryzoo.benchmarks.suite.recording import Recording
from pastryzoo.benchmarks.suite.result import TrackResult


def rung_fields(
    matchup: Matchup, recording: Recording, release: str | None = None
) -> dict[str, Any]:
    """The fields of a `RungResult` that follow from its games, as `release` computed them."""
    score, finished = _score([matchup], [recording], release), ~recording.forfeited
    payoffs = matchup.game.engine.outcomes(recording.games.tables)
    points = payoffs.scores[matchup.numbers, matchup.seats]
    return {
        "rung": matchup.rung,
        "pin": pin_of(matchup),
        "score": score.value,
        "ci": score.ci,
        "mean_points": float(points[finished].mean()) if finished.any() else None,
        "games": matchup.schedule.games,
        "forfeits": int(recording.forfeited.sum()),
        "digest": recording.digest,
    }


def track_fields(
    matchups: Sequence[Matchup], recordings: Sequence[Recording], release: str | None = None
) -> dict[str, Any]:
    """The same for a `TrackResult`."""
    track, game, score = matchups[0].track, matchups[0].game, _score(matchups, recordings, release)
    return {
        "track": track.name,
        "score": score.value,
        "ci": score.ci,
        "games": sum(matchup.schedule.games for matchup in matchups),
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


def _score(
    matchups: Sequence[Matchup], recordings: Sequence[Recording], release: str | None
) -> Estimate:
    """All rungs have the same number of deals, so they get equal weight."""
    wins = np.stack([_wins_by_deal(*each) for each in zip(matchups, recordings, strict=True)])
    games = np.full(wins.size, matchups[0].schedule.rotations)
    # The intervals of the first release were shrunk towards 50% at any number of seats.
    neutral = 0.5 if release == "0.1.0" else even_share(matchups[0].track.players)
    return rate(wins.ravel(), games, np.arange(wins.size) // wins.shape[1], neutral)


def _wins_by_deal(matchup: Matchup, recording: Recording) -> Values:
    payoffs = matchup.game.engine.outcomes(recording.games.tables)
    shares = payoffs.win_shares[matchup.numbers, matchup.seats] * ~recording.forfeited
    return np.asarray(shares.reshape(matchup.schedule.deals, -1).sum(axis=1))

"""Protocol 1: its tracks, rungs, sizes and deals. Nothing here may ever change its games."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from pastryzoo.benchmarks.execution.schedule import Numbers, Schedule, plan
from pastryzoo.envs import Game, load
from pastryzoo.envs.sweet_mess.pack.reader import read_pack
from pastryzoo.envs.util.checks import WrongTypeError, as_integer, unknown

PROTOCOL = 1
FROZEN = Path(__file__).with_name("v1")
SECOND_PACK = "fairground"

RUNGS = ("random", "novice", "specialist", "heuristic", "ppo")
SOLO_RUNGS = ("easy", "normal", "hard")
"""The robot's difficulties."""
AGENT, RIVAL = 0, 1
"""Their numbers in a matchup's schedule."""

Size = Literal["quick", "full"]
GAMES_A_TRACK: dict[Size, int] = {"quick": 120, "full": 1200}


@dataclass(frozen=True)
class Track:
    name: str
    heading: str
    """For a table's column."""
    game: str
    options: Mapping[str, Any]

    @property
    def players(self) -> int:
        return int(self.options["num_players"])

    @property
    def rungs(self) -> tuple[str, ...]:
        return SOLO_RUNGS if self.players == 1 else RUNGS


# Every option is spelt out, so that a new default cannot move a track.
_PATISSIER = {"sudden_decline": "least", "recall": "perfect"}
_MODULES = ("super_leftovers", "hands", "bench_benefits")
_SWEET_MESS = {**dict.fromkeys(_MODULES, False), "max_rounds": 60, "pack": "house"}


def _track(game: str, suffix: object, heading: str, players: int, **changes: Any) -> Track:
    defaults: Mapping[str, Any] = _PATISSIER if game == "patissier" else _SWEET_MESS
    options = {"num_players": players, "reward": "win", **defaults, **changes}
    return Track(f"{game}-{suffix}", heading, game, options)


TRACKS = {
    track.name: track
    for track in (
        *(_track("patissier", players, f"P{players}", players) for players in (2, 3, 4)),
        *(_track("sweet_mess", players, f"S{players}", players) for players in (2, 3, 4)),
        _track("sweet_mess", "solo", "solo", 1),
        _track("sweet_mess", "modules", "modules", 3, **dict.fromkeys(_MODULES, True)),
        _track("sweet_mess", "pack", "pack", 2, pack=SECOND_PACK),
    )
}


@dataclass(frozen=True)
class Matchup:
    """The agent's games against one rung of one track. The rung holds every other seat."""

    track: Track
    rung: str
    schedule: Schedule

    def __str__(self) -> str:
        return f"track {self.track.name}, rung {self.rung}"

    @property
    def game(self) -> Game:
        return game_of(self.track.name, self.rung)

    @property
    def numbers(self) -> Numbers:
        return np.arange(self.schedule.games)

    @property
    def seats(self) -> Numbers:
        """The agent's seat in each game."""
        seats: Numbers = (self.schedule.lineups(self.numbers) == AGENT).argmax(axis=1)
        return seats


def matchups_of(track: Track, size: Size, seed: int | None) -> list[Matchup]:
    """On the fixed deals, or on fresh ones from `seed`. The quick deals are the first full ones.

    A deal's seed is a hash of its purpose, and no other part of pastryzoo has one that begins
    with "suite". That keeps these deals out of training, whatever seed it is given.
    """
    table = (AGENT, *[RIVAL] * (track.players - 1))
    games = GAMES_A_TRACK[size] // len(track.rungs)
    purpose = f"suite {PROTOCOL} {'fixed' if seed is None else 'fresh'} {track.name}"
    return [
        Matchup(track, rung, plan(f"{purpose} {rung}", seed or 0, (table,), games))
        for rung in track.rungs
    ]


@functools.cache
def game_of(name: str, rung: str) -> Game:
    track = TRACKS[name]
    options = dict(track.options)
    if options.get("pack") == SECOND_PACK:
        options["pack"] = read_pack(FROZEN / SECOND_PACK)
    if track.players == 1:
        options["difficulty"] = rung
    return load(track.game, **options)


def check_protocol(protocol: int) -> None:
    if as_integer(protocol, "the protocol") != PROTOCOL:
        raise ValueError(f"this pastryzoo has protocol {PROTOCOL}, not {protocol}")


def chosen_tracks(names: Iterable[str] | None) -> list[Track]:
    """In the protocol's order. A game's name stands for all of its tracks."""
    if names is None:
        return list(TRACKS.values())
    if not isinstance(names, Iterable):
        raise WrongTypeError(f"the tracks must be a list of names, not {names!r}")
    asked = [names] if isinstance(names, str) else list(names)
    known = [*TRACKS, *dict.fromkeys(track.game for track in TRACKS.values())]
    for name in asked:
        if name not in known:
            raise unknown("track", name, known)
    if not asked:
        raise ValueError("an agent must enter at least one track")
    return [track for track in TRACKS.values() if track.name in asked or track.game in asked]

"""The folder that `pastryzoo replay DIR --web` opened. Its run may still be adding games."""

import functools
import threading
from pathlib import Path
from typing import Any

from pastryzoo.app.web.arena.listing import Listing, Played
from pastryzoo.app.web.review import Review, network_for
from pastryzoo.benchmarks import arena_replay
from pastryzoo.benchmarks.arena.folder import REPORT_FILE
from pastryzoo.benchmarks.arena.store import Store
from pastryzoo.benchmarks.reporting.labels import labels_of
from pastryzoo.envs.replay import options_text

_REVIEWS_KEPT = 16
_IDENTITY = ("game", "version", "options", "pack_hash", "agents", "fingerprints", "schedule")


class Arena:
    def __init__(self, folder: Path, network: str | None = None) -> None:
        self.report = folder / REPORT_FILE
        self._folder, self._store, self._lock = folder, Store(folder), threading.Lock()
        self.game = arena_replay(folder, 0).game
        self._network = network_for(network, self.game)
        self._run, self._schedule = self._store.description(), self._store.schedule()
        self._listing = Listing(self._read_from(0), self._run["agents"])
        self._reviews = functools.lru_cache(_REVIEWS_KEPT)(self._new_review)

    def listing(self) -> Listing:
        """With the games that were stored since the last call."""
        with self._lock:
            self._check_unchanged()
            known = self._listing.played
            if self._store.games_played() > len(known.lengths):
                played = Played.joined([known, self._read_from(len(known.lengths))])
                self._listing = Listing(played, self._run["agents"])
            return self._listing

    def summary(self) -> dict[str, Any]:
        listing, names = self.listing(), self._run["agents"]
        labels = labels_of(names)
        return {
            "title": self.game.title,
            "folder": self._folder.name,
            "options": options_text(self.game.options),
            "seats": self.game.num_players,
            "games": len(listing.played.lengths),
            "planned": self._schedule.games,
            "has_report": self.report.is_file(),
            "agents": [
                {"name": name, "label": labels[name], **record}
                for name, record in zip(names, listing.records(), strict=True)
            ],
        }

    def review(self, game: int) -> Review:
        return self._reviews(game)

    def _new_review(self, game: int) -> Review:
        self._check_unchanged()
        return Review(arena_replay(self._folder, game), self._network)

    def _read_from(self, first: int) -> Played:
        blocks = self._store.blocks(first)
        return Played.joined(Played.of_block(self._schedule, block) for block in blocks)

    def _check_unchanged(self) -> None:
        run = self._store.description()
        if any(run[key] != self._run[key] for key in _IDENTITY):
            raise ValueError(
                f"the run in {self._folder} has changed since it was opened: start the server again"
            )

"""A run's description and its games so far, for an arena, a match or an unfinished suite run.

They are kept in SQLite, one block to a transaction, so a kill or a full disk leaves whole blocks.
"""

import contextlib
import io
import json
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pastryzoo.benchmarks.execution.block import Block, Effort, Forfeit
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import Schedule
from pastryzoo.benchmarks.results import result_fields

STORE_FILE = "games.sqlite"
STORE_FORMAT = 2
"""Format 2 adds stages to the schedule. A run that has none is stored in format 1."""

_ARRAYS = ("scores", "win_shares", "places", "round_limit", "lengths", "moves")
_BUSY_SECONDS = 60


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / STORE_FILE
        self._claimed: str | None = None

    def create(self, description: dict[str, Any]) -> None:
        """Make the store for a run, unless there is one."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._database() as database:
            database.execute("BEGIN IMMEDIATE")
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                database.execute("CREATE TABLE run (description TEXT)")
                database.execute(
                    "CREATE TABLE blocks "
                    "(first INTEGER PRIMARY KEY, stop INTEGER, arrays BLOB, details TEXT)"
                )
                database.execute("INSERT INTO run VALUES (?)", [json.dumps(description)])

    def claim(self, description: dict[str, Any], played: int) -> None:
        """Make this the run that the store holds, if it still has `played` games."""
        with self._database() as database:
            self._begin_writing(database, played)
            self._claimed = json.dumps(description)
            database.execute(
                "UPDATE run SET description = ? WHERE description != ?", [self._claimed] * 2
            )

    def description(self) -> dict[str, Any]:
        if not self.path.is_file():
            raise ValueError(f"{self.path.parent} is not an arena's folder: it has no {STORE_FILE}")
        with self._database() as database:
            run: dict[str, Any] = json.loads(database.execute("SELECT * FROM run").fetchone()[0])
            stored_format = run["format"]
        if stored_format not in range(1, STORE_FORMAT + 1):
            raise ValueError(
                f"{self.path} has format {stored_format}, "
                f"but this pastryzoo reads 1 to {STORE_FORMAT}"
            )
        return run

    def schedule(self) -> Schedule:
        return Schedule.from_dict(self.description()["schedule"])

    def games_played(self) -> int:
        with self._database() as database:
            return _games_in(database)

    def add(self, block: Block) -> None:
        arrays = io.BytesIO()
        np.savez_compressed(arrays, **{name: getattr(block, name) for name in _ARRAYS})
        details = json.dumps({"forfeits": block.forfeits, "efforts": block.efforts})
        with self._database() as database:
            self._begin_writing(database, block.first)
            row = (block.first, block.stop, arrays.getvalue(), details)
            database.execute("INSERT INTO blocks VALUES (?, ?, ?, ?)", row)

    def block_of(self, game: int) -> Block:
        with self._database() as database:
            query = "SELECT * FROM blocks WHERE first <= ? ORDER BY first DESC LIMIT 1"
            first, _, packed, text = database.execute(query, [game]).fetchone()
            details = json.loads(text)
            with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
                block = Block(
                    first=first,
                    forfeits=[Forfeit(*each) for each in details["forfeits"]],
                    efforts=[Effort(*each) for each in details["efforts"]],
                    **{name: arrays[name] for name in _ARRAYS},
                )
            if game >= block.stop:
                raise ValueError(f"game {game} is missing")
        return block

    def blocks(self, first: int = 0) -> Iterator[Block]:
        game, played = first, self.games_played()
        while game < played:
            block = self.block_of(game)
            yield block
            game = block.stop

    def _begin_writing(self, database: sqlite3.Connection, played: int) -> None:
        database.execute("BEGIN IMMEDIATE")
        (description,) = database.execute("SELECT * FROM run").fetchone()
        if _games_in(database) != played or self._claimed not in (None, description):
            raise OSError(f"another run is writing to {self.path.parent}")

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        damage = (ValueError, TypeError, KeyError, EOFError, zipfile.BadZipFile, zlib.error)
        try:
            database = sqlite3.connect(self.path, timeout=_BUSY_SECONDS)
            with contextlib.closing(database), database:
                yield database
        except (sqlite3.DatabaseError, *damage) as error:
            code = getattr(error, "sqlite_errorcode", None)
            if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
                raise OSError(f"cannot use {self.path}: {error}") from error
            raise ValueError(f"{self.path} is damaged: {error}") from error


def _games_in(database: sqlite3.Connection) -> int:
    last = database.execute("SELECT stop FROM blocks ORDER BY first DESC LIMIT 1").fetchone()
    return int(last[0]) if last else 0


def describe(contest: Contest) -> dict[str, Any]:
    """All that decides a contest's games, in JSON's types."""
    description = {
        "format": STORE_FORMAT if contest.schedule.stages else 1,
        **result_fields(contest),
        "warnings": [],
        "options": contest.game._portable_options(),
        "agents": contest.names,
        "fingerprints": [entrant.fingerprint for entrant in contest.entrants],
        "schedule": contest.schedule.to_dict(),
    }
    return dict(json.loads(json.dumps(description)))

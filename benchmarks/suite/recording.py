"""Recording a matchup's games, and replaying them.

Only the agent's choices are kept. The deals and the rung's moves follow from the protocol, so
whoever replays the games makes those anew, and a file has no way to supply its own.
"""

import base64
import hashlib
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.games import Games
from pastryzoo.agents.runner.loop import play_games
from pastryzoo.agents.runner.players import Player, player_for
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.schedule import Numbers
from pastryzoo.benchmarks.suite.ladder import rivals_of
from pastryzoo.benchmarks.suite.protocol import Matchup

FORFEIT, FINISH = 254, 255
"""The byte that ends a game. Any other is a move: its place among the legal actions."""
_MOST_BYTES_A_GAME = 2**14

Bytes = NDArray[np.uint8]


class Recording(NamedTuple):
    """A matchup that has been played. The arrays have a value for each game."""

    choices: bytes
    """Forced moves are left out, except in a forfeited game, where they fix when it ended."""
    games: Games
    forfeited: NDArray[np.bool_]

    @property
    def digest(self) -> str:
        """Of the choices, and of every seat's moves in the games that were played to their end."""
        lengths = self.games.lengths * ~self.forfeited
        moves = self.games.moves[np.arange(self.games.moves.shape[1]) < lengths[:, None]]
        parts = (self.choices, lengths.astype("<u4").tobytes(), moves.astype("<u2").tobytes())
        return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def record(matchup: Matchup, blocks: Sequence[Block]) -> Recording:
    """Go through the games that were played, and note the agent's choices."""
    games, seats = _deal(matchup), matchup.seats
    lengths = np.concatenate([block.lengths for block in blocks])
    moves = np.concatenate([block.moves for block in blocks]).astype(np.int64)
    starts = lengths.cumsum() - lengths
    forfeited = np.isin(matchup.numbers, [each.game for block in blocks for each in block.forfeits])
    marks = np.full((len(lengths), lengths.max() + 1), -1)
    marks[:, -1] = np.where(forfeited, FORFEIT, FINISH)
    for step in range(lengths.max()):
        rows = np.flatnonzero(lengths > step)
        own = rows[games.tables["current_player"][rows] == seats[rows]]
        counts = _running_counts(games, own)
        places = counts[np.arange(len(own)), moves[starts[own] + step]].astype(np.int64) - 1
        marks[own, step] = np.where((counts[:, -1] > 1) | forfeited[own], places, -1)
        games.apply(rows, moves[starts[rows] + step])
    return Recording(marks[marks >= 0].astype(np.uint8).tobytes(), games, forfeited)


def replay(matchup: Matchup, choices: bytes) -> Recording:
    """Make the recorded choices against the rung. Raises a ValueError if they do not fit."""
    games = _deal(matchup)
    script = _Script(len(games.tables), np.frombuffer(choices, np.uint8))
    play_games(games, [script, *map(player_for, rivals_of(matchup))])
    return Recording(choices, games, script.forfeited)


def pack(choices: bytes) -> str:
    # Choices hardly repeat in runs, so Huffman coding alone gives the shortest text.
    packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    return base64.b64encode(packer.compress(choices) + packer.flush()).decode()


def unpack(matchup: Matchup, text: str) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        packed = base64.b64decode(text, validate=True)
        choices = unpacker.decompress(packed, matchup.schedule.games * _MOST_BYTES_A_GAME)
    except (ValueError, zlib.error) as error:
        raise ValueError(f"the moves are edited or damaged ({error})") from None
    if not unpacker.eof or unpacker.unused_data or base64.b64encode(packed).decode() != text:
        raise ValueError("the moves are edited or damaged (they do not end where they should)")
    return choices


class _Script(Player):
    """Makes the recorded choices in place of the agent."""

    def __init__(self, count: int, marks: Bytes) -> None:
        super().__init__(Entrant("script", "script", Interface.TABLES))
        self._marks, self._ends = marks, np.flatnonzero(marks >= FORFEIT)
        if len(self._ends) != count:
            raise ValueError(f"{len(self._ends)} games are recorded, not {count}")
        if self._ends[-1] != len(marks) - 1:
            raise ValueError("there are moves after the last game")
        self._next = np.concatenate([[0], self._ends[:-1] + 1])
        self.forfeited: NDArray[np.bool_] = marks[self._ends] == FORFEIT

    def move(self, games: Games, rows: Numbers, seats: Numbers) -> None:
        gives_up = self._marks[self._next[rows]] == FORFEIT
        for row in rows[gives_up].tolist():
            games.forfeit(row, "the result file records a forfeit here")
        rows = rows[~gives_up]
        counts = _running_counts(games, rows)
        is_noted = (counts[:, -1] > 1) | self.forfeited[rows]
        places = self._marks[self._next[rows]] * is_noted
        _refuse(rows[places == FINISH], "goes on after its last recorded move")
        _refuse(rows[places >= counts[:, -1]], "has a recorded move that is not legal")
        self._next[rows] += is_noted
        games.apply(rows, (counts > places[:, None]).argmax(axis=1))

    def end(self, games: Games) -> None:
        _refuse(np.flatnonzero(self._next != self._ends), "is over before its last recorded move")
        ended = [row for row in np.flatnonzero(self.forfeited) if row not in games.forfeits]
        _refuse(ended, "is over before its recorded forfeit")


def _refuse(games: Any, fault: str) -> None:
    if len(games):
        raise ValueError(
            f"game {games[0]} {fault}: a move was edited, or it was not played on the protocol's "
            "deal against the ladder"
        )


def _deal(matchup: Matchup) -> Games:
    schedule, numbers = matchup.schedule, matchup.numbers
    lineups, seeds = schedule.lineups(numbers), schedule.agent_seeds(numbers)
    return Games.dealt(matchup.game, schedule.deal_seeds(numbers), lineups, seeds)


def _running_counts(games: Games, rows: Numbers) -> Bytes:
    """For each of these games and each action, how many of the actions up to it are legal."""
    words = games.tables["legal"][rows].astype("<u8")
    is_legal = np.unpackbits(words.view(np.uint8), axis=1, bitorder="little")
    return is_legal.cumsum(axis=1, dtype=np.uint8)

"""`Games`: games in progress on raw tables, with their lineups, moves and forfeits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.runner.forfeits import ForfeitError, describe
from pastryzoo.agents.runner.kernels import record_moves
from pastryzoo.envs import Game, State
from pastryzoo.envs.core.kernels import first_illegal
from pastryzoo.envs.core.records import duplicate
from pastryzoo.envs.events import Events, padded
from pastryzoo.envs.history import History
from pastryzoo.envs.state import history_of, refusal, table_of
from pastryzoo.envs.util.checks import as_integer

Rows = NDArray[np.int64]
CALLER = -1
"""In a lineup, a seat that no player has: a learner's, or a person's."""


class Games:
    def __init__(self, game: Game, count: int, *, keeps_moves: bool = True) -> None:
        self.game = game
        self.first = 0
        """The first game's number in its run."""
        self.tables = np.zeros(count, game.engine.table.dtype)
        self.seeds = np.zeros(count, np.uint64)
        self.lineups = np.zeros((count, game.num_players), np.int64)
        """The number of the player in each seat."""
        self.streams = np.zeros((count, game.num_players), np.uint64)
        """Each seat's RNG state, which begins as the seed of its agent."""
        self.lengths = np.zeros(count, np.int64)
        self.moves = np.zeros((count, 256 * keeps_moves), np.uint16)
        self.is_forfeited = np.zeros(count, np.bool_)
        self.forfeits: dict[int, tuple[int, str]] = {}
        """By row: the seat that forfeited, and why."""
        self.first_error: BaseException | None = None
        self.histories: dict[int, tuple[History, int]] = {}
        """Of the games whose `state` was asked for, with the number of `moves` that each holds."""

    @classmethod
    def dealt(cls, game: Game, seeds: Any, lineups: Any = 0, streams: Any = 0) -> "Games":
        games = cls(game, len(seeds))
        games.seeds[:], games.lineups[:], games.streams[:] = seeds, lineups, streams
        games.tables = game.engine.deal(games.seeds)
        return games

    def __getstate__(self) -> dict[str, Any]:
        # As bytes, because an unpickled dtype would miss Numba's fast type lookup.
        return vars(self) | {"tables": self.tables.tobytes(), "first_error": None}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        self.tables = np.frombuffer(bytearray(stored["tables"]), self.game.engine.table.dtype)

    def deal(self, row: int) -> None:
        """Start one game anew, from its seed."""
        engine, own = self.game.engine, slice(row, row + 1)
        engine.kernels.deal_all(self.tables[own], engine.contents, self.seeds[own])
        self.lengths[row], self.is_forfeited[row] = 0, False
        self.forfeits.pop(row, None)
        self.histories.pop(row, None)

    def keep_moves(self) -> None:
        """Begin to keep them. The history of a game in progress starts here."""
        self.moves = np.zeros((len(self.tables), 256), np.uint16)
        for row in range(len(self.tables)):
            self.histories[row] = History(duplicate(self.tables[row : row + 1])), 0

    def state(self, row: int) -> State:
        """A game as it stands, with nothing copied: only to be read, and only until it moves on."""
        table, length = self.tables[row : row + 1], int(self.lengths[row])
        if not self.moves.size:
            return State(self.game, table, History(table))
        history, told = self.histories.get(row) or (History(int(self.seeds[row])), 0)
        history.moves += self.moves[row, told:length].tolist()
        self.histories[row] = history, length
        return State(self.game, table, history)

    def events(self, rows: Rows, seats: Rows, history: int) -> Events:
        """The latest that `seats[k]` saw in the game `rows[k]`, as `Batch.events` gives them."""
        game, latest = self.game, []
        for row, seat in zip(rows.tolist(), seats.tolist(), strict=True):
            events = history_of(self.state(row)).events(game)
            latest.append(padded(events.seen_by(game, seat, history), history))
        return np.stack(latest)

    def set_state(self, row: int, state: State) -> None:
        """Go on from `state`, which is not to be used again."""
        self.tables[row] = table_of(state)[0]
        self.histories[row] = history_of(state), int(self.lengths[row])

    def apply(self, rows: Rows, actions: Rows) -> None:
        """Make a move in each row. An illegal one forfeits its game."""
        engine = self.game.engine
        while len(rows):
            illegal = engine.kernels.apply_rows(self.tables, engine.contents, rows, actions)
            made = len(rows) if illegal < 0 else illegal
            if self.moves.size and record_moves(self.moves, self.lengths, rows, actions, made):
                self.moves = np.hstack([self.moves, np.zeros_like(self.moves)])
            if illegal < 0:
                return
            self._refuse(int(rows[illegal]), int(actions[illegal]))
            rows, actions = rows[illegal + 1 :], actions[illegal + 1 :]

    def apply_answer(self, row: int, answer: Any) -> None:
        """The same for one answer of a user's agent, which may be anything."""
        try:
            action = as_integer(answer, "an action")
        except ValueError as error:
            self.forfeit(row, str(error))
            return
        if 0 <= action < self.game.num_actions:
            self.apply(np.array([row], np.int64), np.array([action], np.int64))
        else:
            self._refuse(row, action)

    def forfeit(self, row: int, cause: str | BaseException, seat: int | None = None) -> None:
        """End a game against a seat; by default, against the one to move."""
        if seat is None:
            seat = int(self.tables["current_player"][row])
        if not self.forfeits:
            self.first_error = None if isinstance(cause, str | ForfeitError) else cause
        self.forfeits.setdefault(row, (seat, describe(cause)))
        self.is_forfeited[row] = True

    def all_moves(self) -> NDArray[np.uint16]:
        """The moves of every game, end to end."""
        return self.moves[np.arange(self.moves.shape[1]) < self.lengths[:, None]]

    def _refuse(self, row: int, action: int) -> None:
        self.forfeit(row, str(refusal(self.game, self.tables[row:], action)))


class Proposals(Games):
    """Games in which a move is checked and noted in `actions`, but not made."""

    actions: Rows

    @classmethod
    def of(cls, games: Games) -> "Proposals":
        """They share all with `games` but forfeits, and hold until those move on."""
        proposals = object.__new__(cls)
        vars(proposals).update(vars(games), forfeits={}, is_forfeited=games.is_forfeited.copy())
        proposals.actions = np.full(len(games.tables), -1)
        return proposals

    def apply(self, rows: Rows, actions: Rows) -> None:
        self.actions[rows] = actions
        is_made = np.zeros(len(self.actions), np.bool_)
        is_made[rows] = True
        if (row := first_illegal(self.tables, self.actions, is_made)) >= 0:
            self._refuse(row, int(self.actions[row]))

"""Games in progress on raw tables, with their moves and forfeits."""

import re
import traceback
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.benchmarks.execution.schedule import Numbers
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.state import refusal
from pastryzoo.envs.util.checks import as_integer

_LONGEST_CAUSE = 300
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class Lockstep:
    def __init__(self, game: Game, seeds: NDArray[np.uint64]) -> None:
        self.game, self.seeds = game, seeds
        self.tables = game.engine.deal(seeds)
        self.lengths = np.zeros(len(seeds), np.int64)
        self.moves = np.zeros((len(seeds), 256), np.uint16)
        self.forfeits: dict[int, tuple[int, str]] = {}
        """By row: the seat that forfeited, and why."""
        self._in_play = np.ones(len(seeds), np.bool_)

    def movers(self, rows: Numbers) -> tuple[Numbers, Numbers]:
        """Those of the rows whose games go on, and the seat to move in each."""
        seats = self.tables["current_player"][rows]
        goes_on = (seats != NOBODY) & self._in_play[rows]
        return rows[goes_on], seats[goes_on].astype(np.int64)

    def apply(self, rows: Numbers, actions: Numbers) -> None:
        """Make a move in each row. An illegal one forfeits its game."""
        engine = self.game.engine
        while len(rows):
            illegal = engine.kernels.apply_rows(self.tables, engine.contents, rows, actions)
            made = len(rows) if illegal < 0 else illegal
            self._note(rows[:made], actions[:made])
            if illegal >= 0:
                self._refuse(int(rows[illegal]), int(actions[illegal]))
            rows, actions = rows[made + 1 :], actions[made + 1 :]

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
        self.forfeits.setdefault(row, (seat, _one_line(cause)))
        self._in_play[row] = False

    def all_moves(self) -> NDArray[np.uint16]:
        """The moves of every game, end to end."""
        return self.moves[np.arange(self.moves.shape[1]) < self.lengths[:, None]]

    def _refuse(self, row: int, action: int) -> None:
        self.forfeit(row, str(refusal(self.game, self.tables[row:], action)))

    def _note(self, rows: Numbers, actions: Numbers) -> None:
        places = self.lengths[rows]
        if places.max(initial=0) == self.moves.shape[1]:
            self.moves = np.hstack([self.moves, np.zeros_like(self.moves)])
        self.moves[rows, places] = actions
        self.lengths[rows] = places + 1


def without_addresses(text: str) -> str:
    """Python's default `repr` has an address in it, which differs from run to run."""
    return _ADDRESS.sub("", text)


def _one_line(cause: str | BaseException) -> str:
    """A short cause that is the same in every process and on every machine."""
    if not isinstance(cause, str):
        summary = traceback.TracebackException.from_exception(cause)
        last = summary.stack[-1]
        place = f"{Path(last.filename).name}, line {last.lineno}"
        cause = f"raised {type(cause).__name__} in {place}: {summary}".removesuffix(": ")
    text = " ".join(without_addresses(cause).split())[: _LONGEST_CAUSE + 1]
    text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    return text if len(text) <= _LONGEST_CAUSE else text[: _LONGEST_CAUSE - 3] + "..."

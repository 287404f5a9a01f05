"""The three ways to ask an agent for its moves: on raw tables, in batches, and view by view."""

import abc
import contextlib
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents import Agent
from pastryzoo.agents.base import BuiltInAgent
from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.benchmarks.execution.lockstep import Lockstep
from pastryzoo.benchmarks.execution.schedule import Numbers
from pastryzoo.envs import State
from pastryzoo.envs.history import History


def _agents_fault(error: BaseException) -> BaseException:
    """Only Ctrl-C stops a run. An exit, a cancelled task or a Rust panic is no `Exception`."""
    if isinstance(error, KeyboardInterrupt):
        raise error
    return error


class Player(abc.ABC):
    """An entrant in a set of games. `seeds` has one for each game and seat."""

    def __init__(self, entrant: Entrant, games: Lockstep, seeds: NDArray[np.uint64]) -> None:
        self.entrant, self.games, self.seeds = entrant, games, seeds
        self.seconds = 0.0
        self.decisions = 0
        self.counts: Counter[str] = Counter()

    @abc.abstractmethod
    def sit_down(self, rows: Numbers, seats: Numbers) -> None:
        """Games begin in which the entrant has `seats[k]` of `rows[k]`."""

    @abc.abstractmethod
    def move(self, rows: Numbers, seats: Numbers) -> None:
        """Make a move in each of these games, or forfeit it."""

    def get_up(self) -> None:  # noqa: B027 (most players have nothing to do)
        """Those games are over."""

    def _timed(self, decisions: int, ask: Callable[..., Any], *arguments: Any) -> Any:
        began = time.perf_counter()
        answer = ask(*arguments)
        self.seconds += time.perf_counter() - began
        self.decisions += decisions
        return answer

    def _started(self, row: int, seat: int) -> Agent:
        agent = self.entrant.build(self.games.game, int(self.seeds[row, seat]))
        if callable(reset := getattr(agent, "reset", None)):
            reset()
        return agent

    def _collect_counts(self, agent: Agent) -> None:
        # Bookkeeping that fails must not cost a finished game.
        with contextlib.suppress(Exception, SystemExit):
            counts: dict[Any, Any] = getattr(agent, "counts", dict)()
            self.counts.update({str(name): int(count) for name, count in counts.items()})


class _TablePlayer(Player):
    """A seat's stream starts from its seed, as it would in an agent made with that seed."""

    _agent: BuiltInAgent | None = None

    def sit_down(self, rows: Numbers, seats: Numbers) -> None:
        if self._agent is None:
            self._agent = cast(BuiltInAgent, self.entrant.build(self.games.game, 0))

    def move(self, rows: Numbers, seats: Numbers) -> None:
        assert self._agent is not None
        actions = self._timed(len(rows), self._agent.choose, self.games.tables, rows, self.seeds)
        self.games.apply(rows, actions)


class _BatchPlayer(Player):
    _agent: Any = None

    def sit_down(self, rows: Numbers, seats: Numbers) -> None:
        try:
            self._agent = self._started(int(rows[0]), int(seats[0]))
        except BaseException as error:
            for row, seat in zip(rows.tolist(), seats.tolist(), strict=True):
                self.games.forfeit(row, _agents_fault(error), seat)

    def move(self, rows: Numbers, seats: Numbers) -> None:
        games = self.games
        shown = games.game.engine.show_rows(games.tables, rows, seats)
        fault: str | BaseException
        try:
            answers = self._timed(len(rows), self._agent.act_batch, *shown)
            actions = np.asarray(answers)
        except BaseException as error:
            fault = _agents_fault(error)
        else:
            if actions.shape == rows.shape:
                self._apply(rows, answers if isinstance(answers, list | tuple) else actions)
                return
            fault = f"act_batch gave an array of shape {actions.shape}, not one action a row"
        if len(rows) == 1:
            games.forfeit(int(rows[0]), fault)
        else:
            # Asked one by one, so that only the games at fault are lost.
            for place in range(len(rows)):
                self.move(rows[place : place + 1], seats[place : place + 1])

    def get_up(self) -> None:
        self._collect_counts(self._agent)
        self._agent = None

    def _apply(self, rows: Numbers, answers: Any) -> None:
        if isinstance(answers, np.ndarray) and answers.dtype.kind in "iu":
            self.games.apply(rows, answers.astype(np.int64))
        elif all(type(each) is int and abs(each) < 2**63 for each in answers):
            self.games.apply(rows, np.array(answers, np.int64))
        else:
            for row, answer in zip(rows.tolist(), answers, strict=True):
                self.games.apply_answer(row, answer)


class _ViewPlayer(Player):
    """Plays one game at a time, with new instances.

    An instance that lived on would make results depend on which games its process had played,
    and could remember a deal's hidden cards into the next rotation.
    """

    def sit_down(self, rows: Numbers, seats: Numbers) -> None:
        row = int(rows[0])
        self._history = History(int(self.games.seeds[row]))
        self._agents: dict[int, Agent] = {}
        for seat in seats.tolist():
            try:
                self._agents[seat] = self._started(row, seat)
            except BaseException as error:
                self.games.forfeit(row, _agents_fault(error), seat)

    def move(self, rows: Numbers, seats: Numbers) -> None:
        games, row, seat = self.games, int(rows[0]), int(seats[0])
        told = self._history.moves
        told += games.moves[row, len(told) : games.lengths[row]].tolist()
        view = State(games.game, games.tables[row : row + 1], self._history).view(seat)
        try:
            answer = self._timed(1, self._agents[seat].act, view)
        except BaseException as error:
            games.forfeit(row, _agents_fault(error))
        else:
            games.apply_answer(row, answer)

    def get_up(self) -> None:
        for agent in self._agents.values():
            self._collect_counts(agent)
        self._agents = {}


PLAYERS: dict[Interface, type[Player]] = {
    Interface.TABLES: _TablePlayer,
    Interface.BATCH: _BatchPlayer,
    Interface.VIEW: _ViewPlayer,
}

"""Asking an agent for its moves, by each interface: on raw tables, in batches, or view by view."""

import abc
import contextlib
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.games import Games, Rows


class Player(abc.ABC):
    """An entrant, in all the seats that it has. It is told of the seat `seats[k]` of `rows[k]`."""

    def __init__(self, entrant: Entrant) -> None:
        self.entrant = entrant
        self.seconds, self.decisions = 0.0, 0
        self.counts: Counter[str] = Counter()
        self.agents: dict[Any, Any] = {}
        """The instances that it has built."""

    def begin(self, games: Games, rows: Rows, seats: Rows, seeds: Sequence[int] | None) -> None:  # noqa: B027
        """These games begin. Without seeds, the instances of the rows' last games play on."""

    @abc.abstractmethod
    def move(self, games: Games, rows: Rows, seats: Rows) -> None:
        """Make a move in each of these games, or forfeit it."""

    def end(self, games: Games) -> None:
        """Those games are over, and their instances are dropped."""
        for agent in self.agents.values():
            # Bookkeeping that fails must not cost a finished game.
            with contextlib.suppress(Exception, SystemExit):
                counts: dict[Any, Any] = getattr(agent, "counts", dict)()
                self.counts.update({str(name): int(count) for name, count in counts.items()})
        self.agents = {}

    def _start(self, games: Games, key: Any, seed: int | None) -> None:
        if seed is not None:
            self.agents[key] = self.entrant.build(games.game, seed)
        if callable(reset := getattr(self.agents[key], "reset", None)):
            reset()

    def _timed(self, decisions: int, ask: Callable[..., Any], *arguments: Any) -> Any:
        began = time.perf_counter()
        answer = ask(*arguments)
        self.seconds += time.perf_counter() - began
        self.decisions += decisions
        return answer


class TablePlayer(Player):
    """A built-in agent. All that it remembers is in the games' streams, so one instance serves."""

    _agent: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return TablePlayer, (self.entrant,)

    def move(self, games: Games, rows: Rows, seats: Rows) -> None:
        self._agent = self._agent or self.entrant.build(games.game, 0)
        actions = self._timed(len(rows), self._agent.choose, games.tables, rows, games.streams)
        games.apply(rows, actions)


class BatchPlayer(Player):
    """A user's agent with `act_batch`: one instance for all the games that begin together."""

    def begin(self, games: Games, rows: Rows, seats: Rows, seeds: Sequence[int] | None) -> None:
        try:
            if seeds:
                self._start(games, 0, seeds[0])
        except BaseException as error:
            for row, seat in zip(rows.tolist(), seats.tolist(), strict=True):
                games.forfeit(row, error, seat)

    def move(self, games: Games, rows: Rows, seats: Rows) -> None:
        shown = games.game.engine.show_rows(games.tables, rows, seats)
        fault: str | BaseException
        try:
            answers = self._timed(len(rows), self.agents[0].act_batch, *shown)
            actions = np.asarray(answers)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            fault = error
        else:
            if actions.shape == rows.shape:
                self._apply(games, rows, answers if isinstance(answers, list | tuple) else actions)
                return
            fault = f"act_batch gave an array of shape {actions.shape}, not one action a row"
        if len(rows) == 1:
            games.forfeit(int(rows[0]), fault)
        else:
            # Asked one by one, so that only the games at fault are lost.
            for place in range(len(rows)):
                self.move(games, rows[place : place + 1], seats[place : place + 1])

    def _apply(self, games: Games, rows: Rows, answers: Any) -> None:
        if isinstance(answers, np.ndarray) and answers.dtype.kind in "iu":
            games.apply(rows, answers.astype(np.int64))
        elif all(type(each) is int and abs(each) < 2**63 for each in answers):
            games.apply(rows, np.array(answers, np.int64))
        else:
            for row, answer in zip(rows.tolist(), answers, strict=True):
                games.apply_answer(row, answer)


class ViewPlayer(Player):
    """A user's agent with `act`: an instance for each seat of each game."""

    def __init__(self, entrant: Entrant) -> None:
        super().__init__(entrant)
        self.keys: dict[tuple[int, int], tuple[int, int]] = {}
        """By row and seat: the row, and which of the row's instances has the seat."""

    def begin(self, games: Games, rows: Rows, seats: Rows, seeds: Sequence[int] | None) -> None:
        taken: Counter[int] = Counter()
        for place, (row, seat) in enumerate(zip(rows.tolist(), seats.tolist(), strict=True)):
            key = self.keys[row, seat] = row, taken[row]
            taken[row] += 1
            try:
                self._start(games, key, seeds[place] if seeds else None)
            except BaseException as error:
                games.forfeit(row, error, seat)

    def move(self, games: Games, rows: Rows, seats: Rows) -> None:
        for row, seat in zip(rows.tolist(), seats.tolist(), strict=True):
            view = games.state(row).view(seat)
            try:
                answer = self._timed(1, self.agents[self.keys[row, seat]].act, view)
            except BaseException as error:
                games.forfeit(row, error)
            else:
                games.apply_answer(row, answer)


def player_for(entrant: Entrant, *, is_one_game: bool = False) -> Player:
    """A lone game gains nothing from `act_batch`, so there the agent gets views."""
    if entrant.interface is Interface.TABLES:
        return TablePlayer(entrant)
    is_batched = entrant.interface is Interface.BATCH and not is_one_game
    return BatchPlayer(entrant) if is_batched else ViewPlayer(entrant)

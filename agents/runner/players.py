"""Asking an agent for its moves, by each interface: on raw tables, in batches, or view by view."""

import abc
import contextlib
import functools
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.forfeits import ForfeitError, outside_failure
from pastryzoo.agents.runner.games import Games, Rows
from pastryzoo.agents.runner.monitor import running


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

    def _start(self, games: Games, rows: Rows, key: Any, seed: int | None) -> BaseException | None:
        """Build an instance if there is a seed, and reset it. Returns the agent's error, if any."""

        def start() -> None:
            if seed is not None:
                self.agents[key] = self.entrant.build(games.game, seed)
            if callable(reset := getattr(self.agents[key], "reset", None)):
                reset()

        return self._call(games, rows, start)[1]

    def _ask(
        self, games: Games, rows: Rows, ask: Callable[[], Any]
    ) -> tuple[Any, BaseException | None]:
        began = time.perf_counter()
        answer, error = self._call(games, rows, ask)
        if error is None:
            self.seconds += time.perf_counter() - began
            self.decisions += len(rows)
        return answer, error

    def _call(
        self, games: Games, rows: Rows, call: Callable[[], Any]
    ) -> tuple[Any, BaseException | None]:
        """Run a user's code. Returns its answer or its error, unless that is not its own fault."""
        first, last = games.first + int(rows[0]), games.first + int(rows[-1])
        where = f"in game {first}" if first == last else f"in a batch of games {first} to {last}"
        try:
            with running(self.entrant.name, where):
                return call(), None
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            # An exit, a cancelled task or a Rust panic is the agent's fault too.
            if failure := outside_failure(error):
                cause = (
                    f"{self.entrant.name} could not move {where}, which is no forfeit: {failure}"
                )
                raise type(failure)(cause) from error
            return None, error


class TablePlayer(Player):
    """A built-in agent. All that it remembers is in the games' streams, so one instance serves."""

    _agent: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return TablePlayer, (self.entrant,)

    def move(self, games: Games, rows: Rows, seats: Rows) -> None:
        self._agent = self._agent or self.entrant.build(games.game, 0)
        began = time.perf_counter()
        actions = self._agent.choose(games.tables, rows, games.streams)
        self.seconds += time.perf_counter() - began
        self.decisions += len(rows)
        games.apply(rows, actions)


class BatchPlayer(Player):
    """A user's agent with `act_batch`. An instance plays many games at once.

    No instance has two seats of one deal, whether in one game or in two rotations, since it could
    then use one seat's cards in the other. A learner's opponents are exempt, and share one.
    """

    def __init__(self, entrant: Entrant, is_shared: bool = False) -> None:
        super().__init__(entrant)
        self._is_shared, self._is_slow = is_shared, False
        self._keys: Rows | None = None
        """By row and seat: which instance plays there."""
        self._has_moved = np.zeros((0, 0), np.bool_)

    def begin(self, games: Games, rows: Rows, seats: Rows, seeds: Sequence[int] | None) -> None:
        if self._has_moved.shape != games.lineups.shape:
            self._has_moved = np.zeros(games.lineups.shape, np.bool_)
        self._has_moved[rows, seats] = False
        if not seeds:
            return
        keys = np.zeros(len(rows), np.int64)
        if not self._is_shared:
            counts: Counter[int] = Counter()
            for place, deal in enumerate(games.seeds[rows].tolist()):
                keys[place] = counts[deal]
                counts[deal] += 1
            self._keys = np.zeros_like(games.lineups)
            self._keys[rows, seats] = keys
        for key in range(keys.max() + 1):
            own = np.flatnonzero(keys == key)
            if (error := self._start(games, rows[own], key, seeds[own[0]])) is not None:
                for row, seat in zip(rows[own].tolist(), seats[own].tolist(), strict=True):
                    games.forfeit(row, error, seat)

    def move(self, games: Games, rows: Rows, seats: Rows) -> None:
        if self._keys is None:
            self._move(games, rows, seats, 0)
            return
        keys = self._keys[rows, seats]
        for key in np.unique(keys).tolist():
            self._move(games, rows[keys == key], seats[keys == key], key)

    def _move(self, games: Games, rows: Rows, seats: Rows, key: int) -> None:
        def ask() -> tuple[Any, Any]:
            answers = self.agents[key].act_batch(*shown, **told)
            actions = np.asarray(answers)
            return answers if isinstance(answers, list | tuple) else actions, actions.shape

        if len(rows) == 1 or not self._is_slow:
            shown = games.game.engine.show_rows(games.tables, rows, seats)
            told = self._told(games, rows, seats) if self.entrant.keywords else {}
            answer, error = self._ask(games, rows, ask)
            if error is None and answer[1] == rows.shape:
                if told:
                    self._has_moved[rows, seats] = True
                self._apply(games, rows, answer[0])
                return
            if len(rows) == 1:
                if error is None:
                    shape = f"an array of shape {answer[1]}, not one action a row"
                    error = ForfeitError(f"act_batch gave {shape}")
                games.forfeit(int(rows[0]), error)
                return
            # The time limit is for one move, and each overrun costs a new process.
            self._is_slow |= isinstance(error, ForfeitError) and error.was_late
        # Asked one by one, so that only the games at fault are lost.
        for place in range(len(rows)):
            self._move(games, rows[place : place + 1], seats[place : place + 1], key)

    def _told(self, games: Games, rows: Rows, seats: Rows) -> dict[str, Any]:
        """What an agent with memory asks for, by naming it in its `act_batch`."""
        starts = ~self._has_moved[rows, seats]
        facts: dict[str, Any] = {"game_ids": rows, "seats": seats, "episode_starts": starts}
        if self.entrant.history:
            facts["events"] = games.events(rows, seats, self.entrant.history)
        return {name: facts[name].copy() for name in self.entrant.keywords}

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
            error = self._start(
                games, rows[place : place + 1], key, seeds[place] if seeds else None
            )
            if error is not None:
                games.forfeit(row, error, seat)

    def move(self, games: Games, rows: Rows, seats: Rows) -> None:
        for place, (row, seat) in enumerate(zip(rows.tolist(), seats.tolist(), strict=True)):
            ask = functools.partial(
                self.agents[self.keys[row, seat]].act, games.state(row).view(seat)
            )
            answer, error = self._ask(games, rows[place : place + 1], ask)
            if error is None:
                games.apply_answer(row, answer)
            else:
                games.forfeit(row, error)


def player_for(entrant: Entrant, *, is_one_game: bool = False, is_shared: bool = False) -> Player:
    """A lone game gains nothing from `act_batch`, so there the agent gets views."""
    if entrant.interface is Interface.TABLES:
        return TablePlayer(entrant)
    is_batched = entrant.interface is Interface.BATCH and (entrant.keywords or not is_one_game)
    return BatchPlayer(entrant, is_shared) if is_batched else ViewPlayer(entrant)

"""`Batch`: many games stepped in one call."""

import copy
import functools
import threading
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pastryzoo.envs.batch_checks import (
    ArraySpec,
    as_actions,
    as_buffer,
    as_buffers,
    as_observation_dtype,
    as_rows,
    as_seats,
    as_seeds,
)
from pastryzoo.envs.core.jit.output import is_worth_streaming
from pastryzoo.envs.core.kernels import advance_seeds, first_illegal, random_actions
from pastryzoo.envs.core.records import Records, as_bytes, duplicate
from pastryzoo.envs.core.threads import share_out
from pastryzoo.envs.events import BatchEvents, as_history
from pastryzoo.envs.history import History
from pastryzoo.envs.state import State, history_of, refusal, table_of
from pastryzoo.envs.util.checks import ResetNeededError, WrongTypeError, as_flags, in_range
from pastryzoo.envs.util.limits import BATCH_GAMES, THREADS
from pastryzoo.envs.util.seeds import derive_seed

if TYPE_CHECKING:
    from pastryzoo.envs.game import Game

# With fewer games than this each, waking a thread costs more than it saves.
_GAMES_PER_THREAD = 256


class Step(NamedTuple):
    """What a batch shows after a reset or a step. Every array has a row for each game."""

    observation: NDArray[Any]
    """For the seat to move, in the batch's `dtype`."""
    action_mask: NDArray[np.int8]
    player: NDArray[np.int64]
    """The seat to move; -1 in a game that is over and was not restarted."""
    rewards: NDArray[np.float32]
    """For every seat, from the move just made."""
    done: NDArray[np.bool_]
    """The game ended. After an automatic restart, the first three arrays show the new one."""
    final_scores: NDArray[np.int32]
    """Every seat's score where `done` is set, and 0 elsewhere."""


Buffers = Step | Mapping[str, NDArray[Any]]


class Batch:
    """Many games with the same options, stepped in one call. Get one from `Game.batch`."""

    def __init__(
        self,
        game: "Game",
        num_games: int,
        seed: int | Iterable[int] | None,
        *,
        threads: int,
        auto_reset: bool,
        copy: bool,
        dtype: DTypeLike = "float32",
        history: int = 0,
    ) -> None:
        self.game = game
        self.num_games = BATCH_GAMES.count(num_games, "the number of games")
        self.dtype = as_observation_dtype(dtype)
        """That of the observations."""
        self.history = as_history(history, self.num_games)
        """How many of each seat's latest events are kept."""
        self._events = BatchEvents(game, self.num_games, self.history) if self.history else None
        self._threads = THREADS.count(threads)
        self._auto_reset = bool(auto_reset)
        self._reused = None if copy else self._new_step()
        self._tables: Records | None = None
        self._is_seeded = seed is not None
        self._seed(seed)
        self._overwrites = np.zeros(self.num_games, np.uint64)
        """How often each game was replaced by `reset` or `assign`."""
        # Compiled code releases the GIL, so two callers could otherwise move in one game at once.
        self._lock = threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            tables = None if self._tables is None else duplicate(self._tables)
            state = vars(self) | {"_tables": tables, "_seeds": self._seeds.copy()}
            state["_events"] = self._events and self._events.clone()
        del state["_lock"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Pickles of release 0.1.0 lack these.
        added = {
            "dtype": np.dtype(np.float32),
            "history": 0,
            "_events": None,
            "_is_seeded": True,
            "_overwrites": np.zeros(state["num_games"], np.uint64),
        }
        vars(self).update(added | state, _lock=threading.RLock())
        if self._tables is None and not self._is_seeded:
            self._seed(None)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def seeds(self) -> NDArray[np.uint64]:
        """The seed from which each game now in the batch was dealt."""
        return self._seeds.copy()

    def reset(self, seed: int | Iterable[int] | None = None, *, out: Buffers | None = None) -> Step:
        """Deal every game anew.

        :param seed: As for `Game.batch`. With None, each game's deal follows from its last.
        :param out: As for `step`.
        """
        with self._lock:
            step = self._outputs(out)
            if seed is not None:
                self._seed(seed)
            elif self._tables is not None:
                advance_seeds(self._seeds)
            self._tables = self.game.engine.deal(self._seeds)
            self._overwrites += np.uint64(1)
            if self._events:
                self._events.log_deals(self._seeds)
            return self._move(*_no_moves(self.num_games), step)

    def current(self, *, out: Buffers | None = None) -> Step:
        """What the games show now. Nothing moves, so the rewards are 0.

        :param out: As for `step`.
        """
        with self._lock:
            return self._move(*_no_moves(self.num_games), self._outputs(out))

    def step(
        self, actions: ArrayLike, where: ArrayLike | None = None, *, out: Buffers | None = None
    ) -> Step:
        """Make one move in every game. If any is not legal, none is made.

        :param actions: An integer for each game. That of a game that does not move is ignored.
        :param where: A bool for each game: only these move. By default, all that are not over.
        :param out: Your own arrays to write into: a `Step`, or a dict with some of its fields.
        """
        with self._lock:
            tables, count = self._dealt(), self.num_games
            checked = as_actions(actions, self.game.num_actions, count)
            moves = _all_of(count) if where is None else as_flags(where, "where", count)
            row = first_illegal(tables, checked, moves)
            if row >= 0:
                error = refusal(self.game, tables[row:], int(checked[row]))
                raise type(error)(f"game {row} of the batch: {error}")
            step = self._outputs(out)
            if self._events:
                self._events.log_step(tables, self._seeds, checked, moves, self._auto_reset)
            return self._move(checked, moves, step)

    def random_actions(self) -> NDArray[np.int64]:
        """A random legal action for each game. Drawing them has no effect on the deals."""
        actions = np.empty(self.num_games, np.int64)
        with self._lock:
            random_actions(self._dealt(), self._action_seed, self._draws, actions)
            self._draws += 1
        return actions

    def state(self, index: int) -> State:
        """A copy of one game. It has the events that the batch kept, and no earlier `history()`.

        :param index: The game's row.
        """
        index = in_range(index, "a game's index", 0, self.num_games - 1)
        with self._lock:
            table = duplicate(self._dealt()[index : index + 1])
            events = self._events.state(index, duplicate(table)) if self._events else None
        return State(self.game, table, History(duplicate(table), events=events))

    def observe(self, seats: ArrayLike, *, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """One seat's observation in each game, whoever is to move: games × size.

        :param seats: One seat for all games, or one for each. -1 gives zeros.
        :param out: Your own array to write into.
        """
        return self._observe(as_seats(seats, self.game.num_players, self.num_games), out)

    def observe_all(self, *, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Every seat's observation: games × seats × size. It shows more than any one seat knows.

        :param out: Your own array to write into.
        """
        return self._observe(np.tile(np.arange(self.game.num_players), (self.num_games, 1)), out)

    def full_state(self, *, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """The mover's observation and then all that is hidden, for a critic: games × size.

        :param out: Your own array to write into.
        """
        spec = (self.num_games, self.game.full_state_size), np.dtype(np.float32)
        with self._lock:
            return self.game._full_state.of(self._dealt(), as_buffer(out, "out", spec))

    def events(self, seats: ArrayLike) -> NDArray[np.int32]:
        """The latest events as one seat of each game saw them: games × history × 4.

        They are in the order of time, after rows of zeros where there are fewer than `history`.

        :param seats: One seat for all games, or one for each. -1 gives zeros.
        """
        chosen = as_seats(seats, self.game.num_players, self.num_games)
        return latest_events(self, np.arange(self.num_games), chosen, self.history)

    def clone(self, rows: ArrayLike | None = None) -> "Batch":
        """A new batch with copies of some games, and this one's settings.

        :param rows: The games to copy, in order. They may repeat. By default, all.
        """
        chosen = np.arange(self.num_games) if rows is None else as_rows(rows, self.num_games)
        as_history(self.history, BATCH_GAMES.count(len(chosen), "the number of games"))
        with self._lock:
            tables = as_bytes(self._dealt())[chosen].view(self.game.engine.table.dtype)[:, 0]
            events = self._events and self._events.clone(chosen)
            twin = self._like(tables, self._seeds[chosen], events)
            twin._action_seed, twin._draws = self._action_seed, self._draws
        return twin

    def resample(
        self, seed: int | Iterable[int] | None = None, *, seats: ArrayLike | None = None
    ) -> "Batch":
        """A new batch, with all that one seat does not know redrawn in each game.

        :param seed: One for the batch, or one for each game, as for `State.resample`.
        :param seats: One seat for all games, or one for each. By default, the seat to move; a game
            that is over has none, and stays as it is.
        """
        with self._lock:
            tables, events = duplicate(self._dealt()), self._events and self._events.clone()
        chosen = tables["current_player"] if seats is None else seats
        knowers = as_seats(chosen, self.game.num_players, self.num_games)
        # The deals' seeds stay behind, since they give the hidden cards away.
        samples = self._like(tables, as_seeds(seed, self.num_games, "resample"), events)
        if events:
            events.keep_known_to(knowers)
        engine = self.game.engine
        engine.kernels.resample_rows(tables, engine.contents, knowers, samples._seeds)
        return samples

    def assign(self, rows: ArrayLike, other: "Batch") -> None:
        """Overwrite some games with copies of those of another batch.

        :param rows: The games to overwrite. None may repeat.
        :param other: A batch with a game for each row, or with one for them all.
        """
        chosen = as_rows(rows, self.num_games)
        if not isinstance(other, Batch):
            raise WrongTypeError(f"assign needs a Batch, not a {type(other).__name__}")
        if not other.game._has_same_rules(self.game):
            raise ValueError(f"the other batch is of {other.game}, not of {self.game}")
        if other.num_games not in (1, len(chosen)):
            raise ValueError(
                f"{len(chosen)} rows need as many games, or one, not {other.num_games}"
            )
        if other.history < self.history:
            raise ValueError(f"the other batch needs history={self.history}, not {other.history}")
        if len(np.unique(chosen)) < len(chosen):
            raise ValueError("a row cannot be overwritten twice")
        # One lock at a time, so that two threads cannot wait for each other.
        with other._lock:
            tables, seeds = duplicate(other._dealt()), other._seeds.copy()
            events = self._events and other._events and other._events.clone()
        with self._lock:
            as_bytes(self._dealt())[chosen], self._seeds[chosen] = as_bytes(tables), seeds
            self._overwrites[chosen] += np.uint64(1)
            if self._events and events:
                self._events.assign(chosen, events)

    def _like(
        self, tables: Records, seeds: NDArray[np.uint64], events: BatchEvents | None
    ) -> "Batch":
        batch = Batch(
            self.game,
            len(tables),
            seeds,
            threads=max(self._threads, 1),
            auto_reset=self._auto_reset,
            copy=self._reused is None,
            dtype=self.dtype,
        )
        batch._tables, batch.history, batch._events = tables, self.history, events
        return batch

    def _move(self, actions: NDArray[np.int64], moves: NDArray[np.bool_], step: Step) -> Step:
        """Make legal moves where `moves` is set, and write all that the games show into `step`."""
        engine, tables, count = self.game.engine, self._dealt(), self.num_games
        is_streamed = is_worth_streaming(tables, step.observation)
        settings = (self._seeds, actions, moves, engine.reward, self._auto_reset, is_streamed)
        threads = min(self._threads, count // _GAMES_PER_THREAD)
        share_out(engine.kernels.step, count, threads, tables, engine.contents, *settings, *step)
        return step

    def _observe(self, seats: NDArray[np.int64], out: NDArray[Any] | None) -> NDArray[Any]:
        """`seats` has a seat for each game, or a row of them."""
        engine, count = self.game.engine, self.num_games
        observations = as_buffer(out, "out", ((*seats.shape, engine.layout.size), self.dtype))
        by_game = seats.reshape(count, -1), observations.reshape(count, -1, engine.layout.size)
        with self._lock:
            engine.kernels.observe_rows(self._dealt(), engine.contents, *by_game)
        return observations

    def _seed(self, seed: Any) -> None:
        self._seeds = as_seeds(seed, self.num_games, "deal")
        self._action_seed = np.uint64(derive_seed(int(self._seeds[0]), "random actions"))
        self._draws = 0

    def _dealt(self) -> Records:
        if self._tables is None:
            raise ResetNeededError("call reset() before using the batch")
        return self._tables

    def _outputs(self, out: Buffers | None) -> Step:
        """The arrays that a step is to write."""
        if out is None:
            return self._reused or self._new_step()
        if not isinstance(out, Step | Mapping):
            raise WrongTypeError(
                "out must be a Step, or a dict such as {'observation': array}, "
                f"not a {type(out).__name__}"
            )
        given = out._asdict() if isinstance(out, Step) else out
        spare = self._reused._asdict() if self._reused else {}
        return Step(*as_buffers(given, self._step_specs(), spare))

    def _new_step(self) -> Step:
        return Step(*(np.empty(*spec) for spec in self._step_specs().values()))

    def _step_specs(self) -> dict[str, ArraySpec]:
        game, count = self.game, self.num_games
        return {
            "observation": ((count, game.observation_size), self.dtype),
            "action_mask": ((count, game.num_actions), np.dtype(np.int8)),
            "player": ((count,), np.dtype(np.int64)),
            "rewards": ((count, game.num_players), np.dtype(np.float32)),
            "done": ((count,), np.dtype(np.bool_)),
            "final_scores": ((count, game.num_players), np.dtype(np.int32)),
        }


def batch_from(game: "Game", states: Iterable[State], **settings: Any) -> Batch:
    if isinstance(states, State) or not isinstance(states, Iterable):
        raise WrongTypeError(f"batch_from needs a list of states, not a {type(states).__name__}")
    stored, histories = bytearray(), []
    for count, state in enumerate(states, 1):
        if not isinstance(state, State):
            raise WrongTypeError(
                f"batch_from needs states, such as view.resample(), not a {type(state).__name__}"
            )
        if not state.game._has_same_rules(game):
            raise ValueError(f"state {count - 1} belongs to {state.game}, not to {game}")
        BATCH_GAMES.check(count)
        stored += table_of(state).tobytes()
        if settings["history"]:
            histories.append(history_of(state).events(game))
    tables = np.frombuffer(stored, game.engine.table.dtype)
    batch = Batch(game, len(tables), tables["seed"], auto_reset=False, **settings)
    batch._tables = tables
    if batch._events:
        for row, events in enumerate(histories):
            batch._events.set_state(row, events)
    return batch


@functools.lru_cache(maxsize=8)
def _all_of(count: int) -> NDArray[np.bool_]:
    return np.ones(count, np.bool_)


def _no_moves(count: int) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    return np.zeros(count, np.int64), np.zeros(count, np.bool_)


def tables_of(batch: Batch) -> Records:
    """The batch's own array of records, for pastryzoo's own compiled code."""
    return batch._dealt()


def starts_of(batch: Batch) -> NDArray[np.uint64]:
    """Two numbers for each row, which change whenever another game takes its place."""
    return np.stack([batch._seeds, batch._overwrites], axis=1)


def latest_events(
    batch: Batch, rows: NDArray[np.int64], seats: NDArray[np.int64], history: int
) -> NDArray[np.int32]:
    """`Batch.events` for some games, and a history that may be shorter than the batch's."""
    if not batch._events or batch.history < history:
        raise ValueError(
            f"the batch keeps {batch.history} events: make it with history={history or 32}"
        )
    with batch._lock:
        batch._dealt()
        return batch._events.seen_by(rows, seats, history)

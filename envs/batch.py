"""`Batch`: many games stepped in one call."""

import copy
import functools
import itertools
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.jit.streaming import is_worth_streaming
from pastryzoo.envs.core.kernels import advance_seeds, first_illegal, random_actions
from pastryzoo.envs.core.records import Records, as_bytes, duplicate
from pastryzoo.envs.core.threads import share_out
from pastryzoo.envs.history import History
from pastryzoo.envs.state import State, refusal, table_of
from pastryzoo.envs.util.checks import (
    ResetNeededError,
    WrongTypeError,
    as_flags,
    as_indices,
    as_integer,
    in_range,
)
from pastryzoo.envs.util.limits import BATCH_GAMES, THREADS
from pastryzoo.envs.util.seeds import as_seed, derive_seed, derive_seeds

if TYPE_CHECKING:
    from pastryzoo.envs.game import Game

# With fewer games than this each, waking a thread costs more than it saves.
_GAMES_PER_THREAD = 256


class Step(NamedTuple):
    """What a batch shows after a reset or a step. Every array has a row for each game."""

    observation: NDArray[np.float32]
    """For the seat to move."""
    action_mask: NDArray[np.int8]
    player: NDArray[np.int64]
    """The seat to move; -1 in a game that is over and was not restarted."""
    rewards: NDArray[np.float32]
    """For every seat, from the move just made."""
    done: NDArray[np.bool_]
    """The game ended. After an automatic restart, the first three arrays show the new one."""
    final_scores: NDArray[np.int32]
    """Every seat's score where `done` is set, and 0 elsewhere."""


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
    ) -> None:
        self.game = game
        self.num_games = BATCH_GAMES.count(num_games, "the number of games")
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
        del state["_lock"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Pickles of release 0.1.0 lack these.
        added = {"_is_seeded": True, "_overwrites": np.zeros(state["num_games"], np.uint64)}
        vars(self).update(added | state, _lock=threading.RLock())
        if self._tables is None and not self._is_seeded:
            self._seed(None)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def seeds(self) -> NDArray[np.uint64]:
        """The seed from which each game now in the batch was dealt."""
        return self._seeds.copy()

    def reset(self, seed: int | Iterable[int] | None = None) -> Step:
        """Deal every game anew.

        :param seed: As for `Game.batch`. With None, each game's deal follows from its last.
        """
        engine = self.game.engine
        with self._lock:
            if seed is not None:
                self._seed(seed)
            elif self._tables is not None:
                advance_seeds(self._seeds)
            tables = self._tables = engine.deal(self._seeds)
            self._overwrites += np.uint64(1)
            step = self._reused or self._new_step()
            step.player[:] = tables["current_player"]
            step.rewards[:], step.done[:], step.final_scores[:] = 0, False, 0
            rows = np.arange(self.num_games)
            engine.kernels.show_rows(
                tables, engine.contents, rows, step.player, step.observation, step.action_mask
            )
        return step

    def current(self) -> Step:
        """What the games show now. Nothing moves, so the rewards are 0."""
        return self.step(np.zeros(self.num_games, np.int64), np.zeros(self.num_games, np.bool_))

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> Step:
        """Make one move in every game. If any is not legal, none is made.

        :param actions: An integer for each game. That of a game that does not move is ignored.
        :param where: A bool for each game: only these move. By default, all that are not over.
        """
        with self._lock:
            engine, tables, count = self.game.engine, self._dealt(), self.num_games
            checked = as_actions(actions, self.game, count)
            moves = _all_of(count) if where is None else as_flags(where, "where", count)
            row = first_illegal(tables, checked, moves)
            if row >= 0:
                error = refusal(self.game, tables[row:], int(checked[row]))
                raise type(error)(f"game {row} of the batch: {error}")
            step = self._reused or self._new_step()
            is_streamed = is_worth_streaming(tables, step.observation)
            settings = (self._seeds, checked, moves, engine.reward, self._auto_reset, is_streamed)
            arguments = (tables, engine.contents, *settings, *step)
            threads = min(self._threads, count // _GAMES_PER_THREAD)
            share_out(engine.kernels.step, count, threads, *arguments)
        return step

    def random_actions(self) -> NDArray[np.int64]:
        """A random legal action for each game. Drawing them has no effect on the deals."""
        actions = np.empty(self.num_games, np.int64)
        with self._lock:
            random_actions(self._dealt(), self._action_seed, self._draws, actions)
            self._draws += 1
        return actions

    def state(self, index: int) -> State:
        """A copy of one game. A batch keeps no history, so the copy's begins here.

        :param index: The game's row.
        """
        index = in_range(index, "a game's index", 0, self.num_games - 1)
        with self._lock:
            table = duplicate(self._dealt()[index : index + 1])
        return State(self.game, table, History(duplicate(table)))

    def observe(self, seats: ArrayLike) -> NDArray[np.float32]:
        """One seat's observation in each game, whoever is to move: games × size.

        :param seats: One seat for all games, or one for each. -1 gives zeros.
        """
        return self._observe(self._seats(seats)[:, None])[:, 0]

    def observe_all(self) -> NDArray[np.float32]:
        """Every seat's observation: games × seats × size. It shows more than any one seat knows."""
        return self._observe(np.tile(np.arange(self.game.num_players), (self.num_games, 1)))

    def clone(self, rows: ArrayLike | None = None) -> "Batch":
        """A new batch with copies of some games, and this one's settings.

        :param rows: The games to copy, in order. They may repeat. By default, all.
        """
        chosen = np.arange(self.num_games) if rows is None else self._rows(rows)
        BATCH_GAMES.count(len(chosen), "the number of games")
        with self._lock:
            tables = as_bytes(self._dealt())[chosen].view(self.game.engine.table.dtype)[:, 0]
            twin = self._like(tables, self._seeds[chosen])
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
            tables = duplicate(self._dealt())
        knowers = tables["current_player"].astype(np.int64) if seats is None else self._seats(seats)
        # The deals' seeds stay behind, since they give the hidden cards away.
        samples = self._like(tables, _seeds_for(self.num_games, seed, "resample"))
        engine = self.game.engine
        engine.kernels.resample_rows(tables, engine.contents, knowers, samples._seeds)
        return samples

    def assign(self, rows: ArrayLike, other: "Batch") -> None:
        """Overwrite some games with copies of those of another batch.

        :param rows: The games to overwrite. None may repeat.
        :param other: A batch with a game for each row, or with one for them all.
        """
        chosen = self._rows(rows)
        if not isinstance(other, Batch):
            raise WrongTypeError(f"assign needs a Batch, not a {type(other).__name__}")
        if not other.game._has_same_rules(self.game):
            raise ValueError(f"the other batch is of {other.game}, not of {self.game}")
        if other.num_games not in (1, len(chosen)):
            raise ValueError(
                f"{len(chosen)} rows need as many games, or one, not {other.num_games}"
            )
        if len(np.unique(chosen)) < len(chosen):
            raise ValueError("a row cannot be overwritten twice")
        # One lock at a time, so that two threads cannot wait for each other.
        with other._lock:
            tables, seeds = duplicate(other._dealt()), other._seeds.copy()
        with self._lock:
            as_bytes(self._dealt())[chosen], self._seeds[chosen] = as_bytes(tables), seeds
            self._overwrites[chosen] += np.uint64(1)

    def _like(self, tables: Records, seeds: NDArray[np.uint64]) -> "Batch":
        is_copied = self._reused is None
        settings = {
            "threads": max(self._threads, 1),
            "auto_reset": self._auto_reset,
            "copy": is_copied,
        }
        batch = Batch(self.game, len(tables), seeds, **settings)  # type: ignore[arg-type]
        batch._tables = tables
        return batch

    def _rows(self, rows: ArrayLike) -> NDArray[np.int64]:
        return as_indices(rows, "rows", 0, self.num_games - 1).reshape(-1)

    def _seats(self, seats: ArrayLike) -> NDArray[np.int64]:
        checked = as_indices(seats, "seats", NOBODY, self.game.num_players - 1)
        if checked.shape not in ((), (self.num_games,)):
            raise ValueError(
                f"{self.num_games} games need as many seats, or one, not {len(checked)}"
            )
        return np.full(self.num_games, checked)

    def _observe(self, seats: NDArray[np.int64]) -> NDArray[np.float32]:
        engine = self.game.engine
        observations = np.empty((*seats.shape, engine.layout.size), np.float32)
        with self._lock:
            engine.kernels.observe_rows(self._dealt(), engine.contents, seats, observations)
        return observations

    def _seed(self, seed: Any) -> None:
        self._seeds = _seeds_for(self.num_games, seed, "deal")
        self._action_seed = np.uint64(derive_seed(int(self._seeds[0]), "random actions"))
        self._draws = 0

    def _dealt(self) -> Records:
        if self._tables is None:
            raise ResetNeededError("call reset() before using the batch")
        return self._tables

    def _new_step(self) -> Step:
        game, count = self.game, self.num_games
        return Step(
            np.empty((count, game.observation_size), np.float32),
            np.empty((count, game.num_actions), np.int8),
            np.empty(count, np.int64),
            np.empty((count, game.num_players), np.float32),
            np.empty(count, np.bool_),
            np.empty((count, game.num_players), np.int32),
        )


def batch_from(game: "Game", states: Iterable[State], threads: int, copy: bool) -> Batch:
    if isinstance(states, State) or not isinstance(states, Iterable):
        raise WrongTypeError(f"batch_from needs a list of states, not a {type(states).__name__}")
    stored = bytearray()
    for count, state in enumerate(states, 1):
        if not isinstance(state, State):
            raise WrongTypeError(
                f"batch_from needs states, such as view.resample(), not a {type(state).__name__}"
            )
        if not state.game._has_same_rules(game):
            raise ValueError(f"state {count - 1} belongs to {state.game}, not to {game}")
        BATCH_GAMES.check(count)
        stored += table_of(state).tobytes()
    tables = np.frombuffer(stored, game.engine.table.dtype)
    batch = Batch(game, len(tables), tables["seed"], threads=threads, auto_reset=False, copy=copy)
    batch._tables = tables
    return batch


def _seeds_for(count: int, seed: Any, purpose: str) -> NDArray[np.uint64]:
    """From one seed for all games, or from one for each."""
    if isinstance(seed, np.ndarray) and (seed.dtype, seed.shape) == (np.uint64, (count,)):
        return seed.copy()
    is_list = isinstance(seed, Iterable) and not isinstance(seed, str | bytes)
    if not (is_list and getattr(seed, "ndim", True)):
        return derive_seeds(count, as_seed(seed), purpose)
    given = itertools.islice(seed, count + 1)
    seeds = np.array([as_seed(as_integer(each, "a seed")) for each in given], np.uint64)
    if len(seeds) != count:
        found = len(seeds) if len(seeds) < count else "more"
        raise ValueError(f"{count} games need as many seeds, not {found}")
    return seeds


@functools.lru_cache(maxsize=8)
def _all_of(count: int) -> NDArray[np.bool_]:
    return np.ones(count, np.bool_)


def as_actions(actions: ArrayLike, game: "Game", num_games: int) -> NDArray[np.int64]:
    """One integer for each game, in an array that compiled code can take."""
    # NumPy would turn a list with one bad item into floats, or a bool in it into a number.
    array = np.asarray(actions, object if isinstance(actions, list | tuple) else None)
    if array.shape != (num_games,):
        raise ValueError(
            f"{num_games} games need one action each, not an array of shape {array.shape}"
        )
    if array.dtype.kind not in "iu":
        for row, item in enumerate(array.tolist()):
            what = f"the action for game {row} of the batch"
            in_range(item, what, -1, game.num_actions - 1)
    # Always a copy: the caller's array may be read-only, strided, or one that we overwrite.
    return array.astype(np.int64)


def tables_of(batch: Batch) -> Records:
    """The batch's own array of records, for pastryzoo's own compiled code."""
    return batch._dealt()


def starts_of(batch: Batch) -> NDArray[np.uint64]:
    """Two numbers for each row, which change whenever another game takes its place."""
    return np.stack([batch._seeds, batch._overwrites], axis=1)

"""`Batch`: many games stepped in one call."""

import copy
import itertools
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pastryzoo.envs.core.jit.streaming import is_worth_streaming
from pastryzoo.envs.core.kernels import advance_seeds, first_illegal, random_actions
from pastryzoo.envs.core.records import Records, duplicate
from pastryzoo.envs.core.threads import share_out
from pastryzoo.envs.history import History
from pastryzoo.envs.state import State, refusal
from pastryzoo.envs.util.checks import ResetNeededError, as_integer, in_range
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
        self._threads = min(THREADS.count(threads), self.num_games // _GAMES_PER_THREAD)
        self._auto_reset = bool(auto_reset)
        self._reused = None if copy else self._new_step()
        self._tables: Records | None = None
        self._is_seeded = seed is not None
        self._seed(seed)
        # Compiled code releases the GIL, so two callers could otherwise move in one game at once.
        self._lock = threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            tables = None if self._tables is None else duplicate(self._tables)
            state = vars(self) | {"_tables": tables, "_seeds": self._seeds.copy()}
        del state["_lock"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Pickles of release 0.1.0 lack `_is_seeded`.
        vars(self).update({"_is_seeded": True} | state, _lock=threading.RLock())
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
            step = self._reused or self._new_step()
            step.player[:] = tables["current_player"]
            step.rewards[:], step.done[:], step.final_scores[:] = 0, False, 0
            rows = np.arange(self.num_games)
            engine.kernels.show_rows(
                tables, engine.contents, rows, step.player, step.observation, step.action_mask
            )
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Make one move in every game. If any is not legal, none is made.

        :param actions: An integer for each game. That of a game that is over is ignored.
        """
        with self._lock:
            engine, tables = self.game.engine, self._dealt()
            checked = as_actions(actions, self.game, self.num_games)
            row = first_illegal(tables, checked)
            if row >= 0:
                error = refusal(self.game, tables[row:], int(checked[row]))
                raise type(error)(f"game {row} of the batch: {error}")
            step = self._reused or self._new_step()
            is_streamed = is_worth_streaming(tables, step.observation)
            settings = (self._seeds, checked, engine.reward, self._auto_reset, is_streamed)
            arguments = (tables, engine.contents, *settings, *step)
            share_out(engine.kernels.step, self.num_games, self._threads, *arguments)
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

    def _seed(self, seed: Any) -> None:
        is_list = isinstance(seed, Iterable) and not isinstance(seed, str | bytes)
        if is_list and getattr(seed, "ndim", True):
            given = itertools.islice(seed, self.num_games + 1)
            seeds = np.array([as_seed(as_integer(each, "a seed")) for each in given], np.uint64)
            if len(seeds) != self.num_games:
                count = len(seeds) if len(seeds) < self.num_games else "more"
                raise ValueError(f"{self.num_games} games need as many seeds, not {count}")
        else:
            seeds = derive_seeds(self.num_games, as_seed(seed), "deal")
        self._seeds = seeds
        self._action_seed = np.uint64(derive_seed(int(seeds[0]), "random actions"))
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

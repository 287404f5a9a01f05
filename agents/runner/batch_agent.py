"""`make_batch_agent`: any agent, asked about all the games of a `Batch` at once."""

import itertools
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from pastryzoo.agents.runner.entrants import AgentSource, enter
from pastryzoo.agents.runner.games import Proposals, Rows
from pastryzoo.agents.runner.players import TablePlayer, ViewPlayer, player_for
from pastryzoo.envs import Batch, Game, State
from pastryzoo.envs.batch import latest_events, starts_of, tables_of
from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.events import Events
from pastryzoo.envs.util.checks import WrongTypeError, as_flags
from pastryzoo.envs.util.seeds import as_seed, derive_seeds


def make_batch_agent(spec: AgentSource, game: Game, seed: int | None = None) -> "BatchAgent":
    """An agent whose `act(batch)` gives a move for each game of a batch.

    :param spec: As for `make_agent`; or a class or function to call as `spec(game, seed)`.
    :param game: The batches' game, from `load`.
    :param seed: For the agent's own randomness. Without one, its moves are not repeatable.
    """
    return BatchAgent(spec, game, as_seed(seed))


class BatchAgent:
    """Get one from `make_batch_agent`. It sees only what the seat to move knows."""

    def __init__(self, spec: AgentSource, game: Game, seed: int) -> None:
        (entrant,) = enter(game, [spec], is_run=False)
        self._game, self._seed = game, seed
        self._player = player_for(entrant, is_shared=True)
        self._streams = np.empty((0, game.num_players), np.uint64)
        self._rounds = itertools.count()
        self._batch: Any = lambda: None

    def act(self, batch: Batch, where: Any = None) -> Rows:
        """An action for the seat to move in each game, and -1 in a game that is over.

        :param batch: The games. They are left as they are.
        :param where: A bool for each game. Only these are asked about, and the others get -1.
        """
        if not isinstance(batch, Batch):
            raise WrongTypeError(f"a batch agent needs a Batch, not a {type(batch).__name__}")
        if not batch.game._has_same_rules(self._game):
            raise ValueError(f"this agent was made for {self._game}, not for {batch.game}")
        tables, player = tables_of(batch), self._player
        is_asked = tables["current_player"] != NOBODY
        if where is not None:
            is_asked &= as_flags(where, "where", batch.num_games)
        if self._batch() is not batch:
            self._follow(batch)
        games, rows = self._games, np.flatnonzero(is_asked)
        games.tables, games.actions = tables, np.full(batch.num_games, -1)
        seats = tables["current_player"][rows].astype(np.int64)
        if len(rows) and not isinstance(player, TablePlayer):
            self._begin_new_games(batch, rows)
        if len(rows) and not games.forfeits:
            player.move(games, rows, seats)
        for row, (_, cause) in games.forfeits.items():
            self._batch = lambda: None
            name = player.entrant.name
            raise games.first_error or ValueError(f"game {row} of the batch: {name}: {cause}")
        return games.actions

    def _follow(self, batch: Batch) -> None:
        """Another batch holds other games. The streams go on, so no random draw is repeated."""
        count, seats = batch.num_games, self._game.num_players
        if count > len(self._streams):
            streams = derive_seeds(count * seats, self._seed, "batch agent").reshape(count, seats)
            streams[: len(self._streams)] = self._streams
            self._streams = streams
        self._batch, self._games = (
            weakref.ref(batch),
            _Proposals(self._game, count, keeps_moves=False),
        )
        self._games.batch, self._games.streams = self._batch, self._streams[:count]
        self._starts = np.zeros((count, 2), np.uint64)
        self._has_begun = np.zeros(count, np.bool_)

    def _begin_new_games(self, batch: Batch, rows: Rows) -> None:
        player, starts, seats = self._player, starts_of(batch), self._game.num_players
        is_first = ~self._has_begun[rows]
        is_new = is_first | (starts[rows] != self._starts[rows]).any(axis=1)
        self._starts[rows], self._has_begun[rows] = starts[rows], True
        # With `act`, each seat of a row needs an instance. With `act_batch`, one serves for good.
        lacks_instance = is_first & (isinstance(player, ViewPlayer) or not player.agents)
        for begun, is_built in (
            (rows[lacks_instance], True),
            (rows[is_new & ~lacks_instance], False),
        ):
            if count := len(begun) * seats:
                seeds = (
                    derive_seeds(count, self._seed, "instances", next(self._rounds)).tolist()
                    if is_built
                    else None
                )
                player.begin(self._games, begun.repeat(seats), np.arange(count) % seats, seeds)


class _Proposals(Proposals):
    """For a batch, which knows its games' histories."""

    batch: Callable[[], Batch]

    def state(self, row: int) -> State:
        return self.batch().state(row)

    def events(self, rows: Rows, seats: Rows, history: int) -> Events:
        return latest_events(self.batch(), rows, seats, history)

"""`Seating`: which of a learner's opponents has each seat of each game."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.opponents import Pool
from pastryzoo.agents.runner.entrants import Entrant
from pastryzoo.agents.runner.games import CALLER, Games, Rows
from pastryzoo.agents.runner.players import BatchPlayer, Player, TablePlayer, ViewPlayer, player_for
from pastryzoo.envs import Game
from pastryzoo.envs.util.seeds import derive_seed


class Seating:
    def __init__(self, opponents: Any, game: Game, count: int) -> None:
        self._pool, self._count = Pool(opponents, game), count
        self.players = [self._player(each) for each in self._pool.entrants]
        """Those of the pool, then any that were swapped out but are still in a game."""
        self.names = None if self._pool.is_specs else np.empty(count, object)
        """Each game's opponents' names. None while they are the env's first, and all specs."""
        self._offsets = np.arange(game.num_players)

    @property
    def needs_history(self) -> bool:
        return any(isinstance(each, ViewPlayer) or each.entrant.history for each in self.players)

    def swap(self, opponents: Any, games: Games) -> None:
        """Draw from these for the games that start from now on. If it raises, nothing changes."""
        self._pool = Pool(opponents, games.game, self._pool)
        # A member that is kept stays one player, so that its games are still asked in one batch.
        known = {id(each.entrant): each for each in self.players}
        pooled = [known.get(id(each)) or self._player(each) for each in self._pool.entrants]
        self._renumber(pooled, games.lineups)
        if self.needs_history and not games.moves.size:
            games.keep_moves()
        if self.names is None:
            self.names = np.empty(self._count, object)
            self._note_names(games, np.flatnonzero((games.lineups == CALLER).sum(axis=1) == 1))

    def forget(self) -> None:
        """Before a seeded reset, or a shared instance that it does not draw would outlive it."""
        for player in self.players:
            if isinstance(player, BatchPlayer):
                player.agents.clear()

    def draw(self, games: Games, rows: Rows, learners: Rows) -> Rows:
        """Write the lineups of these games. Returns them counted from the learners' seats."""
        lineups = self._pool.lineups(games.seeds[rows])
        seats = (learners[:, None] + self._offsets) % len(self._offsets)
        games.lineups[rows[:, None], seats] = lineups
        return lineups

    def begin(self, games: Games, rows: Rows, learners: Rows, is_seeded: NDArray[np.bool_]) -> None:
        """Seat opponents in games that were just dealt."""
        lineups = self.draw(games, rows, learners)
        if self.names is not None:
            self._note_names(games, rows)
            self._drop_idle(games, rows, lineups)
        for number, player in enumerate(self.players):
            if not isinstance(player, TablePlayer):
                places, offsets = np.nonzero(lineups == number)
                if len(places):
                    seats = (learners[places] + offsets) % len(self._offsets)
                    _begin(player, games, rows[places], seats, offsets, is_seeded[places])

    def _player(self, entrant: Entrant) -> Player:
        return player_for(entrant, is_one_game=self._count == 1, is_shared=True)

    def _note_names(self, games: Games, rows: Rows) -> None:
        assert self.names is not None
        for row, lineup in zip(rows.tolist(), games.lineups[rows].tolist(), strict=True):
            seat = lineup.index(CALLER)
            rivals = lineup[seat + 1 :] + lineup[:seat]
            self.names[row] = tuple(self.players[number].entrant.name for number in rivals)

    def _renumber(self, pooled: list[Player], lineups: Rows) -> None:
        """Put the pool's players first. Of the others, keep those that still have a seat."""
        old = self.players
        seated = [old[number] for number in np.unique(lineups[lineups != CALLER])]
        self.players = list(dict.fromkeys([*pooled, *seated]))
        numbers = {player: number for number, player in enumerate(self.players)}
        # CALLER is -1, so it indexes the last.
        lineups[:] = np.array([*(numbers.get(each, CALLER) for each in old), CALLER])[lineups]

    def _drop_idle(self, games: Games, rows: Rows, lineups: Rows) -> None:
        """Free the players and instances that these new games have left without a seat."""
        if len(self.players) > (count := len(self._pool.entrants)):
            self._renumber(self.players[:count], games.lineups)
        for number, player in enumerate(self.players):
            if isinstance(player, ViewPlayer):
                taken = (lineups == number).sum(axis=1)
                for row, first in zip(rows.tolist(), taken.tolist(), strict=True):
                    for place in range(first, len(self._offsets)):
                        player.agents.pop((row, place), None)


def _begin(
    player: Player, games: Games, rows: Rows, seats: Rows, offsets: Rows, is_new: NDArray[np.bool_]
) -> None:
    """A seeded game gets new instances, so that nothing from earlier games can affect it.

    `is_new` marks its seats. Any other game goes on with its row's instances, if there are enough.
    """
    has_views = isinstance(player, ViewPlayer)
    if has_views:
        taken = Counter(rows.tolist())
        is_new |= [(row, taken[row] - 1) not in player.agents for row in rows.tolist()]
    elif not (player.agents or is_new.any()):
        is_new[:] = True
    if is_new.any():
        deals, keys = games.seeds[rows[is_new]].tolist(), (offsets[is_new] * has_views).tolist()
        seeds = [derive_seed(deal, "opponent", key) for deal, key in zip(deals, keys, strict=True)]
        player.begin(games, rows[is_new], seats[is_new], seeds)
        rows, seats = rows[~is_new], seats[~is_new]
    if len(rows):
        player.begin(games, rows, seats, None)

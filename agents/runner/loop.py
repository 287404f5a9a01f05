"""The loop that has players move until their games end, or wait for someone else."""

from collections.abc import Mapping, Sequence

import numpy as np

from pastryzoo.agents.runner.games import Games, Rows
from pastryzoo.agents.runner.kernels import sort_by_player
from pastryzoo.agents.runner.players import Player, ViewPlayer


def take_turns(games: Games, players: Mapping[int, Player], rows: Rows) -> bool:
    """Go on until none of these games waits for one of `players`. Returns whether any moved."""
    counts = np.empty(max(players, default=0) + 1, np.int64)
    waiting, seats = np.empty((2, len(counts), len(rows)), np.int64)
    has_moved, is_waiting = False, True
    while is_waiting:
        sort_by_player(
            games.tables, games.is_forfeited, games.lineups, rows, waiting, seats, counts
        )
        is_waiting = False
        for number, player in players.items():
            if count := counts[number]:
                player.move(games, waiting[number, :count], seats[number, :count])
                has_moved = is_waiting = True
    return has_moved


def begin_games(games: Games, players: Sequence[Player], rows: Rows) -> dict[int, Player]:
    """Seat new instances in these games. Returns the players that have a seat, by number."""
    lineups = games.lineups[rows]
    seated = {number: players[number] for number in np.unique(lineups[lineups >= 0]).tolist()}
    for number, player in seated.items():
        places, seats = np.nonzero(lineups == number)
        player.begin(games, rows[places], seats, games.streams[rows[places], seats].tolist())
    return seated


def play_games(games: Games, players: Sequence[Player]) -> None:
    """Play every game to its end.

    An agent that gets views plays one game at a time, with new instances. One that lived on would
    make results depend on which games its process had played, and could remember a deal's hidden
    cards into the next rotation.
    """
    is_alone = np.array([isinstance(each, ViewPlayer) for each in players])[games.lineups].any(
        axis=1
    )
    for rows in (np.flatnonzero(~is_alone), *np.flatnonzero(is_alone)[:, None]):
        seated = begin_games(games, players, rows)
        take_turns(games, seated, rows)
        for player in seated.values():
            player.end(games)
        games.histories.clear()

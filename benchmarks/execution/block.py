"""Playing a stretch of a contest's games. Matches, arenas and balance reports all run on this."""

import contextlib
import os
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.runner.games import Games
from pastryzoo.agents.runner.loop import play_games
from pastryzoo.agents.runner.players import player_for
from pastryzoo.benchmarks.execution.contest import Contest
from pastryzoo.benchmarks.execution.schedule import Numbers
from pastryzoo.envs.core.kernels import RANK


class Forfeit(NamedTuple):
    game: int
    seat: int
    cause: str


class Effort(NamedTuple):
    """What an agent's moves cost."""

    decisions: int
    seconds: float
    counts: dict[str, int]
    """Whatever the agent counts itself, such as tokens."""


@dataclass(frozen=True)
class Block:
    """The results of consecutive games. The first three arrays are (games, seats)."""

    first: int
    scores: NDArray[np.int32]
    win_shares: NDArray[np.float64]
    places: NDArray[np.float64]
    """From 1. Seats that are level after the tie-breaks get the mean of their places."""
    round_limit: NDArray[np.bool_]
    lengths: Numbers
    moves: NDArray[np.uint16]
    """Of every game, end to end."""
    forfeits: list[Forfeit]
    efforts: list[Effort]
    """By agent."""

    @property
    def stop(self) -> int:
        return self.first + len(self.scores)

    @property
    def numbers(self) -> Numbers:
        return np.arange(self.first, self.stop)

    def moves_of(self, game: int) -> list[int]:
        start = self.lengths[: game - self.first].sum()
        moves: list[int] = self.moves[start : start + self.lengths[game - self.first]].tolist()
        return moves


def play_block(contest: Contest, first: int, stop: int) -> Block:
    """Play the games `first` to `stop` - 1, in this process and with no time limit."""
    schedule, numbers = contest.schedule, np.arange(first, stop)
    lineups, seeds = schedule.lineups(numbers), schedule.agent_seeds(numbers)
    games = Games.dealt(contest.game, schedule.deal_seeds(numbers), lineups, seeds)
    players = [player_for(entrant) for entrant in contest.entrants]
    games.first = first
    with contextlib.chdir(os.getcwd()):  # An agent may change it.
        play_games(games, players)
    return Block(
        first,
        *_results(games),
        games.tables["round_limit_reached"].copy(),
        games.lengths,
        games.all_moves(),
        [Forfeit(first + row, *games.forfeits[row]) for row in sorted(games.forfeits)],
        [Effort(player.decisions, player.seconds, dict(player.counts)) for player in players],
    )


def _results(games: Games) -> tuple[NDArray[np.int32], NDArray[np.float64], NDArray[np.float64]]:
    """Scores, shares of the win and places.

    An agent that forfeits comes last with every seat that it holds, and the other sides tie.
    """
    engine = games.game.engine
    sides = int(engine.contents["num_sides"][0])
    shape = (len(games.tables), engine.num_players)
    scores, shares, ranks = np.empty(shape, np.int32), np.empty(shape), np.empty(shape)
    engine.kernels.outcomes(games.tables, engine.contents, RANK, scores, shares, ranks)
    places = 1 + np.rint((1 - ranks) * (sides - 1)) / 2
    for row, (seat, _) in games.forfeits.items():
        has_lost = games.lineups[row] == games.lineups[row, seat]
        winners = sides - has_lost.sum()
        shares[row] = ~has_lost / max(winners, 1)
        places[row] = (winners + 1 + sides * has_lost) / 2
    return scores, shares, places

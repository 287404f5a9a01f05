"""Each game's luck: the value of what chance gave, less the value of what it might have given.

A *chance event* begins with the deal, or with a move of an agent whose policy is not known. It
lasts until such an agent is to move again, or the game ends. It is played out once with the game's
real random numbers, and `SAMPLES` times with fresh ones. Given all that went before, these have
the same distribution, so the difference of their values has a mean of exactly 0.
"""

import math
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import BuiltInAgent, Streams
from pastryzoo.agents.luck import LuckModel
from pastryzoo.benchmarks.execution.schedule import Numbers
from pastryzoo.benchmarks.luck.kernels import advance_streams, redraw_nothing, redrawer_for
from pastryzoo.benchmarks.luck.values import COLUMNS, ValueFunction
from pastryzoo.benchmarks.stats.intervals import Values
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.records import Records, as_bytes
from pastryzoo.envs.util.seeds import derive_seeds

SAMPLES = 8
_GAMES_AT_ONCE = 128
_EVENTS_AT_ONCE = 256


class RecordedGames(NamedTuple):
    """Each array but `moves` has a row for each game."""

    seeds: NDArray[np.uint64]
    lineups: Numbers
    agent_seeds: Streams
    lengths: Numbers
    moves: NDArray[np.uint16]


class _Events(NamedTuple):
    """The moves that begin chance events, each with its game as it stood."""

    games: Numbers
    steps: Numbers
    tables: NDArray[np.uint8]
    streams: Streams
    actions: Numbers


class LuckSampler:
    def __init__(self, game: Game, policies: Mapping[int, BuiltInAgent]) -> None:
        """`policies` has the agents whose policies are known, by their numbers in the lineups."""
        self._engine, self._policies = game.engine, policies
        self._model: LuckModel | None = game.parts.load("luck")
        self._redraw = redrawer_for(self._model.redraw if self._model else redraw_nothing)
        self.values = ValueFunction(game, self._model)

    def luck(self, games: RecordedGames, threads: int) -> Values:
        """(games, seats, `COLUMNS`): the sums over each game's chance events."""
        luck = np.zeros((*games.lineups.shape, COLUMNS))
        # One-way, and the same in each rotation of a deal, so that the samples are paired too.
        seeds = np.array([derive_seeds(1 + SAMPLES, each, "luck") for each in games.seeds.tolist()])

        def fill(rows: Numbers) -> None:
            luck[rows] = self._luck_of_deals(games, rows, seeds[rows])
            for events in self._events(games, rows):
                event_seeds = seeds[events.games, 0] + events.steps.astype(np.uint64)
                found = self._luck_of_moves(events, games.lineups[events.games], event_seeds)
                # In the order of each game's moves, so that no sum depends on the other games.
                np.add.at(luck, events.games, found)

        parts = min(threads * math.ceil(len(luck) / threads / _GAMES_AT_ONCE), len(luck))
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(fill, np.array_split(np.arange(len(luck)), parts)))
        return luck

    def _luck_of_deals(self, games: RecordedGames, rows: Numbers, seeds: Streams) -> Values:
        deals = np.column_stack([games.seeds[rows], seeds[:, 1:]])
        tables = self._engine.deal(deals.ravel())
        streams = games.agent_seeds[rows].repeat(1 + SAMPLES, axis=0)
        self._redraw(tables, self._engine.contents, seeds[:, 0].copy(), streams)
        return self._play_out(tables, games.lineups[rows], streams)

    def _luck_of_moves(self, events: _Events, lineups: Numbers, seeds: Streams) -> Values:
        engine = self._engine
        tables = events.tables.repeat(1 + SAMPLES, axis=0).view(engine.table.dtype).ravel()
        streams = events.streams.repeat(1 + SAMPLES, axis=0)
        actions = events.actions.repeat(1 + SAMPLES)
        self._redraw(tables, engine.contents, seeds, streams)
        self._apply(tables, np.arange(len(tables)), actions)
        return self._play_out(tables, lineups, streams)

    def _play_out(self, tables: Records, lineups: Numbers, streams: Streams) -> Values:
        """Make the known policies' moves. Returns each event's real value less its samples'."""
        rows, movers = np.arange(len(tables)), tables["current_player"]
        while len(rows := rows[movers[rows] != NOBODY]):
            agents, moved = lineups[rows // (1 + SAMPLES), movers[rows]], [rows[:0]]
            for number, policy in self._policies.items():
                if len(own := rows[agents == number]):
                    self._apply(tables, own, policy.choose(tables, own, streams))
                    moved.append(own)
            rows = np.concatenate(moved)
        values = self.values(tables).reshape(len(lineups), 1 + SAMPLES, -1, COLUMNS)
        return np.asarray((values[:, :1] - values[:, 1:]).mean(axis=1))

    def _events(self, games: RecordedGames, rows: Numbers) -> Iterator[_Events]:
        """Replay these games, and pick the moves after which anything random happens.

        Whether a move is picked is settled before its outcome, or the mean would not be 0.
        """
        is_known = np.isin(games.lineups[rows], list(self._policies))
        starts, lengths = (games.lengths.cumsum() - games.lengths)[rows], games.lengths[rows]
        lengths = lengths * ~is_known.all(axis=1)
        tables, streams = self._engine.deal(games.seeds[rows]), games.agent_seeds[rows]
        movers, found = tables["current_player"], list[_Events]()
        for step in range(lengths.max()):
            live = np.flatnonzero(lengths > step)
            seats, before, draws = movers[live], as_bytes(tables)[live], self._draws(tables)
            actions = games.moves[starts[live] + step].astype(np.int64)
            self._apply(tables, live, actions)
            advance_streams(streams, live, seats)
            # After a move that draws nothing, the next mover is settled too.
            leads_to_known = is_known[live, movers[live]] & (movers[live] != NOBODY)
            has_drawn = (self._draws(tables) != draws)[live]
            picked = ~is_known[live, seats] & (has_drawn | leads_to_known)
            steps, own = np.full(picked.sum(), step + 1), live[picked]
            found.append(_Events(rows[own], steps, before[picked], streams[own], actions[picked]))
            waiting = sum(len(each.games) for each in found)
            if waiting >= _EVENTS_AT_ONCE or (waiting and step == lengths.max() - 1):
                yield _Events(*map(np.concatenate, zip(*found, strict=True)))
                found = []

    def _draws(self, tables: Records) -> Values:
        # The kit gives a table a new seed with each move that uses its RNG.
        return self._model.draws(tables) if self._model else tables["seed"].copy()

    def _apply(self, tables: Records, rows: Numbers, actions: Numbers) -> None:
        engine = self._engine
        if engine.kernels.apply_rows(tables, engine.contents, rows, actions) >= 0:
            raise ValueError(
                "cannot correct for luck: a move is not legal when its game is played again, "
                "so the rules have changed, or the stored games are damaged"
            )

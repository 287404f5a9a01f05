"""Sampling the strategy of an agent that gives no probabilities.

One sample is a move for every information state that the agent's own moves let it reach. That is a
deterministic strategy, and the agent is a mixture of such strategies. So the mean of the samples'
plans is an unbiased estimate of the agent's plan.
"""

import numpy as np

from pastryzoo.agents.base import Streams
from pastryzoo.agents.runner.entrants import Entrant, Interface
from pastryzoo.agents.runner.forfeits import describe
from pastryzoo.agents.runner.games import Games, Rows
from pastryzoo.agents.runner.players import player_for
from pastryzoo.benchmarks.exact.tree import NO_MOVE, Floats, InformationStates, Tree
from pastryzoo.envs import State
from pastryzoo.envs.util.seeds import derive_seed, derive_seeds

_GAMES_AT_ONCE = 4096
_INSTANCES_AT_ONCE = 32

_States = dict[tuple[int, tuple[int, ...]], State]
"""By the deal's seed and the moves."""


class StrategySampler:
    def __init__(self, tree: Tree, entrant: Entrant) -> None:
        self._tree, self._entrant = tree, entrant
        self._has_instances = entrant.interface is Interface.VIEW
        self._may_remember = self._has_instances or bool(entrant.keywords)
        self._states: _States = {}
        self.has_strayed = False
        """An agent that may have a memory did not repeat its earlier moves."""

    def plan(self, seat: int, samples: int, seed: int) -> Floats:
        """The mean plan of that many samples."""
        states = self._tree.seats[seat]
        seeds = derive_seeds(samples, seed, "instances")
        is_played = np.zeros((samples, states.size), np.bool_)
        is_played[:, 0] = True
        stride = _INSTANCES_AT_ONCE if self._has_instances else _GAMES_AT_ONCE
        for depth, level in enumerate(states.levels):
            numbers, places = is_played[:, states.parents[level]].nonzero()
            asked, actions = level[places], np.empty(len(places), np.int64)
            # An instance repeats its earlier moves if it gets its sample's seed again.
            streams = (
                seeds[numbers]
                if self._has_instances
                else derive_seeds(len(asked), derive_seed(seed, depth), "decisions")
            )
            for first in range(0, len(asked), stride):
                some = slice(first, first + stride)
                actions[some] = self._ask(seat, states, asked[some], streams[some])
            is_played[numbers, states.sequences(asked, actions)] = True
        return is_played.mean(axis=0)  # type: ignore[no-any-return]

    def _ask(self, seat: int, states: InformationStates, asked: Rows, streams: Streams) -> Rows:
        """Play each state's example, and lead an agent with memory through its earlier turns."""
        games = _Scripted.dealt(self._tree.game, states.seeds[asked], streams=streams[:, None])
        assert isinstance(games, _Scripted)
        games.name, games.states = self._entrant.name, self._states
        games.answers = np.full(len(asked), NO_MOVE)
        rows, seats = np.arange(len(asked)), np.full(len(asked), seat)
        player = player_for(self._entrant, is_shared=True)
        player.begin(games, rows, seats, streams.tolist())
        for script in states.moves[asked].T:
            going = np.flatnonzero(script != NO_MOVE)
            own = going[games.tables["current_player"][going] == seat]
            if self._may_remember and len(own):
                player.move(games, own, seats[own])
                self.has_strayed |= bool((games.answers[own] != script[own]).any())
            Games.apply(games, going, script[going])
        player.move(games, rows, seats)
        Games.apply(games, rows, games.answers)  # This refuses an illegal one.
        return games.answers


class _Scripted(Games):
    """Games in which a player's move is only noted."""

    name: str
    answers: Rows
    states: _States

    def state(self, row: int) -> State:
        """Every sample comes to the same positions, and telling a history is slow."""
        key = int(self.seeds[row]), tuple(self.moves[row, : self.lengths[row]].tolist())
        if key not in self.states:
            state = self.game.new_state(key[0])
            for action in key[1]:
                state.apply(action)
            self.states[key] = state
        return self.states[key]

    def apply(self, rows: Rows, actions: Rows) -> None:
        self.answers[rows] = actions

    def forfeit(self, row: int, cause: str | BaseException, seat: int | None = None) -> None:
        moves = self.moves[row, : self.lengths[row]].tolist()
        raise ValueError(
            f"NashConv needs a legal move everywhere, but {self.name} failed after "
            f"new_state({self.seeds[row]}) and the moves {moves}: {describe(cause)}"
        ) from (cause if isinstance(cause, BaseException) else None)

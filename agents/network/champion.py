"""`champion`: a search among the moves that a network finds likely, judged by its value."""

import functools
from typing import NamedTuple

import numpy as np

from pastryzoo.agents.network.agent import NetworkAgent
from pastryzoo.agents.network.forward import new_workspace
from pastryzoo.agents.network.rollout import (
    SearchContext,
    TakeBack,
    comparer_for,
    take_nothing_back,
)
from pastryzoo.agents.network.terms import Terms
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.search.halving import Budget, race
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Records


class SearchConfig(NamedTuple):
    simulations: int = 48
    turns: int = 1
    least_odds: float = 0.002
    """Of a move that is worth trying, against the likeliest."""
    temperature: float = 0.5
    """At which the network plays in the simulations."""
    caution: float = 0.5
    take_back: TakeBack = take_nothing_back
    """Undoes the moves that the seat to move did not see, so that the network makes them anew."""


class Champion(SearchAgent):
    def __init__(
        self,
        game: Game,
        seed: int | None,
        weights: Weights,
        simulations: int | None = None,
        seconds: float | None = None,
    ) -> None:
        super().__init__(game, seed)
        self.weights, self._policy = weights, NetworkAgent(game, seed, weights, 0)
        self._budget = Budget.of(simulations, seconds, self._config.simulations)

    @property
    def _config(self) -> SearchConfig:
        # Not stored, since it holds compiled code, which cannot be pickled.
        return self.game.parts.load("champion") or SearchConfig()

    def _search(self, tables: Records, seed: np.uint64) -> int:
        engine, weights, config = self.game.engine, self.weights, self._config
        chances = self._policy.assess_table(tables).probabilities
        moves = np.argsort(-chances, kind="stable")
        moves = self._budget.entrants(moves[chances[moves] >= config.least_odds * chances.max()])
        if len(moves) == 1:
            return int(moves[0])
        context = SearchContext(
            weights.network,
            new_workspace(weights.network, engine.num_actions),
            np.empty(weights.encoding.inputs, np.float32),
            np.empty(1, Terms.dtype),
            weights.label.win_reward,
            weights.label.margin_reward,
            config.turns,
            config.temperature,
        )
        comparer = comparer_for(engine.rules, weights.encoding, config.take_back)  # type: ignore[arg-type]
        compare = functools.partial(comparer, tables, engine.contents, context, seed)
        return race(moves, compare, self._budget, config.caution)[0]

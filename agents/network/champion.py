"""`champion`: a search among the moves that a network finds likely, judged by its value."""

import functools
from typing import NamedTuple

import numpy as np

from pastryzoo.agents.lookup import agent_module
from pastryzoo.agents.network.agent import NetworkAgent
from pastryzoo.agents.network.foresight import Mind, TakeBack, comparer_for, take_nothing_back
from pastryzoo.agents.network.forward import new_workspace
from pastryzoo.agents.network.terms import Terms
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.search.base import SearchAgent
from pastryzoo.agents.search.racing import Budget, race
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Records


class Manner(NamedTuple):
    simulations: int = 48
    turns: int = 1
    least_odds: float = 0.002
    """Of a move that is worth trying, against the likeliest."""
    temperature: float = 0.5
    """At which the network plays in the simulations."""
    caution: float = 0.5


MANNERS = {"patissier": Manner(simulations=256, turns=2)}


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
        self._weights, self._manner = weights, MANNERS.get(game.name, Manner())
        self._policy = NetworkAgent(game, seed, weights, 0)
        self._budget = Budget.of(simulations, seconds, self._manner.simulations)
        self._take_back = _take_back_for(game)

    def _search(self, tables: Records, seed: np.uint64) -> int:
        engine, weights, manner = self.game.engine, self._weights, self._manner
        chances = self._policy.assess_table(tables).probabilities
        moves = np.argsort(-chances, kind="stable")
        moves = self._budget.entrants(moves[chances[moves] >= manner.least_odds * chances.max()])
        if len(moves) == 1:
            return int(moves[0])
        mind = Mind(
            weights.network,
            new_workspace(weights.network, engine.num_actions),
            np.empty(weights.encoding.inputs, np.float32),
            np.empty(1, Terms.dtype),
            weights.label.win_reward,
            weights.label.margin_reward,
            manner.turns,
            manner.temperature,
        )
        comparer = comparer_for(engine.rules, weights.encoding, self._take_back)  # type: ignore[arg-type]
        compare = functools.partial(comparer, tables, engine.contents, mind, seed)
        return race(moves, compare, self._budget, manner.caution)[0]


def _take_back_for(game: Game) -> TakeBack:
    """A game with secret moves has a `take_back` in `pastryzoo.agents.<game>.secrets`."""
    module = agent_module(game, "secrets")
    return module.take_back if module else take_nothing_back

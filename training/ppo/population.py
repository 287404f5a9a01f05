"""A population of rivals, in which those that do best against the learner are met most.

Its members are simple strategies with random parameters, the learner's past selves, and best
responses to those. This is AlphaStar's prioritised fictitious self-play.
"""

import dataclasses
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.families import Families, draw_strategy
from pastryzoo.agents.network.modules import ModuleWeights
from pastryzoo.agents.network.weights import Weights
from pastryzoo.benchmarks.execution.schedule import Numbers
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Records

Snapshot = Weights | ModuleWeights

_STRATEGIES = 48
_STRATEGIES_SHARE = 0.6
"""Of the games. Networks are nearly always the harder rivals, and would crowd the others out."""
_PRIOR_GAMES = 4
_GAMES_REMEMBERED = 100
_UPDATES_A_REPLACEMENT = 8


@dataclasses.dataclass(frozen=True)
class Population:
    """Members are numbered: the strategies, and then the networks."""

    game: Game
    strategies: Records
    networks: tuple[Snapshot, ...]
    results: NDArray[np.float64]
    """For each member, the learner's recent wins at tables of only that member, and those games."""

    @classmethod
    def drawn(cls, game: Game, generator: np.random.Generator) -> Self:
        families: Families | None = game.parts.load("families")
        drawn = [draw_strategy(families, game, generator) for _ in range(_STRATEGIES) if families]
        strategies = np.concatenate(drawn) if drawn else np.empty(0, np.uint8)
        return cls(game, strategies, (), np.zeros((len(strategies), 2)))

    def joined_by(self, *networks: Snapshot) -> Self:
        results = np.pad(self.results, ((0, len(networks)), (0, 0)))
        return dataclasses.replace(self, networks=(*self.networks, *networks), results=results)

    def probabilities(self) -> NDArray[np.float64]:
        weights, count = (1 - self._win_rates(self.results)) ** 2, len(self.strategies)
        for group, share in (
            (weights[:count], _STRATEGIES_SHARE),
            (weights[count:], 1 - _STRATEGIES_SHARE),
        ):
            group *= share / (group.sum() or 1)
        return np.asarray(weights / weights.sum())

    def after(
        self,
        members: Numbers,
        wins: NDArray[np.float64],
        update: int,
        generator: np.random.Generator,
    ) -> Self:
        """With the learner's `wins` at these members' tables. The easiest strategy may go."""
        size, strategies = len(self.results), self.strategies.copy()
        games = np.bincount(members, minlength=size)
        kept = _GAMES_REMEMBERED / (_GAMES_REMEMBERED + games)
        results = self.results * kept[:, None]
        results += np.column_stack([np.bincount(members, wins, size), games])
        if len(strategies) and update % _UPDATES_A_REPLACEMENT == 0:
            easiest = self._win_rates(results)[: len(strategies)].argmax()
            (strategies[easiest],) = draw_strategy(
                self.game.parts.load("families"), self.game, generator
            )
            results[easiest] = 0
        return dataclasses.replace(self, strategies=strategies, results=results)

    def stored(self) -> dict[str, NDArray[Any]]:
        """All but the networks."""
        return {"strategies": self.strategies.view(np.uint8), "results": self.results}

    def restored(self, arrays: dict[str, NDArray[Any]], networks: list[Snapshot]) -> Self:
        strategies = arrays["strategies"].view(self.strategies.dtype)
        return type(self)(self.game, strategies, tuple(networks), arrays["results"])

    def _win_rates(self, results: NDArray[np.float64]) -> NDArray[np.float64]:
        wins, games = results.T
        return np.asarray((wins + _PRIOR_GAMES / self.game.num_players) / (games + _PRIOR_GAMES))

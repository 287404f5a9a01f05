"""The agents that follow a fixed policy: `random`, `heuristic` and its other styles."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import BuiltInAgent, Streams
from pastryzoo.agents.policies import Policy, choose_at_random, over_rows
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Record, Records

Parameter = float | tuple[float, ...]
"""One value, or one each for 2, 3 and 4 players. A solo game takes the first."""


class Heuristics(Protocol):
    """A game's part `heuristic`: a module."""

    Style: type[Record]
    STYLES: Mapping[str, Mapping[str, Parameter]]
    """By agent name, the values of `Style`'s fields. One of them is `heuristic`."""
    choose: Policy


def heuristics_for(game: Game) -> Heuristics | None:
    """None for a game that has no heuristic."""
    heuristics: Heuristics | None = game.parts.load("heuristic")
    return heuristics


def style_values(heuristics: Heuristics, name: str, game: Game) -> dict[str, float]:
    """A style's parameters at the game's player count."""
    return {
        key: value[max(game.num_players - 2, 0)] if isinstance(value, tuple) else value
        for key, value in heuristics.STYLES[name].items()
    }


def style_record(kind: type[Record], values: Mapping[str, float]) -> Records:
    styles, _ = kind.blank()
    for name in kind.fields:
        styles[name] = values[name]
    return styles


class PolicyAgent(BuiltInAgent):
    def __init__(self, game: Game, seed: int | None, policy: Policy, styles: Records) -> None:
        super().__init__(game, seed)
        self._policy, self._styles = policy, styles

    @property
    def policy(self) -> Policy:
        return self._policy

    @property
    def styles(self) -> Records:
        return self._styles

    def choose(
        self, tables: Records, rows: NDArray[np.int64], streams: Streams
    ) -> NDArray[np.int64]:
        actions = np.empty(len(rows), np.int64)
        contents = self.game.engine.contents
        over_rows(self._policy)(tables, contents, self._styles, rows, streams, actions)
        return actions


class RandomAgent(PolicyAgent):
    def move_probabilities(
        self, observations: NDArray[Any], action_masks: NDArray[Any]
    ) -> NDArray[np.float64]:
        is_legal = (action_masks != 0).astype(np.float64)
        return np.asarray(is_legal / is_legal.sum(axis=1, keepdims=True))


def random_agent(game: Game, seed: int | None) -> PolicyAgent:
    return RandomAgent(game, seed, choose_at_random, np.zeros(1))


def style_agent(heuristics: Heuristics, name: str, game: Game, seed: int | None) -> PolicyAgent:
    styles = style_record(heuristics.Style, style_values(heuristics, name, game))
    return PolicyAgent(game, seed, heuristics.choose, styles)

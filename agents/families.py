"""Families of simple strategies with random parameters, for a training run's population."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import numpy as np

from pastryzoo.agents.baselines import Heuristics, style_record, style_values
from pastryzoo.agents.policies import Policy
from pastryzoo.envs import Game
from pastryzoo.envs.core.records import Record, Records

Family = Callable[[Game, np.random.Generator], Records]
"""Draws the parameters of one strategy."""

_MOST_SPREAD = 0.5


class Families(Protocol):
    """A game's part `families`: a module."""

    Parameters: type[Record]
    FAMILIES: Mapping[str, Family]
    choose: Policy


def draw_strategy(families: Families, game: Game, generator: np.random.Generator) -> Records:
    listed = list(families.FAMILIES.values())
    return listed[generator.integers(len(listed))](game, generator)


def varied_style(game: Game, generator: np.random.Generator, names: Sequence[str]) -> Records:
    """One of these styles of the heuristic, with each parameter scaled by a random factor."""
    heuristics: Heuristics = game.parts.load("heuristic")
    values = style_values(heuristics, names[int(generator.integers(len(names)))], game)
    factors = generator.lognormal(0, generator.uniform(0, _MOST_SPREAD), len(values))
    return style_record(
        heuristics.Style, dict(zip(values, factors * list(values.values()), strict=True))
    )

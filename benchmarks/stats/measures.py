"""Figures that need more of a game than its result, and so are worked out from its moves."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import NDArray

from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.stats.intervals import Values
from pastryzoo.envs import Game

if TYPE_CHECKING:
    from pastryzoo.benchmarks.stats.outcomes import PlayedGames


class Measure(Protocol):
    """Numbers for each seat of each game, and the fields that they give to a result.

    They are never stored, so they can be had for the games of any folder.
    """

    name: str
    """Its key in `PlayedGames.measured`."""
    columns: int

    def per_game(self, seeds: NDArray[np.uint64], block: Block) -> Values:
        """(games, seats, columns), given the deals' seeds. No game may affect another's rows."""

    def agent_fields(self, played: "PlayedGames", agent: int) -> dict[str, Any]:
        """Fields of an `AgentResult`."""

    def result_fields(self, played: "PlayedGames", names: Sequence[str]) -> dict[str, Any]:
        """Fields of a `Comparison`."""


def measures_for(game: Game) -> list[Measure]:
    """Those of a match or an arena. It is called before any game is played."""
    measures: list[Measure] = []
    return measures

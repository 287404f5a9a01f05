"""`equilibrium`: a table of probabilities that `benchmarks.exact.equilibrium` solved for."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.base import BuiltInAgent, Streams
from pastryzoo.agents.evaluators import Floats, draw
from pastryzoo.agents.policies import next_rng
from pastryzoo.envs import Game
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.core.rng import new_rng, random_fraction


def strategy_path(game: Game) -> Path:
    """It exists only for a game and player count that were solved."""
    return Path(__file__).with_name(f"{game.versioned_name}-{game.num_players}.npz")


def save_strategy(path: Path, observations: NDArray[np.float32], probabilities: Floats) -> None:
    if len(np.unique(observations, axis=0)) < len(observations):
        raise ValueError("two information states share an observation, by which the agent goes")
    np.savez_compressed(path, observations=observations, probabilities=probabilities)


@functools.cache
def _strategy(path: Path) -> tuple[dict[bytes, int], Floats]:
    with np.load(path) as stored:
        rows = {each.tobytes(): row for row, each in enumerate(stored["observations"])}
        return rows, stored["probabilities"]


class Equilibrium(BuiltInAgent):
    def move_probabilities(self, observations: NDArray[Any], action_masks: NDArray[Any]) -> Floats:
        rows, probabilities = _strategy(strategy_path(self.game))
        return probabilities[[rows[each.tobytes()] for each in observations]]

    def choose(
        self, tables: Records, rows: NDArray[np.int64], streams: Streams
    ) -> NDArray[np.int64]:
        seats, fractions = tables["current_player"][rows].astype(np.int64), np.empty(len(rows))
        _draw_fractions(streams, rows, seats, fractions)
        shown = self.game.engine.show_rows(tables, rows, seats)
        return draw(self.move_probabilities(*shown), fractions)


@compiled
def _draw_fractions(streams: Streams, rows: Any, seats: Any, fractions: Any) -> None:
    rng = new_rng()
    for place in range(len(rows)):
        next_rng(rng, streams, rows[place], seats[place])
        fractions[place] = random_fraction(rng)

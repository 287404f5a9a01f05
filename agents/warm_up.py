"""What compile workers can do for a training run, without PyTorch."""

import numpy as np

from pastryzoo.agents.network.decisions import Decisions
from pastryzoo.agents.network.encoding import encodings_for
from pastryzoo.agents.specs import first_move
from pastryzoo.envs import Game
from pastryzoo.envs.core.jit import workers


def expect_training(game: Game, encoding: str | None = None) -> None:
    """The trainer's loop holds the heuristic and an encoding; None is the default one."""
    workers.expect(first_move, type(game), "heuristic")
    workers.expect(_first_encoding, type(game), encoding or [*encodings_for(game)][-1])


def _first_encoding(kind: type[Game], name: str) -> None:
    game = kind()
    counts = np.zeros((1, game.observation_size), np.uint8)
    Decisions(game, encodings_for(game)[name]).add_observations(counts, None)

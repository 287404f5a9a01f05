"""The trained weights that come with pastryzoo, for `ppo` and `champion`."""

import functools
from pathlib import Path

from pastryzoo.agents.network.weights import Weights
from pastryzoo.envs import Game, load

SHIPPED = "ppo"
FOLDER = Path(__file__).with_name("trained")


def shipped_path(game: Game) -> Path:
    return FOLDER / f"{game.name}-{game.num_players}.safetensors"


def find_weights(name: str, game: Game) -> Weights:
    """Those that are shipped for the game and its player count if `name` is "ppo"; else a file."""
    return _shipped(shipped_path(game), game.name) if name == SHIPPED else Weights.load(name, game)


@functools.cache
def _shipped(path: Path, game: str) -> Weights:
    return Weights.load(path, load(game))

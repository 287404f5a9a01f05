"""The trained weights that come with pastryzoo, for `ppo` and `champion`."""

import functools
from pathlib import Path

from pastryzoo.agents.network.weights import Weights
from pastryzoo.envs import Game

SHIPPED = "ppo"
FOLDER = Path(__file__).with_name("trained")


def shipped_path(game: Game) -> Path | None:
    """None if the game comes with no weights for its player count."""
    folder = game.parts.load("weights")
    path = Path(folder or "", f"{game.name}-{game.num_players}.safetensors")
    return path if folder and path.is_file() else None


def find_weights(name: str, game: Game) -> Weights:
    """Those that are shipped for the game and its player count if `name` is "ppo"; else a file."""
    if name != SHIPPED:
        return Weights.load(name, game)
    if (path := shipped_path(game)) is None:
        raise ValueError(f"{game.name} has no {SHIPPED} for {game.num_players} players")
    return _shipped(path, type(game))


@functools.cache
def _shipped(path: Path, game: type[Game]) -> Weights:
    return Weights.load(path, game())

"""The trained weights that come with pastryzoo, for `ppo` and `champion`."""

import functools
from pathlib import Path
from typing import Literal, get_args

from pastryzoo.agents.network.weights import Weights
from pastryzoo.envs import Game

SHIPPED = "ppo"
FOLDER = Path(__file__).with_name("trained")

Release = Literal["0.1.0", "0.2.0"]
"""Those that came with new weights. The earlier ones have a subfolder each."""
FIRST_RELEASE, *_, _LATEST = get_args(Release)
_RELEASES_BY_SPEC = {SHIPPED: None} | {f"{SHIPPED}:release={x}": x for x in get_args(Release)}


def shipped_path(game: Game, release: Release | None = None) -> Path | None:
    """None if the game comes with no weights for its player count."""
    folder = game.parts.load("weights")
    subfolder = "" if release in (None, _LATEST) else f"release_{release}".replace(".", "_")
    path = Path(folder or "", subfolder, f"{game.name}-{game.num_players}.safetensors")
    return path if folder and path.is_file() else None


def shipped_weights(game: Game, release: Release | None = None) -> Weights:
    if (path := shipped_path(game, release)) is None:
        whose = f" of release {release}" if release else ""
        raise ValueError(f"{game.name} has no {SHIPPED}{whose} for {game.num_players} players")
    return _loaded(path, type(game))


def is_shipped(name: str) -> bool:
    return name in _RELEASES_BY_SPEC


def find_weights(name: str, game: Game) -> Weights:
    """Shipped ones if `name` is "ppo", with or without its `release`; else a file."""
    if is_shipped(name):
        return shipped_weights(game, _RELEASES_BY_SPEC[name])
    return Weights.load(name, game)


def in_first_release(spec: str) -> str:
    """The spec of the agent that this one named in release 0.1.0."""
    name, _, settings = spec.partition(":")
    # Settings have an equals sign. Without one, it is a user's `module:Class`.
    is_ours = name in (SHIPPED, "champion") and (not settings or "=" in settings.partition(":")[0])
    if not is_ours or "release" in settings:
        return spec
    return f"{name}:{settings}{',' if settings else ''}release={FIRST_RELEASE}"


@functools.cache
def _loaded(path: Path, game: type[Game]) -> Weights:
    return Weights.load(path, game())

"""Finding what a game gives its agents, in the package `pastryzoo.agents.<game>`."""

import importlib
import importlib.util
from typing import Any

from pastryzoo.envs import Game


def agent_module(game: Game, name: str) -> Any:
    """The game's module of that name, or None."""
    package = f"pastryzoo.agents.{game.name}"
    if importlib.util.find_spec(package) and importlib.util.find_spec(f"{package}.{name}"):
        return importlib.import_module(f"{package}.{name}")
    return None

"""The agents that come from files, as their specs ask for them."""

from pathlib import Path
from typing import Annotated

import pydantic

from pastryzoo.agents.base import Agent
from pastryzoo.agents.network.agent import NetworkAgent
from pastryzoo.agents.network.weights import Weights
from pastryzoo.envs import Game

Temperature = Annotated[float | None, pydantic.Field(ge=0, allow_inf_nan=False)]


def weights_agent(game: Game, seed: int, *, path: Path, temperature: Temperature = None) -> Agent:
    if path.suffix == ".zip":
        raise ValueError(
            f"opening a Stable-Baselines3 model runs code from it: if you trust {path}, "
            f"ask for it as sb3:path={path}"
        )
    weights = Weights.load(path, game)
    chosen = weights.label.temperature if temperature is None else temperature
    return NetworkAgent(game, seed, weights.network, chosen)


def sb3_agent(game: Game, seed: int, *, path: Path) -> Agent:
    try:
        from pastryzoo.agents.network.sb3 import Sb3Agent
    except ModuleNotFoundError as error:
        raise ValueError(f"sb3 needs {error.name}, which comes with the train extra") from None
    return Sb3Agent(game, path)

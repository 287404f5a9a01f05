"""The agents that come from files, as their specs ask for them."""

from pathlib import Path
from typing import Annotated

import pydantic

from pastryzoo.agents.base import Agent
from pastryzoo.agents.network.agent import NetworkAgent
from pastryzoo.agents.network.shipped import SHIPPED, find_weights
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.search.halving import Seconds, Simulations
from pastryzoo.envs import Game

Temperature = Annotated[float | None, pydantic.Field(ge=0, allow_inf_nan=False)]


def ppo_agent(game: Game, seed: int, *, temperature: Temperature = None) -> Agent:
    return _network_agent(game, seed, find_weights(SHIPPED, game), temperature)


def champion_agent(
    game: Game, seed: int, *, simulations: Simulations = None, seconds: Seconds = None
) -> Agent:
    return _champion(game, seed, find_weights(SHIPPED, game), simulations, seconds)


def weights_agent(
    game: Game,
    seed: int,
    *,
    path: Path,
    temperature: Temperature = None,
    simulations: Simulations = None,
    seconds: Seconds = None,
) -> Agent:
    if path.suffix == ".zip":
        raise ValueError(
            f"opening a Stable-Baselines3 model runs code from it: if you trust {path}, "
            f"ask for it as sb3:path={path}"
        )
    weights = Weights.load(path, game)
    if simulations is None and seconds is None:
        return _network_agent(game, seed, weights, temperature)
    if temperature is not None:
        raise ValueError("weights take a temperature or a budget for search, but not both")
    return _champion(game, seed, weights, simulations, seconds)


def _champion(
    game: Game, seed: int, weights: Weights, simulations: int | None, seconds: float | None
) -> Agent:
    from pastryzoo.agents.network.champion import Champion

    return Champion(game, seed, weights, simulations, seconds)


def _network_agent(game: Game, seed: int, weights: Weights, temperature: float | None) -> Agent:
    chosen = weights.label.temperature if temperature is None else temperature
    return NetworkAgent(game, seed, weights, chosen)


def sb3_agent(game: Game, seed: int, *, path: Path) -> Agent:
    try:
        from pastryzoo.agents.network.sb3 import Sb3Agent
    except ModuleNotFoundError as error:
        raise ValueError(f"sb3 needs {error.name}, which comes with the train extra") from None
    return Sb3Agent(game, path)

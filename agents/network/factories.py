"""The factories for the specs `ppo`, `champion`, `weights`, `search`, `sb3` and `torch`."""

from pathlib import Path
from typing import Annotated

import pydantic

from pastryzoo.agents.base import Agent
from pastryzoo.agents.evaluators import can_evaluate
from pastryzoo.agents.network.agent import NetworkAgent
from pastryzoo.agents.network.batched_search import BatchedSearch, Named, UsersSearch
from pastryzoo.agents.network.champion import Champion, FirstChampion
from pastryzoo.agents.network.shipped import FIRST_RELEASE, Release, shipped_weights
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.search.halving import Seconds, Simulations
from pastryzoo.envs import Game

Temperature = Annotated[float | None, pydantic.Field(ge=0, allow_inf_nan=False)]


def ppo_agent(
    game: Game, seed: int, *, temperature: Temperature = None, release: Release | None = None
) -> Agent:
    return NetworkAgent(game, seed, shipped_weights(game, release), temperature)


def champion_agent(
    game: Game,
    seed: int,
    *,
    simulations: Simulations = None,
    seconds: Seconds = None,
    release: Release | None = None,
) -> Agent:
    kind = FirstChampion if release == FIRST_RELEASE else Champion
    return kind(game, seed, shipped_weights(game, release), simulations, seconds)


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
        return NetworkAgent(game, seed, weights, temperature)
    if temperature is not None:
        raise ValueError("weights take a temperature or a budget for search, but not both")
    return Champion(game, seed, weights, simulations, seconds)


def check_policy(name: str, agent: Agent) -> None:
    if not can_evaluate(agent):
        raise ValueError(
            f"search needs ppo, weights or a class with evaluate as its policy, not {name}"
        )


def search_over(
    game: Game,
    seed: int,
    policy: Named,
    rivals: Named | None,
    simulations: int | None,
    seconds: float | None,
) -> Agent:
    check_policy(*policy)
    agent, model = policy[1], rivals[1] if rivals else None
    if isinstance(agent, NetworkAgent) and (
        model is None
        or (isinstance(model, NetworkAgent) and model.weights.encoding == agent.weights.encoding)
    ):
        return Champion(game, seed, agent.weights, simulations, seconds, model)
    search = BatchedSearch(game, seed, policy, rivals, simulations, seconds)
    return UsersSearch(search) if search.runs_users_code else search


def sb3_agent(game: Game, seed: int, *, path: Path, normalize: Path | None = None) -> Agent:
    try:
        from pastryzoo.agents.network.sb3 import Sb3Agent
    except ModuleNotFoundError as error:
        raise ValueError(f"sb3 needs {error.name}, which comes with the train extra") from None
    return Sb3Agent(game, path, normalize)


def torch_agent(
    game: Game, seed: int, *, path: Path, policy: str | None = None, temperature: Temperature = None
) -> Agent:
    try:
        from pastryzoo.agents.network.modules import ModuleWeights, TorchAgent, find_module
    except ModuleNotFoundError as error:
        raise ValueError(f"torch needs {error.name}, which comes with the train extra") from None
    stored = ModuleWeights.load(path, game)
    try:
        kind = find_module(policy or stored.label.policy)
    except ValueError as error:
        advice = "; if the class is elsewhere now, add policy=module:Class to the spec"
        raise ValueError(f"{error}{'' if policy else advice}") from error
    return TorchAgent(seed, stored, kind, temperature or 0.0)

"""Making an agent from a spec: `name[:key=value,…]`, a path to weights, or `module:Class`."""

import functools
import importlib
import inspect
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pydantic

from pastryzoo.agents.base import Agent
from pastryzoo.agents.baselines import heuristics_for, random_agent, style_agent
from pastryzoo.agents.llm.agent import llm_agent
from pastryzoo.agents.network.factories import champion_agent, ppo_agent, sb3_agent, weights_agent
from pastryzoo.agents.network.shipped import shipped_path
from pastryzoo.agents.search.halving import Seconds, Simulations
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError, unknown, validated
from pastryzoo.envs.util.seeds import as_seed

Factory = Callable[..., Agent]
"""`factory(game, seed, *, setting=…)`. The settings' annotations say how their text is read."""

_USER_CLASS = re.compile(r"(?P<module>\w+(\.\w+)*):(?P<name>\w+)")
_FROM_OUTSIDE: dict[str, Factory] = {"weights": weights_agent, "sb3": sb3_agent, "llm": llm_agent}
"""These open files or URLs. The built-in agents' names are safe to take from a stranger."""


def built_in_agents(game: Game) -> dict[str, Factory]:
    factories: dict[str, Factory] = {"random": random_agent}
    if heuristics := heuristics_for(game):
        for name in heuristics.STYLES:
            factories[name] = functools.partial(style_agent, heuristics, name)
    factories |= {"greedy": _greedy, "ismcts": _ismcts}
    if shipped_path(game):
        factories |= {"ppo": ppo_agent, "champion": champion_agent}
    return factories


# The searches are imported on first use, so that no other agent waits for them.


def _greedy(game: Game, seed: int) -> Agent:
    from pastryzoo.agents.search.base import guide_for
    from pastryzoo.agents.search.greedy import Greedy

    return Greedy(game, seed, *guide_for(game))


def _ismcts(
    game: Game, seed: int, *, simulations: Simulations = None, seconds: Seconds = None
) -> Agent:
    from pastryzoo.agents.search.base import guide_for
    from pastryzoo.agents.search.ismcts import Ismcts

    return Ismcts(game, seed, *guide_for(game), simulations, seconds)


def make_agent(spec: str, game: Game, seed: int | None = None) -> Agent:
    """The agent that `spec` names, such as `"heuristic"` or `"my_bots:Bold"`."""
    if not isinstance(spec, str):
        raise WrongTypeError(f'an agent spec must be text such as "heuristic", not {spec!r}')
    if not isinstance(game, Game):
        raise WrongTypeError(f"an agent needs a game from load(), not {game!r}")
    seed, factories = as_seed(seed), built_in_agents(game) | _FROM_OUTSIDE
    name, _, settings = spec.partition(":")
    if name in factories:
        return factories[name](game, seed, **_read_settings(name, factories[name], settings))
    if name.endswith(".py") and settings.isidentifier():
        raise ValueError(
            f"name the module and not its file, as in {Path(name).stem}:{settings}, "
            "and run in the folder that holds it"
        )
    if match := _USER_CLASS.fullmatch(spec):
        return _user_agent(match["module"], match["name"], game, seed)
    if spec.endswith((".safetensors", ".zip")) or os.sep in name or os.path.isfile(spec):
        return weights_agent(game, seed, path=Path(spec))
    raise unknown(f"{game.name} agent", name, factories)


def _read_settings(name: str, factory: Factory, text: str) -> dict[str, Any]:
    parameters = inspect.signature(factory, eval_str=True).parameters.values()
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default)
        for each in parameters
        if each.kind is each.KEYWORD_ONLY
    }
    given: dict[str, str] = {}
    # A mistyped setting of llm may be a key, or part of a URL's password, so none is quoted.
    is_private = factory is llm_agent
    for place, item in enumerate(filter(str.strip, text.split(",")), 1):
        key, equals, value = (part.strip() for part in item.partition("="))
        if is_private and not (equals and key in fields):
            raise ValueError(
                f"setting {place} of {name} must be written NAME=VALUE, with one of these names: "
                f"{', '.join(fields)}; a key belongs in the environment"
            )
        if not equals:
            raise ValueError(f"the setting {item!r} of {name} must be written key=value")
        if key not in fields:
            raise unknown(f"{name} setting", key, fields)
        if key in given:
            raise ValueError(f"the setting {key} of {name} is given twice")
        given[key] = value
    if not fields:
        return {}
    model = pydantic.create_model(name, **fields)
    return dict(validated(model, given, f"bad setting for {name}", quoting=not is_private))


def _user_agent(module_name: str, class_name: str, game: Game, seed: int) -> Agent:
    spec = f"{module_name}:{class_name}"
    # Last on the path, so that a stray file in the folder cannot stand in for a library.
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        raise ValueError(f"cannot import the agent {spec}: {_cause(error)}") from error
    if not hasattr(module, class_name):
        classes = [name for name, value in vars(module).items() if hasattr(value, "act")]
        raise unknown(f"class in {module_name}", class_name, classes)
    try:
        agent: Agent = getattr(module, class_name)(game, seed)
    except Exception as error:
        raise ValueError(f"{spec} failed as {class_name}(game, seed): {_cause(error)}") from error
    if not callable(getattr(agent, "act", None)):
        raise ValueError(f"the agent {spec} has no act(view) method")
    return agent


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"

"""Making an agent from a spec: `name[:key=value,…]`, a path to weights, or `module:Class`."""

import dataclasses
import functools
import importlib
import importlib.util
import inspect
import json
import os
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pydantic

from pastryzoo.agents.base import PLAYING_METHODS, Agent, as_agent, unwrapped
from pastryzoo.agents.baselines import heuristics_for, random_agent, style_agent
from pastryzoo.agents.equilibrium.agent import Equilibrium, strategy_path
from pastryzoo.agents.llm.agent import llm_agent
from pastryzoo.agents.network.batched_search import Named
from pastryzoo.agents.network.factories import (
    champion_agent,
    ppo_agent,
    sb3_agent,
    search_over,
    torch_agent,
    weights_agent,
)
from pastryzoo.agents.network.shipped import SHIPPED, shipped_path
from pastryzoo.agents.search.halving import Seconds, Simulations
from pastryzoo.agents.user_modules import import_from_here, import_user_module
from pastryzoo.envs import Game
from pastryzoo.envs.core.jit import workers
from pastryzoo.envs.util.checks import WrongTypeError, unknown, validated
from pastryzoo.envs.util.seeds import as_seed, derive_seed

Factory = Callable[..., Agent]
"""`factory(game, seed, *, setting=…)`. The settings' annotations say how their text is read."""

_USER_CLASS = re.compile(r"(?P<module>\w+(\.\w+)*):(?P<name>\w+)(:(?P<settings>.*))?")
_FILE = re.compile(r".*\.(safetensors|zip|pt|pth|ckpt)")


def built_in_agents(game: Game) -> dict[str, Factory]:
    factories: dict[str, Factory] = {"random": random_agent}
    if heuristics := heuristics_for(game):
        for name in heuristics.STYLES:
            factories[name] = functools.partial(style_agent, heuristics, name)
    factories |= {"greedy": _greedy, "ismcts": _ismcts}
    if shipped_path(game):
        factories |= {"ppo": ppo_agent, "champion": champion_agent}
    if strategy_path(game).is_file():
        factories["equilibrium"] = Equilibrium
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


def _search(
    game: Game,
    seed: int,
    *,
    policy: str = SHIPPED,
    rivals: str | None = None,
    simulations: Simulations = None,
    seconds: Seconds = None,
) -> Agent:
    return Search(policy, rivals, simulations, seconds)(game, seed)


_FROM_OUTSIDE: dict[str, Factory] = {
    "weights": weights_agent,
    "search": _search,
    "sb3": sb3_agent,
    "torch": torch_agent,
    "llm": llm_agent,
}
"""These open files or URLs. The built-in agents' names are safe to take from a stranger."""


def make_agent(spec: str, game: Game, seed: int | None = None) -> Agent:
    """The agent that `spec` names. It warns if that has weights made for other options.

    :param spec: A name such as `"heuristic"` or `"ismcts:simulations=500"`, a path to weights, or
        `"module:Class"`.
    :param game: The game to play, from `load`.
    :param seed: For the agent's own randomness. Without one, its moves are not repeatable.
    """
    if not isinstance(spec, str):
        raise WrongTypeError(f'an agent spec must be text such as "heuristic", not {spec!r}')
    if not isinstance(game, Game):
        raise WrongTypeError(f"an agent needs a game from load(), not {game!r}")
    agent = factory_for(spec, game)(game, as_seed(seed))
    warn_of(agent, spec)
    return agent


def warn_of(agent: Agent, name: str) -> tuple[str, ...]:
    """Issue the warnings of one of our own agents, and return them."""
    is_ours = type(unwrapped(agent)).__module__.startswith("pastryzoo.")
    issued = tuple(getattr(agent, "warnings", ())) if is_ours else ()
    for warning in issued:
        warnings.warn(f"{name}: {warning}", stacklevel=3)
    return issued


def factory_for(spec: str, game: Game) -> Factory:
    """What builds the agent that `spec` names, as `factory(game, seed)`."""
    factories = built_in_agents(game) | _FROM_OUTSIDE
    name, _, settings = spec.partition(":")
    # A setting has an equals sign, so `ppo:Mine` can only mean a module of the user's.
    is_users = settings.partition(":")[0].isidentifier() and (
        os.path.isfile(f"{name}.py")
        or os.path.isfile(f"{name}/__init__.py")
        # Release 0.1.0 had no agent of this name, so it found such a module anywhere.
        or (name == "search" and importlib.util.find_spec(name) is not None)
    )
    if name == "search" and not is_users:
        return Search(**_read_settings(name, _search, settings))
    if name in factories and not is_users:
        if name == "sb3":
            import_from_here()  # A model may hold classes of the user's.
        if name not in _FROM_OUTSIDE and name != "random":
            workers.expect(first_move, type(game), name)
        return functools.partial(factories[name], **_read_settings(name, factories[name], settings))
    if name.endswith(".py") and settings.partition(":")[0].isidentifier():
        raise ValueError(
            f"name the module and not its file, as in {Path(name).stem}:{settings}, "
            "and run in the folder that holds it"
        )
    if match := _USER_CLASS.fullmatch(spec):
        return UserClass.find(match["module"], match["name"], match["settings"] or "")
    if _FILE.fullmatch(spec) or os.sep in name or os.path.isfile(spec):
        return functools.partial(weights_agent, path=Path(spec))
    raise unknown(f"{game.name} agent", name, factories)


def first_move(kind: type[Game], name: str) -> None:
    """A compile worker's job for a built-in agent."""
    game = kind()
    choose_once(built_in_agents(game)[name](game, 0), game)


def choose_once(agent: Any, game: Game) -> None:
    """Have a built-in agent choose in a new game, which loads or compiles its code."""
    row = np.zeros(1, np.int64)
    tables = game.engine.deal(row.astype(np.uint64))
    agent.choose(tables, row, np.zeros((1, game.num_players), np.uint64))


def _read_settings(
    name: str, factory: Factory, text: str, is_users: bool = False
) -> dict[str, Any]:
    """The settings that the text gives, each read as its parameter's annotation says."""
    try:
        parameters = list(inspect.signature(factory, eval_str=True).parameters.values())
    except NameError:
        # A user's annotations may name types that are imported only for a type checker.
        parameters = [
            each.replace(annotation=each.empty)
            for each in inspect.signature(factory).parameters.values()
        ]
    fields: dict[str, Any] = {
        each.name: (_type_of(each), ... if each.default is each.empty else each.default)
        for place, each in enumerate(parameters)
        if each.kind is each.KEYWORD_ONLY
        or (is_users and place > 1 and each.kind is each.POSITIONAL_OR_KEYWORD)
    }
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    given: dict[str, str] = {}
    # A mistyped setting of llm may be a key, or part of a URL's password, so none is quoted.
    is_private = factory is llm_agent
    items = _nested_items(text) if factory is _search else text.split(",")
    for place, item in enumerate(filter(str.strip, items), 1):
        key, equals, value = (part.strip() for part in item.partition("="))
        if is_private and not (equals and key in fields):
            raise ValueError(
                f"setting {place} of {name} must be written NAME=VALUE, with one of these names: "
                f"{', '.join(fields)}; a key belongs in the environment"
            )
        if not equals:
            raise ValueError(f"the setting {item!r} of {name} must be written key=value")
        if key not in fields and not (takes_any and key.isidentifier()):
            hint = _NESTING_HINT if factory is _search and ":" in text else ""
            raise ValueError(f"{unknown(f'{name} setting', key, fields)}{hint}")
        if key in given:
            raise ValueError(f"the setting {key} of {name} is given twice")
        given[key] = value
    if not fields and not given:
        return {}
    # Numbered, since pydantic keeps names such as `model_config` and `copy` for itself.
    fields |= dict.fromkeys(given.keys() - fields, (_Literal, ...))
    numbered: dict[str, Any] = {
        f"setting_{place}": (kind, pydantic.Field(default, alias=key))
        for place, (key, (kind, default)) in enumerate(fields.items())
    }
    config = pydantic.ConfigDict(arbitrary_types_allowed=True)
    model = pydantic.create_model("Settings", __config__=config, **numbered)
    values = validated(model, given, f"bad setting for {name}", quoting=not is_private)
    return {key: value for key, (_, value) in zip(fields, values, strict=True) if key in given}


_NESTING_HINT = "; a spec with commas goes in parentheses, as in policy=(my_bots:Mine:a=1,b=2)"
_NESTED_LLM = re.compile(r"=[\s(]*llm\s*(:\s*\w+\s*=|[,)]|$)")


def _nested_items(text: str) -> list[str]:
    """The settings between commas, where a value in parentheses may hold commas of its own."""
    # Before any error can quote a part of the text, which may be a key.
    if _NESTED_LLM.search(text):
        raise ValueError("search cannot use llm, which it would ask thousands of times for a move")
    items: list[str] = []
    pieces = iter(text.split(","))
    for piece in pieces:
        key, equals, value = (part.strip() for part in piece.partition("="))
        if value.startswith("("):
            while value.count("(") > value.count(")"):
                if (more := next(pieces, None)) is None:
                    raise ValueError(f"the setting {key} of search lacks a closing parenthesis")
                value += f",{more.rstrip()}"
            value = value[1:-1] if value.endswith(")") else value
        items.append(key + equals + value)
    return items


def _literal(text: str) -> Any:
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except (ValueError, RecursionError):
        return None if text == "None" else text


_Literal = Annotated[Any, pydantic.BeforeValidator(_literal)]
"""A setting with no annotation: a number, a bool or None where it reads as one, or else text."""


def _type_of(parameter: inspect.Parameter) -> Any:
    if parameter.annotation not in (parameter.empty, Any):
        return parameter.annotation
    return str if isinstance(parameter.default, str) else _Literal


@dataclasses.dataclass(frozen=True)
class UserClass:
    """The factory of a `module:Class` spec. It holds names, so that any process can import it."""

    spec: str
    module: str
    name: str
    settings: dict[str, Any]

    @classmethod
    def find(cls, module_name: str, name: str, text: str) -> "UserClass":
        spec = f"{module_name}:{name}"
        try:
            module = import_user_module(module_name)
        except Exception as error:
            raise ValueError(f"cannot import the agent {spec}: {_cause(error)}") from error
        if not hasattr(module, name):
            known = [
                key
                for key, each in vars(module).items()
                if any(hasattr(each, method) for method in PLAYING_METHODS)
            ]
            raise unknown(f"class in {module_name}", name, known)
        settings = _read_settings(spec, getattr(module, name), text, is_users=True) if text else {}
        return cls(spec, module.__name__, name, settings)

    @property
    def target(self) -> Any:
        found = getattr(importlib.import_module(self.module), self.name)
        return functools.partial(found, **self.settings) if self.settings else found

    def __call__(self, game: Game, seed: int) -> Agent:
        try:
            made = self.target(game, seed)
        except Exception as error:
            cause = f"{self.spec} failed as {self.name}(game, seed): {_cause(error)}"
            raise ValueError(cause) from error
        return as_agent(made, self.spec, seed)


@dataclasses.dataclass(frozen=True)
class Search:
    """The factory of a `search` spec. `policy` and `rivals` are specs, or factories."""

    policy: str | Factory = SHIPPED
    rivals: str | Factory | None = None
    simulations: int | None = None
    seconds: float | None = None

    def __call__(self, game: Game, seed: int) -> Agent:
        def built(role: str, source: str | Factory) -> Named:
            factory = factory_for(source, game) if isinstance(source, str) else source
            name = source if isinstance(source, str) else getattr(source, "spec", f"the {role}")
            return name, as_agent(factory(game, own := derive_seed(seed, role)), name, own)

        policy = built("policy", self.policy)
        rivals = None if self.rivals is None else built("rivals", self.rivals)
        return search_over(game, seed, policy, rivals, self.simulations, self.seconds)


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"

"""All that a program may rely on, a line for each fact, so that adding only ever adds lines.

`python -m tests.compatibility.surface` adds the new lines to public.txt. It never takes one out.
"""

import dataclasses
import functools
import importlib
import inspect
from pathlib import Path

import gymnasium
import pydantic
import pyspiel
import typer

from pastryzoo.agents import make_encoding, specs
from pastryzoo.agents.learner import LearnerGames
from pastryzoo.agents.network.agent import Assessment, NetworkAgent
from pastryzoo.agents.network.encoding import encodings_for
from pastryzoo.agents.network.weights import layout_digest
from pastryzoo.agents.single_agent import SingleAgentEnv
from pastryzoo.agents.vector import SingleAgentVectorEnv
from pastryzoo.app.commands.root import app
from pastryzoo.app.web.lobby import Lobby
from pastryzoo.app.web.routes import Games, make_app
from pastryzoo.envs import Replay, kit, load, openspiel
from pastryzoo.envs.registry import ENTRY_POINT_GROUP, GAMES
from pastryzoo.training.config import Config

PINNED = Path(__file__).with_name("public.txt")
MODULES = (
    "agents",
    "agents.check",
    "agents.pytorch",
    "benchmarks",
    "benchmarks.suite",
    "envs",
    "envs.openspiel",
    "envs.packs",
    "training",
)
CONSTRUCTED = {"EncodedNetwork", "Entry", "Event", "Habits", "Parts", "Replay", "Rules"}
"""Users get the other classes from functions."""
NOT_IN_THE_KIT = {
    "blank",
    "dtype",
    "fields",
    "journal",
    "num_sides",
    "seed",
    "seen_by",
    "state",
    "load",
}
"""Members of the kit's classes that only the engine uses."""


def arguments(name, function):
    """A new argument without a default would break callers, so those share one line."""
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    open_ended = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    needed = [p.name for p in parameters if p.default is p.empty and p.kind not in open_ended]
    yield f"{name}({', '.join(needed)})"
    for place, each in enumerate(parameters):
        if each.kind in open_ended:
            yield f"{name} takes more, {each.kind.description}"
            continue
        default = "" if each.default is each.empty else f"={each.default!r}"
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{name} takes {each.name}{default} at {place}"
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"{name} takes {each.name}{default} by name"


def members(name, cls):
    if cls.__name__ in CONSTRUCTED:
        yield from arguments(name, cls)
    if issubclass(cls, Exception):
        yield f"{name} is a {cls.__base__.__name__}"
    if dataclasses.is_dataclass(cls):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(cls))
    if issubclass(cls, pydantic.BaseModel):
        yield from (f"{name}.{field}" for field in cls.model_fields)
    for place, field in enumerate(getattr(cls, "_fields", ())):
        yield f"{name}.{field} at {place}"
    for owner in cls.__mro__:
        for member in vars(owner) if owner.__module__.startswith("pastryzoo") else ():
            if not member.startswith(("_", "model_")):
                yield from described(f"{name}.{member}", getattr(cls, member))


def described(name, value):
    if inspect.isclass(value):
        yield from members(name, value)
    elif inspect.ismodule(value):
        for function in ("env", "raw_env", "parallel_env"):
            yield from arguments(f"{name}.{function}", getattr(value, function))
    elif inspect.isfunction(value) or inspect.ismethod(value) or type(value) is functools.partial:
        yield from arguments(name, value)
    else:
        yield name


def python_names():
    for path in MODULES:
        module = importlib.import_module(f"pastryzoo.{path}")
        for name in module.__all__:
            yield from described(f"{path}.{name}", getattr(module, name))
    spiel_game = openspiel.to_openspiel(load("patissier"))
    yield from arguments("OpenSpiel game.wrap_state", spiel_game.wrap_state)
    yield from (f"OpenSpiel id {id}" for id in pyspiel.registered_names() if "pastryzoo" in id)
    yield from arguments("network agent.assess", NetworkAgent.assess)
    yield from arguments("network agent.evaluate", NetworkAgent.evaluate)
    encoding = make_encoding(game := load("petit_four"))
    encoded = encoding.encode(*game.batch(1).reset()[:2])
    for name, made in (("encoding", encoding), ("encoded rows", encoded)):
        yield from members(name, type(made))
        yield from (f"{name}.{each}" for each in vars(made) if not each.startswith("_"))
    yield from members("network agent's assessment", Assessment)
    for each in inspect.signature(LearnerGames).parameters.values():
        if each.kind is each.KEYWORD_ONLY and each.name != "keep_history":
            yield f"single-agent setting {each.name}={each.default!r}"
    for kind, env in (("env", SingleAgentEnv), ("vector env", SingleAgentVectorEnv)):
        yield from arguments(f"single-agent {kind}.set_opponents", env.set_opponents)
    yield from (f"training setting {name}" for name in Config.model_fields)
    yield from (f"gymnasium id {id}" for id in gymnasium.registry if id.startswith("pastryzoo/"))


def kit_names():
    for name in kit.__all__:
        value, name = getattr(kit, name), f"envs.kit.{name}"
        yield name
        if inspect.isclass(value):
            if value.__name__ in CONSTRUCTED:
                yield from arguments(name, value)
            for member in {*vars(value), *inspect.get_annotations(value)} - NOT_IN_THE_KIT:
                if not member.startswith(("_", "model_")):
                    found = getattr(value, member, None)
                    place = f"{name}.{member}"
                    yield from arguments(place, found) if inspect.isfunction(found) else [place]
        elif inspect.isfunction(function := getattr(value, "py_func", value)):
            yield from arguments(name, function)
    for member in ("version", "min_players", "max_players"):
        yield f"envs.kit.BaseGame.{member}={getattr(kit.BaseGame, member)}"
    yield f"entry point group {ENTRY_POINT_GROUP}"


def attributes():
    game = load("patissier")
    state = game.new_state(0)
    for made in (game, state, state.view(0), game.batch(1), Replay(state)):
        kind = "Game" if made is game else type(made).__name__
        for name in dir(made):
            if not name.startswith("_") and name != "engine" and not callable(getattr(made, name)):
                yield f"envs.{kind}.{name}"


def games():
    for name in GAMES:
        game = load(name)
        yield f"game {name} is v{game.version}, with the layout {layout_digest(game)}"
        yield f"game {name} has the pack {game.pack_hash}"
        yield from (f"game {name} option {key}={value!r}" for key, value in game.options.items())
        yield from (f"game {name} encoding {encoding}" for encoding in encodings_for(game))
        for agent, factory in (specs.built_in_agents(game) | specs._FROM_OUTSIDE).items():
            yield f"game {name} agent {agent}"
            for each in inspect.signature(factory).parameters.values():
                if each.kind is each.KEYWORD_ONLY:
                    yield f"agent {agent} setting {each.name}"


def flags(name, command):
    given = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each.param_type_name == "option"]
    needed = [each.name.upper() for each in given if each.required]
    yield " ".join([name, *needed, *(each.opts[0] for each in options if each.required)])
    yield from (f"{name} takes {each.name.upper()} at {given.index(each)}" for each in given)
    for each in options:
        value = "" if each.is_flag else " VALUE"
        yield from (f"{name} takes {flag}{value}" for flag in each.opts + each.secondary_opts)
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", inner)


def routes():
    for rule in make_app(Lobby(load("patissier")), Games(), "127.0.0.1").url_map.iter_rules():
        yield from (f"route {way} {rule}" for way in rule.methods & {"GET", "POST"})


def surface():
    commands = flags("$ pastryzoo", typer.main.get_command(app))
    return {*python_names(), *kit_names(), *attributes(), *games(), *commands, *routes()}


def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | surface())), "utf-8")

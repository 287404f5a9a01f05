"""`Entrant`: an agent with a name, ready to be built for any game and seat."""

import enum
import functools
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pastryzoo.agents.base import Agent, BuiltInAgent
from pastryzoo.agents.specs import make_agent
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError

AgentSource = str | Callable[[Game, int], Agent]
"""A spec, or a class or function that is called as `source(game, seed)`."""
Agents = Sequence[AgentSource] | Mapping[str, AgentSource]
"""A list, or a dictionary that gives each agent a name."""


class Interface(enum.Enum):
    """How an agent is asked for its moves."""

    TABLES = enum.auto()
    BATCH = enum.auto()
    VIEW = enum.auto()


@dataclass(frozen=True)
class Entrant:
    name: str
    source: AgentSource
    interface: Interface

    @classmethod
    def of(cls, name: str, agent: Any) -> "Entrant":
        """For one object with the `choose` of a built-in agent."""
        return cls(name, lambda game, seed: agent, Interface.TABLES)

    def build(self, game: Game, seed: int) -> Agent:
        return _build(self.source, game, seed)


def enter(game: Game, agents: Agents) -> tuple[Entrant, ...]:
    """Build each agent once, so that a mistake shows before any game is played."""
    if not isinstance(game, Game):
        raise WrongTypeError(f"the game must come from load(), not be {game!r}")
    if isinstance(agents, Mapping):
        named = [(str(name), source) for name, source in agents.items()]
    elif isinstance(agents, Sequence) and not isinstance(agents, str):
        named = [(spec_of(source), source) for source in agents]
    else:
        raise WrongTypeError(f"the agents must be a list or a dictionary, not {agents!r}")
    return tuple(_entrant(game, name, source) for name, source in named)


def spec_of(source: AgentSource) -> str:
    """The spec itself, or `module:name` for a class or a function."""
    if isinstance(source, str):
        return source
    if isinstance(source, functools.partial):
        return spec_of(source.func)
    named = source if hasattr(source, "__qualname__") else type(source)
    return f"{named.__module__}:{getattr(named, '__qualname__', '')}"


def distinct(names: Sequence[str]) -> list[str]:
    """The names, with #2, #3… after those that repeat."""
    seen: Counter[str] = Counter()
    labels: list[str] = []
    for name in names:
        label = name
        while label in labels:
            seen[name] += 1
            label = f"{name} #{seen[name] + 1}"
        labels.append(label)
    return labels


def _entrant(game: Game, name: str, source: AgentSource) -> Entrant:
    try:
        agent = _build(source, game, 0)
    except SystemExit as error:
        # Or a script with no main guard would end the run in silence, and with success.
        raise ValueError(f"the agent {name} called exit({error.code!r}) as it was loaded") from None
    if not callable(getattr(agent, "act", None)):
        raise ValueError(f"the agent {spec_of(source)} has no act(view) method")
    if not name.strip() or not name.isprintable():
        raise ValueError(f"an agent's name must be printable text, not {name!r}")
    if isinstance(source, str) and source.startswith("__main__:"):
        # A worker cannot import the script or notebook, but it can be sent the class.
        source = getattr(sys.modules["__main__"], source.partition(":")[2])
    return Entrant(name, source, _interface_of(agent))


def _build(source: AgentSource, game: Game, seed: int) -> Agent:
    if isinstance(source, str):
        return make_agent(source, game, seed)
    if not callable(source):
        raise WrongTypeError(
            f"an agent must be a spec, or a class to build as Class(game, seed), not {source!r}"
        )
    return source(game, seed)


def _interface_of(agent: Agent) -> Interface:
    if isinstance(agent, BuiltInAgent):
        return Interface.TABLES
    return Interface.BATCH if callable(getattr(agent, "act_batch", None)) else Interface.VIEW

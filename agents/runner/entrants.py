"""`Entrant`: an agent with a name, ready to be built for any game and seat."""

import contextlib
import copy
import enum
import functools
import hashlib
import os
import pickle
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pastryzoo.agents.base import Agent, BuiltInAgent, as_agent, batch_keywords
from pastryzoo.agents.runner.identity import Identity, fingerprint_0_1, identify, short_hash, stamp
from pastryzoo.agents.runner.monitor import running, start_monitor
from pastryzoo.agents.specs import UserClass, factory_for, warn_of
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError

AgentSource = str | Callable[[Game, int], Agent]
"""A spec, or a class or function that is called as `source(game, seed)`."""
Agents = Sequence["AgentSource | Entrant"] | Mapping[str, "AgentSource | Entrant"]
"""A list, or a dictionary that gives each agent a name."""


class Interface(enum.Enum):
    """How an agent is asked for its moves."""

    TABLES = enum.auto()
    BATCH = enum.auto()
    VIEW = enum.auto()


@dataclass(frozen=True)
class Entrant:
    name: str
    factory: AgentSource
    """What builds it, with whatever it needs from files already read."""
    interface: Interface
    source: AgentSource | None = None
    """As the user gave it."""
    identity: Identity = Identity(None)  # noqa: RUF009 (a tuple)
    warnings: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """Those of `BATCH_KEYWORDS` that its `act_batch` takes."""

    @classmethod
    def of(cls, name: str, agent: Any) -> "Entrant":
        """For one object with the `choose` of a built-in agent."""
        return cls(name, lambda game, seed: agent, Interface.TABLES)

    @property
    def fingerprint(self) -> str | None:
        """It changes when the agent does. None if the agent cannot be identified."""
        return self.identity.fingerprint

    @property
    def fingerprint_0_1(self) -> str:
        return fingerprint_0_1(source := self.source or self.factory, spec_of(source))

    def build(self, game: Game, seed: int) -> Agent:
        factory = factory_for(self.factory, game) if isinstance(self.factory, str) else self.factory
        made = factory(game, seed)
        return made if self.interface is Interface.TABLES else as_agent(made, self.name)

    def warm_up(self, game: Game) -> None:
        """Load or compile what it needs in this process, so that no move is charged for that."""
        row = np.zeros(1, np.int64)
        tables = game.engine.deal(row.astype(np.uint64))
        if self.interface is Interface.TABLES:
            agent: Any = self.build(game, 0)
            agent.choose(tables, row, np.zeros((1, game.num_players), np.uint64))
            return
        game.engine.show_rows(tables, row, row)
        state = game.new_state(0)
        state.apply(state.legal_actions()[0])
        state.view(0).observation, state.returns()
        if self.identity.modules and self.identity.process != os.getpid():
            found = identify(_target(self.factory)).modules
            for name in sorted(found.keys() & self.identity.modules):
                if found[name] != self.identity.modules[name]:
                    raise ChangedAgentError(
                        f"another process would play another {self.name}, because the module "
                        f"{name} is not in memory as it is in its file: it was edited since it was "
                        "imported, was assigned to, or draws a network's weights without a seed"
                    )

    def check_files(self) -> None:
        """The models that a user's agent opens by itself cannot be read once for it."""
        for file, before in self.identity.files.items():
            if stamp(file) != before:
                raise OSError(
                    f"the agent {self.name} names the file {file}, which changed during the run; "
                    "give it a copy that stays as it is"
                )


class ChangedAgentError(ValueError):
    pass


def enter(game: Game, agents: Agents, *, is_run: bool = True) -> tuple[Entrant, ...]:
    """Read and build each agent once, so that a mistake shows before any game is played.

    In a run, as against an environment, users' agents are also identified and monitored.
    """
    if not isinstance(game, Game):
        raise WrongTypeError(f"the game must come from load(), not be {game!r}")
    if isinstance(agents, Mapping):
        named = [(str(name), source) for name, source in agents.items()]
    elif isinstance(agents, Sequence) and not isinstance(agents, str):
        named = [(spec_of(source), source) for source in agents]
    else:
        raise WrongTypeError(f"the agents must be a list or a dictionary, not {agents!r}")
    entrants, known = [], dict[object, Entrant]()
    for name, source in named:
        # A file that is named twice is still read once.
        key = source if isinstance(source, str) else id(source)
        if key not in known:
            known[key] = (
                source if isinstance(source, Entrant) else _entrant(game, name, source, is_run)
            )
        if not name.strip() or not name.isprintable():
            raise ValueError(f"an agent's name must be printable text, not {name!r}")
        entrants.append(replace(known[key], name=name))
    return tuple(entrants)


def spec_of(source: AgentSource | Entrant) -> str:
    """The spec itself, or `module:name` for a class or a function."""
    if isinstance(source, str):
        return source
    if isinstance(source, Entrant):
        return source.name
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


def _entrant(game: Game, name: str, source: AgentSource, is_run: bool) -> Entrant:
    if not isinstance(source, str) and not callable(source):
        raise WrongTypeError(
            f"an agent must be a spec, or a class to build as Class(game, seed), not {source!r}"
        )
    if is_run and not (isinstance(source, str) and source.isidentifier()):
        start_monitor()
    try:
        # An agent's `os.chdir` must not move the next one's files, nor the run's.
        with contextlib.chdir(os.getcwd()), running(name, "as it was loaded"):
            factory: Any = factory_for(source, game) if isinstance(source, str) else source
            agent = as_agent(factory(game, 0), spec_of(source))
    except SystemExit as error:
        # Or a script with no main guard would end the run in silence, and with success.
        raise ValueError(f"the agent {name} called exit({error.code!r}) as it was loaded") from None
    factory, identity = _pinned(source, factory, agent, is_run)
    return Entrant(
        name,
        factory,
        _interface_of(agent),
        source,
        identity,
        warn_of(agent, name),
        batch_keywords(agent),
    )


def _pinned(source: Any, factory: Any, agent: Any, is_run: bool) -> tuple[AgentSource, Identity]:
    """A factory that reads no file again, and what it builds, as of now."""
    kind = source.partition(":")[0] if isinstance(source, str) else None
    is_spec = kind is not None and not isinstance(factory, UserClass)
    has_weights = isinstance(agent, BuiltInAgent) and hasattr(agent, "weights")
    if is_spec and kind != "sb3":
        # As in release 0.1.0, whose folders hold such fingerprints.
        digests = [agent.weights.digest] if has_weights and kind not in ("ppo", "champion") else []
        return Copies(agent) if has_weights else source, Identity(short_hash([source, *digests]))
    if is_spec or has_weights:
        return Copies(agent), Identity(hashlib.sha256(pickle.dumps(agent)).hexdigest()[:16])
    if kind == "__main__":
        # A worker cannot import the script or notebook, but it can be sent the class.
        factory = factory.target
    return factory, identify(_target(factory)) if is_run else Identity(None)


def _target(factory: Any) -> Any:
    return factory.target if isinstance(factory, UserClass) else factory


@dataclass(frozen=True)
class Copies:
    """The factory of an agent from a file, which is not read again."""

    agent: Any

    def __call__(self, game: Game, seed: int) -> Any:
        is_built_in = isinstance(self.agent, BuiltInAgent)
        return self.agent.with_seed(seed) if is_built_in else copy.copy(self.agent)


def _interface_of(agent: Agent) -> Interface:
    if isinstance(agent, BuiltInAgent):
        return Interface.TABLES
    return Interface.BATCH if callable(getattr(agent, "act_batch", None)) else Interface.VIEW

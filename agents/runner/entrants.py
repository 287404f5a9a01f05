"""`Entrant`: an agent with a name, ready to be built for any game and seat."""

import contextlib
import copy
import enum
import functools
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from pastryzoo.agents.base import (
    Agent,
    BuiltInAgent,
    as_agent,
    batch_keywords,
    history_wanted,
    unwrapped,
)
from pastryzoo.agents.network.factories import check_policy
from pastryzoo.agents.runner.digests import Digester, NumberDigester, short_hash
from pastryzoo.agents.runner.identity import INSTANCE, Identity, fingerprint_0_1, identify, stamp
from pastryzoo.agents.runner.monitor import running, start_monitor
from pastryzoo.agents.runner.opened import files_read
from pastryzoo.agents.specs import Search, UserClass, choose_once, factory_for, warn_of
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError

AgentSource = str | Callable[[Game, int], Agent]
"""A spec, or a class or function that is called as `source(game, seed)`."""
Agents = Sequence["AgentSource | Entrant"] | Mapping[str, "AgentSource | Entrant"]
"""A list, or a dictionary that gives each agent a name."""


_ONE_OBJECT = (
    "it is one object in every seat and game, so it sees both sides of each deal; "
    "build a new one at each call, unless it remembers nothing"
)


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
    history: int = 0
    """How many `events` it is given."""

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
        return made if self.interface is Interface.TABLES else as_agent(made, self.name, seed)

    def warm_up(self, game: Game) -> None:
        """Load or compile what it needs in this process, so that no move is charged for that."""
        if self.interface is Interface.TABLES:
            choose_once(self.build(game, 0), game)
            return
        row = np.zeros(1, np.int64)
        game.engine.show_rows(game.engine.deal(row.astype(np.uint64)), row, row)
        state = game.new_state(0)
        state.apply(state.legal_actions()[0])
        state.view(0).observation, state.returns()
        if self.identity.modules and self.identity.process != os.getpid():
            self._check_same(game)

    def _check_same(self, game: Game) -> None:
        def difference() -> str | None:
            known = self.identity.modules
            found = identify(_target(self.factory), self.build(game, 0)).modules
            return next(
                (name for name in known if found.get(name, known[name]) != known[name]), None
            )

        if difference():
            # It may load its model at its first move, which the other process has made before.
            with contextlib.suppress(Exception):
                state = game.new_state(0)
                self.build(game, 0).act(state.view(state.current_player))
            if name := difference():
                what = name if name == INSTANCE else f"the module {name}"
                raise ChangedAgentError(
                    f"another process would play another {self.name}: {what} differs there, "
                    "because a file was edited or something was changed in memory"
                )

    def check_files(self) -> None:
        """The files that a user's agent opens by itself cannot be read once for it."""
        for file, before in self.identity.files.items():
            if stamp(file) != before:
                raise OSError(
                    f"the agent {self.name} uses the file {file}, which changed during the run; "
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
    is_watched = is_run and not (isinstance(source, str) and source.isidentifier())
    if is_watched:
        start_monitor()
    watching: Any = files_read() if is_watched else contextlib.nullcontext([])
    try:
        # An agent's `os.chdir` must not move the next one's files, nor the run's.
        with contextlib.chdir(os.getcwd()), running(name, "as it was loaded"), watching as opened:
            factory: Any = factory_for(source, game) if isinstance(source, str) else source
            if isinstance(factory, Search):
                return _search_entrant(game, name, source, factory, is_run)
            agent: Any = as_agent(factory(game, 0), spec_of(source), 0)
            is_built_in = isinstance(agent, BuiltInAgent)
            is_users = not isinstance(source, str) or isinstance(factory, UserClass)
            is_compared = is_run and is_users and not is_built_in
            second = unwrapped(factory(game, 0)) if is_compared else None
    except SystemExit as error:
        # Or a script with no main guard would end the run in silence, and with success.
        raise ValueError(f"the agent {name} called exit({error.code!r}) as it was loaded") from None
    notes = warn_of(agent, name) + (_ONE_OBJECT,) * (second is unwrapped(agent))
    if isinstance(factory, UserClass) and factory.module == "__main__":
        # A worker cannot import the script or notebook, but it can be sent the class.
        factory = factory.target
    if not is_users or (is_built_in and hasattr(agent, "weights")):
        factory, identity = _pinned(None if is_users else str(source), agent)
    else:
        identity = _identity(factory, agent, second, opened) if is_run else Identity(None)
    interface, keywords = _interface_of(agent), batch_keywords(agent)
    return Entrant(
        name, factory, interface, source, identity, notes, keywords, history_wanted(agent)
    )


def _search_entrant(
    game: Game, name: str, source: AgentSource, search: Search, is_run: bool
) -> Entrant:
    """Its policy and rivals are entered as agents, so they too are read once and identified."""
    given = {"policy": search.policy, "rivals": search.rivals}
    parts = {
        role: _entrant(game, spec_of(each), each, is_run)
        for role, each in given.items()
        if each is not None
    }
    check_policy(parts["policy"].name, parts["policy"].build(game, 0))
    factory = replace(search, **{role: each.factory for role, each in parts.items()})  # type: ignore[arg-type]
    identities = [each.identity for each in parts.values()]
    fingerprints = [each.fingerprint for each in identities]
    identity = Identity(
        short_hash([fingerprints, search.simulations, search.seconds])
        if all(fingerprints)
        else None,
        {k: v for each in identities for k, v in each.modules.items() if k != INSTANCE},
        {k: v for each in identities for k, v in each.sources.items()},
        {k: v for each in identities for k, v in each.files.items()},
        os.getpid(),
    )
    notes = tuple(dict.fromkeys(note for each in parts.values() for note in each.warnings))
    return Entrant(name, factory, _interface_of(factory(game, 0)), source, identity, notes)


def _pinned(spec: str | None, agent: Any) -> tuple[AgentSource, Identity]:
    """For one of our own agents: a factory that reads no file again, and what it builds."""
    kind, has_weights = (spec or "").partition(":")[0], hasattr(agent, "weights")
    if spec and kind not in ("sb3", "torch"):
        # As in release 0.1.0, whose folders hold such fingerprints.
        digests = [agent.weights.digest] if has_weights and kind not in ("ppo", "champion") else []
        return Copies(agent) if has_weights else spec, Identity(short_hash([spec, *digests]))
    code = identify([] if has_weights else agent.classes)
    fingerprint = short_hash([Digester().digest(agent), code.fingerprint])
    return Copies(agent), Identity(fingerprint, sources=code.sources)


def _identity(factory: Any, agent: Any, second: Any, opened: list[Path]) -> Identity:
    """An instance counts only if a second one is like it, so not if it holds the time, say."""
    first, again = (NumberDigester().digest(each) for each in (unwrapped(agent), second))
    return identify(_target(factory), agent if first == again else None, opened)


def _target(factory: Any) -> Any:
    if isinstance(factory, Search):
        return _target(factory.policy), _target(factory.rivals)
    return factory.target if isinstance(factory, UserClass) else factory


@dataclass(frozen=True)
class Copies:
    """The factory of an agent from a file, which is not read again."""

    agent: Any

    def __call__(self, game: Game, seed: int) -> Any:
        is_seeded = hasattr(type(self.agent), "with_seed")
        return self.agent.with_seed(seed) if is_seeded else copy.copy(self.agent)


def _interface_of(agent: Agent) -> Interface:
    if isinstance(agent, BuiltInAgent):
        return Interface.TABLES
    return Interface.BATCH if callable(getattr(agent, "act_batch", None)) else Interface.VIEW

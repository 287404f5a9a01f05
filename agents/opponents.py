"""A learner's opponents: from what the user gave to entrants, and their chances of being drawn."""

import copy
import math
import numbers
import reprlib
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from pastryzoo.agents.base import PLAYING_METHODS, BuiltInAgent, unwrapped
from pastryzoo.agents.runner.entrants import Copies, Entrant, Interface, enter, spec_of
from pastryzoo.agents.runner.games import CALLER, Rows
from pastryzoo.envs import Game
from pastryzoo.envs.util.checks import WrongTypeError
from pastryzoo.envs.util.seeds import derive_seeds

_SB3_MODULES = ("stable_baselines3.", "pastryzoo.agents.network.sb3")


class Pool:
    """The setting `opponents`, checked and with every object copied.

    `earlier` is the pool that this one replaces. Its named members can be kept.
    """

    def __init__(self, opponents: Any, game: Game, earlier: "Pool | None" = None) -> None:
        self.entrants: list[Entrant] = []
        self._named: dict[str, Entrant] = {}
        self._rivals = game.num_players - 1
        is_list = isinstance(opponents, Sequence) and not isinstance(opponents, str | bytes)
        parts = list(opponents) if is_list else [opponents]
        self.is_specs = all(isinstance(each, str) for each in parts)
        if is_list and len(parts) != self._rivals:
            raise ValueError(
                f"with num_players={game.num_players}, a list of opponents must have length "
                f"{self._rivals}, not {len(parts)}"
            )
        kept = earlier._named if earlier else {}
        known: dict[object, int] = {}
        self._draws = []
        """For each draw: the entrants' numbers, and their cumulative probabilities."""
        for part in parts:
            members = _members(part, kept)
            drawn = [self._add(game, name, source, known) for name, source, _ in members]
            totals = np.cumsum([weight for _, _, weight in members])
            self._draws.append((np.array(drawn), totals / totals[-1]))
        self._lineup = np.full(game.num_players, CALLER)
        self._lineup[1:] = [drawn[0] for drawn, _ in self._draws]
        self._is_fixed = all(len(drawn) == 1 for drawn, _ in self._draws)

    def lineups(self, seeds: Any) -> Rows:
        """For each deal, the number of the entrant in each seat, counted from the learner's."""
        lineups = self._lineup[None].repeat(len(seeds), axis=0)
        if self._is_fixed or not len(seeds):
            return lineups
        bits = np.array([derive_seeds(len(self._draws), seed, "pool") for seed in seeds.tolist()])
        uniform = (bits >> np.uint64(11)) / 2**53
        columns = [
            drawn[np.searchsorted(totals, uniform[:, place], side="right")]
            for place, (drawn, totals) in enumerate(self._draws)
        ]
        # A single draw fills every rival's seat.
        lineups[:, 1:] = np.stack(columns, axis=1)
        return lineups

    def _add(self, game: Game, name: str | None, source: Any, known: dict[object, int]) -> int:
        key = source if isinstance(source, str) else id(source)
        if name == key:
            name = None
        if (name, key) not in known:
            if name in self._named:
                raise ValueError(f"two different opponents are named {name!r}")
            if name and _is_object(source) and key in known:
                raise ValueError(
                    f"the opponents {self.entrants[known[key]].name!r} and {name!r} are one "
                    "object, so both would be copies of it as it is now; to keep the copy that a "
                    "name already has, give that name only a weight"
                )
            known[name, key] = known[key] = len(self.entrants)
            self.entrants.append(_entrant(game, name, source))
            if name is not None:
                self._named[name] = self.entrants[-1]
        return known[name, key]


def _members(part: Any, kept: Mapping[str, Entrant]) -> list[tuple[str | None, Any, float]]:
    """The name, agent and weight of each that one draw can give."""
    if not isinstance(part, Mapping):
        return [(None, part, 1.0)]
    members: list[tuple[str | None, Any, float]] = []
    for name, value in part.items():
        if not isinstance(name, str):
            raise WrongTypeError(
                "a pool's keys must be names, as in {'mine': (agent, 2)}, "
                f"not {reprlib.repr(name)}"
            )
        weight: Any
        if isinstance(value, numbers.Number):
            source, weight = kept.get(name, name), value
        else:
            is_pair = isinstance(value, tuple | list) and len(value) == 2
            source, weight = value if is_pair else (value, 1)
        is_number = isinstance(weight, numbers.Real) and not isinstance(weight, bool)
        if not (is_number and 0 <= weight < math.inf):
            raise ValueError(
                f"the weight of the opponent {name!r} must be a finite number, at least 0, "
                f"not {reprlib.repr(weight)}"
            )
        members.append((name, source, float(weight)))
    if not 0 < (total := sum(weight for _, _, weight in members)) < math.inf:
        raise ValueError(f"a pool's weights must have a finite sum above 0, not {total}")
    return members


def _entrant(game: Game, name: str | None, source: Any) -> Entrant:
    if isinstance(source, Entrant):
        return source
    if _is_object(source):
        return _copied(game, type(source).__name__ if name is None else name, source)
    if not (isinstance(source, str) or callable(source)):
        raise WrongTypeError(
            'opponents must be an agent spec such as "heuristic" or "my_bots:Bold", an agent, its '
            "class, a Stable-Baselines3 model, a dictionary of those, or a list with one for each "
            f"rival, not {reprlib.repr(source)}"
        )
    (entrant,) = enter(game, {spec_of(source) if name is None else name: source}, is_run=False)
    if not isinstance(source, str) and entrant.interface is not Interface.TABLES:
        first, second = (unwrapped(entrant.build(game, 0)) for _ in range(2))
        if first is second and not entrant.keywords:
            warnings.warn(
                f"the opponent {entrant.name} returns one object for every seat and game, which "
                "mixes up whatever it remembers; give the object itself, and it is copied",
                stacklevel=2,
            )
    return entrant


def _is_object(source: Any) -> bool:
    """As against a spec, or a class or function that builds agents."""
    can_play = any(callable(getattr(source, name, None)) for name in PLAYING_METHODS)
    return not isinstance(source, type) and (can_play or _is_sb3(source))


def _is_sb3(source: Any) -> bool:
    return any(each.__module__.startswith(_SB3_MODULES) for each in type(source).__mro__)


def _copied(game: Game, name: str, agent: Any) -> Entrant:
    """An entrant that no later change to `agent` reaches."""
    factory: Any
    if isinstance(agent, BuiltInAgent):
        if not agent.game._has_same_rules(game):
            raise ValueError(f"the opponent {name} was made for {agent.game}, not for {game}")
        factory = Copies(copy.copy(agent))
    elif _is_sb3(agent):
        from pastryzoo.agents.network.sb3 import snapshot

        factory = Copies(snapshot(agent, game, name))
    else:
        factory = _DeepCopies(_deep_copy(agent, name))
    (entrant,) = enter(game, {name: factory}, is_run=False)
    # With `reset` it has a memory, and without the keywords it could not tell a batch's rows apart.
    if isinstance(factory, _DeepCopies) and hasattr(agent, "reset") and not entrant.keywords:
        return replace(entrant, interface=Interface.VIEW)
    return entrant


def _deep_copy(agent: Any, name: str) -> Any:
    advice = "give a class or function that builds it as Class(game, seed)"
    try:
        twin = copy.deepcopy(agent)
    except Exception as error:
        raise ValueError(f"the opponent {name} cannot be copied ({error}); {advice}") from error
    if twin is agent:
        raise ValueError(f"the opponent {name} is its own deep copy; {advice}")
    return twin


@dataclass(frozen=True)
class _DeepCopies:
    """The factory of a user's object."""

    agent: Any

    def __call__(self, game: Game, seed: int) -> Any:
        return copy.deepcopy(self.agent)


# Pickles of release 0.1.0 name these three. `LearnerGames` makes players of what they hold.
_Batched = _Viewing = SimpleNamespace


def _opponent(spec: str, game: Game, holds: Any, num_games: int) -> SimpleNamespace:
    return SimpleNamespace(spec=spec, holds=holds)

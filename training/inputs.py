"""`Inputs`: all that a run reads from outside its config. It is read once, before any training."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

from pastryzoo.agents.base import PLAYING_METHODS
from pastryzoo.agents.network.modules import ModuleWeights, find_module
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.runner.digests import short_hash
from pastryzoo.agents.runner.entrants import Copies, Entrant, Interface, enter
from pastryzoo.agents.runner.identity import identify
from pastryzoo.benchmarks.runs import checked_move_seconds
from pastryzoo.envs import Game
from pastryzoo.training.config import OWN_RIVALS, Config, is_object


@dataclass(frozen=True)
class Inputs:
    """It can be pickled, so that every seed of a sweep gets the same."""

    game: Game
    rivals: tuple[Entrant, ...]
    """Those of the league that play, but for `self`, `past` and `population`."""
    teacher: Entrant | None
    module: Entrant | None
    """Its factory is the policy's class. It is no agent, but is identified and sent as one is."""
    start: Weights | ModuleWeights | None
    fingerprints: dict[str, str]
    """By spec. Each changes when its agent or file does."""
    warnings: tuple[str, ...]
    move_seconds: float | None

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        """All whose code another process needs."""
        return tuple(filter(None, (*self.rivals, self.teacher, self.module)))


def read_inputs(config: Config, teacher: Any = None, move_seconds: float | None = None) -> Inputs:
    """`teacher` is that setting as it was given, since a config holds only an object's name."""
    game, move_seconds = config.load_game(), checked_move_seconds(move_seconds)
    if move_seconds and config.random_options:
        raise ValueError("a timed agent's process holds one game, so it cannot play random_options")
    league = config.league if game.num_players > 1 else {}
    rivals = [spec for spec, weight in league.items() if weight and spec not in OWN_RIVALS]
    sources: dict[str, Any] = {spec: config.resolved(spec) for spec in rivals}
    # The object's class may also be a rival.
    role = f"the teacher {config.teacher}" if is_object(teacher) else config.teacher
    if config.imitation:
        sources[role] = _factory_of(teacher) if is_object(teacher) else config.resolved(role)
    entered = dict(zip(sources, enter(game, sources), strict=True))
    teacher = replace(entered[role], name=config.teacher) if config.imitation else None
    module = None
    if config.has_module:
        kind: Any = find_module(config.policy)
        module = Entrant(config.policy, kind, Interface.BATCH, identity=identify(kind))
        entered[f"the policy {config.policy}"] = module

    notes = [f"{spec}: {note}" for spec, each in entered.items() for note in each.warnings]
    notes += [
        f"{spec} cannot be identified, so a change to it goes unnoticed when the run resumes"
        for spec, each in entered.items()
        if each.fingerprint is None
    ]
    weights: dict[str, Weights | ModuleWeights] = {
        spec: found for spec, each in entered.items() if (found := _weights_of(each, game))
    }
    if config.start is not None and config.start not in weights:
        weights[config.start] = config.load_start(game)
        for note in weights[config.start].warnings_for(game):
            notes.append(f"start={config.start}: {note}")
            warnings.warn(notes[-1], stacklevel=3)

    fingerprints = {
        spec: each.fingerprint or each.fingerprint_0_1 for spec, each in entered.items()
    }
    # Also for `ppo`, whose weights another release may replace.
    fingerprints |= {spec: short_hash([spec, each.digest]) for spec, each in weights.items()}
    start = None if config.start is None else weights[config.start]
    playing = tuple(entered[spec] for spec in rivals)
    return Inputs(game, playing, teacher, module, start, fingerprints, tuple(notes), move_seconds)


def _factory_of(teacher: Any) -> Any:
    is_instance = not isinstance(teacher, type) and any(
        hasattr(teacher, each) for each in PLAYING_METHODS
    )
    return Copies(teacher) if is_instance else teacher


def _weights_of(entrant: Entrant, game: Game) -> Weights | None:
    is_built_in = entrant.interface is Interface.TABLES
    return getattr(entrant.build(game, 0), "weights", None) if is_built_in else None

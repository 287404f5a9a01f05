"""`Inputs`: all that a run reads from outside its config. It is read once, before any training."""

import warnings
from dataclasses import dataclass

from pastryzoo.agents.network.shipped import find_weights
from pastryzoo.agents.network.weights import Weights
from pastryzoo.agents.runner.digests import short_hash
from pastryzoo.agents.runner.entrants import Entrant, Interface, enter
from pastryzoo.envs import Game
from pastryzoo.training.config import PAST, SELF, Config


@dataclass(frozen=True)
class Inputs:
    """It can be pickled, so that every seed of a sweep gets the same."""

    game: Game
    rivals: tuple[Entrant, ...]
    """Those of the league that play, but for `self` and `past`."""
    teacher: Entrant | None
    start: Weights | None
    fingerprints: dict[str, str]
    """By spec. Each changes when its agent or file does."""
    warnings: tuple[str, ...]
    move_seconds: float | None = None


def read_inputs(config: Config) -> Inputs:
    game = config.load_game()
    league = config.league if game.num_players > 1 else {}
    rivals = [spec for spec, weight in league.items() if weight and spec not in (SELF, PAST)]
    specs = list(dict.fromkeys([*rivals, config.teacher] if config.imitation else rivals))
    entered = dict(zip(specs, enter(game, specs), strict=True))
    teacher = entered[config.teacher] if config.imitation else None
    if teacher and teacher.interface is not Interface.TABLES:
        raise ValueError(f"the teacher must be a built-in agent or weights, not {config.teacher}")

    notes = [f"{spec}: {note}" for spec, each in entered.items() for note in each.warnings]
    notes += [
        f"{spec} cannot be identified, so a change to it goes unnoticed when the run resumes"
        for spec, each in entered.items()
        if each.fingerprint is None
    ]
    weights = {spec: found for spec, each in entered.items() if (found := _weights_of(each, game))}
    if config.start is not None and config.start not in weights:
        weights[config.start] = find_weights(config.start, game)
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
    return Inputs(game, playing, teacher, start, fingerprints, tuple(notes))


def _weights_of(entrant: Entrant, game: Game) -> Weights | None:
    is_built_in = entrant.interface is Interface.TABLES
    return getattr(entrant.build(game, 0), "weights", None) if is_built_in else None

"""Encodings: a network's input features, and how its outputs become the actions' logits.

An encoding reads only the observation and the legal actions, so it cannot leak. Weights name the
one that they were trained with: never change a released encoding, but add one with a new name.
"""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pastryzoo.agents.network.terms import Terms, add
from pastryzoo.envs import Game
from pastryzoo.envs.core.contract import Rules
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import Legal, next_legal

PLAIN = "plain"


@dataclasses.dataclass(frozen=True)
class Encoding:
    name: str
    inputs: int
    outputs: int
    encode: Callable[[Any, Legal, Any, Terms], None]
    """`encode(counts, legal, inputs, terms)` fills zeroed inputs and adds each legal action's
    terms. It must be safe for any counts within the bounds and any set of actions."""
    extends: str | None = None
    """An earlier encoding whose inputs and outputs come first, so its weights can be a start."""


def encodings_for(game: Game) -> dict[str, Encoding]:
    """By name. The last is the default: the game's own, if it has one."""
    found = [_plain(game.engine.rules, game.num_actions)]  # type: ignore[arg-type]
    found += game.parts.load("encodings") or []
    return {encoding.name: encoding for encoding in found}


@functools.cache
def _plain(rules: Rules, num_actions: int) -> Encoding:
    """The observation as it is, and an output for each action."""

    @compiled
    def encode(counts: Any, legal: Legal, inputs: Any, terms: Terms) -> None:
        for place in range(len(rules.SCALE)):
            inputs[place] = np.float32(counts[place]) * rules.SCALE[place]
        terms.action = next_legal(legal, 0)
        while terms.action >= 0:
            add(terms, terms.action, 1.0)
            terms.action = next_legal(legal, terms.action + 1)

    return Encoding(PLAIN, len(rules.SCALE), num_actions, encode)

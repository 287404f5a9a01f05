"""`LuckModel`: what luck correction needs to know of a game. docs/luck.md has the method."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Record, Records, Vector, float32, nested
from pastryzoo.envs.core.rng import RNG, random_fraction, shuffle


class Sampler(Record):
    """The random numbers for one of several samples of a state's future."""

    own: RNG = nested(RNG)
    common: RNG = nested(RNG)
    """The same in all those samples."""
    stratum: float = float32()
    """The sample's number, as a share of their count."""


@compiled
def reshuffle(sampler: Sampler, cards: Vector, count: int) -> None:
    """A uniform shuffle. Across the samples, the last card is spread evenly over the deck."""
    if count < 2:
        return
    for index in range(1, count):
        while index and cards[index - 1] > cards[index]:
            cards[index - 1], cards[index] = cards[index], cards[index - 1]
            index -= 1
    # Each deck has its own offset, or the decks' last cards would depend on one another.
    top = int((random_fraction(sampler.common) + sampler.stratum) * count) % count
    cards[top], cards[count - 1] = cards[count - 1], cards[top]
    shuffle(sampler.own, cards, count - 1)


@dataclasses.dataclass(frozen=True, kw_only=True)
class LuckModel:
    """A game's part `luck`. The correction is unbiased if `redraw` and `draws` are right."""

    redraw: Callable[[Any, Any, Sampler], None]
    """Compiled. `redraw(table, content, sampler)` reshuffles the cards that no seat has seen."""
    draws: Callable[[Records], NDArray[Any]]
    """A number for each table, which changes with a move that draws such a card. Whether it does
    must not depend on which card that is."""
    describe: Callable[[Any, Any, Any, Any], None]
    """Compiled. `describe(table, content, style, inputs)` fills the network's zeroed inputs."""
    inputs: type[Record]
    """Of float32 fields: `shared`, then `sides`, a record for each side with `points` first."""
    network: Path

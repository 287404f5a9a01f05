"""Win rates by who sits just before an agent, and just after it."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from pastryzoo.benchmarks.stats.intervals import Values, even_share, rate
from pastryzoo.benchmarks.stats.outcomes import PlayedGames

Position = Literal["before", "after"]


@dataclass(frozen=True)
class Neighbour:
    """How an agent did with one other agent next to it."""

    agent: str
    neighbour: str
    sits: Position
    """Where the neighbour's seat is, in the order of the seats. The last is before the first."""
    games: int
    win_rate: float
    ci: tuple[float, float]
    effect: float
    """The win rate here, less that among the same agents when the neighbour sits elsewhere."""
    effect_ci: tuple[float, float]
    significant: bool
    """Whether the effect is, after allowing for the number of neighbours in the result."""


def neighbours_of(
    played: PlayedGames, names: Sequence[str], side_of: Values | None = None
) -> tuple[Neighbour, ...]:
    """For each neighbour that also sat elsewhere. `side_of` joins agents under fewer `names`."""
    if played.schedule.seats < 3:
        return ()
    side_of = np.arange(len(names)) if side_of is None else side_of
    # Rotations keep neighbours together, so a deal is one circle of chairs.
    chairs, rotations = side_of[played.lineups[:, 0]], played.schedule.rotations
    rotated = [np.roll(played.win_shares[:, each], -each, axis=1) for each in range(rotations)]
    shares = np.sum(rotated, axis=0)
    company = np.unique(np.sort(chairs, axis=1), axis=0, return_inverse=True)[1].ravel()
    found = []
    for agent, name in enumerate(names):
        deals = np.flatnonzero((chairs == agent).any(axis=1))
        own_chairs = chairs[deals]
        for other, sits in itertools.product(range(len(names)), get_args(Position)):
            is_there = (own_chairs == other).any(axis=1) & (other != agent)
            met, circle = deals[is_there], own_chairs[is_there]
            is_next = np.roll(circle, 1 if sits == "before" else -1, axis=1) == other
            figures = _figures(
                played, shares[met] / rotations, circle == agent, is_next, company[met]
            )
            if figures:
                found.append({"agent": name, "neighbour": names[other], "sits": sits} | figures)
    neighbours = []
    for each in found:
        effect, error = each["effect"], each.pop("error")
        ci = max(effect - played.z * error, -1.0), min(effect + played.z * error, 1.0)
        significant = abs(effect) > played.critical_value(len(found)) * error + 1e-9
        neighbours.append(Neighbour(**each, effect_ci=ci, significant=significant))
    return tuple(neighbours)


def _figures(
    played: PlayedGames, shares: Values, held: Values, is_next: Values, company: Values
) -> dict[str, Any] | None:
    """The arrays are (deals, chairs). `company` is the same for deals of the same agents.

    A strong agent lowers its rivals' win rates from any chair. So the effect is a regression
    within each company, with the deal as the unit of its standard error.
    """
    _, groups, sizes = np.unique(company, return_inverse=True, return_counts=True)

    def centred(values: Values) -> Values:
        means = np.bincount(groups, (values * held).sum(1)) / np.bincount(groups, held.sum(1))
        return np.asarray((values - means[groups, None]) * held)

    if not len(groups) or (spread := float((centred(is_next) ** 2).sum())) < 1e-9:
        return None
    scores = (centred(is_next) * centred(shares)).sum(axis=1)
    # Taken about no effect, and with a pseudo-deal, so that a few deals never look certain.
    variance = (scores**2 * (sizes / np.maximum(sizes - 1, 1))[groups]).sum() + 1 / 16
    beside = held & is_next
    neutral = even_share(played.schedule.seats)
    wins = rate((shares * beside).sum(axis=1), beside.sum(axis=1), groups, neutral, played.z)
    return {
        "games": int(beside.sum()) * played.schedule.rotations,
        "win_rate": wins.value,
        "ci": wins.ci,
        "effect": float(scores.sum() / spread),
        "error": math.sqrt(variance) / spread,
    }

"""All the deals of a small game, for exact solvers. See `BaseGame.deal_probability`."""

import math
from typing import Any, NamedTuple

import numpy as np

from pastryzoo.envs.core.records import Records, as_bytes, duplicate
from pastryzoo.envs.game import Game
from pastryzoo.envs.kit.base_game import BaseGame
from pastryzoo.envs.util.limits import DEALS

_SEEDS_TRIED = (2**15, 2**20)
_STANDARD_ERRORS = 7
"""A deal's frequency may be this far from its stated probability."""


class Deal(NamedTuple):
    seed: int
    """The lowest that deals it."""
    probability: float


def has_listed_deals(game: Game) -> bool:
    return (
        isinstance(game, BaseGame)
        and _probability(game, game.engine.deal(np.zeros(1, np.uint64))[0]) is not None
    )


def list_deals(game: Game) -> list[Deal]:
    """Deal from many seeds, and keep the first of each kind.

    The probabilities' sum shows that no deal is missing, and the frequencies check each of them.
    """
    if not has_listed_deals(game):
        raise ValueError(
            f"{game.name} cannot be solved exactly: that takes a small game, such as petit_four, "
            "whose deal_probability lets all of its deals be listed"
        )
    for tried in _SEEDS_TRIED:
        tables = game.engine.deal(np.arange(tried, dtype=np.uint64))
        unseeded = duplicate(tables)
        unseeded["seed"] = 0
        keys = as_bytes(unseeded).view(f"V{tables.itemsize}")[:, 0]
        _, seeds, counts = np.unique(keys, return_index=True, return_counts=True)
        DEALS.check(len(seeds), f"the number of deals of {game.name}")
        deals = []
        for seed, count in sorted(zip(seeds.tolist(), counts.tolist(), strict=True)):
            probability = _probability(game, tables[seed]) or 0.0
            allowed = _STANDARD_ERRORS * (math.sqrt(count) + 1)
            if not (probability > 0 and abs(count - probability * tried) < allowed):
                raise ValueError(
                    f"deal_probability of {game.name} gives {probability:.4g} for the deal of "
                    f"seed {seed}, but {count / tried:.4g} of all seeds deal it"
                )
            deals.append(Deal(seed, float(probability)))
        if math.isclose(total := math.fsum(each.probability for each in deals), 1):
            return deals
    raise ValueError(
        f"deal_probability of {game.name} sums to {total:.10g}, and not to 1, "
        f"over the {len(deals)} deals that {tried:,} seeds give"
    )


def refuse_later_chance(game: Game, seeds: Any, moved: Records) -> None:
    """The kit changes a table's seed whenever a move draws a random number."""
    if (seeds != moved["seed"]).any():
        raise ValueError(
            f"{game.name} has chance after the deal, so it must have no deal_probability"
        )


def _probability(game: Any, record: Any) -> float | None:
    probability: float | None = game.deal_probability(game.engine.table(record))
    return probability

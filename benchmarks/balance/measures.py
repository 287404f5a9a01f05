"""What a balance report measures in each deal, kept by deal so that two runs can be paired."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from pastryzoo.benchmarks.balance.picks import PickCounter, Picks
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.schedule import Schedule
from pastryzoo.benchmarks.stats.intervals import Estimate, Values, rate
from pastryzoo.envs import Game
from pastryzoo.envs.core.kernels import MARGIN

RATES = ("win_rate", "pick_rate", "round_limit_rate")

_TWELFTHS = 12
"""Any share of a win is a whole number of these, which fits a byte."""


class Key(NamedTuple):
    kind: str
    name: str
    measure: str


class Series(NamedTuple):
    """A figure is the sum of its deals' `totals` over the sum of their `counts`."""

    totals: Values
    counts: Values
    is_rate: bool

    @property
    def deals(self) -> int:
        return int(np.count_nonzero(self.counts))

    @property
    def value(self) -> float:
        return float(self.totals.sum() / self.counts.sum())

    @property
    def errors(self) -> Values:
        """What each deal adds to the figure's error."""
        errors: Values = (self.totals - self.value * self.counts) / self.counts.sum()
        return errors

    def estimate(self) -> Estimate:
        if self.is_rate:
            return rate(self.totals, self.counts)
        variance = (self.errors**2).sum()
        margin = float(_student(self.deals, variance).ppf(0.975)) if variance else 0.0
        return Estimate(self.value, self.value - margin, self.value + margin)


def paired_change(before: Series, after: Series) -> tuple[Estimate, float]:
    """The difference of two figures on the same deals, and its two-sided p-value."""
    change = after.value - before.value
    variance = float(((after.errors - before.errors) ** 2).sum())
    if before.is_rate:
        # One made-up deal that changed each way, so that a few alike never look certain.
        variance += before.deals**-2 + after.deals**-2
        errors, limit = stats.norm(scale=math.sqrt(variance)), 1.0
    elif variance:
        errors, limit = _student(min(before.deals, after.deals), variance), math.inf
    else:
        return Estimate(change, change, change), float(change == 0)
    margin = float(errors.ppf(0.975))
    estimate = Estimate(change, max(change - margin, -limit), min(change + margin, limit))
    return estimate, float(2 * errors.sf(abs(change)))


def _student(deals: int, variance: float) -> Any:
    """The distribution of a mean's error, given the sum of its deals' squared `errors`."""
    return stats.t(deals - 1, scale=math.sqrt(variance * deals / (deals - 1)))


class Measures:
    """Forfeited games count for nothing."""

    def __init__(self, game: Game, schedule: Schedule) -> None:
        self._game, self._schedule, self._counter = game, schedule, PickCounter(game)
        self._parts: dict[Key, list[tuple[Values, Values]]] = defaultdict(list)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._parts)

    def add(self, block: Block) -> Block:
        picks = self._counter.count(
            self._schedule.deal_seeds(block.numbers), block.lengths, block.moves
        )
        finished = ~np.isin(block.numbers, [each.game for each in block.forfeits])
        for key, totals, counts in (*self._of_games(block, picks), *self._of_items(block, picks)):
            self._parts[key].append((_compact(totals * finished), _compact(counts * finished)))
        return block

    def series(self, key: Key) -> Series | None:
        """None for what was not measured, or not in enough deals to give an interval."""
        if key not in self._parts:
            return None
        totals, counts = (
            np.concatenate(each, dtype=float) for each in zip(*self._parts[key], strict=True)
        )
        series = Series(totals, counts, key.measure in RATES)
        return series if series.deals >= (1 if series.is_rate else 2) else None

    def _of_games(self, block: Block, picks: Picks) -> Iterator[tuple[Key, Values, Values | int]]:
        seats, ranked = self._game.num_players, np.sort(block.scores, axis=1)
        for seat, wins in enumerate(_in_twelfths(block).T):
            yield Key("seat", str(seat), "win_rate"), wins, _TWELFTHS
        yield Key("game", "", self._counter.length_unit), picks.lengths, 1
        yield Key("game", "", "decisions"), block.lengths, 1
        yield Key("game", "", "round_limit_rate"), block.round_limit, 1
        yield Key("game", "", "score"), ranked.sum(axis=1), seats
        if seats == 1:
            yield Key("game", "", "lead"), self._solo_leads(picks), 1
        else:
            yield Key("game", "", "top_score"), ranked[:, -1], 1
            yield Key("game", "", "winning_margin"), ranked[:, -1] - ranked[:, -2], 1
            yield Key("game", "", "score_spread"), ranked[:, -1] - ranked[:, 0], 1

    def _of_items(self, block: Block, picks: Picks) -> Iterator[tuple[Key, Values, Values | int]]:
        took = picks.picked > 0
        wins = (took * _in_twelfths(block)[..., None]).sum(axis=1)
        picked, takers = picks.picked.sum(axis=1), _TWELFTHS * took.sum(axis=1)
        for item, (kind, name) in enumerate(self._counter.items):
            yield Key(kind, name, "pick_rate"), picked[:, item], picks.offered[:, item]
            yield Key(kind, name, "win_rate"), wins[:, item], takers[:, item]

    def _solo_leads(self, picks: Picks) -> Values:
        """The seat's score less that of the rival whom the rules play."""
        engine, shape = self._game.engine, (len(picks.tables), 1)
        unused, margins = (np.empty(shape, np.int32), np.empty(shape)), np.empty(shape)
        engine.kernels.outcomes(picks.tables, engine.contents, MARGIN, *unused, margins)
        return np.rint(margins[:, 0] * engine.rules.MARGIN_UNIT).astype(np.int64)


def _in_twelfths(block: Block) -> Values:
    twelfths: Values = np.rint(block.win_shares * _TWELFTHS).astype(np.int64)
    return twelfths


def _compact(numbers: Values) -> Values:
    return numbers.astype(np.min_scalar_type(-1 - int(np.abs(numbers.astype(np.int64)).max())))

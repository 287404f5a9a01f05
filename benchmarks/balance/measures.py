"""What a balance report measures in each deal, kept by deal so that two runs can be paired."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pastryzoo.benchmarks.balance.picks import PickCounter, Picks
from pastryzoo.benchmarks.execution.block import Block
from pastryzoo.benchmarks.execution.schedule import Schedule
from pastryzoo.benchmarks.stats.intervals import DealTotals, Values, even_share
from pastryzoo.envs import Game
from pastryzoo.envs.core.kernels import MARGIN

RATES = ("win_rate", "pick_rate", "round_limit_rate")

_TWELFTHS = 12
"""Any share of a win is a whole number of these, which fits a byte."""


class Key(NamedTuple):
    kind: str
    name: str
    measure: str


class Measures:
    """Each figure's totals by deal. Forfeited games are left out."""

    def __init__(self, game: Game, schedule: Schedule) -> None:
        self._game, self._schedule, self._counter = game, schedule, PickCounter(game)
        self._parts: dict[Key, list[tuple[Values, Values]]] = defaultdict(list)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._parts)

    @property
    def bytes_a_game(self) -> int:
        """About what `add` keeps: two figures for each card, each a total and a count."""
        return 4 * len(self._counter.items) + 40

    def add(self, block: Block) -> Block:
        picks = self._counter.count(
            self._schedule.deal_seeds(block.numbers), block.lengths, block.moves
        )
        finished = ~np.isin(block.numbers, [each.game for each in block.forfeits])
        for key, totals, counts in (*self._of_games(block, picks), *self._of_items(block, picks)):
            self._parts[key].append((_compact(totals * finished), _compact(counts * finished)))
        return block

    def totals(self, key: Key) -> DealTotals | None:
        """None for what was not measured, or not in enough deals to give an interval."""
        if key not in self._parts:
            return None
        totals, counts = (
            np.concatenate(each, dtype=float) for each in zip(*self._parts[key], strict=True)
        )
        neutral = even_share(self._game.num_players) if key.measure == "win_rate" else 0.5
        found = DealTotals(totals, counts, key.measure in RATES, neutral)
        return found if found.deals >= (1 if found.is_rate else 2) else None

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
        """The player's score less that of the game's automatic opponent."""
        engine = self._game.engine
        margins = engine.outcomes(picks.tables, MARGIN).returns
        return np.rint(margins[:, 0] * engine.rules.MARGIN_UNIT).astype(np.int64)


def _in_twelfths(block: Block) -> Values:
    twelfths: Values = np.rint(block.win_shares * _TWELFTHS).astype(np.int64)
    return twelfths


def _compact(numbers: Values) -> Values:
    return numbers.astype(np.min_scalar_type(-1 - int(np.abs(numbers.astype(np.int64)).max())))

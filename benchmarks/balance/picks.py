"""Which cards each seat picked, counted by playing recorded games again at compiled speed."""

import functools
from typing import Any, NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from pastryzoo.benchmarks.execution.counting import DEAL, Count, count_games
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Records
from pastryzoo.envs.game import Game

Counts = NDArray[np.int32]


class PickRules(Protocol):
    """A game's part `picks`: a module.

    It numbers the things that can be picked. Its two compiled functions add to one game's
    `offered[number]` and `picked[seat, number]`.
    """

    LENGTH_UNIT: str

    def items(self, game: Any) -> list[tuple[str, str]]:
        """The kind and name of each number. Numbers that share both are added up."""

    def length(self, tables: Records, picked: Counts) -> NDArray[Any]:
        """How long each finished game was, in `LENGTH_UNIT`."""

    def count_move(self, table: Any, action: int, offered: Any, picked: Any) -> None:
        """Called before each move."""

    def count_note(self, table: Any, content: Any, note: Any, offered: Any, picked: Any) -> None:
        """Called for each row of the journal, after the deal or the move that wrote it."""


class Picks(NamedTuple):
    offered: Counts
    """(games, items)"""
    picked: Counts
    """(games, seats, items)"""
    lengths: NDArray[Any]
    tables: Records
    """As the games ended."""


class PickCounter:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._rules = cast(PickRules, game.parts.load("picks"))
        self.length_unit = self._rules.LENGTH_UNIT
        numbered = self._rules.items(game)
        self.items = list(dict.fromkeys(numbered))
        self._item_of = np.array([self.items.index(item) for item in numbered])

    def count(
        self, seeds: NDArray[np.uint64], lengths: NDArray[np.int64], moves: NDArray[np.uint16]
    ) -> Picks:
        """`moves` holds the legal moves of all the games, end to end."""
        engine = self._game.engine
        counts = np.zeros((len(seeds), 1 + engine.num_players, len(self._item_of)), np.int32)
        count = _count_picks(self._rules)  # type: ignore[arg-type]
        tables, _ = count_games(engine, count, seeds, lengths, moves, counts, with_deal=True)
        offered, picked = counts[:, 0], counts[:, 1:]
        length = self._rules.length(tables, picked)
        return Picks(self._by_item(offered), self._by_item(picked), length, tables)

    def _by_item(self, counts: Counts) -> Counts:
        merged = np.zeros((*counts.shape[:-1], len(self.items)), np.int32)
        for number, item in enumerate(self._item_of):
            merged[..., item] += counts[..., number]
        return merged


@functools.cache
def _count_picks(rules: PickRules) -> Count:
    @compiled
    def count(before: Any, action: int, after: Any, content: Any, counts: Any) -> None:
        offered, picked = counts[0], counts[1:]
        if action != DEAL:
            rules.count_move(before, action, offered, picked)
        for line in range(content.journal.count):
            rules.count_note(after, content, content.journal.notes[line], offered, picked)

    return count

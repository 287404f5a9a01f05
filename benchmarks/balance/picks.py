"""Which cards each seat picked, counted by playing recorded games again at compiled speed."""

from typing import Any, NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from pastryzoo.benchmarks.balance.counting import tally_kernel
from pastryzoo.envs.core.records import Records, duplicate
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
        engine, numbers = self._game.engine, len(self._item_of)
        contents = duplicate(engine.contents)
        contents["journal"]["is_on"] = True
        tables = np.empty(len(seeds), engine.table.dtype)
        offered = np.zeros((len(seeds), numbers), np.int32)
        picked = np.zeros((len(seeds), engine.num_players, numbers), np.int32)
        tally = tally_kernel(engine.rules, self._rules)  # type: ignore[arg-type]
        tally(tables, contents, seeds, lengths, moves, offered, picked)
        length = self._rules.length(tables, picked)
        return Picks(self._by_item(offered), self._by_item(picked), length, tables)

    def _by_item(self, counts: Counts) -> Counts:
        merged = np.zeros((*counts.shape[:-1], len(self.items)), np.int32)
        for number, item in enumerate(self._item_of):
            merged[..., item] += counts[..., number]
        return merged

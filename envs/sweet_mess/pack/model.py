"""A whole pack, and the checks that files and dictionaries both pass to become one."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pastryzoo.envs.sweet_mess.model.vocabulary import LEVELS, MAX_LEVEL_CARDS, MIN_LEVEL_RECIPES
from pastryzoo.envs.sweet_mess.pack.board import read_board, write_board
from pastryzoo.envs.sweet_mess.pack.cards import CARD_LISTS, CardList, Row, read_cards, write_cards
from pastryzoo.envs.sweet_mess.pack.entries import MISSING, Entry
from pastryzoo.envs.sweet_mess.pack.mistakes import Mistakes
from pastryzoo.envs.sweet_mess.pack.values import (
    BenchBenefit,
    Board,
    BoardEffect,
    BotCard,
    Chef,
    Event,
    Recipe,
    Tool,
    event_text,
    reward_text,
)

# The rest of the game imports these from here.
__all__ = ["Board", "BoardEffect", "Event", "Pack", "Recipe", "event_text", "reward_text"]

# Where a card list came from, and its rows: None if a mistake kept them from being read.
CardRows = tuple[str, Sequence[Row] | None]


@dataclass(frozen=True)
class Pack:
    """Cards are in the order of their files, with one entry for each copy.

    The constructor checks nothing: get a valid pack from `read_pack` or `from_dict`.
    """

    board: Board
    recipes: tuple[Recipe, ...]
    events: tuple[Event, ...]
    tools: tuple[Tool, ...]
    chefs: tuple[Chef, ...]
    bench_benefits: tuple[BenchBenefit, ...]
    bot_cards: tuple[BotCard, ...]

    @cached_property
    def hash(self) -> str:
        """Sixteen hex digits that identify the content, whatever the letter case of its names."""
        content = json.dumps(self.to_dict(), sort_keys=True, ensure_ascii=False)
        return hashlib.sha256(content.casefold().encode()).hexdigest()[:16]

    def to_dict(self) -> dict[str, Any]:
        """The content, ready for JSON, in the keys and words of the pack's files."""
        lists = {cards.name: write_cards(cards, getattr(self, cards.name)) for cards in CARD_LISTS}
        return {"board": write_board(self.board), **lists}

    @staticmethod
    def from_dict(data: object) -> "Pack":
        """The reverse of `to_dict`. Checks all that `read_pack` does, and raises `PackError`."""
        mistakes = Mistakes()
        keys = ["board", *(cards.name for cards in CARD_LISTS)]
        parts = Entry(data, "pack", mistakes).table(keys)
        rows = {cards.name: _rows_of(cards, parts[cards.name]) for cards in CARD_LISTS}
        return assemble(parts["board"], rows, mistakes)


def assemble(board_entry: Entry, card_rows: Mapping[str, CardRows], mistakes: Mistakes) -> Pack:
    """The pack, or a `PackError` with the mistakes noted so far and all that are found here."""
    cards = {}
    for card_list in CARD_LISTS:
        place, rows = card_rows[card_list.name]
        found = None if rows is None else read_cards(card_list, place, rows, mistakes)
        if found is not None:
            cards[card_list.name] = found
    if "recipes" in cards:
        _check_decks(cards["recipes"], cards.get("events", []), card_rows["recipes"][0], mistakes)
    board = read_board(board_entry, [chef["favourite"] for chef in cards.get("chefs", [])])
    mistakes.raise_any()
    lists = {
        card_list.name: tuple(card_list.card(**fields) for fields in cards[card_list.name])
        for card_list in CARD_LISTS
    }
    return Pack(board, **lists)


def _check_decks(
    recipes: list[dict[str, Any]], events: list[dict[str, Any]], place: str, mistakes: Mistakes
) -> None:
    recipe_levels = [recipe["level"] for recipe in recipes]
    event_levels = [event["level"] for event in events]
    for level in LEVELS:
        count = recipe_levels.count(level)
        # A recipe whose level could not be read may belong here.
        if count + recipe_levels.count(None) < MIN_LEVEL_RECIPES:
            mistakes.add(
                place, f"level {level} needs at least {MIN_LEVEL_RECIPES} recipes, not {count}"
            )
        deck = count + event_levels.count(level)
        if deck > MAX_LEVEL_CARDS:
            mistakes.add(
                place,
                f"level {level} has {deck} cards with its events; the limit is {MAX_LEVEL_CARDS}",
            )


def _rows_of(card_list: CardList, entry: Entry) -> CardRows:
    rows = []
    for card in entry.items(0, card_list.most, "cards"):  # `read_cards` reports too few
        cells = card.table(list(card_list.columns)).items()
        given = {heading: cell.value for heading, cell in cells if cell.value is not MISSING}
        rows.append(Row(card.place, given))
    return entry.place, rows if isinstance(entry.value, list | tuple) else None

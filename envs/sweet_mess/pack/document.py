"""Putting a pack together from its parts. Files and dictionaries both pass through here."""

from collections.abc import Mapping, Sequence
from typing import Any

from pastryzoo.envs.sweet_mess.model.vocabulary import LEVELS, MAX_LEVEL_CARDS, MIN_LEVEL_RECIPES
from pastryzoo.envs.sweet_mess.pack.board import read_board, write_board
from pastryzoo.envs.sweet_mess.pack.cards import CARD_LISTS, CardList, Row, read_cards, write_cards
from pastryzoo.envs.sweet_mess.pack.entries import MISSING, Entry
from pastryzoo.envs.sweet_mess.pack.mistakes import Mistakes
from pastryzoo.envs.sweet_mess.pack.model import Pack

# Where a card list came from, and its rows: None if a mistake kept them from being read.
Sheet = tuple[str, Sequence[Row] | None]


def assemble(board_entry: Entry, sheets: Mapping[str, Sheet], mistakes: Mistakes) -> Pack:
    """The pack, or a `PackError` with the mistakes noted so far and all that are found here."""
    cards = {}
    for card_list in CARD_LISTS:
        place, rows = sheets[card_list.name]
        found = None if rows is None else read_cards(card_list, place, rows, mistakes)
        if found is not None:
            cards[card_list.name] = found
    if "recipes" in cards:
        _check_decks(cards["recipes"], cards.get("events", []), sheets["recipes"][0], mistakes)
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


def to_document(pack: Pack) -> dict[str, Any]:
    lists = {
        card_list.name: write_cards(card_list, getattr(pack, card_list.name))
        for card_list in CARD_LISTS
    }
    return {"board": write_board(pack.board), **lists}


def from_document(data: object) -> Pack:
    mistakes = Mistakes()
    parts = Entry(data, "pack", mistakes).table(["board", *(cards.name for cards in CARD_LISTS)])
    sheets = {cards.name: _sheet(cards, parts[cards.name]) for cards in CARD_LISTS}
    return assemble(parts["board"], sheets, mistakes)


def _sheet(card_list: CardList, entry: Entry) -> Sheet:
    rows = []
    for card in entry.items(0, card_list.most, "cards"):  # `read_cards` reports too few
        cells = card.table(list(card_list.columns)).items()
        given = {heading: cell.value for heading, cell in cells if cell.value is not MISSING}
        rows.append(Row(card.place, given))
    return entry.place, rows if isinstance(entry.value, list | tuple) else None

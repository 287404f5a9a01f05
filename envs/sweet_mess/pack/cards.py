"""The card lists of a pack: their columns, and parsing rows of cells into cards."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from pastryzoo.envs.sweet_mess.model import vocabulary
from pastryzoo.envs.sweet_mess.pack import grammar, values
from pastryzoo.envs.sweet_mess.pack.mistakes import Mistakes
from pastryzoo.envs.sweet_mess.pack.spelling import cell_text, parse_name, parse_number

COPIES = "copies"  # the one optional column, allowed in every list


class Column(NamedTuple):
    parse: Callable[[str], Any]
    write: Callable[[Any], object] = lambda value: value


class CardList(NamedTuple):
    name: str  # the field of `Pack`
    card: Callable[..., Any]
    columns: dict[str, Column]  # named as the card's fields
    fewest: int
    most: int

    @property
    def file(self) -> str:
        return f"{self.name}.csv"


class Row(NamedTuple):
    place: str  # for messages: "recipes.csv, row 3"
    cells: Mapping[str, object]  # lacks a column whose absence has been reported already


NAME = Column(parse_name)
LEVEL = Column(grammar.parse_level)
EFFECT = Column(grammar.parse_effect, str)
REWARD = Column(grammar.parse_reward, values.reward_text)
# The two lists that make up the decks are counted together, level by level, in `model`.
BOTH_DECKS = len(vocabulary.LEVELS) * vocabulary.MAX_LEVEL_CARDS

CARD_LISTS = (
    CardList(
        "recipes",
        values.Recipe,
        {
            "name": NAME,
            "level": LEVEL,
            "cost": Column(grammar.parse_cost, str),
            "points": Column(lambda text: parse_number(text, 0, vocabulary.MAX_POINTS)),
            "icons": Column(grammar.parse_icons, " + ".join),
            "bonus": REWARD,
        },
        0,
        BOTH_DECKS,
    ),
    CardList(
        "events",
        values.Event,
        {"name": NAME, "level": LEVEL, "effects": Column(grammar.parse_event, values.event_text)},
        0,
        BOTH_DECKS,
    ),
    CardList(
        "tools",
        values.Tool,
        {"name": NAME, "first": EFFECT, "second": EFFECT},
        vocabulary.MIN_TOOLS,
        vocabulary.MAX_TOOLS,
    ),
    CardList(
        "chefs",
        values.Chef,
        {"name": NAME, "favourite": Column(grammar.parse_basic)},
        vocabulary.MIN_CHEFS,
        vocabulary.MAX_CHEFS,
    ),
    CardList(
        "bench_benefits",
        values.BenchBenefit,
        {"front": Column(grammar.parse_two_basics, " + ".join), "reward": REWARD},
        vocabulary.MIN_BENCH_BENEFITS,
        vocabulary.MAX_BENCH_BENEFITS,
    ),
    CardList(
        "bot_cards",
        values.BotCard,
        {
            "name": NAME,
            "bowls": Column(grammar.parse_line),
            "leftovers": Column(grammar.parse_optional_side),
            "recipe": Column(
                grammar.parse_optional_level, lambda level: level and f"level {level}"
            ),
        },
        vocabulary.MIN_BOT_CARDS,
        vocabulary.MAX_BOT_CARDS,
    ),
)


def read_cards(
    card_list: CardList, place: str, rows: Sequence[Row], mistakes: Mistakes
) -> list[dict[str, Any]] | None:
    """The fields of each card, with None for a cell that is wrong. None if there are too many."""
    if len(rows) > card_list.most:
        mistakes.add(place, f"more than {card_list.most} cards, which is the limit")
        return None
    # Levels, icons and rewards repeat from row to row.
    parsers = {heading: cache(column.parse) for heading, column in card_list.columns.items()}
    cards = []
    for row in rows:
        fields = {
            heading: _read_cell(row, heading, parse, mistakes) for heading, parse in parsers.items()
        }
        if fields.get("level") == 1 and fields.get("bonus") == ():
            mistakes.add(f"{row.place}, column bonus", "a level 1 recipe needs a completion bonus")
        copies = _read_cell(
            row, COPIES, lambda text: parse_number(text or "1", 0, card_list.most), mistakes
        )
        cards += [fields] * (1 if copies is None else copies)
    if not card_list.fewest <= len(cards) <= card_list.most:
        mistakes.add(
            place, f"expected {card_list.fewest} to {card_list.most} cards, not {len(cards)}"
        )
    return cards


def _read_cell(row: Row, heading: str, parse: Callable[[str], Any], mistakes: Mistakes) -> Any:
    if heading not in row.cells:
        return None
    return mistakes.attempt(
        f"{row.place}, column {heading}", lambda cell: parse(cell_text(cell)), row.cells[heading]
    )


def write_cards(card_list: CardList, cards: Sequence[object]) -> list[dict[str, object]]:
    columns = card_list.columns.items()
    return [
        {heading: column.write(getattr(card, heading)) for heading, column in columns}
        for card in cards
    ]

"""A pack as plain text, so that its author can see what was read."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.cells import cell_len

from pastryzoo.envs.sweet_mess.model.vocabulary import LEVELS
from pastryzoo.envs.sweet_mess.pack.cards import CARD_LISTS
from pastryzoo.envs.sweet_mess.pack.model import Pack
from pastryzoo.envs.sweet_mess.pack.reader import BOARD_FILE


def describe(pack: Pack) -> str:
    """Every card and board value, and then the totals and the hash."""
    document = pack.to_dict()
    lines = [BOARD_FILE, *_board_lines(document["board"])]
    for card_list in CARD_LISTS:
        cards = [
            ["-" if cell is None else str(cell) for cell in card.values()]
            for card in document[card_list.name]
        ]
        lines += ["", card_list.file, *_aligned([list(card_list.columns), *cards])]
    lines.append("")
    for level in LEVELS:
        recipes = sum(recipe.level == level for recipe in pack.recipes)
        events = sum(event.level == level for event in pack.events)
        lines.append(
            f"level {level} cards: {recipes + events} (recipes {recipes}, events {events})"
        )
    lines += [
        f"tools: {len(pack.tools)}",
        f"chefs: {len(pack.chefs)}",
        f"bench benefits: {len(pack.bench_benefits)}",
        f"bot cards: {len(pack.bot_cards)}",
        f"hash: {pack.hash}",
    ]
    return "\n".join(lines)


def _board_lines(table: Mapping[str, Any], indent: str = "  ") -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield f"{indent}{key}"
            yield from _board_lines(value, indent + "  ")
        else:
            items = value if isinstance(value, list) else [value]
            yield f"{indent}{key}: {', '.join(map(str, items))}"


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, widths, strict=True)
        yield "".join(f"  {cell}{' ' * (width - cell_len(cell))}" for cell, width in cells).rstrip()

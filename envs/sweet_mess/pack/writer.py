"""Writing a pack out: as files, which never overwrite any, or as a listing for its author."""

import csv
import io
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from pastryzoo.envs.sweet_mess.model.vocabulary import LEVELS
from pastryzoo.envs.sweet_mess.pack.cards import CARD_LISTS
from pastryzoo.envs.sweet_mess.pack.csv_rows import escape_formula
from pastryzoo.envs.sweet_mess.pack.model import Pack
from pastryzoo.envs.sweet_mess.pack.reader import BOARD_FILE, HOUSE_FOLDER


def copy_house(folder: str | os.PathLike[str]) -> None:
    """Put the files of `house`, comments and all, in a new or empty folder."""
    names = [BOARD_FILE, *(card_list.file for card_list in CARD_LISTS)]
    _create(folder, {name: (HOUSE_FOLDER / name).read_bytes() for name in names})


def write_pack(pack: Pack, folder: str | os.PathLike[str]) -> None:
    """Put files that read back as `pack` in a new or empty folder."""
    document = pack.to_dict()
    files = {BOARD_FILE: _toml(document["board"]).encode()}
    for card_list in CARD_LISTS:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(card_list.columns)
        for card in document[card_list.name]:
            writer.writerow(
                escape_formula(cell) if isinstance(cell, str) else cell for cell in card.values()
            )
        # Without a byte-order mark, Excel garbles accents.
        files[card_list.file] = text.getvalue().encode("utf-8-sig")
    _create(folder, files)


def _toml(table: Mapping[str, Any], path: str = "") -> str:
    # A board holds only whole numbers, plain words and lists of them, which TOML spells as JSON.
    tables = {key: value for key, value in table.items() if isinstance(value, dict)}
    text = "".join(f"{key} = {json.dumps(table[key])}\n" for key in table if key not in tables)
    if path and text:
        text = f"\n[{path}]\n{text}"
    return text + "".join(_toml(tables[key], f"{path}.{key}".lstrip(".")) for key in tables)


def _create(folder: str | os.PathLike[str], files: Mapping[str, bytes]) -> None:
    target = Path(os.path.expanduser(folder))
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise FileExistsError(f"{str(target)!r} already exists; name a new or empty folder")
    target.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with (target / name).open("xb") as file:
            file.write(content)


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

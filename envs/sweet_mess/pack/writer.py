"""Writing a pack's files. Nothing that exists is ever overwritten."""

import csv
import io
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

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

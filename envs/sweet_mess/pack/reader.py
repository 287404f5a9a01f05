"""Reading a pack from its folder."""

import os
import re
from functools import cache, partial
from pathlib import Path
from typing import Any

from pastryzoo.envs.sweet_mess.pack.cards import CARD_LISTS
from pastryzoo.envs.sweet_mess.pack.csv_rows import read_rows
from pastryzoo.envs.sweet_mess.pack.entries import MISSING, Entry
from pastryzoo.envs.sweet_mess.pack.mistakes import Mistakes, PackError, nearest, quoted
from pastryzoo.envs.sweet_mess.pack.model import CardRows, Pack, assemble
from pastryzoo.envs.sweet_mess.pack.spelling import INVISIBLE, fold_key
from pastryzoo.envs.util.limits import CONFIG_BYTES, CSV_BYTES, Limit
from pastryzoo.envs.util.text import parse_toml, read_text

HOUSE = "house"
HOUSE_FOLDER = Path(__file__).with_name(HOUSE)
BOARD_FILE = "board.toml"
# Left round text that was copied from a web page or a chat.
CODE_FENCE = re.compile(r"^```[a-zA-Z]* *$", re.MULTILINE)
# Editors curl quotes and paste odd spaces. No value of a board is free text, so none is harmed.
PLAIN_PUNCTUATION = str.maketrans("“”„‘’\N{NO-BREAK SPACE}", '"""\'\' ')


def read_pack(source: str | os.PathLike[str] = HOUSE, *, name_folder: bool = False) -> Pack:
    """The built-in pack for "house", or else the pack in that folder, read afresh.

    Raises `PackError` with every mistake; `name_folder` puts the folder before each one's file.
    A folder that is itself called house is "./house".
    """
    if source == HOUSE:
        return _house()
    if not isinstance(source, str | os.PathLike) or source == "":
        raise PackError(f"a pack is {HOUSE!r} or a folder, not {source!r}")
    return _read_folder(Path(os.path.expanduser(source)), name_folder)


@cache
def _house() -> Pack:
    return _read_folder(HOUSE_FOLDER)


def _read_folder(folder: Path, name_folder: bool = False) -> Pack:
    try:
        present = sorted(folder.iterdir())
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise PackError(
            f"cannot read the pack {str(folder)!r}: {cause}; a pack is {HOUSE!r} or a folder"
        ) from error
    mistakes = Mistakes(os.path.join(folder, "") if name_folder else "")
    rows: dict[str, CardRows] = {}
    for card_list in CARD_LISTS:
        file = card_list.file
        text = mistakes.attempt(file, partial(_read_file, file, CSV_BYTES), present)
        rows[card_list.name] = file, None if text is None else read_rows(text, card_list, mistakes)
    board = mistakes.attempt(BOARD_FILE, _read_board_file, present)
    board_entry = Entry(MISSING if board is None else board, BOARD_FILE, mistakes)
    return assemble(board_entry, rows, mistakes)


def _read_board_file(present: list[Path]) -> dict[str, Any]:
    text = _read_file(BOARD_FILE, CONFIG_BYTES, present)
    return parse_toml(text.translate(INVISIBLE).translate(PLAIN_PUNCTUATION))


def _read_file(name: str, limit: Limit, present: list[Path]) -> str:
    path = _find_file(name, present)
    if path.parent == HOUSE_FOLDER:  # spares most programs the 0.2 s that chardet needs to start
        return path.read_text(encoding="utf-8")
    try:
        if not path.is_file():  # A pipe would wait for ever.
            raise PackError("not a regular file")
        return CODE_FENCE.sub("", read_text(path, limit))
    except OSError as error:
        raise PackError(f"cannot be read: {error.strerror}") from error


def _find_file(name: str, present: list[Path]) -> Path:
    """The file called `name`, in any letter case and with spaces or hyphens for underscores."""
    found = [path for path in present if fold_key(path.name) == name]
    if len(found) > 1:
        names = " and ".join(quoted(path.name) for path in found)
        raise PackError(f"both {names} could be this file; keep one")
    if not found:
        similar = nearest(name, [path.name for path in present], cutoff=0.75)
        hint = f"; is it {quoted(similar)}?" if similar else ""
        raise PackError(f"the file is missing{hint}")
    return found[0]

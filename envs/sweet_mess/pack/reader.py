"""Reading a pack from its folder."""

import os
from functools import cache, partial
from pathlib import Path

from pastryzoo.envs.sweet_mess.model.vocabulary import MAX_BOARD_BYTES, MAX_SHEET_BYTES
from pastryzoo.envs.sweet_mess.pack.cards import CARD_LISTS
from pastryzoo.envs.sweet_mess.pack.csv_rows import read_sheet
from pastryzoo.envs.sweet_mess.pack.document import Sheet, assemble
from pastryzoo.envs.sweet_mess.pack.entries import MISSING, Entry
from pastryzoo.envs.sweet_mess.pack.files import find_file, parse_toml, read_text
from pastryzoo.envs.sweet_mess.pack.mistakes import Mistakes, PackError
from pastryzoo.envs.sweet_mess.pack.model import Pack

__all__ = ["BOARD_FILE", "HOUSE", "HOUSE_FOLDER", "PackError", "read_pack"]

HOUSE = "house"
HOUSE_FOLDER = Path(__file__).with_name(HOUSE)
BOARD_FILE = "board.toml"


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

    def text_of(name: str, most_bytes: int) -> str:
        return read_text(find_file(name, present), most_bytes)

    sheets: dict[str, Sheet] = {}
    for card_list in CARD_LISTS:
        file = card_list.file
        text = mistakes.attempt(file, partial(text_of, file), MAX_SHEET_BYTES)
        rows = None if text is None else read_sheet(text, card_list, file, mistakes)
        sheets[card_list.name] = file, rows
    board = mistakes.attempt(
        BOARD_FILE, lambda name: parse_toml(text_of(name, MAX_BOARD_BYTES)), BOARD_FILE
    )
    board_entry = Entry(MISSING if board is None else board, BOARD_FILE, mistakes)
    return assemble(board_entry, sheets, mistakes)

"""Finding and decoding the files of a pack, whichever program saved them."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from pastryzoo.envs.sweet_mess.model.vocabulary import MAX_BOARD_LINE_LENGTH
from pastryzoo.envs.sweet_mess.pack.mistakes import PackError, nearest, quoted
from pastryzoo.envs.sweet_mess.pack.spelling import INVISIBLE, fold_key

# UTF-32 comes first, since its little-endian mark begins like that of UTF-16.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Left round text that was copied from a web page or a chat.
CODE_FENCE = re.compile(r"^```[a-zA-Z]* *$", re.MULTILINE)


def find_file(name: str, present: list[Path]) -> Path:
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


def read_text(path: Path, most_bytes: int) -> str:
    """The file's text, with every line ending as a line feed."""
    try:
        if not path.is_file():  # reading a pipe could block for ever
            raise PackError("not a regular file")
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise PackError(f"cannot be read: {error.strerror}") from error
    if len(data) > most_bytes:
        raise PackError(f"larger than the limit of {most_bytes:,} bytes")
    if data.startswith(WORKBOOK_SIGNATURES):
        raise PackError("a spreadsheet workbook, not text; save it as CSV")
    # Old Windows programs end a file with Ctrl-Z.
    text = _decode(data).rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return CODE_FENCE.sub("", text)


def _decode(data: bytes) -> str:
    encodings = [encoding for mark, encoding in BYTE_ORDER_MARKS if data.startswith(mark)][:1]
    if not encodings and data.count(0) > len(data) // 8:
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    for encoding in encodings or ("utf-8", "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise PackError("not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")


def parse_toml(text: str) -> dict[str, Any]:
    for number, line in enumerate(text.split("\n"), 1):
        # The TOML parser's time and memory grow with the square of a dotted key's length.
        if len(line) > MAX_BOARD_LINE_LENGTH:
            raise PackError(f"line {number} is over {MAX_BOARD_LINE_LENGTH:,} characters long")
    # Editors curl quotes and paste odd spaces. No value here is free text, so none is harmed.
    plain = str.maketrans("“”„‘’\N{NO-BREAK SPACE}", '"""\'\' ')
    try:
        return tomllib.loads(text.translate(INVISIBLE).translate(plain))
    except tomllib.TOMLDecodeError as error:
        raise PackError(f"not valid TOML: {error}") from error
    except RecursionError as error:
        raise PackError("not valid TOML: the brackets are nested too deeply") from error

"""Reading users' text files, whichever program saved them."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from pastryzoo.envs.util.files import read_bytes
from pastryzoo.envs.util.limits import CONFIG_BYTES, KEY_PARTS, Limit

# With Windows-1252 as the only code page, chardet has none to guess between.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_KEY_PART = r"""\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*"""


def read_text(path: Path, limit: Limit) -> str:
    """The file's text, with line feeds. A ValueError leaves naming the file to the caller."""
    import chardet  # slow to import, and most runs read no file

    data = read_bytes(path, limit)
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise ValueError("a spreadsheet workbook, not text; save it as CSV")
    # Old Windows programs end a file with Ctrl-Z, which is no part of the text.
    found = chardet.detect(data.rstrip(b"\x1a"), max_bytes=limit.most, include_encodings=_ENCODINGS)
    if found["encoding"] is not None:
        with suppress(UnicodeDecodeError):
            return re.sub("\r\n?", "\n", data.decode(found["encoding"]).rstrip("\x1a"))
    raise ValueError("not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")


def parse_toml(text: str) -> dict[str, Any]:
    # The parser's time and memory grow with the square of a dotted key's length.
    if re.search(f"(?:{_KEY_PART}){{{KEY_PARTS.most}}}", text):
        raise ValueError(f"not valid TOML: a dotted key has more than {KEY_PARTS.most} parts")
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise ValueError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise ValueError("not valid TOML: the brackets are nested too deeply") from None


def read_toml(path: Path) -> dict[str, Any]:
    """The file's tables. Raises a ValueError that names the file, or an OSError."""
    try:
        return parse_toml(read_text(path, CONFIG_BYTES))
    except ValueError as error:
        raise ValueError(f"{path} is {error}") from None

"""Sweet Mess's content packs as plain dictionaries, for programs that make or change them."""

import os
from typing import Any

from pastryzoo.envs.sweet_mess.pack import reader, writer
from pastryzoo.envs.sweet_mess.pack.model import Pack

__all__ = ["read_pack", "write_pack"]


def read_pack(source: str | os.PathLike[str]) -> dict[str, Any]:
    """The content of "house" or of a pack's folder, ready for JSON, in the words of its files."""
    return reader.read_pack(source).to_dict()


def write_pack(pack: dict[str, Any], folder: str | os.PathLike[str]) -> None:
    """Check such a dictionary, and write it as files in a new or empty folder."""
    writer.write_pack(Pack.from_dict(pack), folder)

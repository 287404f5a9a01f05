"""Sweet Mess's content packs as plain dictionaries, for programs that make or change them."""

import os
from typing import Any

from pastryzoo.envs.sweet_mess.pack import reader, writer
from pastryzoo.envs.sweet_mess.pack.model import Pack

__all__ = ["read_pack", "write_pack"]


def read_pack(source: str | os.PathLike[str]) -> dict[str, Any]:
    """A pack's content, ready for JSON, with the keys that its files use.

    :param source: "house", or a pack's folder.
    """
    return reader.read_pack(source).to_dict()


def write_pack(pack: dict[str, Any], folder: str | os.PathLike[str]) -> None:
    """Check a pack's content, and write it as files.

    :param pack: A dictionary such as `read_pack` gives.
    :param folder: A new or empty folder.
    """
    writer.write_pack(Pack.from_dict(pack), folder)

"""Input that is far too large is refused quickly, and in little memory."""

import os
import shutil

from tests.support.capped import refusals

SETUP = """
import chardet
from pathlib import Path
from pastryzoo.envs.packs import read_pack, write_pack
from pastryzoo.envs.util.text import read_toml
crowded = read_pack("house")
crowded["board"] |= dict.fromkeys(map("key_{}".format, range(1_000_000)), 0)
"""


def gigabyte(path):
    with path.open("wb") as file:
        file.truncate(2**30)


FILES = [
    ("larger than the limit of", gigabyte),
    ("not a regular file", os.mkfifo),
    ("not a regular file", lambda path: path.symlink_to("/dev/zero")),
]
TOML_FILES = [
    ("nested too deeply", lambda path: path.write_text("a = " + "[\n" * 40_000)),
    ("nested too deeply", lambda path: path.write_text("a = " + "{a=" * 30_000)),
    ("more than 32 parts", lambda path: path.write_text("a." * 45_000 + "a = 1")),
    ("more than 32 parts", lambda path: path.write_text("[" + "'a' . \"b\"." * 9000 + "a]")),
]


def test_huge_nested_and_endless_input_is_refused_under_a_memory_cap(folder, tmp_path):
    causes = {"write_pack(crowded, 'new')": "1,000,012 keys; expected only format"}
    for name, makers in (("chefs.csv", FILES), ("board.toml", FILES + TOML_FILES)):
        for cause, make in makers:
            copy = shutil.copytree(folder, tmp_path / str(len(causes)))
            (copy / name).unlink()
            make(copy / name)
            causes[f"read_pack({str(copy)!r})"] = cause
            if name == "board.toml" and cause != "not a regular file":
                causes[f"read_toml(Path({str(copy / name)!r}))"] = cause
    causes["read_toml(Path('/dev/zero'))"] = "larger than the limit of"
    messages = refusals(SETUP, *causes, cwd=tmp_path)
    for cause, message in zip(causes.values(), messages, strict=True):
        assert cause in message

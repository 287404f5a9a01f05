import os
import re

import pytest

from pastryzoo.envs.util.limits import CSV_BYTES
from pastryzoo.envs.util.text import read_text, read_toml

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


# Short texts with few accents are those that a statistical detector gets wrong.
@pytest.mark.parametrize("name", ["plain", "é", "Zoë", "ÅÄÖ", "Œuf’s ½", "Ã", "5 €", "a\xa0b"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_texts_read_the_same_in_every_encoding(tmp_path, encoding, name):
    path = tmp_path / "file"
    for text in (f"name,favourite\n{name},candy\n", f"favourite,name\ncandy,{name}"):
        path.write_text(text, encoding=encoding, newline="\r\n")
        assert read_text(path, CSV_BYTES) == text
    path.write_text(f"game = '{name}'", encoding=encoding)
    assert read_toml(path) == {"game": name}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_closing_ctrl_z_is_dropped(tmp_path, encoding):
    (tmp_path / "file").write_text("name,level,effects\n\x1a", encoding=encoding)
    assert read_text(tmp_path / "file", CSV_BYTES) == "name,level,effects\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_counts(tmp_path, encoding):
    text = "Jam Tart,candy\n" * 60_000 + "Crème,jelly\n"
    (tmp_path / "file").write_text(text, encoding=encoding)
    assert read_text(tmp_path / "file", CSV_BYTES)[-12:] == "Crème,jelly\n"


def test_an_empty_file_is_an_empty_table(tmp_path):
    (tmp_path / "file").touch()
    assert read_toml(tmp_path / "file") == {}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"steps = ", "not valid TOML: Invalid value"),
        (b"steps = " + b"9" * 5000, "not valid TOML"),
        (b"\x81\x8d = 1", "not text in UTF-8"),
    ],
    ids=["syntax", "long number", "binary"],
)
def test_a_bad_toml_file_is_named(tmp_path, content, cause):
    path = tmp_path / "run.toml"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=re.escape(f"{path} is {cause}")):
        read_toml(path)


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="no such paths here")
def test_a_config_may_come_through_a_pipe():
    """As a shell passes `--config <(...)`."""
    reading, writing = os.pipe()
    os.write(writing, b"steps = 5")
    os.close(writing)
    assert read_toml(f"/dev/fd/{reading}") == {"steps": 5}
    os.close(reading)

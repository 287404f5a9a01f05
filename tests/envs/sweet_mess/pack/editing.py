"""Changing a pack's files in tests."""

import csv
import io

import pytest

from pastryzoo.envs.sweet_mess.pack.reader import PackError, read_pack


def replace(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8"))))


def save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def set_cell(path, row, heading, text, **saving):
    """Rows count from 1 at the header, as in the messages."""
    rows = rows_of(path)
    rows[row - 1][rows[0].index(heading)] = text
    save(path, rows, **saving)


def mistakes_in(source):
    with pytest.raises(PackError) as caught:
        read_pack(source)
    return list(caught.value.mistakes)

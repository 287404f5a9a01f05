"""A pack reads the same however it was saved."""

import csv

import pytest

from pastryzoo.envs.sweet_mess.pack.reader import read_pack
from tests.envs.sweet_mess.pack.editing import mistakes_in, replace, rows_of, save, set_cell

HOUSE = read_pack("house")
ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def each_cell(change):
    return lambda rows: [list(map(change, row)) for row in rows]


def decimals(suffix):
    return each_cell(lambda cell: cell + suffix if cell.isdigit() else cell)


LAYOUTS = {
    "as it is": lambda rows: rows,
    "stray spaces": each_cell(lambda cell: f" \xa0{cell.replace(' ', '  ')}\u200b "),
    "blank rows": lambda rows: [line for row in rows for line in ([], [" "] * len(row), row)],
    "a title": lambda rows: [["My pack; name, level"], ["Name", "Autumn"], [], *rows],
    "a separator line": lambda rows: [["sep=;"], *rows],
    "reordered columns": lambda rows: [row[::-1] for row in rows],
    "extra columns": lambda rows: [["", *row, "notes", ""] for row in rows],
    "a note beside": lambda rows: [[*row, "notes"] for row in [*rows, [""] * len(rows[0])]],
    "comments": lambda rows: [*rows[:2], ["# to do"], *rows[2:]],
    "the header again": lambda rows: [*rows[:2], rows[0], *rows[2:]],
    "a row of sums": lambda rows: [*rows, ["Total:", "72"]],
    "a code fence": lambda rows: [["```csv"], *rows, ["```"]],
    "short rows": lambda rows: [row if row[-1] else row[:-1] for row in rows],
    "other headings": lambda rows: [[cell.title() + ":" for cell in rows[0]], *rows[1:]],
    "3.0": decimals(".0"),
    "3,0": decimals(",0"),
    "3.00E+00": decimals(".00E+00"),
}


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(folder, layout, delimiter):
    for path in folder.glob("*.csv"):
        save(path, LAYOUTS[layout](rows_of(path)), delimiter=delimiter)
    assert read_pack(folder) == HOUSE


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encodings_and_line_ends(folder, encoding, newline):
    for path in folder.iterdir():
        path.write_text(path.read_text(), encoding=encoding, newline=newline)
    assert read_pack(folder) == HOUSE


def test_upper_case_changes_names_but_not_the_hash(folder):
    for path in list(folder.iterdir()):
        path.write_text(path.read_text().upper())
        path.rename(path.with_name(path.name.upper().replace("_", " ")))
    pack = read_pack(folder)
    assert pack.chefs[0].name == HOUSE.chefs[0].name.upper()
    assert pack.hash == HOUSE.hash


def test_a_code_fence_round_the_board(folder):
    path = folder / "board.toml"
    path.write_text(f"```toml\n{path.read_text()}```\n")
    assert read_pack(folder) == HOUSE


def test_spaces_round_quoted_cells(folder):
    path = folder / "recipes.csv"
    save(path, rows_of(path), quoting=csv.QUOTE_ALL)
    path.write_text(path.read_text().replace('","', '" , "').replace('"\n', '" \n'))
    assert read_pack(folder) == HOUSE


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("golden = 28", "Golden\xa0= 28.0"),
        ("golden = 28", 'golden = "28,0"'),
        ('slot_3 = "jar"', '"Slot 3" = “Jar”'),
        ('centre = "leftovers + prepare"', 'center = "prepare, leftovers"'),
        ('"candy / jelly",\n    "candy / cream"', '"cream, candy", "jelly and candy"'),
        ("cake = [10, 8, 7, 6, 5, 4]", "cake = [4, 5, 6, 7, 8, 10]"),
    ],
)
def test_ways_to_write_the_board(folder, old, new):
    replace(folder / "board.toml", old, new)
    assert read_pack(folder) == HOUSE


@pytest.mark.parametrize(
    ("typed", "encoding", "name"),
    [
        ("Crème brûlée – 5 €", "cp1252", "Crème brûlée – 5 €"),
        ("Cre\u0300me", "utf-8", "Crème"),
        ("大福 Медовик", "utf-16", "大福 Медовик"),
        ("👩\u200d🍳", "utf-8", "👩\u200d🍳"),
        ("Two\nlines", "utf-8", "Two lines"),
        ("=SUM(A1)", "utf-8", "=SUM(A1)"),
        ("'=SUM(A1)", "utf-8", "=SUM(A1)"),
        ("'Tis Pie", "utf-8", "'Tis Pie"),
        ("#1 Pie", "utf-8", "#1 Pie"),
        ("007", "utf-8", "007"),
        ("Total", "utf-8", "Total"),
    ],
)
def test_names(folder, typed, encoding, name):
    set_cell(folder / "recipes.csv", 2, "name", typed, encoding=encoding)
    assert read_pack(folder).recipes[0].name == name


@pytest.mark.parametrize("control", ["\x1b", "\x00", "\x9b", "\u202e"])
def test_a_control_character_is_refused_and_not_echoed(folder, control):
    set_cell(folder / "recipes.csv", 2, "name", f"Red{control}[31m")
    set_cell(folder / "recipes.csv", 2, "cost", f"{control}[2J")
    mistakes = mistakes_in(folder)
    assert f"control character U+{ord(control):04X}" in mistakes[0]
    assert "column cost" in mistakes[1]
    assert all(mistake.isprintable() for mistake in mistakes)


def test_copies_are_expanded_in_place(folder):
    path = folder / "tools.csv"
    header, first, second, *rest = rows_of(path)
    save(path, [[*header, "Copies"], [*first, "3"], [*second, "0"], *rest])
    assert read_pack(folder).tools == HOUSE.tools[:1] * 3 + HOUSE.tools[2:]

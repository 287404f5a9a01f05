"""Splitting the text of a CSV file into rows of cells under known headings."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from pastryzoo.envs.sweet_mess.model.vocabulary import MAX_CELL_LENGTH, MAX_COLUMNS
from pastryzoo.envs.sweet_mess.pack.cards import COPIES, CardList, Row
from pastryzoo.envs.sweet_mess.pack.mistakes import Mistakes, nearest, quoted
from pastryzoo.envs.sweet_mess.pack.spelling import NUMBER, fold_key, tidy

DELIMITERS = ",;\t|"
HEADER_SEARCH_ROWS = 50
# What a spreadsheet would run as a formula. An apostrophe in front keeps it text.
FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")


def escape_formula(cell: str) -> str:
    return "'" + cell if FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def read_rows(text: str, card_list: CardList, mistakes: Mistakes) -> list[Row] | None:
    """The rows below the header, numbered as a spreadsheet shows them. None if it has no header."""
    file, headings = card_list.file, (*card_list.columns, COPIES)
    located = _find_header(text, headings)
    if located is None:
        mistakes.add(file, f"found no header row with the columns {', '.join(card_list.columns)}")
        return None
    delimiter, header_number, header = located
    if sum(map(bool, header)) > MAX_COLUMNS:
        mistakes.add(file, f"more than {MAX_COLUMNS} columns, which is the limit")
        return None
    positions = _positions(header, headings, f"{file}, row {header_number}", mistakes)
    rows: list[Row] = []
    for number, cells in _records(text, delimiter):
        place = f"{file}, row {number}"
        if number <= header_number or (cells is not None and _is_skipped(cells, header)):
            continue
        found = {}
        if cells is None:
            mistakes.add(place, "a cell that opens with a quote mark must close with one")
        elif any(map(tidy, cells[len(header) :])):
            mistakes.add(
                place,
                f"{len(cells)} cells under a header of {len(header)}; "
                f"put quote marks round a cell that holds {delimiter!r}",
            )
        else:
            found = {
                heading: unescape_formula(tidy(cells[position])) if position < len(cells) else ""
                for heading, position in positions.items()
            }
            filled = [cell for cell in found.values() if cell]
            if not filled or _is_total(filled):
                continue  # only a note in an extra column, or sums
            if len(filled) == 1 and len(found.keys() - {COPIES}) > 2:
                mistakes.add(place, f"only {quoted(filled[0])} is filled in; start a note with #")
                found = {}
        rows.append(Row(place, found))
        if len(rows) > card_list.most:
            break  # enough for `read_cards` to refuse
    return rows


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row that is not empty, and its number. Its cells are None if its quoting is broken."""
    # Strict reading finds unclosed quotes, but would also refuse spaces after a closing one.
    text = re.sub(rf'("[^"]*")(?: +(?=[{delimiter}\n]|\Z))?', r"\1", text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    while True:
        number += 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield number, None
        else:
            if any(cells):
                yield number, cells


def _find_header(text: str, headings: Sequence[str]) -> tuple[str, int, list[str]] | None:
    """The delimiter, row number and cells that give the most known headings."""
    best, most_known = None, 0
    for delimiter in DELIMITERS:
        for number, cells in islice(_records(text, delimiter), HEADER_SEARCH_ROWS):
            known = {_heading(cell, headings) for cell in _labels(cells or []).values()} - {None}
            if cells and len(known) > most_known:
                best, most_known = (delimiter, number, cells), len(known)
            if known >= set(headings) - {COPIES}:
                return best
    return best


def _labels(header: list[str]) -> dict[int, str]:
    """The filled cells of a possible header by position, up to the limit on columns."""
    filled = ((position, cell) for position, cell in enumerate(header) if cell)
    return dict(islice(filled, MAX_COLUMNS))


def _heading(cell: str, headings: Sequence[str]) -> str | None:
    key = fold_key(cell[:MAX_CELL_LENGTH])
    forms = (key, key + "s", key.removesuffix("s"))
    return next((form for form in forms if form in headings), None)


def _positions(
    header: list[str], headings: Sequence[str], place: str, mistakes: Mistakes
) -> dict[str, int]:
    positions: dict[str, int] = {}
    extra, repeated = {}, set()
    for position, cell in _labels(header).items():
        heading = _heading(cell, headings)
        if heading is None:
            extra[fold_key(cell)] = cell
        elif positions.setdefault(heading, position) != position:
            repeated.add(heading)
    for heading in headings:
        if heading in repeated:
            mistakes.add(place, f"the column {heading!r} is there twice")
        if heading in positions:
            continue
        # Passing over a misspelt "copies" as an extra column would silently change the decks.
        if extra and (typed := nearest(heading, extra, cutoff=0.7)):
            mistakes.add(place, f"unknown column {quoted(extra[typed])}; did you mean {heading!r}?")
        elif heading != COPIES:
            mistakes.add(place, f"the column {heading!r} is missing")
    return positions


def _is_skipped(cells: list[str], header: list[str]) -> bool:
    """Whether a row is blank, a comment in one cell, or the header again."""
    filled = [text for text in map(tidy, cells) if text]
    return not filled or cells == header or (len(filled) == 1 and filled[0].startswith("#"))


def _is_total(filled: list[str]) -> bool:
    """Whether cells hold only "Total" and numbers. A card named Total would have other words."""
    words = [fold_key(cell) for cell in filled if not NUMBER.fullmatch(cell)]
    return words in (["total"], ["totals"], ["sum"])

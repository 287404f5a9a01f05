import numpy as np
import pytest

from pastryzoo.envs.core.jit.bits import bit_length
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.rows import (
    clear_all_but,
    copy_row,
    mark_rows,
    pieces,
    places_of,
    unpack_row,
)
from pastryzoo.envs.core.records import Record, int16

pytestmark = pytest.mark.bounds
COUNT, KINDS = 19, 7


class Parts(Record):
    first = int16(21)
    middle = int16(60)
    last = int16(3)


clear_the_ends = clear_all_but(Parts, "middle")


def test_pieces_cover_a_row_of_any_length_and_stay_inside_it():
    for count in range(1, 200):
        assert {place for piece in pieces(count) for place in piece} == set(range(count))
        assert {len(piece) for piece in pieces(count)} <= {1, 2, 4, 8, 16}


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int16, np.int64])
def test_a_row_of_any_width_is_copied_up_to_the_count(kind):
    source = np.random.default_rng(0).integers(-128, 128, COUNT + 1).astype(kind)
    target = np.full(COUNT + 1, 999, np.int16)
    compiled(lambda target, source: copy_row(target, source, COUNT))(target, source)
    assert target.tolist() == [*source[:COUNT], 999]


@pytest.mark.parametrize("kind", [np.int8, np.int16])
def test_an_integer_is_unpacked_lowest_byte_first(kind):
    target = np.full(KINDS + 1, 99, kind)
    compiled(lambda target, packed: unpack_row(target, packed, KINDS))(target, 0x08_7F060504_000201)
    assert target.tolist() == [1, 2, 0, 4, 5, 6, 127, 99]


def test_the_places_of_a_value_are_found_up_to_the_count():
    find = compiled(lambda row, value: places_of(row, value, COUNT))
    for row in np.random.default_rng(0).integers(-1, 2, (20, COUNT + 5), np.int8):
        for value in (-1, 0, 1, 2):
            assert find(row, value) == sum(1 << k for k in range(COUNT) if row[k] == value)


def test_each_choice_marks_one_flag_or_none_and_clears_the_others():
    choices, flags = (
        np.arange(COUNT, dtype=np.int8) % 8 - 1,
        np.full((COUNT + 1, KINDS), 9, np.int16),
    )
    compiled(lambda flags, choices: mark_rows(flags, choices, COUNT, KINDS))(flags, choices)
    assert np.array_equal(flags[:COUNT], np.eye(KINDS + 1)[choices, :KINDS])
    assert (flags[COUNT] == 9).all()


def test_the_fields_that_are_not_skipped_are_cleared():
    counts = np.full(85, 9, np.int16)
    compiled(lambda row: clear_the_ends(row))(counts)
    assert not counts[:21].any()
    assert counts[32:80].tolist() == [9] * 48
    assert counts[81:].tolist() == [0, 0, 0, 9]


def test_bit_length_is_pythons():
    length = compiled(lambda word: bit_length(word))
    words = [0, 1, 2, 3, 2**40, 2**63 - 1]
    assert [length(word) for word in words] == [word.bit_length() for word in words]

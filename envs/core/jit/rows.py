"""Work on whole rows for compiled code, in vector instructions.

LLVM runs a short loop over a record's fields one number at a time. These do what such a loop would,
on the first `count` integers of contiguous arrays of any widths and shapes. Each `count` is a
number or a plain global name.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from pastryzoo.envs.core.jit.compiling import compiles_to
from pastryzoo.envs.core.records import Record

_LONGEST_PIECE = 16


def lanes(builder: Any, vector: Any, chosen: Any) -> Any:
    """A vector of some of another's lanes. A number beyond the last lane gives 0."""
    places = [min(lane, vector.type.count) for lane in chosen]
    kind = ir.VectorType(cgutils.int32_t, len(places))
    return builder.shuffle_vector(vector, vector.type(None), kind(places))


def repeated(builder: Any, number: Any, times: int) -> Any:
    return lanes(builder, builder.bitcast(number, ir.VectorType(number.type, 1)), [0] * times)


def resized(builder: Any, vector: Any, width: int, is_signed: bool) -> Any:
    """The same integers, with `width` bits each."""
    kind = ir.VectorType(ir.IntType(width), vector.type.count)
    if width < vector.type.element.width:
        return builder.trunc(vector, kind)
    return (builder.sext if is_signed else builder.zext)(vector, kind)


def pieces(count: int) -> Iterator[range]:
    """Runs of 2**k places that cover a row; the last may overlap. LLVM splits other lengths up."""
    length = min(1 << count.bit_length() - 1, _LONGEST_PIECE)
    for first in range(0, count - length + 1, length):
        yield range(first, first + length)
    if rest := count % length:
        yield range(count - (1 << (rest - 1).bit_length()), count)


class Row:
    """Code that reads and writes an array as vectors of integers; for floats, of their bits."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        self._context, self._builder = context, builder
        self._array = context.make_array(kind)(context, builder, value)
        self._item = ir.IntType(kind.dtype.bitwidth)
        self._is_signed = kind.dtype in types.signed_domain

    def address(self) -> Any:
        return self._builder.ptrtoint(self._array.data, cgutils.intp_t)

    def load(self, first: Any, count: int, width: int | None = None) -> Any:
        kind = ir.VectorType(self._item, count)
        vector = self._builder.load(self._pointer(first, kind), align=1, typ=kind)
        return resized(self._builder, vector, width or self._item.width, self._is_signed)

    def store(self, first: Any, vector: Any, is_signed: bool = False) -> Any:
        vector = resized(self._builder, vector, self._item.width, is_signed)
        return self._builder.store(vector, self._pointer(first, vector.type), align=1)

    def store_lanes(self, vector: Any, count: int, is_signed: bool = False) -> None:
        for piece in pieces(count):
            self.store(piece.start, lanes(self._builder, vector, piece), is_signed)

    def _pointer(self, first: Any, kind: Any) -> Any:
        builder, first = self._builder, cgutils.intp_t(first) if isinstance(first, int) else first
        if self._context.enable_boundscheck:
            for place in (first, builder.add(first, cgutils.intp_t(kind.count - 1))):
                cgutils.do_boundscheck(self._context, builder, place, self._array.nitems, 0)
        return builder.bitcast(builder.gep(self._array.data, [first]), kind.as_pointer())


def fit(rows: list[Any], counts: list[Any], most: float = np.inf) -> bool:
    """Whether these are the types of contiguous rows of integers, and of literal counts."""
    return all(row.layout == "C" and row.dtype in types.integer_domain for row in rows) and all(
        isinstance(count, types.IntegerLiteral) and count.literal_value <= most for count in counts
    )


def first_of(row: Any, count: int) -> Any:
    return np.asarray(row).reshape(-1)[:count]


def _copy_row(typing_context: Any, target: Any, source: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        new, old = Row(context, builder, target, args[0]), Row(context, builder, source, args[1])
        for piece in pieces(count.literal_value):
            new.store(piece.start, old.load(piece.start, len(piece), target.dtype.bitwidth))

    return (types.none(target, source, count), generate) if fit([target, source], [count]) else None


@compiles_to(_copy_row)
def copy_row(target: Any, source: Any, count: int) -> None:
    """The two must not overlap."""
    first_of(target, count)[:] = first_of(source, count)


def _unpack_row(typing_context: Any, target: Any, packed: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row = Row(context, builder, target, args[0])
        for piece in pieces(count.literal_value):
            rest = builder.lshr(args[1], args[1].type(8 * piece.start))
            some = builder.trunc(rest, ir.IntType(8 * len(piece)))
            row.store(piece.start, builder.bitcast(some, ir.VectorType(cgutils.int8_t, len(piece))))

    return (types.none(target, types.int64, count), generate) if fit([target], [count], 8) else None


@compiles_to(_unpack_row)
def unpack_row(target: Any, packed: int, count: int) -> None:
    """Write the bytes of an integer, lowest first."""
    first_of(target, count)[:] = np.array([packed], "<i8").view(np.uint8)[:count]


def _places_of(typing_context: Any, row: Any, value: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        numbers, places = Row(context, builder, row, args[0]), ir.IntType(64)(0)
        wanted = context.cast(builder, args[1], value, row.dtype)
        for piece in pieces(count.literal_value):
            some = numbers.load(piece.start, len(piece))
            matches = builder.icmp_signed("==", some, repeated(builder, wanted, len(piece)))
            bits = builder.zext(builder.bitcast(matches, ir.IntType(len(piece))), places.type)
            places = builder.or_(places, builder.shl(bits, places.type(piece.start)))
        return places

    return (types.int64(row, value, count), generate) if fit([row], [count], 63) else None


@compiles_to(_places_of)
def places_of(row: Any, value: int, count: int) -> int:
    """The set of the places that hold a value, as a bit mask. The value must fit the row's type."""
    return sum(1 << place for place in np.flatnonzero(first_of(row, count) == value).tolist())


def _mark_rows(typing_context: Any, flags: Any, choices: Any, count: Any, kinds: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        marks, chosen = (
            Row(context, builder, flags, args[0]),
            Row(context, builder, choices, args[1]),
        )
        rows, width = count.literal_value, kinds.literal_value
        every = chosen.load(0, rows)
        for piece in pieces(rows * width):
            some = lanes(builder, every, [place // width for place in piece])
            own = some.type([place % width for place in piece])
            marks.store(piece.start, builder.icmp_signed("==", some, own))

    signature = types.none(flags, choices, count, kinds)
    return (signature, generate) if fit([flags, choices], [count, kinds], 127) else None


@compiles_to(_mark_rows)
def mark_rows(flags: Any, choices: Any, count: int, kinds: int) -> None:
    """One-hot: write `kinds` flags for each choice, of which none is set for -1."""
    marks = first_of(choices, count)[:, None] == np.arange(kinds)
    first_of(flags, count * kinds)[:] = marks.ravel()


def clear_all_but(kind: type[Record], *skipped: str) -> Callable[[Any], None]:
    """A function for compiled code that zeroes the 16-bit counts of a `kind`, given as a flat row.

    It need not zero the fields `skipped`, so the caller must then write the whole of each.
    """
    record = np.ones(1, kind.dtype)
    for name in skipped:
        record[name] = 0
    is_cleared = record.view(np.int16) != 0

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row = Row(context, builder, signature.args[0], args[0])
        for piece in pieces(len(is_cleared)):
            if is_cleared[piece].any():
                row.store(piece.start, ir.VectorType(ir.IntType(16), len(piece))(None))

    @compiles_to(
        lambda typing_context, row: (types.none(row), generate) if fit([row], []) else None
    )
    def clear(row: Any) -> None:
        first_of(row, len(is_cleared))[is_cleared] = 0

    return clear


def _assume_no_overlap(typing_context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for argument in builder.function.args:
            if isinstance(argument.type, ir.PointerType):
                argument.add_attribute("noalias")

    return types.none(), generate


@compiles_to(_assume_no_overlap)
def assume_no_overlap() -> None:
    """Promise that no two arguments of the calling function share memory, as C's `restrict` does.

    Otherwise each field is read again after every write to another record.
    """

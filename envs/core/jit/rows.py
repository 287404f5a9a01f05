"""Whole-row arithmetic for compiled code, in vector instructions.

LLVM cannot tell that two fields do not overlap, so it runs a short loop over them one number at a
time. These do what such a loop would, on the first `count` integers of two contiguous arrays of
any widths and shapes. `count` is a number or a plain global name.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from pastryzoo.envs.core.jit.compiling import Function, compiles_to

_CARDS_AT_ONCE, _LONGEST_DECK = 12, 120
_BAD_DECK = "count_pile needs a deck whose length is a multiple of 12, up to 120"


def _pieces(context: Any, builder: Any, kind: Any, value: Any, count: int) -> Iterator[Any]:
    """Pointers to a row as vectors of 2**k numbers. LLVM takes other lengths apart at branches."""
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, cgutils.intp_t(count - 1), array.nitems, 0)
    first = 0
    while first < count:
        length = 1 << (count - first).bit_length() - 1
        piece = ir.VectorType(ir.IntType(kind.dtype.bitwidth), length)
        start = builder.gep(array.data, [cgutils.intp_t(first)])
        yield builder.bitcast(start, piece.as_pointer()), piece
        first += length


def _row_operation(combine: Callable[[Any, Any, Any], Any]) -> Callable[[Function], Function]:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target_kind, source_kind, count = signature.args
        targets = _pieces(context, builder, target_kind, args[0], count.literal_value)
        sources = _pieces(context, builder, source_kind, args[1], count.literal_value)
        for (target, wanted), (source, found) in zip(targets, sources, strict=True):
            values = builder.load(source, align=1, typ=found)
            if found.element.width < wanted.element.width:
                widen = builder.sext if source_kind.dtype.signed else builder.zext
                values = widen(values, wanted)
            elif found.element.width > wanted.element.width:
                values = builder.trunc(values, wanted)
            old = builder.load(target, align=1, typ=wanted)
            builder.store(combine(builder, old, values), target, align=1)

    def operation(typing_context: Any, target: Any, source: Any, count: Any) -> Any:
        fit = all(
            row.layout == "C" and row.dtype in types.integer_domain for row in (target, source)
        )
        if not fit or not isinstance(count, types.IntegerLiteral):
            return None
        return types.none(target, source, count), generate

    return compiles_to(operation)


def _first(row: Any, count: int) -> Any:
    return np.asarray(row).reshape(-1)[:count]


@_row_operation(lambda builder, old, new: new)
def copy_row(target: Any, source: Any, count: int) -> None:
    _first(target, count)[:] = _first(source, count)


@_row_operation(lambda builder, old, new: builder.sub(old, new))
def subtract_row(target: Any, source: Any, count: int) -> None:
    _first(target, count)[:] -= _first(source, count).astype(target.dtype)


@_row_operation(
    lambda builder, old, new: builder.select(builder.icmp_signed(">", new, old), new, old)
)
def raise_row(target: Any, source: Any, count: int) -> None:
    """Keep the higher of each pair."""
    _first(target, count)[:] = np.maximum(_first(target, count), _first(source, count))


def _lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(cgutils.int32_t, len(lanes))(lanes))


def _repeated(builder: Any, number: Any, times: int) -> Any:
    one = ir.VectorType(cgutils.int8_t, 1)
    return _lanes(builder, builder.bitcast(builder.trunc(number, cgutils.int8_t), one), [0] * times)


class _Counts:
    """Code that counts cards of `count` kinds, in one vector of bytes."""

    def __init__(self, builder: Any, count: int) -> None:
        self.builder, self.count = builder, count
        self.row = ir.VectorType(cgutils.int8_t, 1 << (count - 1).bit_length())
        self.total = cgutils.alloca_once_value(builder, self.row(None))

    def add(self, cards: Any) -> None:
        builder, row = self.builder, self.row
        total, kinds = builder.load(self.total), row(list(range(row.count)))
        for lane in range(cards.type.count):
            is_kind = builder.icmp_signed("==", _lanes(builder, cards, [lane] * row.count), kinds)
            total = builder.add(total, builder.zext(is_kind, row))
        builder.store(total, self.total)

    def write(self, context: Any, kind: Any, value: Any) -> None:
        builder, first = self.builder, 0
        total = builder.load(self.total)
        for target, piece in _pieces(context, builder, kind, value, self.count):
            counts = _lanes(builder, total, list(range(first, first + piece.count)))
            builder.store(builder.zext(counts, piece), target, align=1)
            first += piece.count


def _load_cards(builder: Any, cards: Any, first: Any, count: int) -> Any:
    kind = ir.VectorType(cgutils.int8_t, count)
    start = builder.bitcast(builder.gep(cards.data, [first]), kind.as_pointer())
    return builder.load(start, align=1, typ=kind)


def _can_count(target: Any, cards: Any, count: Any) -> bool:
    fit = target.layout == cards.layout == "C" and cards.dtype == types.int8
    return fit and isinstance(count, types.IntegerLiteral)


def _count_hand(typing_context: Any, target: Any, hand: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cards = context.make_array(hand)(context, builder, args[1])
        counts = _Counts(builder, count.literal_value)
        with cgutils.for_range(builder, cards.nitems) as loop:
            counts.add(_load_cards(builder, cards, loop.index, 1))
        counts.write(context, target, args[0])

    return (types.none(target, hand, count), generate) if _can_count(target, hand, count) else None


@compiles_to(_count_hand)
def count_hand(target: Any, cards: Any, count: int) -> None:
    """Write how many of a few 8-bit `cards` are 0, 1 and so on."""
    _first(target, count)[:] = list(map(cards.tolist().count, range(count)))


def _count_pile(typing_context: Any, target: Any, deck: Any, size: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cards = context.make_array(deck)(context, builder, args[1])
        counts = _Counts(builder, count.literal_value)
        zero, one, step = map(cgutils.intp_t, (0, 1, _CARDS_AT_ONCE))
        chunk = ir.VectorType(cgutils.int8_t, _CARDS_AT_ONCE)
        # Numba's types lack an array's length, but LLVM knows a field's, and drops this check.
        is_uneven = cgutils.is_not_null(builder, builder.urem(cards.nitems, step))
        is_long = builder.icmp_unsigned(">", cards.nitems, cgutils.intp_t(_LONGEST_DECK))
        with cgutils.if_unlikely(builder, builder.or_(is_uneven, is_long)):
            context.call_conv.return_user_exc(builder, ValueError, (_BAD_DECK,))
        # At least once, so that an empty pile takes no other branch.
        stop = builder.select(cgutils.is_null(builder, args[2]), one, args[2])
        with cgutils.for_range_slice(builder, zero, stop, step) as (counted, _):
            first = builder.sub(builder.sub(cards.nitems, counted), step)
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, first, cards.nitems, 0)
            # Without AVX-512, a masked load would branch at each card.
            left = _repeated(builder, builder.sub(args[2], counted), chunk.count)
            is_in_pile = builder.icmp_signed("<", chunk(list(range(chunk.count))[::-1]), left)
            some = _load_cards(builder, cards, first, chunk.count)
            counts.add(builder.select(is_in_pile, some, chunk([-1] * chunk.count)))
        counts.write(context, target, args[0])

    fits = _can_count(target, deck, count)
    return (types.none(target, deck, types.int64, count), generate) if fits else None


@compiles_to(_count_pile)
def count_pile(target: Any, deck: Any, size: int, count: int) -> None:
    """`count_hand` for the last `size` cards of a deck."""
    if len(deck) % _CARDS_AT_ONCE or len(deck) > _LONGEST_DECK:
        raise ValueError(_BAD_DECK)
    count_hand(target, deck[len(deck) - size :], count)

"""Whole-row arithmetic for compiled code, in vector instructions.

LLVM cannot tell that two fields do not overlap, so it runs a short loop over them one number at a
time. These do what such a loop would, on the first `count` integers of two contiguous arrays of
any widths and shapes. `count` is a number or a plain global name.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

RowOperation = Callable[[Any, Any, int], None]


def _pointer(context: Any, builder: Any, kind: Any, value: Any, count: int) -> Any:
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, cgutils.intp_t(count - 1), array.nitems, 0)
    row = ir.VectorType(ir.IntType(kind.dtype.bitwidth), count)
    return builder.bitcast(array.data, row.as_pointer()), row


def _row_operation(combine: Callable[[Any, Any, Any], Any]) -> RowOperation:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target_kind, source_kind, count = signature.args
        target, wanted = _pointer(context, builder, target_kind, args[0], count.literal_value)
        source, found = _pointer(context, builder, source_kind, args[1], count.literal_value)
        values = builder.load(source, align=1, typ=found)
        if found.element.width < wanted.element.width:
            values = (builder.sext if source_kind.dtype.signed else builder.zext)(values, wanted)
        elif found.element.width > wanted.element.width:
            values = builder.trunc(values, wanted)
        old = builder.load(target, align=1, typ=wanted)
        builder.store(combine(builder, old, values), target, align=1)
        return context.get_dummy_value()

    def operation(typing_context: Any, target: Any, source: Any, count: Any) -> Any:
        fit = all(
            row.layout == "C" and row.dtype in types.integer_domain for row in (target, source)
        )
        if not fit or not isinstance(count, types.IntegerLiteral):
            return None
        return types.none(target, source, count), generate

    return cast(RowOperation, intrinsic(prefer_literal=True)(operation))


def _repeated(builder: Any, vector: Any, lane: int, count: int) -> Any:
    lanes = ir.Constant(ir.VectorType(cgutils.int32_t, count), [lane] * count)
    return builder.shuffle_vector(vector, vector, lanes)


def _load_some(builder: Any, start: Any, left: Any, most: int) -> Any:
    """`most` bytes, or only the `left` that there are and then -1."""
    chunk, flags = ir.VectorType(cgutils.int8_t, most), ir.VectorType(cgutils.bool_t, most)
    one, limit = left.type(1), left.type(most)
    wanted = builder.select(builder.icmp_signed("<", left, limit), left, limit)
    mask = builder.trunc(builder.sub(builder.shl(one, wanted), one), ir.IntType(most))
    arguments = [start, cgutils.int32_t(1), builder.bitcast(mask, flags), chunk([-1] * most)]
    kind = ir.FunctionType(chunk, [argument.type for argument in arguments])
    load = cgutils.get_or_insert_function(builder.module, kind, f"llvm.masked.load.v{most}i8.p0")
    return builder.call(load, arguments)


def _card_counter(at_once: int) -> RowOperation:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target_kind, cards_kind, count = signature.args
        target, wanted = _pointer(context, builder, target_kind, args[0], count.literal_value)
        cards = context.make_array(cards_kind)(context, builder, args[1])
        row = ir.VectorType(cgutils.int8_t, wanted.count)
        kinds, counts = row(list(range(row.count))), cgutils.alloca_once_value(builder, row(None))
        zero, step = cgutils.intp_t(0), cgutils.intp_t(at_once)
        # At least once, so that an empty pile takes no other branch.
        stop = builder.select(cgutils.is_null(builder, cards.nitems), step, cards.nitems)
        with cgutils.for_range_slice(builder, zero, stop, step) as (first, _):
            start, left = builder.gep(cards.data, [first]), builder.sub(cards.nitems, first)
            some, total = _load_some(builder, start, left, at_once), builder.load(counts)
            for lane in range(at_once):
                is_kind = builder.icmp_signed(
                    "==", _repeated(builder, some, lane, row.count), kinds
                )
                total = builder.add(total, builder.zext(is_kind, row))
            builder.store(total, counts)
        builder.store(builder.zext(builder.load(counts), wanted), target, align=1)
        return context.get_dummy_value()

    def operation(typing_context: Any, target: Any, cards: Any, count: Any) -> Any:
        fit = target.layout == cards.layout == "C" and cards.dtype == types.int8
        if not fit or not isinstance(count, types.IntegerLiteral):
            return None
        return types.none(target, cards, count), generate

    return cast(RowOperation, intrinsic(prefer_literal=True)(operation))


count_pile = _card_counter(12)
"""`count_pile(target, cards, count)` writes how many of the 8-bit `cards` are 0, 1 and so on."""

count_hand = _card_counter(3)
"""The same, where there are only a few cards."""

copy_row = _row_operation(lambda builder, old, new: new)
"""`copy_row(target, source, count)`"""

subtract_row = _row_operation(lambda builder, old, new: builder.sub(old, new))
"""`subtract_row(target, source, count)`"""

raise_row = _row_operation(
    lambda builder, old, new: builder.select(builder.icmp_signed(">", new, old), new, old)
)
"""`raise_row(target, source, count)` keeps the higher of each pair."""

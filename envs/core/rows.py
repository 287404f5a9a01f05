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


copy_row = _row_operation(lambda builder, old, new: new)
"""`copy_row(target, source, count)`"""

subtract_row = _row_operation(lambda builder, old, new: builder.sub(old, new))
"""`subtract_row(target, source, count)`"""

raise_row = _row_operation(
    lambda builder, old, new: builder.select(builder.icmp_signed(">", new, old), new, old)
)
"""`raise_row(target, source, count)` keeps the higher of each pair."""

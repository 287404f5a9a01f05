"""Scratch space and raw copies for compiled code, which cannot allocate.

Scratch space lives on the stack of the function that asks for it, and is zeroed at each request.
Pass it down, but never return it.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from pastryzoo.envs.core.records import AnyRecord, Row, Vector

CACHE_LINE = 64


def _stack_array(size: Any, element: Any) -> Any:
    if not isinstance(size, types.IntegerLiteral):
        return None
    kind = types.Array(element, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        length, width = size.literal_value, element.bitwidth // 8
        data = cgutils.alloca_once(builder, context.get_data_type(element), size=length)
        cgutils.memset(builder, data, cgutils.intp_t(length * width), 0)
        array = context.make_array(kind)(context, builder)
        shape, strides = [cgutils.intp_t(length)], [cgutils.intp_t(width)]
        populate_array(array, data, shape, strides, cgutils.intp_t(width), meminfo=None)
        return array._getvalue()

    return kind(size), generate


def _scratch_ints(typing_context: Any, size: Any) -> Any:
    return _stack_array(size, types.int32)


def _scratch_counts(typing_context: Any, size: Any) -> Any:
    return _stack_array(size, types.int16)


def _scratch_floats(typing_context: Any, size: Any) -> Any:
    return _stack_array(size, types.float64)


def _copy_record(typing_context: Any, target: Any, source: Any) -> Any:
    if target != source:
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], cgutils.intp_t(target.size), 1)
        return context.get_dummy_value()

    return types.none(target, source), generate


def _clear_record(typing_context: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.memset(builder, args[0], cgutils.intp_t(target.size), 0)
        return context.get_dummy_value()

    return types.none(target), generate


def _prefetch(typing_context: Any, item: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(item, types.Record):
            start, size = args[0], cgutils.intp_t(item.size)
        else:
            array = context.make_array(item)(context, builder, args[0])
            start, size = array.data, builder.mul(array.nitems, array.itemsize)
        start = builder.bitcast(start, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [start.type, *[cgutils.int32_t] * 3])
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_write, to_keep, as_data = map(cgutils.int32_t, (1, 3, 1))
        first, step = cgutils.intp_t(0), cgutils.intp_t(CACHE_LINE)
        with cgutils.for_range_slice(builder, first, size, step) as (offset, _):
            builder.call(prefetch, [builder.gep(start, [offset]), to_write, to_keep, as_data])
        return context.get_dummy_value()

    return types.none(item), generate


scratch_ints: Callable[[int], Vector] = intrinsic(prefer_literal=True)(_scratch_ints)
"""`scratch_ints(size)`: that many zeros. The size is a number or a plain global name."""

scratch_counts: Callable[[int], Vector] = intrinsic(prefer_literal=True)(_scratch_counts)
"""`scratch_counts(size)`: the same in 16 bits."""

scratch_floats: Callable[[int], Row[float]] = intrinsic(prefer_literal=True)(_scratch_floats)
"""`scratch_floats(size)`: the same for floats."""

copy_record: Callable[[Any, Any], None] = intrinsic(_copy_record)
"""`copy_record(target, source)`. Plain assignment takes LLVM minutes for a large record."""

clear_record: Callable[[Any], None] = intrinsic(_clear_record)
"""`clear_record(target)` sets every byte to zero."""

prefetch: Callable[[Any], None] = intrinsic(_prefetch)
"""`prefetch(item)` starts a record or a contiguous array on its way into the cache."""


def scratch_record(kind: type[AnyRecord]) -> Callable[[], AnyRecord]:
    """A function for compiled code that gives a zeroed `kind`."""
    record = from_dtype(kind.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = cgutils.alloca_once(builder, ir.IntType(64), size=(record.size + 7) // 8)
        cgutils.memset(builder, data, cgutils.intp_t(record.size), 0)
        return builder.bitcast(data, context.get_value_type(record))

    def new_record(typing_context: Any) -> Any:
        return record(), generate

    return cast(Callable[[], AnyRecord], intrinsic(new_record))


def overlay(kind: type[AnyRecord]) -> Callable[[Any], AnyRecord]:
    """A function for compiled code that sees the bytes of a flat array as a `kind`."""
    record = from_dtype(kind.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, args[0])
        return builder.bitcast(array.data, context.get_value_type(record))

    def as_record(typing_context: Any, array: Any) -> Any:
        return (record(array), generate) if array.layout == "C" else None

    return cast(Callable[[Any], AnyRecord], intrinsic(as_record))

"""Scratch space and raw copies for compiled code, which cannot allocate.

Scratch space lives on the stack of the function that asks for it, and is zeroed at each request.
Pass it down, but never return it.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types
from numba.np.arrayobj import populate_array

from pastryzoo.envs.core.jit.compiling import compiles_to
from pastryzoo.envs.core.jit.interpreted import bytes_of, wrapped
from pastryzoo.envs.core.records import AnyRecord, Row, Vector

CACHE_LINE = 64


def _stack_array(size: Any, element: Any, is_zeroed: bool = True) -> Any:
    if not isinstance(size, types.IntegerLiteral):
        return None
    kind = types.Array(element, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        length, width = size.literal_value, element.bitwidth // 8
        data = cgutils.alloca_once(builder, context.get_data_type(element), size=length)
        if is_zeroed:
            cgutils.memset(builder, data, cgutils.intp_t(length * width), 0)
        else:
            data.align = CACHE_LINE
        array = context.make_array(kind)(context, builder)
        shape, strides = [cgutils.intp_t(length)], [cgutils.intp_t(width)]
        populate_array(array, data, shape, strides, cgutils.intp_t(width), meminfo=None)
        return array._getvalue()

    return kind(size), generate


@compiles_to(lambda typing_context, size: _stack_array(size, types.int32))
def scratch_ints(size: int) -> Vector:
    """Zeroed 32-bit integers on a compiled function's stack. Pass them down; never return them.

    :param size: How many: a literal number or a plain global name.
    """
    return cast(Vector, wrapped(np.zeros(size, np.int32)))


@compiles_to(lambda typing_context, size: _stack_array(size, types.int16))
def scratch_counts(size: int) -> Vector:
    return cast(Vector, wrapped(np.zeros(size, np.int16)))


@compiles_to(lambda typing_context, size: _stack_array(size, types.int16, is_zeroed=False))
def empty_counts(size: int) -> Vector:
    """For an observation. Unlike other scratch space, it may hold anything."""
    return cast(Vector, wrapped(np.full(size, -1, np.int16)))


@compiles_to(lambda typing_context, size: _stack_array(size, types.float64))
def scratch_floats(size: int) -> Row[float]:
    return cast(Row[float], wrapped(np.zeros(size)))


def _copy_record(typing_context: Any, target: Any, source: Any) -> Any:
    if target != source:
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, args[0], args[1], cgutils.intp_t(target.size), 1)

    return types.none(target, source), generate


@compiles_to(_copy_record)
def copy_record(target: Any, source: Any) -> None:
    """Plain assignment takes LLVM minutes for a large record."""
    bytes_of(target)[:] = bytes_of(source)


def _clear_record(typing_context: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.memset(builder, args[0], cgutils.intp_t(target.size), 0)

    return types.none(target), generate


@compiles_to(_clear_record)
def clear_record(target: Any) -> None:
    bytes_of(target)[:] = 0


def prefetch_line(builder: Any, start: Any, offset: Any) -> None:
    """Generate a prefetch, `offset` bytes after a pointer. It never faults, wherever that is."""
    address = builder.gep(builder.bitcast(start, cgutils.voidptr_t), [offset])
    kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
    prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    to_write, to_keep, as_data = map(cgutils.int32_t, (1, 3, 1))
    builder.call(prefetch, [address, to_write, to_keep, as_data])


def _prefetch(typing_context: Any, item: Any, most: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(item, types.Record):
            start, size = args[0], cgutils.intp_t(item.size)
        else:
            array = context.make_array(item)(context, builder, args[0])
            start, size = array.data, builder.mul(array.nitems, array.itemsize)
        size = builder.select(builder.icmp_signed("<", size, args[1]), size, args[1])
        first, step = cgutils.intp_t(0), cgutils.intp_t(CACHE_LINE)
        with cgutils.for_range_slice(builder, first, size, step) as (offset, _):
            prefetch_line(builder, start, offset)

    return types.none(item, types.int64), generate


@compiles_to(_prefetch)
def prefetch(item: Any, most: int) -> None:
    """Start to load a record or a contiguous array into the cache, up to `most` bytes of it."""


def scratch_record(kind: type[AnyRecord]) -> Callable[[], AnyRecord]:
    """A function for compiled code that gives a zeroed `kind`."""
    record = from_dtype(kind.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = cgutils.alloca_once(builder, ir.IntType(64), size=(record.size + 7) // 8)
        cgutils.memset(builder, data, cgutils.intp_t(record.size), 0)
        return builder.bitcast(data, context.get_value_type(record))

    @compiles_to(lambda typing_context: (record(), generate))
    def new_record() -> Any:
        return wrapped(np.zeros(1, kind.dtype)[0])

    return new_record


def overlay(kind: type[AnyRecord]) -> Callable[[Any], AnyRecord]:
    """A function for compiled code that sees the bytes of a flat array as a `kind`."""
    record = from_dtype(kind.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, args[0])
        return builder.bitcast(array.data, context.get_value_type(record))

    def define(typing_context: Any, array: Any) -> Any:
        return (record(array), generate) if array.layout == "C" else None

    @compiles_to(define)
    def as_record(array: Any) -> Any:
        return wrapped(bytes_of(array)[: record.size].view(kind.dtype)[0])

    return as_record

"""Writing an observation's counts out: as scaled floats, or as bytes that are capped at 255.

An ordinary store first reads its line from memory, and pushes a game's state out of the processor's
cache to make room. So outputs that would not stay there can be *streamed*, by non-temporal stores.
"""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from pastryzoo.envs.core.jit.compiling import compiles_to
from pastryzoo.envs.core.jit.memory import CACHE_LINE, prefetch_line
from pastryzoo.envs.core.jit.rows import Row, fit, pieces
from pastryzoo.envs.core.records import Records

# Shorter rows lose more at their two ends, which go through the cache, than they gain.
_FEWEST_BYTES = 4096
_BYTES_AHEAD = 2048
_MOST_BYTE = 255
_CACHES = Path("/sys/devices/system/cpu/cpu0/cache")


@functools.cache
def cache_bytes() -> float:
    """The size of the processor's largest cache. Only Linux says; elsewhere it is infinite."""
    try:
        sizes = [int(file.read_text().rstrip("K\n")) for file in _CACHES.glob("index*/size")]
        return 1024 * max(sizes)
    except (OSError, ValueError):
        return np.inf


def is_worth_streaming(tables: Records, observations: Any) -> bool:
    is_long = observations.strides[0] >= _FEWEST_BYTES
    return bool(is_long and tables.nbytes + observations.nbytes > cache_bytes())


def _as_bytes(builder: Any, counts: Any) -> Any:
    # No count is negative, but with both bounds this is one instruction.
    for is_beyond, bound in (("<", counts.type(0)), (">", counts.type(_MOST_BYTE))):
        counts = builder.select(builder.icmp_signed(is_beyond, counts, bound), bound, counts)
    return counts


def _as_floats(builder: Any, counts: Any, scale: Any) -> Any:
    floats = ir.VectorType(ir.FloatType(), counts.type.count)
    values = builder.fmul(builder.sitofp(counts, floats), builder.bitcast(scale, floats))
    return builder.bitcast(values, scale.type)


def _generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    out, counts, scale = (Row(context, builder, signature.args[k], args[k]) for k in range(3))
    width, size = signature.args[0].dtype.bitwidth // 8, signature.args[3].literal_value
    line, number = CACHE_LINE // width, cgutils.intp_t

    def write(first: Any, length: int) -> Any:
        some = counts.load(first, length)
        if width == 1:
            return out.store(first, _as_bytes(builder, some))
        return out.store(first, _as_floats(builder, some, scale.load(first, length)))

    def write_runs(start: Any, stop: Any, length: int) -> Any:
        with cgutils.for_range_slice(builder, start, stop, number(length)) as (first, _):
            return write(first, length)

    if size < line:
        for piece in pieces(size):
            write(piece.start, len(piece))
        return
    # The whole lines of the cache run from `start` to `stop`.
    gap = builder.and_(builder.neg(out.address()), number(CACHE_LINE - 1))
    start = builder.udiv(gap, number(width))
    stop = builder.sub(number(size), builder.urem(builder.sub(number(size), start), number(line)))
    with builder.if_else(args[4]) as (streamed, ordinary):
        with streamed:
            write_runs(number(0), start, 1)
            # Such a store needs no fence of its own: any lock or atomic that follows is one.
            store = write_runs(start, stop, line)
            store.align = CACHE_LINE
            store.set_metadata("nontemporal", builder.module.add_metadata([cgutils.int32_t(1)]))
            write_runs(stop, number(size), 1)
        with ordinary:
            write(0, line)
            with cgutils.for_range_slice(builder, start, stop, number(line)) as (first, _):
                # Near a row's end, this fetches the start of the next game's row.
                prefetch_line(builder, write(first, line).operands[1], number(_BYTES_AHEAD))
            write(size - line, line)


def _write_output(
    typing_context: Any, out: Any, counts: Any, scale: Any, size: Any, is_streamed: Any
) -> Any:
    fits = fit([counts], [size]) and out.layout == scale.layout == "C"
    fits &= out.dtype in (types.float32, types.uint8) and scale.dtype == types.float32
    return (types.none(out, counts, scale, size, types.boolean), _generate) if fits else None


@compiles_to(_write_output)
def write_output(out: Any, counts: Any, scale: Any, size: int, is_streamed: bool) -> None:
    """Write `size` values, by the dtype of `out`. `size` is a plain name for a number."""
    counts, scale = np.asarray(counts)[:size], np.asarray(scale)[:size]
    out[:size] = counts.clip(0, _MOST_BYTE) if out.dtype == np.uint8 else counts * scale

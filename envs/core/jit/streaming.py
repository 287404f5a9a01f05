"""Non-temporal stores, which bypass the processor's cache, for outputs that would not stay in it.

An ordinary store first reads its line from memory, and pushes a game's state out to make room.
"""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from pastryzoo.envs.core.jit.compiling import compiled, compiles_to
from pastryzoo.envs.core.jit.memory import CACHE_LINE
from pastryzoo.envs.core.records import Records

# Shorter rows lose more at their two ends, which go through the cache, than they gain.
_FEWEST_BYTES = 4096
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


def _converted(builder: Any, counts: Any, scale: Any, kind: Any) -> Any:
    """One count or a vector of them, as the floats or the bytes of `kind`."""
    if kind == scale.type:
        return builder.fmul(builder.sitofp(counts, kind), scale)
    most = counts.type(_MOST_BYTE)
    return builder.trunc(builder.select(builder.icmp_signed(">", counts, most), most, counts), kind)


def _output_value(typing_context: Any, out: Any, count: Any, scale: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _converted(builder, args[1], args[2], context.get_data_type(out.dtype))

    return out.dtype(out, types.int16, types.float32), generate


@compiles_to(_output_value)
def output_value(out: Any, count: int, scale: float) -> Any:
    """A count as `out` holds it: scaled in an array of floats, and capped in one of bytes."""
    return min(count, _MOST_BYTE) if out.dtype == np.uint8 else np.float32(count) * scale


def _stream_line(typing_context: Any, out: Any, counts: Any, scale: Any, place: Any) -> Any:
    length = 8 * CACHE_LINE // out.dtype.bitwidth

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def line(index: int) -> tuple[Any, Any]:
            kind = signature.args[index]
            array = context.make_array(kind)(context, builder, args[index])
            if context.enable_boundscheck:
                last = builder.add(args[3], cgutils.intp_t(length - 1))
                cgutils.do_boundscheck(context, builder, last, array.nitems, 0)
            vector = ir.VectorType(context.get_data_type(kind.dtype), length)
            return builder.bitcast(builder.gep(array.data, [args[3]]), vector.as_pointer()), vector

        (target, wanted), *sources = map(line, range(3))
        loaded = [builder.load(source, align=1, typ=found) for source, found in sources]
        # Such a store needs no fence of its own: any lock or atomic that follows is one.
        store = builder.store(
            _converted(builder, loaded[0], loaded[1], wanted), target, align=CACHE_LINE
        )
        store.set_metadata("nontemporal", builder.module.add_metadata([cgutils.int32_t(1)]))

    fits = out.layout == counts.layout == scale.layout == "C"
    return (types.none(out, counts, scale, types.int64), generate) if fits else None


@compiles_to(_stream_line)
def _write_line(out: Any, counts: Any, scale: Any, place: int) -> None:
    for each in range(place, place + CACHE_LINE // out.itemsize):
        out[each] = output_value(out, counts[each], scale[each])


@compiled
def stream_counts(out: Any, counts: Any, scale: Any) -> None:
    """Write each `output_value`. Only lines that `out` shares with others go through the cache."""
    line = CACHE_LINE // out.itemsize
    first = min(-int(np.int64(out.ctypes.data)) % CACHE_LINE // out.itemsize, len(out))
    stop = len(out) - (len(out) - first) % line
    for place in range(first):
        out[place] = output_value(out, counts[place], scale[place])
    for place in range(first, stop, line):
        _write_line(out, counts, scale, place)
    for place in range(stop, len(out)):
        out[place] = output_value(out, counts[place], scale[place])

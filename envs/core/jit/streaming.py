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

_FLOATS_A_LINE = CACHE_LINE // 4
# Shorter rows lose more at their two ends, which go through the cache, than they gain.
_FEWEST_FLOATS = 1024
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
    is_long = observations.shape[1] >= _FEWEST_FLOATS
    return bool(is_long and tables.nbytes + observations.nbytes > cache_bytes())


def _stream_line(typing_context: Any, out: Any, counts: Any, scale: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def line(index: int) -> tuple[Any, Any]:
            kind = signature.args[index]
            array = context.make_array(kind)(context, builder, args[index])
            if context.enable_boundscheck:
                last = builder.add(args[3], cgutils.intp_t(_FLOATS_A_LINE - 1))
                cgutils.do_boundscheck(context, builder, last, array.nitems, 0)
            vector = ir.VectorType(context.get_data_type(kind.dtype), _FLOATS_A_LINE)
            return builder.bitcast(builder.gep(array.data, [args[3]]), vector.as_pointer()), vector

        (target, floats), (numbers, integers), (factors, _) = map(line, range(3))
        values = builder.sitofp(builder.load(numbers, align=1, typ=integers), floats)
        values = builder.fmul(values, builder.load(factors, align=1, typ=floats))
        # Such a store needs no fence of its own: any lock or atomic that follows is one.
        store = builder.store(values, target, align=CACHE_LINE)
        store.set_metadata("nontemporal", builder.module.add_metadata([cgutils.int32_t(1)]))

    fits = out.layout == counts.layout == scale.layout == "C"
    fits &= out.dtype == scale.dtype == types.float32
    return (types.none(out, counts, scale, types.int64), generate) if fits else None


@compiles_to(_stream_line)
def _write_line(out: Any, counts: Any, scale: Any, place: int) -> None:
    line = slice(place, place + _FLOATS_A_LINE)
    out[line] = counts[line] * scale[line]


@compiled
def stream_scaled(out: Any, counts: Any, scale: Any) -> None:
    """`out[:] = counts * scale`. Only lines that `out` shares with others go through the cache."""
    first = min(-int(np.int64(out.ctypes.data)) % CACHE_LINE // 4, len(out))
    stop = len(out) - (len(out) - first) % _FLOATS_A_LINE
    for place in range(first):
        out[place] = np.float32(counts[place]) * scale[place]
    for place in range(first, stop, _FLOATS_A_LINE):
        _write_line(out, counts, scale, place)
    for place in range(stop, len(out)):
        out[place] = np.float32(counts[place]) * scale[place]

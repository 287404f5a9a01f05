"""Counters that compiled code shares among threads. With the JIT disabled, none are shared."""

import os
from typing import Any

from numba.core import types
from numba.extending import intrinsic

yield_core = types.ExternalFunction(
    "SwitchToThread" if os.name == "nt" else "sched_yield", types.int32()
)


@intrinsic  # type: ignore[untyped-decorator]
def add_to_first(typing_context: Any, counters: Any, amount: Any) -> Any:
    """Add to `counters[0]`, and return what it was before."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = context.make_array(counters)(context, builder, args[0]).data
        return builder.atomic_rmw("add", first, args[1], "acq_rel")

    return types.int64(counters, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def read_first(typing_context: Any, counters: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = context.make_array(counters)(context, builder, args[0]).data
        return builder.load_atomic(first, "acquire", align=8)

    return types.int64(counters), generate

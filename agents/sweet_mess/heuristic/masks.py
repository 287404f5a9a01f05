"""Reading the legal actions a run at a time."""

import numpy as np

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.sweet_mess.model.state import Table


@compiled
def legal_among(table: Table, first: int, count: int) -> int:
    """The set of the legal ones among `count` actions from `first`, by their offsets."""
    word, shift = first >> 6, np.uint64(first & 63)
    bits = table.legal[word] >> shift
    if word + 1 < len(table.legal):
        bits |= table.legal[word + 1] << np.uint64(1) << np.uint64(63) - shift
    return np.int64(bits) & (1 << count) - 1  # type: ignore[return-value]

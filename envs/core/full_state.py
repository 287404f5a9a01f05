"""The full state, for a central critic: the mover's observation, and then all that it hides."""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.core.engine import Engine
from pastryzoo.envs.core.features import Layout, Section
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_counts
from pastryzoo.envs.core.records import Records

Reveal = Callable[[Records, NDArray[np.int64], NDArray[np.float32]], None]
"""`reveal(tables, seats, out)` writes, into the last columns of `out`, what `seats` cannot see."""


class FullState:
    """A game's full state, given the layout of its hidden part and the code that writes that."""

    def __init__(self, engine: Engine, hidden: Mapping[str, Section], reveal: Reveal) -> None:
        self._engine, self._reveal = engine, reveal
        start = engine.layout.size
        self.size = start + sum(section.index.size for section in hidden.values())
        self.sections = dict(engine.layout.sections)
        for name, section in hidden.items():
            index = np.array(section.index + start)
            index.flags.writeable = False
            self.sections[f"hidden.{name}"] = dataclasses.replace(section, index=index)

    def of(self, tables: Records, out: NDArray[np.float32]) -> NDArray[np.float32]:
        # A game that is over has no mover, and is shown from seat 0.
        seats = np.maximum(tables["current_player"], 0).astype(np.int64)
        engine = self._engine
        observe = _observe_kernel(engine.kernels.observe, engine.layout.size)
        observe(tables, engine.contents, seats, out)
        self._reveal(tables, seats, out)
        return out


def compiled_full_state(engine: Engine, hidden: Any) -> FullState:
    """`hidden` is a module with a `LAYOUT`, its `SCALE` and a `reveal` that is like `observe`."""
    layout: Layout = hidden.LAYOUT
    kernel = _reveal_kernel(hidden)
    return FullState(
        engine, layout.sections, lambda tables, *rest: kernel(tables, engine.contents, *rest)
    )


@functools.cache
def _observe_kernel(observe: Callable[..., None], size: int) -> Callable[..., None]:
    @compiled
    def observe_first(tables: Records, contents: Records, seats: Any, out: Any) -> None:
        for row in range(len(tables)):
            observe(tables[row], contents[0], seats[row], out[row][:size])

    return observe_first


@functools.cache
def _reveal_kernel(hidden: Any) -> Callable[..., None]:
    size = len(hidden.SCALE)

    @compiled
    def reveal_rows(tables: Records, contents: Records, seats: Any, out: Any) -> None:
        for row in range(len(tables)):
            counts, values = scratch_counts(size), out[row][out.shape[1] - size :]
            hidden.reveal(tables[row], contents[0], seats[row], counts)
            for place in range(size):
                values[place] = counts[place] * hidden.SCALE[place]

    return reveal_rows

"""The full state of a game from the kit: the rivals' observations, and the table's own fields."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.core.engine import Engine
from pastryzoo.envs.core.features import Section
from pastryzoo.envs.core.full_state import FullState
from pastryzoo.envs.core.records import Records


def full_state(engine: Engine, fields: Sequence[str]) -> FullState:
    """`fields` are those of the table that describe the position."""
    rivals, size = engine.num_players - 1, engine.layout.size
    starts = np.arange(rivals) * size
    hidden = {
        f"rivals.{name}": Section(np.add.outer(starts, own.index), own.most, own.unit, own.about)
        for name, own in engine.layout.sections.items()
    }
    start = rivals * size
    for name, values in _leaves(engine.table.blank()[0], fields):
        index = start + np.arange(values.size).reshape(values.shape[1:])
        hidden[f"table.{name}"] = Section(index, _most(values.dtype), 1, "As the table stores it")
        start += values.size
    return FullState(engine, hidden, functools.partial(_reveal, engine, fields))


def _reveal(
    engine: Engine,
    fields: Sequence[str],
    tables: Records,
    seats: NDArray[np.int64],
    out: NDArray[np.float32],
) -> None:
    rivals = (seats[:, None] + np.arange(1, engine.num_players)) % engine.num_players
    observations = np.empty((*rivals.shape, engine.layout.size), np.float32)
    engine.kernels.observe_rows(tables, engine.contents, rivals, observations)
    parts = [observations, *(values for _, values in _leaves(tables, fields))]
    columns = [part.reshape(len(tables), -1) for part in parts]
    np.concatenate(columns, axis=1, out=out[:, engine.layout.size :], casting="unsafe")


def _leaves(records: Records, names: Sequence[str]) -> Iterator[tuple[str, NDArray[Any]]]:
    for name in names:
        if inner := records[name].dtype.names:
            yield from ((f"{name}.{key}", each) for key, each in _leaves(records[name], inner))
        else:
            yield name, records[name]


def _most(dtype: np.dtype[Any]) -> int:
    if dtype.kind == "b":
        return 1
    return int(np.finfo(dtype).max if dtype.kind == "f" else np.iinfo(dtype).max)

"""Observation layouts: records of counts whose fields have bounds and descriptions.

A game writes plain counts into the fields. The engine then makes floats of them in one pass,
dividing each by its `unit`, which brings typical values near 1.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Field, Record, Vector

_MOST_INT16 = 32_767


class _Feature(Field):
    def __init__(self, shape: tuple[int, ...], about: str, most: int, unit: int) -> None:
        super().__init__(np.int16, shape)
        self.about, self.most, self.unit = about, most, unit


def feature(about: str, *shape: int, most: int = 1, unit: int | None = None) -> Any:
    """A field of an observation: counts, which the engine turns into floats.

    :param about: What it means, for the observation's layout.
    :param shape: The lengths of its axes; none for a single count.
    :param most: The highest count, up to 32,767. The lowest is 0.
    :param unit: What the count is divided by; by default, `most`.
    """
    if not 1 <= most <= _MOST_INT16:
        raise ValueError(f"feature {about!r}: most must be from 1 to {_MOST_INT16}, not {most}")
    return _Feature(shape, about, most, unit or most)


@compiled
def mark(flags: Vector, choice: int) -> None:
    """One-hot: set one flag, or none for -1. A mispredicted branch would cost more."""
    flags[choice] = choice >= 0


@dataclass(frozen=True, eq=False)
class Section:
    """A named part of an observation. Its counts are `observation[section.index] * section.unit`.

    :param index: Where its values lie in the flat vector, in the section's own shape.
    :param most: The highest count, before the division by `unit`. The lowest is 0.
    :param unit: What the counts are divided by.
    :param about: What it means.
    """

    index: NDArray[np.intp]
    most: int
    unit: int
    about: str


class Layout:
    """The sections of an observation record, and the flat vectors that follow from them."""

    def __init__(self, kind: type[Record]) -> None:
        self.size = kind.dtype.itemsize // np.dtype(np.int16).itemsize
        if self.size > _MOST_INT16:
            raise ValueError(f"an observation has at most {_MOST_INT16} values, not {self.size}")
        self.sections: dict[str, Section] = {}
        self._collect(kind, np.arange(self.size, dtype=np.int16).view(kind.dtype), "")
        self.scale = np.empty(self.size, np.float32)
        most = np.empty(self.size, np.float32)
        for section in self.sections.values():
            self.scale[section.index] = 1 / section.unit
            most[section.index] = section.most
        self.high = most * self.scale

    def _collect(self, kind: type[Record], positions: NDArray[Any], prefix: str) -> None:
        for name, field in kind.fields.items():
            if field.nested:
                self._collect(field.nested, positions[name], f"{prefix}{name}.")
            elif isinstance(field, _Feature):
                index = positions[name].astype(np.intp)[0, ...]
                index.flags.writeable = False
                self.sections[prefix + name] = Section(index, field.most, field.unit, field.about)
            else:
                raise TypeError(f"the observation's field {prefix}{name} must be a feature()")

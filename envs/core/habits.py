"""`Habits`: the sources of a game's points and its players' habits, which results report."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pastryzoo.envs.core.records import Field, Record

OTHER = "other"
"""The source of the points that a game's own sources leave out."""


class Named(Field):
    """A count that results report under a name, or a vector of them."""

    def __init__(self, names: str | Sequence[str]) -> None:
        super().__init__(np.int32, () if isinstance(names, str) else (len(names),))
        self.names = [names] if isinstance(names, str) else list(names)


class Source(Named):
    pass


class Habit(Named):
    def __init__(self, names: str | Sequence[str], per: str | None, is_share: bool) -> None:
        super().__init__(names)
        self.per, self.is_share = per, is_share


def source(name: str | Sequence[str]) -> Any:
    """A field that counts the points that a seat gets from one source.

    :param name: What results call it. A list of names makes a vector, with an item for each.
    """
    return Source(name)


def habit(name: str | Sequence[str], *, per: str | None = None, is_share: bool = False) -> Any:
    """A field that counts something that a seat does.

    :param name: What results call it. A list of names makes a vector, with an item for each.
    :param per: The field to divide it by, as a sum paid is by the purchases. By default, the games.
    :param is_share: Whether the quotient lies from 0 to 1. It is then shown as a percentage.
    """
    return Habit(name, per, is_share)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Habits:
    """What matches and arenas count for each seat, to tell why an agent wins.

    :param counts: The record of one seat's counts in one game: `source`s, `habit`s, and any other
        integers that those are divided by.
    :param count_move: `count_move(before, action, after, content, counts)` adds a move to `counts`,
        which has a record for each seat. It is `@compiled`, and gets the table before and after.
    """

    counts: type[Record]
    count_move: Callable[[Any, int, Any, Any, Any], None]

    def __post_init__(self) -> None:
        fields, what = self.counts.fields, self.counts.__name__
        taken = {"score", OTHER}
        for key, field in fields.items():
            if field.dtype.kind not in "bi":
                raise ValueError(f"{what}.{key} must hold integers")
            per = field.per if isinstance(field, Habit) else None
            if per is not None and (per not in fields or fields[per].shape):
                raise ValueError(f"{what}.{key} is per {per!r}, which is no field of one number")
            for name in field.names if isinstance(field, Named) else ():
                if not (isinstance(name, str) and name.strip() and name.isprintable()):
                    raise ValueError(f"{what}.{key} needs a name of printable text, not {name!r}")
                if name in taken:
                    raise ValueError(f"{what}.{key} cannot be named {name!r}: that name is taken")
                taken.add(name)

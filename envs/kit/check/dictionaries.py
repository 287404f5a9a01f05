"""Reading and changing a stored state, whatever its game."""

import functools
import json
import operator
import random
from collections.abc import Iterator
from typing import Any

Path = tuple[str | int, ...]
"""The keys and indices that lead to a value."""

_NUMBERS = [-1, 0, 1, 127, 128, 256, 2**15, 2**31, 2**64, 0.5]
_JUNK: list[Any] = [None, True, *_NUMBERS, "", "?", [], [[]], {}]
_WAYS = ["junk", "delete", "copy", "swap", "swap", "nudge", "nudge", "nudge"]


def through_json(data: Any) -> Any:
    return json.loads(json.dumps(data, allow_nan=False))


def walk(node: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every value at any depth, lists and dictionaries included."""
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield (*path, key), child
        if isinstance(child, dict | list):
            yield from walk(child, (*path, key))


def leaves(data: Any) -> dict[Path, Any]:
    return {path: value for path, value in walk(data) if not isinstance(value, dict | list)}


def change(data: Any, changes: dict[Path, Any]) -> str:
    """Set values in place, and say which."""
    holders = [_holder(data, path) for path in changes]
    for holder, (path, value) in zip(holders, changes.items(), strict=True):
        holder[path[-1]] = through_json(value)
    return " and ".join(f"{_name(path)} = {value!r}" for path, value in changes.items())


def damage(data: Any, rng: random.Random) -> str:
    """One change. Most keep the type, and some the counts, so as to get past the first checks."""
    values = dict(walk(data))
    # A field first, so that long lists do not draw all the damage.
    fields = {path: next(key for key in path[::-1] if isinstance(key, str)) for path in values}
    field = rng.choice(sorted(set(fields.values())))
    path = rng.choice([path for path in values if fields[path] == field])
    value, way = values[path], rng.choice(_WAYS)
    if way == "junk":
        return change(data, {path: rng.choice(_JUNK)})
    if way == "delete":
        del _holder(data, path)[path[-1]]
        return f"{_name(path)} deleted"
    if way == "nudge" and isinstance(value, int):
        nudged = not value if isinstance(value, bool) else value + rng.choice([-1, 1, 2, 64])
        return change(data, {path: nudged})
    if way == "nudge" and isinstance(path[-1], int) and not isinstance(value, dict | list):
        target = rng.choice([each for each in values if isinstance(values[each], list)])
        values[target].append(_holder(data, path).pop(path[-1]))
        return f"{_name(path)} moved to the end of {_name(target)}"
    other = rng.choice([each for each in values if type(values[each]) is type(value)])
    changes = {path: values[other], other: value} if way == "swap" else {path: values[other]}
    return change(data, {place: through_json(each) for place, each in changes.items()})


def _holder(data: Any, path: Path) -> Any:
    return functools.reduce(operator.getitem, path[:-1], data)


def _name(path: Path) -> str:
    return ".".join(map(str, path))

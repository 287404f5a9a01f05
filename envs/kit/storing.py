"""Any record as JSON data, and back."""

import reprlib
from typing import Any

import numpy as np


def to_data(value: Any) -> Any:
    """A record, or one of its fields, as dictionaries, lists and numbers."""
    if value.dtype.names is None:
        return value.tolist()
    if value.shape:
        return [to_data(item) for item in value]
    return {name: to_data(value[name]) for name in value.dtype.names}


def from_data(data: Any, like: Any, place: str) -> Any:
    """The inverse of `to_data`, ready to assign to `like`. All that does not fit is refused."""
    dtype, names = like.dtype, like.dtype.names
    if like.shape:
        if isinstance(data, list) and len(data) == len(like):
            return [from_data(data[at], item, f"{place}[{at}]") for at, item in enumerate(like)]
        needed = f"a list of {len(like)}"
    elif names:
        if isinstance(data, dict) and data.keys() == set(names):
            return tuple(from_data(data[name], like[name], f"{place}.{name}") for name in names)
        needed = f"a dictionary with the keys {', '.join(names)}"
    elif dtype.kind == "b":
        if isinstance(data, bool):
            return data
        needed = "true or false"
    else:
        is_float = dtype.kind == "f"
        bounds: Any = np.finfo(dtype) if is_float else np.iinfo(dtype)
        lowest, highest = dtype.type(bounds.min).item(), dtype.type(bounds.max).item()
        if type(data) in (int, float if is_float else int) and lowest <= data <= highest:
            return data
        needed = f"{'a number' if is_float else 'an integer'} from {lowest} to {highest}"
    raise ValueError(f"bad state: {place} must be {needed}, not {reprlib.repr(data)}")

"""Checks on users' input, and the wording of the errors."""

import difflib
import operator
import reprlib
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, TypeVar

import numpy as np
import pydantic
from numpy.typing import NDArray

Model = TypeVar("Model", bound=pydantic.BaseModel)

_BOOLS = (bool, np.bool_)


class WrongTypeError(TypeError, ValueError):
    """A value of the wrong type. Either of the usual exceptions catches it."""


class ResetNeededError(RuntimeError, ValueError):
    """An environment was used before its first reset, or after its game had ended."""


def unknown(what: str, name: object, known: Iterable[str]) -> ValueError:
    """The error for a name that is not among the known ones."""
    choices = list(known)
    nearest = difflib.get_close_matches(str(name), choices, n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    listed = f"; choose from {', '.join(choices)}" if 0 < len(choices) <= 20 else ""
    return ValueError(f"unknown {what} {reprlib.repr(name)}{hint}{listed}")


def as_integer(value: Any, what: str) -> int:
    """`value` as an int. A bool or a float is a mistake, even one that would convert."""
    if not isinstance(value, _BOOLS):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise WrongTypeError(f"{what} must be an integer, not {reprlib.repr(value)}")


def in_range(value: Any, what: str, lowest: int, highest: int | None = None) -> int:
    number = as_integer(value, what)
    if number < lowest or (highest is not None and number > highest):
        allowed = f"at least {lowest}" if highest is None else f"from {lowest} to {highest}"
        raise ValueError(f"{what} must be {allowed}, not {number}")
    return number


def as_indices(values: Any, what: str, lowest: int, highest: int) -> NDArray[np.int64]:
    """One integer or a row of them, each in range. A negative one does not count from the end."""
    array = np.asarray(values)
    if array.ndim > 1 or (array.size and array.dtype.kind not in "iu"):
        raise WrongTypeError(f"{what} must be a row of integers, not {reprlib.repr(values)}")
    for extreme in (array.min(), array.max()) if array.size else ():
        in_range(extreme, f"each of {what}", lowest, highest)
    return array.astype(np.int64)


def as_flags(values: Any, what: str, count: int) -> NDArray[np.bool_]:
    """Integers are refused, since they could be meant as rows."""
    array = np.array(values)
    if array.dtype != np.bool_ or array.shape != (count,):
        found = f"an array of {array.dtype} with shape {array.shape}"
        raise WrongTypeError(f"{what} must have a bool for each of {count} games, not {found}")
    return array


def _not_bool(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"Input should be an integer, not {value}")
    return value


Whole = Annotated[int, pydantic.BeforeValidator(_not_bool)]
"""An integer option. It may come as text, from the command line."""


class Stored(pydantic.BaseModel):
    """The base of stored formats: nothing is converted, and nothing unknown is let through."""

    model_config = pydantic.ConfigDict(extra="forbid", strict=True, defer_build=True)


def one_of(what: str, names: Sequence[str]) -> pydantic.AfterValidator:
    """For `Annotated[str, ...]`: the text must be one of the names."""

    def check(name: str) -> str:
        if name not in names:
            raise unknown(what, name, names)
        return name

    return pydantic.AfterValidator(check)


def require(holds: bool, flaw: str) -> None:
    """Refuse a stored state that breaks a rule of its game, with a ValueError.

    :param holds: Whether the rule holds.
    :param flaw: What is wrong if it does not.
    """
    if not holds:
        raise ValueError(f"impossible state: {flaw}")


def validated(model: type[Model], data: Any, what: str, *, quoting: bool = True) -> Model:
    """`data` as a `model`, or a one-line ValueError about the first field that is wrong."""
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        field = "".join(
            f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]
        )
        cause = first["msg"].removeprefix("Value error, ")
        if quoting and first["type"] not in ("missing", "extra_forbidden", "value_error"):
            cause += f", not {reprlib.repr(first['input'])}"
        place = f"{field.lstrip('.')}: " if field else ""
        raise ValueError(f"{what}: {place}{cause[0].lower()}{cause[1:]}") from None

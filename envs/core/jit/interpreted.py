"""`NUMBA_DISABLE_JIT=1`: running `@compiled` functions as plain Python, for a debugger.

Compiled code widens every integer that it reads to 64 bits, and wraps what it stores. NumPy keeps
`int8` arithmetic narrow, and refuses to store what does not fit. So a function sees its arguments
and globals through wrappers that give Python's numbers, and that wrap on storing.
"""

import functools
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import config

IS_INTERPRETED = bool(config.DISABLE_JIT)

_sources: dict[Any, Any] = {}
_copies: dict[Any, Any] = {}


def interpreted(function: Any) -> Callable[..., Any]:
    """`function` as Python calls it. Rules call each other directly, for a readable stack."""

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        keywords = {name: wrapped(value) for name, value in keywords.items()}
        with np.errstate(over="ignore"):
            return _copy_of(function)(*map(wrapped, arguments), **keywords)

    _sources[call] = function
    return call


def _copy_of(function: Any) -> Any:
    """The same code, with its globals wrapped. They are read once, as Numba reads them."""
    if function not in _copies:
        code, scope = function.__code__, dict(function.__globals__)
        cells = tuple(CellType(wrapped(cell.cell_contents)) for cell in function.__closure__ or ())
        _copies[function] = FunctionType(code, scope, None, function.__defaults__, cells)
        scope.update({name: wrapped(scope[name]) for name in code.co_names if name in scope})
    return _copies[function]


def wrapped(value: Any) -> Any:
    """A value as compiled code would have it."""
    if isinstance(value, np.void):
        return _Record(value)
    if isinstance(value, np.generic):
        # Random numbers and bit sets need `uint64` arithmetic to wrap.
        return value if isinstance(value, np.uint64) else value.item()
    if isinstance(value, np.ndarray):
        return value.view(_Array)
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(wrapped, value))
    if isinstance(value, ModuleType):
        return _Module(value)
    if isinstance(value, type) and issubclass(value, np.integer):
        return lambda number: wrapped(_low_bits(number).astype(value)[()])
    if isinstance(value, FunctionType) and value in _sources:
        return _copy_of(_sources[value])
    return value


def bytes_of(item: Any) -> Any:
    """The memory of a wrapped record or contiguous array."""
    return np.asarray(item._raw if isinstance(item, _Record) else item).reshape(-1).view(np.uint8)


def _low_bits(number: Any) -> Any:
    """As an array, which NumPy casts to a narrower type without complaint."""
    return np.array(int(number) % 2**64, np.uint64)


def _store(store: Callable[[Any, Any], None], key: Any, value: Any) -> None:
    try:
        store(key, value._raw if isinstance(value, _Record) else value)
    except OverflowError:
        store(key, _low_bits(value))


class _Array(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        return wrapped(super().__getitem__(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        _store(super().__setitem__, index, value)


class _Record:
    def __init__(self, raw: np.void) -> None:
        vars(self)["_raw"] = raw

    def __getattr__(self, name: str) -> Any:
        if name not in self._raw.dtype.fields:
            raise AttributeError(f"the record has no field {name!r}")
        return wrapped(self._raw[name])

    def __setattr__(self, name: str, value: Any) -> None:
        _store(self._raw.__setitem__, name, value)

    def __repr__(self) -> str:
        return repr({name: getattr(self, name) for name in self._raw.dtype.names})


class _Module:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, wrapped(getattr(self._module, name)))

"""Hashing Python objects by what they hold, alike in every process. A pickle would not be."""

import copyreg
import functools
import hashlib
import inspect
import io
import logging
import os
import random
import threading
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

_CONSTANTS = (type(None), bool, int, float, complex, str, type(...))
# These differ from one process to the next, and are no part of what an agent is.
_PLUMBING = (
    *(io.IOBase, logging.Logger, type(threading.Lock()), type(threading.RLock())),
    *(random.Random, np.random.Generator, np.random.RandomState),
)


def short_hash(parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


class Digester:
    """It takes a class, a function or a module by its name. It raises for what it cannot read."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[Any, str]] = {}

    def digest(self, value: Any) -> str:
        if type(value) in _CONSTANTS:
            return repr(value)
        if type(value) is bytes:
            return hashlib.sha256(value).hexdigest()
        if id(value) not in self._seen:
            # The value is kept, so that no other takes its id.
            self._seen[id(value)] = value, "a reference to itself"
            parts = [type(value).__name__, *map(self.digest, self._parts(value))]
            is_unordered = isinstance(value, set | frozenset)
            self._seen[id(value)] = value, short_hash(sorted(parts) if is_unordered else parts)
        return self._seen[id(value)][1]

    def _definition(self, value: Any) -> Iterable[Any]:
        return [value.__name__]

    def _parts(self, value: Any) -> Iterable[Any]:
        if type(value) in (list, tuple, set, frozenset):
            return value  # type: ignore[no-any-return]
        if type(value) is dict or isinstance(value, MappingProxyType):
            return value.items()
        if isinstance(value, type | FunctionType | ModuleType):
            return self._definition(value)
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names
        if isinstance(value, _PLUMBING):
            return ()
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, functools.partial):
            return value.func, value.args, value.keywords
        if isinstance(value, functools.cached_property):
            return [value.func]
        if inspect.getattr_static(value, "__wrapped__", None) is not None:
            return [value.__wrapped__]
        if hasattr(type(value), "detach") and hasattr(type(value), "cpu"):
            # A PyTorch tensor's pickle holds an address, and NumPy has no bfloat16.
            tensor = value.detach().cpu()
            return [(tensor.float() if "bfloat" in str(tensor.dtype) else tensor).numpy()]
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        return [list(each) if isinstance(each, Iterator) else each for each in reduced]


class NumberDigester(Digester):
    """Only the numbers, such as weights. Text may name a machine's folders or devices."""

    def digest(self, value: Any) -> str:
        if isinstance(value, str | PurePath) or (type(value) is int and value == os.getpid()):
            return ""
        try:
            return super().digest(value)
        except Exception:
            # As for a connection, or a native library's handle.
            return ""

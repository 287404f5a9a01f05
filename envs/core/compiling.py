"""The `@compiled` decorator: Numba's `njit`, with a disk cache that can be trusted.

Numba's own cache misses an edit in a callee's file, cannot hold a closure over a game, and
numbers its files in a way that two processes can mix up. Here each compiled function has one
file, named by a hash of all that went into it.
"""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import compiler, config, serialize, types
from numba.core.caching import NullCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(rb"^from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_KEEP_UNUSED_SECONDS = 30 * 24 * 3600


def compiled(function: Function) -> Function:
    """Compile `function` on first use. It releases the GIL, and cannot allocate.

    Without allocation there is no reference counting either, which would cost more than most
    rules do. `pastryzoo.envs.core.memory` has scratch space on the stack.
    """
    options = {
        "nopython": True,
        "nogil": True,
        "error_model": "numpy",
        "no_cfunc_wrapper": True,
        "_nrt": False,
    }
    return cast(Function, _Dispatcher(function, options))


def cache_folder() -> Path:
    """Where compiled code is kept."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(chosen, "pastryzoo")
    return platformdirs.user_cache_path("pastryzoo")


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@functools.cache
def _source_digest(module: str) -> str:
    """A hash of a module's source, and of every module of ours that it imports in turn."""
    source = Path(sys.modules[module].__file__ or "").read_bytes()
    ours = ("pastryzoo", module.partition(".")[0])
    imported = set()
    for package, names in _IMPORT.findall(source):
        for name in re.findall(rb"\w+", names):
            submodule = f"{package.decode()}.{name.decode()}"
            imported.add(submodule if submodule in sys.modules else package.decode())
    followed = [name for name in sorted(imported) if name.partition(".")[0] in ours]
    return _digest(source, [_source_digest(name) for name in followed])


def _captured_digest(value: object) -> str:
    if isinstance(value, _Dispatcher):
        return value.origin
    if isinstance(value, ModuleType):
        return _source_digest(value.__name__)
    if isinstance(value, int | float):
        return repr(value)
    raise TypeError(
        f"a compiled closure may capture modules, compiled functions and numbers, not {value!r}"
    )


def _widened(argument: Any) -> Any:
    argument = types.unliteral(argument)
    is_narrow = isinstance(argument, types.Integer) and argument.bitwidth < 64
    return types.int64 if is_narrow else argument


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        super().__init__(function, locals={}, targetoptions=options)
        # Hashed at import, so that a later edit cannot put the old code under the new name.
        captured = [_captured_digest(cell.cell_contents) for cell in function.__closure__ or ()]
        self.origin = _digest(_source_digest(function.__module__), function.__qualname__, captured)
        self._cache = _DiskCache(self)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would compile a rule again for each constant and integer width it is called with.
        keywords = {name: _widened(value) for name, value in kws.items()}
        return super().get_call_template([_widened(value) for value in args], keywords)

    def symbol(self, signature: Any) -> str:
        """A name that only this very machine code has."""
        machine = self.targetctx.codegen().magic_tuple()
        versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
        settings = (config.BOUNDSCHECK, int(config.OPT))
        digest = _digest(self.origin, str(signature), machine, versions, settings)
        return f"{self.py_func.__name__}_{digest}"

    def compile(self, signature: Any) -> Any:
        # Numba tells symbols apart by counters, which repeat from one process to the next: code
        # cached by two processes could clash when a third loads both.
        with global_compiler_lock:
            self.py_func.__qualname__ = self.symbol(signature)
            return super().compile(signature)


class _DiskCache(NullCache):  # type: ignore[misc]
    def __init__(self, dispatcher: _Dispatcher) -> None:
        self._dispatcher = dispatcher

    def _path(self, signature: Any) -> Path:
        return cache_folder() / f"{self._dispatcher.symbol(signature)}.code"

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        path = self._path(signature)
        try:
            stored = path.read_bytes()
        except OSError:
            stored = b""
        checksum, code = stored[:32], stored[32:]
        if hashlib.sha256(code).digest() != checksum:
            _begin_compiling()
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(code))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return
        code = serialize.dumps(result._reduce())
        path = self._path(signature)
        # Without a writable folder the code is compiled again next time, and that is all.
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".code", delete=False) as file:
                file.write(hashlib.sha256(code).digest() + code)
            os.replace(file.name, path)


@functools.cache
def _begin_compiling() -> None:
    """Once in a process: explain the wait, and drop code that has long been out of use."""
    logging.getLogger("pastryzoo").warning("pastryzoo is compiling; later runs start at once.")
    with contextlib.suppress(OSError):
        for path in cache_folder().glob("*.code"):
            if time.time() - path.stat().st_mtime > _KEEP_UNUSED_SECONDS:
                path.unlink()

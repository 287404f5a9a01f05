"""The `@compiled` decorator: Numba's `njit`, with a disk cache that can be trusted.

Numba's own cache misses an edit in a callee's file, cannot hold a closure over a game, and
numbers its files in a way that two processes can mix up. Here each compiled function has one
file, named by a hash of all that went into it.
"""

import contextlib
import functools
import gc
import hashlib
import logging
import os
import pickle
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import config, serialize, sigutils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import make_concrete_template

from pastryzoo.envs.core.jit import linking

Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(rb"^from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)
_IMPORTED_NAME = re.compile(rb"(\w+)(?:\s+as\s+\w+)?")
_KEEP_UNUSED_SECONDS = 30 * 24 * 3600
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def compiled(function: Function) -> Function:
    """Compile `function` on first use. It releases the GIL, and cannot allocate.

    Without allocation there is no reference counting either, which would cost more than most
    rules do. `pastryzoo.envs.core.jit.memory` has scratch space on the stack.
    """
    return cast(Function, _Dispatcher(function, is_unit=False))


def compiled_once(function: Function) -> Function:
    """`compiled`, for a large function with many callers: they share its machine code."""
    return cast(Function, _Dispatcher(function, is_unit=True))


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
        for name in _IMPORTED_NAME.findall(re.sub(rb"#.*", b"", names)):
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
    def __init__(self, function: Any, is_unit: bool) -> None:
        super().__init__(function, locals={}, targetoptions=_OPTIONS.copy())
        self._is_unit = is_unit
        # Hashed at import, so that a later edit cannot put the old code under the new name.
        captured = [_captured_digest(cell.cell_contents) for cell in function.__closure__ or ()]
        self.origin = _digest(_source_digest(function.__module__), function.__qualname__, captured)
        self._callees: dict[tuple[Any, ...], linking.Callee] = {}

    def compile(self, signature: Any) -> Any:
        """Numba asks for this when Python makes a call with new types."""
        arguments = tuple(sigutils.normalize_signature(signature)[0])
        with global_compiler_lock:
            if arguments not in self.overloads:
                path = self._name_after(arguments, "program")
                if stored := _load(path):
                    program = linking.load_program(self.targetctx, stored)
                else:
                    with _compiling():
                        program, stored = linking.make_program(self, arguments)
                    _save(path, stored)
                self.add_overload(program)
            return self.overloads[arguments].entry_point

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba asks for this when it meets a call in other compiled code."""
        python_signature, folded = self._compiler.fold_argument_types(args, kws)
        # Numba would compile a rule again for each constant and integer width it is called with.
        arguments = tuple(_widened(argument) for argument in folded)
        if arguments not in self._callees:
            path = self._name_after(arguments, "callee")
            if stored := _load(path):
                callee = linking.load_callee(self.targetctx, stored)
            else:
                callee, stored = linking.make_callee(self, arguments, self._is_unit)
                _save(path, stored)
            descriptor = callee.descriptor
            self.targetctx.insert_user_function(descriptor, descriptor, [callee.library])
            self._callees[arguments] = callee
        name = self.py_func.__name__
        template = make_concrete_template(name, name, [self._callees[arguments].signature])
        return template, python_signature, arguments, {}

    def get_overload(self, signature: Any) -> Any:
        return self._callees[tuple(signature)].descriptor

    def _name_after(self, arguments: tuple[Any, ...], role: str) -> Path:
        """Give the function a name that only this very code has, and return its file.

        Numba tells symbols apart by counters, which repeat from one process to the next: code
        cached by two processes could clash when a third loads both.
        """
        machine = self.targetctx.codegen().magic_tuple()
        versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
        settings = (config.BOUNDSCHECK, int(config.OPT))
        digest = _digest(self.origin, str(arguments), role, machine, versions, settings)
        self.py_func.__qualname__ = f"{self.py_func.__name__}_{digest}"
        return cache_folder() / f"{self.py_func.__qualname__}.code"


def _load(path: Path) -> Any:
    """What was saved, or None if the file is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:32], stored[32:]
    if hashlib.sha256(code).digest() != checksum:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return pickle.loads(code)


def _save(path: Path, stored: Any) -> None:
    if stored is None:
        return
    code = serialize.dumps(stored)
    # Without a writable folder the code is compiled again next time, and that is all.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".code", delete=False) as file:
            file.write(hashlib.sha256(code).digest() + code)
        os.replace(file.name, path)


@contextlib.contextmanager
def _compiling() -> Iterator[None]:
    """Numba makes millions of objects, and looking for garbage among them so often is slow."""
    _begin_compiling()
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS if thresholds[0] else 0)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@functools.cache
def _begin_compiling() -> None:
    """Once in a process: explain the wait, and drop code that has long been out of use."""
    logging.getLogger("pastryzoo").warning("pastryzoo is compiling; later runs start at once.")
    with contextlib.suppress(OSError):
        for path in cache_folder().glob("*.code"):
            if time.time() - path.stat().st_mtime > _KEEP_UNUSED_SECONDS:
                path.unlink()

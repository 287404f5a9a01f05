"""The `@compiled` decorator: Numba's `njit`, with a disk cache that can be trusted.

Numba's own cache misses an edit in a callee's file, cannot hold a closure over a game, and
numbers its files in a way that two processes can mix up. Here each compiled function has one
file, named by a hash of all that went into it.
"""

import contextlib
import functools
import gc
import os
import sys
import uuid
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba.core import config, sigutils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import make_concrete_template
from numba.extending import intrinsic

from pastryzoo.envs.core.jit import cache, linking, pipeline, sharing, workers
from pastryzoo.envs.core.jit.interpreted import IS_INTERPRETED, interpreted
from pastryzoo.envs.core.jit.sources import source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}

# A child forked while another thread held the lock could never compile.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=global_compiler_lock.acquire,
        after_in_parent=global_compiler_lock.release,
        after_in_child=global_compiler_lock.release,
    )


def compiled(function: Function) -> Function:
    """Compile a function with Numba on first use, and cache it on disk.

    It releases the GIL, and cannot allocate: `scratch_ints` gives space on the stack instead.
    That spares it reference counting, which would cost more than most rules do.

    :param function: Python that Numba accepts. It calls only other compiled functions.
    """
    return cast(Function, interpreted(function) if IS_INTERPRETED else _Dispatcher(function, False))


def compiled_once(function: Function) -> Function:
    """`compiled`, for a large function with many callers: they share its machine code."""
    return cast(Function, interpreted(function) if IS_INTERPRETED else _Dispatcher(function, True))


def compiles_to(definition: Callable[..., Any]) -> Callable[[Function], Function]:
    """Replace a function by a Numba intrinsic. Its Python body runs only with the JIT disabled."""

    def replace(function: Function) -> Function:
        if IS_INTERPRETED:
            return function
        replacement = intrinsic(prefer_literal=True)(definition)
        return cast(Function, functools.update_wrapper(replacement, function))

    return replace


def _origin_of(value: Any) -> str | None:
    """A hash of all the code behind a value, or None if that code has no file to match."""
    if isinstance(value, _Dispatcher):
        code, scope = value.py_func.__code__, value.py_func.__globals__
        # A notebook's cell has no file, and two lambdas have the same name.
        if code.co_filename != scope.get("__file__") or code.co_name == "<lambda>":
            return None
        # Modules that import each other have the same digest, so the name has its module.
        name = f"{scope['__name__']}.{code.co_qualname}"
        parts = [name, source_digest(scope), *map(_origin_of, value.captured)]
    elif isinstance(value, ModuleType) and hasattr(value, "made_of"):
        # A module with no file of its own: the kit builds one for each game's rules.
        parts = [_origin_of(part) for part in value.made_of]
    elif isinstance(value, ModuleType):
        parts = [value.__name__, source_digest(vars(value))]
    else:
        return repr(value)
    return None if None in parts else cache.digest(parts)


@functools.cache
def _type_digest(kind: Any) -> str:
    """Kept, since a large record's text takes milliseconds to write."""
    return cache.digest(kind)


def _widened(argument: Any) -> Any:
    argument = types.unliteral(argument)
    is_narrow = isinstance(argument, types.Integer) and argument.bitwidth < 64
    return types.int64 if is_narrow else argument


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Any, is_unit: bool) -> None:
        super().__init__(function, locals={}, targetoptions=_OPTIONS.copy())
        self._is_unit = is_unit
        self.captured = [cell.cell_contents for cell in function.__closure__ or ()]
        for value in self.captured:
            if not isinstance(value, ModuleType | _Dispatcher | int | float):
                raise TypeError(
                    "a compiled closure may capture modules, compiled functions and numbers, "
                    f"not {value!r}"
                )
        self._callees: dict[tuple[Any, ...], linking.Callee] = {}

    @property
    def origin(self) -> str | None:
        return _origin_of(self)

    def compile(self, signature: Any) -> Any:
        """Numba asks for this when Python makes a call with new types."""
        arguments = tuple(sigutils.normalize_signature(signature)[0])
        with global_compiler_lock:
            if arguments not in self.overloads:
                program = sharing.fetch(
                    entry := self._name_after(arguments, "program"),
                    functools.partial(linking.load_program, self.targetctx),
                    functools.partial(self._make_program, arguments, entry),
                    functools.partial(self._explore, arguments),
                )
                self.add_overload(program)
            return self.overloads[arguments].entry_point

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba asks for this when it meets a call in other compiled code."""
        python_signature, folded = self._compiler.fold_argument_types(args, kws)
        # Numba would compile a rule again for each constant and integer width it is called with.
        arguments = tuple(_widened(argument) for argument in folded)
        if arguments not in self._callees:
            callee = sharing.fetch(
                self._name_after(arguments, "callee"),
                functools.partial(linking.load_callee, self.targetctx),
                functools.partial(linking.make_callee, self, arguments, self._is_unit),
                functools.partial(linking.make_callees_of, self, arguments),
            )
            descriptor = callee.descriptor
            self.targetctx.insert_user_function(descriptor, descriptor, [callee.library])
            self._callees[arguments] = callee
        name = self.py_func.__name__
        template = make_concrete_template(name, name, [self._callees[arguments].signature])
        return template, python_signature, arguments, {}

    def get_overload(self, signature: Any) -> Any:
        return self.callee(signature).descriptor

    def callee(self, arguments: Any) -> linking.Callee:
        return self._callees[tuple(arguments)]

    def _make_program(self, arguments: tuple[Any, ...], entry: str | None) -> tuple[Any, Any]:
        # Code that cannot be cached, such as a notebook's, is no sign of an empty cache.
        if entry:
            workers.start()
        with _compiling():
            return linking.make_program(self, arguments)

    def _explore(self, arguments: tuple[Any, ...]) -> None:
        with _compiling():
            linking.make_callees_of(self, arguments)

    def _name_after(self, arguments: tuple[Any, ...], role: str) -> str | None:
        """Give the function a name that only this very code has, and return it if it can be cached.

        Numba tells symbols apart by counters, which repeat from one process to the next: code
        cached by two processes could clash when a third loads both.
        """
        machine = self.targetctx.codegen().magic_tuple()
        versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
        build = (machine, versions, config.BOUNDSCHECK, int(config.OPT))
        origin = self.origin
        digest = cache.digest(origin or uuid.uuid4(), [*map(_type_digest, arguments)], role, build)
        name = self.py_func.__qualname__ = f"{self.py_func.__name__}_{digest}"
        return name if origin else None


@contextlib.contextmanager
def _compiling() -> Iterator[None]:
    cache.begin_compiling()
    # Numba makes millions of objects, and looking for garbage among them so often is slow.
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS if thresholds[0] else 0)
    try:
        pipeline.import_implementations()
        yield
    finally:
        gc.set_threshold(*thresholds)
        pipeline.forget_types()

"""Identifying a user's agent, so that a run cannot mix two versions of it.

What lives in a module is known by the module's source. What lives only in memory, such as a
notebook's class or the model in a `functools.partial`, is known by its code and its data.
"""

import ast
import contextlib
import copyreg
import dis
import functools
import hashlib
import importlib.util
import inspect
import io
import logging
import os
import random
import re
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from importlib.machinery import SourceFileLoader
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from pastryzoo.agents.runner.forfeits import without_addresses
from pastryzoo.agents.user_modules import Sources

_MODEL_FILE = re.compile(
    r".{1,1000}\.(pt|pth|ckpt|safetensors|zip|np[yz]|pkl|pickle|joblib|onnx|h5|keras|msgpack|gguf)"
)
"""Only these count, since an agent may also name a log that it writes."""
_CONSTANTS = (type(None), bool, int, float, complex, str, bytes, type(...))
# These differ from one process to the next, and are no part of what an agent is.
_PLUMBING = (io.IOBase, logging.Logger, random.Random, np.random.Generator, np.random.RandomState)
_LOCKS = (type(threading.Lock()), type(threading.RLock()))
_MADE_BY_PYTHON = re.compile(
    r"__(dict|weakref|doc|module|slotnames|firstlineno|annotat.*)__|_abc_impl"
)
_EMPTY: Mapping[Any, Any] = {}


class Identity(NamedTuple):
    fingerprint: str | None
    """None if the agent holds something that cannot be read."""
    modules: Mapping[str, str] = _EMPTY
    """A hash of each of the user's modules, as it is in this process."""
    sources: Sources = _EMPTY
    files: Mapping[Path, tuple[int, int] | None] = _EMPTY
    """The models that its code names, each with its `stamp`."""
    process: int = 0
    """Where all this was read."""


def identify(factory: Any) -> Identity:
    reader = _Reader(factory)
    try:
        parts = [reader.digest(factory), sorted(reader.modules.items()), sorted(reader.contents)]
        fingerprint = short_hash(parts)
    except Exception:
        # Reading a user's object runs its own code, which can raise anything.
        fingerprint = None
    return Identity(fingerprint, reader.modules, reader.sources, reader.files, os.getpid())


def short_hash(parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def stamp(file: Path) -> tuple[int, int] | None:
    with contextlib.suppress(OSError):
        status = file.stat()
        return status.st_mtime_ns, status.st_size
    return None


def is_installed(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)


class _Reader:
    def __init__(self, factory: Any) -> None:
        while isinstance(factory, functools.partial):
            factory = factory.func
        self._package = (getattr(factory, "__module__", None) or "").partition(".")[0]
        self._seen: dict[int, tuple[Any, str]] = {}
        self._folder = Path.cwd()
        self.modules: dict[str, str] = {}
        self.sources: dict[str, tuple[str, bytes]] = {}
        self.files: dict[Path, tuple[int, int] | None] = {}
        self.contents: set[str] = set()

    def digest(self, value: Any) -> str:
        if isinstance(value, str | PurePath):
            self._note_file(str(value))
        if type(value) in _CONSTANTS:
            return repr(value)
        if id(value) not in self._seen:
            # The value is kept, so that no other takes its id.
            self._seen[id(value)] = value, "a reference to itself"
            parts = [type(value).__name__, *map(self.digest, self._parts(value))]
            is_unordered = isinstance(value, set | frozenset)
            self._seen[id(value)] = value, short_hash(sorted(parts) if is_unordered else parts)
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterable[Any]:
        if type(value) in (list, tuple, set, frozenset):
            return value  # type: ignore[no-any-return]
        if type(value) is dict or isinstance(value, MappingProxyType):
            return value.items()
        if isinstance(value, ModuleType):
            self._read_module(value.__name__)
            return [value.__name__]
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names
        if isinstance(value, _PLUMBING + _LOCKS):
            return ()
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, functools.cached_property):
            return [value.func]
        if wrapped := inspect.getattr_static(value, "__wrapped__", None) and value.__wrapped__:
            return [wrapped]
        if hasattr(type(value), "detach") and hasattr(type(value), "cpu"):
            # A PyTorch tensor's pickle holds an address.
            return [value.detach().cpu().double().numpy()]
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
        return [list(each) if isinstance(each, Iterator) else each for each in reduced]

    def _definition(self, value: Any) -> Iterator[Any]:
        """A class or a function: its name, and all that it holds unless a module defines it."""
        module = value.__module__ or ""
        yield module, value.__name__
        self._read_module(module)
        is_local = "<" in value.__qualname__
        if module != "__main__" and module in sys.modules and not is_local:
            return
        if isinstance(value, type):
            yield value.__bases__
            yield [each for each in vars(value).items() if not _MADE_BY_PYTHON.fullmatch(each[0])]
            return
        yield value.__code__, value.__defaults__, value.__kwdefaults__
        yield [cell.cell_contents for cell in value.__closure__ or ()]
        if value.__globals__.get("__name__") not in sys.modules.keys() - {"__main__"}:
            steps = list(_instructions(value.__code__))
            for name in _named(steps, "IMPORT_NAME"):
                self._read_module(name)
            names = _named(steps, "LOAD_GLOBAL") - _named(steps, "STORE_GLOBAL")
            yield [(name, value.__globals__.get(name)) for name in sorted(names)]

    def _read_module(self, name: str) -> None:
        top = name.partition(".")[0]
        if name in self.sources or top in {"", "__main__", "pastryzoo", *sys.stdlib_module_names}:
            return
        self._read_module(name.rpartition(".")[0])
        module, spec = sys.modules.get(name), _find(name)
        file = getattr(spec, "origin", None) or ""
        if (
            name in self.sources
            or not file.endswith(".py")
            or (is_installed(file) and top != self._package)
        ):
            return
        source = spec.loader.get_data(file)
        self.sources[name] = file, source
        self.contents.add(short_hash([name, source]))
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self._note_file(node.value, Path(file).parent)
        for imported in _imports(tree, spec.parent):
            self._read_module(imported)
        # A test runner's loader rewrites the code that it imports.
        if module and isinstance(spec.loader, SourceFileLoader):
            self.modules[name] = self.digest(list(_in_memory(module, tree)))

    def _note_file(self, text: str, *folders: Path) -> None:
        if _MODEL_FILE.fullmatch(text):
            for file in (folder / os.path.expanduser(text) for folder in (self._folder, *folders)):
                if file not in self.files and os.path.isfile(file):
                    self.files[file] = stamp(file)
                    with file.open("rb") as opened:
                        self.contents.add(hashlib.file_digest(opened, "sha256").hexdigest())


def _find(name: str) -> Any:
    """A module's spec, or None. Nothing is imported, as looking into a new package would."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    package = name.rpartition(".")[0]
    can_look = not package or hasattr(sys.modules.get(package), "__path__")
    return importlib.util.find_spec(name) if can_look else None


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            parent = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield parent
            yield from filter(
                sys.modules.__contains__, (f"{parent}.{each.name}" for each in node.names)
            )


def _in_memory(owner: Any, tree: ast.AST, assigned: set[str] | None = None) -> Iterator[Any]:
    """What a module or class holds now, which an edit or an assignment may have parted from its
    source: its functions, its constants and its PyTorch models."""
    if assigned is None:
        assigned = {
            name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names
        }
        assigned |= {
            node.attr
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
    for node in getattr(tree, "body", ()):
        targets = getattr(node, "targets", None) or [getattr(node, "target", node)]
        name = getattr(targets[0], "id", None) or getattr(node, "name", None)
        if name in assigned or name not in getattr(owner, "__dict__", ()):
            continue
        value = vars(owner)[name]
        if isinstance(node, ast.ClassDef):
            yield from _in_memory(value, node, assigned)
        elif isinstance(node, ast.FunctionDef):
            function = inspect.unwrap(value)
            yield name, getattr(function, "__code__", None)
        elif isinstance(getattr(node, "value", None), ast.Constant | ast.UnaryOp):
            yield name, value
        elif hasattr(type(value), "state_dict") and hasattr(type(value), "forward"):
            yield name, dict(value.state_dict())


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _named(steps: list[dis.Instruction], operation: str) -> set[str]:
    return {step.argval for step in steps if step.opname == operation}


def fingerprint_0_1(source: Any, spec: str) -> str:
    """As release 0.1.0 wrote it into arenas' and training runs' folders."""
    parts: list[object] = [spec]
    factory = source
    if isinstance(source, functools.partial):
        parts.append(without_addresses(repr((source.args, source.keywords))))
        factory = source.func
    if isinstance(source, str):
        files = [word for word in (source, *re.findall("=([^,]+)", source)) if os.path.isfile(word)]
        parts += [hashlib.sha256(Path(file).read_bytes()).hexdigest() for file in files]
        module, _, name = source.partition(":")
        factory = getattr(sys.modules.get(module), name, None)
    with contextlib.suppress(OSError, TypeError):
        home = inspect.getmodule(factory) if factory else None
        if home and not home.__name__.startswith("pastryzoo."):
            parts.append(inspect.getsource(factory if home.__name__ == "__main__" else home))
    return short_hash(parts)

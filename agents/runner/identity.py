"""Identifying a user's agent, so that a run cannot mix two versions of it.

What lives in a module is known by the module's source, and by what the module holds in memory.
What lives only in memory, such as a notebook's class or the model in a `functools.partial`, is
known by its code and its data. Weights are known by the instance that has loaded them.
"""

import ast
import contextlib
import dis
import functools
import hashlib
import importlib.util
import inspect
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from importlib.machinery import SourceFileLoader
from pathlib import Path, PurePath
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from pastryzoo.agents.runner.digests import Digester, NumberDigester, short_hash
from pastryzoo.agents.runner.forfeits import without_addresses
from pastryzoo.agents.runner.opened import is_installed
from pastryzoo.agents.user_modules import Sources

_MODEL_FILE = re.compile(
    r".{1,1000}\.(pt|pth|ckpt|safetensors|zip|np[yz]|pkl|pickle|joblib|onnx|h5|keras|msgpack|gguf)"
)
"""Only these count, since an agent may also name a log that it writes."""
_MUTATORS = {"append", "appendleft", "extend", "add", "update", "setdefault", "pop", "clear"}
_IS_HEAP_TYPE = 1 << 9
INSTANCE = "the instance that it builds"
_MADE_BY_PYTHON = re.compile(
    r"__(dict|weakref|doc|module|slotnames|firstlineno|annotat.*)__|_abc_impl"
)
_EMPTY: Mapping[Any, Any] = {}


class Identity(NamedTuple):
    fingerprint: str | None
    """None if the agent holds something that cannot be read."""
    modules: Mapping[str, str] = _EMPTY
    """A hash of each of the user's modules as it is in this process, and one of `INSTANCE`."""
    sources: Sources = _EMPTY
    files: Mapping[Path, tuple[int, int] | None] = _EMPTY
    """The models that its code names and the files that it has read, each with its `stamp`."""
    process: int = 0
    """Where all this was read."""


def identify(factory: Any, instance: Any = None, opened: Iterable[Path] = ()) -> Identity:
    reader = _Reader(factory)
    reader.files |= {file: stamp(file) for file in opened}
    if instance is not None:
        reader.modules[INSTANCE] = NumberDigester().digest(instance)
    try:
        digest = reader.digest(factory)
        modules = sorted(each for each in reader.modules.items() if each[0] not in reader.lazy)
        fingerprint = short_hash([digest, modules, sorted(reader.contents)])
    except Exception:
        # Reading a user's object runs its own code, which can raise anything.
        fingerprint = None
    return Identity(fingerprint, reader.modules, reader.sources, reader.files, os.getpid())


def stamp(file: Path) -> tuple[int, int] | None:
    with contextlib.suppress(OSError):
        status = file.stat()
        return status.st_mtime_ns, status.st_size
    return None


class _Reader(Digester):
    def __init__(self, factory: Any) -> None:
        super().__init__()
        while isinstance(factory, functools.partial):
            factory = factory.func
        self._package = (getattr(factory, "__module__", None) or "").partition(".")[0]
        self._named: set[Path] = set()
        self._folder = Path.cwd()
        self.modules: dict[str, str] = {}
        self.sources: dict[str, tuple[str, bytes]] = {}
        self.files: dict[Path, tuple[int, int] | None] = {}
        self.contents: set[str] = set()
        self.lazy: set[str] = set()
        """Modules that a function imports. They are in memory only once it has been called."""

    def digest(self, value: Any) -> str:
        if isinstance(value, str | PurePath):
            self._note_file(str(value))
        return super().digest(value)

    def _definition(self, value: Any) -> Iterator[Any]:
        """Its name, and all that it holds unless a module defines it."""
        module = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
        yield module, value.__name__
        self._read_module(module)
        if isinstance(value, ModuleType) or _is_importable(value):
            return
        if isinstance(value, type):
            yield value.__bases__
            yield [each for each in vars(value).items() if not _MADE_BY_PYTHON.fullmatch(each[0])]
            return
        yield value.__code__, value.__defaults__, value.__kwdefaults__
        yield [cell.cell_contents for cell in value.__closure__ or ()]
        if value.__globals__.get("__name__") not in sys.modules.keys() - {"__main__"}:
            steps = list(_instructions(value.__code__))
            self._read_lazily(sorted(_named(steps, "IMPORT_NAME")))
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
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        lazy = Counter(name for each in functions for name in _imports(each, spec.parent))
        for imported in Counter(_imports(tree, spec.parent)) - lazy:
            self._read_module(imported)
        self._read_lazily(lazy)
        # A test runner's loader rewrites the code that it imports.
        if module and isinstance(spec.loader, SourceFileLoader):
            self.modules[name] = self.digest(list(_in_memory(module, tree, _changed_by(tree))))

    def _read_lazily(self, names: Iterable[str]) -> None:
        before = set(self.sources)
        for name in names:
            self._read_module(name)
        self.lazy |= self.sources.keys() - before

    def _note_file(self, text: str, *folders: Path) -> None:
        if _MODEL_FILE.fullmatch(text):
            for file in (folder / os.path.expanduser(text) for folder in (self._folder, *folders)):
                if file not in self._named and os.path.isfile(file):
                    self._named.add(file)
                    self.files[file] = stamp(file)
                    with file.open("rb") as opened:
                        self.contents.add(hashlib.file_digest(opened, "sha256").hexdigest())


def _is_importable(value: Any) -> bool:
    if isinstance(value, type) and not value.__flags__ & _IS_HEAP_TYPE:
        return True
    found = None if value.__module__ == "__main__" else sys.modules.get(value.__module__)
    for name in value.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is value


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


def _changed_by(tree: ast.AST) -> set[str]:
    """The names that a module's own functions keep changing, such as counters, logs and memos."""
    changed: list[ast.AST] = []
    for function in ast.walk(tree):
        for node in ast.walk(function) if isinstance(function, ast.FunctionDef) else ():
            if isinstance(node, ast.AugAssign):
                changed.append(node.target)
            elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
                changed.append(node.value)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                changed += [node, node.value]
            elif isinstance(node, ast.Attribute) and node.attr in _MUTATORS:
                changed.append(node.value)
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in changed}


def _in_memory(owner: Any, tree: ast.AST, changed: set[str]) -> Iterator[Any]:
    """What a module or class holds now, which an edit or an assignment may have parted from its
    source."""
    held = getattr(owner, "__dict__", {})
    declared = {
        name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names
    }
    for name in sorted(declared - changed if isinstance(owner, ModuleType) else ()):
        yield name, NumberDigester().digest(held.get(name))
    for node in getattr(tree, "body", ()):
        target = (getattr(node, "targets", None) or [getattr(node, "target", node)])[0]
        name = getattr(target, "id", None) or getattr(node, "name", "")
        value, is_data = held.get(name), name in held and name not in changed | declared
        if isinstance(node, ast.ClassDef):
            yield from _in_memory(value, node, changed)
        elif isinstance(node, ast.FunctionDef):
            yield name, getattr(inspect.unwrap(value), "__code__", None)  # type: ignore[arg-type]
        elif is_data and _is_literal(getattr(node, "value", node)):
            yield name, value
        # A computed number, such as the time, may differ between processes.
        elif is_data and not isinstance(value, int | float):
            yield name, NumberDigester().digest(value)


def _is_literal(node: Any) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return False
    return True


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

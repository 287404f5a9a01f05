"""The source files that compiled code depends on: its module, and all that it imports in turn."""

import ast
import contextlib
import functools
import hashlib
import importlib.util
import itertools
import os
import sys
import time
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from pastryzoo.envs.core.jit import cache

_STARTED = time.time()
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_PARSER = hashlib.sha256(sys.version.encode() + Path(__file__).read_bytes()).digest()


def source_digest(scope: dict[str, Any]) -> str | None:
    """A hash of the code behind a module's globals, or None if no files on disk match it."""
    if not (file := scope.get("__file__")):
        return None
    try:
        paths, digest = _dependencies(scope["__name__"], file, scope.get("__package__"))
        # Python may hold the old code of a file that was edited since, or may have reloaded it.
        # `cp -p`, `rsync -a` and `mv` keep a file's mtime, but not its ctime.
        times = [at for each in map(os.stat, paths) for at in (each.st_mtime, each.st_ctime)]
        is_edited = any(_STARTED <= at <= time.time() for at in times)
    except OSError:
        return None
    return None if is_edited else digest


@functools.cache
def _dependencies(name: str, path: str, package: str | None) -> tuple[list[str], str]:
    followed = ("pastryzoo", name.partition(".")[0])
    digests, waiting = {}, [(name, path, package)]
    while waiting:
        name, path, package = waiting.pop()
        if path not in digests:
            digest, imported = _read(path, package)
            digests[path] = name, digest
            for spec in imported:
                if spec.name.partition(".")[0] in followed or not _is_library(str(spec.origin)):
                    waiting.append((spec.name, str(spec.origin), spec.parent))
    return list(digests), cache.digest(sorted(digests.values()))


def _is_library(path: str) -> bool:
    return path.startswith(_STANDARD_LIBRARY) or "site-packages" in path or "dist-packages" in path


@functools.cache
def _read(path: str, package: str | None) -> tuple[str, list[ModuleSpec]]:
    """A hash of one file's code, and the modules that it imports."""
    source = Path(path).read_bytes()
    # Parsing would slow every start, so its result is cached too.
    entry = f"source_{hashlib.sha256(_PARSER + source).hexdigest()[:24]}"
    if not (parsed := cache.load(entry)):
        cache.save(entry, parsed := _parse(source))
    digest, names = parsed
    imported = []
    for name in names:
        # For a relative import outside a package, and a namespace package below an unused one.
        with contextlib.suppress(ImportError, KeyError):
            spec = _find(importlib.util.resolve_name(name, package))
            if spec and spec.has_location:
                imported.append(spec)
    return digest, imported


def _parse(source: bytes) -> tuple[str, list[str]]:
    """A hash of the code without comments and docstrings, and the names that may be modules."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # an extension module, say
        return cache.digest(source), []
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                # Without `as`, the code can reach every package on the way.
                packages = itertools.accumulate(alias.name.split("."), "{}.{}".format)
                names.update([alias.name] if alias.asname else packages)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            prefix = f"{module}." if node.module else module
            names.update([module], (prefix + alias.name for alias in node.names))
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [line for line in node.body if not _is_docstring(line)]
    return cache.digest(ast.dump(tree)), sorted(names)


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def _find(name: str) -> ModuleSpec | None:
    """Like `importlib.util.find_spec`, but it imports no parent, so the key has no side effects."""
    if name in sys.modules:
        return getattr(sys.modules[name], "__spec__", None)
    folders = None
    if parent := name.rpartition(".")[0]:
        folders = getattr(_find(parent), "submodule_search_locations", None)
        if not folders:
            return None
    return next(filter(None, (finder.find_spec(name, folders) for finder in sys.meta_path)), None)

"""Importing users' modules: from the current folder, or from source that was read earlier."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

Sources = Mapping[str, tuple[str, bytes]]
"""By a module's name: its file, and the bytes that were read from it."""


def import_from_here() -> None:
    # Last on the path, so that a stray file in the folder cannot stand in for a library.
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())


def import_user_module(name: str) -> ModuleType:
    """One in the current folder comes first, even if a library has its name, as `test` does."""
    import_from_here()
    top, dot, rest = name.partition(".")
    here = None if top == "__main__" else PathFinder.find_spec(top, [os.getcwd()])
    if here and here.origin and not _is_usual(top, here.origin):
        # A package keeps its name if that is free, since its modules import each other by it.
        if top in sys.modules or here.submodule_search_locations is None:
            top = f"{top}_in_current_folder"
        if not _is_usual(top, here.origin):
            spec: Any = importlib.util.spec_from_file_location(top, here.origin)
            module = sys.modules[top] = importlib.util.module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except BaseException:
                del sys.modules[top]
                raise
    return importlib.import_module(top + dot + rest)


def _is_usual(name: str, file: str) -> bool:
    """Whether `import name` gives that file."""
    usual = importlib.util.find_spec(name)
    return bool(usual and usual.origin and Path(usual.origin).resolve() == Path(file).resolve())


def import_from_memory(sources: Sources) -> None:
    """In this process, import these modules as they were, whatever their files hold by now."""
    sys.meta_path.insert(0, _Finder(sources))


class _Finder:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name not in self._sources:
            return None
        file, source = self._sources[name]
        return importlib.util.spec_from_file_location(
            name, file, loader=_Loader(name, file, source)
        )


class _Loader(SourceFileLoader):
    def __init__(self, name: str, file: str, source: bytes) -> None:
        super().__init__(name, file)
        self._source = source

    def get_data(self, path: str) -> bytes:
        return self._source if path == self.path else super().get_data(path)

    def get_code(self, fullname: str) -> CodeType:
        # The usual method would take the file's cached bytecode, or overwrite it.
        return compile(self._source, self.path, "exec", dont_inherit=True)

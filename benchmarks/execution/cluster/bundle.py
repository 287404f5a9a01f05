"""`Bundle`: what a node needs from this machine's disk. It becomes the node's working folder."""

import contextlib
import dataclasses
import dis
import importlib.util
import io
import itertools
import os
import pickle
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from pastryzoo.agents.runner.entrants import Copies, Entrant
from pastryzoo.agents.runner.opened import is_installed
from pastryzoo.agents.specs import UserClass
from pastryzoo.benchmarks.execution.cluster.release import files_under
from pastryzoo.envs.util.limits import BUNDLE_BYTES

_OWN_FOLDER = "pastryzoo-files"


class Bundle:
    def __init__(self) -> None:
        self.files: dict[str, Path | bytes] = {}
        self._modules = {"__main__", "pastryzoo", *sys.stdlib_module_names}

    def add_factory(self, factory: Any) -> None:
        """Pack the modules and files that a class or function refers to."""
        bundle = self

        class Observer(cloudpickle.Pickler):  # type: ignore[misc]
            def persistent_id(self, part: Any) -> None:
                bundle._notice(part)

        try:
            Observer(io.BytesIO()).dump(factory)
        except (pickle.PicklingError, TypeError, ValueError):
            raise ValueError(
                "an agent cannot be pickled for the cluster: name it as module:Class"
            ) from None

    def add_entrant(self, entrant: Entrant) -> Entrant:
        """Pack what it needs, with its modules as they were read. Returns it as a node gets it."""
        if isinstance(entrant.factory, UserClass):
            self._add_module(entrant.factory.module)
        elif not isinstance(entrant.factory, str | Copies):
            self.add_factory(entrant.factory)
        for name in entrant.identity.sources:
            self._add_module(name)
        read = {Path(file): source for file, source in entrant.identity.sources.values()}
        self.files |= {name: read[each] for name, each in self.files.items() if each in read}
        # A node has the modules in its working folder, and none of this machine's paths.
        identity = entrant.identity._replace(sources={}, files={}, process=0)
        return dataclasses.replace(entrant, source=None, identity=identity)

    def add_object(self, value: Any) -> str:
        """Returns the path of its pickle on the node."""
        name = f"{_OWN_FOLDER}/{len(self.files)}.pickle"
        self.files[name] = cloudpickle.dumps(value)
        return name

    def write(self, folder: Path) -> None:
        sizes = {
            name: each.stat().st_size if isinstance(each, Path) else len(each)
            for name, each in self.files.items()
        }
        if sizes:
            name = max(sizes, key=sizes.__getitem__)
            largest = file if isinstance(file := self.files[name], Path) else name
            BUNDLE_BYTES.check(
                sum(sizes.values()), f"{BUNDLE_BYTES.what}, of which {largest} is the largest,"
            )
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, folder / name)
            else:
                (folder / name).write_bytes(content)

    def _notice(self, part: Any) -> None:
        if isinstance(part, ModuleType):
            self._add_module(part.__name__)
        elif isinstance(part, type | FunctionType):
            self._add_module(part.__module__ or "")
        elif isinstance(part, CodeType):
            self._follow(part, [Path()])
        elif isinstance(part, str | PurePath):
            self._add_if_named(str(part), [Path()])

    def _add_module(self, module: str) -> None:
        """Pack a module that is not installed, with all of its package and all that it imports."""
        top = module.partition(".")[0]
        if top in self._modules:
            return
        self._modules.add(top)
        found = _own_files(top)
        self.files |= found
        for name, path in found.items():
            if name.endswith(".py"):
                # A package may hold a broken file that nothing imports.
                with contextlib.suppress(SyntaxError, ValueError):
                    code = compile(path.read_bytes(), path, "exec", dont_inherit=True)
                    self._follow(code, [Path()] if "/" in name else [Path(), path.parent])

    def _follow(self, code: CodeType, folders: list[Path]) -> None:
        for step in dis.get_instructions(code):
            if step.opname == "IMPORT_NAME":
                self._add_module(step.argval)
        for constant in _flattened(code.co_consts):
            if isinstance(constant, CodeType):
                self._follow(constant, folders)
            elif isinstance(constant, str):
                self._add_if_named(constant, folders)

    def _add_if_named(self, text: str, folders: list[Path]) -> None:
        name = PurePath(text)
        # Hidden files, where keys are kept, stay here; and so does all that is outside the folder.
        if name.anchor or any(part.startswith(".") for part in name.parts):
            return
        for folder in folders:
            if os.path.isfile(folder / name):
                self.files.setdefault(name.as_posix(), folder / name)


def _own_files(top: str) -> dict[str, Path]:
    """The files of a top-level module or package; none if it is installed, or cannot be found."""
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        spec = None
    found: dict[str, Path] = {}
    if spec and spec.submodule_search_locations:
        for folder in itertools.filterfalse(is_installed, spec.submodule_search_locations):
            found |= {f"{top}/{name}": path for name, path in files_under(Path(folder)).items()}
    elif spec and spec.origin and os.path.isfile(spec.origin) and not is_installed(spec.origin):
        found[top + "".join(Path(spec.origin).suffixes)] = Path(spec.origin)
    return found


def _flattened(constants: Any) -> Iterator[Any]:
    for constant in constants:
        if isinstance(constant, tuple | frozenset):
            yield from _flattened(constant)
        else:
            yield constant

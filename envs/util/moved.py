"""Old module paths that users' pickles still name."""

import importlib
import sys
from types import ModuleType
from typing import Any


def keep_old_path(old: str, new: str) -> None:
    """Let `old` be imported, with the classes of `new`. Call it from the package of `old`."""

    def find(name: str) -> Any:
        # Tools ask every module for `__file__` and the like, which must not import anything.
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(importlib.import_module(new), name)

    sys.modules[old] = ModuleType(old)
    vars(sys.modules[old])["__getattr__"] = find

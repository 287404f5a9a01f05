"""Noticing that an agent has changed, so that a resumed run cannot mix two versions of it."""

import contextlib
import functools
import hashlib
import inspect
import os
import re
import sys
from pathlib import Path
from typing import Any

from pastryzoo.agents.runner.entrants import AgentSource, spec_of
from pastryzoo.agents.runner.forfeits import without_addresses


def fingerprint(source: AgentSource) -> str:
    """A hash of the spec, of any file that it names, and of a user's own module."""
    parts: list[object] = [spec_of(source)]
    factory: Any = source
    if isinstance(source, functools.partial):
        parts.append(without_addresses(repr((source.args, source.keywords))))
        factory = source.func
    if isinstance(source, str):
        files = [word for word in (source, *re.findall("=([^,]+)", source)) if os.path.isfile(word)]
        parts += [hashlib.sha256(Path(file).read_bytes()).hexdigest() for file in files]
        module, _, name = source.partition(":")
        factory = getattr(sys.modules.get(module), name, None)
    # Source that cannot be found, as at an interactive prompt, leaves only the name.
    with contextlib.suppress(OSError, TypeError):
        home = inspect.getmodule(factory) if factory else None
        if home and not home.__name__.startswith("pastryzoo."):
            # A script holds more than the agent, and its other lines may change freely.
            parts.append(inspect.getsource(factory if home.__name__ == "__main__" else home))
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]

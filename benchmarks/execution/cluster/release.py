"""Telling whether two machines have the same pastryzoo."""

import functools
import hashlib
import importlib.metadata
import importlib.util
from pathlib import Path

_PACKAGES = ("envs", "agents", "benchmarks", "training")
_TEXTS, _WEIGHTS = (".py", ".toml", ".csv", ".json"), ".safetensors"


@functools.cache
def this_release() -> tuple[str, str]:
    """The version, and a hash of the files that decide results: clones can share a version."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        spec = importlib.util.find_spec(f"pastryzoo.{package}")
        assert spec is not None
        for name, path in files_under(Path(spec.origin or "").parent).items():
            if path.suffix in (*_TEXTS, _WEIGHTS):
                content = path.read_bytes()
                # Git may check a text out with either line ending.
                lines = content.splitlines() if path.suffix in _TEXTS else [content]
                digest.update(b"\n".join([name.encode(), *lines, b""]))
    return importlib.metadata.version("pastryzoo"), digest.hexdigest()


def files_under(folder: Path) -> dict[str, Path]:
    """By their names within it, in order, without hidden files and Python's caches."""
    found = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in name.parts):
            found[name.as_posix()] = path
    return dict(sorted(found.items()))

"""What a speed run found. Its JSON has these fields."""

import contextlib
import importlib.metadata
import platform
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

from pastryzoo.benchmarks.results import StoredResult
from pastryzoo.envs.core.threads import usable_cores

_PACKAGES = (
    "pastryzoo",
    "numba",
    "numpy",
    "pettingzoo",
    "pgx",
    "jax",
    "envpool",
    "open-spiel",
    "torch",
)


@dataclass(frozen=True)
class Spread:
    """Of one figure over the repeats."""

    median: float
    low: float
    high: float

    @staticmethod
    def of(values: list[float]) -> "Spread":
        return Spread(median=statistics.median(values), low=min(values), high=max(values))


@dataclass(frozen=True)
class Rate:
    measure: str
    subject: str
    games: int
    threads: int
    observation_size: int
    per_second: Spread


@dataclass(frozen=True)
class Ratio:
    """Taken within each repeat, where the two ran moments apart."""

    measure: str
    subject: str
    against: str
    ratio: Spread


@dataclass(frozen=True)
class StartUp:
    subject: str
    warm_seconds: Spread
    cold_seconds: float | None
    """To the first step, from an empty compile cache."""
    cold_update_seconds: float | None = None
    """To the end of the first update of a training run, from an empty compile cache."""


@dataclass(frozen=True)
class Learning:
    """Of one training run, until it wins 90% against `random` or is given up."""

    subject: str
    trainer: str
    seconds: float
    decisions: int
    reached: bool


@dataclass(frozen=True)
class Footprint:
    """Bytes for each game of a batch."""

    subject: str
    state: int
    outputs: int


@dataclass(frozen=True)
class Machine:
    processor: str
    cores: int
    system: str
    versions: dict[str, str]

    @staticmethod
    def this_one() -> "Machine":
        details = Path("/proc/cpuinfo")
        named = re.search("model name.*: (.*)", details.read_text()) if details.exists() else None
        versions = {"python": platform.python_version()}
        for package in _PACKAGES:
            with contextlib.suppress(importlib.metadata.PackageNotFoundError):
                versions[package] = importlib.metadata.version(package)
        return Machine(
            processor=named[1] if named else platform.processor(),
            cores=usable_cores(),
            system=f"{platform.system()} {platform.machine()}",
            versions=versions,
        )


@dataclass(frozen=True)
class SpeedResult(StoredResult):
    _kind = "a speed result"
    machine: Machine
    repeats: int
    rates: list[Rate]
    ratios: list[Ratio]
    start_ups: list[StartUp]
    learnings: list[Learning]
    footprints: list[Footprint]
    left_out: list[str]
    """What was not measured, and why."""
    other_version: str | None = None
    """That of the installation that was timed beside this one."""

"""What a speed run found. Its JSON has these fields."""

import contextlib
import importlib.metadata
import platform
import re
import statistics
from pathlib import Path
from typing import Final, Literal

from pastryzoo.envs.core.threads import usable_cores
from pastryzoo.envs.util.checks import Stored

SPEED_FORMAT: Final = 1
_PACKAGES = ("pastryzoo", "numba", "numpy", "pettingzoo", "pgx", "jax", "open-spiel", "torch")


class Spread(Stored):
    """Of one figure over the repeats."""

    median: float
    low: float
    high: float

    @staticmethod
    def of(values: list[float]) -> "Spread":
        return Spread(median=statistics.median(values), low=min(values), high=max(values))


class Rate(Stored):
    measure: str
    subject: str
    games: int
    threads: int
    observation_size: int
    per_second: Spread


class Ratio(Stored):
    """Taken within each repeat, where the two ran moments apart."""

    measure: str
    subject: str
    against: str
    ratio: Spread


class StartUp(Stored):
    subject: str
    warm_seconds: Spread
    cold_seconds: float | None


class Learning(Stored):
    """Of one training run, until it wins 90% against `random` or is given up."""

    subject: str
    trainer: str
    seconds: float
    decisions: int
    reached: bool


class Footprint(Stored):
    """Bytes for each game of a batch."""

    subject: str
    state: int
    outputs: int


class Machine(Stored):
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


class SpeedResult(Stored):
    format: Literal[1] = SPEED_FORMAT
    machine: Machine
    repeats: int
    rates: list[Rate]
    ratios: list[Ratio]
    start_ups: list[StartUp]
    learnings: list[Learning]
    footprints: list[Footprint]
    left_out: list[str]
    """What was not measured, and why."""

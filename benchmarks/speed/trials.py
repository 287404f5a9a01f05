"""Timing pieces of work in turns, so that a busy spell on the machine slows them all alike."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

Work = Callable[[], int]
"""Does a small piece of work, and returns how many steps that was."""


@dataclass(frozen=True)
class Trial:
    measure: str
    subject: str
    set_up: Callable[[], Work] = field(compare=False)
    games: int = 1
    """At a time."""
    threads: int = 1
    observation_size: int = 0


class Comparison(NamedTuple):
    measure: str
    own: Trial
    against: str
    other: Trial


class Group:
    """Trials that are timed in turn, and the pairs of them that are compared."""

    def __init__(self, trials: Iterable[Trial] = ()) -> None:
        self.trials = list(dict.fromkeys(trials))
        self.comparisons: list[Comparison] = []

    def compare(self, measure: str, own: Trial, other: Trial, against: str | None = None) -> None:
        """Add both trials, unless they are there. `against` is the other's subject by default."""
        self.trials += [trial for trial in dict.fromkeys((own, other)) if trial not in self.trials]
        if own != other:
            self.comparisons.append(Comparison(measure, own, against or other.subject, other))


def rate_of(work: Work, seconds: float) -> float:
    # Once untimed, to bring the work's data back into the caches.
    work()
    steps, began = 0, time.perf_counter()
    while True:
        steps += work()
        if (elapsed := time.perf_counter() - began) >= seconds:
            return steps / elapsed


def time_in_turns(
    trials: Sequence[Trial], repeats: int, seconds: float, after_each: Callable[[], None]
) -> dict[Trial, list[float]]:
    """Each trial's steps a second, in each repeat."""
    works = {trial: trial.set_up() for trial in trials}
    rates: dict[Trial, list[float]] = {trial: [] for trial in trials}
    for _ in range(repeats):
        for trial, work in works.items():
            rates[trial].append(rate_of(work, seconds))
            after_each()
    return rates

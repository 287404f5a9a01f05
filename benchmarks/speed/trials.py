"""Timing pieces of work in turns, so that a busy spell on the machine slows them all alike."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

Work = Callable[[], int]
"""Does a small piece of work, and returns how many steps that was."""


class Trial(NamedTuple):
    measure: str
    subject: str
    set_up: Callable[[], Work]
    games: int = 1
    """At a time."""
    threads: int = 1
    observation_size: int = 0


class Timing(NamedTuple):
    trial: Trial
    rates: list[float]
    """Steps a second, in each repeat."""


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
) -> list[Timing]:
    works = [trial.set_up() for trial in trials]
    timings = [Timing(trial, []) for trial in trials]
    for _ in range(repeats):
        for work, timing in zip(works, timings, strict=True):
            timing.rates.append(rate_of(work, seconds))
            after_each()
    return timings

"""A speed run, from its plan to its result."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Protocol

from pastryzoo.agents.baselines import heuristics_for
from pastryzoo.benchmarks.speed.installations import (
    BARE_IMPORTS,
    Installation,
    first_step,
    first_update,
    name_of,
)
from pastryzoo.benchmarks.speed.plan import OTHER, Plan
from pastryzoo.benchmarks.speed.results import (
    Footprint,
    Learning,
    Machine,
    Rate,
    Ratio,
    SpeedResult,
    Spread,
    StartUp,
)
from pastryzoo.benchmarks.speed.trials import Group, Trial, time_in_turns
from pastryzoo.envs import Game, load
from pastryzoo.envs.util.checks import in_range, unknown

DEFAULT_GAMES = ("patissier", "sweet_mess")
PARTS = (
    *("aec", "batch", "sizes", "playouts", "search"),
    *("start", "compile", "update", "training", "learning"),
)
TRAINING_PARTS = {"update", "training", "learning"}
_COLD_STARTS = {"compile": ("step", first_step), "update": ("update", first_update)}


class Trainers(Protocol):
    """The module `pastryzoo.training.speed`, which this package may not import."""

    def group(self, game: Game) -> Group: ...
    def learnings(self, game: Game) -> Iterator[Learning]: ...


def measure_speed(
    games: Sequence[str],
    parts: Sequence[str] = PARTS,
    repeats: int = 7,
    seconds: float = 0.2,
    progress: Callable[[int, int], None] | None = None,
    trainers: Trainers | None = None,
    against: str | os.PathLike[str] | None = None,
) -> SpeedResult:
    """Time the games with their default options. Each trial runs for `seconds` in each repeat.

    `against` is the Python of another installation, which is timed in turn with this one.
    """
    for part in parts:
        if part not in PARTS:
            raise unknown("part of the benchmark", part, PARTS)
    in_range(repeats, "repeats", 1, 1000)
    if not 0 < seconds <= 60:
        raise ValueError(f"seconds must be above 0 and at most 60, not {seconds}")
    loaded = [load(name) for name in dict.fromkeys(games)]
    other = None if against is None else Installation(os.fspath(against))
    other_version = other.version() if other else None
    left_out = []
    if trainers is None and TRAINING_PARTS & set(parts):
        left_out.append("training: it needs the train extra")
        parts = [part for part in parts if part not in TRAINING_PARTS]
    if "search" in parts:
        unguided = [game.title for game in loaded if not heuristics_for(game)]
        left_out += [f"search in {title}: it needs a heuristic" for title in unguided]

    plan, processes = Plan(loaded, parts), ExitStack()
    groups = list(plan.groups())
    if other:
        groups += plan.beside(other, processes)
    if trainers and "training" in parts:
        groups += map(trainers.group, loaded)
    done, total = itertools.count(1), repeats * sum(len(group.trials) for group in groups)

    def tick() -> None:
        if progress:
            progress(next(done), total)

    rates: dict[Trial, list[float]] = {}
    ratios = []
    for group in groups:
        with processes:
            timed = time_in_turns(group.trials, repeats, seconds, tick)
        # A trial that is in two groups is listed with its rates in the first.
        rates |= {trial: each for trial, each in timed.items() if trial not in rates}
        ratios += [
            _ratio(measure, own.subject, name, timed[own], timed[theirs])
            for measure, own, name, theirs in group.comparisons
        ]
    start_ups, start_ratios = _start_ups(loaded, parts, repeats, other)
    return SpeedResult(
        machine=Machine.this_one(),
        repeats=repeats,
        rates=[_rate(trial, each) for trial, each in rates.items()],
        ratios=ratios + start_ratios,
        start_ups=start_ups,
        learnings=[each for game in loaded for each in trainers.learnings(game)]
        if trainers and "learning" in parts
        else [],
        footprints=[_footprint(game) for game in loaded],
        left_out=[*(f"{peer.name}: it needs {peer.source}" for peer in plan.missing), *left_out],
        other_version=other_version,
    )


def _rate(trial: Trial, rates: list[float]) -> Rate:
    fields = {name: value for name, value in vars(trial).items() if name != "set_up"}
    return Rate(**fields, per_second=Spread.of(rates))


def _ratio(measure: str, title: str, against: str, own: list[float], other: list[float]) -> Ratio:
    ratios = [first / second for first, second in zip(own, other, strict=True)]
    return Ratio(measure=measure, subject=title, against=against, ratio=Spread.of(ratios))


def _start_ups(
    games: list[Game], parts: Sequence[str], repeats: int, other: Installation | None
) -> tuple[list[StartUp], list[Ratio]]:
    if not {"start", *_COLD_STARTS} & set(parts):
        return [], []
    places = {"": Installation()} | ({f", {OTHER}": other} if other else {})
    runs = {
        game.title + suffix: (installation, name_of(game))
        for game in games
        for suffix, installation in places.items()
    }
    scripts = {BARE_IMPORTS: (Installation(), BARE_IMPORTS)}
    scripts |= {subject: (place, first_step(name)) for subject, (place, name) in runs.items()}
    # The first round may have to compile, so it does not count.
    rounds = [
        [place.seconds_for(script) for place, script in scripts.values()]
        for _ in range(repeats + 1)
    ][1:]
    warm = {subject: seconds for subject, *seconds in zip(scripts, *rounds, strict=True)}
    cold = {
        (goal, subject): place.seconds_from_cold(script_for(name))
        for part, (goal, script_for) in _COLD_STARTS.items()
        if part in parts
        for subject, (place, name) in runs.items()
    }

    ratios = []
    for title in (game.title for game in games):
        measure, theirs = "time of a warm start", f"{title}, {OTHER}"
        ratios.append(_ratio(measure, title, BARE_IMPORTS, warm[title], warm[BARE_IMPORTS]))
        if other:
            ratios.append(_ratio(measure, title, OTHER, warm[title], warm[theirs]))
        for (goal, subject), seconds in cold.items():
            if subject == theirs:
                measure = f"time from an empty cache to the first {goal}"
                ratios.append(_ratio(measure, title, OTHER, [cold[goal, title]], [seconds]))
    start_ups = [
        StartUp(
            subject, Spread.of(each), cold.get(("step", subject)), cold.get(("update", subject))
        )
        for subject, each in warm.items()
    ]
    return start_ups, ratios


def _footprint(game: Game) -> Footprint:
    outputs = sum(array.nbytes for array in game.batch(1, seed=0).reset())
    return Footprint(subject=game.title, state=game.engine.table.dtype.itemsize, outputs=outputs)

"""A speed run: which trials there are, and which of them are compared."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol

from pastryzoo.agents.baselines import heuristics_for
from pastryzoo.benchmarks.speed import ours, peers, start_up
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
from pastryzoo.benchmarks.speed.trials import Timing, Trial, time_in_turns
from pastryzoo.envs import Game, load
from pastryzoo.envs.aec import GameEnv
from pastryzoo.envs.core.threads import usable_cores
from pastryzoo.envs.util.checks import in_range, unknown

DEFAULT_GAMES = ("patissier", "sweet_mess")
PARTS = ("aec", "batch", "sizes", "playouts", "search", "start", "compile", "training", "learning")
TRAINER, STOCK = "pastryzoo train", "stock MaskablePPO"
POLICIES = ("encoded", "MlpPolicy")
SIZES = tuple(4**power for power in range(9))
_USUAL_SIZE, _LARGE_SIZE = 1024, 16384
_OWN_BUDGET = "search at the default budget"


class Trainers(Protocol):
    """The module `pastryzoo.training.speed`, which this package may not import."""

    def trials(self, game: Game) -> Iterator[Trial]: ...
    def learnings(self, game: Game) -> Iterator[Learning]: ...


def measure_speed(
    games: Sequence[str],
    parts: Sequence[str] = PARTS,
    repeats: int = 7,
    seconds: float = 0.2,
    progress: Callable[[int, int], None] | None = None,
    trainers: Trainers | None = None,
) -> SpeedResult:
    """Time the games with their default options. Each trial runs for `seconds` in each repeat."""
    for part in parts:
        if part not in PARTS:
            raise unknown("part of the benchmark", part, PARTS)
    in_range(repeats, "repeats", 1, 1000)
    if not 0 < seconds <= 60:
        raise ValueError(f"seconds must be above 0 and at most 60, not {seconds}")
    loaded = [load(name) for name in dict.fromkeys(games)]
    missing = [peer for peer in peers.MODULES if not peers.is_installed(peer)]
    groups = [
        [trial for trial in trials if trial.subject not in missing]
        for trials in _groups(loaded, parts)
    ]
    left_out = [f"{peer}: it needs the bench extra" for peer in missing]
    if "search" in parts:
        unguided = [game.title for game in loaded if not heuristics_for(game)]
        left_out += [f"search in {title}: it needs a heuristic" for title in unguided]
    if trainers is None and {"training", "learning"} & set(parts):
        left_out.append("training: it needs the train extra")
    if trainers and "training" in parts:
        groups.append([trial for game in loaded for trial in trainers.trials(game)])
    done, total = itertools.count(1), repeats * sum(map(len, groups))

    def tick() -> None:
        if progress:
            progress(next(done), total)

    timings = [each for trials in groups for each in time_in_turns(trials, repeats, seconds, tick)]
    starts = _warm_starts(loaded, repeats) if {"start", "compile"} & set(parts) else {}
    cold = {
        game.title: start_up.seconds_from_cold(game.versioned_name)
        for game in loaded
        if "compile" in parts
    }
    return SpeedResult(
        machine=Machine.this_one(),
        repeats=repeats,
        rates=[_rate(timing) for timing in timings],
        ratios=[ratio for game in loaded for ratio in _ratios(game.title, timings, starts)],
        start_ups=[StartUp(name, Spread.of(warm), cold.get(name)) for name, warm in starts.items()],
        learnings=[each for game in loaded for each in trainers.learnings(game)]
        if trainers and "learning" in parts
        else [],
        footprints=[_footprint(game) for game in loaded],
        left_out=left_out,
    )


def _groups(games: list[Game], parts: Sequence[str]) -> Iterator[list[Trial]]:
    """Trials that are timed in turn. Each large batch has its own group, to bound the memory."""
    trials: list[Trial] = []
    if "aec" in parts:
        size = peers.OBSERVATION_SIZES[peers.CONNECT_FOUR]
        trials.append(Trial("aec", peers.CONNECT_FOUR, peers.connect_four, observation_size=size))
        for game in games:
            work = partial(ours.aec_games, GameEnv(game.versioned_name))
            trials.append(Trial("aec", game.title, work, observation_size=game.observation_size))
    if "batch" in parts or "sizes" in parts:
        trials += _batch_trials(games, _USUAL_SIZE)
    if "playouts" in parts:
        trials += [Trial("playouts", game.title, partial(ours.playouts, game)) for game in games]
    if "search" in parts:
        trials.append(Trial("search", peers.HEARTS, peers.hearts_searches))
        for game in filter(heuristics_for, games):
            same_budget = partial(ours.searches, game, f"ismcts:simulations={peers.SIMULATIONS}")
            trials.append(Trial("search", game.title, same_budget))
            trials.append(Trial(_OWN_BUDGET, game.title, partial(ours.searches, game)))
    yield trials
    for size in SIZES if "sizes" in parts else [_LARGE_SIZE] * ("batch" in parts):
        if size != _USUAL_SIZE:
            yield _batch_trials(games, size)


def _batch_trials(games: list[Game], size: int) -> list[Trial]:
    cores, leduc_size = usable_cores(), peers.OBSERVATION_SIZES[peers.LEDUC]
    trials = [Trial("batch", peers.LEDUC, partial(peers.leduc, size), size, cores, leduc_size)]
    for game in games:
        floats = game.observation_size
        for threads in sorted({1, cores}):
            work = partial(ours.batch_steps, game, size, threads)
            trials.append(Trial("batch", game.title, work, size, threads, floats))
        if size == _USUAL_SIZE:
            work = partial(ours.batch_steps, game, size, 1, copy=True)
            trials.append(Trial("batch with copy=True", game.title, work, size, 1, floats))
        trials.append(
            Trial("fill", game.title, partial(ours.array_fills, game, size), size, 1, floats)
        )
    return trials


def _rate(timing: Timing) -> Rate:
    fields = timing.trial._asdict()
    del fields["set_up"]
    return Rate(**fields, per_second=Spread.of(timing.rates))


def _ratios(title: str, timings: list[Timing], starts: dict[str, list[float]]) -> Iterator[Ratio]:
    cores = usable_cores()
    rates = {
        (each.trial.measure, each.trial.subject, each.trial.games, each.trial.threads): each.rates
        for each in timings
    }
    connect_four = ("aec", peers.CONNECT_FOUR, 1, 1)
    hearts = ("search", peers.HEARTS, 1, 1)
    one_thread = ("batch", title, _USUAL_SIZE, 1)
    all_cores, leduc = ((("batch", name, _USUAL_SIZE, cores)) for name in (title, peers.LEDUC))
    large, large_on_one = (("batch", title, _LARGE_SIZE, threads) for threads in (cores, 1))
    fill = ("fill", title, _USUAL_SIZE, 1)
    comparisons = [
        ("env()", ("aec", title, 1, 1), peers.CONNECT_FOUR, connect_four),
        ("batch of 1,024, one thread", one_thread, peers.CONNECT_FOUR, connect_four),
        ("batch of 1,024, one thread", one_thread, "only filling its arrays", fill),
        ("batch of 1,024, all cores", all_cores, peers.LEDUC, leduc),
        ("batch of 16,384, all cores", large, "one thread", large_on_one),
        ("decisions simulated in ismcts", ("search", title, 1, 1), peers.HEARTS, hearts),
        ("the same at its default budget", (_OWN_BUDGET, title, 1, 1), peers.HEARTS, hearts),
    ]
    for policy in POLICIES:
        own, stock = ((f"{trainer}, {policy}", title, 1, 1) for trainer in (TRAINER, STOCK))
        comparisons.append((f"training, {policy}", own, STOCK, stock))
    for measure, own, against, other in comparisons:
        if own in rates and other in rates and own != other:
            yield _ratio(measure, title, against, rates[own], rates[other])
    if starts:
        bare = start_up.BARE_IMPORTS
        yield _ratio("time of a warm start", title, bare, starts[title], starts[bare])


def _ratio(measure: str, title: str, against: str, own: list[float], other: list[float]) -> Ratio:
    ratios = [first / second for first, second in zip(own, other, strict=True)]
    return Ratio(measure=measure, subject=title, against=against, ratio=Spread.of(ratios))


def _warm_starts(games: list[Game], repeats: int) -> dict[str, list[float]]:
    scripts = {start_up.BARE_IMPORTS: start_up.BARE_IMPORTS}
    scripts |= {game.title: start_up.first_step(game.versioned_name) for game in games}
    # The first round may have to compile, so it does not count.
    rounds = [
        [start_up.seconds_for(script) for script in scripts.values()] for _ in range(repeats + 1)
    ][1:]
    return {subject: seconds for subject, *seconds in zip(scripts, *rounds, strict=True)}


def _footprint(game: Game) -> Footprint:
    outputs = sum(array.nbytes for array in game.batch(1, seed=0).reset())
    return Footprint(subject=game.title, state=game.engine.table.dtype.itemsize, outputs=outputs)

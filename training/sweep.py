"""`run_sweep`: one training run for each of several seeds, on this machine or on a cluster."""

import contextlib
import itertools
import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import as_completed
from pathlib import Path
from typing import Any

from pastryzoo.benchmarks.execution.workers import checked_workers, process_pool
from pastryzoo.envs.core.threads import usable_cores
from pastryzoo.envs.util.checks import WrongTypeError, in_range
from pastryzoo.envs.util.files import user_path
from pastryzoo.envs.util.limits import SWEEP_SEEDS
from pastryzoo.training import folder as files
from pastryzoo.training.config import Config, make_config
from pastryzoo.training.inputs import Inputs, read_inputs
from pastryzoo.training.ppo.update import LeaguePPO
from pastryzoo.training.run import train_in
from pastryzoo.training.segments import train_in_segments

_PREFIX = "seed-"


def run_sweep(
    game: str,
    out: str | os.PathLike[str],
    seeds: Iterable[int],
    *,
    config: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    ray: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    move_seconds: float | None = None,
    **settings: Any,
) -> list[Path]:
    """Train, or resume, a run in `out/seed-N` for each seed. Returns the paths of their weights.

    :param game: The game's name.
    :param out: The folder for the runs' folders.
    :param seeds: Distinct seeds. Each run has the whole budget.
    :param config: A TOML file of settings.
    :param workers: The number of runs at a time; by default, as many as the cores allow.
    :param ray: The address of a Ray cluster to train on, or "auto".
    :param progress: Called with the number of finished runs, and the total.
    :param move_seconds: As in `train`.
    :param settings: As in `train`, but for `seed`. `threads` is 1 by default.
    """
    report, workers = progress or (lambda done, total: None), checked_workers(workers, ray)
    if "seed" in settings:
        raise ValueError("a sweep takes seeds, and no seed")
    seeds = _checked_seeds(seeds)
    root = user_path(out)
    records = {folder: files.read_record(folder) for folder in sorted(root.glob(f"{_PREFIX}*"))}
    earlier = {folder: record for folder, record in records.items() if record}
    # One thread each, since whole runs share the cores better than a run's threads do.
    first = next(iter(earlier.values()), {"config": {"threads": 1}, "versions": {}})
    shared = make_config(game, config, settings | {"seed": seeds[0]}, first)
    if ray and shared.device != "cpu":
        raise ValueError(f"a cluster trains on its CPUs, not on the device {shared.device!r}")
    if any(spec.startswith("__main__:") for spec in shared.league):
        if ray or (workers or 1) > 1:
            raise ValueError("workers cannot import a rival from __main__: put it in a module")
        workers = 1
    inputs = read_inputs(shared, settings.get("teacher"), move_seconds)
    # As in `train`, a mistake must show before any folder is made.
    model = LeaguePPO(shared.model_copy(update={"device": "cpu"}), inputs)
    runs = {root / f"{_PREFIX}{seed}": shared.model_copy(update={"seed": seed}) for seed in seeds}
    _check_folders(runs, earlier, files.describe(shared, inputs))
    report(0, len(runs))
    finished = _on_cluster(runs, inputs, model, ray) if ray else _locally(runs, inputs, workers)
    with contextlib.closing(finished):
        for done, _ in enumerate(finished, 1):
            report(done, len(runs))
    return [Path(os.path.expanduser(out), folder.name, files.WEIGHTS) for folder in runs]


def _checked_seeds(seeds: Iterable[int]) -> list[int]:
    if not isinstance(seeds, Iterable) or isinstance(seeds, str | bytes):
        raise WrongTypeError(f"the seeds must be a list of numbers, not {seeds!r}")
    listed = list(itertools.islice(seeds, SWEEP_SEEDS.most + 1))
    if len(listed) > SWEEP_SEEDS.most:
        raise ValueError(f"{SWEEP_SEEDS.what} must be at most {SWEEP_SEEDS.most:,}")
    counts = Counter(in_range(seed, "a seed", 0, 2**64 - 1) for seed in listed)
    if not counts:
        raise ValueError("a sweep needs at least one seed")
    if repeated := [seed for seed, count in counts.items() if count > 1]:
        raise ValueError(f"the seed {repeated[0]} is given twice")
    return list(counts)


def _check_folders(
    runs: dict[Path, Config], earlier: dict[Path, dict[str, Any]], wanted: dict[str, Any]
) -> None:
    """Seeds may be added later, but their runs must differ in nothing else."""

    def with_seed(seed: int) -> dict[str, Any]:
        return wanted | {"config": wanted["config"] | {"seed": seed}}

    for folder, record in earlier.items():
        files.check_same(folder, record, with_seed(record["config"].get("seed")))
    for folder, config in runs.items():
        files.check_usable(folder, with_seed(config.seed))


def _locally(runs: dict[Path, Config], inputs: Inputs, workers: int | None) -> Generator[None]:
    threads = next(iter(runs.values())).threads
    processes = min(workers or max(usable_cores() // threads, 1), len(runs))
    if processes == 1:
        for folder, config in runs.items():
            train_in(folder, config, inputs)
            yield
        return
    with process_pool(processes, entrants=inputs.entrants) as pool:
        for future in as_completed([pool.submit(train_in, *run, inputs) for run in runs.items()]):
            yield future.result()


def _on_cluster(
    runs: dict[Path, Config], inputs: Inputs, model: LeaguePPO, address: str
) -> Generator[None]:
    with contextlib.closing(train_in_segments(runs, inputs, model, address)) as finished:
        for folder in finished:
            # With the budget spent, this only writes the other files from the checkpoint.
            train_in(folder, runs[folder], inputs)
            yield

"""`run_sweep`: one training run for each of several seeds, on this machine or on a cluster."""

import contextlib
import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import as_completed
from pathlib import Path
from typing import Any

from pastryzoo.benchmarks.execution.workers import checked_workers, process_pool
from pastryzoo.envs.core.threads import usable_cores
from pastryzoo.envs.util.checks import WrongTypeError, in_range
from pastryzoo.training import folder as files
from pastryzoo.training.config import Config, make_config
from pastryzoo.training.ppo.update import LeaguePPO
from pastryzoo.training.run import train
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
    :param settings: As in `train`, but for `seed`. `threads` is 1 by default.
    """
    report, workers = progress or (lambda done, total: None), checked_workers(workers, ray)
    if "seed" in settings:
        raise ValueError("a sweep takes seeds, and no seed")
    seeds = _checked_seeds(seeds)
    records = {
        folder: files.read_record(folder) for folder in sorted(Path(out).glob(f"{_PREFIX}*"))
    }
    earlier = {folder: record for folder, record in records.items() if record}
    # The weights depend on the threads, which must therefore not depend on the machine.
    recorded = next((record["config"] for record in earlier.values()), {"threads": 1})
    shared = make_config(game, config, settings | {"seed": seeds[0]}, recorded)
    if ray and shared.device != "cpu":
        raise ValueError(f"a cluster trains on its CPUs, not on the device {shared.device!r}")
    # As in `train`, a mistake must show before any folder is made.
    model = LeaguePPO(shared.model_copy(update={"device": "cpu"}), shared.load_game())
    _check_alike(earlier, files.describe(shared, model.game))
    runs = {
        Path(out, f"{_PREFIX}{seed}"): shared.model_copy(update={"seed": seed}) for seed in seeds
    }
    if any(spec.startswith("__main__:") for spec in shared.league):
        if ray or (workers or 1) > 1:
            raise ValueError("workers cannot import a rival from __main__: put it in a module")
        workers = 1
    report(0, len(runs))
    finished = _on_cluster(runs, model, ray) if ray else _locally(runs, shared, workers)
    with contextlib.closing(finished):
        for done, _ in enumerate(finished, 1):
            report(done, len(runs))
    return [folder / files.WEIGHTS for folder in runs]


def _checked_seeds(seeds: Iterable[int]) -> list[int]:
    if not isinstance(seeds, Iterable) or isinstance(seeds, str | bytes):
        raise WrongTypeError(f"the seeds must be a list of numbers, not {seeds!r}")
    checked: list[int] = []
    for seed in seeds:
        if seed in checked:
            raise ValueError(f"the seed {seed} is given twice")
        checked.append(in_range(seed, "a seed", 0, 2**64 - 1))
    if not checked:
        raise ValueError("a sweep needs at least one seed")
    return checked


def _check_alike(earlier: dict[Path, dict[str, Any]], wanted: dict[str, Any]) -> None:
    """Seeds may be added later, but their runs must differ in nothing else."""
    for folder, record in earlier.items():
        config = wanted["config"] | {"seed": record["config"].get("seed")}
        files.check_same(folder, record, wanted | {"config": config})


def _locally(runs: dict[Path, Config], shared: Config, workers: int | None) -> Generator[Path]:
    processes = min(workers or max(usable_cores() // shared.threads, 1), len(runs))
    if processes == 1:
        yield from (_train(folder, config) for folder, config in runs.items())
        return
    with process_pool(processes) as pool:
        for future in as_completed([pool.submit(_train, *run) for run in runs.items()]):
            yield future.result()


def _on_cluster(runs: dict[Path, Config], model: LeaguePPO, address: str) -> Generator[Path]:
    with contextlib.closing(train_in_segments(runs, model, address)) as finished:
        for folder in finished:
            # With the budget spent, this only writes the other files from the checkpoint.
            yield _train(folder, runs[folder])


def _train(folder: Path, config: Config) -> Path:
    return train(out=folder, **dict(config))

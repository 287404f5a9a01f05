"""A run's folder: which run it holds, and its checkpoint. docs/training.md has the format."""

import contextlib
import hashlib
import importlib.metadata
import json
import platform
import reprlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import numpy as np
import safetensors
import safetensors.numpy

from pastryzoo.agents.runner.identity import fingerprint_0_1
from pastryzoo.envs import Game
from pastryzoo.envs.util.files import check_writable, read_bytes, remove_drafts, replacing
from pastryzoo.envs.util.limits import RESULT_BYTES
from pastryzoo.training.config import BUILT_IN_POLICIES, Config, began_in_0_1
from pastryzoo.training.inputs import Inputs
from pastryzoo.training.policy import export, load_weights
from pastryzoo.training.ppo.league import Pool
from pastryzoo.training.ppo.population import Snapshot
from pastryzoo.training.ppo.update import LeaguePPO

FORMAT = 1
RECORD, CHECKPOINT = "run.json", "checkpoint.safetensors"
WEIGHTS, MODEL, LOG, CURVE = "agent.safetensors", "model.zip", "progress.csv", "learning.png"

_FILES = (RECORD, CHECKPOINT, WEIGHTS, MODEL, LOG, CURVE)
_LEARNERS = ("torch", "stable-baselines3", "sb3-contrib", "pytorch-optimizer")
_PACKAGES = ("pastryzoo", "numba", "numpy", *_LEARNERS)
_ADDED_SETTINGS = ("best_responses", "random_options", "precision")
_COUNTERS = ("num_timesteps", "updates", "seconds", "progress")

Row = dict[str, float]
"""One line of the log."""


def describe(config: Config, inputs: Inputs) -> dict[str, Any]:
    """All that it takes to repeat a run."""
    return {
        "format": FORMAT,
        "config": config.model_dump(mode="json"),
        "version": inputs.game.version,
        "pack_hash": inputs.game.pack_hash,
        "fingerprints": inputs.fingerprints,
        "versions": {name: importlib.metadata.version(name) for name in _PACKAGES}
        | {"python": platform.python_version()},
        "warnings": list(inputs.warnings),
        "varied_options": _varied_options(config, inputs.game),
    }


def _varied_options(config: Config, game: Game) -> list[str]:
    if not config.random_options:
        return []
    draw, generator = game.parts.load("random_options"), np.random.default_rng(0)
    # A draw may leave an option out, as when it keeps the pack.
    return sorted({key for _ in range(20) for key in draw(generator)} - config.options.keys())


def agent_spec(folder: Path) -> str:
    """What plays the latest weights of the run in a folder."""
    policy = (read_record(folder) or {"config": {}})["config"].get("policy", "encoded")
    return (
        str(folder / WEIGHTS) if policy in BUILT_IN_POLICIES else f"torch:path={folder / WEIGHTS}"
    )


def read_record(folder: Path) -> dict[str, Any] | None:
    """None if the folder holds no run."""
    if not (folder / RECORD).is_file():
        return None
    try:
        record: dict[str, Any] = json.loads(read_bytes(folder / RECORD, RESULT_BYTES))
        found = record["format"]
        if found == FORMAT:
            record |= {key: dict(record[key]) for key in ("config", "fingerprints", "versions")}
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(f"{folder / RECORD} is damaged, or is no training run's") from None
    if found != FORMAT:
        raise ValueError(f"{folder} has the format {found!r}, and this pastryzoo reads {FORMAT}")
    return record


def check_usable(folder: Path, record: dict[str, Any]) -> None:
    """Refuse a folder that cannot be written to, or holds anything but this run."""
    check_writable(folder / RECORD)
    if (stored := read_record(folder)) is not None:
        check_same(folder, stored, record)
    elif taken := [name for name in _FILES if (folder / name).exists()]:
        raise ValueError(f"{folder} holds no run, but has a {taken[0]}; choose another folder")


@contextlib.contextmanager
def claimed(folder: Path, record: dict[str, Any]) -> Iterator[None]:
    """Take the folder for a run, unless it holds another, or is in use."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / ".lock", blocking=False).acquire()
    except filelock.Timeout:
        raise ValueError(f"another process is training in {folder}") from None
    with lock:
        check_usable(folder, record)
        if not (folder / RECORD).exists():
            with replacing(folder / RECORD) as file:
                file.write(json.dumps(record, indent=2) + "\n")
        for name in _FILES:
            remove_drafts(folder / name)
        try:
            yield
        except Exception:
            _release_if_unused(folder)
            raise


def _release_if_unused(folder: Path) -> None:
    """A run that failed before it learnt anything must not bar the corrected command."""
    if not any((folder / name).exists() for name in (CHECKPOINT, WEIGHTS)):
        for name in (LOG, RECORD):
            (folder / name).unlink(missing_ok=True)


def check_same(folder: Path, stored: dict[str, Any], record: dict[str, Any]) -> None:
    # A setting that the stored run lacks was added later, and its default plays as before.
    added = {key: Config.model_fields[key].default for key in _ADDED_SETTINGS}
    pairs = [
        (key, old, record["config"].get(key)) for key, old in (added | stored["config"]).items()
    ]
    pairs += [(key, stored.get(key), record[key]) for key in ("version", "pack_hash")]
    for spec, new in record["fingerprints"].items():
        old = stored["fingerprints"].get(spec)
        if not (began_in_0_1(stored) and old == fingerprint_0_1(spec, spec)):
            pairs.append((f"fingerprint of {spec}", old, new))
    for key, old, new in pairs:
        if old != new and key not in ("device", "threads"):
            weights = folder / WEIGHTS
            hint = f", where start={weights} would go on from it" if weights.exists() else ""
            raise ValueError(
                f"{folder} holds a different run: its {key} is {reprlib.repr(old)}, not "
                f"{reprlib.repr(new)}; repeat that run to resume it, or choose another folder{hint}"
            )


def save_checkpoint(folder: Path, model: LeaguePPO, rows: list[Row]) -> None:
    """One file, replaced at once, and with no pickle in it."""
    networks = {"policy": export(model.policy, model.game)}
    snapshots, population = model.league.pool
    networks |= {f"past {index}": each for index, each in enumerate(snapshots)}
    if population:
        networks |= {f"member {index}": each for index, each in enumerate(population.networks)}
    tensors = {
        f"{owner}/{name}": tensor.copy(order="C")
        for owner, weights in networks.items()
        for name, tensor in weights.tensors.items()
    }
    tensors |= {f"optimiser/{name}": array for name, array in model.optimiser.stored().items()}
    if population:
        tensors |= {f"population/{name}": array for name, array in population.stored().items()}
    notes = json.dumps({name: getattr(model, name) for name in _COUNTERS} | {"log": rows})
    metadata = {"notes": notes, "checksum": _checksum(notes, tensors)}
    with replacing(folder / CHECKPOINT) as file:
        file.buffer.write(safetensors.numpy.save(tensors, metadata))


def load_checkpoint(folder: Path, model: LeaguePPO) -> list[Row]:
    """Put the model where the run stopped. Returns the log so far."""
    path, game, policy = folder / CHECKPOINT, model.game, model.policy
    try:
        with safetensors.safe_open(path, "numpy") as file:
            tensors = {name: file.get_tensor(name) for name in list(file.keys())}
            metadata = file.metadata() or {}
    except (safetensors.SafetensorError, TypeError):
        tensors, metadata = {}, {}
    if metadata.get("checksum") != _checksum(metadata.get("notes", ""), tensors):
        raise ValueError(f"{path} is damaged; delete it to start the run again")
    owned: dict[str, dict[str, Any]] = {}
    for key, tensor in tensors.items():
        owner, _, name = key.partition("/")
        owned.setdefault(owner, {})[name] = tensor
    own, population = export(policy, game), model.league.pool.population

    def networks(kind: str) -> list[Snapshot]:
        count = sum(owner.startswith(f"{kind} ") for owner in owned)
        return [own.with_tensors(owned[f"{kind} {index}"]) for index in range(count)]

    load_weights(policy, game, own.with_tensors(owned["policy"]))
    population = population and population.restored(owned["population"], networks("member"))
    model.league.pool = Pool(networks("past"), population)
    model.optimiser.restore(owned["optimiser"])
    notes = json.loads(metadata["notes"])
    for name in _COUNTERS:
        setattr(model, name, notes[name])
    rows: list[Row] = notes["log"]
    return rows


def _checksum(notes: str, tensors: dict[str, Any]) -> str:
    digest = hashlib.sha256(notes.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(name.encode() + tensor.tobytes())
    return digest.hexdigest()

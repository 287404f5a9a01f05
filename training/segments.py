"""Training on a cluster, in segments: a node is sent a checkpoint, and returns the next one.

A resumed run ends with the same weights, so a lost segment can be run again on any node.
"""

import contextlib
import dataclasses
import pickle
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

from stable_baselines3.common.callbacks import BaseCallback

from pastryzoo.benchmarks.execution.cluster.bundle import Bundle
from pastryzoo.benchmarks.execution.cluster.connection import connect
from pastryzoo.envs.util.files import replacing
from pastryzoo.training import folder as files
from pastryzoo.training.config import Config
from pastryzoo.training.inputs import Inputs
from pastryzoo.training.ppo.update import LeaguePPO
from pastryzoo.training.run import train_in


def train_in_segments(
    runs: dict[Path, Config], inputs: Inputs, model: LeaguePPO, address: str
) -> Generator[Path]:
    """Yields each folder once its checkpoint has spent the budget.

    The runs differ from the config of `model` only in their seeds. It is used to read checkpoints.
    """
    unfinished = []
    for folder in runs:
        model.progress = 0
        if (folder / files.CHECKPOINT).exists():
            files.load_checkpoint(folder, model)
        if model.progress >= 1:
            yield folder
        else:
            unfinished.append(folder)
    if not unfinished:
        return
    bundle = Bundle()
    rivals = tuple(bundle.add_entrant(each) for each in inputs.rivals)
    teacher, module = (
        each and bundle.add_entrant(each) for each in (inputs.teacher, inputs.module)
    )
    sent = dataclasses.replace(inputs, rivals=rivals, teacher=teacher, module=module)
    file = bundle.add_object(sent)
    records = {folder: files.describe(runs[folder], inputs) for folder in unfinished}
    with connect(address, bundle) as cluster, contextlib.ExitStack() as stack:
        claims = {folder: stack.enter_context(contextlib.ExitStack()) for folder in unfinished}
        for folder, claim in claims.items():
            claim.enter_context(files.claimed(folder, records[folder]))

        def submit(folder: Path) -> int:
            path, config = folder / files.CHECKPOINT, runs[folder]
            checkpoint = path.read_bytes() if path.exists() else None
            arguments = config, file, records[folder]["versions"], checkpoint
            return cluster.submit(_run_segment, *arguments, cpus=config.threads)

        running = {submit(folder): folder for folder in unfinished}
        while running:
            ticket, (checkpoint, is_finished) = cluster.any_result()
            folder = running.pop(ticket)
            _write_checkpoint(folder, checkpoint)
            if is_finished:
                claims[folder].close()
                yield folder
            else:
                running[submit(folder)] = folder


def _run_segment(
    config: Config, inputs_file: str, versions: dict[str, str], checkpoint: bytes | None
) -> tuple[bytes, bool]:
    """On a node: the next checkpoint, and whether it is the last."""
    inputs = pickle.loads(Path(inputs_file).read_bytes())
    record = files.describe(config, inputs)
    for package, wanted in versions.items():
        # Local version labels, such as +cpu, may differ.
        if (found := record["versions"][package]).partition("+")[0] != wanted.partition("+")[0]:
            raise ValueError(f"it has {package} {found}, but the run needs {wanted}")
    with tempfile.TemporaryDirectory(prefix="pastryzoo-") as scratch:
        folder, is_finished = Path(scratch), False
        # Only a folder with a record is resumed.
        with files.claimed(folder, record):
            if checkpoint:
                _write_checkpoint(folder, checkpoint)
        with contextlib.suppress(_EndOfSegment):
            train_in(folder, config, inputs, _StopAtCheckpoint(folder / files.CHECKPOINT))
            is_finished = True
        return (folder / files.CHECKPOINT).read_bytes(), is_finished


def _write_checkpoint(folder: Path, checkpoint: bytes) -> None:
    with replacing(folder / files.CHECKPOINT) as file:
        file.buffer.write(checkpoint)


class _EndOfSegment(Exception):
    pass


class _StopAtCheckpoint(BaseCallback):
    """Stops a run as soon as it has written a checkpoint."""

    model: LeaguePPO

    def __init__(self, checkpoint: Path) -> None:
        super().__init__()
        self._checkpoint = checkpoint
        self._seen = self._stamp()

    def _on_training_start(self) -> None:
        self._begun_at = self.model.progress

    def _on_step(self) -> bool:
        return True

    def _on_rollout_start(self) -> None:
        before, self._seen = self._seen, self._stamp()
        # The first update is not timed, so segments of one update would never use up `minutes`.
        if self._seen != before and self.model.progress > self._begun_at:
            raise _EndOfSegment

    def _stamp(self) -> Any:
        return self._checkpoint.stat().st_mtime_ns if self._checkpoint.exists() else None

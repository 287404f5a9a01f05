"""`train`: a run from its config to its weights."""

import contextlib
import gc
import io
import math
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from stable_baselines3.common.callbacks import BaseCallback, ConvertCallback
from stable_baselines3.common.type_aliases import MaybeCallback
from stable_baselines3.common.utils import get_device

from pastryzoo.agents.warm_up import expect_training
from pastryzoo.envs.util.checks import WrongTypeError
from pastryzoo.envs.util.files import replacing, user_path
from pastryzoo.envs.util.formatting import amount
from pastryzoo.training import folder as files
from pastryzoo.training import logs
from pastryzoo.training.config import Config, make_config
from pastryzoo.training.inputs import Inputs, read_inputs
from pastryzoo.training.policy import export
from pastryzoo.training.ppo.threads import torch_threads
from pastryzoo.training.ppo.update import LeaguePPO

Progress = Callable[[float, dict[str, float]], None]

_LOG_LINES = 100
_SECONDS_A_CHECKPOINT = 30
_RECENT_GAMES = 500
_NOT_IN_A_KEY = re.compile(r"[^\w.:=/~-]")


def train(
    game: str,
    out: str | os.PathLike[str],
    *,
    config: str | os.PathLike[str] | None = None,
    callback: MaybeCallback = None,
    progress: Progress | None = None,
    move_seconds: float | None = None,
    **settings: Any,
) -> Path:
    """Train an agent in the folder `out`, or resume the run there. Returns the weights' path.

    :param game: The game's name.
    :param out: The run's folder.
    :param config: A TOML file of settings.
    :param callback: A Stable-Baselines3 callback, or a list of them.
    :param progress: Called between updates with the share of the budget that is spent, and a
        dictionary of the recent win rate against each rival.
    :param move_seconds: A user's agent among the rivals, or as the teacher, then plays in a process
        of its own. If it takes longer for a move, or crashes, the run is saved and stops.
    :param settings: Those of docs/training.md, such as `steps` or `league`. They overrule `config`.
        `policy` may be the class of a `torch.nn.Module`, and `teacher` an object with `evaluate`.
    """
    folder = user_path(out)
    chosen = make_config(game, config, settings, files.read_record(folder))
    inputs = read_inputs(chosen, settings.get("teacher"), move_seconds)
    train_in(folder, chosen, inputs, callback, progress)
    return Path(os.path.expanduser(out), files.WEIGHTS)


def train_in(
    folder: Path,
    config: Config,
    inputs: Inputs,
    callback: MaybeCallback = None,
    progress: Progress | None = None,
) -> None:
    record, callbacks = files.describe(config, inputs), _as_callbacks(callback)
    check_device(config.device)
    files.check_usable(folder, record)
    expect_training(inputs.game, config.encoding)
    with torch_threads(1):
        model = LeaguePPO(config, inputs)
        with files.claimed(folder, record), contextlib.closing(model.league):
            is_resumed = (folder / files.CHECKPOINT).exists()
            rows = files.load_checkpoint(folder, model) if is_resumed else []
            recorder = _Recorder(model, folder, record, rows, progress)
            # The model stops by itself when its minutes are spent.
            steps: Any = config.steps - model.num_timesteps if config.steps else math.inf
            with contextlib.closing(logs.open_log(folder, rows)) as logger:
                model.set_logger(logger)
                try:
                    model.learn(steps, [recorder, *callbacks], None, reset_num_timesteps=False)  # type: ignore[arg-type]
                except Exception:
                    # As when a rival fails. Half an update cannot be resumed from.
                    if model.updates > recorder.saved_update and not model.is_updating:
                        recorder.save()
                    raise
                recorder.save()


def _as_callbacks(given: Any) -> list[BaseCallback]:
    listed = given if isinstance(given, list | tuple) else [given] if given else []
    for each in listed:
        if not (isinstance(each, BaseCallback) or callable(each)) or isinstance(each, type):
            raise WrongTypeError(f"a callback must be a BaseCallback or a function, not {each!r}")
    return [each if isinstance(each, BaseCallback) else ConvertCallback(each) for each in listed]


class _Recorder(BaseCallback):
    """Between updates: the progress report, the log and the checkpoint."""

    def __init__(
        self,
        trainer: LeaguePPO,
        folder: Path,
        record: dict[str, Any],
        rows: list[files.Row],
        progress: Progress | None,
    ) -> None:
        super().__init__()
        self._trainer, self._folder, self._record = trainer, folder, record
        self._rows, self._progress = rows, progress
        self._saved_at, self._logged = time.monotonic(), trainer.progress
        self.saved_update = trainer.updates
        self._unlogged: dict[str, tuple[float, int]] = {}
        self._recent: dict[str, tuple[float, float]] = {}

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        self.logger.record_mean(logs.SCORE, self._trainer.stats.mean_score)
        for rival, (wins, games) in self._trainer.stats.wins.items():
            if games:
                old_wins, old_games = self._unlogged.get(rival, (0, 0))
                self._unlogged[rival] = old_wins + wins, old_games + games
                recent_wins, recent_games = self._recent.get(rival, (0, 0))
                kept = _RECENT_GAMES / (_RECENT_GAMES + games)
                self._recent[rival] = recent_wins * kept + wins, recent_games * kept + games

    def _on_rollout_start(self) -> None:
        self._report()
        if time.monotonic() - self._saved_at > _SECONDS_A_CHECKPOINT:
            self.save()

    def _on_training_end(self) -> None:
        self._report()

    def _report(self) -> None:
        trainer, spent = self._trainer, min(self._trainer.progress, 1.0)
        if self._progress:
            self._progress(spent, {name: won / n for name, (won, n) in self._recent.items()})
        if int(spent * _LOG_LINES) > int(self._logged * _LOG_LINES):
            for rival, (wins, games) in self._unlogged.items():
                self.logger.record(logs.WIN_RATE + _NOT_IN_A_KEY.sub("_", rival), wins / games)
            trainer.dump_logs()
            self._logged, self._unlogged = spent, {}

    def save(self) -> None:
        trainer, folder, game = self._trainer, self._folder, self._trainer.game
        files.save_checkpoint(folder, trainer, self._rows)
        export(
            trainer.policy,
            game,
            win_reward=trainer.config.win_reward,
            margin_reward=trainer.config.margin_reward,
            training=self._record | {"steps": trainer.num_timesteps},
        ).save(folder / files.WEIGHTS)
        # A .zip would hold a user's class as a pickle.
        if not trainer.config.has_module:
            archive = io.BytesIO()
            trainer.save(archive)
            with replacing(folder / files.MODEL) as file:
                file.buffer.write(archive.getvalue())
        title = f"{game.title}, {amount(game.num_players, 'player')}"
        logs.draw_curve(folder / files.CURVE, self._rows, title, 1 / max(game.num_players, 2))
        # A figure holds megabytes in reference cycles, and training seldom triggers a collection.
        gc.collect()
        self._saved_at, self.saved_update = time.monotonic(), trainer.updates


def check_device(name: str) -> None:
    try:
        torch.zeros(1, device=get_device(name) if name == "auto" else name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0].partition(". ")[0]
        raise ValueError(f"cannot use the device {name!r}: {cause}") from None

"""`train`: a run from its config to its weights."""

import contextlib
import gc
import io
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from stable_baselines3.common.callbacks import BaseCallback, ConvertCallback
from stable_baselines3.common.type_aliases import MaybeCallback

from pastryzoo.envs.util.files import replacing
from pastryzoo.envs.util.formatting import amount
from pastryzoo.training import folder as files
from pastryzoo.training import logs
from pastryzoo.training.config import make_config
from pastryzoo.training.policy import export
from pastryzoo.training.ppo.update import LeaguePPO

Progress = Callable[[float, dict[str, float]], None]

_LOG_LINES = 100
_SECONDS_A_CHECKPOINT = 30
_RECENT_GAMES = 500
_NOT_IN_A_KEY = re.compile(r"[^\w.:=/-]")


def train(
    game: str,
    out: str | os.PathLike[str],
    *,
    config: str | os.PathLike[str] | None = None,
    callback: MaybeCallback = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Path:
    """Train an agent in the folder `out`, or resume the run there. Returns the weights' path.

    :param game: The game's name.
    :param out: The run's folder.
    :param config: A TOML file of settings.
    :param callback: A Stable-Baselines3 callback, or a list of them.
    :param progress: Called between updates with the share of the budget that is spent, and a
        dictionary of the recent win rate against each rival.
    :param settings: Those of docs/training.md, such as `steps` or `league`. They overrule `config`.
    """
    folder = Path(out)
    chosen = make_config(game, config, settings, (files.read_record(folder) or {}).get("config"))
    loaded = chosen.load_game()
    _check_device(chosen.device)
    with torch_threads(chosen.threads):
        model, record = LeaguePPO(chosen, loaded), files.describe(chosen, loaded)
        with files.claimed(folder, record):
            is_resumed = (folder / files.CHECKPOINT).exists()
            rows = files.load_checkpoint(folder, model) if is_resumed else []
            recorder = _Recorder(model, folder, record, rows, progress)
            callbacks = callback if isinstance(callback, list) else [callback] * bool(callback)
            others = [c if isinstance(c, BaseCallback) else ConvertCallback(c) for c in callbacks]
            with contextlib.closing(logs.open_log(folder, rows)) as logger:
                model.set_logger(logger)
                # The model stops by itself when its budget is spent.
                model.learn(sys.maxsize // 2, [recorder, *others], reset_num_timesteps=False)
                recorder.save()
    return folder / files.WEIGHTS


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
        trainer, spent = self._trainer, min(self._trainer.progress, 1.0)
        if self._progress:
            self._progress(spent, {name: won / n for name, (won, n) in self._recent.items()})
        if int(spent * _LOG_LINES) > int(self._logged * _LOG_LINES):
            for rival, (wins, games) in self._unlogged.items():
                self.logger.record(logs.WIN_RATE + _NOT_IN_A_KEY.sub("_", rival), wins / games)
            self.logger.record(logs.STEPS, trainer.num_timesteps)
            self.logger.record("time/seconds", trainer.seconds)
            self.logger.dump(trainer.num_timesteps)
            self._logged, self._unlogged = spent, {}
        if spent < 1 and time.monotonic() - self._saved_at > _SECONDS_A_CHECKPOINT:
            self.save()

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
        archive = io.BytesIO()
        trainer.save(archive)
        with replacing(folder / files.MODEL) as file:
            file.buffer.write(archive.getvalue())
        title = f"{game.title}, {amount(game.num_players, 'player')}"
        logs.draw_curve(folder / files.CURVE, self._rows, title, 1 / max(game.num_players, 2))
        # A figure holds megabytes in reference cycles, and training seldom triggers a collection.
        gc.collect()
        self._saved_at = time.monotonic()


def _check_device(name: str) -> None:
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0].partition(". ")[0]
        raise ValueError(f"cannot use the device {name!r}: {cause}") from None


@contextlib.contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)

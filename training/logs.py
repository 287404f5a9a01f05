"""A run's log: CSV and TensorBoard through Stable-Baselines3's logger, and the learning curve."""

import numbers
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter
from stable_baselines3.common.logger import (
    CSVOutputFormat,
    KVWriter,
    Logger,
    TensorBoardOutputFormat,
)

from pastryzoo.envs.util.files import replacing
from pastryzoo.training.folder import LOG, Row
from pastryzoo.training.ppo.update import STEPS

WIN_RATE, SCORE = "win_rate/", "rollout/score"


class _Memory(KVWriter):
    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows

    def write(self, key_values: dict[str, Any], key_excluded: Any, step: int = 0) -> None:
        row = {key: each for key, each in key_values.items() if isinstance(each, numbers.Real)}
        self._rows.append({key: float(each) for key, each in row.items()} | {STEPS: step})

    def close(self) -> None:
        """There is nothing to release."""


def open_log(folder: Path, rows: list[Row]) -> Logger:
    """A logger that adds to `rows`. The files start again from those, so that a resumed run has
    no lines from after its checkpoint."""
    board = folder / "tensorboard"
    for events in board.glob("events.out.tfevents.*"):
        events.unlink()
    files = [CSVOutputFormat(str(folder / LOG)), TensorBoardOutputFormat(str(board))]
    logger = Logger(str(folder), files)
    for row in rows:
        for key, value in row.items():
            logger.record(key, value)
        logger.dump(int(row[STEPS]))
    logger.output_formats.append(_Memory(rows))
    return logger


def draw_curve(path: Path, rows: list[Row], title: str, even_share: float) -> None:
    figure = Figure(figsize=(10, 4), layout="constrained")
    wins, scores = figure.subplots(1, 2, width_ratios=(3, 2))
    for key in sorted({key for row in rows for key in row}):
        points = [(row[STEPS], row[key]) for row in rows if key in row]
        if key.startswith(WIN_RATE):
            wins.plot(*zip(*points, strict=True), ".-", label=key.removeprefix(WIN_RATE), ms=3)
        elif key == SCORE:
            scores.plot(*zip(*points, strict=True), ".-", color="0.3", ms=3)
    wins.axhline(even_share, color="0.5", linestyle=":", label="an even share")
    wins.set(ylim=(0, 1.02), title="Win rate in training, against a table of")
    wins.yaxis.set_major_formatter(PercentFormatter(1))
    # Given by hand, or a label that begins with an underscore would be left out.
    wins.legend(wins.lines, [str(line.get_label()) for line in wins.lines], loc="lower right")
    scores.set(title="Mean score")
    for axes in (wins, scores):
        axes.set_xlabel("decisions")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
    figure.suptitle(title, parse_math=False)
    with replacing(path) as file:
        figure.savefig(file.buffer, format="png", dpi=110)

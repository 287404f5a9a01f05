"""Sweet Mess's picture, and how its moves are made on it."""

from pastryzoo.envs.sweet_mess.drawing.controls import list_controls, score_sheet
from pastryzoo.envs.sweet_mess.drawing.narrow import draw_narrow
from pastryzoo.envs.sweet_mess.drawing.picture import draw
from pastryzoo.envs.sweet_mess.drawing.pieces import spoken
from pastryzoo.envs.sweet_mess.drawing.teaching import (
    LEGEND,
    OPPONENTS,
    OPTION_LABELS,
    SUMMARY,
    prompt,
)

__all__ = [
    "LEGEND",
    "OPPONENTS",
    "OPTION_LABELS",
    "SUMMARY",
    "draw",
    "draw_narrow",
    "list_controls",
    "prompt",
    "score_sheet",
    "spoken",
]

"""Sweet Mess's picture, and how its moves are made on it."""

from pastryzoo.envs.sweet_mess.drawing.controls import list_controls, score_sheet
from pastryzoo.envs.sweet_mess.drawing.picture import draw
from pastryzoo.envs.sweet_mess.drawing.pieces import spoken
from pastryzoo.envs.sweet_mess.drawing.teaching import LEGEND, OPTION_LABELS, SUMMARY, prompt

__all__ = [
    "LEGEND",
    "OPTION_LABELS",
    "SUMMARY",
    "draw",
    "list_controls",
    "prompt",
    "score_sheet",
    "spoken",
]

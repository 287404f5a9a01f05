"""Proud Patissier's picture, and how its moves are made on it."""

from pastryzoo.envs.patissier.drawing.controls import list_controls, score_sheet
from pastryzoo.envs.patissier.drawing.faces import spoken
from pastryzoo.envs.patissier.drawing.picture import draw
from pastryzoo.envs.patissier.drawing.teaching import LEGEND, OPTION_LABELS, SUMMARY, prompt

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

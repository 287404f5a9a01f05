"""Proud Patissier's picture, and how its moves are made on it."""

from pastryzoo.envs.patissier.drawing.controls import list_controls, score_sheet
from pastryzoo.envs.patissier.drawing.faces import spoken
from pastryzoo.envs.patissier.drawing.narrow import draw_narrow
from pastryzoo.envs.patissier.drawing.picture import draw
from pastryzoo.envs.patissier.drawing.teaching import (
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

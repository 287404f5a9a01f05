"""Proud Patissier's picture, and how its moves are made on it."""

from pastryzoo.envs.patissier.drawing.controls import list_controls, score_sheet
from pastryzoo.envs.patissier.drawing.picture import draw

__all__ = ["draw", "list_controls", "score_sheet"]

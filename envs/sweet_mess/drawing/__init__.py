"""Sweet Mess's picture, and how its moves are made on it."""

from pastryzoo.envs.sweet_mess.drawing.controls import list_controls, score_sheet
from pastryzoo.envs.sweet_mess.drawing.picture import draw

__all__ = ["draw", "list_controls", "score_sheet"]

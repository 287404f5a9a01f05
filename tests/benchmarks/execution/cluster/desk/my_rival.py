"""A rival for training, which also makes the nodes' legs as short as they can be."""

from my_bots import PLACE, Dicey

from pastryzoo.training import run

if PLACE != "driver":
    run._SECONDS_A_CHECKPOINT = 0


class Rival(Dicey):
    pass

"""A game small enough to solve by eye, for testing the search.

Seat 0 draws the game, hides a coin for seat 1 to guess, or takes a detour on which it then wins
with move 1 and loses with move 0. The policy draws, guesses at random, and loses on the detour.
"""

from pastryzoo.envs.core.contract import NOBODY, BaseTable
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import allow_range, forbid_all
from pastryzoo.envs.core.records import int8, uint64
from pastryzoo.envs.core.rng import random_int

DRAW, HEADS, TAILS, DETOUR = range(4)
PRIZE = 30
SCALE = ()  # nothing is observed


class Table(BaseTable):
    legal = uint64(1)
    opening = int8()
    scores = int8(2)


@compiled
def apply(table, content, action):
    forbid_all(table.legal)
    table.current_player = NOBODY
    if table.opening == DETOUR:
        table.scores[1 - action] = PRIZE
    elif table.opening != DRAW:
        table.scores[int(HEADS + action == table.opening)] = PRIZE
    elif action != DRAW:
        table.opening, table.current_player = action, int(action != DETOUR)
        allow_range(table.legal, 0, 1)


@compiled
def resample(table, content, seat, rng):
    """Seat 0, which is the one to search, knows everything."""


@compiled
def score(table, content, side):
    return table.scores[side]


standing = score


@compiled
def policy(table, content, style, rng):
    return random_int(rng, 2) if table.current_player == 1 else 0


@compiled
def is_secret(table):
    return table.opening == DRAW

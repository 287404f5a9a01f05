"""The numbers and shapes that the rules fix, whatever the pack."""

from collections.abc import Callable
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from pastryzoo.envs.sweet_mess.model import vocabulary

NONE = -1
"""No token, card, slot or choice; also a bowl's blank face."""

BASICS = len(vocabulary.BASICS)
SUPER = BASICS
TOKENS = BASICS + 1
CHOICE = TOKENS
"""In a gain, a basic of the player's choice."""
# Sets of tokens are bit masks.
ANY_BASIC = (1 << BASICS) - 1
ANY_TOKEN = (1 << TOKENS) - 1

# Storage. The four singles are interchangeable, so a move names a place rather than a slot.
SLOTS, SINGLES = 7, 4
SLOT_SIZES = (1, 1, 1, 1, 4, 2, 2)
PLACE_NAMES = ("single", "quad", "pair 1", "pair 2")
SINGLE, QUAD, FIRST_PAIR, SECOND_PAIR = range(4)
PLACES = len(PLACE_NAMES)
SLOT_OFFSET = SINGLES - 1
"""Add it to a place other than the singles, to get that place's slot."""

# The bowls, row by row from the north-west, and the leftover spaces, display by display.
GRID = 4
BOWLS = GRID * GRID
BOWL_SIZE = 4
MIDDLE_BOWLS = (5, 6, 9, 10)
DISPLAYS, DISPLAY_SPACES = len(vocabulary.SIDES), vocabulary.DISPLAY_SPACES
NORTH, EAST, SOUTH, WEST = range(DISPLAYS)
SPACES = DISPLAYS * DISPLAY_SPACES
HAND_GRID = GRID - 1
HAND_POINTS = HAND_GRID * HAND_GRID
CENTRE_POINT = HAND_POINTS // 2


def _bowl_at(row: int, column: int) -> int:
    return row * GRID + column if 0 <= row < GRID and 0 <= column < GRID else NONE


def _space_at(row: int, column: int) -> int:
    """The leftover space at a corner between bowls; corners are numbered from 0 to 4."""
    if 0 < column < GRID and row in (0, GRID):
        return (NORTH if row == 0 else SOUTH) * DISPLAY_SPACES + column - 1
    if 0 < row < GRID and column in (0, GRID):
        return (WEST if column == 0 else EAST) * DISPLAY_SPACES + row - 1
    return NONE


def _around(
    find: Callable[[int, int], int], steps: list[tuple[int, int]], size: int
) -> NDArray[np.int8]:
    cells = [divmod(cell, size) for cell in range(size * size)]
    return np.array(
        [[find(row + down, column + across) for down, across in steps] for row, column in cells],
        np.int8,
    )


NEIGHBOUR_BOWLS = _around(_bowl_at, [(-1, 0), (0, 1), (1, 0), (0, -1)], GRID)
"""For each bowl: north, east, south, west."""
NEIGHBOUR_SPACES = _around(_space_at, [(0, 1), (1, 1), (1, 0), (0, 0)], GRID)
"""For each bowl: north-east, south-east, south-west, north-west."""
BOWLS_AT_HAND = _around(_bowl_at, [(0, 0), (0, 1), (1, 0), (1, 1)], HAND_GRID)

# Recipes. The market holds level 1 from left to right, then level 2.
LEVELS = len(vocabulary.LEVELS)
ROW_SIZE = 4
MARKET_SIZE = LEVELS * ROW_SIZE
MOST_CARDS = LEVELS * vocabulary.MAX_LEVEL_CARDS
BENCH_SLOTS = vocabulary.MAX_BENCH_SLOTS

ICONS = len(vocabulary.ICONS)
ICON_SETS = tuple(
    icons
    for count in range(1, vocabulary.MAX_ICONS + 1)
    for icons in combinations_with_replacement(vocabulary.ICONS, count)
)
"""The icons that a recipe can show. Completed recipes with the same set are interchangeable."""
ICON_SET_COUNT = len(ICON_SETS)
ICON_COUNTS = np.array([[icons.count(icon) for icon in vocabulary.ICONS] for icons in ICON_SETS])
"""By icon set and icon."""
ICON_WORTH = (ICON_COUNTS.T + ICON_COUNTS.sum(axis=1)).astype(np.int8, order="C")
"""By award and icon set, in half icons: any two icons count as one of any type."""

SHELF_NAMES = ("top", "bottom")
TOP_SHELF, BOTTOM_SHELF = range(2)
SHELVES = len(SHELF_NAMES)
SHELF_PRICES = (6, 4)
"""In half icons."""
SHELF_SIZES = (3, 2)
TOP_SHELF_POINTS = 5
AWARDS_TO_END = 3
TOQUE_BONUSES = vocabulary.TOQUE_BONUSES

BOXES, CENTRE_BOX = len(vocabulary.BOXES), 1
BOX_ACTION_NAMES = (*vocabulary.INGREDIENT_ACTIONS, *vocabulary.OTHER_ACTIONS)
BOX_ACTIONS = len(BOX_ACTION_NAMES)

CHEF_SIDE_NAMES = ("a", "b")
SIDE_A, SIDE_B = range(2)
MOST_GOLDEN = 9
MOST_TOOLS_KEPT = 3
HAND_SIZE = MOST_TOOLS_KEPT + 1
"""Waiting tools join a full hand one at a time, so a discard is always a choice among four."""
SPARES_PER_POINT = 3
"""Golden tokens, stored tokens and tools score together at this rate."""

ROBOT = 1
"""The robot's side in a solo game."""
MOST_STOCK = 99
MOST_ROUNDS = 1000

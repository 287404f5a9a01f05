"""Tasks: the effects, and the parts of actions, that are waiting to be resolved.

They lie on a stack, the agenda, so that effects resolve depth-first. A task that takes several
decisions changes its own kind as it goes. Below the top lie only effects that have not begun.
"""

from pastryzoo.envs.core.records import Record, Row, Vector, flag, int8, nested
from pastryzoo.envs.sweet_mess.model import vocabulary

_STEP_KINDS = (
    "swap in",
    "pay for jar",
    "pick bowl",
    "empty bowl",
    "pick display",
    "empty display",
    "name group",
    "pay",
    "place recipe",
    "discard to reserve",
    "pick to reserve",
    "flip recipes",
    "toque",
    "discard tool",
    "chef side",
)
TASK_NAMES = (*vocabulary.EFFECT_KINDS, *_STEP_KINDS, *vocabulary.BOARD_EFFECT_KINDS)
(
    # Effects for a player
    GAIN,  # details: the tokens still to gain
    SWAP,
    GAIN_GOLDEN,
    DRAW_TOOLS,
    JAR,
    TAKE_BOWL,  # with the hands module, the move of the hand
    TAKE_LEFTOVERS,  # likewise
    ADVANCE_ONE,
    ADVANCE_ALL,
    PREPARE,
    # Their later steps, and the parts of a turn
    SWAP_IN,  # details: the token that was returned
    PAY_FOR_JAR,  # details: the jar
    PICK_BOWL,
    EMPTY_BOWL,  # details: the bowl
    PICK_DISPLAY,
    EMPTY_DISPLAY,  # details: the display, and a bit for each space that is being left
    NAME_GROUP,
    PAY,
    PLACE_RECIPE,
    DISCARD_TO_RESERVE,
    PICK_TO_RESERVE,
    FLIP_RECIPES,  # details: the shelf, the icon, the half icons paid, the least that a card paid
    TOQUE,
    DISCARD_TOOL,
    CHEF_SIDE,
    # Effects of events on the board. details: the basic, or the level from 0
    REFILL_BOWLS,
    SPILL,
    FLIP_BOWLS,
    CLEAR_LEFTOVERS,
    FILL_LEFTOVERS,
    DISCARD_LEVEL,
    REPLACE_LEVEL,
) = range(len(TASK_NAMES))

FIRST_STEP_KIND, FIRST_BOARD_KIND = SWAP_IN, REFILL_BOWLS
DETAILS = vocabulary.MAX_GAIN

AGENDA_SIZE = 40
"""Each recipe taken (8) and each one completed (14) can leave one effect waiting, since the market
is not refilled while any waits. An event adds 8 tasks."""


class Task(Record):
    kind: int = int8()
    seat: int = int8()
    count: int = int8()
    """Tokens, swaps, tools or recipes still to go."""
    is_binding: bool = flag()
    """It must be resolved in full, as a tool's effect must. A reward may be declined."""
    details: Vector = int8(DETAILS)
    """Their meaning depends on the kind: see the list above."""


class Reward(Record):
    """Effects in order: a bonus, a reward or an event."""

    count: int = int8()
    effects: Row[Task] = nested(Task, vocabulary.MAX_EFFECTS)

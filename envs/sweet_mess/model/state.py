"""The state of a game."""

from pastryzoo.envs.core import records
from pastryzoo.envs.core.contract import MAX_SEATS, BaseTable
from pastryzoo.envs.core.legal import Legal, words_for
from pastryzoo.envs.core.records import Matrix, Record, Row, Vector, flag, int8, int16, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import vocabulary as limits
from pastryzoo.envs.sweet_mess.model.actions import ACTION_NAMES
from pastryzoo.envs.sweet_mess.model.tasks import AGENDA_SIZE, Task

STEP_NAMES = (
    "action",
    "second action",
    "reserve",
    "advance",
    "awards",
    "set-up",
    "bench benefit",
    "clean-up",
    "market",
    "over",
)
(
    # With an empty agenda, the active player decides. Each step also offers the moves of the later
    # ones, up to `advance`, so that skipping an optional step takes no decision of its own.
    BEFORE_ACTION,
    BEFORE_SECOND_ACTION,
    BEFORE_RESERVING,
    BEFORE_ADVANCING,
    CLAIMING,
    # With an empty agenda, these go on by themselves.
    SETTING_UP,
    GAINING_BENEFIT,
    CLEANING_UP,
    RESTOCKING,
    OVER,
) = range(len(STEP_NAMES))

# Where a tool is. Add the seat to IN_HAND and to WAITING.
IN_TOOL_DECK, DISCARDED, BEING_PLAYED, IN_HAND = range(4)
WAITING = IN_HAND + MAX_SEATS

# What became of a card. Add the side to FACE_UP and to FACE_DOWN: a *side* is a seat, or the robot.
IN_PLAY, GONE, FACE_UP = range(3)
FACE_DOWN = FACE_UP + MAX_SEATS

# The random streams. Add the level to MARKET_STREAM.
BOWL_STREAM, CHEF_STREAM, TOOL_STREAM, BENEFIT_STREAM, BOT_STREAM, MARKET_STREAM = range(6)


class Storage(Record):
    """Slots in the order singles, quad, pairs."""

    basic: Vector = int8(parts.SLOTS)
    """Each slot's type. One with only supers has none."""
    basics: Vector = int8(parts.SLOTS)
    supers: Vector = int8(parts.SLOTS)
    """With `basics`, how many tokens each slot holds."""
    totals: Vector = int8(parts.TOKENS)
    """By token, over all slots."""


class Player(Record):
    """A seat, or the robot, which uses only the fields for recipes and awards."""

    storage: Storage = nested(Storage)
    chef: int = int8()
    favourite: int = int8()
    chef_side: int = int8()
    marker: int = int8()
    """The action box that its marker is on."""
    hand_point: int = int8()
    """Where the hand of the hands module is."""
    golden: int = int8()
    jars: Vector = int8(parts.BASICS)
    tools: Vector = int8(parts.HAND_SIZE)
    """The tools in hand, sorted."""
    tool_count: int = int8()
    waiting_count: int = int8()
    """Tools drawn that join the hand at its next clean-up."""
    bench: Vector = int16(parts.BENCH_SLOTS)
    """The card in each slot, or NONE."""
    reserved: int = int16()
    """The card that has the reserve token on it."""
    face_up: Vector = records.uint8(parts.ICON_SET_COUNT)
    """Completed recipes that can still pay for an award, by icon set."""
    completed: Vector = int8(parts.LEVELS)
    prepared: int = int16()
    """How many recipes it has paid for, completed or not."""
    recipe_points: int = int16()
    awards: Matrix = int8(parts.SHELVES, parts.ICONS)
    """The points of each tile held, or NONE."""


class Bill(Record):
    """The recipe that is being taken, and its payment."""

    card: int = int16()
    groups: Vector = int8(limits.MAX_GROUPS)
    """The types named for its matching groups."""
    named: Vector = int8(parts.BASICS)
    any: int = int8()
    """With `named`, the whole sum due once the groups are named and the jars have come off."""
    paid: Vector = int8(parts.TOKENS)


class Table(BaseTable):
    legal: Legal = records.uint64(words_for(len(ACTION_NAMES)))
    round: int = int16()
    last_round: int = int16()
    """0 until a third award triggers the end."""
    active: int = int8()
    """Whose turn it is. An event can ask other seats to decide."""
    step: int = int8()
    """An index into `STEP_NAMES`."""
    second_action: int = int8()
    """The other action of the marker's box, while a golden token can still buy it."""
    depth: int = int8()
    """The number of tasks on the agenda."""
    bill: Bill = nested(Bill)

    supply: Vector = int8(parts.TOKENS)
    """With `golden` and `jars`, what is left to take."""
    golden: int = int8()
    jars: Vector = int8(parts.BASICS)
    toque_golden: Vector = int8(parts.TOQUE_BONUSES)
    """1 for each toque bonus that still has its golden token."""
    awards_taken: Vector = int8(parts.ICONS)
    face: Vector = int8(parts.BOWLS)
    """The token that each bowl spills, or NONE for a blank. A flip swaps it with `back`."""
    back: Vector = int8(parts.BOWLS)
    bowls: Matrix = int8(parts.BOWLS, parts.TOKENS)
    """Counts by bowl and token. `bowl_size` has each bowl's total."""
    bowl_size: Vector = int8(parts.BOWLS)
    leftovers: Vector = int8(parts.SPACES)
    """The token on each space, or NONE."""
    market: Vector = int16(parts.MARKET_SIZE)
    """The card in each place, or NONE."""
    deck_size: Vector = int8(parts.LEVELS)
    buried: Vector = int8(parts.LEVELS)
    """How many cards at the bottom of each deck are public, since an event put them there."""
    tool_deck_size: int = int8()
    tool_in_play: int = int8()
    tool_shuffles: int = int16()
    """With the seed, it decides the next shuffle. So does `bot_shuffles`."""
    benefit_moves: int = int16()
    """How often the bench benefits have moved along."""
    robot_stock: int = int8()
    robot_has_played: bool = flag()
    """In this round."""
    bot_deck_size: int = int8()
    bot_shuffles: int = int16()

    players: Row[Player] = nested(Player, MAX_SEATS)
    agenda: Row[Task] = nested(Task, AGENDA_SIZE)
    """A stack. The task being decided is at `depth` - 1."""

    decks: Matrix = records.uint8(parts.LEVELS, limits.MAX_LEVEL_CARDS)
    """From the bottom up, as every deck here."""
    fate: Vector = int8(parts.MOST_CARDS)
    """By card: in play (a deck, the market, a bench), gone, or completed by a side."""
    tool_deck: Vector = records.uint8(limits.MAX_TOOLS)
    tool_place: Vector = int8(limits.MAX_TOOLS)
    """By tool: `IN_TOOL_DECK`, `DISCARDED` and so on."""
    tool_queue: Vector = int8(limits.MAX_TOOLS)
    """For a waiting tool, how many of its owner's are ahead of it; 0 for any other."""
    tool_batch: Vector = int8(limits.MAX_TOOLS)
    """Which shuffle each tool last went into. It is public, and limits what a rival may hold."""
    benefits: Vector = records.uint8(limits.MAX_BENCH_BENEFITS)
    """A ring in the order dealt: the bonus card, the second card, then the deck from the top."""
    bot_deck: Vector = records.uint8(limits.MAX_BOT_CARDS)
    """Above `bot_deck_size` lie the cards already turned up."""

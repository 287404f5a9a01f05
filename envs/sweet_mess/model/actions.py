"""The action space. Each constant is the first of a range of like actions."""

from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import vocabulary as words


def _from_one(count: int) -> range:
    return range(1, count + 1)


def _cells(size: int) -> list[str]:
    return [f"{column}{row}" for row in _from_one(size) for column in "abcd"[:size]]


BOWL_NAMES = _cells(parts.GRID)
"""Columns a to d from the west, rows 1 to 4 from the north."""
POINT_NAMES = (
    "north-west",
    "north",
    "north-east",
    "west",
    "centre",
    "east",
    "south-west",
    "south",
    "south-east",
)

ACTION_NAMES = (
    *(f"side {side}" for side in parts.CHEF_SIDE_NAMES),
    *(f"{box} {action}" for box in words.BOXES for action in parts.BOX_ACTION_NAMES),
    "spend golden",
    "reserve",
    "prepare reserved",
    "advance",
    "end turn",
    *(
        f"tool {tool} {effect}"
        for tool in _from_one(parts.MOST_TOOLS_KEPT)
        for effect in ("first", "second")
    ),
    *(f"discard tool {tool}" for tool in _from_one(parts.HAND_SIZE)),
    *(f"hand {point}" for point in POINT_NAMES),
    *(f"bowl {bowl}" for bowl in BOWL_NAMES),
    *(f"leftovers {side}" for side in words.SIDES),
    *(f"leave space {space}" for space in _from_one(parts.DISPLAY_SPACES - 1)),
    *(f"store {token} in {place}" for place in parts.PLACE_NAMES for token in words.TOKENS),
    *(f"pay {token} from {place}" for place in parts.PLACE_NAMES for token in words.TOKENS),
    *(f"jar {basic}" for basic in words.BASICS),
    *(f"recipe {level}.{place}" for level in words.LEVELS for place in _from_one(parts.ROW_SIZE)),
    *(f"match {basic}" for basic in words.BASICS),
    *(f"slot {slot}" for slot in range(parts.BENCH_SLOTS)),
    *(f"claim {shelf} {icon}" for shelf in parts.SHELF_NAMES for icon in words.ICONS),
    *(f"flip {'+'.join(icons)}" for icons in parts.ICON_SETS),
    *(f"toque {bonus}" for bonus in _from_one(parts.TOQUE_BONUSES)),
    "skip",
    "done",
)

SIDE = ACTION_NAMES.index("side a")
BOX = ACTION_NAMES.index("left bowl")
SPEND_GOLDEN = ACTION_NAMES.index("spend golden")
RESERVE = ACTION_NAMES.index("reserve")
PREPARE_RESERVED = ACTION_NAMES.index("prepare reserved")
ADVANCE = ACTION_NAMES.index("advance")
END_TURN = ACTION_NAMES.index("end turn")
TOOL = ACTION_NAMES.index("tool 1 first")
DISCARD = ACTION_NAMES.index("discard tool 1")
HAND = ACTION_NAMES.index("hand north-west")
BOWL = ACTION_NAMES.index("bowl a1")
LEFTOVERS = ACTION_NAMES.index("leftovers north")
LEAVE = ACTION_NAMES.index("leave space 1")
STORE = ACTION_NAMES.index("store candy in single")
PAY = ACTION_NAMES.index("pay candy from single")
JAR = ACTION_NAMES.index("jar candy")
RECIPE = ACTION_NAMES.index("recipe 1.1")
MATCH = ACTION_NAMES.index("match candy")
SLOT = ACTION_NAMES.index("slot 0")
CLAIM = ACTION_NAMES.index("claim top cake")
FLIP = ACTION_NAMES.index("flip cake")
TOQUE = ACTION_NAMES.index("toque 1")
SKIP = ACTION_NAMES.index("skip")
DONE = ACTION_NAMES.index("done")

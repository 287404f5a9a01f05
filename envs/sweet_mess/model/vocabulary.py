"""The fixed words of a pack, and its limits. Imports nothing, so compiled code may import it."""

FORMAT = 1

BASICS = ("candy", "jelly", "cream", "chocolate", "cherry", "crumble")
SUPER = "super"
TOKENS = (*BASICS, SUPER)
CHOICE = "choice"  # a basic of the player's choice
GAINS = (*TOKENS, CHOICE)
ICONS = ("cake", "pie", "confectionery")
LEVELS = (1, 2)
SIDES = ("north", "east", "south", "west")
LINES = ("row 1", "row 2", "row 3", "row 4", "column 1", "column 2", "column 3", "column 4")
BOXES = ("left", "centre", "right")
INGREDIENT_ACTIONS = ("bowl", "leftovers")
OTHER_ACTIONS = ("tool", "prepare", "advance")
DIFFICULTIES = ("easy", "normal", "hard")

EFFECT_KINDS = (
    "gain",
    "swap",
    "gain golden",
    "draw tools",
    "jar",
    "take bowl",
    "take leftovers",
    "advance one",
    "advance all",
    "prepare",
)
BOARD_EFFECT_KINDS = (
    "refill bowls",
    "spill",
    "flip bowls",
    "clear leftovers",
    "fill leftovers",
    "discard level",
    "replace level",
)

# Fixed by the rules.
MAX_PLAYERS = 4
BASIC_BOWLS = 15
DISPLAY_SPACES = 3
TOQUE_BONUSES = 4

# Effects.
MAX_EFFECTS = 2  # in one reward or event
MAX_GAIN = 4
MAX_SWAP = 3
MAX_GAIN_GOLDEN = 3
MAX_DRAW_TOOLS = 2

# Recipes.
MAX_COST = 12
MAX_GROUPS = 2
MIN_GROUP_SIZE, MAX_GROUP_SIZE = 2, 6
MAX_POINTS = 50
MAX_ICONS = 3

# Decks, with copies counted.
MIN_LEVEL_RECIPES = 4
MAX_LEVEL_CARDS = 120  # recipes and events together
MIN_TOOLS, MAX_TOOLS = 4, 100
MIN_CHEFS, MAX_CHEFS = 4, 24
MIN_BENCH_BENEFITS, MAX_BENCH_BENEFITS = 3, 60
MIN_BOT_CARDS, MAX_BOT_CARDS = 1, 60

# The board.
MAX_TOKENS = 60  # of each type
MAX_JARS = 60  # of each basic
MIN_GOLDEN, MAX_GOLDEN = 4, 100
MAX_AWARD_TILES = 16  # of each type
MAX_AWARD_POINTS = 50
MAX_BENCH_SLOTS = 6

# The robot.
MAX_HEAD_START = 20
MAX_DISCOUNT = 6
MAX_ROBOT_BONUS = 10

# Text and files.
MAX_NAME_LENGTH = 60
MAX_CELL_LENGTH = 200
MAX_COLUMNS = 200

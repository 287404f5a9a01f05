"""The shape of a stored position. `saving` checks what the shape cannot."""

from typing import Annotated, TypeVar

from pydantic import Field

from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import vocabulary as words
from pastryzoo.envs.sweet_mess.model.actions import POINT_NAMES
from pastryzoo.envs.sweet_mess.model.state import STEP_NAMES
from pastryzoo.envs.sweet_mess.model.tasks import AGENDA_SIZE, TASK_NAMES
from pastryzoo.envs.util.checks import Stored, one_of

Item = TypeVar("Item")

Token = Annotated[str, one_of("token", words.TOKENS)]
Basic = Annotated[str, one_of("basic", words.BASICS)]
Seat = Annotated[int, Field(ge=0, lt=words.MAX_PLAYERS)]
Small = Annotated[int, Field(ge=0, le=127)]
Large = Annotated[int, Field(ge=0, lt=2**15)]
Round = Annotated[int, Field(ge=1, le=parts.MOST_ROUNDS + 1)]
Names = Annotated[list[str], Field(max_length=parts.MOST_CARDS)]
ByLevel = Annotated[list[Item], Field(min_length=parts.LEVELS, max_length=parts.LEVELS)]
Display = Annotated[
    list[Token | None], Field(min_length=parts.DISPLAY_SPACES, max_length=parts.DISPLAY_SPACES)
]
MarketRow = Annotated[list[str | None], Field(min_length=parts.ROW_SIZE, max_length=parts.ROW_SIZE)]


class StoredTask(Stored):
    task: Annotated[str, one_of("task", TASK_NAMES)]
    seat: Seat
    count: int = Field(ge=0, le=words.MAX_GAIN)
    binding: bool
    details: list[str | int]


class StoredBill(Stored):
    recipe: str
    groups: list[Basic] = Field(max_length=words.MAX_GROUPS)
    paid: list[Token] = Field(max_length=words.MAX_COST)


class StoredBowl(Stored):
    face: Token | None
    back: Token | None
    tokens: list[Token] = Field(max_length=parts.BOWL_SIZE)


class StoredLeftovers(Stored):
    north: Display
    east: Display
    south: Display
    west: Display


class StoredAward(Stored):
    type: Annotated[str, one_of("award", words.ICONS)]
    shelf: Annotated[str, one_of("shelf", parts.SHELF_NAMES)]
    points: Small


class StoredResults(Stored):
    completed: Names
    flipped: Names
    recipe_points: Large
    awards: list[StoredAward]


class StoredPlayer(StoredResults):
    chef: str
    chef_side: Annotated[str, one_of("chef side", parts.CHEF_SIDE_NAMES)] | None
    marker: Annotated[str, one_of("box", words.BOXES)]
    hand: Annotated[str, one_of("point", POINT_NAMES)] | None
    storage: list[list[Token]] = Field(min_length=parts.SLOTS, max_length=parts.SLOTS)
    golden: int = Field(ge=0, le=parts.MOST_GOLDEN)
    jars: list[Basic]
    tools: list[str] = Field(max_length=parts.HAND_SIZE)
    waiting_tools: Names
    bench: list[str | None]
    reserved: str | None


class StoredRobot(StoredResults):
    stock: int = Field(ge=0, le=parts.MOST_STOCK)
    has_played: bool
    turned_up: Names
    deck: Names
    shuffles: Large


class StoredBenefits(Stored):
    cards: list[Small]
    """By their place in the pack, from 0, in the order dealt."""
    moves: int = Field(ge=0, le=words.MAX_PLAYERS * parts.MOST_ROUNDS)


class Position(Stored):
    pack_hash: str
    round: Round
    last_round: Round | None
    active_player: Seat
    current_player: int
    step: Annotated[str, one_of("step", STEP_NAMES)]
    second_action: Annotated[str, one_of("box action", parts.BOX_ACTION_NAMES)] | None
    agenda: list[StoredTask] = Field(max_length=AGENDA_SIZE)
    bill: StoredBill | None
    bowls: list[StoredBowl] = Field(min_length=parts.BOWLS, max_length=parts.BOWLS)
    leftovers: StoredLeftovers
    supply: dict[Token, Small] = Field(min_length=parts.TOKENS)
    golden: Small
    jars: dict[Basic, Small] = Field(min_length=parts.BASICS)
    toque_golden: list[bool] = Field(min_length=parts.TOQUE_BONUSES, max_length=parts.TOQUE_BONUSES)
    market: ByLevel[MarketRow]
    decks: ByLevel[Names]
    buried: ByLevel[Small]
    gone: Names
    tool_in_play: str | None
    tool_discards: Names
    tool_deck: Names
    tool_batches: list[Annotated[int, Field(ge=0, lt=words.MAX_TOOLS)]]
    tool_shuffles: Large
    bench_benefits: StoredBenefits | None
    players: list[StoredPlayer]
    robot: StoredRobot | None
    generator: str = Field(pattern="^[0-9a-f]{16}$")

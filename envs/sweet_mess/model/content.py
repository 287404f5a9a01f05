"""A pack and the options, as records for compiled code. Cards are numbered in the pack's order."""

from pastryzoo.envs.core.contract import BaseContent
from pastryzoo.envs.core.records import Matrix, Record, Row, Vector, flag, int8, int16, nested
from pastryzoo.envs.sweet_mess.model import card_features as features
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tallies
from pastryzoo.envs.sweet_mess.model import vocabulary as limits
from pastryzoo.envs.sweet_mess.model.tasks import Reward, Task


class Card(Record):
    """A recipe or an event."""

    level: int = int8()
    """From 0."""
    is_event: bool = flag()
    named: Vector = int8(parts.BASICS)
    """The cost's count of each basic. `any` counts its tokens of any type."""
    groups: Vector = int8(limits.MAX_GROUPS)
    """The sizes of the matching groups, largest first; 0 for none."""
    any: int = int8()
    total: int = int8()
    """Tokens in the whole cost."""
    points: int = int8()
    icon_set: int = int8()
    reward: Reward = nested(Reward)
    """A recipe's completion bonus, or what an event does."""


class Cost(Record):
    """A recipe's cost, in the form in which `rules.payment` matches tokens to it."""

    needs: int = tallies.packed()
    """The named basics in unary. The two bits above them count the first and the second group."""
    surplus: int = tallies.packed()
    free: int = tallies.packed()
    """In every byte, the set of basics that a group may be."""
    total: int = tallies.packed()


class Tool(Record):
    effects: Row[Task] = nested(Task, 2)


class Benefit(Record):
    """A bench benefit card: two basics on its front, and a reward on its back."""

    front: Vector = int8(2)
    reward: Reward = nested(Reward)
    front_design: int = int8()
    back_design: int = int8()
    """The number of the first card with the same front, and of the first with the same back."""


class BotCard(Record):
    line: int = int8()
    """Rows 0 to 3, then columns."""
    display: int = int8()
    level: int = int8()


class Content(BaseContent):
    has_super_leftovers: bool = flag()
    has_hands: bool = flag()
    max_rounds: int = int16()
    robot_head_start: int = int8()
    robot_discount: int = int8()
    robot_bonus: int = int8()

    tokens: Vector = int8(parts.TOKENS)
    next_in_supply: Vector = int8(parts.TOKENS)
    """By token, the basic that a mess goes on with when it runs out."""
    bowl_faces: Matrix = int8(limits.BASIC_BOWLS, 2)
    icon_space: Vector = int8(parts.DISPLAYS)
    """Which space of each display shows its icon, if any."""
    jars: Vector = int8(parts.BASICS)
    golden: int = int8()
    award_tiles: Matrix = int8(parts.ICONS, limits.MAX_AWARD_TILES)
    """Highest first."""
    award_tile_count: Vector = int8(parts.ICONS)
    bench_size: int = int8()
    slot_rewards: Row[Reward] = nested(Reward, parts.BENCH_SLOTS)
    toque: Row[Reward] = nested(Reward, parts.TOQUE_BONUSES)
    boxes: Matrix = int8(parts.BOXES, 2)
    """Each box's two actions, as numbers of `box_actions`."""
    box_actions: Row[Task] = nested(Task, parts.BOX_ACTIONS)

    card_count: int = int16()
    cards: Row[Card] = nested(Card, parts.MOST_CARDS)
    costs: Row[Cost] = nested(Cost, parts.MOST_CARDS + 1)
    """Blank for an event. The last is blank too, so that the index NONE reads as no card."""
    tool_count: int = int8()
    tools: Row[Tool] = nested(Tool, limits.MAX_TOOLS)
    chef_count: int = int8()
    favourites: Vector = int8(limits.MAX_CHEFS)
    benefit_count: int = int8()
    """0 without the module."""
    benefits: Row[Benefit] = nested(Benefit, limits.MAX_BENCH_BENEFITS)
    bot_card_count: int = int8()
    """0 unless the game is solo."""
    bot_cards: Row[BotCard] = nested(BotCard, limits.MAX_BOT_CARDS)

    board_features: features.BoardFeatures = nested(features.BoardFeatures)
    recipe_features: Row[features.RecipeFeatures] = nested(
        features.RecipeFeatures, parts.MOST_CARDS + 1
    )
    """Blank where `costs` is."""
    tool_features: Row[features.ToolFeatures] = nested(features.ToolFeatures, limits.MAX_TOOLS + 1)
    benefit_features: Row[features.EffectFeatures] = nested(
        features.EffectFeatures, limits.MAX_BENCH_BENEFITS
    )

"""Cards and the board as an observation shows them: by what they do, never by which they are.

A policy therefore carries over to another pack. These records are filled once, from the pack.
"""

from pastryzoo.envs.core.features import feature
from pastryzoo.envs.core.records import Matrix, Record, Row, Vector, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import vocabulary as words

_MOST_GAINED = words.MAX_EFFECTS * words.MAX_GAIN
_MOST_OF_A_KIND = words.MAX_EFFECTS * words.MAX_SWAP


class EffectFeatures(Record):
    gains: Vector = feature(
        "Tokens gained: each basic, super, choice", len(words.GAINS), most=_MOST_GAINED, unit=2
    )
    others: Vector = feature(
        f"How much of: {', '.join(words.EFFECT_KINDS[1:])}",
        len(words.EFFECT_KINDS) - 1,
        most=_MOST_OF_A_KIND,
        unit=1,
    )


class CostFeatures(Record):
    named: Vector = feature("Named basics", parts.BASICS, most=words.MAX_COST, unit=2)
    groups: Vector = feature(
        "Sizes of the matching groups", words.MAX_GROUPS, most=words.MAX_GROUP_SIZE, unit=3
    )
    any: int = feature("Tokens of any type", most=words.MAX_COST, unit=2)
    points: int = feature("Points", most=words.MAX_POINTS, unit=8)


class BakingFeatures(Record):
    """What is shown even of a rival's recipe on the bench."""

    level: Vector = feature("Its level; neither if there is no recipe", parts.LEVELS)
    icons: Vector = feature("Award icons", parts.ICONS, most=words.MAX_ICONS, unit=1)


class RecipeFeatures(Record):
    kind: BakingFeatures = nested(BakingFeatures)
    cost: CostFeatures = nested(CostFeatures)
    bonus: EffectFeatures = nested(EffectFeatures)


class ToolFeatures(Record):
    effects: Row[EffectFeatures] = nested(EffectFeatures, 2)


class BoardFeatures(Record):
    """What the pack and the options fix."""

    has_slot: Vector = feature("The bench has this slot", parts.BENCH_SLOTS)
    slot_rewards: Row[EffectFeatures] = nested(EffectFeatures, parts.BENCH_SLOTS)
    toque: Row[EffectFeatures] = nested(EffectFeatures, parts.TOQUE_BONUSES)
    boxes: Matrix = feature(
        f"By box: {', '.join(parts.BOX_ACTION_NAMES)}", parts.BOXES, parts.BOX_ACTIONS
    )
    icon_spaces: Vector = feature("The leftover space shows an icon", parts.SPACES)
    supply_order: Vector = feature(
        "Each basic's place round the supply", parts.BASICS, most=parts.BASICS - 1
    )
    modules: Vector = feature("super_leftovers, hands, bench_benefits, solo", 4)
    robot_discount: int = feature("Tokens off the robot's recipes", most=words.MAX_DISCOUNT, unit=2)
    robot_bonus: int = feature("Extra points for each", most=words.MAX_ROBOT_BONUS, unit=2)

"""What a seat makes of the table before a decision, and what a pantry is worth to it then."""

import numpy as np

from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.pantry import (
    Cost,
    add,
    count_of,
    missing,
    pantry_of,
    with_chef,
    write_cost,
)
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.memory import scratch_record
from pastryzoo.envs.core.legal import count_bits, lowest_bit
from pastryzoo.envs.core.records import Field, Record, Row, Vector, float32, int16, int32, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model.components import (
    ICON_WORTH,
    ICONS,
    MARKET_SIZE,
    NONE,
    SHELF_PRICES,
    SUPER,
)
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import CLAIMING, Player, Table
from pastryzoo.envs.sweet_mess.model.tasks import Reward
from pastryzoo.envs.sweet_mess.model.vocabulary import EFFECT_KINDS, MAX_COST
from pastryzoo.envs.sweet_mess.model.vocabulary import ICONS as ICON_NAMES
from pastryzoo.envs.sweet_mess.rules import awards, bench
from pastryzoo.envs.sweet_mess.rules.market import is_recipe

RESERVED = MARKET_SIZE
"""The target after the market's places."""
_TARGETS = MARKET_SIZE + 1
AWARDS = parts.SHELVES * ICONS
ODDMENT = 1 / parts.ODDMENTS_PER_POINT
_ICONS_TO_END = 7.0
"""The cheapest three awards."""
_ICONS_SPENT = np.arange(parts.SHELVES * ICONS + 1) * _ICONS_TO_END / parts.AWARDS_TO_END
"""By the number of awards held."""
_TOKENS_IN_A_BOWL = 3.0
_TOKENS_IN_A_DISPLAY = 2.0

ICON_TALLIES = np.array(
    [
        len(icons) << 8 * ICONS
        | sum(icons.count(name) << 8 * icon for icon, name in enumerate(ICON_NAMES))
        for icons in parts.ICON_SETS
    ],
    np.int32,
)
"""By icon set: a byte for the icons of each type, and above them the number of all. They add up."""


class Outlook(Record):
    seat: int = int32()
    pantry: int = Field(np.int64, ())  # type: ignore[assignment]
    jars: int = int32()
    """A set of basics."""
    turns: float = float32()
    """The seat's turns after this one; an estimate until the end is triggered."""
    advances: float = float32()
    """The same, with this turn's if its recipes have yet to advance."""
    future: float = float32()
    """1 with plenty of the game to come, and 0 in the last turn."""
    token: float = float32()
    effects: Row[float] = float32(len(EFFECT_KINDS))
    """The usual worth of each kind of effect, for each of its count."""

    prizes: Row[float] = float32(AWARDS)
    open_awards: int = int32()
    half_icon: Row[float] = float32(ICONS)
    """What half an icon is worth towards each type of award."""
    plans: Row[float] = float32(parts.ICON_SET_COUNT + 1)
    plans_made: int = int32()
    """Plans of the awards are dear, so `claims.planned_worth` keeps them here."""

    targets: int = int32()
    """The set of the market's places that hold a recipe, and `RESERVED`."""
    cards: Vector = int16(_TARGETS)
    costs: Row[Cost] = nested(Cost, _TARGETS)
    appeal: Row[float] = float32(_TARGETS)
    """A recipe's worth above its cost."""
    reach: Row[float] = float32(MAX_COST + 1)
    """The share of that which counts, by the tokens short."""
    benefit_needs: int = Field(np.int64, ())  # type: ignore[assignment]
    benefit: float = float32()


new_outlook = scratch_record(Outlook)


@compiled
def icons_in_hand(content: Content, player: Player) -> int:
    """The tally of the icons that are face up or paid for on the bench."""
    tally = 0
    for icon_set in range(parts.ICON_SET_COUNT):
        tally += player.face_up[icon_set] * ICON_TALLIES[icon_set]
    for slot in range(content.bench_size):
        card = player.bench[slot]
        if card != NONE and card != player.reserved:
            tally += ICON_TALLIES[content.cards[card].icon_set]
    return tally


@compiled
def awards_held(player: Player) -> int:
    return awards.awards_on(player, parts.TOP_SHELF) + awards.awards_on(player, parts.BOTTOM_SHELF)


@compiled
def _rounds_left(table: Table, content: Content, style: Style) -> float:
    if table.last_round:
        return min(table.last_round, content.max_rounds) - table.round
    lead = 0.0
    for side in range(content.num_sides):
        player = table.players[side]
        spent = _ICONS_SPENT[awards_held(player)]
        lead = max(lead, spent + (icons_in_hand(content, player) >> 8 * ICONS))
    guess = 1 + max(style.lag + style.pace * max(_ICONS_TO_END - lead, 0), 0)
    return min(guess, content.max_rounds - table.round)


@compiled
def usual_worth(outlook: Outlook, reward: Reward) -> float:
    """Of a reward that comes later, when the table will have changed."""
    worth = 0.0
    for index in range(reward.count):
        effect = reward.effects[index]
        worth += outlook.effects[effect.kind] * max(effect.count, 1)
    return worth


@compiled
def icons_worth(outlook: Outlook, icon_set: int) -> float:
    worth = 0.0
    for icon in range(ICONS):
        worth = max(worth, outlook.half_icon[icon] * ICON_WORTH[icon, icon_set])
    return worth


@compiled
def _price_effects(outlook: Outlook, player: Player, style: Style) -> None:
    future, effects = outlook.future, outlook.effects
    outlook.token = token = ODDMENT + (style.token - ODDMENT) * future
    golden = style.golden / (1 + abs(style.golden_glut) * player.golden)
    effects[tasks.GAIN], effects[tasks.SWAP] = token, token * future / 3
    effects[tasks.GAIN_GOLDEN] = ODDMENT + (golden - ODDMENT) * future
    effects[tasks.DRAW_TOOLS] = ODDMENT + (style.tool - ODDMENT) * future
    effects[tasks.JAR] = 1 - ODDMENT + style.jar * outlook.turns
    effects[tasks.TAKE_BOWL] = _TOKENS_IN_A_BOWL * token
    effects[tasks.TAKE_LEFTOVERS] = effects[tasks.PREPARE] = _TOKENS_IN_A_DISPLAY * token
    effects[tasks.ADVANCE_ONE] = effects[tasks.ADVANCE_ALL] = style.advance
    if outlook.jars == parts.ANY_BASIC:
        effects[tasks.JAR] = 0


@compiled
def _price_awards(outlook: Outlook, table: Table, content: Content, style: Style) -> None:
    player = table.players[outlook.seat]
    tally = icons_in_hand(content, player)
    for shelf in range(parts.SHELVES):
        extra = style.toque * max(outlook.future, ODDMENT)
        if shelf == parts.TOP_SHELF:
            extra = parts.TOP_SHELF_POINTS + style.top_shelf * outlook.future
        for icon in range(ICONS):
            if awards.is_open(table, content, player, shelf, icon):
                prize, price = awards.top_tile(table, content, icon) + extra, SHELF_PRICES[shelf]
                outlook.open_awards |= 1 << shelf * ICONS + icon
                outlook.prizes[shelf * ICONS + icon] = prize
                begun = 2 * (tally >> 8 * icon & 0xFF)
                share = style.icon + (style.focus * begun / price if begun < price else 0)
                outlook.half_icon[icon] = max(outlook.half_icon[icon], share * prize / price)


@compiled
def _price_recipes(outlook: Outlook, table: Table, content: Content, style: Style) -> None:
    player = table.players[outlook.seat]
    for target in range(_TARGETS):
        card = player.reserved if target == RESERVED else table.market[target]
        if is_recipe(content, card) and card != table.bill.card:
            recipe = content.cards[card]
            outlook.targets |= 1 << target
            outlook.cards[target] = card
            write_cost(outlook.costs[target], recipe)
            worth = recipe.points + icons_worth(outlook, recipe.icon_set)
            worth += style.bonus * usual_worth(outlook, recipe.reward)
            worth += (style.level_two * recipe.level - style.price * recipe.total) * outlook.future
            if target == RESERVED:
                worth *= style.commitment + style.urgency * (player.bench[0] == card)
            outlook.appeal[target] = max(worth, ODDMENT)
    share, fade = style.ready, min(abs(style.fade), 1.0) * (1 if outlook.turns else ODDMENT)
    for short in range(MAX_COST + 1):
        outlook.reach[short] = share
        share *= fade


@compiled_once
def survey(outlook: Outlook, table: Table, content: Content, style: Style, seat: int) -> None:
    """Fill a blank outlook, from public facts alone."""
    player = table.players[seat]
    outlook.seat, outlook.pantry = seat, pantry_of(player.storage.totals)
    outlook.jars = pantry_of(player.jars)
    outlook.turns = _rounds_left(table, content, style) + (seat > table.active)
    outlook.advances = outlook.turns + (seat == table.active and table.step < CLAIMING)
    outlook.future = min(outlook.turns / max(style.horizon, 1), 1)
    _price_effects(outlook, player, style)
    _price_awards(outlook, table, content, style)
    _price_recipes(outlook, table, content, style)
    if content.benefit_count:
        for position in range(bench.SECOND_CARD, bench.DECK_TOP + 1):
            front = content.benefits[bench.benefit_at(table, content, position)].front
            outlook.benefit_needs = add(add(outlook.benefit_needs, 1 << front[0]), 1 << front[1])
        bonus = content.benefits[bench.benefit_at(table, content, bench.BONUS_CARD)].reward
        outlook.benefit = style.benefit * usual_worth(outlook, bonus)


@compiled
def tokens_short(outlook: Outlook, player: Player, pantry: int, target: int) -> int:
    """`payment.shortfall`, for any pantry."""
    cost = outlook.costs[target]
    plain, helped = add(pantry, outlook.jars), add(with_chef(pantry, player), outlook.jars)
    return min(missing(plain, cost), missing(helped, cost))


@compiled
def pantry_worth(outlook: Outlook, player: Player, style: Style, pantry: int, gone: int) -> float:
    """The tokens, and the recipes that they bring within reach, without the targets `gone`."""
    helped = with_chef(pantry, player)
    count, extras = count_bits(pantry), style.super_token * count_of(pantry, SUPER)
    if helped != pantry:
        extras += style.favourite_b if player.chef_side else style.favourite_a
    worth = outlook.token * count + outlook.future * (extras - style.crowding * count * count / 2)
    if outlook.benefit_needs:
        worth += outlook.benefit / (1 << 2 * count_bits(outlook.benefit_needs & ~pantry))

    plain, helped = add(pantry, outlook.jars), add(helped, outlook.jars)
    # Side A never hurts. Side B can.
    tries_both = player.chef_side == parts.SIDE_B and helped != plain
    best, second, targets = 0.0, 0.0, outlook.targets & ~gone
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        short = missing(helped, outlook.costs[target])
        if tries_both:
            short = min(short, missing(plain, outlook.costs[target]))
        promise = outlook.appeal[target] * outlook.reach[short]
        best, second = max(best, promise), max(second, min(best, promise))
    return worth + best + style.fallback * second

"""What things are worth to a seat, in points. A `Context` holds that for one decision."""

import numpy as np

from pastryzoo.agents.sweet_mess.estimates import capped, capped_purse, tokens_short
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.memory import scratch_record
from pastryzoo.envs.core.legal import lowest_bit
from pastryzoo.envs.core.records import Record, Row, Vector, float32, int16, int32, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model.components import ICONS, MARKET_SIZE, NONE, SUPER
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import CLAIMING, Player, Table
from pastryzoo.envs.sweet_mess.model.tallies import beyond, count, packed, tally_of, total
from pastryzoo.envs.sweet_mess.model.tasks import Reward
from pastryzoo.envs.sweet_mess.model.vocabulary import EFFECT_KINDS, MAX_COST
from pastryzoo.envs.sweet_mess.rules import awards, bench, payment
from pastryzoo.envs.sweet_mess.rules.market import is_recipe

RESERVED = MARKET_SIZE
"""A *target* is a recipe to save up for: a market place, or this one for the reserved recipe."""
_TARGETS = MARKET_SIZE + 1
AWARDS = parts.SHELVES * ICONS
FINAL_WORTH = 1 / parts.SPARES_PER_POINT
"""What a token, a golden token or a tool scores at the end."""
_ICONS_TO_END = 7.0
"""The icons that the cheapest three awards cost."""
_ICONS_SPENT = np.arange(parts.SHELVES * ICONS + 1) * _ICONS_TO_END / parts.AWARDS_TO_END
"""By the number of awards held."""
_TOKENS_IN_A_BOWL = 3.0
_TOKENS_IN_A_DISPLAY = 2.0

ICON_TALLIES = (parts.ICON_COUNTS @ (256 ** np.arange(ICONS) + 256**ICONS)).astype(np.int32)
"""By icon set, packed for summing: a byte for each type's icons, and above them their total."""


class Context(Record):
    """One seat's estimates. Every worth is in points."""

    seat: int = int32()
    stored: int = packed()
    """A tally, as is `jars`."""
    jars: int = packed()
    turns: float = float32()
    """The seat's turns after this one; an estimate until the end is triggered."""
    advances: float = float32()
    """The same, with this turn's if its recipes have yet to advance."""
    future: float = float32()
    """1 with plenty of the game to come, and 0 in the last turn."""
    token: float = float32()
    """The worth of a stored token."""
    effects: Row[float] = float32(len(EFFECT_KINDS))
    """The usual worth of each kind of effect, per unit of its count."""

    prizes: Row[float] = float32(AWARDS)
    """The worth of each award in the set `open_awards`."""
    open_awards: int = int32()
    half_icon: Row[float] = float32(ICONS)
    """What half an icon is worth towards each type of award."""
    plans: Row[float] = float32(parts.ICON_SET_COUNT + 1)
    plans_made: int = int32()
    """The set of the `plans` that `claims.planned_worth` has cached."""

    targets: int = int32()
    """The set of the market's places that hold a recipe, and `RESERVED`."""
    cards: Vector = int16(_TARGETS)
    costs: Row[payment.Cost] = nested(payment.Cost, _TARGETS)
    net_worth: Row[float] = float32(_TARGETS)
    """A recipe's worth above its cost."""
    discount: Row[float] = float32(MAX_COST + 1)
    """The share of that which counts, by the number of tokens lacking."""
    benefit_needs: int = packed()
    benefit: float = float32()
    """The worth of the bench benefit, whose tokens are the tally `benefit_needs`."""


new_context = scratch_record(Context)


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
def _rounds_left(table: Table, content: Content, style: Style) -> float:
    if table.last_round:
        return awards.final_round(table, content) - table.round
    lead = 0.0
    for side in range(content.num_sides):
        player = table.players[side]
        spent = _ICONS_SPENT[awards.awards_held(player)]
        lead = max(lead, spent + (icons_in_hand(content, player) >> 8 * ICONS))
    guess = 1 + max(style.lag + style.pace * max(_ICONS_TO_END - lead, 0), 0)
    return min(guess, content.max_rounds - table.round)


@compiled
def usual_worth(context: Context, reward: Reward) -> float:
    """The average worth of a reward, for one that comes when the table will have changed."""
    worth = 0.0
    for index in range(reward.count):
        effect = reward.effects[index]
        worth += context.effects[effect.kind] * max(effect.count, 1)
    return worth


@compiled
def icons_worth(context: Context, icon_set: int) -> float:
    worth = 0.0
    for icon in range(ICONS):
        worth = max(worth, context.half_icon[icon] * parts.ICON_WORTH[icon, icon_set])
    return worth


@compiled
def _price_effects(context: Context, player: Player, style: Style) -> None:
    future, effects = context.future, context.effects
    context.token = token = FINAL_WORTH + (style.token - FINAL_WORTH) * future
    golden = style.golden / (1 + abs(style.golden_glut) * player.golden)
    effects[tasks.GAIN], effects[tasks.SWAP] = token, token * future / 3
    effects[tasks.GAIN_GOLDEN] = FINAL_WORTH + (golden - FINAL_WORTH) * future
    effects[tasks.DRAW_TOOLS] = FINAL_WORTH + (style.tool - FINAL_WORTH) * future
    effects[tasks.JAR] = 1 - FINAL_WORTH + style.jar * context.turns
    effects[tasks.TAKE_BOWL] = _TOKENS_IN_A_BOWL * token
    effects[tasks.TAKE_LEFTOVERS] = effects[tasks.PREPARE] = _TOKENS_IN_A_DISPLAY * token
    effects[tasks.ADVANCE_ONE] = effects[tasks.ADVANCE_ALL] = style.advance
    if total(context.jars) == parts.BASICS:
        effects[tasks.JAR] = 0


@compiled
def _price_awards(context: Context, table: Table, content: Content, style: Style) -> None:
    player = table.players[context.seat]
    tally = icons_in_hand(content, player)
    for shelf in range(parts.SHELVES):
        extra = style.toque * max(context.future, FINAL_WORTH)
        if shelf == parts.TOP_SHELF:
            extra = parts.TOP_SHELF_POINTS + style.top_shelf * context.future
        for icon in range(ICONS):
            if awards.is_open(table, content, player, shelf, icon):
                prize, price = (
                    awards.top_tile(table, content, icon) + extra,
                    parts.SHELF_PRICES[shelf],
                )
                context.open_awards |= 1 << shelf * ICONS + icon
                context.prizes[shelf * ICONS + icon] = prize
                begun = 2 * (tally >> 8 * icon & 0xFF)
                share = style.icon + (style.focus * begun / price if begun < price else 0)
                context.half_icon[icon] = max(context.half_icon[icon], share * prize / price)


@compiled
def _price_recipes(context: Context, table: Table, content: Content, style: Style) -> None:
    player = table.players[context.seat]
    for target in range(_TARGETS):
        card = player.reserved if target == RESERVED else table.market[target]
        if is_recipe(content, card) and card != table.bill.card:
            recipe = content.cards[card]
            context.targets |= 1 << target
            context.cards[target] = card
            payment.write_cost(context.costs[target], recipe)
            worth = recipe.points + icons_worth(context, recipe.icon_set)
            worth += style.bonus * usual_worth(context, recipe.reward)
            worth += (style.level_two * recipe.level - style.price * recipe.total) * context.future
            if target == RESERVED:
                worth *= style.commitment + style.urgency * (player.bench[0] == card)
            context.net_worth[target] = max(worth, FINAL_WORTH)
    share, fade = style.ready, min(abs(style.fade), 1.0) * (1 if context.turns else FINAL_WORTH)
    for short in range(MAX_COST + 1):
        context.discount[short] = share
        share *= fade


@compiled_once
def fill_context(context: Context, table: Table, content: Content, style: Style, seat: int) -> None:
    """Fill a blank context, from public facts alone."""
    player = table.players[seat]
    context.seat, context.stored = seat, capped(tally_of(player.storage.totals))
    context.jars = tally_of(player.jars)
    context.turns = _rounds_left(table, content, style) + (seat > table.active)
    context.advances = context.turns + (seat == table.active and table.step < CLAIMING)
    context.future = min(context.turns / max(style.horizon, 1), 1)
    _price_effects(context, player, style)
    _price_awards(context, table, content, style)
    _price_recipes(context, table, content, style)
    if content.benefit_count:
        context.benefit_needs = bench.benefit_needs(table, content)
        bonus = content.benefits[bench.benefit_at(table, content, bench.BONUS_CARD)].reward
        context.benefit = style.benefit * usual_worth(context, bonus)


@compiled
def storage_worth(context: Context, player: Player, style: Style, stored: int, gone: int) -> float:
    """The worth of tokens and of the recipes that they bring near, but for the targets `gone`."""
    held, extras = total(stored), style.super_token * count(stored, SUPER)
    if payment.with_chef(player, stored) != stored:
        extras += style.favourite_b if player.chef_side else style.favourite_a
    worth = context.token * held + context.future * (extras - style.crowding * held * held / 2)
    if context.benefit_needs:
        worth += context.benefit / (1 << 2 * total(beyond(context.benefit_needs, stored)))

    purse = capped_purse(player, stored, context.jars, False)
    best, second, targets = 0.0, 0.0, context.targets & ~gone
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        short = tokens_short(purse, context.costs[target])
        nearby = context.net_worth[target] * context.discount[short]
        # This loop is the hottest, and these compile to less than `max` and `min` do.
        best, lower = (nearby, best) if nearby > best else (best, nearby)
        second = lower if lower > second else second
    return worth + best + style.fallback * second

"""One-step lookahead: the points that an action or effect would gain, and its best use."""

from pastryzoo.agents.sweet_mess.estimates import capped, capped_purse, likely_basics, tokens_short
from pastryzoo.agents.sweet_mess.heuristic import worths
from pastryzoo.agents.sweet_mess.heuristic.claims import planned_worth
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.heuristic.worths import Context, storage_worth
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.core.legal import count_bits, lowest_bit
from pastryzoo.envs.core.records import Vector
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tallies, tasks
from pastryzoo.envs.sweet_mess.model.components import BASICS, NONE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.content import Card, Content
from pastryzoo.envs.sweet_mess.model.state import Player, Storage, Table
from pastryzoo.envs.sweet_mess.model.tallies import beyond, one, tally_of
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.rules import bowls, market, payment
from pastryzoo.envs.sweet_mess.rules.bench import empty_slots, slots_to_advance
from pastryzoo.envs.sweet_mess.rules.supplies import golden_within_reach

IMPOSSIBLE = -1e30
"""The gain of what cannot be done."""
_EMPTY, _UNTYPED = TOKENS, TOKENS + 1
_ROOM_SIZE = TOKENS + 2


@compiled
def _measure_room(storage: Storage, room: Vector) -> None:
    """Count free spaces by their slot's type. `room[SUPER]` counts them all.

    `room[_EMPTY]` counts the slots that have no type, and `room[_UNTYPED]` their spaces.
    """
    for slot in range(parts.SLOTS):
        spaces = parts.SLOT_SIZES[slot] - storage.basics[slot] - storage.supers[slot]
        room[SUPER] += spaces
        if storage.basic[slot] != NONE:
            room[storage.basic[slot]] += spaces
        elif spaces:
            room[_EMPTY] += 1
            room[_UNTYPED] += spaces


@compiled
def _after_storing(stored: int, room: Vector, offered: int) -> int:
    """The stored tokens, plus about as many of the offered ones as fit."""
    slots, untyped, spaces = room[_EMPTY], room[_UNTYPED], room[SUPER]
    while offered:
        token = lowest_bit(offered) // 8
        count = min(tallies.count(offered, token), spaces)
        offered &= ~(0xFF * one(token))
        if count > room[token]:
            extra = min(count - room[token], untyped if slots else 0)
            count, untyped, slots = room[token] + extra, untyped - extra, max(slots - 1, 0)
        spaces -= count
        stored += count * one(token)
    return capped(stored)


@compiled
def after_paying(stored: int, jars: int, player: Player, card: Card, first: int, last: int) -> int:
    """The tokens that a frugal payment leaves. `first` and `last` are group types, or NONE."""
    named = capped(likely_basics(card, capped(stored + jars), first, last))
    due, any_type = payment.after_jars(named, card.any, jars)
    favourites = tallies.count(due, player.favourite)
    lacks_favourites = favourites > max(tallies.count(stored, player.favourite), 1)
    if player.chef_side == parts.SIDE_B and lacks_favourites:
        stored = capped(payment.with_chef(player, stored))
    unmet, stored = tallies.total(beyond(due, stored)), beyond(stored, due)
    if unmet and player.chef_side == parts.SIDE_A:
        stored = capped(payment.with_chef(player, stored))
    stored = beyond(stored, unmet * one(SUPER))
    for _ in range(any_type):
        # The first basic of which there is just one; or else the first basic; or else a super.
        basics = stored & one(SUPER) - 1
        singles = beyond(basics, 2 * beyond(basics, tallies.ONE_OF_EACH))
        stored = beyond(stored, one(lowest_bit(singles or basics or one(SUPER)) // 8))
    return stored


@compiled
def all_fit(storage: Storage, offered: int) -> bool:
    room = scratch_ints(_ROOM_SIZE)
    _measure_room(storage, room)
    return _after_storing(0, room, offered) == offered


@compiled
def on_display(table: Table, display: int) -> int:
    offered = 0
    for space in range(parts.DISPLAY_SPACES):
        offered += one(table.leftovers[display * parts.DISPLAY_SPACES + space])
    return offered


@compiled
def within_reach(table: Table, content: Content, player: Player, for_bowl: bool) -> int:
    """The set of bowls, or of displays, that the player could pick after moving the hand."""
    if not content.has_hands:
        return (1 << (parts.BOWLS if for_bowl else parts.DISPLAYS)) - 1
    sources, points = 0, bowls.hand_moves(table, player, for_bowl)
    for point in range(parts.HAND_POINTS):
        if points >> point & 1:
            sources |= bowls.bowls_at(point) if for_bowl else bowls.displays_at(point)
    return sources


@compiled
def best_source(
    context: Context, table: Table, content: Content, style: Style, sources: int, is_bowl: bool
) -> tuple[float, int, int]:
    """The gain of the best of a set of bowls or displays, which it is, and the tokens after."""
    player, room = table.players[context.seat], scratch_ints(_ROOM_SIZE)
    _measure_room(player.storage, room)
    best, best_worth, best_stored, most = lowest_bit(sources), IMPOSSIBLE, context.stored, 0
    if is_bowl:
        for bowl in range(parts.BOWLS):
            most = max(most, table.bowl_size[bowl] * (sources >> bowl & 1))
    while sources:
        source, worth = lowest_bit(sources), 0.0
        sources &= sources - 1
        if is_bowl:
            # A super counts twice. A bowl that is still two short of the fullest is seldom best.
            if table.bowl_size[source] + table.bowls[source, SUPER] < max(most - 1, 1):
                continue
            offered = tally_of(table.bowls[source])
        else:
            offered = on_display(table, source)
            if bowls.shows_icon(table, content, source):
                if content.has_super_leftovers and source == parts.NORTH:
                    offered += one(SUPER) * (table.supply[SUPER] > 0)
                elif golden_within_reach(table, context.seat):
                    worth = context.effects[tasks.GAIN_GOLDEN]
        stored = _after_storing(context.stored, room, offered)
        worth += storage_worth(context, player, style, stored, 0)
        if worth > best_worth:
            best, best_worth, best_stored = source, worth, stored
    return best_worth - storage_worth(context, player, style, context.stored, 0), best, best_stored


@compiled
def best_slot(
    context: Context, content: Content, style: Style, slots: int, prize: float, short: int
) -> tuple[float, int]:
    """The gain and the slot, for a recipe whose completion is worth `prize`.

    `short` is the number of tokens that a reserved recipe lacks, and NONE for a paid one.
    """
    best, best_gain = lowest_bit(slots), IMPOSSIBLE
    for slot in range(content.bench_size):
        if slots >> slot & 1:
            in_time = min(max((context.advances - slot) / max(style.margin, 1), 0), 1)
            if context.advances == context.turns // 1 + 1 and slot < context.advances:
                # The end is fixed, so there is no doubt.
                in_time = 1
            gain = prize * in_time * (1 - style.haste * slot * context.future)
            if short != NONE:
                turns = min(slot, context.turns)
                late = max(short - style.reserve_slack * turns, 0)
                gain = gain / (1 + late) - late if turns else -abs(prize)
            gain += style.slot_reward * worths.usual_worth(context, content.slot_rewards[slot])
            if gain > best_gain:
                best, best_gain = slot, gain
    return best_gain, best


@compiled
def completion_worth(
    context: Context, content: Content, player: Player, style: Style, card: int
) -> float:
    """What a recipe's icons and bonus would add."""
    recipe = content.cards[card]
    planned = planned_worth(context, content, player, style, recipe.icon_set)
    planned -= planned_worth(context, content, player, style, NONE)
    rough = (1 - style.exactness) * context.future
    icons = planned + rough * (worths.icons_worth(context, recipe.icon_set) - planned)
    return icons + style.bonus * worths.usual_worth(context, recipe.reward)


@compiled
def _golden_at(context: Context, place: int) -> float:
    return context.effects[tasks.GAIN_GOLDEN] if market.gives_golden(place) else 0.0


@compiled
def best_recipe(
    context: Context, table: Table, content: Content, style: Style, stored: int, count: int
) -> tuple[float, int]:
    """The gain of preparing up to `count` recipes from `stored`, and the first one's place."""
    player = table.players[context.seat]
    slots, gone, total, first = empty_slots(content, player), 0, 0.0, NONE
    for _ in range(min(count, count_bits(slots))):
        best, best_worth, best_stored, taken_slot = NONE, IMPOSSIBLE, stored, 0
        purse = capped_purse(player, stored, context.jars, True)
        for place in range(parts.MARKET_SIZE):
            is_there = (context.targets & ~gone) >> place & 1
            if not is_there or tokens_short(purse, context.costs[place]):
                continue
            recipe = content.cards[context.cards[place]]
            prize = completion_worth(context, content, player, style, context.cards[place])
            worth, slot = best_slot(context, content, style, slots, prize, NONE)
            worth += recipe.points + _golden_at(context, place)
            worth += style.level_two * recipe.level * context.future
            rest = after_paying(stored, context.jars, player, recipe, NONE, NONE)
            worth += storage_worth(context, player, style, rest, gone | 1 << place)
            if worth > best_worth:
                best, best_worth, best_stored, taken_slot = place, worth, rest, slot
        if best == NONE:
            break
        gain = best_worth - storage_worth(context, player, style, stored, gone)
        if first == NONE:
            first, total = best, gain
        else:
            total += max(gain, 0)
        stored, gone, slots = best_stored, gone | 1 << best, slots & ~(1 << taken_slot)
    return (IMPOSSIBLE if first == NONE else total), first


@compiled
def best_to_reserve(
    context: Context, table: Table, content: Content, style: Style
) -> tuple[float, int]:
    """The gain, not counting the tool that it costs, and the place. Reserving must be legal."""
    player = table.players[context.seat]
    slots, best, best_gain = empty_slots(content, player), lowest_bit(context.targets), IMPOSSIBLE
    purse = capped_purse(player, context.stored, context.jars, True)
    for place in range(parts.MARKET_SIZE):
        if context.targets >> place & 1:
            short = tokens_short(purse, context.costs[place])
            prize = style.reserve_worth * context.net_worth[place] + style.reserve
            gain = best_slot(context, content, style, slots, prize, short)[0]
            gain += _golden_at(context, place) - style.reserve_short * short
            if gain > best_gain:
                best, best_gain = place, gain
    return best_gain, best


@compiled
def best_jar(context: Context, table: Table, style: Style) -> tuple[float, int]:
    player, jars, stored = table.players[context.seat], context.jars, context.stored
    best, best_worth, basics = NONE, IMPOSSIBLE, payment.jar_choices(player, table.jars)
    for basic in range(BASICS):
        if basics >> basic & 1:
            context.jars = jars + one(basic)
            rest = beyond(stored, one(basic if tallies.count(stored, basic) else SUPER))
            worth = storage_worth(context, player, style, rest, 0)
            if worth > best_worth:
                best, best_worth = basic, worth
    context.jars = jars
    # The usual worth of a jar allows for the token that it costs.
    best_worth += context.effects[tasks.JAR] + context.token
    return best_worth - storage_worth(context, player, style, stored, 0), best


@compiled
def advance_gain(
    context: Context, content: Content, player: Player, style: Style, slots: int
) -> float:
    """The gain of advancing the recipes in a set of slots."""
    gain = 0.0
    for slot in range(content.bench_size):
        card = player.bench[slot]
        if card == NONE or not slots >> slot & 1:
            continue
        if card == player.reserved:
            # From slot 1 it could still be paid for in this turn, but not in the next.
            gain -= context.net_worth[worths.RESERVED] / (1 + slot * slot)
        elif slot - 1 < context.advances <= slot:
            gain += worths.icons_worth(context, content.cards[card].icon_set)
        else:
            gain += style.advance * context.future
    return gain


@compiled
def best_to_advance(
    context: Context, content: Content, player: Player, style: Style
) -> tuple[float, int]:
    best, best_gain, slots = NONE, IMPOSSIBLE, slots_to_advance(content, player)
    for slot in range(content.bench_size):
        if slots >> slot & 1:
            gain = advance_gain(context, content, player, style, 1 << slot)
            if gain > best_gain:
                best, best_gain = slot, gain
    return best_gain, best


@compiled
def _trading_gain(context: Context, player: Player, style: Style, effect: Task) -> float:
    """The points that a `gain` or `swap` effect adds."""
    stored, room = context.stored, scratch_ints(_ROOM_SIZE)
    _measure_room(player.storage, room)
    worth = before = storage_worth(context, player, style, stored, 0)
    for index in range(effect.count):
        token = parts.CHOICE if effect.kind == tasks.SWAP else effect.details[index]
        first, stop = (0, BASICS) if token == parts.CHOICE else (token, token + 1)
        start = stored
        for gained in range(first, stop):
            after = _after_storing(start, room, one(gained))
            after_worth = storage_worth(context, player, style, after, 0)
            if after_worth > worth:
                stored, worth = after, after_worth
    # A swap gives up a token for each, which is taken to be a spare one.
    return worth - before - (context.token * effect.count if effect.kind == tasks.SWAP else 0)


@compiled
def effect_gain(
    context: Context, table: Table, content: Content, style: Style, effect: Task
) -> tuple[float, int]:
    """The gain, and the stored tokens afterwards if the effect takes a bowl or a display."""
    player, kind, gain = table.players[context.seat], effect.kind, 0.0
    if kind == tasks.TAKE_BOWL or kind == tasks.TAKE_LEFTOVERS:
        is_bowl = kind == tasks.TAKE_BOWL
        sources = within_reach(table, content, player, is_bowl)
        gain, _, stored = best_source(context, table, content, style, sources, is_bowl)
        return gain, stored
    if kind == tasks.GAIN or kind == tasks.SWAP:
        gain = _trading_gain(context, player, style, effect)
    elif kind == tasks.GAIN_GOLDEN:
        gain = context.effects[kind] * min(effect.count, golden_within_reach(table, context.seat))
    elif kind == tasks.DRAW_TOOLS:
        room = parts.MOST_TOOLS_KEPT - player.tool_count - player.waiting_count
        gain = context.effects[kind] * min(effect.count, max(room, 0.5))
    elif kind == tasks.JAR:
        gain = best_jar(context, table, style)[0]
    elif kind == tasks.ADVANCE_ONE:
        gain = best_to_advance(context, content, player, style)[0]
    elif kind == tasks.ADVANCE_ALL:
        gain = advance_gain(context, content, player, style, -1)
    else:
        gain = best_recipe(context, table, content, style, context.stored, effect.count)[0]
    return gain, context.stored

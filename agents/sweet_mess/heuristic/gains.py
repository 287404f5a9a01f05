"""What an action or an effect would gain right now, and the best way to use it."""

from pastryzoo.agents.sweet_mess.heuristic.claims import planned_worth
from pastryzoo.agents.sweet_mess.heuristic.outlook import (
    RESERVED,
    Outlook,
    icons_worth,
    pantry_worth,
    tokens_short,
    usual_worth,
)
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.pantry import add, after_paying, count_of, pantry_of, remove
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.core.legal import count_bits, lowest_bit
from pastryzoo.envs.core.records import Vector
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model.components import (
    ANY_TOKEN,
    BASICS,
    NONE,
    ROW_SIZE,
    SUPER,
    TOKENS,
)
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Player, Storage, Table
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.rules import bowls
from pastryzoo.envs.sweet_mess.rules.bench import empty_slots, slots_to_advance
from pastryzoo.envs.sweet_mess.rules.payment import jar_choices
from pastryzoo.envs.sweet_mess.rules.supplies import golden_within_reach

NEVER = -1e30
"""The gain of what cannot be done."""
MARKET = (1 << parts.MARKET_SIZE) - 1
_EMPTY, _UNTYPED = TOKENS, TOKENS + 1
_ROOM_SIZE = TOKENS + 2


@compiled
def _measure_room(storage: Storage, room: Vector) -> None:
    """By token, the spaces in slots of its type; then the slots of no type, and their spaces."""
    for slot in range(parts.SLOTS):
        spaces = parts.SLOT_SIZES[slot] - storage.basics[slot] - storage.supers[slot]
        room[SUPER] += spaces
        if storage.basic[slot] != NONE:
            room[storage.basic[slot]] += spaces
        elif spaces:
            room[_EMPTY] += 1
            room[_UNTYPED] += spaces


@compiled
def _after_storing(pantry: int, room: Vector, offered: int) -> int:
    """A pantry with about as much of another as fits."""
    slots, untyped, spaces = room[_EMPTY], room[_UNTYPED], room[SUPER]
    tokens = offered & ANY_TOKEN
    while tokens:
        token = lowest_bit(tokens)
        tokens &= tokens - 1
        count = min(count_of(offered, token), spaces)
        if count > room[token]:
            beyond = min(count - room[token], untyped if slots else 0)
            count, untyped, slots = room[token] + beyond, untyped - beyond, max(slots - 1, 0)
        spaces -= count
        for _ in range(count):
            pantry = add(pantry, 1 << token)
    return pantry


@compiled
def all_fit(storage: Storage, offered: int) -> bool:
    room = scratch_ints(_ROOM_SIZE)
    _measure_room(storage, room)
    return _after_storing(0, room, offered) == offered


@compiled
def on_display(table: Table, display: int) -> int:
    offered = 0
    for space in range(parts.DISPLAY_SPACES):
        token = table.leftovers[display * parts.DISPLAY_SPACES + space]
        offered = add(offered, (1 << token + 1) >> 1)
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
    outlook: Outlook, table: Table, content: Content, style: Style, sources: int, is_bowl: bool
) -> tuple[float, int, int]:
    """The gain of the best of a set of bowls or displays, which it is, and the pantry after."""
    player, room = table.players[outlook.seat], scratch_ints(_ROOM_SIZE)
    _measure_room(player.storage, room)
    best, best_worth, best_pantry, most = lowest_bit(sources), NEVER, outlook.pantry, 0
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
            offered = pantry_of(table.bowls[source])
        else:
            offered = on_display(table, source)
            if bowls.shows_icon(table, content, source):
                if content.has_super_leftovers and source == parts.NORTH:
                    offered = add(offered, int(table.supply[SUPER] > 0) << SUPER)
                elif golden_within_reach(table, outlook.seat):
                    worth = outlook.effects[tasks.GAIN_GOLDEN]
        pantry = _after_storing(outlook.pantry, room, offered)
        worth += pantry_worth(outlook, player, style, pantry, 0)
        if worth > best_worth:
            best, best_worth, best_pantry = source, worth, pantry
    return best_worth - pantry_worth(outlook, player, style, outlook.pantry, 0), best, best_pantry


@compiled
def best_slot(
    outlook: Outlook, content: Content, style: Style, slots: int, prize: float, short: int
) -> tuple[float, int]:
    """For a recipe whose completion is worth `prize`. A reserved one is `short`; others NONE."""
    best, best_gain = lowest_bit(slots), NEVER
    for slot in range(content.bench_size):
        if slots >> slot & 1:
            in_time = min(max((outlook.advances - slot) / max(style.margin, 1), 0), 1)
            if outlook.advances == outlook.turns // 1 + 1 and slot < outlook.advances:
                # The end is fixed, so there is no doubt.
                in_time = 1
            gain = prize * in_time * (1 - style.haste * slot * outlook.future)
            if short != NONE:
                turns = min(slot, outlook.turns)
                late = max(short - style.reserve_slack * turns, 0)
                gain = gain / (1 + late) - late if turns else -abs(prize)
            gain += style.slot_reward * usual_worth(outlook, content.slot_rewards[slot])
            if gain > best_gain:
                best, best_gain = slot, gain
    return best_gain, best


@compiled
def completion_worth(
    outlook: Outlook, content: Content, player: Player, style: Style, card: int
) -> float:
    """What a recipe's icons and bonus would add."""
    recipe = content.cards[card]
    planned = planned_worth(outlook, content, player, style, recipe.icon_set)
    planned -= planned_worth(outlook, content, player, style, NONE)
    rough = (1 - style.exactness) * outlook.future
    icons = planned + rough * (icons_worth(outlook, recipe.icon_set) - planned)
    return icons + style.bonus * usual_worth(outlook, recipe.reward)


@compiled
def _golden_at(outlook: Outlook, place: int) -> float:
    return outlook.effects[tasks.GAIN_GOLDEN] if place % ROW_SIZE == ROW_SIZE - 1 else 0.0


@compiled
def best_recipe(
    outlook: Outlook, table: Table, content: Content, style: Style, pantry: int, count: int
) -> tuple[float, int]:
    """The gain of preparing up to `count` recipes from a pantry, and the first one's place."""
    player = table.players[outlook.seat]
    slots, gone, total, first = empty_slots(content, player), 0, 0.0, NONE
    for _ in range(min(count, count_bits(slots))):
        best, best_worth, best_pantry, taken_slot = NONE, NEVER, pantry, 0
        for place in range(parts.MARKET_SIZE):
            is_there = (outlook.targets & ~gone) >> place & 1
            if not is_there or tokens_short(outlook, player, pantry, place):
                continue
            recipe = content.cards[outlook.cards[place]]
            prize = completion_worth(outlook, content, player, style, outlook.cards[place])
            worth, slot = best_slot(outlook, content, style, slots, prize, NONE)
            worth += recipe.points + _golden_at(outlook, place)
            worth += style.level_two * recipe.level * outlook.future
            rest = after_paying(pantry, outlook.jars, player, recipe, NONE, NONE)
            worth += pantry_worth(outlook, player, style, rest, gone | 1 << place)
            if worth > best_worth:
                best, best_worth, best_pantry, taken_slot = place, worth, rest, slot
        if best == NONE:
            break
        gain = best_worth - pantry_worth(outlook, player, style, pantry, gone)
        if first == NONE:
            first, total = best, gain
        else:
            total += max(gain, 0)
        pantry, gone, slots = best_pantry, gone | 1 << best, slots & ~(1 << taken_slot)
    return (NEVER if first == NONE else total), first


@compiled
def best_to_reserve(
    outlook: Outlook, table: Table, content: Content, style: Style
) -> tuple[float, int]:
    """The gain before the tool that it costs, and the place. There is a recipe and a slot."""
    player = table.players[outlook.seat]
    slots, best, best_gain = empty_slots(content, player), lowest_bit(outlook.targets), NEVER
    for place in range(parts.MARKET_SIZE):
        if outlook.targets >> place & 1:
            short = tokens_short(outlook, player, outlook.pantry, place)
            prize = style.reserve_worth * outlook.appeal[place] + style.reserve
            gain = best_slot(outlook, content, style, slots, prize, short)[0]
            gain += _golden_at(outlook, place) - style.reserve_short * short
            if gain > best_gain:
                best, best_gain = place, gain
    return best_gain, best


@compiled
def best_jar(outlook: Outlook, table: Table, style: Style) -> tuple[float, int]:
    player, jars, pantry = table.players[outlook.seat], outlook.jars, outlook.pantry
    best, best_worth, basics = NONE, NEVER, jar_choices(player, table.jars)
    for basic in range(BASICS):
        if basics >> basic & 1:
            outlook.jars = jars | 1 << basic
            rest = remove(pantry, 1 << (basic if pantry >> basic & 1 else SUPER))
            worth = pantry_worth(outlook, player, style, rest, 0)
            if worth > best_worth:
                best, best_worth = basic, worth
    outlook.jars = jars
    # The usual worth of a jar allows for the token that it costs.
    best_worth += outlook.effects[tasks.JAR] + outlook.token
    return best_worth - pantry_worth(outlook, player, style, pantry, 0), best


@compiled
def advance_gain(
    outlook: Outlook, content: Content, player: Player, style: Style, slots: int
) -> float:
    """Of moving the recipes in a set of slots."""
    gain = 0.0
    for slot in range(content.bench_size):
        card = player.bench[slot]
        if card == NONE or not slots >> slot & 1:
            continue
        if card == player.reserved:
            # From slot 1 it could still be paid for in this turn, but not in the next.
            gain -= outlook.appeal[RESERVED] / (1 + slot * slot)
        elif slot - 1 < outlook.advances <= slot:
            gain += icons_worth(outlook, content.cards[card].icon_set)
        else:
            gain += style.advance * outlook.future
    return gain


@compiled
def best_to_advance(
    outlook: Outlook, content: Content, player: Player, style: Style
) -> tuple[float, int]:
    best, best_gain, slots = NONE, NEVER, slots_to_advance(content, player)
    for slot in range(content.bench_size):
        if slots >> slot & 1:
            gain = advance_gain(outlook, content, player, style, 1 << slot)
            if gain > best_gain:
                best, best_gain = slot, gain
    return best_gain, best


@compiled
def _trading_gain(outlook: Outlook, player: Player, style: Style, effect: Task) -> float:
    """Of a gain or a swap."""
    pantry, room = outlook.pantry, scratch_ints(_ROOM_SIZE)
    _measure_room(player.storage, room)
    worth = before = pantry_worth(outlook, player, style, pantry, 0)
    for index in range(effect.count):
        token = parts.CHOICE if effect.kind == tasks.SWAP else effect.details[index]
        first, stop = (0, BASICS) if token == parts.CHOICE else (token, token + 1)
        start = pantry
        for gained in range(first, stop):
            after = _after_storing(start, room, 1 << gained)
            after_worth = pantry_worth(outlook, player, style, after, 0)
            if after_worth > worth:
                pantry, worth = after, after_worth
    # A swap gives up a token for each, which is taken to be a spare one.
    return worth - before - (outlook.token * effect.count if effect.kind == tasks.SWAP else 0)


@compiled
def effect_gain(
    outlook: Outlook, table: Table, content: Content, style: Style, effect: Task
) -> tuple[float, int]:
    """The gain, and the pantry after a bowl or a display."""
    player, kind, gain = table.players[outlook.seat], effect.kind, 0.0
    if kind == tasks.TAKE_BOWL or kind == tasks.TAKE_LEFTOVERS:
        is_bowl = kind == tasks.TAKE_BOWL
        sources = within_reach(table, content, player, is_bowl)
        gain, _, pantry = best_source(outlook, table, content, style, sources, is_bowl)
        return gain, pantry
    if kind == tasks.GAIN or kind == tasks.SWAP:
        gain = _trading_gain(outlook, player, style, effect)
    elif kind == tasks.GAIN_GOLDEN:
        gain = outlook.effects[kind] * min(effect.count, golden_within_reach(table, outlook.seat))
    elif kind == tasks.DRAW_TOOLS:
        room = parts.MOST_TOOLS_KEPT - player.tool_count - player.waiting_count
        gain = outlook.effects[kind] * min(effect.count, max(room, 0.5))
    elif kind == tasks.JAR:
        gain = best_jar(outlook, table, style)[0]
    elif kind == tasks.ADVANCE_ONE:
        gain = best_to_advance(outlook, content, player, style)[0]
    elif kind == tasks.ADVANCE_ALL:
        gain = advance_gain(outlook, content, player, style, -1)
    else:
        gain = best_recipe(outlook, table, content, style, outlook.pantry, effect.count)[0]
    return gain, outlook.pantry

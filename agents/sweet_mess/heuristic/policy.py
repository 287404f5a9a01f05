"""A rule-based policy for Sweet Mess. It weighs every choice in points, from cards' features."""

from pastryzoo.agents.sweet_mess.heuristic import gains
from pastryzoo.agents.sweet_mess.heuristic.claims import choose_flip
from pastryzoo.agents.sweet_mess.heuristic.gains import NEVER
from pastryzoo.agents.sweet_mess.heuristic.masks import legal_among
from pastryzoo.agents.sweet_mess.heuristic.outlook import Outlook, new_outlook, survey
from pastryzoo.agents.sweet_mess.heuristic.storing import (
    choose_group,
    choose_payment,
    choose_store,
    plain_payment,
    plain_store,
)
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.heuristic.turn import choose_step
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.legal import count_legal, is_legal, next_legal
from pastryzoo.envs.core.rng import RNG
from pastryzoo.envs.sweet_mess.model import actions, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import NONE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.rules import bowls
from pastryzoo.envs.sweet_mess.rules.payment import shortfall


@compiled_once
def choose(table: Table, content: Content, style: Style, rng: RNG) -> int:
    first = next_legal(table.legal, 0)
    if count_legal(table.legal) == 1:
        return first
    if first < actions.BOX:
        return actions.SIDE + _chef_side(table, content)
    if actions.LEAVE <= first < actions.JAR:
        # These are half of all decisions, and most need no survey.
        task = table.agenda[table.depth - 1]
        is_storing = first < actions.PAY
        move = plain_store(table, style, task) if is_storing else plain_payment(table, style, task)
        if move != NONE:
            return move
    outlook = new_outlook()
    survey(outlook, table, content, style, table.current_player)
    if table.depth:
        move = _answer(outlook, table, content, style, table.agenda[table.depth - 1], first)
    else:
        move = choose_step(outlook, table, content, style)
    # Plans are estimates, and on an outlandish pack one may not be allowed.
    return move if is_legal(table.legal, move) else first


@compiled
def _chef_side(table: Table, content: Content) -> int:
    """Side B makes more of the favourite, and side A something else of it."""
    favourite, demand = table.players[table.current_player].favourite, 0
    for place in range(parts.MARKET_SIZE):
        named = content.cards[table.market[place]].named
        for basic in range(parts.BASICS):
            demand += named[favourite] - named[basic]
    return parts.SIDE_B if demand > 0 else parts.SIDE_A


@compiled
def _answer(
    outlook: Outlook, table: Table, content: Content, style: Style, task: Task, first: int
) -> int:
    """`first` is the lowest legal action, and so tells what is being asked."""
    player, gain, move = table.players[task.seat], 0.0, first
    if first >= actions.TOQUE:
        return _choose_toque(outlook, table, content, style)
    if first >= actions.FLIP:
        return choose_flip(outlook, table, task)
    if task.kind == tasks.PLACE_RECIPE:
        return _choose_slot(outlook, table, content, style)
    if first >= actions.SLOT:
        gain, move = gains.best_to_advance(outlook, content, player, style)
        move += actions.SLOT
    elif first >= actions.MATCH:
        return choose_group(outlook, table, content, style)
    elif task.kind == tasks.PICK_TO_RESERVE:
        return actions.RECIPE + gains.best_to_reserve(outlook, table, content, style)[1]
    elif first >= actions.RECIPE:
        gain, move = gains.best_recipe(outlook, table, content, style, outlook.pantry, task.count)
        if move == NONE:
            return first
        move += actions.RECIPE
    elif first >= actions.JAR:
        gain, move = gains.best_jar(outlook, table, style)
        move += actions.JAR
    elif first >= actions.PAY:
        return choose_payment(outlook, table, style, task)
    elif first >= actions.LEAVE:
        return choose_store(outlook, table, style, task)
    elif first >= actions.HAND:
        return _choose_source(outlook, table, content, style, task, first)
    elif first >= actions.DISCARD:
        return _choose_discard(outlook, table, content, style)
    else:
        gain = gains.advance_gain(outlook, content, player, style, -1)
    return actions.SKIP if gain < 0 and is_legal(table.legal, actions.SKIP) else move


@compiled
def _choose_source(
    outlook: Outlook, table: Table, content: Content, style: Style, task: Task, first: int
) -> int:
    """A bowl or a display, or the move of the hand that leads to it."""
    is_bowl = task.kind == tasks.TAKE_BOWL or task.kind == tasks.PICK_BOWL
    run, count = (actions.BOWL, parts.BOWLS) if is_bowl else (actions.LEFTOVERS, parts.DISPLAYS)
    if first >= actions.BOWL:
        sources = legal_among(table, run, count)
        return run + gains.best_source(outlook, table, content, style, sources, is_bowl)[1]
    sources = gains.within_reach(table, content, table.players[task.seat], is_bowl)
    source = gains.best_source(outlook, table, content, style, sources, is_bowl)[1]
    for point in range(parts.HAND_POINTS):
        around = bowls.bowls_at(point) if is_bowl else bowls.displays_at(point)
        if around >> source & 1 and is_legal(table.legal, actions.HAND + point):
            return actions.HAND + point
    return first


@compiled
def _choose_slot(outlook: Outlook, table: Table, content: Content, style: Style) -> int:
    player, card, short = table.players[outlook.seat], table.bill.card, NONE
    prize = gains.completion_worth(outlook, content, player, style, card)
    if card == player.reserved:
        short = shortfall(player, content.cards[card], NONE, NONE)
    slots = legal_among(table, actions.SLOT, content.bench_size)
    return actions.SLOT + gains.best_slot(outlook, content, style, slots, prize, short)[1]


@compiled
def _choose_discard(outlook: Outlook, table: Table, content: Content, style: Style) -> int:
    """The tool whose better effect is usually worth least."""
    player, best, least = table.players[outlook.seat], NONE, -NEVER
    for index in range(player.tool_count):
        worth = NEVER
        for side in range(2):
            effect = content.tools[player.tools[index]].effects[side]
            worth = max(worth, outlook.effects[effect.kind] * max(effect.count, 1))
        if worth < least and is_legal(table.legal, actions.DISCARD + index):
            best, least = actions.DISCARD + index, worth
    return best


@compiled
def _choose_toque(outlook: Outlook, table: Table, content: Content, style: Style) -> int:
    best, best_gain = 0, NEVER
    for bonus in range(parts.TOQUE_BONUSES):
        gain = table.toque_golden[bonus] * outlook.effects[tasks.GAIN_GOLDEN]
        reward = content.toque[bonus]
        for index in range(reward.count):
            effect = reward.effects[index]
            gain += max(gains.effect_gain(outlook, table, content, style, effect)[0], 0)
        if gain > best_gain:
            best, best_gain = bonus, gain
    return actions.TOQUE + best

"""A rule-based policy for Sweet Mess. It weighs every choice in points, from cards' features."""

from pastryzoo.agents.sweet_mess.heuristic import lookahead, storing
from pastryzoo.agents.sweet_mess.heuristic.claims import choose_flip
from pastryzoo.agents.sweet_mess.heuristic.lookahead import IMPOSSIBLE
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.heuristic.turn import choose_step
from pastryzoo.agents.sweet_mess.heuristic.worths import Context, fill_context, new_context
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
from pastryzoo.envs.sweet_mess.rules.legality import legal_among
from pastryzoo.envs.sweet_mess.rules.payment import card_shortfall, purse_of


@compiled_once
def choose(table: Table, content: Content, style: Style, rng: RNG) -> int:
    first = next_legal(table.legal, 0)
    if count_legal(table.legal) == 1:
        return first
    if first < actions.BOX:
        return actions.SIDE + _chef_side(table, content)
    if actions.LEAVE <= first < actions.JAR:
        # These are half of all decisions, and most need no context.
        task = table.agenda[table.depth - 1]
        is_storing = first < actions.PAY
        move = (
            storing.obvious_store(table, style, task)
            if is_storing
            else storing.obvious_payment(table, style, task)
        )
        if move != NONE:
            return move
    context = new_context()
    fill_context(context, table, content, style, table.current_player)
    if table.depth:
        move = _choose_for_task(
            context, table, content, style, table.agenda[table.depth - 1], first
        )
    else:
        move = choose_step(context, table, content, style)
    # Plans are estimates, and on an extreme pack one may be illegal.
    return move if is_legal(table.legal, move) else first


@compiled
def _chef_side(table: Table, content: Content) -> int:
    """Side B if the market names the favourite more than the average basic, and otherwise A."""
    favourite, demand = table.players[table.current_player].favourite, 0
    for place in range(parts.MARKET_SIZE):
        named = content.cards[table.market[place]].named
        for basic in range(parts.BASICS):
            demand += named[favourite] - named[basic]
    return parts.SIDE_B if demand > 0 else parts.SIDE_A


@compiled
def _choose_for_task(
    context: Context, table: Table, content: Content, style: Style, task: Task, first: int
) -> int:
    """`first` is the lowest legal action, and so tells what is being asked."""
    player, gain, move = table.players[task.seat], 0.0, first
    if first >= actions.TOQUE:
        return _choose_toque(context, table, content, style)
    if first >= actions.FLIP:
        return choose_flip(context, table, task)
    if task.kind == tasks.PLACE_RECIPE:
        return _choose_slot(context, table, content, style)
    if first >= actions.SLOT:
        gain, move = lookahead.best_to_advance(context, content, player, style)
        move += actions.SLOT
    elif first >= actions.MATCH:
        return storing.choose_group(context, table, content, style)
    elif task.kind == tasks.PICK_TO_RESERVE:
        return actions.RECIPE + lookahead.best_to_reserve(context, table, content, style)[1]
    elif first >= actions.RECIPE:
        gain, move = lookahead.best_recipe(
            context, table, content, style, context.stored, task.count
        )
        if move == NONE:
            return first
        move += actions.RECIPE
    elif first >= actions.JAR:
        gain, move = lookahead.best_jar(context, table, style)
        move += actions.JAR
    elif first >= actions.PAY:
        return storing.choose_payment(context, table, style, task)
    elif first >= actions.LEAVE:
        return storing.choose_store(context, table, style, task)
    elif first >= actions.HAND:
        return _choose_source(context, table, content, style, task, first)
    elif first >= actions.DISCARD:
        return _choose_discard(context, table, content, style)
    else:
        gain = lookahead.advance_gain(context, content, player, style, -1)
    return actions.SKIP if gain < 0 and is_legal(table.legal, actions.SKIP) else move


@compiled
def _choose_source(
    context: Context, table: Table, content: Content, style: Style, task: Task, first: int
) -> int:
    """A bowl or a display, or the move of the hand that leads to it."""
    is_bowl = task.kind == tasks.TAKE_BOWL or task.kind == tasks.PICK_BOWL
    run, count = (actions.BOWL, parts.BOWLS) if is_bowl else (actions.LEFTOVERS, parts.DISPLAYS)
    if first >= actions.BOWL:
        sources = legal_among(table, run, count)
        return run + lookahead.best_source(context, table, content, style, sources, is_bowl)[1]
    sources = lookahead.within_reach(table, content, table.players[task.seat], is_bowl)
    source = lookahead.best_source(context, table, content, style, sources, is_bowl)[1]
    for point in range(parts.HAND_POINTS):
        around = bowls.bowls_at(point) if is_bowl else bowls.displays_at(point)
        if around >> source & 1 and is_legal(table.legal, actions.HAND + point):
            return actions.HAND + point
    return first


@compiled
def _choose_slot(context: Context, table: Table, content: Content, style: Style) -> int:
    player, card, short = table.players[context.seat], table.bill.card, NONE
    prize = lookahead.completion_worth(context, content, player, style, card)
    if card == player.reserved:
        short = card_shortfall(purse_of(player), content.cards[card])
    slots = legal_among(table, actions.SLOT, content.bench_size)
    return actions.SLOT + lookahead.best_slot(context, content, style, slots, prize, short)[1]


@compiled
def _choose_discard(context: Context, table: Table, content: Content, style: Style) -> int:
    """The tool whose better effect is usually worth least."""
    player, best, least = table.players[context.seat], NONE, -IMPOSSIBLE
    for index in range(player.tool_count):
        worth = IMPOSSIBLE
        for side in range(2):
            effect = content.tools[player.tools[index]].effects[side]
            worth = max(worth, context.effects[effect.kind] * max(effect.count, 1))
        if worth < least and is_legal(table.legal, actions.DISCARD + index):
            best, least = actions.DISCARD + index, worth
    return best


@compiled
def _choose_toque(context: Context, table: Table, content: Content, style: Style) -> int:
    best, best_gain = 0, IMPOSSIBLE
    for bonus in range(parts.TOQUE_BONUSES):
        gain = table.toque_golden[bonus] * context.effects[tasks.GAIN_GOLDEN]
        reward = content.toque[bonus]
        for index in range(reward.count):
            effect = reward.effects[index]
            gain += max(lookahead.effect_gain(context, table, content, style, effect)[0], 0)
        if gain > best_gain:
            best, best_gain = bonus, gain
    return actions.TOQUE + best

"""The choices of a turn while the agenda is empty: boxes, tools, golden tokens and reserving."""

from pastryzoo.agents.sweet_mess.estimates import capped_purse, tokens_short
from pastryzoo.agents.sweet_mess.heuristic import lookahead
from pastryzoo.agents.sweet_mess.heuristic.claims import choose_claim
from pastryzoo.agents.sweet_mess.heuristic.lookahead import IMPOSSIBLE
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.heuristic.worths import FINAL_WORTH, Context
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_floats
from pastryzoo.envs.core.legal import is_legal, next_legal
from pastryzoo.envs.sweet_mess.model import actions, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import BOX_ACTIONS, NONE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import BEFORE_ACTION, CLAIMING, Player, Table


@compiled
def _bias(context: Context, style: Style, kind: int) -> float:
    """What a style adds to the gain of a box's action."""
    bias = 0.0
    if kind == tasks.TAKE_BOWL:
        bias = style.take_bowl
    elif kind == tasks.TAKE_LEFTOVERS:
        bias = style.take_leftovers
    elif kind == tasks.DRAW_TOOLS:
        bias = style.take_tool
    elif kind == tasks.PREPARE:
        bias = style.take_prepare
    return bias * context.future


@compiled
def _golden_cost(context: Context, player: Player) -> float:
    """Only one can be spent in a turn, so those beyond the turns left are worth little."""
    return context.effects[tasks.GAIN_GOLDEN] if player.golden <= context.turns else FINAL_WORTH


@compiled
def _tool_cost(context: Context, player: Player, style: Style) -> float:
    if player.tool_count + player.waiting_count > parts.MOST_TOOLS_KEPT:
        return 0.0
    cost = context.effects[tasks.DRAW_TOOLS]
    if player.tool_count == 1 and player.waiting_count == 0 and context.turns >= 2:
        # It is the only tool that could pay for reserving.
        cost += style.last_tool * context.future
    return cost


@compiled
def _can_pay_any(context: Context, player: Player, stored: int) -> bool:
    purse = capped_purse(player, stored, context.jars, True)
    for place in range(parts.MARKET_SIZE):
        if context.targets >> place & 1 and tokens_short(purse, context.costs[place]) == 0:
            return True
    return False


@compiled
def _choose_box(context: Context, table: Table, content: Content, style: Style) -> int:
    """Each action is weighed with the one that a golden token could add."""
    player = table.players[context.seat]
    gains, follow_ups, weighed = scratch_floats(BOX_ACTIONS), scratch_floats(BOX_ACTIONS), 0
    golden_cost = _golden_cost(context, player)
    best, best_gain = next_legal(table.legal, actions.BOX), IMPOSSIBLE
    for box in range(parts.BOXES):
        if box == player.marker:
            continue
        second = content.box_actions[content.boxes[box, 1]]
        for half in range(2):
            action = content.boxes[box, half]
            if weighed >> action & 1 and second.kind != tasks.PREPARE:
                continue
            weighed |= 1 << action
            effect = content.box_actions[action]
            gain, stored = lookahead.effect_gain(context, table, content, style, effect)
            gains[action] = gain + _bias(context, style, effect.kind)
            if half == 0 and second.kind == tasks.PREPARE:
                # The ingredients may be just what a recipe lacks. The marker must then move on.
                follow_up = -style.blocking * _can_pay_any(context, player, stored)
                if player.golden:
                    gain = lookahead.best_recipe(
                        context, table, content, style, stored, second.count
                    )[0]
                    gain += _bias(context, style, second.kind) - golden_cost
                    follow_up = max(follow_up, gain)
                follow_ups[action] = follow_up
        for half in range(2):
            action, other = content.boxes[box, half], content.boxes[box, 1 - half]
            gain = gains[action]
            if half == 0 and second.kind == tasks.PREPARE:
                gain += follow_ups[action]
            elif player.golden:
                gain += max(gains[other] - golden_cost, 0)
            move = actions.BOX + box * BOX_ACTIONS + action
            if gain > best_gain and is_legal(table.legal, move):
                best, best_gain = move, gain
    return best


@compiled
def _best_tool(context: Context, table: Table, content: Content, style: Style) -> tuple[float, int]:
    player, best, best_gain = table.players[context.seat], NONE, IMPOSSIBLE
    for option in range(2 * player.tool_count):
        if is_legal(table.legal, actions.TOOL + option):
            effect = content.tools[player.tools[option // 2]].effects[option % 2]
            gain = lookahead.effect_gain(context, table, content, style, effect)[0]
            if gain > best_gain:
                best, best_gain = actions.TOOL + option, gain
    return best_gain, best


@compiled
def choose_step(context: Context, table: Table, content: Content, style: Style) -> int:
    player, legal = table.players[context.seat], table.legal
    if table.step == CLAIMING and next_legal(legal, actions.CLAIM) != NONE:
        claim = choose_claim(context, table, content, style)
        if claim != NONE:
            return claim
    if is_legal(legal, actions.SPEND_GOLDEN):
        effect = content.box_actions[table.second_action]
        gain = lookahead.effect_gain(context, table, content, style, effect)[0]
        if gain + _bias(context, style, effect.kind) > _golden_cost(context, player):
            return actions.SPEND_GOLDEN
    if is_legal(legal, actions.PREPARE_RESERVED):
        return actions.PREPARE_RESERVED

    gain, move = _best_tool(context, table, content, style)
    cost = _tool_cost(context, player, style)
    if is_legal(legal, actions.RESERVE):
        reserving = lookahead.best_to_reserve(context, table, content, style)[0]
        if reserving > min(cost, context.effects[tasks.DRAW_TOOLS]) and reserving > gain:
            return actions.RESERVE
    if move != NONE and gain > cost:
        return move
    if table.step == BEFORE_ACTION:
        return _choose_box(context, table, content, style)
    return actions.END_TURN if table.step == CLAIMING else actions.ADVANCE

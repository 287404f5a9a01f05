"""The search's evaluation function: each side's expected final score, between two turns.

Each weight is the points that a feature adds with 1, 4 and 12 turns left. The weights are a
least-squares fit to the final scores of 13,000 games among heuristics, on the house pack.
"""

from pastryzoo.agents.sweet_mess.estimates import Purse, capped_purse, tokens_short
from pastryzoo.agents.sweet_mess.heuristic import worths
from pastryzoo.agents.sweet_mess.heuristic.claims import planned_worth
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.heuristic.worths import Context
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.records import Row
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model.components import ICONS, MARKET_SIZE, NONE, SUPER
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Table
from pastryzoo.envs.sweet_mess.model.tallies import total
from pastryzoo.envs.sweet_mess.rules import awards

_HAS_MOVED = (-0.2, -4.1, -10.6)
_IS_TO_MOVE = (1.5, 2.3, 1.6)
_ON_THE_PREPARE_BOX = (-4.1, -0.3, -5.2)
_TOKEN = (0.9, 1.3, 1.7)
_SUPER = (0.8, 1.3, 2.0)
_JAR = (1.9, 6.4, 11.8)
_TOOL = (1.5, 3.3, 6.4)
_GOLDEN = (0.0, 0.9, 2.3)
_FIRST_GOLDEN = (1.7, 2.8, 0.7)
_AWARD_HELD = (-1.7, -4.7, -0.4)
"""It leaves one place fewer on the shelves."""
_PLANNED_POINT = (0.8, 0.5, 1.4)
_BONUS_POINT = (0.3, 0.3, 1.2)
_NEAREST_RECIPE = (-0.1, 0.2, 0.2)
_RESERVED_RECIPE = (0.4, 0.3, 0.2)
_DISCOUNT = 0.65


@compiled
def _weight(worth: tuple[float, float, float], turns: float) -> float:
    last, few, many = worth
    share_of_few, share_of_many = min(max(turns - 1, 0) / 3, 1), min(max(turns - 4, 0) / 8, 1)
    return last * min(turns, 1) + (few - last) * share_of_few + (many - few) * share_of_many


@compiled
def _nearness(context: Context, purse: Purse, target: int) -> float:
    """A recipe's cost in tokens, discounted for each token lacking."""
    if not context.targets >> target & 1:
        return 0.0
    return context.costs[target].total * _DISCOUNT ** tokens_short(purse, context.costs[target])


@compiled
def _points_to_come(table: Table, content: Content, style: Style, seat: int) -> float:
    player, context = table.players[seat], worths.new_context()
    worths.fill_context(context, table, content, style, seat)
    turns = context.turns + (seat == table.active)
    purse, nearest, bonuses = capped_purse(player, context.stored, context.jars, True), 0.0, 0.0
    for place in range(MARKET_SIZE):
        nearest = max(nearest, _nearness(context, purse, place))
    for slot in range(content.bench_size):
        card = player.bench[slot]
        if card != NONE and card != player.reserved and slot < context.advances:
            bonuses += worths.usual_worth(context, content.cards[card].reward)
    is_blocked = content.box_actions[content.boxes[player.marker, 1]].kind == tasks.PREPARE
    return (
        _weight(_HAS_MOVED, turns) * (seat < table.active)
        + _weight(_IS_TO_MOVE, turns) * (seat == table.active)
        + _weight(_ON_THE_PREPARE_BOX, turns) * is_blocked
        + _weight(_TOKEN, turns) * total(context.stored)
        + _weight(_SUPER, turns) * player.storage.totals[SUPER]
        + _weight(_JAR, turns) * total(context.jars)
        + _weight(_TOOL, turns) * (player.tool_count + player.waiting_count)
        + _weight(_GOLDEN, turns) * player.golden
        + _weight(_FIRST_GOLDEN, turns) * (player.golden > 0)
        + _weight(_AWARD_HELD, turns) * awards.awards_held(player)
        + _weight(_PLANNED_POINT, turns) * planned_worth(context, content, player, style, NONE)
        + _weight(_BONUS_POINT, turns) * bonuses
        + _weight(_NEAREST_RECIPE, turns) * nearest
        + _weight(_RESERVED_RECIPE, turns) * _nearness(context, purse, worths.RESERVED)
    )


@compiled_once
def evaluate(table: Table, content: Content, style: Style, points: Row[float]) -> None:
    for side in range(content.num_sides):
        points[side] = awards.score(table, content, side)
        if side < table.num_players:
            points[side] += _points_to_come(table, content, style, side)
        else:
            # The robot has no storage, bench or tools.
            points[side] += style.keep * (
                worths.icons_in_hand(content, table.players[side]) >> 8 * ICONS
            )

"""The score that each side can expect to end with, judged between two turns.

A worth is the points that a thing adds with 1, 4 and 12 turns left. The worths are a
least-squares fit to the final scores of 13,000 games among heuristics, on the house pack.
"""

from pastryzoo.agents.sweet_mess.heuristic.claims import planned_worth
from pastryzoo.agents.sweet_mess.heuristic.outlook import (
    RESERVED,
    Outlook,
    awards_held,
    icons_in_hand,
    new_outlook,
    survey,
    tokens_short,
    usual_worth,
)
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.legal import count_bits
from pastryzoo.envs.core.records import Row
from pastryzoo.envs.sweet_mess.model import tasks
from pastryzoo.envs.sweet_mess.model.components import ICONS, MARKET_SIZE, NONE, SUPER
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Player, Table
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
_FADE = 0.65


@compiled
def _with_turns(worth: tuple[float, float, float], turns: float) -> float:
    last, few, many = worth
    share_of_few, share_of_many = min(max(turns - 1, 0) / 3, 1), min(max(turns - 4, 0) / 8, 1)
    return last * min(turns, 1) + (few - last) * share_of_few + (many - few) * share_of_many


@compiled
def _nearness(outlook: Outlook, player: Player, target: int) -> float:
    """A recipe's size, faded for each token short."""
    if not outlook.targets >> target & 1:
        return 0.0
    short = tokens_short(outlook, player, outlook.pantry, target)
    return outlook.costs[target].total * _FADE**short


@compiled
def _points_to_come(table: Table, content: Content, style: Style, seat: int) -> float:
    player, outlook = table.players[seat], new_outlook()
    survey(outlook, table, content, style, seat)
    turns = outlook.turns + (seat == table.active)
    nearest, bonuses = 0.0, 0.0
    for place in range(MARKET_SIZE):
        nearest = max(nearest, _nearness(outlook, player, place))
    for slot in range(content.bench_size):
        card = player.bench[slot]
        if card != NONE and card != player.reserved and slot < outlook.advances:
            bonuses += usual_worth(outlook, content.cards[card].reward)
    is_blocked = content.box_actions[content.boxes[player.marker, 1]].kind == tasks.PREPARE
    return (
        _with_turns(_HAS_MOVED, turns) * (seat < table.active)
        + _with_turns(_IS_TO_MOVE, turns) * (seat == table.active)
        + _with_turns(_ON_THE_PREPARE_BOX, turns) * is_blocked
        + _with_turns(_TOKEN, turns) * count_bits(outlook.pantry)
        + _with_turns(_SUPER, turns) * player.storage.totals[SUPER]
        + _with_turns(_JAR, turns) * count_bits(outlook.jars)
        + _with_turns(_TOOL, turns) * (player.tool_count + player.waiting_count)
        + _with_turns(_GOLDEN, turns) * player.golden
        + _with_turns(_FIRST_GOLDEN, turns) * (player.golden > 0)
        + _with_turns(_AWARD_HELD, turns) * awards_held(player)
        + _with_turns(_PLANNED_POINT, turns) * planned_worth(outlook, content, player, style, NONE)
        + _with_turns(_BONUS_POINT, turns) * bonuses
        + _with_turns(_NEAREST_RECIPE, turns) * nearest
        + _with_turns(_RESERVED_RECIPE, turns) * _nearness(outlook, player, RESERVED)
    )


@compiled_once
def evaluate(table: Table, content: Content, style: Style, points: Row[float]) -> None:
    for side in range(content.num_sides):
        points[side] = awards.score(table, content, side)
        if side < table.num_players:
            points[side] += _points_to_come(table, content, style, side)
        else:
            # The robot has no kitchen.
            points[side] += style.keep * (icons_in_hand(content, table.players[side]) >> 8 * ICONS)

"""Sweet Mess's chance, and the inputs of its value network, for luck correction.

Cards are described by what they are worth to the heuristic, so the inputs suit any pack.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pastryzoo.agents.luck import LuckModel, Sampler, reshuffle
from pastryzoo.agents.sweet_mess.estimates import capped_purse, tokens_short
from pastryzoo.agents.sweet_mess.heuristic import lookahead, worths
from pastryzoo.agents.sweet_mess.heuristic.claims import planned_worth
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.heuristic.worths import Context
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import overlay
from pastryzoo.envs.core.records import Record, Records, Row, float32, nested
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import state, tasks
from pastryzoo.envs.sweet_mess.model.components import ICONS, LEVELS, NONE, SUPER
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Player, Table
from pastryzoo.envs.sweet_mess.model.tallies import total
from pastryzoo.envs.sweet_mess.rules import awards, market


@compiled
def redraw(table: Table, content: Content, sampler: Sampler) -> None:
    """The order of the bench benefits counts as settled by the deal."""
    for level in range(LEVELS):
        unseen = table.decks[level][table.buried[level] :]
        reshuffle(sampler, unseen, table.deck_size[level] - table.buried[level])
    reshuffle(sampler, table.tool_deck[0:], table.tool_deck_size)
    reshuffle(sampler, table.bot_deck[0:], table.bot_deck_size)


def draws(tables: Records) -> NDArray[Any]:
    """The cards taken so far, up to a constant, with a shuffle counted as more than any deck."""
    left = (tables["deck_size"] - tables["buried"]).sum(axis=1, dtype=np.int64)
    left += tables["tool_deck_size"].astype(np.int64) + tables["bot_deck_size"]
    shuffles = tables["tool_shuffles"].astype(np.int64) + tables["bot_shuffles"]
    return 1000 * shuffles - left  # type: ignore[no-any-return]


_KINDS = tasks.FIRST_STEP_KIND
_SHORTFALLS = 4
_PLANS = 4


class _Shared(Record):
    players: Row[float] = float32(MAX_SEATS)
    round: float = float32()
    rounds_left: Row[float] = float32(4)
    ending: Row[float] = float32(2)
    step: Row[float] = float32(state.CLAIMING + 1)
    in_bowls: float = float32()
    full_bowls: Row[float] = float32(2)
    supers: float = float32()
    leftovers: float = float32()
    toque_golden: float = float32()


class _Side(Record):
    points: float = float32()
    lead: float = float32()
    is_active: float = float32()
    has_played: float = float32()
    wait: float = float32()
    turns: Row[float] = float32(3)
    robot: Row[float] = float32(4)

    awards: Row[float] = float32(parts.SHELVES)
    ends_game: Row[float] = float32(2)
    icons: Row[float] = float32(3)
    """Face up or on the bench: in all, of the commonest type, and face up."""
    planned: float = float32()
    next_icon: Row[float] = float32(2)
    """What one more icon would add: of the best type, and on average."""
    can_claim: float = float32()
    bench: Row[float] = float32(parts.BENCH_SLOTS)
    bonuses: Row[float] = float32(2)
    reserved: Row[float] = float32(5)

    tokens: Row[float] = float32(2)
    supers: float = float32()
    jars: float = float32()
    golden: Row[float] = float32(3)
    marker: Row[float] = float32(parts.BOXES)
    is_side_b: float = float32()
    tools: Row[float] = float32(2)
    tool_kinds: Row[float] = float32(_KINDS)
    tool_gains: Row[float] = float32(3)
    """Of the best tool, of all, and of the best that fetches tokens, with the recipe it allows."""
    pending: Row[float] = float32(_KINDS)

    storage_worth: float = float32()
    best_by_shortfall: Row[float] = float32(_SHORTFALLS)
    count_by_shortfall: Row[float] = float32(_SHORTFALLS)
    nearest: Row[float] = float32(LEVELS + 2)
    """The best discounted worth of each level, of the right-most places, and of a reservation."""
    plans: Row[float] = float32(_PLANS + 3)
    """The gains of preparing now, after a bowl, after a display, and after a tool; of preparing
    only one; and of the bowl and the display themselves."""


class Inputs(Record):
    shared: _Shared = nested(_Shared)
    sides: Row[_Side] = nested(_Side, MAX_SEATS)


_as_inputs = overlay(Inputs)


@compiled
def describe(table: Table, content: Content, style: Style, out: Any) -> None:
    inputs, mean = _as_inputs(out), 0.0
    for number in range(content.num_sides):
        side, player = inputs.sides[number], table.players[number]
        side.points = awards.score(table, content, number)
        _describe_icons(table, content, player, side)
        if number < table.num_players:
            context = worths.new_context()
            worths.fill_context(context, table, content, style, number)
            _describe_holdings(context, table, content, style, side)
            _describe_market(context, table, content, style, side)
            _describe_plans(context, table, content, style, side)
            if number == table.active:
                _describe_board(table, context.turns, inputs.shared)
        else:
            side.robot[0], side.robot[1] = 1, table.robot_stock / 6
            side.robot[2], side.robot[3] = content.robot_discount / 2, content.robot_bonus / 2
        mean += side.points / content.num_sides
    for number in range(content.num_sides):
        inputs.sides[number].lead = (inputs.sides[number].points - mean) / 6


@compiled
def _describe_board(table: Table, rounds_left: float, shared: _Shared) -> None:
    shared.players[table.num_players - 1] = 1
    shared.round = min(table.round, 25) / 6 - 1
    for index in range(4):
        shared.rounds_left[index] = min(rounds_left / (2 << index), 1)
    shared.ending[0], shared.ending[1] = table.last_round > 0, table.last_round == table.round
    shared.step[min(table.step, state.CLAIMING)] = 1
    for bowl in range(parts.BOWLS):
        shared.in_bowls += (table.bowl_size[bowl] - 2) / 10
        shared.full_bowls[0] += (table.bowl_size[bowl] == 3) / 3
        shared.full_bowls[1] += (table.bowl_size[bowl] == 4) / 3
        shared.supers += table.bowls[bowl, SUPER] / 2
    for space in range(parts.SPACES):
        shared.leftovers += (table.leftovers[space] != NONE) / 5
    for bonus in range(parts.TOQUE_BONUSES):
        shared.toque_golden += table.toque_golden[bonus] / 4


@compiled
def _describe_icons(table: Table, content: Content, player: Player, side: _Side) -> None:
    for shelf in range(parts.SHELVES):
        side.awards[shelf] = awards.awards_on(player, shelf)
    for index in range(2):
        side.ends_game[index] = awards.awards_held(player) >= parts.AWARDS_TO_END - index
    tally = worths.icons_in_hand(content, player)
    side.icons[0] = (tally >> 8 * ICONS) / 2
    for icon in range(ICONS):
        side.icons[1] = max(side.icons[1], (tally >> 8 * icon & 0xFF) / 2)
        side.icons[2] += awards.half_icons(player, icon) / 8
    side.can_claim = awards.claimable(table, content, player) > 0


@compiled
def _describe_holdings(
    context: Context, table: Table, content: Content, style: Style, side: _Side
) -> None:
    seat, player = context.seat, table.players[context.seat]
    side.is_active, side.has_played = seat == table.active, seat < table.active
    side.wait = (seat - table.active + table.num_players) % table.num_players / 2
    for index in range(3):
        side.turns[index] = min(context.advances / (1 + index), 1)
    planned = planned_worth(context, content, player, style, NONE)
    side.planned = planned / 8
    for icon in range(ICONS):
        # The first icon sets are those of one icon.
        gain = (planned_worth(context, content, player, style, icon) - planned) / 4
        side.next_icon[0] = max(side.next_icon[0], gain)
        side.next_icon[1] += gain / ICONS
    for slot in range(content.bench_size):
        card = player.bench[slot]
        if card != NONE and card == player.reserved:
            side.reserved[0], side.reserved[1] = 1, slot / 2
        elif card != NONE:
            recipe = content.cards[card]
            side.bench[slot] = worths.ICON_TALLIES[recipe.icon_set] >> 8 * ICONS
            side.bonuses[int(slot > 0)] += worths.usual_worth(context, recipe.reward) / 2
    tokens = total(context.stored)
    side.tokens[0], side.tokens[1] = tokens / 3 - 1, max(tokens - 7, 0) / 2
    side.supers, side.jars = player.storage.totals[SUPER], total(context.jars) / 2
    side.golden[0], side.golden[1] = player.golden > 0, player.golden > 1
    side.golden[2] = player.golden / 3
    side.marker[player.marker], side.is_side_b = 1, player.chef_side == parts.SIDE_B
    side.tools[0], side.tools[1] = player.tool_count / 2, player.waiting_count
    for depth in range(table.depth):
        task = table.agenda[depth]
        if task.seat == seat and task.kind < _KINDS:
            side.pending[task.kind] += max(task.count, 1)


@compiled
def _describe_market(
    context: Context, table: Table, content: Content, style: Style, side: _Side
) -> None:
    player = table.players[context.seat]
    side.storage_worth = worths.storage_worth(context, player, style, context.stored, 0) / 6 - 1
    purse = capped_purse(player, context.stored, context.jars, True)
    for target in range(worths.RESERVED + 1):
        if not context.targets >> target & 1:
            continue
        recipe = content.cards[context.cards[target]]
        short, worth = tokens_short(purse, context.costs[target]), context.net_worth[target] / 5
        if target == worths.RESERVED:
            side.reserved[2], side.reserved[3] = recipe.points / 6, short / 2
            side.reserved[4] = worth * (short == 0)
            continue
        for most in range(short, _SHORTFALLS):
            side.best_by_shortfall[most] = max(side.best_by_shortfall[most], worth)
            side.count_by_shortfall[most] += 1 / (2 + most)
        near = 2 * worth / (1 + short)
        side.nearest[recipe.level] = max(side.nearest[recipe.level], near)
        if market.gives_golden(target):
            side.nearest[LEVELS] = max(side.nearest[LEVELS], near)
        side.nearest[LEVELS + 1] = max(side.nearest[LEVELS + 1], worth - short / 8)


@compiled
def _describe_plans(
    context: Context, table: Table, content: Content, style: Style, side: _Side
) -> None:
    player, fetched = table.players[context.seat], context.stored
    for tool in range(content.tool_count):
        place = table.tool_place[tool] - context.seat
        if place != state.IN_HAND and place != state.WAITING:
            continue
        best = 0.0
        for index in range(2):
            effect = content.tools[tool].effects[index]
            side.tool_kinds[effect.kind] += max(effect.count, 1) / (1 + (effect.kind <= tasks.SWAP))
            gain, stored = lookahead.effect_gain(context, table, content, style, effect)
            best = max(best, gain / 3)
            if stored != context.stored and gain / 3 > side.tool_gains[2]:
                side.tool_gains[2], fetched = gain / 3, stored
        side.tool_gains[0] = max(side.tool_gains[0], best)
        side.tool_gains[1] += best
    for plan in range(_PLANS + 1):
        stored = fetched if plan == 3 else context.stored
        if plan == 1 or plan == 2:
            sources = lookahead.within_reach(table, content, player, plan == 1)
            gain, _, stored = lookahead.best_source(
                context, table, content, style, sources, plan == 1
            )
            side.plans[_PLANS + plan] = max(gain, 0) / 3
        elif plan == 3 and stored == context.stored:
            continue
        count = 1 if plan == _PLANS else 2
        gain = lookahead.best_recipe(context, table, content, style, stored, count)[0]
        side.plans[plan] = max(gain, 0) / 5


MODEL = LuckModel(
    redraw=redraw,
    draws=draws,
    describe=describe,
    inputs=Inputs,
    network=Path(__file__).with_suffix(".safetensors"),
)

"""Which actions are legal. A step is offered only if what it begins can be finished."""

import numpy as np

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.legal import allow, allow_set, count_legal, forbid_all, next_legal
from pastryzoo.envs.sweet_mess.model import actions, state, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import NONE, SUPER
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Player, Table
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.rules import awards, bowls, payment, storage
from pastryzoo.envs.sweet_mess.rules.bench import empty_slots, slots_to_advance
from pastryzoo.envs.sweet_mess.rules.market import affordable_recipes, recipes_on_offer
from pastryzoo.envs.sweet_mess.rules.supplies import golden_within_reach, tools_to_draw


@compiled_once
def offer_actions(table: Table, content: Content) -> None:
    forbid_all(table.legal)
    if table.depth:
        task = table.agenda[table.depth - 1]
        table.current_player = task.seat
        _offer_task(table, content, task)
    elif table.step == state.OVER:
        table.current_player = NOBODY
    else:
        table.current_player = table.active
        _offer_turn(table, content, table.players[table.active])


@compiled
def legal_among(table: Table, first: int, count: int) -> int:
    """The set of the legal ones among `count` actions from `first`, by their offsets."""
    word, shift = first >> 6, np.uint64(first & 63)
    bits = table.legal[word] >> shift
    if word + 1 < len(table.legal):
        bits |= table.legal[word + 1] << np.uint64(1) << np.uint64(63) - shift
    return np.int64(bits) & (1 << count) - 1  # type: ignore[return-value]


@compiled
def forced_action(table: Table) -> int:
    """An action that is forced for public reasons alone, or NONE."""
    if table.current_player == NOBODY:
        return NONE
    player = table.players[table.current_player]
    if table.depth == 0:
        # Moving for a player with tools would show that none can be played. A turn's first
        # decision is always asked for.
        if player.tool_count or table.step == state.BEFORE_ACTION:
            return NONE
    else:
        task = table.agenda[table.depth - 1]
        if task.kind == tasks.PAY:
            option = payment.unavoidable_option(player, table.bill)
            if option != NONE:
                return actions.PAY + option
        elif task.kind == tasks.FLIP_RECIPES:
            icon_set = awards.unavoidable_flip(player, task)
            if icon_set != NONE:
                return actions.FLIP + icon_set
    return next_legal(table.legal, 0) if count_legal(table.legal) == 1 else NONE


@compiled
def can_resolve(table: Table, content: Content, seat: int, effect: Task) -> bool:
    """Whether a tool's effect can be resolved in full."""
    player, kind = table.players[seat], effect.kind
    if kind == tasks.GAIN or kind == tasks.SWAP:
        return storage.finishable(player.storage, table.supply, effect, effect.count, True) != 0
    if kind == tasks.GAIN_GOLDEN:
        return golden_within_reach(table, seat) >= effect.count
    if kind == tasks.DRAW_TOOLS:
        return tools_to_draw(table, content) >= effect.count
    if kind == tasks.JAR:
        return payment.jar_choices(player, table.jars) != 0
    if kind == tasks.TAKE_BOWL:
        if content.has_hands:
            return bowls.hand_moves(table, player, True) != 0
        return bowls.bowls_to_pick(table, player) != 0
    if kind == tasks.ADVANCE_ONE or kind == tasks.ADVANCE_ALL:
        return slots_to_advance(content, player) != 0
    if kind == tasks.PREPARE:
        return (
            empty_slots(content, player) != 0
            and affordable_recipes(table, content, player, True) != 0
        )
    return True


@compiled
def can_reserve(table: Table, content: Content, player: Player) -> bool:
    """Whether the player could reserve, given a tool to discard."""
    return (
        player.reserved == NONE
        and empty_slots(content, player) != 0
        and recipes_on_offer(table, content) != 0
    )


@compiled
def _can_take(table: Table, content: Content, box_action: int) -> bool:
    effect = content.box_actions[box_action]
    return effect.kind == tasks.ADVANCE_ALL or can_resolve(table, content, table.active, effect)


@compiled
def _offer_turn(table: Table, content: Content, player: Player) -> None:
    legal = table.legal
    # Two identical tools are both offered. Or playing the second would show that they differ.
    for index in range(player.tool_count):
        for side in range(2):
            effect = content.tools[player.tools[index]].effects[side]
            if can_resolve(table, content, table.active, effect):
                allow(legal, actions.TOOL + 2 * index + side)
    if table.step == state.BEFORE_ACTION:
        for box in range(parts.BOXES):
            for half in range(2):
                if box != player.marker and _can_take(table, content, content.boxes[box, half]):
                    allow(legal, actions.BOX + box * parts.BOX_ACTIONS + content.boxes[box, half])
        return
    if table.step == state.CLAIMING:
        allow(legal, actions.END_TURN)
        allow_set(legal, actions.CLAIM, awards.claimable(table, content, player))
        return
    allow(legal, actions.ADVANCE)
    if (
        table.step == state.BEFORE_SECOND_ACTION
        and player.golden
        and _can_take(table, content, table.second_action)
    ):
        allow(legal, actions.SPEND_GOLDEN)
    if table.step <= state.BEFORE_RESERVING:
        if player.tool_count and can_reserve(table, content, player):
            allow(legal, actions.RESERVE)
        if player.reserved != NONE and payment.can_afford(player, content.cards[player.reserved]):
            allow(legal, actions.PREPARE_RESERVED)


@compiled
def _offer_task(table: Table, content: Content, task: Task) -> None:
    player, kind = table.players[task.seat], task.kind
    if kind == tasks.EMPTY_DISPLAY:
        _offer_leftovers(table, player, task)
    else:
        first, options = _options_for(table, content, player, task)
        allow_set(table.legal, first, options)
    if kind == tasks.PAY:
        if payment.is_settled(player, table.bill):
            allow(table.legal, actions.DONE)
    elif not task.is_binding and kind != tasks.SWAP_IN:
        is_taking = kind == tasks.EMPTY_BOWL or kind == tasks.EMPTY_DISPLAY
        allow(table.legal, actions.DONE if is_taking else actions.SKIP)


@compiled
def _options_for(table: Table, content: Content, player: Player, task: Task) -> tuple[int, int]:
    """The first action of the range that answers a task, and the set of legal offsets from it."""
    kind, held = task.kind, player.storage
    if kind == tasks.EMPTY_BOWL:
        return actions.STORE, storage.storable(held) & storage.anywhere(
            storage.present(table.bowls[task.details[0]])
        )
    if kind == tasks.GAIN or kind == tasks.SWAP or kind == tasks.SWAP_IN:
        options = storage.finishable(
            held, table.supply, task, task.count if task.is_binding else 1, False
        )
        return actions.PAY if kind == tasks.SWAP else actions.STORE, options
    if content.has_hands and (kind == tasks.TAKE_BOWL or kind == tasks.TAKE_LEFTOVERS):
        return actions.HAND, bowls.hand_moves(table, player, kind == tasks.TAKE_BOWL)
    if kind == tasks.TAKE_BOWL or kind == tasks.PICK_BOWL:
        within_reach = bowls.bowls_at(player.hand_point) if content.has_hands else -1
        return actions.BOWL, bowls.bowls_to_pick(table, player) & within_reach
    if kind == tasks.TAKE_LEFTOVERS:
        return actions.LEFTOVERS, (1 << parts.DISPLAYS) - 1
    if kind == tasks.PICK_DISPLAY:
        return actions.LEFTOVERS, bowls.displays_at(player.hand_point)
    if kind == tasks.JAR:
        return actions.JAR, payment.jar_choices(player, table.jars)
    if kind == tasks.PAY_FOR_JAR:
        return actions.PAY, storage.payable(held) & storage.anywhere(
            1 << task.details[0] | 1 << SUPER
        )
    if kind == tasks.ADVANCE_ONE:
        return actions.SLOT, slots_to_advance(content, player)
    if kind == tasks.ADVANCE_ALL:
        return actions.ADVANCE, int(task.is_binding or slots_to_advance(content, player) != 0)
    if kind == tasks.PREPARE:
        has_room = empty_slots(content, player) != 0
        return actions.RECIPE, affordable_recipes(table, content, player, False) if has_room else 0
    if kind == tasks.PICK_TO_RESERVE:
        return actions.RECIPE, recipes_on_offer(table, content)
    if kind == tasks.NAME_GROUP:
        return actions.MATCH, payment.group_types(
            player, content.cards[table.bill.card], table.bill
        )
    if kind == tasks.PAY:
        return actions.PAY, payment.pay_options(player, table.bill)
    if kind == tasks.PLACE_RECIPE:
        return actions.SLOT, empty_slots(content, player)
    if kind == tasks.DISCARD_TOOL or kind == tasks.DISCARD_TO_RESERVE:
        return actions.DISCARD, (1 << player.tool_count) - 1
    if kind == tasks.FLIP_RECIPES:
        return actions.FLIP, awards.flip_options(player, task)
    if kind == tasks.TOQUE:
        return actions.TOQUE, (1 << parts.TOQUE_BONUSES) - 1
    return actions.SIDE, 1 << parts.SIDE_A | 1 << parts.SIDE_B


@compiled
def _offer_leftovers(table: Table, player: Player, task: Task) -> None:
    """A token comes from the first space that has it. `leave` passes over that space."""
    display, spaces_left, options = (
        task.details[0],
        task.details[1],
        storage.storable(player.storage),
    )
    tokens = 0
    for space in range(parts.DISPLAY_SPACES):
        token = table.leftovers[display * parts.DISPLAY_SPACES + space]
        if token == NONE or spaces_left >> space & 1:
            continue
        if tokens >> token & storage.tokens_of(options) >> token & 1:
            allow(table.legal, actions.LEAVE + bowls.space_with(table, display, spaces_left, token))
        tokens |= 1 << token
    allow_set(table.legal, actions.STORE, options & storage.anywhere(tokens))

"""Resolving the task on top of the agenda: what each of its decisions does."""

from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.journal import note
from pastryzoo.envs.sweet_mess.model import actions, notes, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import NONE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import DISCARDED, Table
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.rules import awards, bench, bowls, market, storage
from pastryzoo.envs.sweet_mess.rules.agenda import go_on, pop, push, push_reward
from pastryzoo.envs.sweet_mess.rules.payment import draw_up_bill
from pastryzoo.envs.sweet_mess.rules.supplies import draw_tool, gain_golden, lay_down_tool


@compiled
def needs_no_decision(task: Task) -> bool:
    kind = task.kind
    return kind == tasks.GAIN_GOLDEN or kind == tasks.DRAW_TOOLS or kind >= tasks.FIRST_BOARD_KIND


@compiled
def resolve_at_once(table: Table, content: Content, task: Task) -> None:
    if task.kind == tasks.GAIN_GOLDEN:
        gain_golden(table, content, task.seat, task.count)
    elif task.kind == tasks.DRAW_TOOLS:
        for _ in range(task.count):
            draw_tool(table, content, task.seat)
    elif task.kind == tasks.DISCARD_LEVEL:
        market.discard_recipe(table, content, task.details[0])
    elif task.kind == tasks.REPLACE_LEVEL:
        market.bury_row(table, content, task.details[0])
    else:
        bowls.apply_board_event(table, task.kind, task.details[0])
    pop(table)


@compiled_once
def decide(table: Table, content: Content, task: Task, action: int) -> None:
    """Apply an action to the top task. The ranges of actions are tested from last to first."""
    seat, player, journal = task.seat, table.players[task.seat], content.journal
    if action >= actions.SKIP:
        # Only a chosen stop is noted: several events could fill the journal with forced ones.
        if journal.count == 0:
            note(journal, notes.STOPPED, seat, task.kind, action)
        stop(table, content, task)
    elif action >= actions.TOQUE:
        take_toque_bonus(table, content, seat, action - actions.TOQUE)
    elif action >= actions.FLIP:
        flip_for_award(table, content, task, action - actions.FLIP)
    elif action >= actions.SLOT:
        use_slot(table, content, task, action - actions.SLOT)
    elif action >= actions.MATCH:
        group = int(table.bill.groups[0] != NONE)
        table.bill.groups[group] = action - actions.MATCH
        size = content.cards[table.bill.card].groups[group]
        note(journal, notes.NAMED_GROUP, seat, action - actions.MATCH, size)
        go_on_to_payment(table, content, task)
    elif action >= actions.RECIPE:
        take_recipe(table, content, task, action - actions.RECIPE)
    elif action >= actions.JAR:
        note(journal, notes.CHOSE_JAR, seat, action - actions.JAR, 0)
        go_on(task, tasks.PAY_FOR_JAR, action - actions.JAR)
    elif action >= actions.PAY:
        pay_token(table, content, task, action - actions.PAY)
    elif action >= actions.STORE:
        store_token(table, content, task, action - actions.STORE)
    elif action >= actions.LEAVE:
        note(journal, notes.LEFT_SPACE, seat, action - actions.LEAVE, 0)
        task.details[1] |= 1 << action - actions.LEAVE
    elif action >= actions.LEFTOVERS:
        pick_display(table, content, seat, action - actions.LEFTOVERS)
    elif action >= actions.BOWL:
        note(journal, notes.PICKED_BOWL, seat, action - actions.BOWL, 0)
        go_on(task, tasks.EMPTY_BOWL, action - actions.BOWL)
    elif action >= actions.HAND:
        player.hand_point = action - actions.HAND
        note(journal, notes.MOVED_HAND, seat, player.hand_point, 0)
        go_on(task, tasks.PICK_BOWL if task.kind == tasks.TAKE_BOWL else tasks.PICK_DISPLAY, 0)
    elif action >= actions.DISCARD:
        tool = lay_down_tool(table, content, seat, action - actions.DISCARD, DISCARDED)
        note(journal, notes.DISCARDED_TOOL, seat, tool, 0)
        if task.kind == tasks.DISCARD_TO_RESERVE:
            go_on(task, tasks.PICK_TO_RESERVE, 0)
        else:
            pop(table)
    elif action == actions.ADVANCE:
        pop(table)
        bench.advance_all(table, content, seat)
    else:
        player.chef_side = action - actions.SIDE
        note(journal, notes.CHOSE_SIDE, seat, player.chef_side, 0)
        go_on(task, tasks.GAIN, player.favourite)
        task.count, task.details[1] = 2, SUPER


@compiled
def stop(table: Table, content: Content, task: Task) -> None:
    """`skip` or `done`."""
    if task.kind == tasks.PAY:
        finish_payment(table, content, task)
    elif task.kind == tasks.GAIN and task.count > 1:
        storage.next_token(task)
    else:
        pop(table)


# Tokens


@compiled
def pick_display(table: Table, content: Content, seat: int, display: int) -> None:
    note(content.journal, notes.PICKED_DISPLAY, seat, display, 0)
    pop(table)
    if bowls.shows_icon(table, content, display):
        if content.has_super_leftovers and display == parts.NORTH:
            gain = push(table, tasks.GAIN, seat)
            gain.is_binding, gain.details[0] = False, SUPER
        else:
            gain_golden(table, content, seat, 1)
    task = push(table, tasks.EMPTY_DISPLAY, seat)
    task.is_binding, task.details[0] = False, display


@compiled
def store_token(table: Table, content: Content, task: Task, option: int) -> None:
    seat, source, token = task.seat, task.details[0], option % TOKENS
    note(content.journal, notes.STORED, seat, token, option // TOKENS)
    if task.kind == tasks.EMPTY_BOWL:
        storage.store(table.players[seat].storage, option)
        table.bowls[source, token] -= 1
        table.bowl_size[source] -= 1
        task.is_binding = False
        if table.bowl_size[source] == 0:
            pop(table)
            bowls.make_a_mess(table, content, seat, source)
    elif task.kind == tasks.EMPTY_DISPLAY:
        storage.store(table.players[seat].storage, option)
        space = bowls.space_with(table, source, task.details[1], token)
        table.leftovers[source * parts.DISPLAY_SPACES + space] = NONE
    else:
        storage.trade(table.players[seat].storage, table.supply, task, option)
        if task.count == 0:
            pop(table)


@compiled
def pay_token(table: Table, content: Content, task: Task, option: int) -> None:
    player = table.players[task.seat]
    note(content.journal, notes.PAID, task.seat, option % TOKENS, option // TOKENS)
    if task.kind == tasks.SWAP:
        storage.trade(player.storage, table.supply, task, option)
        return
    storage.give_back(player.storage, table.supply, option)
    if task.kind == tasks.PAY:
        table.bill.paid[option % TOKENS] += 1
    else:
        player.jars[task.details[0]] = 1
        table.jars[task.details[0]] -= 1
        pop(table)


# Recipes


@compiled
def take_recipe(table: Table, content: Content, task: Task, place: int) -> None:
    seat, to_reserve = task.seat, task.kind == tasks.PICK_TO_RESERVE
    table.bill.card = table.market[place]
    table.market[place] = NONE
    note(content.journal, notes.TOOK_RECIPE, seat, table.bill.card, int(to_reserve))
    if market.gives_golden(place):
        gain_golden(table, content, seat, 1)
    if to_reserve:
        table.players[seat].reserved = table.bill.card
        go_on(task, tasks.PLACE_RECIPE, 0)
    elif task.count == 1:
        go_on_to_payment(table, content, task)
    else:
        # The second recipe of the action is optional, and waits for this one's reward.
        task.count, task.is_binding = 1, False
        go_on_to_payment(table, content, push(table, tasks.PAY, seat))


@compiled
def go_on_to_payment(table: Table, content: Content, task: Task) -> None:
    bill, card = table.bill, content.cards[table.bill.card]
    for group in range(len(bill.groups)):
        if card.groups[group] and bill.groups[group] == NONE:
            go_on(task, tasks.NAME_GROUP, 0)
            return
    draw_up_bill(table.players[task.seat], card, bill)
    go_on(task, tasks.PAY, 0)


@compiled
def finish_payment(table: Table, content: Content, task: Task) -> None:
    player, card = table.players[task.seat], table.bill.card
    bench.score_recipe(table, content, task.seat, card)
    bench.clear_bill(table)
    if card == player.reserved:
        player.reserved = NONE
        pop(table)
    else:
        table.bill.card = card
        go_on(task, tasks.PLACE_RECIPE, 0)


@compiled
def use_slot(table: Table, content: Content, task: Task, slot: int) -> None:
    """Put a recipe in a slot, or advance the one that is there."""
    seat, is_placing = task.seat, task.kind == tasks.PLACE_RECIPE
    pop(table)
    if is_placing:
        table.players[seat].bench[slot] = table.bill.card
        note(content.journal, notes.PLACED, seat, table.bill.card, slot)
        table.bill.card = NONE
        push_reward(table, content.slot_rewards[slot], seat)
    else:
        note(content.journal, notes.ADVANCED_ONE, seat, table.players[seat].bench[slot], 0)
        bench.advance_one(table, content, seat, slot)


# Awards


@compiled
def flip_for_award(table: Table, content: Content, claim: Task, icon_set: int) -> None:
    seat, details = claim.seat, claim.details
    shelf, icon = details[awards.SHELF], details[awards.ICON]
    awards.flip_recipe(table, content, seat, icon_set)
    details[awards.PAID] += parts.ICON_WORTH[icon, icon_set]
    details[awards.LEAST_PAID] = min(details[awards.LEAST_PAID], parts.ICON_WORTH[icon, icon_set])
    if details[awards.PAID] >= parts.SHELF_PRICES[shelf]:
        pop(table)
        awards.claim_award(table, content, seat, shelf, icon)
        if shelf == parts.BOTTOM_SHELF:
            push(table, tasks.TOQUE, seat)


@compiled
def take_toque_bonus(table: Table, content: Content, seat: int, bonus: int) -> None:
    note(content.journal, notes.CHOSE_TOQUE, seat, bonus, 0)
    pop(table)
    if table.toque_golden[bonus] and table.players[seat].golden < parts.MOST_GOLDEN:
        table.toque_golden[bonus] = 0
        table.players[seat].golden += 1
        note(content.journal, notes.GAINED_GOLDEN, seat, 1, 0)
    push_reward(table, content.toque[bonus], seat)

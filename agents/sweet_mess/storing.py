"""Which token to store and where, and which to pay with."""

from pastryzoo.agents.sweet_mess.gains import NEVER, on_display
from pastryzoo.agents.sweet_mess.outlook import Outlook, pantry_worth
from pastryzoo.agents.sweet_mess.pantry import add, after_paying, count_of, pantry_of, remove
from pastryzoo.agents.sweet_mess.style import Style
from pastryzoo.envs.core.compiling import compiled
from pastryzoo.envs.core.legal import is_legal, next_legal
from pastryzoo.envs.sweet_mess import actions, tasks
from pastryzoo.envs.sweet_mess import components as parts
from pastryzoo.envs.sweet_mess.components import NONE, PLACES, QUAD, SINGLE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.content import Content
from pastryzoo.envs.sweet_mess.table import Storage, Table
from pastryzoo.envs.sweet_mess.tasks import Task

_SLOT_OFFSET = parts.SINGLES - 1


@compiled
def _place_cost(storage: Storage, style: Style, token: int, place: int, company: int) -> float:
    """The flexibility that a token uses up, with `company` more of its type to come."""
    if place == SINGLE:
        return style.single
    slot = place + _SLOT_OFFSET
    if storage.basic[slot] != NONE:
        return style.super_guest if token == SUPER else 0.0
    cost = style.quad if place == QUAD else style.pair
    if token == SUPER:
        # The slot stays free for any type, with a space less.
        return cost / parts.SLOT_SIZES[slot] + style.super_guest
    return cost - style.company * min(company, parts.SLOT_SIZES[slot] - 1)


@compiled
def _at_hand(table: Table, task: Task) -> int:
    """The pantry of what is being stored, as far as its types are fixed."""
    if task.kind == tasks.EMPTY_BOWL:
        return pantry_of(table.bowls[task.details[0]])
    if task.kind == tasks.EMPTY_DISPLAY:
        return on_display(table, task.details[0])
    offered = 0
    if task.kind == tasks.GAIN:
        for index in range(task.count):
            offered = add(offered, 1 << task.details[index] & parts.ANY_TOKEN)
    return offered


@compiled
def choose_store(outlook: Outlook, table: Table, style: Style, task: Task) -> int:
    player, offered = table.players[task.seat], _at_hand(table, task)
    best, best_worth = next_legal(table.legal, actions.STORE), NEVER
    stop = next_legal(table.legal, actions.SKIP)
    if stop != NONE:
        best, best_worth = stop, pantry_worth(outlook, player, style, outlook.pantry, 0)
    for token in range(TOKENS):
        company, option, least = max(count_of(offered, token) - 1, 0), NONE, -NEVER
        for place in range(PLACES):
            if is_legal(table.legal, actions.STORE + place * TOKENS + token):
                cost = _place_cost(player.storage, style, token, place, company)
                if cost < least:
                    option, least = place * TOKENS + token, cost
        if option != NONE:
            worth = pantry_worth(outlook, player, style, add(outlook.pantry, 1 << token), 0)
            worth -= least * outlook.future
            if worth > best_worth:
                best, best_worth = actions.STORE + option, worth
    return best


@compiled
def _freed(storage: Storage, style: Style, token: int, place: int) -> float:
    """The flexibility that paying a token wins back; a share of it, if the slot keeps others."""
    if place == SINGLE:
        return style.single
    slot = place + _SLOT_OFFSET
    if token == SUPER:
        return style.super_guest
    return (style.quad if place == QUAD else style.pair) / storage.basics[slot]


@compiled
def choose_payment(outlook: Outlook, table: Table, style: Style, task: Task) -> int:
    """For a recipe, a jar or a swap."""
    player, bill = table.players[task.seat], table.bill
    if is_legal(table.legal, actions.DONE):
        return actions.DONE
    doubles = (
        task.kind == tasks.PAY
        and player.chef_side == parts.SIDE_B
        and bill.paid[SUPER] == 0
        and bill.named[player.favourite] + bill.any - bill.paid[player.favourite] >= 2
    )
    best, best_worth = next_legal(table.legal, actions.PAY), NEVER
    for token in range(TOKENS):
        option, most = NONE, NEVER
        for place in range(PLACES):
            if is_legal(table.legal, actions.PAY + place * TOKENS + token):
                freed = _freed(player.storage, style, token, place)
                if freed > most:
                    option, most = place * TOKENS + token, freed
        if option != NONE:
            worth = pantry_worth(outlook, player, style, remove(outlook.pantry, 1 << token), 0)
            worth += most * outlook.future + outlook.token * (doubles and token == SUPER)
            if worth > best_worth:
                best, best_worth = actions.PAY + option, worth
    if is_legal(table.legal, actions.SKIP) and not _swap_pays(outlook, table, style, best):
        return actions.SKIP
    return best


@compiled
def _swap_pays(outlook: Outlook, table: Table, style: Style, payment: int) -> bool:
    player, token = table.players[outlook.seat], (payment - actions.PAY) % TOKENS
    before = pantry_worth(outlook, player, style, outlook.pantry, 0)
    rest = remove(outlook.pantry, 1 << token)
    for basic in range(parts.BASICS):
        if pantry_worth(outlook, player, style, add(rest, 1 << basic), 0) > before:
            return True
    return False


@compiled
def choose_group(outlook: Outlook, table: Table, content: Content, style: Style) -> int:
    player, card = table.players[outlook.seat], content.cards[table.bill.card]
    best, best_worth, named = next_legal(table.legal, actions.MATCH), NEVER, table.bill.groups[0]
    for basic in range(parts.BASICS):
        if is_legal(table.legal, actions.MATCH + basic):
            first, last = (basic, NONE) if named == NONE else (named + 0, basic)
            rest = after_paying(outlook.pantry, outlook.jars, player, card, first, last)
            worth = pantry_worth(outlook, player, style, rest, 0)
            if worth > best_worth:
                best, best_worth = actions.MATCH + basic, worth
    return best

"""Which token to store and where, and which to pay with."""

from pastryzoo.agents.sweet_mess.estimates import capped
from pastryzoo.agents.sweet_mess.heuristic import lookahead
from pastryzoo.agents.sweet_mess.heuristic.lookahead import IMPOSSIBLE, after_paying, all_fit
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.heuristic.worths import Context, storage_worth
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import is_legal, lowest_bit, next_legal
from pastryzoo.envs.sweet_mess.model import actions, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import NONE, PLACES, QUAD, SINGLE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Storage, Table
from pastryzoo.envs.sweet_mess.model.tallies import beyond, count, one, tally_of
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.rules.legality import legal_among
from pastryzoo.envs.sweet_mess.rules.storage import anywhere, tokens_of

_OPTIONS = PLACES * TOKENS


@compiled
def _place_cost(storage: Storage, style: Style, token: int, place: int, company: int) -> float:
    """The flexibility that a token uses up, with `company` more of its type to come."""
    if place == SINGLE:
        return style.single
    slot = place + parts.SLOT_OFFSET
    if storage.basic[slot] != NONE:
        return style.super_guest if token == SUPER else 0.0
    cost = style.quad if place == QUAD else style.pair
    if token == SUPER:
        # The slot stays free for any type, with a space less.
        return cost / parts.SLOT_SIZES[slot] + style.super_guest
    return cost - style.company * min(company, parts.SLOT_SIZES[slot] - 1)


@compiled
def _at_hand(table: Table, task: Task) -> int:
    """The tally of what is being stored, as far as its types are fixed."""
    if task.kind == tasks.EMPTY_BOWL:
        return tally_of(table.bowls[task.details[0]])
    if task.kind == tasks.EMPTY_DISPLAY:
        return lookahead.on_display(table, task.details[0])
    offered = 0
    if task.kind == tasks.GAIN:
        for index in range(task.count):
            offered += one(task.details[index] if task.details[index] != parts.CHOICE else NONE)
    return offered


@compiled
def _cheapest_store(
    storage: Storage, style: Style, options: int, offered: int
) -> tuple[float, int]:
    least, best = -IMPOSSIBLE, lowest_bit(options)
    while options:
        option = lowest_bit(options)
        options &= options - 1
        place, token = divmod(option, TOKENS)
        cost = _place_cost(storage, style, token, place, max(count(offered, token) - 1, 0))
        if cost < least:
            least, best = cost, option
    return least, best


@compiled
def obvious_store(table: Table, style: Style, task: Task) -> int:
    """A move that needs no `Context`: all the tokens fit, and one has a cheap place. Or NONE."""
    storage, options = table.players[task.seat].storage, legal_among(table, actions.STORE, _OPTIONS)
    offered, tokens = _at_hand(table, task), tokens_of(options)
    is_at_hand = False
    for token in range(TOKENS):
        is_at_hand |= (tokens >> token & 1) * count(offered, token) > 0
    if not is_at_hand or (tokens & tokens - 1 and not all_fit(storage, offered)):
        return NONE
    # A super fits anywhere, so it can wait.
    basics = options & anywhere(parts.ANY_BASIC)
    cost, option = _cheapest_store(storage, style, basics if basics else options, offered)
    return actions.STORE + option if cost <= style.single else NONE


@compiled
def choose_store(context: Context, table: Table, style: Style, task: Task) -> int:
    player, offered = table.players[task.seat], _at_hand(table, task)
    options = legal_among(table, actions.STORE, _OPTIONS)
    best, best_worth = next_legal(table.legal, actions.STORE), IMPOSSIBLE
    stop = next_legal(table.legal, actions.SKIP)
    if stop != NONE:
        best, best_worth = stop, storage_worth(context, player, style, context.stored, 0)
    tokens = tokens_of(options)
    while tokens:
        token = lowest_bit(tokens)
        tokens &= tokens - 1
        places = options & anywhere(1 << token)
        cost, option = _cheapest_store(player.storage, style, places, offered)
        worth = storage_worth(context, player, style, capped(context.stored + one(token)), 0)
        worth -= cost * context.future
        if worth > best_worth:
            best, best_worth = actions.STORE + option, worth
    return best


@compiled
def _freed(storage: Storage, style: Style, token: int, place: int) -> float:
    """The flexibility that paying a token wins back; a share of it, if the slot keeps others."""
    if place == SINGLE:
        return style.single
    slot = place + parts.SLOT_OFFSET
    if token == SUPER:
        return style.super_guest
    return (style.quad if place == QUAD else style.pair) / storage.basics[slot]


@compiled
def _most_freeing(storage: Storage, style: Style, options: int) -> tuple[float, int]:
    most, best = IMPOSSIBLE, lowest_bit(options)
    while options:
        option = lowest_bit(options)
        options &= options - 1
        freed = _freed(storage, style, option % TOKENS, option // TOKENS)
        if freed > most:
            most, best = freed, option
    return most, best


@compiled
def obvious_payment(table: Table, style: Style, task: Task) -> int:
    """A move that needs no `Context`: only the slot to pay from is open. Or NONE."""
    if is_legal(table.legal, actions.DONE):
        return actions.DONE
    options = legal_among(table, actions.PAY, _OPTIONS)
    tokens = tokens_of(options)
    if tokens & tokens - 1 or is_legal(table.legal, actions.SKIP):
        return NONE
    return actions.PAY + _most_freeing(table.players[task.seat].storage, style, options)[1]


@compiled
def choose_payment(context: Context, table: Table, style: Style, task: Task) -> int:
    """The token to give up for a recipe, a jar or a swap."""
    player, bill = table.players[task.seat], table.bill
    doubles = (
        task.kind == tasks.PAY
        and player.chef_side == parts.SIDE_B
        and bill.paid[SUPER] == 0
        and bill.named[player.favourite] + bill.any - bill.paid[player.favourite] >= 2
    )
    best, best_worth = next_legal(table.legal, actions.PAY), IMPOSSIBLE
    options = legal_among(table, actions.PAY, _OPTIONS)
    tokens = tokens_of(options)
    while tokens:
        token = lowest_bit(tokens)
        tokens &= tokens - 1
        freed, option = _most_freeing(player.storage, style, options & anywhere(1 << token))
        worth = storage_worth(context, player, style, beyond(context.stored, one(token)), 0)
        worth += freed * context.future + context.token * (doubles and token == SUPER)
        if worth > best_worth:
            best, best_worth = actions.PAY + option, worth
    if is_legal(table.legal, actions.SKIP) and not _swap_pays(context, table, style, best):
        return actions.SKIP
    return best


@compiled
def _swap_pays(context: Context, table: Table, style: Style, payment: int) -> bool:
    player, token = table.players[context.seat], (payment - actions.PAY) % TOKENS
    before = storage_worth(context, player, style, context.stored, 0)
    rest = beyond(context.stored, one(token))
    for basic in range(parts.BASICS):
        if storage_worth(context, player, style, capped(rest + one(basic)), 0) > before:
            return True
    return False


@compiled
def choose_group(context: Context, table: Table, content: Content, style: Style) -> int:
    player, card = table.players[context.seat], content.cards[table.bill.card]
    best, best_worth, named = (
        next_legal(table.legal, actions.MATCH),
        IMPOSSIBLE,
        table.bill.groups[0],
    )
    for basic in range(parts.BASICS):
        if is_legal(table.legal, actions.MATCH + basic):
            first, last = (basic, NONE) if named == NONE else (named + 0, basic)
            rest = after_paying(context.stored, context.jars, player, card, first, last)
            worth = storage_worth(context, player, style, rest, 0)
            if worth > best_worth:
                best, best_worth = actions.MATCH + basic, worth
    return best

"""Plain habits of storing and paying, which carry a move through so that it can be described.

They only have to be a fair guess. The network makes each of these choices itself when it comes.
"""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_ints, scratch_record
from pastryzoo.envs.core.legal import lowest_bit
from pastryzoo.envs.core.records import Record, Row, Vector, flag, int32
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import BASICS, NONE, QUAD, SINGLE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.content import Card
from pastryzoo.envs.sweet_mess.model.state import Player, Storage
from pastryzoo.envs.sweet_mess.model.vocabulary import MAX_COST
from pastryzoo.envs.sweet_mess.rules.storage import anywhere, give_back, payable, storable, store

SLOT_OFFSET = parts.SINGLES - 1
"""From a place other than the singles to its slot."""


class Debt(Record):
    named: Vector = int32(BASICS)
    any: int = int32()
    has_used_chef: bool = flag()


new_debt = scratch_record(Debt)


@compiled
def stow(storage: Storage, token: int, count: int) -> int:
    """Store up to `count` tokens of a type, filling begun slots first. Returns how many fit."""
    for stored in range(count):
        options, best, best_fit = storable(storage) >> token, NONE, 0
        for place in range(parts.PLACES):
            if options >> place * TOKENS & 1:
                size = parts.SLOT_SIZES[place + SLOT_OFFSET]
                fit = 20 - 2 * abs(size - (count - stored)) + (size > count - stored)
                if place != SINGLE and storage.basic[place + SLOT_OFFSET] != NONE:
                    fit = 30
                if fit > best_fit:
                    best, best_fit = place, fit
        if best == NONE:
            return stored
        store(storage, best * TOKENS + token)
    return count


@compiled
def give_up(storage: Storage, option: int) -> None:
    if payable(storage) >> option & 1:
        give_back(storage, scratch_ints(TOKENS), option)


@compiled
def spend(storage: Storage, token: int) -> None:
    """Give up a token from the smallest slot that has one."""
    options = payable(storage) & anywhere(1 << token)
    if options:
        give_up(storage, lowest_bit(options & ~(1 << QUAD * TOKENS + token) or options))


@compiled
def owe(debt: Debt, player: Player, card: Card, first_group: int, second_group: int) -> None:
    """A recipe's price. A group that is not named yet takes the most plentiful type."""
    debt.any = card.any
    for basic in range(BASICS):
        debt.named[basic] = card.named[basic]
    for group in range(len(card.groups)):
        chosen, most = first_group if group == 0 else second_group, -1
        if chosen == NONE:
            for basic in range(BASICS):
                held = player.storage.totals[basic] + player.jars[basic]
                if debt.named[basic] == 0 and held > most:
                    chosen, most = basic, held
        debt.named[max(chosen, 0)] += card.groups[group]
    for basic in range(BASICS):
        if debt.named[basic]:
            debt.named[basic] -= player.jars[basic]
        elif debt.any:
            debt.any -= player.jars[basic]


@compiled
def _scarcest(debt: Debt, player: Player) -> tuple[int, int]:
    """The named basic that the player is shortest of, and by how much."""
    scarcest, lack = NONE, -MAX_COST
    for basic in range(BASICS):
        if debt.named[basic] and debt.named[basic] - player.storage.totals[basic] > lack:
            scarcest, lack = basic, debt.named[basic] - player.storage.totals[basic]
    return scarcest, lack


@compiled
def credit(debt: Debt, player: Player, token: int) -> None:
    """Take a token that was paid off the debt, where it does most good."""
    if token != SUPER and debt.named[token]:
        debt.named[token] -= 1
        return
    scarcest, lack = _scarcest(debt, player)
    if token == SUPER and player.chef_side == parts.SIDE_B and not debt.has_used_chef:
        named = min(debt.named[player.favourite], 2)
        if named + debt.any >= 2 and (lack <= 0 or scarcest == player.favourite):
            debt.named[player.favourite] -= named
            debt.any -= 2 - named
            debt.has_used_chef = True
            return
    if scarcest != NONE and (debt.any == 0 or (lack > 0 and _is_wild(debt, player, token))):
        debt.named[scarcest] -= 1
        debt.has_used_chef |= token != SUPER
    else:
        debt.any = max(debt.any - 1, 0)


@compiled
def _is_wild(debt: Debt, player: Player, token: int) -> bool:
    is_chefs = token == player.favourite and player.chef_side == parts.SIDE_A
    return token == SUPER or (is_chefs and not debt.has_used_chef)


@compiled
def pay_off(debt: Debt, player: Player, needed: Row[float]) -> None:
    """Pay named tokens in kind, the gaps with wild ones, and the rest with the least `needed`."""
    totals = player.storage.totals
    for _ in range(MAX_COST):
        token, is_short = NONE, False
        for basic in range(BASICS):
            if debt.named[basic] and totals[basic]:
                token = basic
            is_short |= debt.named[basic] > 0
        if token == NONE and is_short:
            can_use_chef = totals[player.favourite] and _is_wild(debt, player, player.favourite)
            token = player.favourite if can_use_chef else SUPER
        elif token == NONE and debt.any:
            token, least = SUPER, 1e9
            for basic in range(BASICS):
                if totals[basic] and needed[basic] / totals[basic] ** 2 < least:
                    token, least = basic, needed[basic] / totals[basic] ** 2
        if token == NONE or totals[token] == 0:
            return
        spend(player.storage, token)
        credit(debt, player, token)

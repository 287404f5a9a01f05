"""Greedy storing and paying, to predict the storage that a move will lead to.

It need only be a fair guess: the network makes each of these choices itself when it comes.
"""

from pastryzoo.agents.sweet_mess.estimates import likely_basics
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_ints, scratch_record
from pastryzoo.envs.core.legal import lowest_bit
from pastryzoo.envs.core.records import Record, Row, flag, int32
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tallies
from pastryzoo.envs.sweet_mess.model.components import BASICS, NONE, QUAD, SINGLE, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.content import Card
from pastryzoo.envs.sweet_mess.model.state import Player, Storage
from pastryzoo.envs.sweet_mess.model.tallies import one, packed, tally_of
from pastryzoo.envs.sweet_mess.model.vocabulary import MAX_COST
from pastryzoo.envs.sweet_mess.rules.payment import after_jars
from pastryzoo.envs.sweet_mess.rules.storage import anywhere, give_back, payable, storable, store


class Debt(Record):
    """What is left to pay for a recipe."""

    named: int = packed()
    """A tally."""
    any: int = int32()
    has_used_chef: bool = flag()


new_debt = scratch_record(Debt)


@compiled
def store_all(storage: Storage, token: int, count: int) -> int:
    """Store up to `count` tokens of a type, filling begun slots first. Returns how many fit."""
    for stored in range(count):
        options, best, best_fit = storable(storage) >> token, NONE, 0
        for place in range(parts.PLACES):
            if options >> place * TOKENS & 1:
                size = parts.SLOT_SIZES[place + parts.SLOT_OFFSET]
                fit = 20 - 2 * abs(size - (count - stored)) + (size > count - stored)
                if place != SINGLE and storage.basic[place + parts.SLOT_OFFSET] != NONE:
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
    """Set the debt to a recipe's price. A group whose type is NONE takes the most plentiful."""
    jars = tally_of(player.jars)
    named = likely_basics(card, tally_of(player.storage.totals) + jars, first_group, second_group)
    debt.named, debt.any = after_jars(named, card.any, jars)


@compiled
def _scarcest(debt: Debt, player: Player) -> tuple[int, int]:
    """The named basic that the player is shortest of, and by how much."""
    scarcest, lack = NONE, -MAX_COST
    for basic in range(BASICS):
        due = tallies.count(debt.named, basic)
        if due and due - player.storage.totals[basic] > lack:
            scarcest, lack = basic, due - player.storage.totals[basic]
    return scarcest, lack


@compiled
def credit(debt: Debt, player: Player, token: int) -> None:
    """Take a token that was paid off the debt, where it does most good."""
    if tallies.count(debt.named, token):
        debt.named -= one(token)
        return
    scarcest, lack = _scarcest(debt, player)
    if token == SUPER and player.chef_side == parts.SIDE_B and not debt.has_used_chef:
        named = min(tallies.count(debt.named, player.favourite), 2)
        if named + debt.any >= 2 and (lack <= 0 or scarcest == player.favourite):
            debt.named -= named * one(player.favourite)
            debt.any -= 2 - named
            debt.has_used_chef = True
            return
    if scarcest != NONE and (debt.any == 0 or (lack > 0 and _is_wild(debt, player, token))):
        debt.named -= one(scarcest)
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
        token = NONE
        for basic in range(BASICS):
            if tallies.count(debt.named, basic) and totals[basic]:
                token = basic
        if token == NONE and debt.named:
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

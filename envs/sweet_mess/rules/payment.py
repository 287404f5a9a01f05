"""Paying for recipes: the chef's power, jars, what a recipe still needs, and which tokens may pay.

Tokens are matched to the parts of a cost, so the payments are the bases of a matroid. Tokens
paid so far can therefore be completed to an exact payment whenever none of them is wasted and
the player's tokens cover the cost at all. Both tests are a few sums, with no search.

Tokens and jars are passed as tallies (see `model.tallies`), so agents can ask about any storage.
"""

import numpy as np

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_record
from pastryzoo.envs.core.legal import count_bits, lowest_bit
from pastryzoo.envs.core.records import Vector
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import tallies
from pastryzoo.envs.sweet_mess.model.components import BASICS, NONE, SIDE_A, SIDE_B, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.content import Card
from pastryzoo.envs.sweet_mess.model.content import Cost as Cost
from pastryzoo.envs.sweet_mess.model.state import Bill, Player
from pastryzoo.envs.sweet_mess.model.tallies import beyond, count, one, tally_of, total
from pastryzoo.envs.sweet_mess.rules.storage import anywhere, count_at, payable, tokens_of

# Tokens are matched to a cost without a loop, from counts in unary: byte `k` is the set of tokens
# of which there are more than `k`. What does not fit in those seven bytes is the *surplus*.
MOST_IN_UNARY = 7
_EVERY_BYTE = sum(1 << 8 * byte for byte in range(MOST_IN_UNARY))
_UNARY = np.array([_EVERY_BYTE & (1 << 8 * number) - 1 for number in range(256)])
_ALL_BASICS, _CARRIES = parts.ANY_BASIC * _EVERY_BYTE, _EVERY_BYTE << BASICS

Tokens = tuple[int, int]
"""Counts in unary, and the tally of their surplus."""
Purse = tuple[Tokens, Tokens]
"""What a player can pay with: with the chef's power, and without it where that may be better."""

_new_cost = scratch_record(Cost)


@compiled
def in_unary(tally: int) -> int:
    unary = 0
    for token in range(TOKENS):
        unary |= _UNARY[count(tally, token)] << token
    return unary


@compiled
def surplus_of(tally: int) -> int:
    return beyond(tally, MOST_IN_UNARY * tallies.ONE_OF_EACH)


@compiled
def _group_needs(size: int, group: int) -> int:
    return int(_UNARY[size & 0xFF]) << BASICS + group


@compiled
def write_cost(cost: Cost, card: Card) -> None:
    named = tally_of(card.named)
    unary = in_unary(named)
    cost.needs = unary | _group_needs(card.groups[0], 0) | _group_needs(card.groups[1], 1)
    cost.surplus, cost.total = surplus_of(named), card.total
    cost.free = (parts.ANY_BASIC & ~unary) * _EVERY_BYTE


def load_cost(cost: Cost, card: Card) -> None:
    """`write_cost` in Python, so that loading a pack compiles nothing."""
    named = card.named.tolist()
    counts = [*named, *card.groups.tolist()]
    cost.needs = sum(int(_UNARY[number]) << bit for bit, number in enumerate(counts))
    cost.surplus = sum(
        max(each - MOST_IN_UNARY, 0) << 8 * basic for basic, each in enumerate(named)
    )
    cost.free, cost.total = (parts.ANY_BASIC & ~cost.needs) * _EVERY_BYTE, card.total


@compiled
def with_chef(player: Player, tokens: int) -> int:
    """What a tally of tokens can pay as, by the chef's power."""
    if player.chef_side == SIDE_A and count(tokens, player.favourite):
        return tokens - one(player.favourite) + one(SUPER)
    if player.chef_side == SIDE_B and count(tokens, SUPER):
        return tokens - one(SUPER) + 2 * one(player.favourite)
    return tokens


@compiled
def purse_of(player: Player) -> Purse:
    stored, jars = tally_of(player.storage.totals), tally_of(player.jars)
    # The jars come after the chef, whom they cannot feed.
    helped, plain = with_chef(player, stored) + jars, stored + jars
    tokens = in_unary(helped), surplus_of(helped)
    # Side A never hurts. Side B can, so the tokens are also counted without it.
    tries_both = player.chef_side == SIDE_B and plain != helped
    return tokens, (in_unary(plain), surplus_of(plain)) if tries_both else tokens


@compiled
def missing_from(tokens: Tokens, cost: Cost, named_surplus: int) -> int:
    """How many more tokens a cost needs, with the best types for its matching groups."""
    unary, surplus = tokens
    spare = unary & cost.free
    others = spare & (spare | _CARRIES) - _EVERY_BYTE
    # A byte with any basic carries into the first group's bit, and one with two into the second's.
    groups = spare + _ALL_BASICS & _CARRIES | (others + _ALL_BASICS & _CARRIES) << 1
    missing = count_bits(cost.needs & ~(unary & _ALL_BASICS | groups))
    missing += total(beyond(named_surplus, surplus))
    supers = count_bits(unary & _EVERY_BYTE << SUPER) + count(surplus, SUPER)
    return max(missing - supers, cost.total - count_bits(unary) - total(surplus), 0)


@compiled
def shortfall(purse: Purse, cost: Cost) -> int:
    """How many more tokens a cost needs."""
    helped, plain = purse
    fewest = missing_from(helped, cost, cost.surplus)
    return fewest if plain == helped else min(fewest, missing_from(plain, cost, cost.surplus))


@compiled
def card_shortfall(purse: Purse, card: Card) -> int:
    cost = _new_cost()
    write_cost(cost, card)
    return shortfall(purse, cost)


@compiled
def can_afford(player: Player, card: Card) -> bool:
    return card_shortfall(purse_of(player), card) == 0


@compiled
def named_basics(card: Card, first_group: int, second_group: int) -> int:
    """The tally of a cost's basics, with each group whose type is not NONE."""
    groups = card.groups[0] * one(first_group) + card.groups[1] * one(second_group)
    return tally_of(card.named) + groups


@compiled
def group_types(player: Player, card: Card, bill: Bill) -> int:
    """The set of basics that the next matching group can be named, with the rest still payable."""
    purse, cost, chosen, basics = purse_of(player), _new_cost(), bill.groups[0], 0
    write_cost(cost, card)
    unnamed = cost.free & parts.ANY_BASIC
    for basic in range(BASICS):
        first, second = (basic, NONE) if chosen == NONE else (chosen + 0, basic)
        # Two groups of one size are interchangeable, so they are named in the order of the basics.
        for_second = unnamed & (-2 << first if card.groups[0] == card.groups[1] else ~(1 << first))
        is_allowed = (unnamed if second == NONE else for_second) >> basic & 1
        if is_allowed and (for_second or not card.groups[1]):
            open_group = _group_needs(card.groups[1] * (second == NONE), 0)
            cost.needs = in_unary(named_basics(card, first, second)) | open_group
            cost.free = for_second * _EVERY_BYTE
            basics |= int(shortfall(purse, cost) == 0) << basic
    return basics


@compiled
def after_jars(named: int, any_type: int, jars: int) -> tuple[int, int]:
    """The named basics and the "any" tokens that are due. A jar left over covers an "any" token."""
    return beyond(named, jars), max(any_type - total(beyond(jars, named)), 0)


@compiled
def draw_up_bill(player: Player, card: Card, bill: Bill) -> None:
    """Work out the sum due, once the groups are named."""
    named = named_basics(card, bill.groups[0], bill.groups[1])
    due, bill.any = after_jars(named, card.any, tally_of(player.jars))
    for basic in range(BASICS):
        bill.named[basic] = count(due, basic)


@compiled
def _can_settle(player: Player, bill: Bill, extra: int, usable: int) -> bool:
    """Whether the payment can be exact, using only `usable` tokens and beginning with `extra`."""
    paid, within_reach = tally_of(bill.paid) + one(extra), tally_of(bill.paid) + usable
    if player.chef_side != SIDE_A and _can_be_exact(bill, paid, within_reach):
        return True
    if player.chef_side == SIDE_B and count(within_reach, SUPER) and not count(paid, SUPER):
        paid += one(SUPER)
    return _can_be_exact(bill, with_chef(player, paid), with_chef(player, within_reach))


@compiled
def _can_be_exact(bill: Bill, paid: int, within_reach: int) -> bool:
    named = tally_of(bill.named)
    due = bill.any + total(named)
    spare = total(beyond(paid, named)) - count(paid, SUPER)
    missing = total(beyond(named, within_reach))
    is_not_wasteful = (total(paid) <= due) & (spare <= bill.any)
    return is_not_wasteful & (due <= total(within_reach)) & (missing <= count(within_reach, SUPER))


@compiled
def is_settled(player: Player, bill: Bill) -> bool:
    """Whether the payment is exact. With a chef's side B, it may still be after one more token."""
    return _can_settle(player, bill, NONE, 0)


@compiled
def pay_options(player: Player, bill: Bill) -> int:
    options, stored = payable(player.storage), tally_of(player.storage.totals)
    untried = tokens_of(options)
    while untried:
        token = lowest_bit(untried)
        untried &= untried - 1
        if not _can_settle(player, bill, token, stored):
            options &= ~anywhere(1 << token)
    return options


@compiled
def unavoidable_option(player: Player, bill: Bill) -> int:
    """An option that is part of every way to finish the payment, or NONE."""
    options, stored = payable(player.storage), tally_of(player.storage.totals)
    while options:
        option = lowest_bit(options)
        options &= options - 1
        withheld = count_at(player.storage, option) * one(option % TOKENS)
        if not _can_settle(player, bill, NONE, stored - withheld):
            return option
    return NONE


@compiled
def jar_choices(player: Player, jars_left: Vector) -> int:
    """The set of basics whose jar the player can take."""
    basics, totals = 0, player.storage.totals
    for basic in range(BASICS):
        if jars_left[basic] and not player.jars[basic] and totals[basic] + totals[SUPER]:
            basics |= 1 << basic
    return basics

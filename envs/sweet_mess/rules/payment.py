"""Paying for recipes.

Tokens are matched to the parts of a cost, so the payments are the bases of a matroid. Tokens
paid so far can therefore be completed to an exact payment whenever none of them is wasted and
the player's tokens cover the cost at all. Both tests are a few sums, with no search.
"""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import lowest_bit
from pastryzoo.envs.core.records import Vector
from pastryzoo.envs.sweet_mess.model.components import BASICS, NONE, SIDE_A, SIDE_B, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.model.content import Card
from pastryzoo.envs.sweet_mess.model.state import Bill, Player
from pastryzoo.envs.sweet_mess.model.tallies import beyond, count, one, tally_of, total
from pastryzoo.envs.sweet_mess.rules.storage import anywhere, count_at, payable, tokens_of

_OUT_OF_REACH = 100


@compiled
def with_chef(player: Player, tokens: int) -> int:
    """What a tally of tokens can pay as, by the chef's power."""
    if player.chef_side == SIDE_A and count(tokens, player.favourite):
        return tokens - one(player.favourite) + one(SUPER)
    if player.chef_side == SIDE_B and count(tokens, SUPER):
        return tokens - one(SUPER) + 2 * one(player.favourite)
    return tokens


@compiled
def shortfall(player: Player, card: Card, first_group: int, second_group: int) -> int:
    """How many more tokens a recipe needs, with the best types for groups that are not named."""
    stored, jars = tally_of(player.storage.totals), tally_of(player.jars)
    # The jars come after the chef, whom they cannot feed.
    helped = with_chef(player, stored)
    fewest = missing_from(helped + jars, card, first_group, second_group)
    # Side A never hurts. Side B can, so it is tried both ways.
    if player.chef_side == SIDE_B and helped != stored:
        return min(fewest, missing_from(stored + jars, card, first_group, second_group))
    return fewest


@compiled
def missing_from(tokens: int, card: Card, first_group: int, second_group: int) -> int:
    """`shortfall` for a tally of plain tokens."""
    missing = total(beyond(tally_of(card.named), tokens))
    if card.groups[0]:
        missing += _missing_from_groups(tokens, card, first_group, second_group)
    if missing >= _OUT_OF_REACH:
        return _OUT_OF_REACH
    return max(missing - count(tokens, SUPER), card.total - total(tokens), 0)


@compiled
def _missing_from_groups(tokens: int, card: Card, first_group: int, second_group: int) -> int:
    most, second_most = NONE, NONE
    # Two groups of one size are interchangeable, so they are named in the order of the basics.
    lowest = first_group + 1 if card.groups[0] == card.groups[1] else 0
    for basic in range(BASICS):
        is_free = (card.named[basic] == 0) & (basic != first_group) & (basic >= lowest)
        held = count(tokens, basic) if is_free else NONE
        most, second_most = max(most, held), max(second_most, min(most, held))
    if first_group != NONE:
        most, second_most = count(tokens, first_group), most
    if second_group != NONE:
        second_most = count(tokens, second_group)
    if card.groups[1] and second_most == NONE:
        return _OUT_OF_REACH
    return max(card.groups[0] - max(most, 0), 0) + max(card.groups[1] - max(second_most, 0), 0)


@compiled
def can_afford(player: Player, card: Card) -> bool:
    return shortfall(player, card, NONE, NONE) == 0


@compiled
def group_types(player: Player, card: Card, bill: Bill) -> int:
    """The set of basics that the next matching group can be named, with the rest still payable."""
    first, basics = bill.groups[0], 0
    for basic in range(first + 1 if card.groups[0] == card.groups[1] else 0, BASICS):
        if card.named[basic] == 0 and basic != first:
            short = (
                shortfall(player, card, basic, NONE)
                if first == NONE
                else shortfall(player, card, first, basic)
            )
            basics |= int(short == 0) << basic
    return basics


@compiled
def draw_up_bill(player: Player, card: Card, bill: Bill) -> None:
    """Work out the sum due, once the groups are named."""
    bill.any = card.any
    for basic in range(BASICS):
        due = card.named[basic]
        for group in range(len(bill.groups)):
            if bill.groups[group] == basic:
                due += card.groups[group]
        if due:
            due -= player.jars[basic]
        elif bill.any:
            bill.any -= player.jars[basic]
        bill.named[basic] = due


@compiled
def _can_settle(player: Player, bill: Bill, extra: int, usable: int) -> bool:
    """Whether the payment can end up exact, with one `extra` token of the tally `usable`."""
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
    """The tokens paid are an exact payment. With a chef's side B, one more may be one too."""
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

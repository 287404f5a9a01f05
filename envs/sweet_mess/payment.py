"""Paying for recipes.

Tokens are matched to the parts of a cost, so the payments are the bases of a matroid. Tokens
paid so far can therefore be completed to an exact payment whenever none of them is wasted and
the player's tokens cover the cost at all. Both tests are a few sums, with no search.
"""

from pastryzoo.envs.core.compiling import compiled
from pastryzoo.envs.core.legal import lowest_bit
from pastryzoo.envs.core.memory import scratch_ints
from pastryzoo.envs.core.records import Vector
from pastryzoo.envs.sweet_mess.components import BASICS, NONE, SIDE_A, SIDE_B, SUPER, TOKENS
from pastryzoo.envs.sweet_mess.content import Card
from pastryzoo.envs.sweet_mess.storage import anywhere, count_at, payable
from pastryzoo.envs.sweet_mess.table import Bill, Player

_OUT_OF_REACH = 100


@compiled
def use_chef(player: Player, tokens: Vector) -> None:
    """Turn tokens, counted by type, into what the chef's power lets them pay as."""
    if player.chef_side == SIDE_A and tokens[player.favourite]:
        tokens[player.favourite] -= 1
        tokens[SUPER] += 1
    elif player.chef_side == SIDE_B and tokens[SUPER]:
        tokens[SUPER] -= 1
        tokens[player.favourite] += 2


@compiled
def shortfall(player: Player, card: Card, first_group: int, second_group: int) -> int:
    """How many more tokens a recipe needs, with the best types for groups that are not named."""
    tokens, fewest = scratch_ints(TOKENS), _OUT_OF_REACH
    # Side A never hurts. Side B can, so it is tried both ways.
    for uses_chef in range(player.chef_side == SIDE_A, 2):
        for token in range(TOKENS):
            tokens[token] = player.storage.totals[token]
        if uses_chef:
            use_chef(player, tokens)
        # After the chef, whom a jar cannot feed.
        for basic in range(BASICS):
            tokens[basic] += player.jars[basic]
        fewest = min(fewest, missing_from(tokens, card, first_group, second_group))
    return fewest


@compiled
def missing_from(tokens: Vector, card: Card, first_group: int, second_group: int) -> int:
    """`shortfall` for plain tokens, counted by type."""
    held, missing, most, second_most = tokens[SUPER], 0, NONE, NONE
    # Two groups of one size are interchangeable, so they are named in the order of the basics.
    lowest = first_group + 1 if card.groups[0] == card.groups[1] else 0
    for basic in range(BASICS):
        count = tokens[basic]
        held += count
        missing += max(card.named[basic] - count, 0)
        is_free = (card.named[basic] == 0) & (basic != first_group) & (basic >= lowest)
        count = (count + 1) * is_free - 1
        most, second_most = max(most, count), max(second_most, min(most, count))
    if first_group != NONE:
        most, second_most = tokens[first_group], most
    if second_group != NONE:
        second_most = tokens[second_group]
    if card.groups[1] and second_most == NONE:
        return _OUT_OF_REACH
    missing += max(card.groups[0] - max(most, 0), 0) + max(card.groups[1] - max(second_most, 0), 0)
    return max(missing - tokens[SUPER], card.total - held, 0)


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
def _can_settle(
    player: Player, bill: Bill, extra: int, withheld: int, amount: int, at_once: bool
) -> bool:
    """Whether the payment, with one `extra` token, can end up exact.

    `amount` stored tokens of the type `withheld` may not be used; with `at_once`, none may.
    """
    paid, within_reach = scratch_ints(TOKENS), scratch_ints(TOKENS)
    for uses_chef in range(player.chef_side == SIDE_A, 2):
        for token in range(TOKENS):
            paid[token] = bill.paid[token] + (token == extra)
            left = 0 if at_once else player.storage.totals[token] - amount * (token == withheld)
            within_reach[token] = bill.paid[token] + left
        if uses_chef:
            if player.chef_side == SIDE_B and within_reach[SUPER]:
                paid[SUPER] = max(paid[SUPER], 1)
            use_chef(player, paid)
            use_chef(player, within_reach)
        due, count, reach, spare, missing = bill.any, paid[SUPER], within_reach[SUPER], 0, 0
        for basic in range(BASICS):
            due += bill.named[basic]
            count += paid[basic]
            reach += within_reach[basic]
            spare += max(paid[basic] - bill.named[basic], 0)
            missing += max(bill.named[basic] - within_reach[basic], 0)
        if count <= due <= reach and spare <= bill.any and missing <= within_reach[SUPER]:
            return True
    return False


@compiled
def is_settled(player: Player, bill: Bill) -> bool:
    """The tokens paid are an exact payment. With a chef's side B, one more may be one too."""
    return _can_settle(player, bill, NONE, NONE, 0, True)


@compiled
def pay_options(player: Player, bill: Bill) -> int:
    tokens = 0
    for token in range(TOKENS):
        if player.storage.totals[token] and _can_settle(player, bill, token, NONE, 0, False):
            tokens |= 1 << token
    return payable(player.storage) & anywhere(tokens)


@compiled
def unavoidable_option(player: Player, bill: Bill) -> int:
    """An option that is part of every way to finish the payment, or NONE."""
    options = payable(player.storage)
    while options:
        option = lowest_bit(options)
        options &= options - 1
        amount = count_at(player.storage, option)
        if not _can_settle(player, bill, NONE, option % TOKENS, amount, False):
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

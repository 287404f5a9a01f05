"""What the heuristic and the encoding share when they plan a payment with `rules.payment`.

Both ignore the surplus, and so count at most seven tokens of a type. That is faster, and the
released weights and the suite's frozen opponents depend on it. The legal actions are exact.
"""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.sweet_mess.model.components import BASICS, NONE, SIDE_B, SUPER
from pastryzoo.envs.sweet_mess.model.content import Card
from pastryzoo.envs.sweet_mess.model.state import Player
from pastryzoo.envs.sweet_mess.model.tallies import count
from pastryzoo.envs.sweet_mess.rules import payment

Purse = tuple[int, int]
"""`payment.Purse`, without the surplus."""


@compiled
def capped(tokens: int) -> int:
    return tokens - payment.surplus_of(tokens)


@compiled
def capped_purse(player: Player, stored: int, jars: int, may_decline_side_a: bool) -> Purse:
    """`payment.purse_of` for any storage. At the cap of supers, the chef's side A can hurt too."""
    helped = payment.with_chef(player, stored)
    is_at_cap = may_decline_side_a and count(stored, SUPER) >= payment.MOST_IN_UNARY
    tries_both = (player.chef_side == SIDE_B or is_at_cap) and helped != stored
    unary = payment.in_unary(helped + jars)
    return unary, payment.in_unary(stored + jars) if tries_both else unary


@compiled
def tokens_short(purse: Purse, cost: payment.Cost) -> int:
    helped, plain = purse
    fewest = payment.missing_from((helped, 0), cost, 0)
    other = fewest if plain == helped else payment.missing_from((plain, 0), cost, 0)
    # With `min`, this would be too large to be inlined in the callers' loops.
    return other if other < fewest else fewest


@compiled
def _most_plentiful(held: int, named: int) -> int:
    """Of the basics that are not named."""
    best, most = 0, -1
    for basic in range(BASICS):
        if count(named, basic) == 0 and count(held, basic) > most:
            best, most = basic, count(held, basic)
    return best


@compiled
def likely_basics(card: Card, held: int, first: int, second: int) -> int:
    """`payment.named_basics`, where a group whose type is NONE takes the most plentiful basic."""
    if first == NONE and card.groups[0]:
        first = _most_plentiful(held, payment.named_basics(card, NONE, NONE))
    if second == NONE and card.groups[1]:
        second = _most_plentiful(held, payment.named_basics(card, first, NONE))
    return payment.named_basics(card, first, second)

"""What livres, sweets and cards are worth to a seat, in credits.

Nothing here reads more than the open table, the hand of the seat to move, and everyone's livres,
which an attentive player can count.
"""

import numpy as np

from pastryzoo.agents.patissier.heuristic.style import Style
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.patissier.model import cards
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import Table, copies_in
from pastryzoo.envs.patissier.rules.legality import can_change, can_change_suddenly, most_exchanged

FINAL_LIVRE = 1 / cards.LIVRES_PER_FINAL_CREDIT

_MIDDLE = (cards.LEAST_POPULAR + cards.MOST_POPULAR) / 2
_MOST_SPENT = cards.EXCHANGE_RATE * cards.MOST_EXCHANGED
_DISTANT_SUPPLY = 10
"""In turns."""
_LONG_GAME = 10
"""In rounds."""
_ENOUGH_LIVRES = 14
_ONE_IN = np.array([0, 1, 1 / 2, 1 / 3, 1 / 4])
"""Multiplying by these is far faster than dividing."""
_PILE = (cards.COPIES.sum(axis=1) - cards.DEALT_CARDS * np.arange(5) - cards.BOTTOM_CARDS + 1) / 3
"""By number of players, about how many cards lie between two supplies."""


@compiled
def turns_left(table: Table) -> float:
    """How many turns are likely to follow this one. The last supply hides in the bottom cards."""
    bottom = min(table.community_size, cards.BOTTOM_CARDS)
    earlier_supplies = cards.SUPPLIES - 1 - table.supplies_drawn
    return max(table.community_size - earlier_supplies - (bottom + 1) * 0.5, 0.0)


@compiled
def rounds_left(table: Table) -> float:
    return turns_left(table) * float(_ONE_IN[table.num_players])


@compiled
def richest_rival(table: Table, seat: int) -> int:
    most = 0
    for rival in range(table.num_players):
        most = max(most, table.livres[rival] if rival != seat else 0)
    return most


@compiled
def mean_livres(table: Table) -> float:
    total = 0
    for seat in range(table.num_players):
        total += table.livres[seat]
    return total * float(_ONE_IN[table.num_players])


@compiled
def lead_in(table: Table, seat: int, sweet: int) -> float:
    """How many more of a sweet a seat holds than its average rival."""
    own, everyone = table.sweets[seat, sweet], 0
    for other in range(table.num_players):
        everyone += table.sweets[other, sweet]
    return own - (everyone - own) * float(_ONE_IN[table.num_players - 1])


@compiled
def livre_worth(table: Table, style: Style, livres: float) -> float:
    """One more livre, to a seat that has `livres`: its final value, and what it may yet buy."""
    rounds = rounds_left(table)
    plenty = style.purse + livres + style.inflation * mean_livres(table)
    return FINAL_LIVRE + style.livre * rounds * style.purse / (
        max((rounds + style.patience) * plenty, 1.0)
    )


@compiled
def own_livre_worth(table: Table, style: Style, seat: int) -> float:
    """`livre_worth` for the seat to move, which knows if it holds an exchange card."""
    worth = livre_worth(table, style, table.livres[seat])
    if table.livres[seat] <= 1.5 * _MOST_SPENT and copies_in(table.hand[seat], cards.EXCHANGE):
        return max(worth, style.exchange_plan * min(rounds_left(table), 1.0))
    return worth


@compiled
def _turns_to_supply(table: Table) -> float:
    later_piles = cards.SUPPLIES - 1 - table.supplies_drawn
    if later_piles <= 0:
        return turns_left(table)
    below = cards.BOTTOM_CARDS + later_piles * (float(_PILE[table.num_players]) + 1)
    return max(table.community_size - below, 0.0)


@compiled
def sweet_worth(table: Table, style: Style, seat: int, sweet: int) -> float:
    """The popularity that a seat expects a sweet to have at the next supply."""
    popularity, hand = table.popularity[sweet], table.hand[seat]
    steps = copies_in(hand, cards.RISE + sweet) - copies_in(hand, cards.DECLINE + sweet)
    drift = (
        style.reversion * (_MIDDLE - popularity)
        + style.foresight * steps
        + style.collecting * lead_in(table, seat, sweet)
    )
    return popularity + drift * min(_turns_to_supply(table) * (1 / _DISTANT_SUPPLY), 1.0)


@compiled
def steering_worth(table: Table, style: Style, card: int, sweet: int) -> float:
    """What the host gains on its rivals by using a popularity card on a sweet."""
    lead = style.steering * lead_in(table, table.host, sweet)
    if card < cards.SUDDEN_RISE:
        return cards.POPULARITY_CREDITS + (lead if card < cards.DECLINE else -lead)
    lead *= cards.SUDDEN_CHANGE
    return cards.SUDDEN_CREDITS + (lead if card == cards.SUDDEN_RISE else -lead)


@compiled
def credits_to_buy(table: Table, style: Style) -> int:
    """At an exchange: as many as are worth more than their livres."""
    livres = table.livres[table.host]
    bought = most_exchanged(livres)
    while bought:
        last = livre_worth(table, style, livres - cards.EXCHANGE_RATE * bought)
        if style.thrift * cards.EXCHANGE_RATE * last < 1:
            break
        bought -= 1
    return bought


@compiled
def _shortage(livres: int) -> float:
    """From 1 with no livres, down to 0 with enough to contest a sweet."""
    return max(1 - livres * (1 / _ENOUGH_LIVRES), 0.0)


@compiled
def play_worth(table: Table, content: Content, style: Style, card: int) -> float:
    """What the host gains by playing a card now rather than later."""
    sweet, livres = card % cards.SWEETS, table.livres[table.host]
    if card < cards.SWEET_CARDS:
        gain = style.play_sweet + style.play_popular * (table.popularity[sweet] - _MIDDLE)
        gain += style.bargain * _shortage(richest_rival(table, table.host))
        gain -= style.poverty * _shortage(livres)
        return gain + (style.play_sealed if card >= cards.SEALED else 0.0)
    if card < cards.SUDDEN_RISE:
        if not can_change(table, sweet, 1 if card < cards.DECLINE else -1):
            return style.play_unusable
        return max(steering_worth(table, style, card, sweet), style.play_unusable)
    if card <= cards.SUDDEN_DECLINE:
        best = style.play_unusable
        for sweet in range(cards.SWEETS):
            if can_change_suddenly(table, content, card, sweet):
                best = max(best, steering_worth(table, style, card, sweet))
        return best
    if card == cards.EARN:
        need = style.play_earn + style.earn_need * _shortage(livres)
        return cards.EARNED_LIVRES * FINAL_LIVRE + need * min(rounds_left(table) / 2, 1.0)
    if card == cards.EXCHANGE:
        spent = min(livres, _MOST_SPENT)
        kept = livre_worth(table, style, livres - spent / 2)
        profit = spent * max(1 / cards.EXCHANGE_RATE - style.thrift * kept, 0.0)
        return style.play_exchange + profit - style.exchange_delay * _earliness(table)
    if card == cards.SHUFFLE:
        return style.play_shuffle
    if card == cards.ATTACK:
        return style.play_attack * min(rounds_left(table), 1.0)
    return style.play_again


@compiled
def _earliness(table: Table) -> float:
    return rounds_left(table) * (1 / _LONG_GAME)


@compiled
def keep_worth(table: Table, style: Style, card: int) -> float:
    """What a card is worth in a deck, if it is sure to come up."""
    if card < cards.SWEET_CARDS:
        worth = style.keep_popular * (table.popularity[card % cards.SWEETS] - _MIDDLE)
        return worth + (style.keep_sealed if card >= cards.SEALED else 0.0)
    early = _earliness(table)
    if card < cards.SUDDEN_RISE:
        return style.keep_steering + style.early_steering * early
    if card <= cards.SUDDEN_DECLINE:
        return style.keep_sudden + style.early_other * early
    if card == cards.EARN:
        return style.keep_earn + style.early_earn * early
    if card == cards.EXCHANGE:
        return style.keep_exchange + style.early_exchange * early
    if card == cards.AGAIN:
        return style.keep_again + style.early_again * early
    worth = style.keep_shuffle if card == cards.SHUFFLE else style.keep_attack
    return worth + style.early_other * early


@compiled
def chance_to_play(table: Table, seat: int) -> float:
    """The rough probability that a card discarded now is drawn again before the game ends."""
    draws = rounds_left(table) - table.stack_size[seat]
    pile = table.discard_size[seat] + table.stack_size[seat] + 1
    return min(max(draws / pile, 0.0), 1.0)

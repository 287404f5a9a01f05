"""A hand-written policy for Proud Patissier. It weighs every choice in credits.

It reads only what the seat to move knows: its own hand, the open table and everyone's livres,
which an attentive player can count.
"""

from pastryzoo.envs.core.chance import Dice, roll_fraction
from pastryzoo.envs.core.compiling import compiled
from pastryzoo.envs.core.legal import is_legal
from pastryzoo.envs.core.records import Record, float32
from pastryzoo.envs.patissier import actions, cards
from pastryzoo.envs.patissier.legality import can_change, can_change_suddenly
from pastryzoo.envs.patissier.table import (
    EFFECT,
    IN_CIRCUIT,
    IN_SEALED,
    PLAYING,
    REMOVING,
    TAKING,
    Content,
    Table,
    has_bid,
    left_of,
    standing_bid,
)

FINAL_LIVRE = 1 / cards.LIVRES_PER_FINAL_CREDIT


class Style(Record):
    livre: float = float32()
    """What a livre is worth above its final value, with the whole game to come."""
    purse: float = float32()
    """The number of livres at which one more is worth that much."""
    sealed_share: float = float32()
    """The part of its limit that it bids in a sealed auction."""
    open_share: float = float32()
    """The part of its limit that it bids in a circuit while others are still to speak."""
    hosting: float = float32()
    """The part of a sweet's popularity that auctioning it is worth."""
    again: float = float32()
    attack: float = float32()


@compiled
def choose(table: Table, content: Content, style: Style, dice: Dice) -> int:
    if table.phase == IN_CIRCUIT or table.phase == IN_SEALED:
        return _bid(table, style, dice)
    if table.phase == TAKING:
        livres = table.old_livres * _livre_worth(table, style, table.host)
        gain = _card_worth(table, content, style, table.old_card) - _card_worth(
            table, content, style, table.new_card
        )
        will_be_played = min(table.community_size / (6 * table.num_players), 1.0)
        return actions.TAKE_OLD if gain * will_be_played + livres > 0 else actions.TAKE_NEW
    if table.phase == PLAYING:
        return actions.PLAY + _best_card(table, content, style, table.host)
    if table.phase == REMOVING:
        return actions.REMOVE + _best_card(table, content, style, table.target)
    if table.phase == EFFECT:
        return _effect(table, style)
    worth = _livre_worth(table, style, table.current_player)
    return (
        actions.LIVRES if worth > 1 and table.supplies_drawn < cards.SUPPLIES else actions.CREDITS
    )


@compiled
def _livre_worth(table: Table, style: Style, seat: int) -> float:
    time_left = table.community_size / (14 * table.num_players)
    return FINAL_LIVRE + style.livre * time_left * 2 * style.purse / (
        style.purse + table.livres[seat]
    )


@compiled
def _lead_in(table: Table, sweet: int) -> float:
    """How many more of a sweet the host has than the average rival."""
    rivals = -table.sweets[table.host, sweet]
    for seat in range(table.num_players):
        rivals += table.sweets[seat, sweet]
    return table.sweets[table.host, sweet] - rivals / (table.num_players - 1)


@compiled
def _card_worth(table: Table, content: Content, style: Style, card: int) -> float:
    """What the host gains on its rivals by playing a card now."""
    sweet, livre = card % cards.SWEETS, _livre_worth(table, style, table.host)
    if card < cards.SWEET_CARDS:
        return style.hosting * table.popularity[sweet]
    if card < cards.SUDDEN_RISE:
        change = 1 if card < cards.DECLINE else -1
        is_usable = can_change(table, sweet, change)
        return cards.POPULARITY_CREDITS + change * _lead_in(table, sweet) if is_usable else 0.0
    if card <= cards.SUDDEN_DECLINE:
        best, change = (
            0.0,
            cards.SUDDEN_CHANGE if card == cards.SUDDEN_RISE else -cards.SUDDEN_CHANGE,
        )
        for sweet in range(cards.SWEETS):
            if can_change_suddenly(table, content, card, sweet):
                best = max(best, cards.SUDDEN_CREDITS + change * _lead_in(table, sweet))
        return best
    if card == cards.EARN:
        return cards.EARNED_LIVRES * livre
    if card == cards.EXCHANGE:
        most = min(table.livres[table.host] // cards.EXCHANGE_RATE, cards.MOST_EXCHANGED)
        return most * max(1 - cards.EXCHANGE_RATE * livre, 0.0)
    if card == cards.SHUFFLE:
        return float(cards.SHUFFLE_CREDITS)
    return style.attack if card == cards.ATTACK else style.again


@compiled
def _best_card(table: Table, content: Content, style: Style, seat: int) -> int:
    best, best_worth = cards.NO_CARD, -1e9
    for place in range(table.hand_size[seat]):
        worth = _card_worth(table, content, style, table.hand[seat, place])
        if worth > best_worth:
            best, best_worth = table.hand[seat, place], worth
    return best


@compiled
def _bid(table: Table, style: Style, dice: Dice) -> int:
    seat, so_far = table.current_player, table.bids[table.current_player]
    limit = table.popularity[table.played % cards.SWEETS] / _livre_worth(table, style, seat)
    richest_rival = 0
    for rival in range(table.num_players):
        if rival != seat and (table.phase == IN_SEALED or not has_bid(table, rival)):
            richest_rival = max(richest_rival, table.livres[rival])
    if seat == table.host:
        # A host that wins pays the bank, and also goes without the rival's payment.
        limit *= 0.5
    if table.phase == IN_SEALED:
        lowest = 0
        wanted = min(int(limit * style.sealed_share + roll_fraction(dice)), richest_rival + 1)
    else:
        lowest = standing_bid(table) + 1
        if so_far == 0 and lowest > min(limit, table.livres[seat]):
            return actions.PASS
        wanted = min(int(limit * style.open_share), richest_rival)
    rest = max(min(wanted, table.livres[seat]), lowest, so_far) - so_far
    return actions.BID + min(rest, actions.BID_STEP)


@compiled
def _effect(table: Table, style: Style) -> int:
    card, best, best_worth = table.played, actions.SKIP, 0.0
    if card == cards.EXCHANGE:
        most = min(table.livres[table.host] // cards.EXCHANGE_RATE, cards.MOST_EXCHANGED)
        pays = cards.EXCHANGE_RATE * _livre_worth(table, style, table.host) < 1
        return actions.EXCHANGE_ONE + most - 1 if most and pays else actions.SKIP
    if card == cards.ATTACK:
        for seats in range(1, table.num_players):
            worth = 1.0 + table.credits[left_of(table, table.host, seats)]
            if is_legal(table.legal, actions.ATTACK_NEXT + seats - 1) and worth > best_worth:
                best, best_worth = actions.ATTACK_NEXT + seats - 1, worth
        return best
    if card == cards.SUDDEN_RISE or card == cards.SUDDEN_DECLINE:
        change = cards.SUDDEN_CHANGE if card == cards.SUDDEN_RISE else -cards.SUDDEN_CHANGE
        for sweet in range(cards.SWEETS):
            worth = cards.SUDDEN_CREDITS + change * _lead_in(table, sweet)
            if is_legal(table.legal, actions.CHOOSE + sweet) and worth > best_worth:
                best, best_worth = actions.CHOOSE + sweet, worth
        return best
    return actions.USE if is_legal(table.legal, actions.USE) else actions.SKIP

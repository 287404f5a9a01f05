"""Which actions are legal."""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import allow, allow_range, forbid_all
from pastryzoo.envs.patissier.model import actions, cards, state
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import Table, left_of, standing_bid


@compiled
def offer_actions(table: Table, content: Content) -> None:
    legal = table.legal
    forbid_all(legal)
    if table.phase == state.TAKING:
        allow_range(legal, actions.TAKE_OLD, actions.TAKE_NEW)
    elif table.phase == state.PLAYING:
        for place in range(table.hand_size[table.host]):
            allow(legal, actions.PLAY + table.hand[table.host, place])
    elif state.in_auction(table):
        offer_bids(table)
    elif table.phase == state.EFFECT:
        allow(legal, actions.SKIP)
        offer_effect(table, content)
    elif table.phase == state.REMOVING:
        for place in range(table.hand_size[table.target]):
            allow(legal, actions.REMOVE + table.hand[table.target, place])
    elif table.phase == state.SUPPLYING:
        allow_range(legal, actions.CREDITS, actions.LIVRES)


@compiled
def offer_bids(table: Table) -> None:
    so_far = table.bids[table.current_player]
    lowest = standing_bid(table) + 1 if table.phase == state.IN_CIRCUIT else 0
    highest = table.livres[table.current_player]
    if table.phase == state.IN_CIRCUIT and so_far == 0:
        allow(table.legal, actions.PASS)
    if lowest <= highest:
        first, last = max(lowest - so_far, 0), min(highest - so_far, actions.BID_STEP - 1)
        allow_range(table.legal, actions.BID + first, actions.BID + last)
        if so_far + actions.BID_STEP <= highest:
            allow(table.legal, actions.BID_MORE)


@compiled
def offer_effect(table: Table, content: Content) -> None:
    card, legal = table.played, table.legal
    if card < cards.SUDDEN_RISE:
        if can_change(table, card % cards.SWEETS, 1 if card < cards.DECLINE else -1):
            allow(legal, actions.USE)
    elif card == cards.SUDDEN_RISE or card == cards.SUDDEN_DECLINE:
        for sweet in range(cards.SWEETS):
            if can_change_suddenly(table, content, card, sweet):
                allow(legal, actions.CHOOSE + sweet)
    elif card == cards.EXCHANGE:
        most = most_exchanged(table.livres[table.host])
        allow_range(legal, actions.EXCHANGE_ONE, actions.EXCHANGE_ONE + most - 1)
    elif card == cards.ATTACK:
        for seats in range(1, table.num_players):
            if table.hand_size[left_of(table, table.host, seats)]:
                allow(legal, actions.ATTACK_NEXT + seats - 1)
    else:
        allow(legal, actions.USE)


@compiled
def most_exchanged(livres: int) -> int:
    """The most credits that an exchange card can buy."""
    return min(livres // cards.EXCHANGE_RATE, cards.MOST_EXCHANGED)


@compiled
def can_change(table: Table, sweet: int, change: int) -> bool:
    return cards.LEAST_POPULAR <= table.popularity[sweet] + change <= cards.MOST_POPULAR


@compiled
def can_change_suddenly(table: Table, content: Content, card: int, sweet: int) -> bool:
    popularity = table.popularity
    if card == cards.SUDDEN_DECLINE and content.declines_most_popular:
        wanted = max(popularity[0], popularity[1], popularity[2])
    else:
        wanted = min(popularity[0], popularity[1], popularity[2])
    change = cards.SUDDEN_CHANGE if card == cards.SUDDEN_RISE else -cards.SUDDEN_CHANGE
    return popularity[sweet] == wanted and can_change(table, sweet, change)

"""What the full state adds to a seat's observation. Seats are counted from that one."""

from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.features import Layout, feature
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import overlay
from pastryzoo.envs.core.records import Matrix, Record, Row, Vector, nested
from pastryzoo.envs.patissier.model import state
from pastryzoo.envs.patissier.model.cards import CARD_NAMES, HAND_SIZE, KINDS, MOST_COPIES
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import COMMUNITY_SIZE, DECK_SIZE, Table, left_of
from pastryzoo.envs.patissier.observation.tensor import MOST_LIVRES

_CARDS = len(CARD_NAMES)
_NEXT_SHOWN = 3


class HiddenOfPlayer(Record):
    livres: int = feature("Its livres", most=MOST_LIVRES, unit=40)
    bid: int = feature("Its bid in this auction", most=MOST_LIVRES, unit=20)
    hand: Vector = feature("Its hand, by card", KINDS, most=HAND_SIZE, unit=1)
    stack: Vector = feature("Its stack, by card", KINDS, most=MOST_COPIES, unit=2)
    next_card: Vector = feature("The top card of its stack", KINDS)
    stack_order: Vector = feature(
        "Its stack from the top: each card's number plus 1", DECK_SIZE, most=KINDS
    )
    removed: Vector = feature("The cards that it lost to attacks", KINDS, most=MOST_COPIES, unit=2)


class Hidden(Record):
    community: Vector = feature("The community stack, by card", _CARDS, most=MOST_COPIES, unit=4)
    next_cards: Matrix = feature("Its top three cards", _NEXT_SHOWN, _CARDS)
    community_order: Vector = feature(
        "All of it, from the top: each card's number plus 1", COMMUNITY_SIZE, most=_CARDS
    )
    players: Row[HiddenOfPlayer] = nested(HiddenOfPlayer, MAX_SEATS)


LAYOUT = Layout(Hidden)
SCALE = LAYOUT.scale
_as_hidden = overlay(Hidden)


@compiled
def reveal(table: Table, content: Content, seat: int, out: Vector) -> None:
    hidden = _as_hidden(out)
    for depth in range(table.community_size):
        card = table.community[table.community_size - 1 - depth]
        hidden.community[card] += 1
        hidden.community_order[depth] = card + 1
        if depth < _NEXT_SHOWN:
            hidden.next_cards[depth, card] = 1
    for place in range(table.num_players):
        _reveal_player(table, left_of(table, seat, place), hidden.players[place])
    for index in range(table.removal_count):
        card, target, _ = state.removal(table, index)
        hidden.players[left_of(table, target, table.num_players - seat)].removed[card] += 1


@compiled
def _reveal_player(table: Table, seat: int, hidden: HiddenOfPlayer) -> None:
    hidden.livres = min(table.livres[seat], MOST_LIVRES)
    hidden.bid = min(table.bids[seat], MOST_LIVRES)
    for place in range(table.hand_size[seat]):
        hidden.hand[table.hand[seat, place]] += 1
    for depth in range(table.stack_size[seat]):
        card = table.deck[seat, table.stack_size[seat] - 1 - depth]
        hidden.stack[card] += 1
        hidden.stack_order[depth] = card + 1
        if depth == 0:
            hidden.next_card[card] = 1

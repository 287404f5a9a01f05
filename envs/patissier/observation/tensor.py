"""What a seat observes. Seats are counted from the observer's own, to the left."""

from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.features import Layout, feature, mark
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.memory import overlay
from pastryzoo.envs.core.jit.rows import copy_row, count_hand, count_pile, subtract_row
from pastryzoo.envs.core.records import Record, Row, Vector, nested
from pastryzoo.envs.patissier.model import cards, state
from pastryzoo.envs.patissier.model.cards import HAND_SIZE, KINDS, MOST_COPIES, SWEETS
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import COMMUNITY_SIZE, MOST_TURNS, Table, has_bid, left_of
from pastryzoo.envs.patissier.rules import knowledge

_MOST_SWEETS = 2 * MOST_COPIES
_WORTH_OF_ALL_SWEETS = SWEETS * _MOST_SWEETS * cards.MOST_POPULAR
# Upper bounds: everything that the bank can pay out, held by one seat.
MOST_LIVRES = (
    MAX_SEATS * cards.STARTING_LIVRES
    + MOST_TURNS * (1 + cards.EARNED_LIVRES)
    + _WORTH_OF_ALL_SWEETS
)
MOST_CREDITS = (
    MOST_TURNS * cards.MOST_EXCHANGED + cards.SUPPLIES * cards.SUPPLY_CREDITS + _WORTH_OF_ALL_SWEETS
)


class PlayerFeatures(Record):
    present: int = feature("The seat is in the game")
    is_host: int = feature("It is this seat's turn")
    is_to_move: int = feature("This seat decides now")
    is_target: int = feature("The host is looking at this seat's hand")
    has_bid: int = feature("Its bid or pass in this auction is in")
    bid: int = feature(
        "Its open bid; for the observer, also a sealed or unfinished one", most=MOST_LIVRES, unit=20
    )
    livres: int = feature(
        "Its livres (of other seats: perfect recall only)", most=MOST_LIVRES, unit=40
    )
    credits: int = feature("Its credits", most=MOST_CREDITS, unit=50)
    sweets: Vector = feature("The sweets in front of it", SWEETS, most=_MOST_SWEETS, unit=3)
    hand_size: int = feature("Cards in its hand", most=HAND_SIZE)
    stack_size: int = feature("Cards in its stack", most=state.DECK_SIZE, unit=10)
    discard: Vector = feature("Its discard pile, by card", KINDS, most=MOST_COPIES, unit=2)
    hand: Vector = feature(
        "The observer's own hand, or the hand it is looking at. With perfect recall, "
        "also the cards known to have been drawn and not played",
        KINDS,
        most=MOST_COPIES,
        unit=1,
    )
    known: Vector = feature(
        "Perfect recall: the cards known to be in its hand or stack",
        KINDS,
        most=MOST_COPIES,
        unit=2,
    )
    removed_unseen: int = feature(
        "Perfect recall: how many cards it lost to attacks that the observer did not see, "
        "which `hand` and `known` may still count",
        most=MOST_TURNS,
        unit=2,
    )


class Observation(Record):
    phase: Vector = feature(f"One of: {', '.join(state.PHASE_NAMES)}", len(state.PHASE_NAMES))
    popularity: Vector = feature("Of each sweet", SWEETS, most=cards.MOST_POPULAR)
    supplies_drawn: Vector = feature("One of 0 to 3", cards.SUPPLIES + 1)
    community_size: int = feature("Cards in the community stack", most=COMMUNITY_SIZE)
    cards_before_supply: int = feature(
        "Cards sure to come before the next supply", most=COMMUNITY_SIZE, unit=16
    )
    old_card: Vector = feature("The card on offer", KINDS)
    old_livres: int = feature("The livres on it", most=cards.MOST_LIVRES_ON_OFFER)
    new_card: Vector = feature("The second card, in the take phase", KINDS)
    played: Vector = feature("The card at auction, or whose effect is being decided", KINDS)
    sweet: Vector = feature("The sweet at auction, or being cashed in", SWEETS)
    worth: int = feature(
        "Its popularity, times the number being cashed in",
        most=_MOST_SWEETS * cards.MOST_POPULAR,
        unit=10,
    )
    standing_bid: int = feature("The bid to beat in a circuit", most=MOST_LIVRES, unit=20)
    declines_most_popular: int = feature('The option `sudden_decline` is "most"')
    has_perfect_recall: int = feature('The option `recall` is "perfect"')
    unseen: Vector = feature(
        "Perfect recall: the cards that the observer has not seen", KINDS, most=MOST_COPIES, unit=4
    )
    players: Row[PlayerFeatures] = nested(PlayerFeatures, MAX_SEATS)


LAYOUT = Layout(Observation)
_as_observation = overlay(Observation)


@compiled_once
def observe(table: Table, content: Content, seat: int, out: Vector) -> None:
    seen = _as_observation(out)
    _observe_middle(table, seen)
    seen.declines_most_popular = content.declines_most_popular
    for place in range(table.num_players):
        _observe_player(table, seat, left_of(table, seat, place), seen.players[place])
    if content.has_perfect_recall:
        _recall(table, seat, seen)


@compiled
def cards_before_supply(table: Table) -> int:
    """How many cards are sure to be turned up before the next supply."""
    for place in range(table.community_size - 1, cards.BOTTOM_CARDS - 1, -1):
        if table.community[place] == cards.SUPPLY:
            return table.community_size - 1 - place
    return max(table.community_size - cards.BOTTOM_CARDS, 0)


@compiled
def _observe_middle(table: Table, seen: Observation) -> None:
    seen.phase[table.phase] = 1
    for sweet in range(SWEETS):
        seen.popularity[sweet] = table.popularity[sweet]
    seen.supplies_drawn[table.supplies_drawn] = 1
    seen.community_size = table.community_size
    seen.cards_before_supply = cards_before_supply(table)
    seen.old_card[table.old_card] = 1
    seen.old_livres = table.old_livres
    mark(seen.new_card, table.new_card)
    mark(seen.played, table.played)
    if 0 <= table.played < cards.SWEET_CARDS:
        seen.sweet[table.played % SWEETS] = 1
        seen.worth = table.popularity[table.played % SWEETS]
    if table.phase == state.SUPPLYING:
        sweet = state.next_to_cash(table, table.current_player)
        seen.sweet[sweet] = 1
        seen.worth = table.popularity[sweet] * table.sweets[table.current_player, sweet]
    if table.phase == state.IN_CIRCUIT:
        seen.standing_bid = min(state.standing_bid(table), MOST_LIVRES)


@compiled
def _observe_player(table: Table, observer: int, seat: int, seen: PlayerFeatures) -> None:
    seen.present = 1
    seen.is_host = seat == table.host
    seen.is_to_move = seat == table.current_player
    seen.is_target = seat == table.target
    seen.has_bid = has_bid(table, seat)
    # Only a position set up by hand can hold more than the bounds.
    is_bid_shown = (seat == observer) | (table.phase == state.IN_CIRCUIT) & has_bid(table, seat)
    seen.bid = min(table.bids[seat], MOST_LIVRES) * is_bid_shown
    if seat == observer:
        seen.livres = min(table.livres[seat], MOST_LIVRES)
    seen.credits = min(table.credits[seat], MOST_CREDITS)
    for sweet in range(SWEETS):
        seen.sweets[sweet] = table.sweets[seat, sweet]
    seen.hand_size = table.hand_size[seat]
    seen.stack_size = table.stack_size[seat]
    count_pile(seen.discard, table.deck[seat], table.discard_size[seat], KINDS)
    is_shown = table.phase == state.REMOVING and observer == table.host and seat == table.target
    if seat == observer or is_shown:
        count_hand(seen.hand, table.hand[seat], KINDS)


@compiled
def _recall(table: Table, observer: int, seen: Observation) -> None:
    seen.has_perfect_recall = 1
    copy_row(seen.unseen, cards.COPIES[table.num_players], KINDS)
    for place in range(table.num_players):
        seat, player = left_of(table, observer, place), seen.players[place]
        player.livres = min(table.livres[seat], MOST_LIVRES)
        knowledge.count_held(table, observer, seat, player.hand)
        copy_row(player.known, table.known[observer, seat], KINDS)
        subtract_row(seen.unseen, player.discard, KINDS)
    knowledge.cross_off_seen(table, observer, seen.unseen)
    for index in range(table.removal_count):
        _, target, attacker = state.removal(table, index)
        player = seen.players[left_of(table, target, table.num_players - observer)]
        player.removed_unseen += (observer != target) & (observer != attacker)

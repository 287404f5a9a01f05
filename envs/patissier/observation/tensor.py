"""What a seat observes. Seats are counted from the observer's own, to the left."""

from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.features import Layout, feature, mark
from pastryzoo.envs.core.jit.bits import bit_length
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.counts import count_card, count_hand, write_counts
from pastryzoo.envs.core.jit.memory import overlay
from pastryzoo.envs.core.jit.rows import assume_no_overlap, clear_all_but, places_of
from pastryzoo.envs.core.records import Record, Row, Vector, nested
from pastryzoo.envs.patissier.model import cards, state
from pastryzoo.envs.patissier.model.cards import HAND_SIZE, KINDS, MOST_COPIES, NO_CARD, SWEETS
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
_clear = clear_all_but(Observation)


@compiled_once
def observe(table: Table, content: Content, seat: int, out: Vector) -> None:
    assume_no_overlap()
    _clear(out)
    seen = _as_observation(out)
    _observe_middle(table, seen)
    seen.declines_most_popular = content.declines_most_popular
    placed = count_card(NO_CARD)
    for place in range(table.num_players):
        owner, player = left_of(table, seat, place), seen.players[place]
        _observe_player(table, seat, owner, player)
        discard = knowledge.discard_pile(table, owner)
        write_counts(player.discard, discard, KINDS)
        if content.has_perfect_recall:
            known = knowledge.known_cards(table, seat, owner)
            write_counts(player.known, known, KINDS)
            write_counts(player.hand, knowledge.held_cards(table, seat, owner), KINDS)
            placed += discard + known
        elif owner == seat or (seat == table.host and owner == table.target):
            write_counts(player.hand, count_hand(table.hand[owner], HAND_SIZE), KINDS)
        if content.has_perfect_recall or owner == seat:
            player.livres = min(table.livres[owner], MOST_LIVRES)
    if content.has_perfect_recall:
        seen.has_perfect_recall = 1
        write_counts(seen.unseen, knowledge.cards_in_decks(table, seat) - placed, KINDS)
        _observe_removals(table, seat, seen)


@compiled
def cards_before_supply(table: Table) -> int:
    """How many cards are sure to be turned up before the next supply."""
    in_stack = (1 << table.community_size) - 1
    supplies = places_of(table.community, cards.SUPPLY, COMMUNITY_SIZE) & in_stack
    # Any of the bottom cards may be one.
    return max(table.community_size - bit_length(supplies | 1 << cards.BOTTOM_CARDS - 1), 0)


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
    # The phase is hard to predict, so only the rare one is a branch.
    sweet, count = max(table.played, 0) % SWEETS, int(state.in_auction(table))
    if table.phase == state.SUPPLYING:
        sweet = state.next_to_cash(table, table.current_player)
        count = table.sweets[table.current_player, sweet]
    seen.sweet[sweet], seen.worth = count > 0, table.popularity[sweet] * count
    to_beat = min(state.standing_bid(table), MOST_LIVRES)
    seen.standing_bid = to_beat * (table.phase == state.IN_CIRCUIT)


@compiled
def _observe_player(table: Table, observer: int, seat: int, seen: PlayerFeatures) -> None:
    seen.present = 1
    seen.is_host = seat == table.host
    seen.is_to_move = seat == table.current_player
    seen.is_target = seat == table.target
    seen.has_bid = bid_is_in = has_bid(table, seat)
    # Only a position set up by hand can hold more than the bounds.
    is_bid_shown = (seat == observer) | (table.phase == state.IN_CIRCUIT) & bid_is_in
    seen.bid = min(table.bids[seat], MOST_LIVRES) * is_bid_shown
    seen.credits = min(table.credits[seat], MOST_CREDITS)
    for sweet in range(SWEETS):
        seen.sweets[sweet] = table.sweets[seat, sweet]
    seen.hand_size = table.hand_size[seat]
    seen.stack_size = table.stack_size[seat]


@compiled
def _observe_removals(table: Table, observer: int, seen: Observation) -> None:
    for index in range(table.removal_count):
        _, target, attacker = state.removal(table, index)
        player = seen.players[left_of(table, target, table.num_players - observer)]
        player.removed_unseen += (observer != target) & (observer != attacker)

"""The state of a game, and small helpers that read and write it."""

from pastryzoo.envs.core.contract import MAX_SEATS, BaseTable
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.legal import Legal, words_for
from pastryzoo.envs.core.records import Cube, Matrix, Vector, int8, int16, int32, uint64
from pastryzoo.envs.patissier.model import cards
from pastryzoo.envs.patissier.model.actions import ACTION_NAMES
from pastryzoo.envs.patissier.model.cards import HAND_SIZE, KINDS, NO_CARD, SUPPLIES, SWEETS

PHASE_NAMES = ("take", "play", "circuit", "sealed", "effect", "remove", "supply", "over")
TAKING, PLAYING, IN_CIRCUIT, IN_SEALED, EFFECT, REMOVING, SUPPLYING, OVER = range(len(PHASE_NAMES))

COMMUNITY_SIZE = cards.ALL_CARDS - MAX_SEATS * cards.DEALT_CARDS + SUPPLIES
MOST_TURNS = COMMUNITY_SIZE - SUPPLIES - 1
DECK_SIZE = cards.DEALT_CARDS + MOST_TURNS


class Table(BaseTable):
    legal: Legal = uint64(words_for(len(ACTION_NAMES)))
    phase: int = int8()
    """An index into `PHASE_NAMES`."""
    host: int = int8()
    """Whose turn it is."""
    supplies_drawn: int = int8()
    popularity: Vector = int8(SWEETS)

    community: Vector = int8(COMMUNITY_SIZE)
    """The community stack, from the bottom up. Its unused end holds the removals: see `removal`."""
    community_size: int = int8()
    old_card: int = int8()
    """The card on offer. `old_livres` lie on it."""
    old_livres: int = int8()
    new_card: int = int8()
    """The second card on offer in the take phase; otherwise NO_CARD."""
    played: int = int8()
    """The sweet at auction, or the card (already discarded) whose effect is being decided."""
    target: int = int8()
    """Whose hand the host is looking at in the remove phase; otherwise -1."""
    bids: Vector = int16(MAX_SEATS)
    """In this auction; 0 is a pass in a circuit. The current player's is unfinished."""
    auctioned: Vector = int8(cards.SWEET_CARDS)
    """How many of each sweet card have been sold so far."""

    livres: Vector = int16(MAX_SEATS)
    credits: Vector = int16(MAX_SEATS)
    sweets: Matrix = int8(MAX_SEATS, SWEETS)
    """By seat and sweet, those won since the last supply."""
    hand: Matrix = int8(MAX_SEATS, HAND_SIZE)
    """Sorted, so that its order tells nothing, and padded with NO_CARD."""
    hand_size: Vector = int8(MAX_SEATS)
    deck: Matrix = int8(MAX_SEATS, DECK_SIZE)
    """The stack from the front, bottom first; the discard pile from the back, oldest first."""
    stack_size: Vector = int8(MAX_SEATS)
    discard_size: Vector = int8(MAX_SEATS)
    shuffles: Vector = int8(MAX_SEATS)
    """How often each seat has shuffled. With the seed, it decides the next shuffle."""
    removal_count: int = int8()
    """How many cards attacks have removed."""

    # What each observer remembers, kept by `knowledge`. Observer `num_players` is a spectator.
    known: Cube = int8(MAX_SEATS + 1, MAX_SEATS, KINDS)
    """By observer, owner and card: copies sure to be in the hand or stack, or removed unseen."""
    glimpsed: Cube = int8(MAX_SEATS, MAX_SEATS, HAND_SIZE)
    """By attacker and owner: the cards of a hand that was looked at, until they are played."""
    ruled_out: Matrix = int32(MAX_SEATS, MAX_SEATS)
    """By attacker and owner: a bit for each card that the deck's unknown cards cannot be."""
    stack_limit: Matrix = int8(MAX_SEATS, KINDS)
    """The most copies that each stack can hold: all saw the discard pile it was made from."""
    maybe_removed: Matrix = int32(MAX_SEATS, 2)
    """By owner, two sets of publicly known cards: those that the first attack on it may have
    removed, and those that any later one may have."""


@compiled
def left_of(table: Table, seat: int, seats: int) -> int:
    """The seat that lies `seats` places to the left, for up to one round of the table."""
    other = seat + seats
    return other - table.num_players if other >= table.num_players else other


@compiled
def in_auction(table: Table) -> bool:
    return (table.phase == IN_CIRCUIT) | (table.phase == IN_SEALED)


@compiled
def has_bid(table: Table, seat: int) -> bool:
    """Whether a seat's bid is in. Bidding runs from the host's left round to the host."""
    shift = table.num_players - 1 - table.host  # Makes the first bidder seat 0.
    is_earlier = left_of(table, seat, shift) < left_of(table, table.current_player, shift)
    return in_auction(table) & is_earlier


@compiled
def standing_bid(table: Table) -> int:
    """The bid to beat in a circuit; 0 if there is none."""
    highest = 0
    for seat in range(MAX_SEATS):
        highest = max(highest, table.bids[seat] * (seat != table.current_player))
    return highest


@compiled
def next_to_cash(table: Table, seat: int) -> int:
    """The most popular sweet that a seat holds, or -1."""
    best = -1
    for sweet in range(SWEETS):
        if table.sweets[seat, sweet] and (
            best < 0 or table.popularity[sweet] > table.popularity[best]
        ):
            best = sweet
    return best


@compiled
def discarded(table: Table, seat: int, place: int) -> int:
    """A card of a discard pile, counted from the oldest."""
    return table.deck[seat, DECK_SIZE - 1 - place]


@compiled
def copies_in(hand: Vector, card: int) -> int:
    return int(hand[0] == card) + int(hand[1] == card) + int(hand[2] == card)


@compiled
def add_to(hand: Vector, card: int) -> None:
    """Sort a card into a hand that has room."""
    place = HAND_SIZE - 1
    while place > 0 and (hand[place - 1] == NO_CARD or hand[place - 1] > card):
        hand[place] = hand[place - 1]
        place -= 1
    hand[place] = card


@compiled
def take_from(hand: Vector, card: int) -> None:
    """Take one copy out of a hand, if it has one."""
    for place in range(HAND_SIZE):
        if hand[place] == card:
            for later in range(place, HAND_SIZE - 1):
                hand[later] = hand[later + 1]
            hand[HAND_SIZE - 1] = NO_CARD
            return


@compiled
def set_removal(table: Table, index: int, card: int, target: int, attacker: int) -> None:
    """Record a removal, in one byte at the end of `community`, to keep the table under a kilobyte.

    There is room, since each turn takes a card from the community stack and removes at most one.
    """
    rival = attacker - (attacker > target)
    packed = (card * MAX_SEATS + target) * (MAX_SEATS - 1) + rival
    table.community[COMMUNITY_SIZE - 1 - index] = packed - 128


@compiled
def removal(table: Table, index: int) -> tuple[int, int, int]:
    """The card, the target and the attacker of a removal, counted from the oldest."""
    rest, rival = divmod(table.community[COMMUNITY_SIZE - 1 - index] + 128, MAX_SEATS - 1)
    card, target = divmod(rest, MAX_SEATS)
    return card, target, rival + (rival >= target)

"""Redrawing all that one seat does not know.

Nothing here reads a hidden card, bid or seed; it only overwrites them.
"""

from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.counts import write_counts
from pastryzoo.envs.core.jit.memory import scratch_ints, scratch_record
from pastryzoo.envs.core.records import Record, Vector, int32
from pastryzoo.envs.core.rng import RNG, random_bits, random_int, shuffle
from pastryzoo.envs.patissier.model import cards, state
from pastryzoo.envs.patissier.model.cards import ALL_CARDS, KINDS, MOST_COPIES, NO_CARD
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import Table, add_to, has_bid, removal, set_removal
from pastryzoo.envs.patissier.rules import knowledge
from pastryzoo.envs.patissier.rules.legality import offer_actions

# An early draw can leave a later deck with no card that fits. The last attempt drops the
# clues that can cause that, so that even a position set up by hand always gets a sample.
MOST_ATTEMPTS = 200


class _Unseen(Record):
    """The cards that the seat cannot place."""

    cards: Vector = int32(ALL_CARDS)
    count: int = int32()


class _Deck(Record):
    """One player's face-down cards while they are dealt out. Vectors count copies by card."""

    pool: Vector = int32(KINDS)
    """Not yet put in the hand, in the stack or among the removed cards."""
    seen_in_hand: Vector = int32(KINDS)
    stack_limit: Vector = int32(KINDS)
    public: Vector = int32(KINDS)
    """The part of the pool that all saw enter the deck."""
    ruled_out: int = int32()
    """A bit for each card that the unknown ones cannot be."""


_new_unseen = scratch_record(_Unseen)
_new_deck = scratch_record(_Deck)


@compiled_once
def resample(table: Table, content: Content, seat: int, rng: RNG) -> None:
    redraw_cards(table, seat, rng)
    _redraw_bids(table, seat, rng)
    _rebuild_other_memories(table, seat)
    table.seed = random_bits(rng)
    offer_actions(table, content)


@compiled
def redraw_cards(table: Table, seat: int, rng: RNG) -> int:
    """Redraw every hidden card, and return the number of attempts that it took."""
    unseen, counts = _new_unseen(), scratch_ints(KINDS)
    knowledge.count_unseen(table, seat, counts)
    for attempt in range(1, MOST_ATTEMPTS + 1):
        unseen.count = 0
        for card in range(KINDS):
            for _ in range(counts[card]):
                unseen.cards[unseen.count] = card
                unseen.count += 1
        fits = True
        for owner in range(table.num_players):
            fits = fits and _redeal(table, seat, owner, unseen, rng, attempt < MOST_ATTEMPTS)
        if fits:
            break
    _restack_community(table, unseen, rng)
    return attempt


@compiled
def _redeal(
    table: Table, seat: int, owner: int, unseen: _Unseen, rng: RNG, uses_every_clue: bool
) -> bool:
    """Deal one player's hand, stack and cards removed unseen. False on a dead end."""
    deck, witnessed = _new_deck(), scratch_ints(KINDS)
    missed = knowledge.count_removals(table, seat, owner, witnessed)
    write_counts(deck.seen_in_hand, knowledge.seen_in_hand(table, seat, owner), KINDS)
    deck.ruled_out = table.ruled_out[seat, owner] if uses_every_clue else 0
    hand_size, stack_size = table.hand_size[owner], table.stack_size[owner]
    unknown = hand_size + stack_size + missed
    for card in range(KINDS):
        deck.pool[card] = table.known[seat, owner, card]
        unknown -= deck.pool[card]
        deck.stack_limit[card] = table.stack_limit[owner, card] if uses_every_clue else MOST_COPIES
        deck.public[card] = max(table.known[table.num_players, owner, card] - witnessed[card], 0)

    for _ in range(unknown):
        if not _draw_unknown(deck, unseen, hand_size + missed, rng):
            return False
    before_look, is_later = knowledge.removals_before_look(table, seat, owner), False
    for index in range(table.removal_count):
        _, target, attacker = removal(table, index)
        if target == owner and seat != target and seat != attacker:
            missed -= 1
            possible = table.maybe_removed[owner, int(is_later)] if uses_every_clue else -1
            card = _draw_removed(deck, possible, index >= before_look, hand_size + missed, rng)
            if card == NO_CARD:
                return False
            set_removal(table, index, card, target, attacker)
        is_later |= target == owner
    if _count_held(deck) > hand_size:
        return False
    _split_hand_and_stack(table, owner, deck, rng)
    return True


@compiled
def _held(deck: _Deck, card: int) -> int:
    """The copies that cannot be in the stack."""
    return max(deck.seen_in_hand[card], deck.pool[card] - deck.stack_limit[card])


@compiled
def _count_held(deck: _Deck) -> int:
    total = 0
    for card in range(KINDS):
        total += _held(deck, card)
    return total


@compiled
def _draw_unknown(deck: _Deck, unseen: _Unseen, places_outside_stack: int, rng: RNG) -> bool:
    has_room = _count_held(deck) < places_outside_stack
    for tried in range(unseen.count):
        pick = tried + random_int(rng, unseen.count - tried)
        card = unseen.cards[pick]
        unseen.cards[pick] = unseen.cards[tried]
        unseen.cards[tried] = card
        fits_stack = deck.pool[card] - deck.stack_limit[card] < deck.seen_in_hand[card]
        if (has_room or fits_stack) and not deck.ruled_out >> card & 1:
            unseen.count -= 1
            unseen.cards[tried] = unseen.cards[unseen.count]
            deck.pool[card] += 1
            return True
    return False


@compiled
def _draw_removed(
    deck: _Deck, possible: int, is_after_look: bool, places_left_outside_stack: int, rng: RNG
) -> int:
    """Pick the card that an unseen attack removed, evenly among the copies it can have been."""
    must_make_room = _count_held(deck) > places_left_outside_stack
    chosen, was_seen, candidates = NO_CARD, False, 0
    for card in range(KINDS):
        if deck.pool[card] <= deck.public[card] and not possible >> card & 1:
            continue
        for copy in range(deck.pool[card]):
            is_seen = copy < deck.seen_in_hand[card]
            makes_room = is_seen or _held(deck, card) > deck.seen_in_hand[card]
            if (is_after_look or not is_seen) and (makes_room or not must_make_room):
                candidates += 1
                if random_int(rng, candidates) == 0:
                    chosen, was_seen = card, is_seen
    if chosen != NO_CARD:
        deck.pool[chosen] -= 1
        deck.seen_in_hand[chosen] -= was_seen
    return chosen


@compiled
def _split_hand_and_stack(table: Table, owner: int, deck: _Deck, rng: RNG) -> None:
    hand, loose, count = table.hand[owner], scratch_ints(ALL_CARDS), 0
    hand[:] = NO_CARD
    for card in range(KINDS):
        held = _held(deck, card)
        for _ in range(held):
            add_to(hand, card)
        for _ in range(deck.pool[card] - held):
            loose[count] = card
            count += 1
    shuffle(rng, loose, count)
    for place in range(count):
        if place < table.stack_size[owner]:
            table.deck[owner, place] = loose[place]
        else:
            add_to(hand, loose[place])


@compiled
def _restack_community(table: Table, unseen: _Unseen, rng: RNG) -> None:
    shuffle(rng, unseen.cards, unseen.count)
    # Above the bottom cards, all know where the supplies lie; among them, only how many there are.
    bottom = min(table.community_size, cards.BOTTOM_CARDS)
    supplies = 0
    for place in range(bottom):
        supplies += table.community[place] == cards.SUPPLY
    for place in range(table.community_size):
        if place < supplies:
            table.community[place] = cards.SUPPLY
        elif place < bottom or table.community[place] != cards.SUPPLY:
            unseen.count -= 1
            table.community[place] = unseen.cards[unseen.count]
    shuffle(rng, table.community, bottom)


@compiled
def _redraw_bids(table: Table, seat: int, rng: RNG) -> None:
    for bidder in range(table.num_players):
        if bidder == seat:
            continue
        if bidder == table.current_player:
            table.bids[bidder] = 0
        elif table.phase == state.IN_SEALED and has_bid(table, bidder):
            table.bids[bidder] = random_int(rng, table.livres[bidder] + 1)


@compiled
def _rebuild_other_memories(table: Table, seat: int) -> None:
    """Rebuild what the other seats remember from the new cards, or it would leak the true ones.

    They keep what they know of this seat's own deck, since the seat knows what they saw of it.
    """
    spectator = table.num_players
    for observer in range(spectator):
        for owner in range(spectator):
            if seat == observer or seat == owner:
                continue
            witnessed = scratch_ints(KINDS)
            knowledge.count_removals(table, observer, owner, witnessed)
            for card in range(KINDS):
                public = table.known[spectator, owner, card]
                table.known[observer, owner, card] = max(public - witnessed[card], 0)
            table.glimpsed[observer, owner][:] = NO_CARD
            table.ruled_out[observer, owner] = 0
        if observer != seat:
            _learn_own_deck(table, seat, observer)
    if table.phase == state.REMOVING:
        knowledge.look_at_hand(table, table.host, table.target)


@compiled
def _learn_own_deck(table: Table, seat: int, owner: int) -> None:
    """An owner knows its hand, and all that the seat knows of its deck."""
    removed, seen_removed = scratch_ints(KINDS), scratch_ints(KINDS)
    knowledge.count_removals(table, owner, owner, removed)
    knowledge.count_removals(table, seat, owner, seen_removed)
    for card in range(KINDS):
        missed = removed[card] - seen_removed[card]
        table.known[owner, owner, card] = max(table.known[seat, owner, card] - missed, 0)
    knowledge.see_hand(table, owner, owner)

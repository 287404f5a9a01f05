"""What each observer can deduce about the cards in each hand and stack.

When a played card could be either a known copy or one of the unseen dealt cards, it is counted as
the known one. That rules nothing out: the unseen card that remains may be any card, that one too.
"""

import numpy as np

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.counts import (
    Counts,
    count_card,
    count_hand,
    count_pile,
    higher,
    read_counts,
    write_counts,
)
from pastryzoo.envs.core.jit.memory import scratch_counts
from pastryzoo.envs.core.records import Vector
from pastryzoo.envs.patissier.model import cards, state
from pastryzoo.envs.patissier.model.cards import HAND_SIZE, KINDS, NO_CARD, SWEET_CARDS
from pastryzoo.envs.patissier.model.state import DECK_SIZE, Table, copies_in, discarded, removal

_COPIES = cards.COPIES.astype(np.int8)


@compiled
def see_hand(table: Table, observer: int, owner: int) -> None:
    known = table.known[observer, owner]
    for place in range(table.hand_size[owner]):
        card = table.hand[owner, place]
        known[card] = max(known[card], copies_in(table.hand[owner], card))


@compiled
def look_at_hand(table: Table, attacker: int, target: int) -> None:
    see_hand(table, attacker, target)
    for place in range(HAND_SIZE):
        table.glimpsed[attacker, target, place] = table.hand[target, place]
    if count_removals(table, attacker, target, scratch_counts(KINDS)) == 0:
        # So the cards that are still unknown are in the stack, and must fit what it was made from.
        for card in range(KINDS):
            in_stack = table.known[attacker, target, card] - copies_in(table.hand[target], card)
            table.ruled_out[attacker, target] |= (
                int(in_stack >= table.stack_limit[target, card]) << card
            )


@compiled
def see_play(table: Table, owner: int, card: int) -> None:
    spectator = table.num_players
    for observer in range(spectator + 1):
        table.known[observer, owner, card] = max(table.known[observer, owner, card] - 1, 0)
    for observer in range(spectator):
        state.take_from(table.glimpsed[observer, owner], card)
    if table.known[spectator, owner, card] == 0:
        table.maybe_removed[owner, 0] &= ~(1 << card)
        table.maybe_removed[owner, 1] &= ~(1 << card)


@compiled
def see_removal(table: Table, attacker: int, target: int, card: int) -> None:
    table.known[attacker, target, card] -= 1
    table.known[target, target, card] -= 1
    state.take_from(table.glimpsed[attacker, target], card)
    spectator = table.num_players
    is_later = count_removals(table, spectator, target, scratch_counts(KINDS)) > 1
    for kind in range(KINDS):
        if table.known[spectator, target, kind]:
            table.maybe_removed[target, int(is_later)] |= 1 << kind


@compiled
def see_discards_shuffled(table: Table, owner: int) -> None:
    """Call this just before the discard pile becomes the stack."""
    table.stack_limit[owner][:] = 0
    for place in range(table.discard_size[owner]):
        card = discarded(table, owner, place)
        table.stack_limit[owner, card] += 1
        for observer in range(table.num_players + 1):
            table.known[observer, owner, card] += 1


@compiled
def lose_track(table: Table, owner: int) -> None:
    """Nobody knows any longer which of a seat's cards are in its hand and which in its stack."""
    table.stack_limit[owner][:] = cards.MOST_COPIES
    for observer in range(table.num_players):
        table.glimpsed[observer, owner][:] = NO_CARD


@compiled
def count_removals(table: Table, observer: int, owner: int, witnessed: Vector) -> int:
    """Add up the cards that `observer` saw removed from a hand, and return how many it missed."""
    missed = 0
    for index in range(table.removal_count):
        card, target, attacker = removal(table, index)
        if target == owner and (observer == target or observer == attacker):
            witnessed[card] += 1
        elif target == owner:
            missed += 1
    return missed


@compiled
def removals_before_look(table: Table, observer: int, owner: int) -> int:
    """How many removals came before `observer` last saw the hand, and so cannot have changed it."""
    count = 0
    for index in range(table.removal_count):
        _, target, attacker = removal(table, index)
        if target == owner and attacker == observer:
            count = index + 1
    is_looking = observer == table.host and owner == table.target
    return table.removal_count if is_looking else count


@compiled
def discard_pile(table: Table, owner: int) -> Counts:
    return count_pile(table.deck[owner], table.discard_size[owner], DECK_SIZE)


@compiled
def known_cards(table: Table, observer: int, owner: int) -> Counts:
    return read_counts(table.known[observer, owner], KINDS)


@compiled
def count_unseen(table: Table, observer: int, unseen: Vector) -> None:
    """The cards that `observer` cannot place: in the community stack, or dealt and never shown."""
    cards_left = cards_in_decks(table, observer)
    for owner in range(table.num_players):
        cards_left -= discard_pile(table, owner) + known_cards(table, observer, owner)
    write_counts(unseen, cards_left, KINDS)


@compiled
def cards_in_decks(table: Table, observer: int) -> Counts:
    """The cards in the community stack and the players' decks, and any removed unseen."""
    cards_left = read_counts(_COPIES[table.num_players], KINDS)
    cards_left -= count_card(table.old_card) + count_card(table.new_card)
    cards_left -= count_card(table.played if state.in_auction(table) else NO_CARD)
    cards_left -= read_counts(table.auctioned, SWEET_CARDS)
    for index in range(table.removal_count):
        card, target, attacker = removal(table, index)
        cards_left -= count_card(card if (observer == target) | (observer == attacker) else NO_CARD)
    return cards_left


@compiled
def seen_in_hand(table: Table, observer: int, owner: int) -> Counts:
    """The cards of a hand that `observer` has seen there, and has not seen leave."""
    if observer == table.num_players:
        return count_card(NO_CARD)
    hand = table.hand[owner] if observer == owner else table.glimpsed[observer, owner]
    return count_hand(hand, HAND_SIZE)


@compiled
def held_cards(table: Table, observer: int, owner: int) -> Counts:
    """The cards that `observer` knows to be out of a stack: in the hand, or removed unseen."""
    limit = read_counts(table.stack_limit[owner], KINDS)
    return higher(seen_in_hand(table, observer, owner), known_cards(table, observer, owner) - limit)


@compiled
def count_held(table: Table, observer: int, owner: int, held: Vector) -> None:
    write_counts(held, held_cards(table, observer, owner), KINDS)

"""The encoding `patissier-1`: a network's inputs, and the features that score each move.

It treats the three sweets as interchangeable: they are sorted by popularity, and the cards are
renumbered to match. Bids are scored by a piecewise linear curve, so that learning carries over from
one sum to its neighbours.
"""

from typing import Any

import numpy as np

from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.terms import Outputs, Terms, add
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.memory import overlay, scratch_record
from pastryzoo.envs.core.legal import Legal, next_legal
from pastryzoo.envs.core.records import Record, Row, Vector, float32, int32, nested
from pastryzoo.envs.patissier.model import actions, cards
from pastryzoo.envs.patissier.model.cards import KINDS, SWEET_CARDS, SWEETS
from pastryzoo.envs.patissier.model.state import IN_CIRCUIT, OVER
from pastryzoo.envs.patissier.observation.tensor import Observation, PlayerFeatures
from pastryzoo.envs.patissier.rules.legality import most_exchanged

_KNOTS = (0, 1, 2, 3, 4, 6, 8, 10, 12, 14, 16, 18, 21, 24, 28, 33, 40, 50, 64)
_KNOT_BELOW = np.searchsorted(_KNOTS, np.arange(actions.BID_STEP), "right") - 1
_PAST_KNOT = np.interp(np.arange(actions.BID_STEP), _KNOTS, np.arange(len(_KNOTS))) - _KNOT_BELOW
_SWEET_FEATURES = 3
_PHASES = OVER

# The network's outputs. Each is the weight of one feature of a move.
_outputs = Outputs()
_CARD = _outputs.run(KINDS)
_SWEET = _outputs.run(3 * _SWEET_FEATURES)
"""For a sweet, a rise and a decline: its popularity, the seat's own holding and its rivals'."""
_LIVRES_ON_OFFER = _outputs.run()
_COPIES_HELD = _outputs.run()
_PASS = _outputs.run()
_KNOT = _outputs.run(len(_KNOTS))
_BID_SIZE, _LEAST_RAISE, _ALL_IN, _SURE, _WASTE, _OUTBIDS = (_outputs.run() for _ in range(6))
_BID_MORE, _USE, _SKIP, _CREDITS = (_outputs.run() for _ in range(4))
_EXCHANGED, _ALL_EXCHANGED, _EXCHANGED_SQUARED = (_outputs.run() for _ in range(3))
_TARGET = _outputs.run(MAX_SEATS - 1)
_TARGET_LEAD, _TARGET_HAND, _TARGET_SWEETS = (_outputs.run() for _ in range(3))


class _SeatInputs(Record):
    present: float = float32()
    is_host: float = float32()
    has_bid: float = float32()
    bid: float = float32()
    livres: float = float32()
    few_livres: float = float32()
    lead: float = float32()
    """In credits and sweets, over the observer."""
    sweets: Row[float] = float32(SWEETS)
    lacks_cards: float = float32()
    stack_size: float = float32()
    deck_size: float = float32()
    sweet_cards: float = float32()
    """Known to be in its deck."""
    credit_cards: float = float32()


class Inputs(Record):
    phase: Row[float] = float32(_PHASES)
    popularity: Row[float] = float32(SWEETS)
    supplies_drawn: Row[float] = float32(cards.SUPPLIES + 1)
    community_size: float = float32()
    end_is_near: float = float32()
    cards_before_supply: float = float32()
    supply_is_near: float = float32()
    old_livres: float = float32()
    worth: float = float32()
    standing_bid: float = float32()
    richest_rival: float = float32()
    declines_most_popular: float = float32()
    has_perfect_recall: float = float32()
    unseen_sweets: float = float32()
    on_offer: Row[float] = float32(KINDS)
    played: Row[float] = float32(KINDS)
    hand: Row[float] = float32(KINDS)
    deck: Row[float] = float32(KINDS)
    rival_decks: Row[float] = float32(KINDS)
    seats: Row[_SeatInputs] = nested(_SeatInputs, MAX_SEATS)


class Decoded(Record):
    renamed: Vector = int32(KINDS)
    """Each card's number once the sweets are ranked."""
    rivals: int = int32()
    rival_sweets: Vector = int32(SWEETS)
    richest_rival: int = int32()
    """The livres of the richest rival who could still bid more."""


_as_observation, _as_inputs = overlay(Observation), overlay(Inputs)
_new_decoded = scratch_record(Decoded)


@compiled_once
def encode(counts: Any, legal: Legal, inputs: Any, terms: Terms) -> None:
    describe(_as_observation(counts), _new_decoded(), legal, _as_inputs(inputs), terms)


@compiled
def describe(seen: Observation, decoded: Decoded, legal: Legal, out: Inputs, terms: Terms) -> None:
    _decode(seen, decoded)
    _describe_table(seen, decoded, out)
    terms.action = next_legal(legal, 0)
    while terms.action >= 0:
        if actions.BID <= terms.action < actions.BID_MORE:
            _describe_bid(seen, decoded, terms, terms.action - actions.BID)
        else:
            _describe_move(seen, decoded, terms, terms.action)
        terms.action = next_legal(legal, terms.action + 1)


@compiled
def _decode(seen: Observation, decoded: Decoded) -> None:
    for card in range(KINDS):
        decoded.renamed[card] = card
    for sweet in range(SWEETS):
        rank = 0
        for other in range(SWEETS):
            rank += seen.popularity[other] + (other < sweet) > seen.popularity[sweet]
        for first in range(0, cards.SUDDEN_RISE, SWEETS):
            decoded.renamed[first + sweet] = first + rank
    for place in range(1, MAX_SEATS):
        rival = seen.players[place]
        decoded.rivals += rival.present
        for sweet in range(SWEETS):
            decoded.rival_sweets[sweet] += rival.sweets[sweet]
        if not (seen.phase[IN_CIRCUIT] and rival.has_bid):
            decoded.richest_rival = max(decoded.richest_rival, rival.livres)
    decoded.rivals = max(decoded.rivals, 1)


@compiled
def wealth(seen: Observation, player: PlayerFeatures) -> int:
    total = player.credits
    for sweet in range(SWEETS):
        total += player.sweets[sweet] * seen.popularity[sweet]
    return total


@compiled
def _describe_table(seen: Observation, decoded: Decoded, out: Inputs) -> None:
    for phase in range(_PHASES):
        out.phase[phase] = seen.phase[phase]
    for sweet in range(SWEETS):
        out.popularity[decoded.renamed[sweet]] = (seen.popularity[sweet] - 7) / 2
    for supplies in range(cards.SUPPLIES + 1):
        out.supplies_drawn[supplies] = seen.supplies_drawn[supplies]
    out.community_size = seen.community_size / 30
    out.end_is_near = max(10 - seen.community_size, 0) / 5
    out.cards_before_supply = seen.cards_before_supply / 10
    out.supply_is_near = max(3 - seen.cards_before_supply, 0) / 2
    out.old_livres, out.standing_bid = seen.old_livres / 4, seen.standing_bid / 10
    out.worth = min(seen.worth - 7, 12) / 3 if seen.worth else 0
    out.richest_rival = min(decoded.richest_rival, 40) / 20
    out.declines_most_popular = seen.declines_most_popular
    out.has_perfect_recall = seen.has_perfect_recall
    own = seen.players[0]
    for card in range(KINDS):
        renamed = decoded.renamed[card]
        out.on_offer[renamed] = seen.old_card[card] + seen.new_card[card]
        out.played[renamed], out.hand[renamed] = seen.played[card], own.hand[card]
        out.deck[renamed] = (own.known[card] + own.discard[card]) / 2
        out.unseen_sweets += seen.unseen[card] * (card < SWEET_CARDS) / 20
    for place in range(decoded.rivals + 1):
        player, seat = seen.players[place], out.seats[place]
        seat.present, seat.is_host, seat.has_bid = player.present, player.is_host, player.has_bid
        seat.bid, seat.livres = player.bid / 15, (player.livres - 25) / 20
        seat.few_livres = max(16 - player.livres, 0) / 8
        seat.lead = (wealth(seen, player) - wealth(seen, own)) / 20
        for sweet in range(SWEETS):
            seat.sweets[decoded.renamed[sweet]] = player.sweets[sweet] / 2
        seat.lacks_cards, seat.stack_size = 3 - player.hand_size, player.stack_size / 6
        deck, sweet_cards, credit_cards = player.hand_size + player.stack_size, 0, 0
        for card in range(KINDS):
            copies = player.known[card] + player.discard[card]
            deck += player.discard[card]
            sweet_cards += copies * (card < SWEET_CARDS)
            credit_cards += copies * (SWEET_CARDS <= card < cards.EARN)
            out.rival_decks[decoded.renamed[card]] += (place > 0) * copies / (2 * decoded.rivals)
        seat.deck_size, seat.sweet_cards = deck / 10, sweet_cards / 3
        seat.credit_cards = credit_cards / 3


@compiled
def _describe_bid(seen: Observation, decoded: Decoded, terms: Terms, offset: int) -> None:
    own = seen.players[0]
    bid = own.bid + offset
    add(terms, _KNOT + _KNOT_BELOW[offset], 1 - _PAST_KNOT[offset])
    add(terms, _KNOT + _KNOT_BELOW[offset] + 1, _PAST_KNOT[offset])
    add(terms, _BID_SIZE, (bid - 10) / 5)
    add(terms, _ALL_IN, bid == own.livres)
    is_circuit = seen.phase[IN_CIRCUIT]
    add(terms, _LEAST_RAISE, is_circuit * (bid == seen.standing_bid + 1))
    # An equal bid is enough in a circuit, and for the host.
    edge = 0 if is_circuit or own.is_host else 1
    sure = max(decoded.richest_rival + edge, is_circuit * (seen.standing_bid + 1))
    if bid >= sure:
        add(terms, _SURE, bid == sure)
        add(terms, _WASTE, min(bid - sure, 4))
    outbids = 0
    for place in range(1, decoded.rivals + 1):
        outbids += bid == seen.players[place].livres + edge
    add(terms, _OUTBIDS, outbids)


@compiled
def _describe_card(seen: Observation, decoded: Decoded, terms: Terms, card: int) -> None:
    add(terms, _CARD + decoded.renamed[card], 1)
    if card < cards.SUDDEN_RISE:
        _describe_sweet(seen, decoded, terms, card % SWEETS, max(card // SWEETS - 1, 0))


@compiled
def _describe_sweet(
    seen: Observation, decoded: Decoded, terms: Terms, sweet: int, kind: int
) -> None:
    first = _SWEET + _SWEET_FEATURES * kind
    add(terms, first, (seen.popularity[sweet] - 7) / 2)
    add(terms, first + 1, seen.players[0].sweets[sweet] / 2)
    add(terms, first + 2, decoded.rival_sweets[sweet] / (2 * decoded.rivals))


@compiled
def _describe_move(seen: Observation, decoded: Decoded, terms: Terms, action: int) -> None:
    own = seen.players[0]
    if action < actions.PLAY:
        offered = seen.old_card if action == actions.TAKE_OLD else seen.new_card
        card = 0
        while card < KINDS - 1 and not offered[card]:
            card += 1
        _describe_card(seen, decoded, terms, card)
        add(terms, _LIVRES_ON_OFFER, (action == actions.TAKE_OLD) * seen.old_livres / 2)
    elif action < actions.PASS:
        _describe_card(seen, decoded, terms, action - actions.PLAY)
        add(terms, _COPIES_HELD, own.hand[action - actions.PLAY] > 1)
    elif action == actions.PASS:
        add(terms, _PASS, 2)
    elif action == actions.BID_MORE:
        add(terms, _BID_MORE, 2)
    elif action < actions.CHOOSE:
        add(terms, _USE if action == actions.USE else _SKIP, 1)
    elif action < actions.EXCHANGE_ONE:
        add(terms, _USE, 1)
        kind = 1 if seen.played[cards.SUDDEN_RISE] else 2
        _describe_sweet(seen, decoded, terms, action - actions.CHOOSE, kind)
    elif action < actions.ATTACK_NEXT:
        credits = action - actions.EXCHANGE_ONE + 1
        add(terms, _EXCHANGED, credits / 3)
        add(terms, _EXCHANGED_SQUARED, (credits / 5) ** 2)
        add(terms, _ALL_EXCHANGED, credits == most_exchanged(own.livres))
    elif action < actions.REMOVE:
        target = seen.players[action - actions.ATTACK_NEXT + 1]
        add(terms, _TARGET + action - actions.ATTACK_NEXT, 1)
        add(terms, _TARGET_LEAD, (wealth(seen, target) - wealth(seen, own)) / 20)
        add(terms, _TARGET_HAND, 3 - target.hand_size)
        for card in range(SWEET_CARDS):
            add(terms, _TARGET_SWEETS, target.known[card] / 3)
    elif action < actions.CREDITS:
        _describe_card(seen, decoded, terms, action - actions.REMOVE)
    else:
        add(terms, _CREDITS, 1 if action == actions.CREDITS else -1)


ENCODING = Encoding("patissier-1", Inputs.dtype.itemsize // 4, _outputs.count, encode)

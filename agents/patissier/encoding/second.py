"""The encoding `patissier-2`. It adds to the first who will play which cards, and when.

It also scores a bid by the livres that it leaves and by its distance from the sweet's worth, and
does not take livres that it cannot see for none.
"""

from typing import Any

from pastryzoo.agents.network.encoding import Encoding
from pastryzoo.agents.network.terms import Outputs, Terms, add
from pastryzoo.agents.patissier.encoding import first
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.jit.compiling import compiled, compiled_once
from pastryzoo.envs.core.jit.memory import copy_record, overlay, scratch_record
from pastryzoo.envs.core.legal import Legal, next_legal
from pastryzoo.envs.core.records import Record, Row, float32, nested
from pastryzoo.envs.patissier.model import actions, cards
from pastryzoo.envs.patissier.model.cards import KINDS, SWEET_CARDS, SWEETS
from pastryzoo.envs.patissier.observation.tensor import Observation

_LIVRES_STEPS = (3, 6, 10, 16, 24)

_outputs = Outputs()
_outputs.run(first.ENCODING.outputs)
_SHORT_OF_8, _SHORT_OF_16, _OVER_WORTH, _AWAY_FROM_WORTH = (_outputs.run() for _ in range(4))


class _SeatInputs(Record):
    livres: Row[float] = float32(len(_LIVRES_STEPS))
    can_pay: float = float32()
    """Its livres, against the worth of the sweet at auction."""
    final_lead: float = float32()
    """Over the observer, if the game ended now."""
    holding: float = float32()
    """Of the sweet at auction, or being cashed in."""
    turns_to_supply: Row[float] = float32(3)
    turns_left: float = float32()
    sweets_in_hand: float = float32()
    steering: Row[float] = float32(SWEETS)
    """The rises in its hand, less the declines."""


class Inputs(Record):
    earlier: first.Inputs = nested(first.Inputs)
    old_card: Row[float] = float32(KINDS)
    stack: Row[float] = float32(KINDS)
    rival_hands: Row[float] = float32(KINDS)
    unseen: Row[float] = float32(KINDS)
    community: Row[float] = float32(4)
    livres_in_play: float = float32()
    """It shows how the table bids: only a host that buys pays the bank."""
    bid_over_worth: float = float32()
    seats: Row[_SeatInputs] = nested(_SeatInputs, MAX_SEATS)


_as_observation, _as_inputs = overlay(Observation), overlay(Inputs)
_new_observation, _new_decoded = scratch_record(Observation), scratch_record(first.Decoded)


@compiled_once
def encode(counts: Any, legal: Legal, inputs: Any, terms: Terms) -> None:
    seen, decoded, out = _new_observation(), _new_decoded(), _as_inputs(inputs)
    copy_record(seen, _as_observation(counts))
    if not seen.has_perfect_recall:
        for place in range(1, MAX_SEATS):
            seen.players[place].livres = cards.STARTING_LIVRES * seen.players[place].present
    first.describe(seen, decoded, legal, out.earlier, terms)
    _describe_cards(seen, decoded, out)
    host, livres = 0, 0
    for place in range(decoded.rivals + 1):
        host = max(host, place * seen.players[place].is_host)
        livres += seen.players[place].livres - cards.STARTING_LIVRES
    out.livres_in_play = min(max(livres / (4 * decoded.rivals + 4), -4), 4)
    out.bid_over_worth = min(seen.standing_bid - seen.worth, 8) / 3 if seen.standing_bid else 0
    for place in range(decoded.rivals + 1):
        wait = (place - host + decoded.rivals) % (decoded.rivals + 1) + 1
        _describe_seat(seen, decoded, place, wait, out.seats[place])
    terms.action = next_legal(legal, actions.BID)
    while 0 <= terms.action < actions.BID_MORE:
        _describe_bid(seen, terms, seen.players[0].bid + terms.action - actions.BID)
        terms.action = next_legal(legal, terms.action + 1)


@compiled
def _describe_cards(seen: Observation, decoded: first.Decoded, out: Inputs) -> None:
    own = seen.players[0]
    for card in range(KINDS):
        renamed = decoded.renamed[card]
        out.old_card[renamed], out.unseen[renamed] = seen.old_card[card], seen.unseen[card] / 3
        out.stack[renamed] = max(own.known[card] - own.hand[card], 0) / 1.5
        for place in range(1, decoded.rivals + 1):
            out.rival_hands[renamed] += seen.players[place].hand[card]
    for step in range(4):
        out.community[step] = min(seen.community_size / (2 << step), 1) - 1


@compiled
def _describe_seat(
    seen: Observation, decoded: first.Decoded, place: int, wait: int, out: _SeatInputs
) -> None:
    """`wait` is the number of turns until it is next the host."""
    player, own, seats = seen.players[place], seen.players[0], decoded.rivals + 1
    for step in range(len(_LIVRES_STEPS)):
        out.livres[step] = min(player.livres / _LIVRES_STEPS[step], 1) - 1
    out.can_pay = min(player.livres / seen.worth, 2) - 1 if seen.worth else 0
    spare = (player.livres - own.livres) / cards.LIVRES_PER_FINAL_CREDIT
    lead = first.wealth(seen, player) - first.wealth(seen, own) + spare
    out.final_lead = min(max(lead / 8, -2), 2)
    for turn in range(3):
        out.turns_to_supply[turn] = seen.cards_before_supply >= wait + turn * seats
    out.turns_left = min(max(seen.community_size - wait, 0) / seats, 4) / 2 - 2
    for sweet in range(SWEETS):
        out.holding += seen.sweet[sweet] * player.sweets[sweet] / 2
        steering = player.hand[cards.RISE + sweet] - player.hand[cards.DECLINE + sweet]
        out.steering[decoded.renamed[sweet]] = steering
    for card in range(SWEET_CARDS):
        out.sweets_in_hand += player.hand[card] / 2


@compiled
def _describe_bid(seen: Observation, terms: Terms, bid: int) -> None:
    left = seen.players[0].livres - bid
    add(terms, _SHORT_OF_8, max(8 - left, 0) / 4)
    add(terms, _SHORT_OF_16, max(16 - left, 0) / 8)
    add(terms, _OVER_WORTH, min(max(bid - seen.worth, 0), 8) / 4)
    add(terms, _AWAY_FROM_WORTH, max(seen.worth - 2 - bid, 0) / 3)


ENCODING = Encoding(
    "patissier-2", Inputs.dtype.itemsize // 4, _outputs.count, encode, extends="patissier-1"
)

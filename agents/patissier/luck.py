"""Proud Patissier's chance, and the inputs of its value network, for luck correction."""

from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from pastryzoo.agents.luck import LuckModel, Sampler, reshuffle
from pastryzoo.envs.core.contract import MAX_SEATS
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import overlay, scratch_ints
from pastryzoo.envs.core.records import Record, Records, Row, Vector, float32, nested
from pastryzoo.envs.patissier.model import cards, state
from pastryzoo.envs.patissier.model.cards import BOTTOM_CARDS, KINDS, NO_CARD, SUPPLY, SWEETS
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import COMMUNITY_SIZE, Table


@compiled
def redraw(table: Table, content: Content, sampler: Sampler) -> None:
    """Which cards are in each stack counts as settled by the deal; only their order is redrawn."""
    for seat in range(table.num_players):
        reshuffle(sampler, table.deck[seat], table.stack_size[seat])
    if table.supplies_drawn == cards.SUPPLIES:
        return
    pile, count = scratch_ints(COMMUNITY_SIZE), 0
    for place in range(table.community_size):
        if table.community[place] != SUPPLY:
            pile[count] = table.community[place]
            count += 1
    reshuffle(sampler, pile, count)
    # The first two supplies have known places. The last has any of the bottom six that remain.
    bottom = min(table.community_size, BOTTOM_CARDS)
    reshuffle(sampler, table.community, bottom)
    count = 0
    for place in range(table.community_size):
        if table.community[place] != SUPPLY:
            table.community[place] = pile[count]
            count += 1


def draws(tables: Records) -> NDArray[Any]:
    """Every move that refills a hand also turns up a card."""
    return tables["community_size"].copy()


class _Shared(Record):
    phase: Row[float] = float32(state.OVER)
    players: Row[float] = float32(2)
    supplies: Row[float] = float32(cards.SUPPLIES)
    turns: float = float32()
    turns_to_supply: Row[float] = float32(4)
    popularity: Row[float] = float32(SWEETS)
    gaps: Row[float] = float32(SWEETS - 1)
    declines_most_popular: float = float32()
    old_livres: float = float32()
    old_card: Row[float] = float32(KINDS)
    new_card: Row[float] = float32(KINDS)
    played: Row[float] = float32(KINDS)


class _Side(Record):
    points: float = float32()
    lead: float = float32()
    is_host: float = float32()
    is_to_move: float = float32()
    wait: float = float32()
    turns: Row[float] = float32(3)
    turns_to_supply: Row[float] = float32(3)
    livres: Row[float] = float32(4)
    has_bid: float = float32()
    bid: float = float32()
    leads_auction: float = float32()
    is_target: float = float32()
    sweets: Row[float] = float32(SWEETS)
    hand_size: float = float32()
    stack_size: Row[float] = float32(2)
    hand: Row[float] = float32(KINDS)
    coming: Row[float] = float32(KINDS)
    """The copies that it can expect to draw in time to play them."""


class Inputs(Record):
    """Sweets, and their cards, are in order of popularity."""

    shared: _Shared = nested(_Shared)
    sides: Row[_Side] = nested(_Side, MAX_SEATS)


_as_inputs = overlay(Inputs)


@compiled
def describe(table: Table, content: Content, style: Any, out: Any) -> None:
    inputs, ranked = _as_inputs(out), scratch_ints(KINDS)
    shared, seats = inputs.shared, table.num_players
    for card in range(KINDS):
        ranked[card] = card
        if card < cards.SUDDEN_RISE:
            sweet = card % SWEETS
            ranked[card] -= sweet
            for other in range(SWEETS):
                ranked[card] += table.popularity[other] + (other < sweet) > table.popularity[sweet]
    for sweet in range(SWEETS):
        shared.popularity[ranked[sweet]] = (table.popularity[sweet] - 7) / 2
    for rank in range(SWEETS - 1):
        shared.gaps[rank] = shared.popularity[rank] == shared.popularity[rank + 1]

    # The turns after this one: in all, and before the next supply.
    bottom = min(table.community_size, BOTTOM_CARDS)
    later_supplies = cards.SUPPLIES - 1 - table.supplies_drawn
    turns = (table.community_size - (bottom + 1) / 2 - later_supplies) * (later_supplies >= 0)
    to_supply = turns
    for place in range(bottom, table.community_size):
        if table.community[place] == SUPPLY:
            to_supply = table.community_size - 1 - place
    shared.phase[table.phase] = 1
    shared.players[0], shared.players[1] = seats == 3, seats == 4
    for supply in range(cards.SUPPLIES):
        shared.supplies[supply] = table.supplies_drawn > supply
    shared.turns = turns / seats / 6 - 1
    for index in range(4):
        shared.turns_to_supply[index] = min(to_supply / (1 << index), 1)
    shared.declines_most_popular = content.declines_most_popular
    shared.old_livres = table.old_livres / 3
    shared.old_card[ranked[table.old_card]] = 1
    if table.new_card != NO_CARD:
        shared.new_card[ranked[table.new_card]] = 1
    if table.played != NO_CARD:
        shared.played[ranked[table.played]] = 1

    mean = 0.0
    for seat in range(seats):
        _describe_side(table, seat, ranked, turns, to_supply, inputs.sides[seat])
        mean += inputs.sides[seat].points / seats
    for seat in range(seats):
        inputs.sides[seat].lead = (inputs.sides[seat].points - mean) / 10


@compiled
def _describe_side(
    table: Table, seat: int, ranked: Vector, turns: float, to_supply: float, side: _Side
) -> None:
    seats, livres = table.num_players, table.livres[seat]
    side.points = table.credits[seat] + livres / cards.LIVRES_PER_FINAL_CREDIT
    for sweet in range(SWEETS):
        side.points += table.sweets[seat, sweet] * table.popularity[sweet]
        side.sweets[ranked[sweet]] = table.sweets[seat, sweet] / 2
    side.is_host, side.is_to_move = seat == table.host, seat == table.current_player
    wait = (seat - table.host + seats) % seats
    side.wait = wait / 2
    has_played = seat == table.host and state.PLAYING < table.phase < state.SUPPLYING
    own_turns = max((turns - wait) / seats + 0.5 + 0.5 / seats, 0) - has_played
    before_supply = (int(to_supply) - wait + seats) // seats - has_played
    for index in range(3):
        side.turns[index] = min(own_turns / (1 << index), 1)
        side.turns_to_supply[index] = before_supply > index
    side.turns_to_supply[2] -= before_supply % 2
    for index in range(4):
        side.livres[index] = min(livres / (6 << index), 1) * (2 + index) / 2 - 1
    if state.has_bid(table, seat):
        side.has_bid, side.bid = 1, table.bids[seat] / 6
        side.leads_auction = table.bids[seat] == state.standing_bid(table)
    side.is_target = seat == table.target
    stack, pile = table.stack_size[seat], table.discard_size[seat]
    side.hand_size = table.hand_size[seat] - cards.HAND_SIZE
    side.stack_size[0], side.stack_size[1] = stack / 4, min(stack, 2) / 2
    for place in range(table.hand_size[seat]):
        side.hand[ranked[table.hand[seat, place]]] += 1
    useful_draws = max(own_turns - 1 + has_played, 0)
    for place in range(stack):
        side.coming[ranked[table.deck[seat, place]]] += min(useful_draws / stack, 1)
    for place in range(pile):
        share = min(max(useful_draws - stack, 0) / (pile + stack + 1), 1)
        side.coming[ranked[state.discarded(table, seat, place)]] += share


MODEL = LuckModel(
    redraw=redraw,
    draws=draws,
    describe=describe,
    inputs=Inputs,
    network=Path(__file__).with_suffix(".safetensors"),
)

"""Petit Four: three auctions, one private card each, and a purse that must last.

The whole game is in this file, and is built from the public kit alone. To begin a game of your
own, copy the file and replace the `name` at its end.
"""

import math
from typing import Any

import numpy as np

from pastryzoo.envs.kit import (
    NOBODY,
    RNG,
    BaseContent,
    BaseGame,
    BaseTable,
    Entry,
    Event,
    Habits,
    Legal,
    Matrix,
    Parts,
    Record,
    Rules,
    Vector,
    allow,
    allow_range,
    compiled,
    feature,
    habit,
    int8,
    random_int,
    require,
    scratch_ints,
    seat_name,
    shuffle,
    source,
)

SWEET_NAMES = ("gateau", "macaron", "madeleine")
"""In the order of their auctions."""
SWEETS = len(SWEET_NAMES)
OPEN_AUCTION = 1
"""The macaron's. The other two are sealed."""
COPIES = 2
"""Of each sweet's card."""
DECK_SIZE = SWEETS * COPIES
SEATS = 3
PURSE = 5
BASE_POINTS = 1
POINTS_PER_CARD = 3

# An action's number is the sum that it bids.
ACTION_NAMES = ("pass", *(f"bid {livres}" for livres in range(1, PURSE + 1)))
PASS = 0
NO_BID = -1


# The state. Records have a fixed size, so these have room for the most seats.


class Table(BaseTable):
    cards: Vector = int8(SEATS)
    """The sweet on each seat's card. It is private until the end."""
    livres: Vector = int8(SEATS)
    sweet: int = int8()
    """The one at auction; `SWEETS` when the game is over."""
    bids: Matrix = int8(SWEETS, SEATS)
    """By sweet and seat. `NO_BID` until the seat has bid or passed."""
    owners: Vector = int8(SWEETS)
    """The seat that bought each sweet, or `NOBODY`."""


class Observation(Record):
    """All that a seat has seen in the game. Seats are counted from its own, to the left."""

    seat: Vector = feature("The observer's own seat, which decides the order of bidding", SEATS)
    present: Vector = feature("The seat is in the game", SEATS)
    to_move: Vector = feature("The seat decides now", SEATS)
    sweet: Vector = feature("The sweet at auction", SWEETS)
    cards: Matrix = feature("By seat, its card: the observer's, and all at the end", SEATS, SWEETS)
    livres: Vector = feature("By seat", SEATS, most=PURSE)
    owners: Matrix = feature("By sweet, the seat that bought it", SWEETS, SEATS)
    bids: Any = feature(
        "By sweet and seat, its pass or its bid, once the observer has seen it",
        SWEETS,
        SEATS,
        len(ACTION_NAMES),
    )


# The rules. They are compiled, so they use only numbers, records and loops.


@compiled
def bidder(table: Table, turn: int) -> int:
    """Who bids at that turn of this auction. Each auction begins one seat further on."""
    return (table.sweet + turn) % table.num_players


@compiled
def highest_bidder(table: Table) -> int:
    """Of equal bids the earliest counts. `NOBODY`, if there are only passes so far."""
    leader, highest = NOBODY, PASS
    for turn in range(table.num_players):
        seat = bidder(table, turn)
        if table.bids[table.sweet, seat] > highest:
            leader, highest = seat, table.bids[table.sweet, seat]
    return leader


@compiled
def deal_cards(table: Table, keeper: int, rng: RNG) -> None:
    """Give every seat a card from a shuffled deck, except `keeper`, which keeps its own."""
    deck, size = scratch_ints(DECK_SIZE), 0
    for sweet in range(SWEETS):
        is_kept = keeper != NOBODY and table.cards[keeper] == sweet
        for _ in range(COPIES - is_kept):
            deck[size] = sweet
            size += 1
    shuffle(rng, deck, size)
    for seat in range(table.num_players):
        if seat != keeper:
            table.cards[seat] = deck[seat]


@compiled
def deal(table: Table, content: BaseContent, rng: RNG) -> None:
    deal_cards(table, NOBODY, rng)
    for seat in range(table.num_players):
        table.livres[seat] = PURSE
    for sweet in range(SWEETS):
        table.owners[sweet] = NOBODY
        for seat in range(SEATS):
            table.bids[sweet, seat] = NO_BID
    table.current_player = bidder(table, 0)


@compiled
def allow_actions(table: Table, content: BaseContent, legal: Legal) -> None:
    lowest = 1
    if table.sweet == OPEN_AUCTION and highest_bidder(table) != NOBODY:
        lowest = table.bids[table.sweet, highest_bidder(table)] + 1
    allow(legal, PASS)
    allow_range(legal, lowest, table.livres[table.current_player])


@compiled
def apply(table: Table, content: BaseContent, action: int, rng: RNG) -> None:
    table.bids[table.sweet, table.current_player] = action
    table.current_player = (table.current_player + 1) % table.num_players
    if table.current_player == bidder(table, 0):
        settle_auction(table)


@compiled
def settle_auction(table: Table) -> None:
    winner = highest_bidder(table)
    if winner != NOBODY:
        table.owners[table.sweet] = winner
        table.livres[winner] -= table.bids[table.sweet, winner]
    table.sweet += 1
    table.current_player = bidder(table, 0) if table.sweet < SWEETS else NOBODY


@compiled
def score(table: Table, content: BaseContent, seat: int) -> int:
    points = table.livres[seat]
    for sweet in range(SWEETS):
        if table.owners[sweet] == seat:
            points += BASE_POINTS
    # Cards count only once they are shown: `reward="margin"` would give them away.
    if table.current_player == NOBODY:
        for holder in range(table.num_players):
            if table.owners[table.cards[holder]] == seat:
                points += POINTS_PER_CARD
    return points


# What a seat knows.


@compiled
def is_bid_hidden(table: Table, sweet: int, owner: int, seat: int) -> bool:
    """Whether `owner` has made a sealed bid that `seat` is yet to see."""
    is_sealed = sweet == table.sweet and sweet != OPEN_AUCTION
    return is_sealed and owner != seat and table.bids[sweet, owner] != NO_BID


@compiled
def observe(table: Table, content: BaseContent, seat: int, seen: Observation) -> None:
    is_over = table.current_player == NOBODY
    seen.seat[seat] = 1
    if not is_over:
        seen.sweet[table.sweet] = 1
    for place in range(table.num_players):
        owner = (seat + place) % table.num_players
        seen.present[place] = 1
        seen.to_move[place] = owner == table.current_player
        seen.livres[place] = table.livres[owner]
        if owner == seat or is_over:
            seen.cards[place, table.cards[owner]] = 1
        for sweet in range(SWEETS):
            seen.owners[sweet, place] = table.owners[sweet] == owner
            if table.bids[sweet, owner] != NO_BID and not is_bid_hidden(table, sweet, owner, seat):
                seen.bids[sweet, place, table.bids[sweet, owner]] = 1


@compiled
def resample(table: Table, content: BaseContent, seat: int, rng: RNG) -> None:
    if table.current_player == NOBODY:
        return
    deal_cards(table, seat, rng)
    for owner in range(table.num_players):
        if is_bid_hidden(table, table.sweet, owner, seat):
            table.bids[table.sweet, owner] = random_int(rng, table.livres[owner] + 1)


# Optional: what matches count for each seat, to tell why an agent wins.


class Counts(Record):
    for_sweets: Vector = source(SWEET_NAMES)
    for_livres: int = source("livres left")
    bought: int = habit("sweets bought")
    paid: int = habit("price paid for a sweet", per="bought")
    has_own_sweet: int = habit("buys the sweet on its card", is_share=True)


@compiled
def count_move(before: Table, action: int, after: Table, content: BaseContent, counts: Any) -> None:
    if after.current_player != NOBODY:
        return
    for seat in range(after.num_players):
        counts[seat].for_livres = after.livres[seat]
        counts[seat].has_own_sweet = after.owners[after.cards[seat]] == seat
    for sweet in range(SWEETS):
        if after.owners[sweet] != NOBODY:
            buyer = counts[after.owners[sweet]]
            buyer.bought += 1
            buyer.paid += after.bids[sweet, after.owners[sweet]]
            buyer.for_sweets[sweet] = BASE_POINTS
            for holder in range(after.num_players):
                buyer.for_sweets[sweet] += POINTS_PER_CARD * (after.cards[holder] == sweet)


# The game. From here on it is plain Python, which runs only when text or JSON is asked for.


class PetitFour(BaseGame):
    name = "petit_four"
    title = "Petit Four"
    max_players = SEATS
    action_names = ACTION_NAMES
    rules = Rules(
        table=Table,
        observation=Observation,
        deal=deal,
        allow_actions=allow_actions,
        apply=apply,
        observe=observe,
        resample=resample,
        score=score,
    )
    parts = Parts(habits=Habits(counts=Counts, count_move=count_move))

    def rules_text(self) -> str:
        return (
            f"# {self.title}\n\n"
            f"{self.num_players} players bid for three sweets. Each has {PURSE} livres for the "
            f"whole game, and one private card from a deck with {COPIES} cards of each sweet.\n\n"
            "## Auctions\n\n"
            "- The gateau is sold first, then the macaron, then the madeleine.\n"
            "- In each auction every player decides once, in turn: `pass`, or `bid N` for N "
            "livres that they have. player_0 begins the first auction, and each later one begins "
            "a seat further on.\n"
            "- The auctions of the gateau and the madeleine are sealed: the bids are shown when "
            "all are in. Of equal bids, the earliest wins.\n"
            "- The macaron's is open: a bid must beat those before it.\n"
            "- The highest bidder pays the bid to the bank and takes the sweet. If all pass, "
            "nobody gets it.\n\n"
            "## Scoring\n\n"
            f"After the last auction the cards are shown. A sweet scores {BASE_POINTS} point, and "
            f"{POINTS_PER_CARD} more for each card of it that any player holds. Each livre left "
            "scores 1. The most points win, and a tie is shared."
        )

    def deal_probability(self, table: Table) -> float:
        """For exact solvers. Delete it in a game that is large, or has chance after the deal."""
        cards = table.cards.tolist()[: self.num_players]
        ways = math.prod(math.perm(COPIES, cards.count(sweet)) for sweet in range(SWEETS))
        return ways / math.perm(DECK_SIZE, self.num_players)

    def describe(self, table: Table, seat: int | None) -> dict[str, Any]:
        seats, is_over = range(self.num_players), table.current_player == NOBODY

        def bid(sweet: int, owner: int) -> str | None:
            if table.bids[sweet, owner] == NO_BID:
                return None
            is_hidden = sweet == table.sweet != OPEN_AUCTION and owner != seat
            return "sealed" if is_hidden else ACTION_NAMES[table.bids[sweet, owner]]

        cards = [SWEET_NAMES[table.cards[owner]] for owner in seats]
        owners = [None if owner == NOBODY else owner for owner in table.owners.tolist()]
        return {
            "current_player": table.current_player,
            "at_auction": None if is_over else SWEET_NAMES[table.sweet],
            "cards": [cards[owner] if owner == seat or is_over else None for owner in seats],
            "livres": table.livres.tolist()[: self.num_players],
            "bids": {
                name: [bid(sweet, owner) for owner in seats]
                for sweet, name in enumerate(SWEET_NAMES)
            },
            "owners": dict(zip(SWEET_NAMES, owners, strict=True)),
        }

    def write_text(self, known: dict[str, Any], seat: int | None) -> str:
        lines = ["The game is over."]
        if sweet := known["at_auction"]:
            kind = "Open" if sweet == SWEET_NAMES[OPEN_AUCTION] else "Sealed"
            lines = [
                f"{kind} auction of the {sweet}. To move: {seat_name(known['current_player'])}"
            ]
        for owner, card in enumerate(known["cards"]):
            bought = [sweet for sweet, buyer in known["owners"].items() if buyer == owner]
            bids = [
                f"{sweet} {bids[owner]}" for sweet, bids in known["bids"].items() if bids[owner]
            ]
            lines.append(
                f"{seat_name(owner)}{' (you)' if owner == seat else ''}: "
                f"card: {card or 'hidden'}; livres: {known['livres'][owner]}; "
                f"bought: {', '.join(bought) or 'nothing'}; bids: {', '.join(bids) or 'none'}"
            )
        return "\n".join(lines)

    def narrate_deal(self, table: Table) -> list[Entry]:
        entries = []
        for seat in range(self.num_players):
            card = SWEET_NAMES[table.cards[seat]]
            public, private = (
                _event(seat, "is dealt a card"),
                _event(seat, f"is dealt a {card} card"),
            )
            entries.append(Entry(public, private, witnesses=(seat,)))
        return entries

    def narrate(self, before: Table, action: int, after: Table) -> list[Entry]:
        mover, sweet, seats = before.current_player, before.sweet, range(self.num_players)
        move = _event(mover, "passes" if action == PASS else f"bids {action}", ACTION_NAMES[action])
        sealed = Entry(_event(mover, "makes a sealed bid"), move, witnesses=(mover,))
        first = Entry(move) if sweet == OPEN_AUCTION else sealed
        if after.sweet == sweet:
            return [first]
        events, name, winner = [], SWEET_NAMES[sweet], int(after.owners[sweet])
        if sweet != OPEN_AUCTION:
            events += [_event(seat, f"shows a bid of {after.bids[sweet, seat]}") for seat in seats]
        if winner == NOBODY:
            events.append(Event(None, None, f"nobody buys the {name}"))
        else:
            events.append(_event(winner, f"buys the {name} for {after.bids[sweet, winner]}"))
        if after.current_player == NOBODY:
            cards = [SWEET_NAMES[card] for card in after.cards]
            events += [_event(seat, f"shows a {cards[seat]} card") for seat in seats]
        return [first, *map(Entry, events)]

    def validate(self, table: Table) -> None:
        cards = table.cards.tolist()
        dealt, unused = cards[: self.num_players], cards[self.num_players :]
        is_dealt = all(0 <= card < SWEETS and dealt.count(card) <= COPIES for card in dealt)
        require(is_dealt and not any(unused), "the cards are not from the deck")
        # The rest follows from the bids, so they are played again.
        state = self.new_state(seed=0)
        for sweet in range(SWEETS):
            for _ in range(self.num_players):
                if (bid := table.bids[sweet, state.current_player]) in state.legal_actions():
                    state.apply(bid)
        for field, value in state.to_dict()["table"].items():
            is_same = field == "cards" or np.array_equal(getattr(table, field), value)
            require(is_same, f"{field} does not follow from legal bids")


def _event(seat: int, deed: str, action: str | None = None) -> Event:
    return Event(seat, action, f"{seat_name(seat)} {deed}")

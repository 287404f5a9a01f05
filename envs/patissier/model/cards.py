"""The cards, and the numbers printed in the rulebook."""

import numpy as np

SWEET_NAMES = ("gateau", "macaron", "madeleine")
SWEETS = len(SWEET_NAMES)

CARD_NAMES = (
    *(
        f"{sweet}_{kind}"
        for kind in ("circuit", "sealed", "rise", "decline")
        for sweet in SWEET_NAMES
    ),
    *("sudden_rise", "sudden_decline", "earn", "exchange", "shuffle", "attack", "again", "supply"),
)
# The first four each begin a run of three cards, one for each sweet.
CIRCUIT, SEALED, RISE, DECLINE = 0, 3, 6, 9
SUDDEN_RISE, SUDDEN_DECLINE, EARN, EXCHANGE, SHUFFLE, ATTACK, AGAIN, SUPPLY = range(12, 20)
NO_CARD = -1

KINDS = 19
"""The kinds of card that a player can own: all but the supply card."""
SWEET_CARDS = 6
"""The cards below this number are auctioned."""


def _copies(auctions: int, popularity: int, others: int) -> list[int]:
    return [auctions] * 6 + [popularity] * 8 + [others] * 5


COPIES = np.array([[0] * KINDS, [0] * KINDS, _copies(4, 1, 2), _copies(6, 2, 3), _copies(8, 2, 3)])
"""By number of players, then by card."""
MOST_COPIES = 8
ALL_CARDS = 79

SUPPLIES = 3
BOTTOM_CARDS = 6
"""The last supply card is shuffled into this many at the bottom, itself included."""
DEALT_CARDS = 6
HAND_SIZE = 3

STARTING_POPULARITY = (8, 7, 6)
LEAST_POPULAR, MOST_POPULAR = 4, 10
STARTING_LIVRES = 30
MOST_LIVRES_ON_OFFER = 10
LIVRES_PER_FINAL_CREDIT = 5

POPULARITY_CREDITS = 4
SUDDEN_CREDITS = 2
SUDDEN_CHANGE = 2
SHUFFLE_CREDITS = 3
SUPPLY_CREDITS = 2
EARNED_LIVRES = 7
EXCHANGE_RATE = 2
MOST_EXCHANGED = 10

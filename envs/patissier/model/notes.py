"""The kinds of note in the journal, with their details."""

(
    DREW,  # card
    RESHUFFLED,
    TURNED_UP,  # card
    SHOWED_BID,  # livres
    WON,  # sweet, price
    LOOKED,  # a card of the attacked seat's hand
    CASHED_IN,  # sweet, worth
    ENDED,
) = range(8)

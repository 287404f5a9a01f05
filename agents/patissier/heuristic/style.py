"""The heuristic's parameters. A worth is in credits."""

from pastryzoo.envs.core.records import Record, float32


class Style(Record):
    # What a livre is worth
    livre: float = float32()
    """A livre's worth above its final value, to a seat with none, with many auctions to come."""
    patience: float = float32()
    """The number of rounds left at which that extra worth is halved."""
    purse: float = float32()
    """The number of livres that halves it."""
    inflation: float = float32()
    """How far the average player's livres, which drive prices up, count towards that number."""
    exchange_plan: float = float32()
    """The least worth of the livres that an exchange card in hand could spend."""
    thrift: float = float32()
    """Scales a livre's worth at an exchange."""
    cash_need: float = float32()
    """Scales a livre's worth at a supply."""

    # What a sweet is worth, beyond its popularity
    reversion: float = float32()
    """How far its popularity is expected to revert to the middle before a distant supply."""
    foresight: float = float32()
    """Added for each card in hand that would raise it, and taken off for each that lowers it."""
    collecting: float = float32()
    """Added for each of its kind that the bidder holds above the average rival."""

    # Bids. A limit is a share of the price at which the sweet and the livres are worth the same.
    host_limit: float = float32()
    """A host that wins pays the bank, and also goes without the rival's payment."""
    guest_limit: float = float32()
    shut_out: float = float32()
    """In a circuit, the share that it bids of the most that a later bidder would pay."""
    push: float = float32()
    """The share of its limit that it bids when that will not shut them out."""
    waver: float = float32()
    """How much its limit in a circuit varies at random, so that rivals cannot predict it."""
    sealed_host: float = float32()
    """The share of its own limit in a sealed bid."""
    sealed_guest: float = float32()
    sealed_rival: float = float32()
    """The share of what the keenest rival would pay."""
    sealed_waver: float = float32()

    # Which card to play. A step of popularity, with its 4 credits, sets the scale.
    play_sweet: float = float32()
    play_popular: float = float32()
    """Added for each step of a sweet's popularity above the middle."""
    play_sealed: float = float32()
    bargain: float = float32()
    """A bonus for an auction while every rival is short of livres."""
    poverty: float = float32()
    """A penalty for an auction while the host is short of livres."""
    steering: float = float32()
    """Scales what a change of popularity does to the sweets on the table."""
    play_unusable: float = float32()
    play_earn: float = float32()
    earn_need: float = float32()
    """A bonus for an earn card while the host is short of livres."""
    play_exchange: float = float32()
    exchange_delay: float = float32()
    """A penalty for an exchange early in the game."""
    play_shuffle: float = float32()
    play_attack: float = float32()
    play_again: float = float32()

    # Which card to take: its worth in the deck, above a circuit card of middling popularity
    take_livres: float = float32()
    """Scales the livres on offer, which the next player could have instead."""
    keep_popular: float = float32()
    """For each step of a sweet's popularity."""
    keep_sealed: float = float32()
    keep_steering: float = float32()
    keep_sudden: float = float32()
    keep_earn: float = float32()
    keep_exchange: float = float32()
    keep_shuffle: float = float32()
    keep_attack: float = float32()
    keep_again: float = float32()

    # Added to those early in the game. Unlike a sweet, such a card is drawn again.
    early_steering: float = float32()
    early_earn: float = float32()
    early_exchange: float = float32()
    early_again: float = float32()
    early_other: float = float32()

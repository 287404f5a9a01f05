"""The heuristic's parameters. A worth is in points, with plenty of the game to come."""

from pastryzoo.envs.core.records import Record, float32


class Style(Record):
    # How long the game will last
    pace: float = float32()
    """Turns for each icon that the leader lacks for a third award."""
    lag: float = float32()
    """Turns on top of those."""
    horizon: float = float32()
    """With fewer turns left than this, things sink towards what they score at the end."""

    # What things are worth
    token: float = float32()
    crowding: float = float32()
    """Off a token's worth, for each that is stored already."""
    super_token: float = float32()
    """Above a basic."""
    favourite_a: float = float32()
    """For holding a token that the chef's side A can use."""
    favourite_b: float = float32()
    """The same for side B, which uses a super."""
    golden: float = float32()
    golden_glut: float = float32()
    """The share of its worth that a golden token loses for each one held."""
    tool: float = float32()
    last_tool: float = float32()
    """More for the only tool in hand, which could reserve."""
    jar: float = float32()
    """For each turn left."""
    benefit: float = float32()
    """Scales the bench benefit that the stored tokens would earn."""

    # What a recipe is worth, beyond its points
    icon: float = float32()
    """Scales the share of an award that its icons could pay."""
    focus: float = float32()
    """More for icons of a type that the player has begun to collect."""
    bonus: float = float32()
    """Scales its completion bonus."""
    level_two: float = float32()
    exactness: float = float32()
    """When it can be paid for: how far to trust a full plan of the awards instead."""
    slot_reward: float = float32()
    haste: float = float32()
    """The share of its icons' worth that each turn on the bench costs."""
    margin: float = float32()
    """Spare turns that it takes to be sure that it is completed in time."""

    # What stored tokens promise
    price: float = float32()
    """Off a recipe's worth, for each token of its cost."""
    ready: float = float32()
    """The share of the rest that counts once it can be paid for."""
    fade: float = float32()
    """The share of that which is left for each token short."""
    fallback: float = float32()
    """The weight of the second best recipe."""
    commitment: float = float32()
    """The weight of the reserved recipe."""
    urgency: float = float32()
    """More on its last turn."""

    # What a storage slot is worth, against using a slot that has the token's type
    single: float = float32()
    pair: float = float32()
    quad: float = float32()
    company: float = float32()
    """Off an empty pair or quad, for each further token of the type that is at hand."""
    super_guest: float = float32()
    """For a super in a slot that has a type."""

    # Which action to take
    take_bowl: float = float32()
    take_leftovers: float = float32()
    take_tool: float = float32()
    take_prepare: float = float32()
    advance: float = float32()
    """For each recipe that moves."""
    blocking: float = float32()
    """Against stopping on the prepare box while a recipe that can be paid for waits."""
    reserve: float = float32()
    reserve_worth: float = float32()
    """The share of a recipe's worth that reserving it secures."""
    reserve_short: float = float32()
    """Against reserving, for each token short."""
    reserve_slack: float = float32()
    """Tokens that it expects to find for a reserved recipe in each turn."""

    # When to claim
    keep: float = float32()
    """The worth of an icon that is not spent."""
    progress: float = float32()
    """Scales the award that unspent icons are closest to."""
    toque: float = float32()
    top_shelf: float = float32()
    """Above its points."""
    waiting: float = float32()
    """Against an award that needs a recipe from the bench."""
    deficit: float = float32()
    """It puts off ending the game while it trails by more than this."""

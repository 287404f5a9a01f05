"""The heuristic's parameters. A worth is in points, and holds early in the game."""

from pastryzoo.envs.core.records import Record, float32


class Style(Record):
    # How long the game will last
    pace: float = float32()
    """Turns for each icon that the leader lacks for a third award."""
    lag: float = float32()
    """Turns added to that estimate."""
    horizon: float = float32()
    """With fewer turns left than this, worths fall towards their final scores."""

    # What things are worth
    token: float = float32()
    crowding: float = float32()
    """Subtracted from a token's worth, for each token that is stored already."""
    super_token: float = float32()
    """A super's worth above a basic's."""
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
    """A jar's worth for each turn left."""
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
    """For an affordable recipe: the weight of a full plan of the awards, against that estimate."""
    slot_reward: float = float32()
    haste: float = float32()
    """The share of its icons' worth that each turn on the bench costs."""
    margin: float = float32()
    """Spare turns that it takes to be sure that it is completed in time."""

    # What stored tokens are worth for the recipes that they bring near
    price: float = float32()
    """Subtracted from a recipe's worth, for each token of its cost."""
    ready: float = float32()
    """The share of the rest that counts once it can be paid for."""
    fade: float = float32()
    """Multiplies that share, once for each token lacking."""
    fallback: float = float32()
    """The weight of the second best recipe."""
    commitment: float = float32()
    """The weight of the reserved recipe."""
    urgency: float = float32()
    """Added to that weight when the reserved recipe is in slot 0."""

    # The cost of beginning a storage slot, against using one that has the token's type
    single: float = float32()
    pair: float = float32()
    quad: float = float32()
    company: float = float32()
    """Subtracted for an empty pair or quad, for each further token of the type that is at hand."""
    super_guest: float = float32()
    """For a super in a slot that has a type."""

    # Which action to take. The first four are added to an action's gain.
    take_bowl: float = float32()
    take_leftovers: float = float32()
    take_tool: float = float32()
    take_prepare: float = float32()
    advance: float = float32()
    """For each recipe that moves."""
    blocking: float = float32()
    """A penalty for stopping on the prepare box while a recipe that can be paid for waits."""
    reserve: float = float32()
    reserve_worth: float = float32()
    """The share of a recipe's worth that reserving it secures."""
    reserve_short: float = float32()
    """A penalty for reserving, for each token lacking."""
    reserve_slack: float = float32()
    """Tokens that it expects to find for a reserved recipe in each turn."""

    # When to claim
    keep: float = float32()
    """The worth of an icon that is not spent."""
    progress: float = float32()
    """Scales the award that unspent icons are closest to."""
    toque: float = float32()
    top_shelf: float = float32()
    """A top-shelf award's worth above its points."""
    waiting: float = float32()
    """A penalty for an award that needs a recipe from the bench."""
    deficit: float = float32()
    """It puts off ending the game while it trails by more than this."""

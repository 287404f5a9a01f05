"""The kinds of note in the journal, with their details. A move's first note is the move itself."""

(
    DEALT_CHEF,  # chef
    CHOSE_SIDE,  # side
    BEGAN_ROUND,  # round
    MOVED_MARKER,  # box, action
    SPENT_GOLDEN,  # action
    CHOSE_TO_RESERVE,
    CHOSE_TO_PAY_RESERVED,  # card
    ENDED_TURN,
    STOPPED,  # the kind of task; the action, `skip` or `done`
    MOVED_HAND,  # point
    PICKED_BOWL,  # bowl
    PICKED_DISPLAY,  # display
    LEFT_SPACE,  # space
    STORED,  # token, place
    PAID,  # token, place
    MADE_MESS,  # bowl, its face
    GAINED_GOLDEN,  # count
    DREW_TOOL,  # tool
    PLAYED_TOOL,  # tool, which effect
    DISCARDED_TOOL,  # tool
    SHUFFLED_TOOLS,
    CHOSE_JAR,  # basic
    TOOK_RECIPE,  # card, whether to reserve it
    NAMED_GROUP,  # basic, size
    PREPARED,  # card
    PLACED,  # card, slot
    ADVANCED_ALL,  # whether the bench holds any
    ADVANCED_ONE,  # card
    COMPLETED,  # card
    LOST_RESERVED,  # card
    BEGAN_CLAIM,  # shelf, icon
    FLIPPED,  # card
    TOOK_AWARD,  # icon, points
    CHOSE_TOQUE,  # bonus
    TRIGGERED_END,  # last round
    GAINED_BENEFIT,  # benefit
    SHOWED_BENEFITS,  # the benefit whose bonus shows; the one on top of the deck
    TURNED_UP,  # card
    EVENT,  # card
    TURNED_UP_BOT_CARD,  # bot card
    ROBOT_EMPTIED_BOWL,  # bowl, tokens
    ROBOT_CLEARED_DISPLAY,  # display, tokens
    ENDED,
) = range(43)

"""Awards and the score. Icons are counted in halves: 2 for the award's type, 1 for another."""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.journal import note
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import notes
from pastryzoo.envs.sweet_mess.model.components import ICON_SET_COUNT, ICONS, NONE, SHELVES
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import FACE_DOWN, FACE_UP, Player, Table
from pastryzoo.envs.sweet_mess.model.tallies import tally_of, total
from pastryzoo.envs.sweet_mess.model.tasks import Task

SHELF, ICON, PAID, LEAST_PAID = range(4)
"""The details of a `FLIP_RECIPES` task."""

MOST_WORTH = int(parts.ICON_WORTH.max())


@compiled
def awards_on(player: Player, shelf: int) -> int:
    count = 0
    for icon in range(ICONS):
        count += player.awards[shelf, icon] != NONE
    return count


@compiled
def awards_held(player: Player) -> int:
    return awards_on(player, parts.TOP_SHELF) + awards_on(player, parts.BOTTOM_SHELF)


@compiled
def half_icons(player: Player, icon: int) -> int:
    """What all of a player's face-up recipes could pay towards one type of award."""
    total = 0
    for icon_set in range(ICON_SET_COUNT):
        total += player.face_up[icon_set] * parts.ICON_WORTH[icon, icon_set]
    return total


@compiled
def is_open(table: Table, content: Content, player: Player, shelf: int, icon: int) -> bool:
    """Whether a tile is left, and the shelf has a place for it."""
    return (
        player.awards[shelf, icon] == NONE
        and awards_on(player, shelf) < parts.SHELF_SIZES[shelf]
        and table.awards_taken[icon] < content.award_tile_count[icon]
    )


@compiled
def claimable(table: Table, content: Content, player: Player) -> int:
    """The set of awards, `shelf * ICONS + icon`, that the player can claim."""
    awards = 0
    for icon in range(ICONS):
        worth = half_icons(player, icon)
        for shelf in range(SHELVES):
            if worth >= parts.SHELF_PRICES[shelf] and is_open(table, content, player, shelf, icon):
                awards |= 1 << shelf * ICONS + icon
    return awards


@compiled
def _can_pay(player: Player, claim: Task, flipped: int, withheld: int) -> bool:
    """Whether the claim can be paid with no card to spare, after one more of the set `flipped`.

    The icon set `withheld` may not be used. Either may be NONE. No card is spare when the payment
    exceeds the price by less than its smallest card.
    """
    worths = parts.ICON_WORTH[claim.details[ICON]]
    due = parts.SHELF_PRICES[claim.details[SHELF]] - claim.details[PAID]
    least = claim.details[LEAST_PAID]
    if flipped != NONE:
        due, least = due - worths[flipped], min(least, worths[flipped])
    # A bit for each sum that the cards worth `smallest` or more can make.
    sums = 1
    for smallest in range(MOST_WORTH, 0, -1):
        for icon_set in range(ICON_SET_COUNT):
            if worths[icon_set] == smallest and icon_set != withheld:
                for _ in range(min(player.face_up[icon_set] - (icon_set == flipped), MOST_WORTH)):
                    sums |= sums << smallest & 0xFFFF
        if (
            smallest <= least
            and due + smallest > 0
            and sums >> max(due, 0) << max(due, 0) & (1 << due + smallest) - 1
        ):
            return True
    return False


@compiled
def flip_options(player: Player, claim: Task) -> int:
    icon_sets = 0
    for icon_set in range(ICON_SET_COUNT):
        if player.face_up[icon_set] and _can_pay(player, claim, icon_set, NONE):
            icon_sets |= 1 << icon_set
    return icon_sets


@compiled
def unavoidable_flip(player: Player, claim: Task) -> int:
    """An icon set that is part of every way to finish the claim, or NONE."""
    for icon_set in range(ICON_SET_COUNT):
        if player.face_up[icon_set] and not _can_pay(player, claim, NONE, icon_set):
            return icon_set
    return NONE


@compiled
def flip_recipe(table: Table, content: Content, side: int, icon_set: int) -> None:
    card = 0
    while table.fate[card] != FACE_UP + side or content.cards[card].icon_set != icon_set:
        card += 1
    table.fate[card] = FACE_DOWN + side
    table.players[side].face_up[icon_set] -= 1
    note(content.journal, notes.FLIPPED, side, card, 0)


@compiled
def top_tile(table: Table, content: Content, icon: int) -> int:
    """The points of the next tile of a stack that is not empty."""
    return content.award_tiles[icon, table.awards_taken[icon]]


@compiled
def final_round(table: Table, content: Content) -> int:
    """The round after which the game ends at the latest."""
    return min(table.last_round or content.max_rounds, content.max_rounds)


@compiled
def claim_award(table: Table, content: Content, side: int, shelf: int, icon: int) -> None:
    player = table.players[side]
    player.awards[shelf, icon] = top_tile(table, content, icon)
    table.awards_taken[icon] += 1
    note(content.journal, notes.TOOK_AWARD, side, icon, player.awards[shelf, icon])
    if awards_held(player) >= parts.AWARDS_TO_END and table.last_round == 0:
        table.last_round = table.round + 1
        note(content.journal, notes.TRIGGERED_END, side, final_round(table, content), 0)


@compiled
def award_points(player: Player) -> int:
    points = parts.TOP_SHELF_POINTS * awards_on(player, parts.TOP_SHELF)
    for shelf in range(SHELVES):
        for icon in range(ICONS):
            points += max(player.awards[shelf, icon], 0)
    return points


@compiled
def score(table: Table, content: Content, side: int) -> int:
    player = table.players[side]
    points = player.recipe_points + award_points(player) + total(tally_of(player.jars))
    spares = player.golden + player.tool_count + player.waiting_count
    spares += total(tally_of(player.storage.totals))
    return points + spares // parts.SPARES_PER_POINT


@compiled
def standing(table: Table, content: Content, side: int) -> int:
    # Each tie-break is a count of cards, and so fits in a byte.
    player = table.players[side]
    ranking = score(table, content, side) << 8 | player.completed[1]
    return (ranking << 8 | player.completed[0]) << 8 | player.prepared

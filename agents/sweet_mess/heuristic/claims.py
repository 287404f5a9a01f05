"""Planning awards: which recipes should pay for which, and when to claim."""

from pastryzoo.agents.sweet_mess.heuristic import worths
from pastryzoo.agents.sweet_mess.heuristic.style import Style
from pastryzoo.agents.sweet_mess.heuristic.worths import ICON_TALLIES, Context
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import scratch_ints
from pastryzoo.envs.core.legal import count_bits, is_legal, lowest_bit, next_legal
from pastryzoo.envs.core.records import Vector
from pastryzoo.envs.sweet_mess.model import actions
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.components import ICON_WORTH, ICONS, NONE, SHELF_PRICES
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import Player, Table
from pastryzoo.envs.sweet_mess.model.tasks import Task
from pastryzoo.envs.sweet_mess.rules import awards

_MOST_CARDS = 6
"""A plan looks at no more recipes than this. Any six can pay for any award."""
_SUBSETS = 1 << _MOST_CARDS
_SHELF = (1 << ICONS) - 1
_MOST_UNSPENT = 7
"""With this many icons unspent it claims whatever it can, so no style drags a game out."""


@compiled
def _list_face_up(player: Player, icon_sets: Vector, count: int) -> int:
    """Add to a list of `count` recipes, and return its new length."""
    for icon_set in range(parts.ICON_SET_COUNT):
        for _ in range(min(player.face_up[icon_set], _MOST_CARDS - count)):
            icon_sets[count] = icon_set
            count += 1
    return count


@compiled
def _half_icons(tally: int, icon: int) -> int:
    return (tally >> 8 * ICONS) + (tally >> 8 * icon & 0xFF)


@compiled
def _awards_paid_by(tally: int) -> int:
    awards = 0
    for award in range(worths.AWARDS):
        awards |= int(_half_icons(tally, award % ICONS) >= SHELF_PRICES[award // ICONS]) << award
    return awards


@compiled
def _tally_subsets(icon_sets: Vector, count: int, tallies: Vector, pays: Vector) -> None:
    """For each subset of the recipes: its icons, and the set of awards that it can pay for."""
    for subset in range(1, 1 << count):
        tallies[subset] = tallies[subset & subset - 1] + ICON_TALLIES[icon_sets[lowest_bit(subset)]]
        pays[subset] = _awards_paid_by(tallies[subset])


@compiled
def plan_awards(
    context: Context, content: Content, player: Player, style: Style, extra: int
) -> tuple[float, int]:
    """Greedily assign to awards the recipes that will be completed, plus the icon set `extra`.

    Returns what they are worth, and the best award of the plan that can be claimed now, or NONE.
    """
    icon_sets = scratch_ints(_MOST_CARDS)
    tallies, pays = scratch_ints(_SUBSETS), scratch_ints(_SUBSETS)
    icon_sets[0] = extra
    count = face_up = _list_face_up(player, icon_sets, int(extra != NONE))
    for slot in range(content.bench_size):
        card = player.bench[slot]
        is_coming = card != NONE and card != player.reserved and slot < context.advances
        if is_coming and count < _MOST_CARDS:
            icon_sets[count] = content.cards[card].icon_set
            count += 1
    _tally_subsets(icon_sets, count, tallies, pays)

    keep, left = style.keep * context.future, (1 << count) - 1
    worth, claim, open_awards = 0.0, NONE, context.open_awards
    bottom_room = parts.SHELF_SIZES[parts.BOTTOM_SHELF] - awards.awards_on(
        player, parts.BOTTOM_SHELF
    )
    while pays[left] & open_awards:
        best, best_subset, best_gain, subset = NONE, 0, 0.0, left
        while subset:
            # Leave out the awards that it pays for with a card to spare.
            paid = pays[subset] & open_awards & ~pays[subset & subset - 1]
            while paid:
                award = lowest_bit(paid)
                paid &= paid - 1
                # Even in the last turn, an icon saved may pay for another award.
                gain = context.prizes[award] - max(keep, 0.1) * (tallies[subset] >> 8 * ICONS)
                gain -= style.waiting * (subset >> face_up > 0)
                if gain > best_gain:
                    best, best_subset, best_gain = award, subset, gain
            subset = subset - 1 & left
        if best == NONE:
            break
        worth += context.prizes[best]
        left, open_awards = left & ~best_subset, open_awards & ~(1 << best)
        bottom_room -= best // ICONS
        if bottom_room == 0:
            open_awards &= _SHELF
        if claim == NONE and best_subset >> face_up == 0:
            claim = best

    closest = 0.0
    for award in range(worths.AWARDS):
        if open_awards >> award & 1:
            share = min(_half_icons(tallies[left], award % ICONS) / SHELF_PRICES[award // ICONS], 1)
            closest = max(closest, context.prizes[award] * share)
    worth += style.progress * context.future * closest
    return worth + keep * (tallies[left] >> 8 * ICONS) * min(count_bits(open_awards), 1), claim


@compiled
def planned_worth(
    context: Context, content: Content, player: Player, style: Style, extra: int
) -> float:
    if not context.plans_made >> extra + 1 & 1:
        context.plans_made |= 1 << extra + 1
        context.plans[extra + 1] = plan_awards(context, content, player, style, extra)[0]
    return context.plans[extra + 1]


@compiled
def _lead(table: Table, content: Content, style: Style, seat: int) -> float:
    own, best_rival = 0.0, 0.0
    for side in range(content.num_sides):
        icons = worths.icons_in_hand(content, table.players[side]) >> 8 * ICONS
        points = awards.score(table, content, side) + style.keep * icons
        if side == seat:
            own = points
        else:
            best_rival = max(best_rival, points)
    return own - best_rival


@compiled
def choose_claim(context: Context, table: Table, content: Content, style: Style) -> int:
    """The claim to make, or NONE to wait. Call it only when a claim is legal."""
    player = table.players[context.seat]
    _, award = plan_awards(context, content, player, style, NONE)
    is_planned = award != NONE and is_legal(table.legal, actions.CLAIM + award)
    if context.turns == 0 or worths.icons_in_hand(content, player) >> 8 * ICONS >= _MOST_UNSPENT:
        return actions.CLAIM + award if is_planned else next_legal(table.legal, actions.CLAIM)
    would_end = table.last_round == 0 and awards.awards_held(player) == parts.AWARDS_TO_END - 1
    if would_end and _lead(table, content, style, context.seat) < -style.deficit:
        return NONE
    return actions.CLAIM + award if is_planned else NONE


@compiled
def choose_flip(context: Context, table: Table, claim: Task) -> int:
    """A recipe from the least valuable subset that pays what is due."""
    icon_sets, icon = scratch_ints(_MOST_CARDS), claim.details[awards.ICON]
    due = SHELF_PRICES[claim.details[awards.SHELF]] - claim.details[awards.PAID]
    best, least = next_legal(table.legal, actions.FLIP), 1e30
    count = _list_face_up(table.players[context.seat], icon_sets, 0)
    for subset in range(1, 1 << count):
        paid, loss, flip = 0, 0.0, NONE
        for place in range(count):
            if subset >> place & 1:
                icon_set = icon_sets[place]
                paid += ICON_WORTH[icon, icon_set]
                # Of two alike in size, the one that suits this award best suits the others least.
                loss += worths.icons_worth(context, icon_set) + (
                    ICON_TALLIES[icon_set] >> 8 * ICONS
                )
                loss -= context.half_icon[icon] * ICON_WORTH[icon, icon_set] / 2
                flip = actions.FLIP + icon_set
        if paid >= due and loss < least and is_legal(table.legal, flip):
            best, least = flip, loss
    return best

"""The bench: preparing recipes, advancing them and completing them; and the bench benefits."""

from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.jit.memory import clear_record
from pastryzoo.envs.core.journal import note
from pastryzoo.envs.sweet_mess.model import notes
from pastryzoo.envs.sweet_mess.model.components import NONE
from pastryzoo.envs.sweet_mess.model.content import Content
from pastryzoo.envs.sweet_mess.model.state import FACE_UP, GONE, Player, Table
from pastryzoo.envs.sweet_mess.model.tallies import beyond, one, tally_of
from pastryzoo.envs.sweet_mess.rules.agenda import push_reward

BONUS_CARD, SECOND_CARD, DECK_TOP = range(3)


@compiled
def empty_slots(content: Content, player: Player) -> int:
    slots = 0
    for slot in range(content.bench_size):
        slots |= int(player.bench[slot] == NONE) << slot
    return slots


@compiled
def slots_to_advance(content: Content, player: Player) -> int:
    """The set of recipes that can advance alone. It is empty only if the bench is."""
    empty = empty_slots(content, player)
    return (empty << 1 | 1) & ~empty & (1 << content.bench_size) - 1


@compiled
def clear_bill(table: Table) -> None:
    clear_record(table.bill)
    table.bill.card = NONE
    table.bill.groups[:] = NONE


@compiled
def score_recipe(table: Table, content: Content, side: int, card: int) -> None:
    table.players[side].prepared += 1
    table.players[side].recipe_points += content.cards[card].points
    note(content.journal, notes.PREPARED, side, card, 0)


@compiled
def complete(table: Table, content: Content, side: int, card: int) -> None:
    player, recipe = table.players[side], content.cards[card]
    table.fate[card] = FACE_UP + side
    player.face_up[recipe.icon_set] += 1
    player.completed[recipe.level] += 1
    note(content.journal, notes.COMPLETED, side, card, 0)


@compiled
def advance_one(table: Table, content: Content, seat: int, slot: int) -> None:
    """A completion bonus is only put on the agenda, so it resolves after all recipes have moved."""
    player = table.players[seat]
    card = player.bench[slot]
    player.bench[slot] = NONE
    if slot > 0:
        player.bench[slot - 1] = card
    elif card == player.reserved:
        player.reserved, table.fate[card] = NONE, GONE
        note(content.journal, notes.LOST_RESERVED, seat, card, 0)
    else:
        complete(table, content, seat, card)
        push_reward(table, content.cards[card].reward, seat)


@compiled
def advance_all(table: Table, content: Content, seat: int) -> None:
    player = table.players[seat]
    note(content.journal, notes.ADVANCED_ALL, seat, int(slots_to_advance(content, player) > 0), 0)
    for slot in range(content.bench_size):
        if player.bench[slot] != NONE:
            advance_one(table, content, seat, slot)


@compiled
def benefit_at(table: Table, content: Content, position: int) -> int:
    """The bench benefit at `BONUS_CARD`, `SECOND_CARD` or `DECK_TOP`."""
    return table.benefits[(table.benefit_moves + position) % content.benefit_count]


@compiled
def benefit_needs(table: Table, content: Content) -> int:
    """The tally of the four ingredients that earn the bench benefit."""
    needs = 0
    for position in range(SECOND_CARD, DECK_TOP + 1):
        front = content.benefits[benefit_at(table, content, position)].front
        needs += one(front[0]) + one(front[1])
    return needs


@compiled
def has_earned_benefit(table: Table, content: Content, player: Player) -> bool:
    stored = tally_of(player.storage.totals)
    return content.benefit_count > 0 and beyond(benefit_needs(table, content), stored) == 0

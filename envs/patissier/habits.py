"""For matches and arenas: where each seat's points came from, and how it played."""

import numpy as np

from pastryzoo.envs.core.habits import Habits, habit, source
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.core.records import Record, Row, Vector, int32
from pastryzoo.envs.patissier.model import actions, cards, notes, state
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import Table

_GROUP_NAMES = ("sweet", "popularity", *cards.CARD_NAMES[cards.EARN : cards.KINDS])
_GROUP_OF = np.array(
    [0] * cards.SWEET_CARDS + [1] * (cards.EARN - cards.RISE) + [*range(2, len(_GROUP_NAMES))]
)


class Counts(Record):
    for_sweets: int = source("sweets supplied")
    for_popularity: int = source("popularity cards")
    for_exchanges: int = source("exchange cards")
    for_shuffles: int = source("shuffle cards")
    for_supplies: int = source("supply cards")
    for_livres: int = source("livres left")

    bought: int = habit("sweets bought")
    paid: int = habit("price paid for a sweet", per="bought")
    sold: int = int32()
    received: int = habit("price received for a sweet", per="sold")
    worth: int = habit("worth of a sweet at a supply", per="bought")
    as_credits: int = habit("worth taken as credits, not livres", per="worth", is_share=True)
    turns: int = int32()
    taken: Vector = habit(
        [f"cards taken: {name}" for name in _GROUP_NAMES], per="turns", is_share=True
    )


@compiled
def count_move(
    before: Table, action: int, after: Table, content: Content, counts: Row[Counts]
) -> None:
    host = counts[before.host]
    if before.phase == state.TAKING:
        host.turns += 1
        card = before.old_card if action == actions.TAKE_OLD else before.new_card
        host.taken[_GROUP_OF[card]] += 1
    elif before.phase == state.EFFECT and action != actions.SKIP:
        _count_effect(before.played, action, host)

    for line in range(content.journal.count):
        note = content.journal.notes[line]
        what, seat = note[0], note[1]
        if what == notes.WON:
            counts[seat].bought += 1
            counts[seat].paid += note[3]
            if seat != before.host:
                host.sold += 1
                host.received += note[3]
        elif what == notes.CASHED_IN:
            counts[seat].worth += note[3]
            if action == actions.CREDITS:
                counts[seat].as_credits += note[3]
                counts[seat].for_sweets += note[3]
        elif what == notes.TURNED_UP and note[2] == cards.SUPPLY:
            counts[seat].for_supplies += cards.SUPPLY_CREDITS
        elif what == notes.ENDED:
            for each in range(after.num_players):
                counts[each].for_livres = after.livres[each] // cards.LIVRES_PER_FINAL_CREDIT


@compiled
def _count_effect(card: int, action: int, host: Counts) -> None:
    if card < cards.SUDDEN_RISE:
        host.for_popularity += cards.POPULARITY_CREDITS
    elif card == cards.SUDDEN_RISE or card == cards.SUDDEN_DECLINE:
        host.for_popularity += cards.SUDDEN_CREDITS
    elif card == cards.EXCHANGE:
        host.for_exchanges += action - actions.EXCHANGE_ONE + 1
    elif card == cards.SHUFFLE:
        host.for_shuffles += cards.SHUFFLE_CREDITS


HABITS = Habits(counts=Counts, count_move=count_move)

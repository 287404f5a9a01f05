"""What each seat sees happen, as integers. `text/narration.py` tells the same in words."""

from collections.abc import Mapping
from typing import Any

from pastryzoo.envs.core.events import DEAL, FIRST_OWN_KIND, HIDDEN, MOVE, add_event
from pastryzoo.envs.core.jit.compiling import compiled
from pastryzoo.envs.events import Detail, EventKind, layout_of, one_of
from pastryzoo.envs.patissier.model import actions, cards, notes, state
from pastryzoo.envs.patissier.model.content import Content
from pastryzoo.envs.patissier.model.state import Table
from pastryzoo.envs.patissier.observation.tensor import LAYOUT, MOST_LIVRES


def event_layout() -> Mapping[str, EventKind]:
    card, sweet = one_of("card", cards.CARD_NAMES), one_of("sweet", cards.SWEET_NAMES)
    livres, worth = Detail("livres", MOST_LIVRES), Detail("worth", LAYOUT.sections["worth"].most)
    kinds: dict[str, tuple[Any, ...]] = {
        "drew": (notes.DREW, "The seat draws a card, which only it sees", card),
        "reshuffled": (notes.RESHUFFLED, "Its discard pile becomes its new stack"),
        "turned_up": (notes.TURNED_UP, "It turns up a card of the community stack", card),
        "showed_bid": (notes.SHOWED_BID, "Its sealed bid is shown", livres),
        "won": (notes.WON, "It wins the auction, at this price", sweet, livres),
        "showed_card": (notes.LOOKED, "It shows a card to its attacker, and to nobody else", card),
        "cashed_in": (notes.CASHED_IN, "It supplies all its sweets of one kind", sweet, worth),
        "ended": (notes.ENDED, "The game is over"),
    }
    own = {name: EventKind(FIRST_OWN_KIND + note, *rest) for name, (note, *rest) in kinds.items()}
    of_move = Detail("livres: the whole bid so far, or those that it gains or spends", MOST_LIVRES)
    return layout_of(actions.ACTION_NAMES, own, of_move)


@compiled
def record(
    before: Table, after: Table, content: Content, action: int, observer: int, ring: Any
) -> None:
    if action != DEAL:
        _record_move(before, after, action, observer, ring)
    for line in range(content.journal.count):
        note = content.journal.notes[line]
        what, seat = note[0], note[1]
        if what != notes.LOOKED or observer == seat or observer == before.host:
            is_hidden = what == notes.DREW and observer != seat
            add_event(ring, FIRST_OWN_KIND + what, seat, HIDDEN if is_hidden else note[2], note[3])


@compiled
def _record_move(table: Table, after: Table, action: int, observer: int, ring: Any) -> None:
    mover, livres = table.current_player, 0
    if not state.in_auction(table):
        livres = abs(after.livres[mover] - table.livres[mover])
    elif action != actions.PASS:
        livres = min(table.bids[mover] + action - actions.BID, MOST_LIVRES)
    if observer != mover:
        # The others learn of a bid once it is whole: the steps would hint at a sealed one's size.
        if action == actions.BID_MORE:
            return
        if table.phase == state.IN_SEALED:
            action = livres = HIDDEN
        elif table.phase == state.REMOVING and observer != table.target:
            action = HIDDEN
    add_event(ring, MOVE, mover, action, livres)

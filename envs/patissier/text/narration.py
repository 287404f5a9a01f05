"""Moves and their consequences in words, and who sees what of them."""

from itertools import groupby

from pastryzoo.envs.history import Entry, Event, Note, seat_name
from pastryzoo.envs.patissier.model import actions, cards, notes, state
from pastryzoo.envs.patissier.model.cards import CARD_NAMES, SWEET_NAMES
from pastryzoo.envs.patissier.model.state import Table
from pastryzoo.envs.util.formatting import amount


def narrate(before: Table, action: int | None, noted: list[Note]) -> list[Entry]:
    entries = [] if action is None else [_tell_move(before, action, noted)]
    for _, run in groupby(noted, key=lambda note: (note.what, note.seat)):
        entries += _tell_notes(before, list(run))
    return entries


def final_points(table: Table) -> list[Event]:
    """The credits that each seat's livres are worth at the end."""
    events = []
    for seat in range(table.num_players):
        credits = amount(int(table.livres[seat]) // cards.LIVRES_PER_FINAL_CREDIT, "credit")
        events.append(Event(seat, None, f"{seat_name(seat)} gains {credits} for the livres left"))
    return events


def _tell_move(before: Table, action: int, noted: list[Note]) -> Entry:
    seat = before.current_player
    who = seat_name(seat)
    event = Event(seat, actions.ACTION_NAMES[action], f"{who} {_move_text(before, action, noted)}")
    if action == actions.BID_MORE:
        return Entry(None, event, (seat,))
    if before.phase == state.IN_SEALED:
        return Entry(Event(seat, None, f"{who} makes a sealed bid"), event, (seat,))
    if before.phase == state.IN_CIRCUIT and before.bids[seat]:
        # The others hear the whole sum, not the steps by which it was entered.
        return Entry(event._replace(action=None), event, (seat,))
    if before.phase == state.REMOVING:
        unseen = f"{who} removes a card from the hand of {seat_name(before.target)}"
        return Entry(Event(seat, None, unseen), event, (seat, before.target))
    return Entry(event)


def _move_text(before: Table, action: int, noted: list[Note]) -> str:
    if action == actions.TAKE_OLD:
        return f"takes {CARD_NAMES[before.old_card]} with {amount(before.old_livres, 'livre')}"
    if action == actions.TAKE_NEW:
        return f"takes {CARD_NAMES[before.new_card]}"
    if before.phase == state.PLAYING:
        return f"plays {CARD_NAMES[action - actions.PLAY]}"
    if action == actions.PASS:
        return "passes"
    if action == actions.BID_MORE:
        return f"adds {actions.BID_STEP} to the bid in the making"
    if before.phase in (state.IN_CIRCUIT, state.IN_SEALED):
        return f"bids {before.bids[before.current_player] + action - actions.BID}"
    if before.phase == state.REMOVING:
        card = CARD_NAMES[action - actions.REMOVE]
        return f"removes {card} from the hand of {seat_name(before.target)}"
    if before.phase == state.SUPPLYING:
        sweet, worth = noted[0].first, noted[0].second
        count = before.sweets[before.current_player, sweet]
        return f"supplies {count} {SWEET_NAMES[sweet]} for {worth} {actions.ACTION_NAMES[action]}"
    return "leaves the effect unused" if action == actions.SKIP else _effect(before, action)


def _effect(before: Table, action: int) -> str:
    card = before.played
    if card <= cards.SUDDEN_DECLINE:
        is_sudden = card >= cards.SUDDEN_RISE
        sweet = action - actions.CHOOSE if is_sudden else card % cards.SWEETS
        rises = card < cards.DECLINE or card == cards.SUDDEN_RISE
        change = (cards.SUDDEN_CHANGE if is_sudden else 1) * (1 if rises else -1)
        return (
            f"{'raises' if rises else 'lowers'} {SWEET_NAMES[sweet]} to "
            f"{before.popularity[sweet] + change} and gains "
            f"{cards.SUDDEN_CREDITS if is_sudden else cards.POPULARITY_CREDITS} credits"
        )
    if card == cards.EXCHANGE:
        bought = action - actions.EXCHANGE_ONE + 1
        return f"buys {amount(bought, 'credit')} for {bought * cards.EXCHANGE_RATE} livres"
    if card == cards.ATTACK:
        target = (before.host + action - actions.ATTACK_NEXT + 1) % before.num_players
        return f"attacks {seat_name(target)}"
    return {
        cards.EARN: f"earns {cards.EARNED_LIVRES} livres",
        cards.SHUFFLE: f"shuffles the whole deck and gains {cards.SHUFFLE_CREDITS} credits",
        cards.AGAIN: "takes another turn",
    }[card]


def _tell_notes(before: Table, run: list[Note]) -> list[Entry]:
    """Notes of one kind about one seat. Draws, and the cards of a hand, make one sentence."""
    what, seat = run[0].what, run[0].seat
    who = seat_name(seat)
    if what in (notes.DREW, notes.LOOKED):
        names = ", ".join(CARD_NAMES[note.first] for note in run)
        if what == notes.DREW:
            public = Event(seat, None, f"{who} draws {amount(len(run), 'card')}")
            return [Entry(public, Event(seat, None, f"{who} draws {names}"), (seat,))]
        return [Entry(None, Event(seat, None, f"{who} shows {names}"), (before.host, seat))]
    if what == notes.ENDED:
        return [Entry(Event(None, None, "the game is over"))]
    if what == notes.CASHED_IN:
        return []
    return [Entry(Event(seat, None, f"{who} {_note_text(before, note)}")) for note in run]


def _note_text(before: Table, note: Note) -> str:
    if note.what == notes.RESHUFFLED:
        return "shuffles the discard pile into a new stack"
    if note.what == notes.SHOWED_BID:
        return f"shows a bid of {note.first}"
    if note.what == notes.WON:
        payee = "the bank" if note.seat == before.host else seat_name(before.host)
        return f"wins the {SWEET_NAMES[note.first]} and pays {payee} {amount(note.second, 'livre')}"
    if note.first == cards.SUPPLY:
        return f"turns up a supply and gains {cards.SUPPLY_CREDITS} credits"
    return f"turns up {CARD_NAMES[note.first]}"

"""Moves and their consequences in words, and who sees what of them."""

from pastryzoo.envs.core.contract import NOBODY
from pastryzoo.envs.history import Entry, Event, Note, seat_name
from pastryzoo.envs.sweet_mess.model import actions, notes, tasks
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model import vocabulary as words
from pastryzoo.envs.sweet_mess.observation.labels import Catalogue
from pastryzoo.envs.sweet_mess.pack.values import reward_text
from pastryzoo.envs.sweet_mess.text.view import PLACES, ROBOT_NAME
from pastryzoo.envs.util.formatting import amount

_BOX_ACTIONS = ("take from a bowl", "take leftovers", "draw a tool", "prepare", "advance")


def narrate(
    catalogue: Catalogue, num_players: int, action: int | None, noted: list[Note]
) -> list[Entry]:
    entries = []
    for index, note in enumerate(noted):
        name = actions.ACTION_NAMES[action] if index == 0 and action is not None else None
        # A step that was forced and changed nothing is not worth a line.
        is_idle = note.what == notes.ADVANCED_ALL and not note.first
        if name or not is_idle:
            entries.append(_entry(catalogue, num_players, note, name))
    return entries


def _entry(catalogue: Catalogue, num_players: int, note: Note, action: str | None) -> Entry:
    if note.seat == NOBODY:
        return Entry(Event(None, None, _table_text(catalogue, note)))
    seat = note.seat if note.seat < num_players else None
    who = ROBOT_NAME if seat is None else seat_name(seat)
    event = Event(seat, action, f"{who} {_seat_text(catalogue, note)}")
    if note.what == notes.DREW_TOOL:
        return Entry(event._replace(text=f"{who} draws a tool"), event, (note.seat,))
    if action and note.what in (notes.PLAYED_TOOL, notes.DISCARDED_TOOL):
        # The action gives the tool's place in a sorted hand, which would hint at the others.
        return Entry(event._replace(action=None), event, (note.seat,))
    return Entry(event)


def _table_text(catalogue: Catalogue, note: Note) -> str:
    first = note.first
    match note.what:
        case notes.BEGAN_ROUND:
            return f"round {first} begins"
        case notes.SHUFFLED_TOOLS:
            return "the discarded tools are shuffled into a new deck"
        case notes.SHOWED_BENEFITS:
            bonus, top = (catalogue.pack.bench_benefits[card] for card in (first, note.second))
            return (
                f"the bench benefits move along: the deck shows {' and '.join(top.front)}, "
                f"and the bonus is: {reward_text(bonus.reward)}"
            )
        case notes.TURNED_UP:
            return f"{catalogue.cards[first]} is turned up"
        case notes.EVENT:
            return f"event {catalogue.cards[first]}: {catalogue.card_face(first)['event']}"
    return "the game is over" + (", at the round limit" if first else "")


def _seat_text(catalogue: Catalogue, note: Note) -> str:
    first, second, cards, tools = note.first, note.second, catalogue.cards, catalogue.tools
    match note.what:
        case notes.DEALT_CHEF:
            favourite = catalogue.pack.chefs[first].favourite
            return f"is {catalogue.chefs[first]}, whose favourite is {favourite}"
        case notes.CHOSE_SIDE:
            return f"chooses side {parts.CHEF_SIDE_NAMES[first].upper()}"
        case notes.MOVED_MARKER:
            return f"moves the marker to the {words.BOXES[first]} box, to {_BOX_ACTIONS[second]}"
        case notes.SPENT_GOLDEN:
            return f"spends a golden token to {_BOX_ACTIONS[first]}"
        case notes.CHOSE_TO_RESERVE:
            return "chooses to reserve a recipe"
        case notes.CHOSE_TO_PAY_RESERVED:
            return f"chooses to pay for {cards[first]}"
        case notes.ENDED_TURN:
            return "ends the turn"
        case notes.STOPPED if second == actions.SKIP:
            return f"passes up the effect: {tasks.TASK_NAMES[first]}"
        case notes.STOPPED:
            return "pays no more" if first == tasks.PAY else "takes no more"
        case notes.MOVED_HAND:
            return f"moves the hand to the {actions.POINT_NAMES[first]}"
        case notes.PICKED_BOWL:
            return f"picks bowl {actions.BOWL_NAMES[first]}"
        case notes.PICKED_DISPLAY:
            return f"picks the {words.SIDES[first]} leftovers"
        case notes.LEFT_SPACE:
            return f"leaves the token on space {first + 1}"
        case notes.STORED:
            return f"stores {words.TOKENS[first]} in {PLACES[parts.PLACE_NAMES[second]]}"
        case notes.PAID:
            return f"pays {words.TOKENS[first]} from {PLACES[parts.PLACE_NAMES[second]]}"
        case notes.MADE_MESS if second == parts.NONE:
            return f"flips the blank bowl {actions.BOWL_NAMES[first]}"
        case notes.MADE_MESS:
            return f"makes a mess of {words.TOKENS[second]} around bowl {actions.BOWL_NAMES[first]}"
        case notes.GAINED_GOLDEN:
            return f"gains {amount(first, 'golden token')}"
        case notes.DREW_TOOL:
            return f"draws {tools[first]}"
        case notes.PLAYED_TOOL:
            return f"plays {tools[first]}: {catalogue.tool_face(first)[second]}"
        case notes.DISCARDED_TOOL:
            return f"discards {tools[first]}"
        case notes.CHOSE_JAR:
            return f"takes a {words.BASICS[first]} jar"
        case notes.TOOK_RECIPE:
            return f"{'reserves' if second else 'takes'} {cards[first]}"
        case notes.NAMED_GROUP:
            return f"names {words.BASICS[first]} for the {second} matching tokens"
        case notes.PREPARED:
            points = catalogue.pack.recipes[first].points
            return f"prepares {cards[first]} for {amount(points, 'point')}"
        case notes.PLACED:
            return f"puts {cards[first]} in slot {second}"
        case notes.ADVANCED_ALL:
            return "advances the bench" if first else "has nothing to advance"
        case notes.ADVANCED_ONE:
            return f"advances {cards[first]}"
        case notes.COMPLETED:
            return f"completes {cards[first]}"
        case notes.LOST_RESERVED:
            return f"loses the reserved {cards[first]}"
        case notes.BEGAN_CLAIM:
            return f"claims a {parts.SHELF_NAMES[first]}-shelf {words.ICONS[second]} award"
        case notes.FLIPPED:
            return f"flips {cards[first]}"
        case notes.TOOK_AWARD:
            return f"takes the {words.ICONS[first]} award worth {second}"
        case notes.CHOSE_TOQUE:
            return f"chooses the toque bonus: {reward_text(catalogue.pack.board.toque[first])}"
        case notes.TRIGGERED_END:
            return f"has a third award, so round {first} is the last"
        case notes.GAINED_BENEFIT:
            bonus = catalogue.pack.bench_benefits[first].reward
            return f"gains the bench benefit: {reward_text(bonus)}"
        case notes.TURNED_UP_BOT_CARD:
            return f"turns up {catalogue.bot_cards[first]}"
        case notes.ROBOT_EMPTIED_BOWL:
            return f"takes {amount(second, 'token')} from bowl {actions.BOWL_NAMES[first]}"
    return f"takes {amount(second, 'token')} from the {words.SIDES[first]} leftovers"

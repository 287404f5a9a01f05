"""Each player's row, the robot's, and the strip that only its owner sees."""

from collections import Counter

from pastryzoo.envs.drawing.canvas import FAINT, HOLLOW, INK, LINE, PALE_GOLD, WHITE, Canvas
from pastryzoo.envs.drawing.contract import Known, player_name
from pastryzoo.envs.drawing.geometry import Box, around, moved
from pastryzoo.envs.sweet_mess.drawing import pieces
from pastryzoo.envs.sweet_mess.model import components as parts
from pastryzoo.envs.sweet_mess.model.vocabulary import ICONS
from pastryzoo.envs.sweet_mess.text.view import CHEF_POWERS
from pastryzoo.envs.util.formatting import amount, tally

_SLOTS = (
    *(("single", column, row, 1, 1) for row in (0, 1) for column in (0, 1)),
    ("quad", 2.15, 0, 2, 2),
    ("pair 1", 4.3, 0, 1, 2),
    ("pair 2", 5.3, 0, 1, 2),
)
"""Each storage slot's place in the actions' words; its column and row; its width and height."""
_MOST_TOOLS_SHOWN = 6


def player(canvas: Canvas, box: Box, known: Known, owner: int, seat: int | None) -> None:
    """Only the viewer's own row has clickable spots, since no move is made on another's."""
    held, is_own = known["players"][owner], owner == seat
    frame(canvas, box, known, owner, seat)
    belongings(canvas, box.part(8, 27, 186, box.height - 32), held, is_own)
    storage(canvas, box.part(198, 0, 192, box.height), held["storage"], is_own)
    bench(canvas, box.part(394, 4, 368, box.height - 8), known, held, is_own)
    _results(canvas, box, known, held, is_own)


def robot(canvas: Canvas, box: Box, known: Known) -> None:
    robot_frame(canvas, box, known["robot"])
    bot_cards(canvas, box.part(198, 0, 564, box.height), known["robot"], 5)
    _results(canvas, box, known, known["robot"], False)


def frame(canvas: Canvas, box: Box, known: Known, owner: int, seat: int | None) -> None:
    canvas.seat_panel(box, owner, player_name(owner, seat), owner == known["current_player"], 118)
    _score(canvas, box, known["players"][owner]["score"])


def robot_frame(canvas: Canvas, box: Box, held: Known) -> None:
    canvas.panel(box)
    canvas.icon("robot", box.at(18, 16), 22)
    canvas.text("The robot", box.at(33, 16), 13, anchor="start", bold=True)
    _score(canvas, box, held["score"])
    canvas.text(f"Stock: {amount(held['stock'], 'token')}", box.at(10, 44), 13, anchor="start")
    canvas.spot(None, box.part(4, 34, 190, 56), "It buys recipes with these, whatever their type")
    terms = (
        f"A recipe costs it {amount(held['discount'], 'token')} less,",
        f"and scores {amount(held['bonus'], 'point')} more.",
    )
    for line, words in enumerate(terms):
        canvas.text(words, box.at(10, 65 + 15 * line), 11, anchor="start", fill=FAINT, room=184)


def bot_cards(canvas: Canvas, box: Box, held: Known, most: int) -> None:
    canvas.caption("Its cards, one after each of your turns, the latest first", box)
    for tile, card in zip(box.inset(6, 22, 6).columns(most, 4), held["turned_up"], strict=False):
        face = held["card_faces"][card]
        lines = [
            f"fullest of {face['bowls']}",
            *([f"{face['leftovers']} leftovers"] if face["leftovers"] else []),
            *([f"buy at level {face['recipe']}"] if face["recipe"] else []),
        ]
        canvas.rect(tile, "#e4ebf0", INK, radius=6)
        for place, line in enumerate([card, *lines]):
            at = tile.at(tile.width / 2, 13 + 15 * place)
            canvas.text(line, at, 11, bold=not place, room=tile.width - 6)
        canvas.spot(None, tile, f"{card}: the bowl that is {', then '.join(lines)}")


def _score(canvas: Canvas, box: Box, score: int) -> None:
    pill = box.part(154, 6, 40, 21)
    canvas.rect(pill, INK, radius=10.5)
    canvas.text(score, pill.centre, 14, bold=True, fill=WHITE, room=34)
    canvas.spot(None, pill, f"{amount(score, 'point')}, if the game ended now")


def belongings(canvas: Canvas, box: Box, held: Known, is_own: bool) -> None:
    chef, spares, jars = box.rows(3)
    canvas.icon(held["favourite"], chef.at(10, chef.height / 2), 16)
    side = f"{held['chef_side'].upper()} · " if held["chef_side"] else ""
    name = side + held["chef"]
    canvas.text(name, chef.at(23, chef.height / 2), 10, anchor="start", room=chef.width - 24)
    canvas.spot(None, chef, f"{name}, whose favourite is {held['favourite']}")
    middle = spares.height / 2
    canvas.icon("golden", spares.at(10, middle), 16)
    canvas.text(held["golden"], spares.at(23, middle), 12, anchor="start", bold=True)
    golden = spares.part(0, 0, 38, spares.height)
    canvas.spot("golden" if is_own else None, golden, amount(held["golden"], "golden token"))
    canvas.icon("tool", spares.at(54, middle), 15)
    tools = f"{held['tool_count']} in hand"
    tools += f", {held['waiting_count']} waiting" if held["waiting_count"] else ""
    canvas.text(tools, spares.at(66, middle), 10, anchor="start", room=118)
    for index, basic in enumerate(held["jars"]):
        centre = jars.at(10 + 21 * index, jars.height / 2 + 1)
        pieces.jar(canvas, basic, centre, min(jars.height + 1, 20))
        canvas.spot(None, around(centre, 19), f"A {basic} jar")


def storage(canvas: Canvas, box: Box, slots: list[list[str]], is_own: bool) -> None:
    side = (box.width - 9) / 6.3
    top = (box.height - 2 * side) / 2 + 7
    for label, column in (("singles", 1), ("quad", 3.15), ("pairs", 5.3)):
        canvas.text(label, box.at(4 + column * side, top - 8), 10, fill=FAINT)
    for tokens, (place, column, row, wide, high) in zip(slots, _SLOTS, strict=True):
        slot = box.part(4 + column * side, top + row * side, wide * side, high * side)
        canvas.rect(slot.inset(1), HOLLOW, FAINT, radius=7, weight=0.8)
        has_room = is_own and len(tokens) < wide * high
        tip = (
            f"{place.capitalize()}, for {amount(wide * high, 'token')} of one type: {tally(tokens)}"
        )
        canvas.spot(f"room {place}" if has_room else None, slot.inset(1), tip)
        cells = [cell for line in slot.inset(1).rows(high) for cell in line.columns(wide)]
        for cell, name in zip(cells, tokens, strict=False):
            spot = f"{name} from {place}" if is_own else None
            pieces.token(canvas, name, cell.centre, 0.83 * side, spot)


def bench(canvas: Canvas, box: Box, known: Known, held: Known, is_own: bool) -> None:
    """Slot 0 is on the right, next to the completed recipes."""
    rewards = known["board"]["bench"]
    width = min(box.width, 110 * len(rewards))
    box = box.part(-width, 0, width, box.height)
    for slot, place in enumerate(reversed(box.columns(len(rewards), 4))):
        card, spot = held["bench"][slot], f"slot {slot}" if is_own else None
        if card is None:
            canvas.hollow(place)
            name = f"{'bench ' * (place.width > 85 and not canvas.is_narrow)}slot {slot} ▸"
            canvas.text(name, place.at(place.width / 2, 12), 10, bold=True, fill=FAINT)
            if rewards[slot] != "nothing":
                canvas.paragraph(rewards[slot], place.inset(4, 21, 4), 10, fill=FAINT)
            tip = f"Bench slot {slot}. A recipe put here gives: {pieces.explained(rewards[slot])}"
            canvas.spot(spot, place, tip)
        elif card == held["reserved"]:
            canvas.rect(place, INK, radius=6)
            canvas.text("reserved", place.at(place.width / 2, -6), 9, bold=True, fill=WHITE)
            pieces.recipe(canvas, place.inset(0, 0, 11), known, card, spot)
        else:
            pieces.recipe(canvas, place, known, card, spot, is_paid=True)


def _results(canvas: Canvas, row: Box, known: Known, held: Known, is_own: bool) -> None:
    completed(canvas, row.part(762, 0, 108, row.height), known, held, is_own)
    shelves(canvas, row.part(872, 5, 115, row.height - 10), held["awards"], is_own)


def completed(canvas: Canvas, box: Box, known: Known, held: Known, is_own: bool) -> None:
    canvas.caption("Completed", box)
    icon_sets = Counter(tuple(known["card_faces"][card]["icons"]) for card in held["completed"])
    size = (68, 44 if is_own else 24) if canvas.is_narrow else (50, 20)
    tiles = box.inset(4, 19, 3).tiles(len(icon_sets), *size)
    for tile, (icons, count) in zip(tiles, sorted(icon_sets.items()), strict=True):
        chip, name = tile.inset(1), "+".join(icons)
        canvas.rect(chip, WHITE, FAINT, radius=4, weight=0.8)
        shown = chip.part(1, 0, chip.width * (0.66 if count > 1 else 1) - 2, chip.height)
        pieces.icon_row(canvas, shown, icons, min(chip.height - 1, 26))
        if count > 1:
            end = chip.at(-2.5, chip.height / 2)
            canvas.text(
                f"×{count}", end, min(chip.height * 0.52, 13), anchor="end", room=chip.width / 3
            )
        canvas.spot(f"flip {name}" if is_own else None, chip, f"{count} with {name}", 4)


def shelves(canvas: Canvas, box: Box, awards: list[Known], is_own: bool) -> None:
    won = {(award["shelf"], award["type"]): award["points"] for award in awards}
    lines = zip(box.rows(2, 2), parts.SHELF_NAMES, parts.SHELF_PRICES, strict=True)
    for line, shelf, half_icons in lines:
        canvas.rect(line.part(0, -3, line.width, 3), "#b58a58", radius=1.5)
        for tile, icon in zip(line.inset(1, 0, 4).columns(3, 2), ICONS, strict=True):
            tip = f"A {shelf}-shelf {icon} award costs {half_icons // 2} icons"
            if (shelf, icon) in won:
                canvas.rect(tile, PALE_GOLD, INK, radius=5)
                canvas.icon(icon, moved(tile.centre, -8, 0), 18)
                points = moved(tile.centre, 9, 0)
                canvas.text(won[shelf, icon], points, 12, bold=True, room=15)
            else:
                canvas.icon(icon, tile.centre, 20, faded=True)
            canvas.spot(f"claim {shelf} {icon}" if is_own else None, tile, tip, 5)


def private_strip(canvas: Canvas, box: Box, known: Known, seat: int) -> None:
    """The chef's power, and the faces of one's own tools."""
    held = known["players"][seat]
    chef = box.part(0, 0, 194 if held["chef_side"] else 388, box.height)
    chef_sides(canvas, chef, held)
    rack = box.part(chef.width + 4, 0, box.width - chef.width - 4, box.height)
    tools = tools_of(held)
    if not tools:
        canvas.rect(rack, "none", LINE, dashed=True)
        canvas.text("You hold no tools", rack.centre, 11, fill=FAINT)
        return
    tiles = rack.columns(min(max(len(tools), 3), _MOST_TOOLS_SHOWN), 4)
    if len(tools) > len(tiles):
        more = ", ".join(name for _, name in tools[len(tiles) - 1 :])
        last = tiles.pop()
        canvas.hollow(last)
        canvas.text(f"{len(tools) - len(tiles)} more waiting", last.centre, 11, room=last.width)
        canvas.spot(None, last, more)
    for tile, (place, name) in zip(tiles, tools, strict=False):
        pieces.tool(canvas, tile, known, name, place, is_waiting=place is None)


def chef_sides(canvas: Canvas, box: Box, held: Known) -> None:
    """The side that was chosen, or both."""
    favourite = held["favourite"]
    powers = {side: power.format(favourite) for side, power in CHEF_POWERS.items()}
    sides = [held["chef_side"]] if held["chef_side"] else list(powers)
    for tile, side in zip(box.columns(len(sides), 4), sides, strict=True):
        canvas.panel(tile, f"Chef's side {side.upper()}: once a recipe,")
        canvas.icon(favourite, tile.at(20, 34), 24)
        canvas.paragraph(powers[side], tile.part(36, 18, tile.width - 40, tile.height - 20), 11)
        canvas.spot(f"side {side}", tile, f"Side {side.upper()}: {powers[side]}", 9)


def tools_of(held: Known) -> list[tuple[int | None, str]]:
    """Each with its place in the hand. A waiting tool has none."""
    return [*enumerate(held["tools"], 1), *((None, name) for name in held["waiting_tools"])]

"""What the players share, apart from the bowls: recipes, action boxes, supplies and awards."""

from collections import Counter

from pastryzoo.envs.drawing.canvas import FAINT, HOLLOW, INK, LINE, PALE_GOLD, WHITE, Canvas
from pastryzoo.envs.drawing.contract import Known
from pastryzoo.envs.drawing.geometry import Box, around, moved
from pastryzoo.envs.sweet_mess.drawing import pieces
from pastryzoo.envs.util.formatting import amount, tally

_BOX_TIPS = {
    "bowl": "Store tokens from one bowl",
    "leftovers": "Store tokens from one leftover display",
    "tool": "Draw a tool",
    "prepare": "Prepare one or two recipes",
    "advance": "Advance all recipes on your bench",
}


def market(canvas: Canvas, box: Box, known: Known) -> None:
    rows = zip(box.rows(2, 4), known["deck_sizes"], strict=True)
    for level, (row, deck_size) in enumerate(rows, 1):
        deck = row.part(0, 0, 32, row.height)
        canvas.rect(deck, pieces.LEVEL_COLOURS[level], INK, radius=6)
        canvas.text("level", deck.at(16, 18), 9)
        canvas.text(level, deck.at(16, 36), 18, bold=True)
        canvas.text(deck_size, deck.at(16, -28), 11, bold=True)
        canvas.text("left", deck.at(16, -15), 9)
        tab = row.part(-24, row.height / 2 - 22, 24, 44)
        canvas.rect(tab, PALE_GOLD, INK, radius=6)
        canvas.text("+1", tab.at(15, 12), 10, bold=True)
        canvas.icon("golden", tab.at(15, 30), 15)
        canvas.spot(None, tab, "The right-most recipe also gives a golden token")
        market_row(canvas, row.part(35, 0, row.width - 53, row.height), known, level)


def market_row(canvas: Canvas, box: Box, known: Known, level: int) -> None:
    cards = known["market"][level - 1]
    for number, (place, card) in enumerate(zip(box.columns(len(cards), 3), cards, strict=True), 1):
        if card:
            pieces.recipe(canvas, place, known, card, f"recipe {level}.{number}")
        else:
            canvas.hollow(place)


def in_play(canvas: Canvas, box: Box, known: Known) -> None:
    """The recipe that is being taken, and the tool that is being resolved."""
    canvas.panel(box, "In play")
    bill = known["bill"]
    if canvas.is_narrow:
        place, below = box.part(8, 20, 168, box.height - 25), box.part(184, 20, 172, 68)
        foot = box.part(178, -24, 186, 22)
    else:
        place, below = box.inset(8, 20, box.height - 120), box.inset(6, 122, 22)
        foot = box.part(0, -22, box.width, 22)
    if bill:
        pieces.recipe(canvas, place, known, bill["recipe"], None)
        if "due" in bill:
            lines = {"due": bill["due"], "paid": bill["paid"]}
        else:
            lines = {"named": bill["groups"]} if bill["groups"] else {}
        indent = 40 if canvas.is_narrow else 30
        for row, (label, tokens) in zip(below.rows(2), lines.items(), strict=False):
            canvas.text(
                label, row.at(0, row.height / 2), 10, anchor="start", fill=FAINT, room=indent
            )
            terms = [(count, name) for name, count in Counter(tokens).items()]
            pieces.cost_row(canvas, row.part(indent, 2, row.width - indent, row.height - 4), terms)
    elif known["tool_in_play"]:
        pieces.tool(canvas, place, known, known["tool_in_play"], None)
    else:
        canvas.hollow(place)
    if not bill and (later := known["agenda"][1:]):
        waiting = ", ".join(task["task"] for task in later)
        canvas.paragraph(f"Then: {waiting}", below, 10, fill=FAINT)
    canvas.icon("tool", foot.at(14, 10), 15)
    left = f"{amount(known['tool_deck_size'], 'tool')} to draw"
    canvas.text(left, foot.at(26, 10), 10, anchor="start", fill=FAINT)
    canvas.spot(None, foot, f"Discarded tools: {tally(known['tool_discards'])}")


def action_boxes(canvas: Canvas, box: Box, known: Known) -> None:
    boxes = known["board"]["boxes"]
    for frame, (name, actions) in zip(box.columns(len(boxes), 4), boxes.items(), strict=True):
        canvas.panel(frame, name.capitalize() + " box" * (not canvas.is_narrow))
        seats = [seat for seat, player in enumerate(known["players"]) if player["marker"] == name]
        for index, seat in enumerate(reversed(seats)):
            canvas.seat_badge(seat, frame.at(-13 - 17 * index, 10), 16)
        for half, action in zip(frame.inset(4, 20, 4).columns(2, 4), actions, strict=True):
            canvas.rect(half, WHITE, LINE, radius=6)
            canvas.icon(action, moved(half.centre, 0, -6), 22)
            canvas.text(action, moved(half.centre, 0, 12), 10.5, bold=True, room=half.width - 3)
            canvas.spot(f"{name} {action}", half, _BOX_TIPS[action], 6)


def bench_benefit(canvas: Canvas, box: Box, benefit: Known) -> None:
    canvas.panel(box, "Bench benefit: hold these")
    pieces.icon_row(canvas, box.part(4, 18, box.width - 8, 22), benefit["needs"], 22)
    canvas.paragraph(benefit["bonus"], box.inset(4, 40, 1), 10)
    tip = f"Hold {tally(benefit['needs'])} at the end of your turn, to {benefit['bonus']}"
    canvas.spot(None, box, pieces.explained(tip))


def supply(canvas: Canvas, box: Box, known: Known) -> None:
    canvas.panel(box, "Supply and jars")
    names = [*known["board"]["supply_order"], "super", "golden"]
    counts = known["supply"] | {"golden": known["golden"]}
    for column, name in zip(box.inset(4, 17, 3).columns(len(names)), names, strict=True):
        middle, scale = column.width / 2, column.height / 72
        token = column.at(middle, 13 * scale)
        canvas.icon(name, token, 25 * scale, faded=not counts[name])
        canvas.text(counts[name], column.at(middle, 31.5 * scale), 10, bold=True)
        canvas.spot(f"supply {name}", around(token, 27 * scale), name, 13.5 * scale)
        if name in known["jars"]:
            left = known["jars"][name]
            pieces.jar(canvas, name, column.at(middle, 50 * scale), 24 * scale, faded=not left)
            canvas.text(left, column.at(middle, 65.5 * scale), 10, bold=True)
            tip = f"A {name} jar takes one {name} off every recipe"
            patch = around(column.at(middle, 55 * scale), 27 * scale, 37 * scale)
            canvas.spot(f"jar {name}", patch, tip, 5)


def award_stacks(canvas: Canvas, box: Box, known: Known) -> None:
    canvas.panel(box, "Awards")
    stacks = known["award_stacks"]
    for tile, (icon, points) in zip(box.inset(5, 20, 5).columns(3, 3), stacks.items(), strict=True):
        canvas.rect(tile, PALE_GOLD if points else HOLLOW, LINE, radius=6)
        middle = tile.width / 2
        canvas.icon(icon, tile.at(middle, 18), 28, faded=not points)
        canvas.text(points[0] if points else "–", tile.at(middle, 43), 15, bold=True)
        canvas.text(f"{len(points)} left", tile.at(middle, 59), 9, fill=FAINT)
        canvas.spot(None, tile, f"{icon} awards: {', '.join(map(str, points)) or 'none left'}")


def toque(canvas: Canvas, box: Box, known: Known) -> None:
    canvas.panel(box, "Toque: one bonus with a bottom-shelf award")
    tiles = [tile for row in box.inset(5, 20, 5).rows(2, 3) for tile in row.columns(2, 3)]
    bonuses = zip(tiles, known["board"]["toque"], known["toque_golden"], strict=True)
    for number, (tile, reward, has_golden) in enumerate(bonuses, 1):
        canvas.rect(tile, WHITE, LINE, radius=6)
        if has_golden:
            canvas.icon("golden", tile.at(11, tile.height / 2), 16)
        indent = 21 if has_golden else 3
        canvas.paragraph(reward, tile.part(indent, 1, tile.width - indent - 3, tile.height - 2), 10)
        tip = pieces.explained(reward + ", and a golden token" * has_golden)
        canvas.spot(f"toque {number}", tile, tip, 6)

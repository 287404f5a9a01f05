"""Recipes, tools and other pieces that turn up in several parts of the picture."""

from collections.abc import Sequence

from pastryzoo.envs.drawing.canvas import FAINT, HOLLOW, INK, PALE_GOLD, WHITE, Canvas
from pastryzoo.envs.drawing.contract import Known
from pastryzoo.envs.drawing.geometry import Box, Point, around, moved
from pastryzoo.envs.sweet_mess.text.view import card_text

LEVEL_COLOURS = {1: "#d5ecdc", 2: "#e3d8f3"}
_TERM_WIDTH = 1.65
"""A count, its token and a gap, in widths of the token."""
_TERSE_REWARDS = {
    "jar": "A jar costs a token of its type, and takes one such token off every recipe.",
    "swap": "A swap trades a stored token for a different basic.",
    "advance": "To advance is to move along your bench, towards completion.",
    "prepare": "To prepare is to pay for a recipe from the market.",
}


def spoken(text: str) -> str:
    """A pack's names are shown as they are written."""
    return text


def explained(reward: str) -> str:
    """For a tooltip: a reward, and what its terse words mean."""
    meanings = [meaning for word, meaning in _TERSE_REWARDS.items() if word in reward]
    return " ".join([f"{reward}.", *meanings])


def current_task(known: Known) -> tuple[str | None, list[str]]:
    """What is being resolved, and its details."""
    agenda = known["agenda"]
    return (agenda[0]["task"], agenda[0]["details"]) if agenda else (None, [])


def token(canvas: Canvas, name: str, centre: Point, size: float, spot: str | None = None) -> None:
    canvas.icon(name, centre, size)
    if spot:
        canvas.spot(spot, around(centre, size + 2), name, size / 2 + 1)


def jar(canvas: Canvas, basic: str, centre: Point, size: float, *, faded: bool = False) -> None:
    canvas.icon("jar", centre, size, faded=faded)
    canvas.icon(f"{basic}-emblem", moved(centre, 0, size * 0.03), size * 0.72, faded=faded)


def icon_row(canvas: Canvas, box: Box, names: Sequence[str], size: float) -> None:
    """Icons side by side in the middle of a box, smaller if they must be."""
    size = min(size, box.width / max(len(names), 1))
    for index, name in enumerate(names):
        canvas.icon(name, moved(box.centre, (index - (len(names) - 1) / 2) * size, 0), size * 0.95)


def cost_row(canvas: Canvas, box: Box, terms: Sequence[tuple[int, str]]) -> None:
    """Each term as a count and a token. A long cost takes two lines."""
    half = (len(terms) + 1) // 2
    most = 2 if canvas.is_narrow and box.height >= 40 else 3 if box.height >= 30 else 4
    lines = [terms] if len(terms) <= most else [terms[:half], terms[half:]]
    for row, line in zip(box.rows(len(lines)), lines, strict=True):
        size = min(row.height, 24, row.width / max(len(lines[0]), 1) / _TERM_WIDTH)
        for index, (count, name) in enumerate(line):
            middle = moved(row.centre, (index - (len(line) - 1) / 2) * size * _TERM_WIDTH, 0)
            canvas.text(
                count, moved(middle, -size * 0.5, 0), size * 0.62, bold=True, room=size * 0.6
            )
            canvas.icon(name, moved(middle, size * 0.22, 0), size * 0.96)


def _terms(cost: str) -> list[tuple[int, str]]:
    return [(int(count), name) for count, name in map(str.split, cost.split(" + "))]


def recipe(
    canvas: Canvas, box: Box, known: Known, card: str, spot: str | None, *, is_paid: bool = False
) -> None:
    """A card's face. Once it is paid for, its cost no longer matters and is left off."""
    face = known["card_faces"][card]
    is_tall = box.height >= 90
    canvas.rect(box, WHITE, INK, radius=6)
    head = box.part(1, 1, box.width - 2, 27 if is_tall else 22)
    canvas.rect(head, LEVEL_COLOURS[face["level"]], radius=5)
    canvas.paragraph(card, head.inset(3, 0), 11 if is_tall else 9, bold=True)
    canvas.spot(spot, box, card_text(known, card), 6)
    body = box.inset(3, head.height + 2, 2)
    if "event" in face:
        canvas.paragraph(f"Event: {face['event']}", body, 10)
        return
    foot = body.part(0, -20, body.width, 20)
    canvas.disc(foot.at(10, 10), 19, INK)
    canvas.text(face["points"], foot.at(10, 10), 11.5, bold=True, fill=WHITE, room=16)
    icons_width = min(20 * len(face["icons"]), foot.width - 22)
    icon_row(canvas, foot.part(-icons_width, 0, icons_width, 20), face["icons"], 20)
    middle = body.inset(0, 0, 20)
    if not is_paid:
        bonus_height = (27 if box.height >= 120 else 19) if is_tall and face["bonus"] else 0
        cost_row(canvas, middle.inset(0, 1, bonus_height or 1), _terms(face["cost"]))
        if not bonus_height:
            return
        middle = middle.part(0, -bonus_height, middle.width, bonus_height)
    if face["bonus"]:
        canvas.paragraph(f"✓ {face['bonus']}", middle, 10, fill=FAINT)


def tool(
    canvas: Canvas, box: Box, known: Known, name: str, place: int | None, is_waiting: bool = False
) -> None:
    """`place` counts from 1 in the hand. A tool that is not in the hand has none."""
    effects = known["tool_faces"][name]
    canvas.rect(box, WHITE, INK, radius=6, dashed=is_waiting)
    canvas.icon("tool", box.at(11, 9), 13)
    room = box.width - (66 if is_waiting else 25)
    canvas.text(name, box.at(21, 9), 10, anchor="start", bold=True, room=room)
    if is_waiting:
        canvas.text("waiting", box.at(-5, 9), 10, anchor="end", fill=FAINT)
    tip = f"{name}: {explained(' or '.join(effects))}"
    tip += " It joins your hand at the end of your turn." * is_waiting
    canvas.spot(f"tool {place}" if place else None, box, tip, 6)
    halves = box.inset(3, 17, 3).columns(2, 3)
    for half, side, effect in zip(halves, ("first", "second"), effects, strict=True):
        canvas.rect(half, HOLLOW if is_waiting else PALE_GOLD, radius=4)
        canvas.paragraph(effect, half.inset(2, 0), 13 if canvas.is_narrow else 10)
        if place:
            canvas.spot(f"tool {place} {side}", half, f"{name}: {explained(effect)}", 4)

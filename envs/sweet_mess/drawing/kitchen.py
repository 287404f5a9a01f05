"""The bowls, the leftover displays and the players' hands."""

from pastryzoo.envs.drawing.canvas import FAINT, INK, LINE, PAPER, WHITE, Canvas
from pastryzoo.envs.drawing.contract import Known
from pastryzoo.envs.drawing.geometry import Box, Point, around, moved
from pastryzoo.envs.sweet_mess.drawing.art import TINTS
from pastryzoo.envs.sweet_mess.drawing.pieces import current_task, token
from pastryzoo.envs.sweet_mess.model.actions import BOWL_NAMES, POINT_NAMES
from pastryzoo.envs.sweet_mess.model.components import GRID, HAND_GRID
from pastryzoo.envs.sweet_mess.text.view import shown_icon
from pastryzoo.envs.util.formatting import tally

_WOOD, _TRAY = "#d2ad7f", "#b58a58"
_PITCH, _BOWL, _TOKEN = 76, 70, 23
_OFFSETS = {
    0: [],
    1: [(0, 1)],
    2: [(-12, 1), (12, 1)],
    3: [(-12, -8), (12, -8), (0, 12)],
    4: [(-12, -9), (12, -9), (-12, 14), (12, 14)],
}
"""By the number of things, their offsets from the centre."""


def kitchen(canvas: Canvas, box: Box, known: Known) -> None:
    canvas.rect(box, _WOOD, _TRAY, radius=14)
    grid = around(box.centre, GRID * _PITCH)
    task, details = current_task(known)
    for index, (name, bowl) in enumerate(zip(BOWL_NAMES, known["bowls"], strict=True)):
        row, column = divmod(index, GRID)
        centre = grid.at((column + 0.5) * _PITCH, (row + 0.5) * _PITCH)
        _bowl(canvas, centre, name, bowl, task == "empty bowl" and details[0] == name)
    for side in known["leftovers"]:
        _display(canvas, grid, known, side)
    if known["players"][0]["hand"]:
        _hands(canvas, grid, known["players"])


def _bowl(canvas: Canvas, centre: Point, name: str, bowl: Known, is_chosen: bool) -> None:
    face, back = bowl["face"], bowl["back"]
    canvas.disc(centre, _BOWL, TINTS.get(face, LINE), INK, 3.5 if is_chosen else 1)
    canvas.disc(moved(centre, 0, 2), _BOWL - 14, PAPER)
    # The tab on the rim: what the bowl spills now, and smaller, what it will once flipped.
    tab = around(moved(centre, 0, -29), 34, 16)
    canvas.rect(tab, WHITE, INK, radius=8, weight=0.8)
    for shown, place, size in ((face, tab.at(9, 8), 18), (back, tab.at(25, 8), 12)):
        if shown:
            canvas.icon(shown, place, size)
        else:
            canvas.disc(place, size - 1, WHITE, FAINT)
    canvas.rect(around(moved(centre, 0, 31), 18, 11), WHITE, radius=5)
    canvas.text(name, moved(centre, 0, 31), 9, bold=True, fill=FAINT)
    tip = f"Bowl {name}: {tally(bowl['tokens'])}. It shows {face or 'a blank'}, and flips to "
    # Squarer than the bowl, so that a frame on it leaves the tab clear, and the hands too.
    patch = around(moved(centre, 0, -1), _BOWL + 2, _PITCH)
    canvas.spot(f"bowl {name}", patch, f"{tip}{back or 'a blank'}.", 28)
    for held, offset in zip(bowl["tokens"], _OFFSETS[len(bowl["tokens"])], strict=True):
        token(canvas, held, moved(centre, *offset), _TOKEN, _spot(canvas, held, is_chosen))


def _spot(canvas: Canvas, held: str, can_be_taken: bool) -> str | None:
    """These tokens are too small for a finger, so the narrow picture offers them by the storage."""
    return f"take {held}" if can_be_taken and not canvas.is_narrow else None


def spaces_on_offer(known: Known) -> list[int]:
    """Of the display that is being emptied. A token comes from the first space that has it."""
    side, being_left = current_task(known)[1]
    first: dict[str, int] = {}
    for space, held in enumerate(known["leftovers"][side]):
        if held and not int(being_left) >> space & 1:
            first.setdefault(held, space)
    return list(first.values())


def _display(canvas: Canvas, grid: Box, known: Known, side: str) -> None:
    across, down = grid.centre
    reach = grid.width / 2 + 14
    middle = {
        "north": (across, down - reach),
        "east": (across + reach, down),
        "south": (across, down + reach),
        "west": (across - reach, down),
    }[side]
    is_level = side in ("north", "south")
    length = 2 * _PITCH + 30
    tray = around(middle, length, 27) if is_level else around(middle, 27, length)
    task, details = current_task(known)
    is_chosen = task == "empty display" and details[0] == side
    canvas.rect(tray, _TRAY, INK if is_chosen else "none", radius=13.5, weight=3)
    spaces, icon = known["leftovers"][side], shown_icon(known, side)
    tip = f"The {side} leftovers: {tally(filter(None, spaces))}."
    if icon:
        tip += f" Choosing them also gains a {icon['icon']} token."
    # A spot that is widened for a finger must stay in the picture.
    inwards = 0.045 * canvas.is_narrow
    centre = moved(middle, (across - middle[0]) * inwards, (down - middle[1]) * inwards)
    canvas.spot(f"leftovers {side}", around(centre, tray.width, tray.height), tip, 13.5)
    offered = spaces_on_offer(known) if is_chosen else []
    for space, held in enumerate(spaces):
        step = (space - 1) * _PITCH
        centre = moved(middle, step, 0) if is_level else moved(middle, 0, step)
        canvas.disc(centre, _TOKEN, _WOOD)
        if held:
            token(canvas, held, centre, _TOKEN, _spot(canvas, held, space in offered))
        elif icon and icon["space"] == space + 1:
            printed = "golden" if icon["icon"] == "golden" else "super-emblem"
            canvas.icon(printed, centre, 17 if icon["icon"] == "golden" else 24)


def _hands(canvas: Canvas, grid: Box, players: list[Known]) -> None:
    for index, point in enumerate(POINT_NAMES):
        row, column = divmod(index, HAND_GRID)
        centre = grid.at((column + 1) * _PITCH, (row + 1) * _PITCH)
        seats = [seat for seat, player in enumerate(players) if player["hand"] == point]
        canvas.icon("hand", centre, 22, faded=True)
        for seat, (across, down) in zip(seats, _OFFSETS[len(seats)], strict=True):
            place = moved(centre, across * 0.66, (down - 2) * 0.66)
            canvas.seat_badge(seat, place, 22 if len(seats) == 1 else 16)
        canvas.spot(f"hand {point}", around(centre, 34), f"The {point} point for a hand", 17)

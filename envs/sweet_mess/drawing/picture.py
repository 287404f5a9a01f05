"""The table, drawn from a seat's dictionary, so that it cannot leak."""

from pastryzoo.envs.drawing.canvas import WIDTH, Canvas
from pastryzoo.envs.drawing.contract import Known, seats_from
from pastryzoo.envs.drawing.geometry import Box
from pastryzoo.envs.sweet_mess.drawing import players, shared
from pastryzoo.envs.sweet_mess.drawing.art import ART
from pastryzoo.envs.sweet_mess.drawing.kitchen import kitchen
from pastryzoo.envs.sweet_mess.text.view import decision_text, round_text

_PLAYERS_TOP, _STRIP, _GAP = 404, 52, 4
_ROUNDS_OF_WARNING = 10


def draw(known: Known, seat: int | None) -> str:
    seats = seats_from(seat, len(known["players"]))
    rows = len(seats) + bool(known["robot"])
    row_height = 81 if rows == 4 else 100
    strip = 0 if seat is None else _STRIP + _GAP
    canvas = Canvas(_PLAYERS_TOP + rows * (row_height + _GAP) + strip, "Sweet Mess", ART)
    canvas.banner(progress(known), decision_text(known))
    _middle(canvas, known)
    row = Box(8, _PLAYERS_TOP, WIDTH - 16, row_height)
    for owner in seats:
        players.player(canvas, row, known, owner, seat)
        if owner == seat:
            players.private_strip(
                canvas, Box(8, row.bottom + _GAP, row.width, _STRIP), known, owner
            )
        row = row._replace(top=row.bottom + _GAP + (strip if owner == seat else 0))
    if known["robot"]:
        players.robot(canvas, row, known)
    return canvas.finish()


def progress(known: Known) -> str:
    """A distant round limit is left out, since it would pass for the length of a game."""
    is_near = known["last_round"] or known["max_rounds"] - known["round"] < _ROUNDS_OF_WARNING
    return round_text(known) if is_near else f"Round {known['round']}"


def _middle(canvas: Canvas, known: Known) -> None:
    kitchen(canvas, Box(8, 35, 364, 364), known)
    shared.market(canvas, Box(378, 35, 482, 200), known)
    shared.in_play(canvas, Box(864, 35, 136, 200), known)
    benefit = known["bench_benefit"]
    shared.action_boxes(canvas, Box(378, 239, 482 if benefit else 622, 64), known)
    if benefit:
        shared.bench_benefit(canvas, Box(864, 239, 136, 64), benefit)
    shared.supply(canvas, Box(378, 307, 240, 92), known)
    shared.award_stacks(canvas, Box(622, 307, 136, 92), known)
    shared.toque(canvas, Box(762, 307, 238, 92), known)

"""The table in one column, for a phone. Whatever fills or empties the storage lies beside it."""

from pastryzoo.envs.drawing.canvas import FAINT, NarrowCanvas
from pastryzoo.envs.drawing.contract import Known, seats_from
from pastryzoo.envs.drawing.geometry import Box
from pastryzoo.envs.sweet_mess.drawing import pieces, players, shared
from pastryzoo.envs.sweet_mess.drawing.art import ART
from pastryzoo.envs.sweet_mess.drawing.kitchen import kitchen, spaces_on_offer
from pastryzoo.envs.sweet_mess.drawing.picture import progress
from pastryzoo.envs.sweet_mess.model.actions import BOWL_NAMES
from pastryzoo.envs.sweet_mess.text.view import decision_text

_BENCH, _LOW_BENCH = 134, 94
"""Only a reserved recipe needs room for its cost."""


def draw_narrow(known: Known, seat: int | None) -> str:
    canvas = NarrowCanvas("Sweet Mess", ART)
    canvas.banner(progress(known), decision_text(known))
    _scores(canvas, canvas.row(26), known)
    kitchen(canvas, canvas.row(364), known)
    _market(canvas, known)
    shared.action_boxes(canvas, canvas.row(70), known)
    shared.supply(canvas, canvas.row(120), known)
    _in_play(canvas, canvas.row(118), known)
    if seat is not None:
        _own(canvas, known, seat)
    shared.toque(canvas, canvas.row(114), known)
    row = canvas.row(92)
    awards, benefit = row.columns(2, 4) if known["bench_benefit"] else (row, None)
    shared.award_stacks(canvas, awards, known)
    if benefit:
        shared.bench_benefit(canvas, benefit, known["bench_benefit"])
    for owner in seats_from(seat, len(known["players"])):
        if owner != seat:
            _rival(canvas, known, owner)
    if robot := known["robot"]:
        players.robot_frame(canvas, box := canvas.row(262), robot)
        players.bot_cards(canvas, box.part(0, 90, box.width, 100), robot, 3)
        _results(canvas, box.inset(0, 190, 0), known, robot, False)
    return canvas.finish()


def _scores(canvas: NarrowCanvas, box: Box, known: Known) -> None:
    sides = [*known["players"], *filter(None, [known["robot"]])]
    for number, (tile, side) in enumerate(zip(box.columns(len(sides), 4), sides, strict=True)):
        canvas.panel(tile)
        if side is known["robot"]:
            canvas.icon("robot", tile.at(15, 13), 20)
        else:
            canvas.seat_badge(number, tile.at(15, 13), 20)
        canvas.text(side["score"], tile.at(31, 13), 15, anchor="start", bold=True)


def _market(canvas: NarrowCanvas, known: Known) -> None:
    for level, left in enumerate(known["deck_sizes"], 1):
        box = canvas.row(146)
        canvas.caption(f"Level {level}: {left} left", box)
        canvas.text("the right-most gives +1", box.at(-22, 10), 11, anchor="end", fill=FAINT)
        canvas.icon("golden", box.at(-11, 10), 16)
        shared.market_row(canvas, box.inset(0, 20, 0), known, level)


def _in_play(canvas: NarrowCanvas, box: Box, known: Known) -> None:
    """While a bowl or a display is being emptied, its tokens, large enough for a finger."""
    match pieces.current_task(known):
        case "empty bowl", [name]:
            source, tokens = f"bowl {name}", known["bowls"][BOWL_NAMES.index(name)]["tokens"]
        case "empty display", [side, _]:
            source = f"the {side} leftovers"
            tokens = [known["leftovers"][side][space] for space in spaces_on_offer(known)]
        case _:
            shared.in_play(canvas, box, known)
            return
    canvas.panel(box, f"To take from {source}")
    for place, name in zip(box.inset(20, 20, 4).columns(4), tokens, strict=False):
        pieces.token(canvas, name, place.centre, 54, f"take {name}")


def _own(canvas: NarrowCanvas, known: Known, seat: int) -> None:
    held, box = known["players"][seat], canvas.row(464)
    players.frame(canvas, box, known, seat, seat)
    players.storage(canvas, box.part(30, 30, 304, 114), held["storage"], True)
    players.belongings(canvas, box.part(8, 146, 348, 66), held, True)
    players.bench(canvas, box.part(6, 216, 352, _BENCH), known, held, True)
    _results(canvas, box.inset(0, 216 + _BENCH, 2), known, held, True)
    canvas.focus(box)
    for place, name in players.tools_of(held):
        pieces.tool(canvas, canvas.row(64), known, name, place, is_waiting=place is None)
    players.chef_sides(canvas, canvas.row(54), held)


def _rival(canvas: NarrowCanvas, known: Known, owner: int) -> None:
    held = known["players"][owner]
    bench = _BENCH if held["reserved"] else _LOW_BENCH
    box = canvas.row(174 + bench)
    players.frame(canvas, box, known, owner, None)
    players.belongings(canvas, box.part(4, 32, 178, 66), held, False)
    players.storage(canvas, box.part(-182, 26, 180, 74), held["storage"], False)
    players.bench(canvas, box.part(6, 102, 352, bench), known, held, False)
    _results(canvas, box.inset(0, 102 + bench, 2), known, held, False)


def _results(canvas: NarrowCanvas, box: Box, known: Known, held: Known, is_own: bool) -> None:
    players.completed(canvas, box.part(0, 0, 216, box.height), known, held, is_own)
    players.shelves(canvas, box.part(-146, 6, 140, box.height - 10), held["awards"], is_own)

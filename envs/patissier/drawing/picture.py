"""The table, drawn from a seat's dictionary, so that it cannot leak."""

from pastryzoo.envs.drawing.canvas import FAINT, INK, LINE, WHITE, WIDTH, Canvas
from pastryzoo.envs.drawing.contract import Known, seats_from
from pastryzoo.envs.drawing.geometry import Box
from pastryzoo.envs.patissier.drawing import faces, panels
from pastryzoo.envs.patissier.drawing.art import ART
from pastryzoo.envs.patissier.model import cards

_ROW, _GAP = 92, 6
_PLAYERS_TOP, _HAND_HEIGHT = 234, 168


def draw(known: Known, seat: int | None) -> str:
    seats = seats_from(seat, len(known["players"]))
    height = _PLAYERS_TOP + len(seats) * (_ROW + _GAP) + _HAND_HEIGHT + _GAP
    canvas = Canvas(height, "Proud Patissier", ART)
    panels.banner(canvas, known)
    _popularity(canvas, Box(8, 36, 346, 192), known["popularity"])
    panels.offer(canvas, Box(360, 36, 386, 192), known)
    panels.in_play(canvas, Box(752, 36, 248, 192), known)
    for place, owner in enumerate(seats):
        row = Box(8, _PLAYERS_TOP + place * (_ROW + _GAP), WIDTH - 16, _ROW)
        _player(canvas, row, known, owner, seat)
    _foot(canvas, Box(8, height - _HAND_HEIGHT - _GAP, WIDTH - 16, _HAND_HEIGHT), known, seat)
    return canvas.finish()


def _popularity(canvas: Canvas, box: Box, popularity: dict[str, int]) -> None:
    canvas.panel(box, "Popularity: what each sweet is worth at a supply")
    levels = range(cards.LEAST_POPULAR, cards.MOST_POPULAR + 1)
    for row, (sweet, level) in zip(box.inset(8, 24, 8).rows(3, 5), popularity.items(), strict=True):
        canvas.rect(row, faces.TINTS[sweet])
        canvas.icon(sweet, row.at(36, 19), 34)
        canvas.text(sweet, row.at(36, 42), 11, bold=True, room=68)
        track = row.part(74, 0, row.width - 80, row.height)
        canvas.rect(track.inset(18, row.height / 2 - 1.5), LINE, radius=1)
        for stop, value in zip(track.columns(len(levels)), levels, strict=True):
            if value == level:
                canvas.disc(stop.centre, 36, INK, WHITE, 2)
                canvas.text(value, stop.centre, 19, bold=True, fill=WHITE)
            else:
                canvas.disc(stop.centre, 22, WHITE, LINE)
                canvas.text(value, stop.centre, 11, fill=FAINT)
        canvas.spot(f"sweet {sweet}", row.inset(-1.5), f"{sweet}: popularity {level}")


def _player(canvas: Canvas, box: Box, known: Known, owner: int, seat: int | None) -> None:
    player = known["players"][owner]
    panels.player_frame(canvas, box, known, owner, seat)
    for money, across in (("credits", 22), ("livres", 104)):
        panels.purse(canvas, box.at(across, 48), player, money)
        canvas.text(money, box.at(across - 10, 73), 10, anchor="start", fill=FAINT)
    panels.bid(canvas, box.part(204, 14, 56, 64), known["phase"], player)
    sweets = box.part(266, 0, 138, box.height)
    canvas.caption("Sweets", sweets)
    for tile, (sweet, count) in zip(
        sweets.inset(4, 22, 8).columns(3), player["sweets"].items(), strict=True
    ):
        canvas.icon(sweet, tile.at(tile.width / 2, 20), 36, faded=not count)
        if count:
            canvas.text(f"×{count}", tile.at(tile.width / 2, 50), 14, bold=True)
        canvas.spot(None, tile, f"{count} {sweet}")
    panels.deck(canvas, box.part(410, 0, 204, box.height), known, player)
    pile = box.part(614, 0, box.width - 618, box.height)
    panels.pile(canvas, pile, known, "Discard pile", player["discard"])


def _foot(canvas: Canvas, box: Box, known: Known, seat: int | None) -> None:
    """One's own hand; and beside it a hand that is under attack, or else the cards not yet seen."""
    if seat is not None:
        panels.own_hand(canvas, box.part(0, 0, 386, box.height), known, seat)
        box = box.part(392, 0, box.width - 392, box.height)
    if panels.is_attacking(known, seat):
        panels.attacked_hand(canvas, box, known)
        return
    canvas.panel(box)
    piles = panels.remembered(known, seat)
    for row, (name, pile) in zip(box.inset(0, 2, 0).rows(2, -2), piles.items(), strict=False):
        panels.pile(canvas, row, known, name, pile)
    if not piles:
        canvas.paragraph(panels.TABLE_RECALL, box.inset(60), 13, fill=FAINT)

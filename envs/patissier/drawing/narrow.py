"""The table in one column, for a phone. What an auction needs fits on one screen."""

import math

from pastryzoo.envs.drawing.canvas import FAINT, INK, WHITE, NarrowCanvas
from pastryzoo.envs.drawing.contract import Known, player_name, seats_from
from pastryzoo.envs.drawing.geometry import Box
from pastryzoo.envs.patissier.drawing import faces, panels
from pastryzoo.envs.patissier.drawing.art import ART

_HAND_HEIGHT = 174
_CARDS_IN_A_ROW = 10


def draw_narrow(known: Known, seat: int | None) -> str:
    canvas, seats = NarrowCanvas("Proud Patissier", ART), seats_from(seat, len(known["players"]))
    panels.banner(canvas, known)
    panels.offer(canvas, canvas.row(198), known)
    if panels.is_attacking(known, seat):
        panels.attacked_hand(canvas, canvas.row(_HAND_HEIGHT), known)
    if seat is not None:
        panels.own_hand(canvas, canvas.row(_HAND_HEIGHT), known, seat)
    middle = canvas.row(196)
    panels.in_play(canvas, middle.part(0, 0, 240, middle.height), known)
    _popularity(canvas, middle.part(-120, 0, 120, middle.height), known["popularity"])
    for owner in seats:
        _player(canvas, row := canvas.row(62), known, owner, seat)
    canvas.focus(middle._replace(height=row.bottom - middle.top))
    for owner in seats:
        _cards(canvas, known, owner, seat)
    for name, pile in panels.remembered(known, seat).items():
        canvas.panel(row := canvas.row(_pile_height(pile)))
        panels.pile(canvas, row, known, name, pile)
    if "unseen" not in known:
        canvas.paragraph(panels.TABLE_RECALL, canvas.row(36), 12, fill=FAINT)
    return canvas.finish()


def _popularity(canvas: NarrowCanvas, box: Box, popularity: dict[str, int]) -> None:
    canvas.panel(box, "Popularity")
    for row, (sweet, level) in zip(box.inset(6, 22, 6).rows(3, 5), popularity.items(), strict=True):
        canvas.rect(row, faces.TINTS[sweet])
        canvas.icon(sweet, row.at(36, 19), 32)
        canvas.text(sweet, row.at(36, 42), 11, bold=True, room=68)
        canvas.disc(middle := row.at(-20, row.height / 2), 32, INK, WHITE, 2)
        canvas.text(level, middle, 17, bold=True, fill=WHITE)
        tip = f"{sweet}: popularity {level}, which is what each is worth at a supply"
        canvas.spot(f"sweet {sweet}", row, tip)


def _player(canvas: NarrowCanvas, box: Box, known: Known, owner: int, seat: int | None) -> None:
    player = known["players"][owner]
    panels.player_frame(canvas, box, known, owner, seat)
    for money, across in (("credits", 20), ("livres", 94)):
        panels.purse(canvas, box.at(across, 43), player, money)
    tiles = box.part(202, 4, 96, 54).columns(3)
    for tile, (sweet, count) in zip(tiles, player["sweets"].items(), strict=True):
        canvas.icon(sweet, tile.at(tile.width / 2, 17), 28, faded=not count)
        if count:
            canvas.text(f"×{count}", tile.at(tile.width / 2, 43), 13, bold=True, room=tile.width)
        canvas.spot(None, tile, f"{count} {sweet}")
    panels.bid(canvas, box.part(-60, 3, 56, 56), known["phase"], player)


def _cards(canvas: NarrowCanvas, known: Known, owner: int, seat: int | None) -> None:
    player = known["players"][owner]
    box = canvas.row(86 + _pile_height(player["discard"]))
    canvas.seat_panel(box, owner, player_name(owner, seat), False, 118)
    panels.deck(canvas, box.part(-206, 2, 204, 84), known, player)
    panels.pile(canvas, box.inset(0, 86, 0), known, "Discard pile", player["discard"])


def _pile_height(pile: list[str]) -> float:
    return 26 + 58 * math.ceil(len(set(pile)) / _CARDS_IN_A_ROW)

"""The table, drawn from a seat's dictionary, so that it cannot leak."""

from collections import Counter

from pastryzoo.envs.drawing.canvas import FAINT, INK, LINE, PALE_GOLD, WHITE, WIDTH, Canvas
from pastryzoo.envs.drawing.contract import Known, player_name, seats_from
from pastryzoo.envs.drawing.geometry import Box, moved
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.patissier.drawing import faces
from pastryzoo.envs.patissier.drawing.art import ART
from pastryzoo.envs.patissier.drawing.faces import card_back, large_card, small_card, spread
from pastryzoo.envs.patissier.model import cards
from pastryzoo.envs.patissier.text.view import decision_text, next_supplied, sweet_on_sale
from pastryzoo.envs.util.formatting import amount

_CARD = (116, 140)
_ROW, _GAP = 92, 6
_PLAYERS_TOP, _HAND_HEIGHT = 234, 168


def draw(known: Known, seat: int | None) -> str:
    seats = seats_from(seat, len(known["players"]))
    height = _PLAYERS_TOP + len(seats) * (_ROW + _GAP) + _HAND_HEIGHT + _GAP
    canvas = Canvas(height, "Proud Patissier", ART)
    progress = f"Supplies: {known['supplies_drawn']} of {cards.SUPPLIES}"
    is_auction = known["phase"] in ("circuit", "sealed")
    named = known | {"played": f"the {sweet_on_sale(known)}"} if is_auction else known
    canvas.banner(progress, faces.spoken(decision_text(named)))
    _popularity(canvas, Box(8, 36, 346, 192), known["popularity"])
    _offer(canvas, Box(360, 36, 386, 192), known)
    _in_play(canvas, Box(752, 36, 248, 192), known)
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


def _offer(canvas: Canvas, box: Box, known: Known) -> None:
    canvas.panel(box, "The community stack, and the cards on offer")
    stack, old, new = (box.part(10 + 125 * place, 24, *_CARD) for place in range(3))
    card_back(canvas, stack, known["community_size"])
    canvas.spot(None, stack, "The cards to come on offer. The supply cards lie among them.")
    if known["supplies_drawn"] < cards.SUPPLIES:
        clear = known["cards_before_supply"]
        safe = f"no supply in the top {clear}" if clear else "a supply may be next"
        canvas.text(safe, moved(stack.at(58, -1), 0, 15), 11, fill=FAINT, room=122)
    offer = known["offer"]
    for place, name in ((old, "old"), (new, "new")):
        if offer[name]:
            large_card(canvas, place, offer[name], f"offer {name}")
        else:
            canvas.hollow(place, 9)
    if offer["old"]:
        canvas.icon("livres", moved(old.at(24, -1), 0, 15), 20)
        livres = amount(offer["old_livres"], "livre")
        canvas.text(livres, moved(old.at(38, -1), 0, 15), 13, anchor="start", bold=True)


def _in_play(canvas: Canvas, box: Box, known: Known) -> None:
    canvas.panel(box, "In play")
    place, beside = box.part(10, 24, *_CARD), box.part(134, 24, 104, _CARD[1])
    phase = known["phase"]
    if phase == "supply":
        large_card(canvas, place, "supply")
        sweet, count, worth = next_supplied(known)
        sold = f"{count} {sweet} × {known['popularity'][sweet]}"
        canvas.text(sold, box.at(box.width / 2, -14), 13, bold=True)
        for tile, money in zip(beside.rows(2, 6), ("credits", "livres"), strict=True):
            canvas.rect(tile, PALE_GOLD, INK)
            canvas.icon(money, tile.at(28, 26), 34)
            canvas.text(worth, tile.at(72, 26), 20, bold=True, room=48)
            canvas.text(f"as {money}", tile.at(52, -12), 12)
            canvas.spot(money, tile, f"{worth} {money}")
    elif known["played"]:
        large_card(canvas, place, known["played"], "played")
        if phase == "circuit":
            standing = max(each["bid"] if each["has_bid"] else 0 for each in known["players"])
            canvas.text("Standing bid", beside.at(52, 44), 12, fill=FAINT)
            canvas.text(standing or "none", beside.at(52, 74), 28, bold=True, room=100)
        elif phase == "sealed":
            canvas.paragraph("The bids are shown when everyone has bid", beside, 12, fill=FAINT)
    else:
        canvas.hollow(place, 9)


def _player(canvas: Canvas, box: Box, known: Known, owner: int, seat: int | None) -> None:
    player = known["players"][owner]
    canvas.seat_panel(box, owner, player_name(owner, seat), owner == known["current_player"], 124)
    for money, across in (("credits", 22), ("livres", 104)):
        canvas.icon(money, box.at(across, 48), 26)
        held = "?" if player[money] is None else player[money]
        canvas.text(held, box.at(across + 17, 48), 19, anchor="start", bold=True, room=48)
        canvas.text(money, box.at(across - 10, 73), 10, anchor="start", fill=FAINT)
    if owner == known["host"] and known["phase"] != "over":
        tag = box.part(162, 8, 36, 16)
        canvas.rect(tag, INK, radius=8)
        canvas.text("host", tag.centre, 10, bold=True, fill=WHITE)
    tip = f"{seat_name(owner)}. Credits are points, and livres are money."
    tip += " It is the host's turn." * (owner == known["host"] and known["phase"] != "over")
    canvas.spot(f"player {owner}", box.part(3, 3, 198, box.height - 6), tip)
    _bid(canvas, box.part(204, 14, 56, 64), known["phase"], player)
    sweets = box.part(266, 0, 138, box.height)
    canvas.caption("Sweets", sweets)
    for tile, (sweet, count) in zip(
        sweets.inset(4, 22, 8).columns(3), player["sweets"].items(), strict=True
    ):
        canvas.icon(sweet, tile.at(tile.width / 2, 20), 36, faded=not count)
        if count:
            canvas.text(f"×{count}", tile.at(tile.width / 2, 50), 14, bold=True)
        canvas.spot(None, tile, f"{count} {sweet}")
    _deck(canvas, box.part(410, 0, box.width - 414, box.height), player)


def _bid(canvas: Canvas, box: Box, phase: str, player: Known) -> None:
    if not (player["has_bid"] or player["bid"]):
        return
    canvas.rect(box, PALE_GOLD, INK, radius=10)
    canvas.text("bid" if player["has_bid"] else "so far", box.at(28, 13), 10, fill=FAINT)
    if player["bid"] is None:
        canvas.icon("sealed", box.at(28, 39), 36)
    elif phase == "circuit" and not player["bid"]:
        canvas.text("pass", box.at(28, 38), 15, bold=True)
    else:
        canvas.text(player["bid"], box.at(28, 38), 22, bold=True, room=50)


def _deck(canvas: Canvas, box: Box, player: Known) -> None:
    seen = player.get("known_in_hand", []) if player["hand"] is None else player["hand"]
    canvas.caption("Hand, as deduced" if seen and player["hand"] is None else "Hand", box)
    for index in range(player["hand_size"]):
        place = box.part(8 + 44 * index, 23, 41, 58)
        if index < len(seen):
            small_card(canvas, place, seen[index])
        else:
            card_back(canvas, place)
    stack = box.part(146, 0, 56, box.height)
    canvas.caption("Stack", stack)
    card_back(canvas, stack.part(8, 23, 41, 58), player["stack_size"])
    canvas.spot(None, stack, "The cards still to be drawn. Then the discard pile is shuffled.")
    pile = box.part(204, 0, box.width - 204, box.height)
    canvas.caption(f"Discard pile: {amount(len(player['discard']), 'card')}", pile)
    spread(canvas, pile.inset(6, 23, 4), player["discard"])


def _foot(canvas: Canvas, box: Box, known: Known, seat: int | None) -> None:
    """One's own hand; and beside it a hand that is under attack, or else the cards not yet seen."""
    if seat is not None:
        own = known["players"][seat]
        _open_hand(canvas, box.part(0, 0, 386, box.height), "Your hand", own["hand"], "hand")
        box = box.part(392, 0, box.width - 392, box.height)
    target = known["target"]
    if target is not None and seat == known["host"]:
        hand = known["players"][target]["hand"]
        _open_hand(canvas, box, f"The hand of {seat_name(target)}", hand, "attacked")
    elif "unseen" in known:
        canvas.panel(box)
        upper, lower = box.inset(0, 2).rows(2)
        if seat is not None:
            stacked = Counter(own["known_cards"]) - Counter(own["hand"])
            canvas.caption(f"Known to be in your stack: {amount(stacked.total(), 'card')}", lower)
            spread(canvas, lower.inset(6, 22, 0), list(stacked.elements()))
        canvas.caption(f"Not yet seen: {amount(len(known['unseen']), 'card')}", upper)
        spread(canvas, upper.inset(6, 22, 0), known["unseen"])
    else:
        canvas.panel(box)
        note = "Table recall: the others' livres, and the cards that have gone by, are not shown."
        canvas.paragraph(note, box.inset(60), 13, fill=FAINT)


def _open_hand(canvas: Canvas, box: Box, caption: str, hand: list[str], spot: str) -> None:
    canvas.panel(box, caption)
    for index in range(cards.HAND_SIZE):
        place = box.part(10 + 125 * index, 21, *_CARD)
        if index < len(hand):
            large_card(canvas, place, hand[index], f"{spot} {hand[index]}")
        else:
            canvas.hollow(place, 9)

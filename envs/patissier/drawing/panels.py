"""The parts of the table that the wide picture and the narrow one share."""

from collections import Counter

from pastryzoo.envs.drawing.canvas import FAINT, INK, PALE_GOLD, WHITE, Canvas
from pastryzoo.envs.drawing.contract import Known, player_name
from pastryzoo.envs.drawing.geometry import Box, Point, moved
from pastryzoo.envs.history import seat_name
from pastryzoo.envs.patissier.drawing.faces import card_back, large_card, small_card, spoken, spread
from pastryzoo.envs.patissier.model import cards
from pastryzoo.envs.patissier.text.view import decision_text, next_supplied, sweet_on_sale
from pastryzoo.envs.util.formatting import amount

TABLE_RECALL = "Table recall: the others' livres, and the cards that have gone by, are not shown."


def banner(canvas: Canvas, known: Known) -> None:
    progress = f"Supplies: {known['supplies_drawn']} of {cards.SUPPLIES}"
    is_auction = known["phase"] in ("circuit", "sealed")
    named = known | {"played": f"the {sweet_on_sale(known)}"} if is_auction else known
    canvas.banner(progress, spoken(decision_text(named)))


def _card_places(canvas: Canvas, box: Box, top: float) -> list[Box]:
    """Three large cards side by side."""
    if canvas.is_narrow:
        return box.part(8, top, 348, 146).columns(3, 6)
    return box.part(10, top, 366, 140).columns(3, 9)


def offer(canvas: Canvas, box: Box, known: Known) -> None:
    canvas.panel(box, "The community stack, and the cards on offer")
    stack, old, new = _card_places(canvas, box, 24)
    card_back(canvas, stack, known["community_size"])
    canvas.spot(None, stack, "The cards to come on offer. The supply cards lie among them.")
    if known["supplies_drawn"] < cards.SUPPLIES:
        clear = known["cards_before_supply"]
        safe = f"no supply in the top {clear}" if clear else "a supply may be next"
        canvas.text(safe, moved(stack.at(stack.width / 2, -1), 0, 15), 11, fill=FAINT, room=122)
    offered = known["offer"]
    for place, name in ((old, "old"), (new, "new")):
        if offered[name]:
            large_card(canvas, place, known, offered[name], f"offer {name}")
        else:
            canvas.hollow(place, 9)
    if offered["old"]:
        canvas.icon("livres", moved(old.at(24, -1), 0, 15), 20)
        livres = amount(offered["old_livres"], "livre")
        canvas.text(livres, moved(old.at(38, -1), 0, 15), 13, anchor="start", bold=True)


def in_play(canvas: Canvas, box: Box, known: Known) -> None:
    canvas.panel(box, "In play")
    place = _card_places(canvas, box, 24)[0]
    beside = box.part(-114, 24, 104, place.height)
    phase = known["phase"]
    if phase == "supply":
        large_card(canvas, place, known, "supply")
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
        large_card(canvas, place, known, known["played"], "played")
        if phase == "circuit":
            standing = max(each["bid"] if each["has_bid"] else 0 for each in known["players"])
            canvas.text("Standing bid", beside.at(52, 44), 12, fill=FAINT)
            canvas.text(standing or "none", beside.at(52, 74), 28, bold=True, room=100)
        elif phase == "sealed":
            canvas.paragraph("The bids are shown when everyone has bid", beside, 12, fill=FAINT)
    else:
        canvas.hollow(place, 9)


def player_frame(canvas: Canvas, box: Box, known: Known, owner: int, seat: int | None) -> None:
    canvas.seat_panel(box, owner, player_name(owner, seat), owner == known["current_player"], 124)
    tip = f"{seat_name(owner)}. Credits are points, and livres are money."
    if owner == known["host"] and known["phase"] != "over":
        tag = box.part(162, 8, 36, 16)
        canvas.rect(tag, INK, radius=8)
        canvas.text("host", tag.centre, 10, bold=True, fill=WHITE)
        tip += " It is the host's turn."
    canvas.spot(f"player {owner}", box.part(3, 3, 198, box.height - 6), tip)


def purse(canvas: Canvas, at: Point, player: Known, money: str) -> None:
    canvas.icon(money, at, 26)
    held = "?" if player[money] is None else player[money]
    canvas.text(held, moved(at, 17, 0), 19, anchor="start", bold=True, room=44)


def bid(canvas: Canvas, box: Box, phase: str, player: Known) -> None:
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


def deck(canvas: Canvas, box: Box, known: Known, player: Known) -> None:
    """A player's hand and stack."""
    seen = player.get("known_in_hand", []) if player["hand"] is None else player["hand"]
    canvas.caption("Hand, as deduced" if seen and player["hand"] is None else "Hand", box)
    for index in range(player["hand_size"]):
        place = box.part(8 + 44 * index, 23, 41, 58)
        if index < len(seen):
            small_card(canvas, place, known, seen[index])
        else:
            card_back(canvas, place)
    stack = box.part(146, 0, 56, box.height)
    canvas.caption("Stack", stack)
    card_back(canvas, stack.part(8, 23, 41, 58), player["stack_size"])
    canvas.spot(None, stack, "The cards still to be drawn. Then the discard pile is shuffled.")


def pile(canvas: Canvas, box: Box, known: Known, name: str, held: list[str]) -> None:
    canvas.caption(f"{name}: {amount(len(held), 'card')}", box)
    spread(canvas, box.inset(6, 23, 2), known, held)


def remembered(known: Known, seat: int | None) -> dict[str, list[str]]:
    """The piles that perfect recall counts for the viewer, by name."""
    if "unseen" not in known:
        return {}
    piles = {"Not yet seen": known["unseen"]}
    if seat is not None:
        own = known["players"][seat]
        stacked = Counter(own["known_cards"]) - Counter(own["hand"])
        piles["Known to be in your stack"] = list(stacked.elements())
    return piles


def is_attacking(known: Known, seat: int | None) -> bool:
    return known["target"] is not None and seat == known["host"]


def own_hand(canvas: Canvas, box: Box, known: Known, seat: int) -> None:
    canvas.panel(box, "Your hand")
    _open_hand(canvas, box, known, seat, "hand")


def attacked_hand(canvas: Canvas, box: Box, known: Known) -> None:
    canvas.panel(box, f"The hand of {seat_name(known['target'])}")
    _open_hand(canvas, box, known, known["target"], "attacked")


def _open_hand(canvas: Canvas, box: Box, known: Known, owner: int, spot: str) -> None:
    hand = known["players"][owner]["hand"]
    for index, place in enumerate(_card_places(canvas, box, 21)):
        if index < len(hand):
            large_card(canvas, place, known, hand[index], f"{spot} {hand[index]}")
        else:
            canvas.hollow(place, 9)

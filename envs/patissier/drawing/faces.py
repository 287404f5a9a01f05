"""The cards' faces and backs, large and small."""

import re
from collections import Counter
from collections.abc import Sequence

from pastryzoo.envs.drawing.canvas import FAINT, INK, PALE_GOLD, WHITE, Canvas
from pastryzoo.envs.drawing.contract import Known
from pastryzoo.envs.drawing.geometry import Box, moved
from pastryzoo.envs.patissier.model import cards

TINTS = {"gateau": "#ecd3c0", "macaron": "#fbdde8", "madeleine": "#fcedbf"}
_PLAIN_TINT, _BACK = "#dcebf5", "#8c3b4a"

_RULES = {
    "circuit": "Open auction: each player bids once",
    "sealed": "Sealed auction: all bid in secret",
    "rise": f"Popularity +1, and gain {cards.POPULARITY_CREDITS} credits",
    "decline": f"Popularity −1, and gain {cards.POPULARITY_CREDITS} credits",
    "sudden_rise": f"Least popular +{cards.SUDDEN_CHANGE}. Gain {cards.SUDDEN_CREDITS} credits",
    "sudden_decline": f"{{}} popular −{cards.SUDDEN_CHANGE}. Gain {cards.SUDDEN_CREDITS} credits",
    "earn": f"Gain {cards.EARNED_LIVRES} livres",
    "exchange": f"Buy up to {cards.MOST_EXCHANGED} credits at {cards.EXCHANGE_RATE} livres each",
    "shuffle": f"Shuffle your deck. Gain {cards.SHUFFLE_CREDITS} credits",
    "attack": "Remove a card from a rival's hand",
    "again": "Take another turn",
    "supply": "Everyone cashes in their sweets",
}


def _face_of(card: str) -> tuple[str | None, str]:
    """A card's sweet, if it has one, and its kind."""
    sweet, _, kind = card.partition("_")
    return (sweet, kind) if sweet in cards.SWEET_NAMES else (None, card)


def spoken(text: str) -> str:
    return re.sub(r"_(?=[a-z])", " ", text)


def rule_of(known: Known, card: str) -> str:
    return _RULES[_face_of(card)[1]].format(known["sudden_decline"].capitalize())


def _tip(known: Known, card: str) -> str:
    return f"{spoken(card)}. {rule_of(known, card)}."


def large_card(canvas: Canvas, box: Box, known: Known, card: str, spot: str | None = None) -> None:
    sweet, kind = _face_of(card)
    rule_height = 42 if canvas.is_narrow else 34
    canvas.rect(box, WHITE, INK, radius=9, weight=1.5)
    window = box.inset(5, 24, rule_height + 4)
    canvas.rect(window, TINTS.get(sweet or "", _PLAIN_TINT), radius=5)
    canvas.text(spoken(card), box.at(box.width / 2, 13), 12, bold=True, room=box.width - 8)
    if sweet:
        canvas.icon(sweet, moved(window.centre, -15, -3), 58)
        canvas.icon(kind, moved(window.centre, window.width / 2 - 22, 14), 34)
    else:
        canvas.icon(kind, window.centre, 58)
    rule = box.part(4, -rule_height - 3, box.width - 8, rule_height)
    canvas.paragraph(rule_of(known, card), rule, 10.5)
    canvas.spot(spot, box, _tip(known, card), 9)


def small_card(canvas: Canvas, box: Box, known: Known, card: str) -> None:
    sweet, kind = _face_of(card)
    canvas.rect(box, TINTS.get(sweet or "", _PLAIN_TINT), INK, radius=4)
    if sweet:
        upper, lower = box.inset(2).rows(2)
        canvas.icon(sweet, upper.centre, upper.height)
        canvas.icon(kind, lower.centre, lower.height * 0.85)
    else:
        canvas.icon(kind, box.centre, box.width * 0.8)
    canvas.spot(None, box, _tip(known, card), 4)


def card_back(canvas: Canvas, box: Box, count: int | None = None) -> None:
    """One card, or a stack with its size."""
    if count == 0:
        canvas.hollow(box, 4)
        canvas.text(0, box.centre, 14, fill=FAINT)
        return
    canvas.rect(box, _BACK, INK, radius=box.width / 12)
    canvas.rect(box.inset(box.width / 14), "none", PALE_GOLD, radius=box.width / 20, weight=0.8)
    if count is None:
        canvas.icon("back", box.centre, box.width * 0.8)
    else:
        canvas.text(count, box.centre, box.width * 0.42, bold=True, fill=WHITE)


def spread(canvas: Canvas, box: Box, known: Known, pile: Sequence[str]) -> None:
    """Each kind of card once, with the number of its copies below."""
    copies = Counter(sorted(pile, key=cards.CARD_NAMES.index))
    for tile, card in zip(box.tiles(len(copies), 35, 58), copies, strict=True):
        scale = tile.height / 58
        small_card(canvas, tile.inset(1.5, 0, 14 * scale), known, card)
        if copies[card] > 1:
            under = tile.at(tile.width / 2, -7 * scale)
            canvas.text(f"×{copies[card]}", under, 11 * scale, bold=True)

"""An SVG picture in the making. All text goes through here, and is escaped and made to fit."""

from collections.abc import Mapping
from html import escape
from typing import Literal

from pastryzoo.envs.drawing import lettering
from pastryzoo.envs.drawing.geometry import Box, Point, around

WIDTH, NARROW_WIDTH = 1008, 372
FINGER = 42
"""The least size of a narrow picture's spots. It is 44 pixels on a screen of 390."""

INK, FAINT, LINE = "#3b2a24", "#68564c", "#d6c3ab"
CLOTH, PAPER, WHITE, HOLLOW = "#eadbc6", "#fbf5ea", "#ffffff", "#f0e6d5"
GOLD, PALE_GOLD = "#e9ad25", "#fdeebe"
SEAT_COLOURS = ("#1b66a6", "#b03e2b", "#267353", "#7a4aa5")

Anchor = Literal["start", "middle", "end"]

_LEADING = 1.2
_LEAST_SHRINK = 0.75
_MARGIN = 4


class Canvas:
    """`art` has the icons by name, each drawn within 50 units of the origin."""

    is_narrow = False
    _width = WIDTH
    _small_text = _least_text = 0.0
    """No text is set smaller than the first, or shrunk below the second."""

    def __init__(self, height: float, title: str, art: Mapping[str, str]) -> None:
        self._height, self._title, self._art = height, title, art
        self._shapes: list[str] = []
        self._spots: list[str] = []
        self._icons: set[str] = set()

    def rect(
        self,
        box: Box,
        fill: str,
        stroke: str = "none",
        *,
        radius: float = 7,
        weight: float = 1,
        dashed: bool = False,
    ) -> None:
        dashes = ' stroke-dasharray="4 3"' if dashed else ""
        self._shapes.append(
            f'<rect {_placed(box, radius)} fill="{fill}" stroke="{stroke}" '
            f'stroke-width="{weight}"{dashes}/>'
        )

    def disc(
        self, centre: Point, size: float, fill: str, stroke: str = "none", weight: float = 1
    ) -> None:
        self.rect(around(centre, size), fill, stroke, radius=size / 2, weight=weight)

    def hollow(self, box: Box, radius: float = 7) -> None:
        """A place where something may lie."""
        self.rect(box, HOLLOW, LINE, radius=radius, dashed=True)

    def icon(self, name: str, centre: Point, size: float, *, faded: bool = False) -> None:
        self._icons.add(name)
        opacity = ' opacity=".3"' if faded else ""
        self._shapes.append(
            f'<use href="#pastryzoo-{name}" transform="translate({centre[0]:.1f} {centre[1]:.1f}) '
            f'scale({size / 100:.3f})"{opacity}/>'
        )

    def text(
        self,
        text: object,
        at: Point,
        size: float,
        *,
        anchor: Anchor = "middle",
        bold: bool = False,
        fill: str = INK,
        room: float = WIDTH,
    ) -> None:
        """One line, centred on the height of `at`. If too long, it is shrunk and then cut."""
        line, size = lettering.printable(str(text)), max(size, self._small_text)
        if (width := lettering.width_of(line, size, bold)) > room:
            size = max(size * max(room / width, _LEAST_SHRINK), self._least_text)
            line = lettering.shortened(line, size, bold, room)
        extras = ' font-weight="bold"' if bold else ""
        if not lettering.is_in_font(line, bold):
            # A browser will borrow these letters from a font whose widths are not known here.
            length = lettering.width_of(line, size, bold) / lettering.CONDENSED
            extras += f' textLength="{length:.1f}" lengthAdjust="spacingAndGlyphs"'
        self._shapes.append(
            f'<text transform="translate({at[0]:.1f} {at[1] + size * 0.36:.1f}) '
            f'scale({lettering.CONDENSED} 1)" font-size="{size:.2f}" text-anchor="{anchor}" '
            f'fill="{fill}"{extras}>{escape(line)}</text>'
        )

    def paragraph(
        self, text: str, box: Box, size: float, *, bold: bool = False, fill: str = INK
    ) -> None:
        """Lines centred in a box. If there are too many, they are shrunk and then cut."""
        text, size = lettering.printable(text), max(size, self._small_text)
        least = max(size * _LEAST_SHRINK, self._small_text)
        while True:
            lines = lettering.wrapped(text, size, bold, box.width)
            most = max(int(box.height // (size * _LEADING)), 1)
            if len(lines) <= most or size - 0.5 < least:
                break
            size -= 0.5
        if len(lines) > most:
            rest = " ".join(lines[most - 1 :])
            lines = (*lines[: most - 1], lettering.shortened(rest, size, bold, box.width))
        across, middle = box.centre
        for index, line in enumerate(lines):
            down = middle + (index - (len(lines) - 1) / 2) * size * _LEADING
            self.text(line, (across, down), size, bold=bold, fill=fill, room=box.width)

    def caption(self, text: str, box: Box) -> None:
        """A small heading in a box's top left corner."""
        self.text(text, box.at(8, 10), 10, anchor="start", fill=FAINT, room=box.width - 14)

    def panel(self, box: Box, caption: str = "") -> None:
        self.rect(box, PAPER, LINE, radius=9)
        if caption:
            self.caption(caption, box)

    def seat_badge(self, seat: int, centre: Point, size: float) -> None:
        self.disc(centre, size, SEAT_COLOURS[seat], WHITE)
        self.text(seat, centre, size * 0.62, bold=True, fill=WHITE)

    def seat_panel(self, box: Box, seat: int, name: str, is_to_move: bool, room: float) -> None:
        """A player's place. The one to move has a heavy frame, and a pointer at the name."""
        frame, weight = (SEAT_COLOURS[seat], 3) if is_to_move else (LINE, 1)
        self.rect(box, PAPER, frame, radius=9, weight=weight)
        self.seat_badge(seat, box.at(18, 16), 20)
        name = f"{name} ◂" if is_to_move else name
        self.text(name, box.at(33, 16), 13, anchor="start", bold=True, room=room)

    def banner(self, progress: str, decision: str) -> None:
        """The strip along the top: how far the game is, and what is being decided."""
        strip = Box(0, 0, WIDTH, 30)
        self.rect(strip, INK, radius=0)
        self.text(self._title, strip.at(10, 15), 15, anchor="start", bold=True, fill=PALE_GOLD)
        self.text(decision, strip.centre, 14, fill=WHITE, room=650)
        self.text(progress, strip.at(-10, 15), 13, anchor="end", fill=PALE_GOLD, room=160)

    def spot(self, name: str | None, box: Box, tip: str, radius: float = 7) -> None:
        """An unseen patch with a tooltip. If it has a name, a move may be made by clicking it."""
        named = "" if name is None else f' data-spot="{escape(name)}"'
        self._spots.append(
            f"<rect{named} {_placed(box, radius)}>"
            f"<title>{escape(lettering.printable(tip))}</title></rect>"
        )

    def finish(self) -> str:
        width, height = self._width, self._height
        icons = "".join(
            f'<g id="pastryzoo-{name}" stroke="{INK}" stroke-width="4" stroke-linejoin="round" '
            f'stroke-linecap="round">{self._art[name]}</g>'
            for name in sorted(self._icons)
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height:g}" '
            f'viewBox="0 0 {width} {height:g}" aria-label="{escape(self._title)}" '
            f'font-family="{lettering.FONT_FAMILY}, Verdana, sans-serif"><defs>{icons}</defs>\n'
            f'<rect {_placed(Box(0, 0, width, height), 0)} fill="{CLOTH}"/>\n'
            + "\n".join(self._shapes)
            + f'\n<g fill="none" pointer-events="all">{"".join(self._spots)}</g></svg>\n'
        )


class NarrowCanvas(Canvas):
    """For a phone: one column of rows, with text that can be read and spots that fit a finger."""

    is_narrow = True
    _width = NARROW_WIDTH
    _small_text, _least_text = 11.0, 10.0

    def __init__(self, title: str, art: Mapping[str, str]) -> None:
        super().__init__(0, title, art)

    def row(self, height: float) -> Box:
        """Room below all that is there."""
        box = Box(_MARGIN, self._height, NARROW_WIDTH - 2 * _MARGIN, height)
        self._height += height + _MARGIN
        return box

    def banner(self, progress: str, decision: str) -> None:
        strip = self.row(60).inset(-_MARGIN, 0)
        self.rect(strip, INK, radius=0)
        self.text(self._title, strip.at(10, 14), 14, anchor="start", bold=True, fill=PALE_GOLD)
        self.text(progress, strip.at(-10, 14), 13, anchor="end", fill=PALE_GOLD, room=190)
        self.paragraph(decision, strip.inset(8, 26, 2), 13, fill=WHITE)

    def spot(self, name: str | None, box: Box, tip: str, radius: float = 7) -> None:
        if name is not None:
            box = around(box.centre, max(box.width, FINGER), max(box.height, FINGER))
        super().spot(name, box, tip, radius)

    def focus(self, box: Box) -> None:
        """What the page scrolls to for a decision that has no spots."""
        self._spots.append(f'<rect data-focus="" pointer-events="none" {_placed(box, 0)}/>')


def _placed(box: Box, radius: float) -> str:
    return (
        f'x="{box.left:.1f}" y="{box.top:.1f}" width="{box.width:.1f}" '
        f'height="{box.height:.1f}" rx="{radius:g}"'
    )


def path(outline: str, fill: str = "none", stroke: str = INK, weight: float = 4) -> str:
    """A part of an icon."""
    return f'<path d="{outline}" fill="{fill}" stroke="{stroke}" stroke-width="{weight}"/>'


def circle(across: float, down: float, radius: float, fill: str, stroke: str = INK) -> str:
    """A part of an icon."""
    return f'<circle cx="{across}" cy="{down}" r="{radius}" fill="{fill}" stroke="{stroke}"/>'

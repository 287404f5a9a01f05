"""What a game provides to be seen and played: the part `drawing`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, cast

from pastryzoo.envs.game import Game
from pastryzoo.envs.history import seat_name

Known = dict[str, Any]
"""What one seat, or a spectator, knows of a position."""


class Control(NamedTuple):
    """One choice as a person sees it."""

    actions: tuple[str, ...]
    """The actions that it stands for. There are several only for a large bid."""
    label: str
    spots: tuple[str, ...] = ()
    """The spots of the picture to click, in order."""
    has_button: bool = False
    amount: tuple[str, int] | None = None
    """For a move that is entered as a number: the field's label, and the number."""


class Prompt(NamedTuple):
    """A decision, put to a person who may not know the game."""

    task: str
    advice: str


class ScoreSheet(NamedTuple):
    sides: list[str]
    lines: dict[str, list[int]]
    """For each source of points, what each side has from it."""


class Drawing(Protocol):
    """These are given a seat's dictionary and never the state, so they cannot show more.

    Two more members are optional. `draw_narrow(known, seat)` gives the same spots in a picture for
    a phone. `OPPONENTS` maps the names of the game's own agents to a sentence on each.
    """

    SUMMARY: Sequence[str]
    """The game in a few sentences."""
    LEGEND: Sequence[str]
    """How to read the picture."""
    OPTION_LABELS: Mapping[str, str]
    """The options that the page offers. Each is a switch or a choice among words."""

    def draw(self, known: Known, seat: int | None) -> str:
        """The table, as SVG."""

    def list_controls(self, known: Known, legal: Sequence[str]) -> list[Control]:
        """Every choice of the seat to move, in order, given the names of its legal actions."""

    def prompt(self, known: Known, legal: Sequence[str]) -> Prompt:
        """What the seat to move is asked, given the same."""

    def spoken(self, text: str) -> str:
        """A text of the game, with its cards named as the picture names them."""

    def score_sheet(self, known: Known, scores: Sequence[int]) -> ScoreSheet:
        """Where the final scores come from."""


def drawing_for(game: Game) -> Drawing:
    return cast(Drawing, game._drawing())


def seats_from(seat: int | None, count: int) -> list[int]:
    """The order of the players' panels: one's own first, and then round the table."""
    return [((seat or 0) + step) % count for step in range(count)]


def player_name(owner: int, seat: int | None) -> str:
    return seat_name(owner) + (" (you)" if owner == seat else "")

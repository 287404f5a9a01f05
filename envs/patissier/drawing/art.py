"""The icons. Each has a shape of its own, so that none is told apart by its colour alone."""

from pastryzoo.envs.drawing.canvas import GOLD, INK, PALE_GOLD, WHITE, circle, path

_SHELL = "M-43-6C-43-42 43-42 43-6Z"
_ARROW = "M0-42 38 2H16V40H-16V2H-38Z"
_CHEVRONS = "M0-46 36-12V10L0-22-36 10V-12ZM0-4 36 28V48L0 18-36 48V28Z"


def _flipped(shape: str) -> str:
    return f'<g transform="scale(1 -1)">{shape}</g>'


def _coin(across: int, down: int) -> str:
    return path(f"M{across - 26} {down}v11a26 10 0 0 0 52 0v-11", GOLD) + path(
        f"M{across - 26} {down}a26 10 0 0 0 52 0a26 10 0 0 0-52 0", PALE_GOLD
    )


ART = {
    "gateau": path("M-47 38H47", weight=7)
    + path("M-38-12H38V33H-38Z", "#7b4a32")
    + path("M-35 20H35", stroke="#f6dfc0", weight=6)
    + path(
        "M-40 0V-10Q-40-20-30-20H30Q40-20 40-10V0Q30 16 20 0Q10 16 0 0Q-10 16-20 0Q-30 16-40 0Z",
        WHITE,
    )
    + circle(0, -31, 11, "#d8323f"),
    "macaron": path("M-38-8H38Q45 0 38 8H-38Q-45 0-38-8Z", WHITE)
    + path(_SHELL, "#f28fb1")
    + _flipped(path(_SHELL, "#f28fb1"))
    + path("M-24-19Q-14-26 0-26", stroke=WHITE),
    "madeleine": path(
        "M-13 42-43-8Q-47-28-28-29Q-23-45-9-38Q0-48 9-38Q23-45 28-29Q47-28 43-8L13 42Z", "#f3c15c"
    )
    + path("M-8 30-26-22M-3 28-9-30M3 28 9-30M8 30 26-22", stroke="#a86a1c"),
    "livres": circle(0, 0, 43, GOLD)
    + circle(0, 0, 32, PALE_GOLD, "none")
    + path("M14-13Q8-25-3-19Q-9-14-6 0Q-4 12-14 19H16M-16 1H7", weight=6),
    "credits": path("M-22 8-32 46-14 38-4 48 0 14 4 48 14 38 32 46 22 8Z", "#c9404d")
    + circle(0, -12, 34, "#3f86c6")
    + path("M0-35 7-20 22-19 11-8 14 7 0-1-14 7-11-8-22-19-7-20Z", WHITE, "none"),
    "circuit": path("M-2-2-38 34", weight=15)
    + path("M-2-2-38 34", stroke="#c89055", weight=7)
    + path("M4-44 44-4 22 18-18-22Z", "#c89055")
    + path("M6 42H44", weight=9),
    "sealed": path("M-44-30H44V30H-44Z", WHITE)
    + path("M-44-30 0 6 44-30")
    + circle(0, 6, 12, "#c9404d"),
    "rise": path(_ARROW, "#4aa56c"),
    "decline": _flipped(path(_ARROW, "#d9594c")),
    "sudden_rise": path(_CHEVRONS, "#4aa56c"),
    "sudden_decline": _flipped(path(_CHEVRONS, "#d9594c")),
    "earn": _coin(-16, 4) + _coin(-16, -10) + _coin(-16, -24) + _coin(18, 24) + _coin(18, 10),
    "exchange": path("M-40-30H12V-44L44-21 12 2V-12H-40Z", GOLD)
    + path("M40 30H-12V44L-44 21-12-2V12H40Z", "#3f86c6"),
    "shuffle": path("M-46-22-6-38 18 24-22 40Z", "#b7d4ee")
    + path("M46-22 6-38-18 24 22 40Z", WHITE)
    + path("M14-12 20 4 8 14 2-2Z", "#c9404d", "none"),
    "attack": path("M14-47-32 8H-4L-14 47 34-12H6Z", "#f5cf3d"),
    "again": path("M22-23A32 32 0 1 0 32 6", weight=20)
    + path("M42-44V-4H2Z", "#9a6fc4")
    + path("M24-21A32 32 0 1 0 32 6", stroke="#9a6fc4", weight=12),
    "supply": circle(0, -28, 7, GOLD)
    + path("M-38 22C-38-38 38-38 38 22Z", "#dfe5ea")
    + path("M-24 8Q-22-8-8-13", stroke=WHITE, weight=6)
    + path("M-46 28H46", stroke=INK, weight=9),
    "back": path("M0-44 32 0 0 44-32 0Z", stroke=PALE_GOLD, weight=5)
    + circle(0, 0, 11, PALE_GOLD, "none"),
}

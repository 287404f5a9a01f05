"""The icons. Each has a shape of its own, so that none is told apart by its colour alone."""

from pastryzoo.envs.drawing.canvas import GOLD, PALE_GOLD, WHITE, circle, path

TINTS = {
    "candy": "#ffc7df",
    "jelly": "#c9ecb4",
    "cream": "#a9d5f2",
    "chocolate": "#d9b79c",
    "cherry": "#ffd2c2",
    "crumble": "#fbe79e",
    "super": "#7650b8",
}

_EMBLEMS = {
    "candy": path("M-14 0-38-17V17ZM14 0 38-17V17Z", WHITE) + circle(0, 0, 19, "#ee4f97"),
    "jelly": path("M-29 22-21-15Q-19-28 0-28Q19-28 21-15L29 22Z", "#3fa64b")
    + path("M-8-14-11 12M8-14 11 12", stroke="#d9f7c8", weight=5)
    + path("M-33 24H33", weight=6),
    "cream": path(
        "M-22 27Q-40 24-30 8Q-27 3-21 3Q-27-13-10-15Q2-20 0-36Q22-26 17-11Q27-7 23 4Q42 14 26 27Z",
        WHITE,
    )
    + path("M-21 3Q0 11 23 4M-10-15Q2-8 17-11", weight=3),
    "chocolate": path("M-22-29H22V29H-22Z", "#5b3320")
    + path("M0-26V26M-19-10H19M-19 10H19", stroke="#b98560"),
    "cherry": path("M-16 6Q-8-18 10-33Q12-12 17 8", stroke="#2f6b32", weight=6)
    + circle(-17, 14, 15, "#d3202f")
    + circle(17, 16, 15, "#d3202f"),
    "crumble": path("M-33 8-18-2-3 10-9 28-27 26ZM4 8 20-2 34 10 26 27 8 26Z", "#cf8a35")
    + path("M-15-20 0-32 16-22 12-5-9-4Z", "#e3a850"),
    "super": path("M0-37 10-13 36-11 16 6 22 31 0 18-22 31-16 6-36-11-10-13Z", WHITE, "none"),
    "any": path("M-15-14Q-14-30 1-30Q17-29 16-14Q15-6 0 2V9M0 27V28", weight=10),
    "matching": path("M-22-12H22M-22 12H22", weight=11),
}

ART = {
    **{name: circle(0, 0, 48, TINTS.get(name, WHITE)) + art for name, art in _EMBLEMS.items()},
    **{f"{name}-emblem": _EMBLEMS[name] for name in TINTS},
    "golden": path("M0-48 42-24V24L0 48-42 24V-24Z", GOLD)
    + path("M-22 17-26-16-11-3 0-22 11-3 26-16 22 17Z", PALE_GOLD, weight=3),
    "cake": path("M-42 6H42V42H-42Z", "#f08cae")
    + path("M-27-22H27V6H-27Z", WHITE)
    + path("M0-24V-36", weight=7)
    + circle(0, -42, 6, GOLD),
    "pie": path("M-42 6H42L32 34H-32Z", "#7fa7c4")
    + path("M-47 6C-36-38 36-38 47 6Z", "#eaa94a")
    + path("M-17-13-21-4M0-16V-5M17-13 21-4", weight=5),
    "confectionery": path("M0 10V46", weight=10)
    + circle(0, -14, 32, "#43b8a8")
    + path("M0-14Q10-16 7-6Q-2 4-12-8Q-18-28 2-32Q20-31 21-12", stroke=WHITE, weight=7),
    "jar": path("M-26-32Q-40-26-40-12V34Q40 34 40 34V-12Q40-26 26-32Z", "#e5f3f6")
    + path("M-30-48H30V-32H-30Z", "#b8432f"),
    "tool": path("M-8 8C-22-22 20-58 38-38C58-20 22 22-8 8ZM-8 8Q6-28 38-38Q28-6-8 8", weight=5)
    + path("M-12 12-38 38", stroke="#b8432f", weight=15),
    "bowl": circle(-14, -12, 14, "#ee4f97")
    + circle(14, -14, 14, "#3fa64b")
    + path("M-45-6H45Q42 26 18 32V39H-18V32Q-42 26-45-6Z", "#a9d5f2"),
    "leftovers": path("M-46 6H46L38 26H-38Z", "#d9b79c")
    + circle(-27, -9, 12, "#ee4f97")
    + circle(0, -9, 12, GOLD)
    + circle(27, -9, 12, "#3fa64b"),
    "prepare": path("M-26 18V0C-56-6-42-44-18-32C-12-52 12-52 18-32C42-44 56-6 26 0V18Z", WHITE)
    + path("M-26 18H26V38H-26Z", WHITE),
    "advance": path("M-42-15H4V-38L44 0 4 38V15H-42Z", "#4aa56c"),
    "hand": path(
        "M-18 44-42 4Q-36-8-22 8V-30Q-15-40-9-30V-40Q-1-50 5-40V-34Q13-43 19-32V-22"
        "Q28-30 33-18V20L24 44Z",
        WHITE,
    )
    + path("M-9-30V-6M5-34V-6M19-22V-4", weight=3),
    "robot": path("M0-22V-38M-46 0V16M46 0V16", weight=7)
    + circle(0, -41, 7, "#d3202f")
    + path("M-37-22H37V38H-37Z", "#c7d3dc")
    + circle(-16, 0, 8, WHITE)
    + circle(16, 0, 8, WHITE)
    + path("M-16 23H16", weight=6),
}

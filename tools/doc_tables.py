"""Rewrite the generated tables of the README and docs/: `python -m tools.doc_tables`.

A page asks for a table with these two lines, and `actions`, `observation`, `events` or `hidden`:

    <!-- table: patissier actions -->
    <!-- end of table -->

With `speed` in place of the game, the last word names a table of `speed_tables.py`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from pastryzoo.envs import Game, load
from pastryzoo.envs.core.features import Section
from tools.speed_tables import speed_rows

_ROOT = Path(__file__).parents[1]
PAGES = [_ROOT / "README.md", *sorted((_ROOT / "docs").glob("*.md"))]
MOST_LISTED = 24

_TABLE = re.compile(r"(<!-- table: (\w+) (\w+) -->\n).*?(<!-- end of table -->)", re.DOTALL)


def markdown(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [list(header), *([str(cell).replace("|", r"\|") for cell in row] for row in rows)]
    lines.insert(1, ["---"] * len(lines[0]))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first} to {last}"


def action_rows(game: Game) -> Iterator[tuple[str, str]]:
    """A row for each run of actions that begin with the same word."""

    def kind(action: int) -> tuple[str, bool]:
        word, _, rest = game.action_name(action).partition(" ")
        return word, rest.isdigit()

    for (_, is_numbered), run in groupby(range(game.num_actions), kind):
        actions = list(run)
        names = [f"`{game.action_name(action)}`" for action in actions]
        if len(names) > (3 if is_numbered else MOST_LISTED):
            names[2:-1] = ["…"]
        yield span(actions[0], actions[-1]), ", ".join(names)


def actions_table(game: Game) -> str:
    table = markdown(("number", "names, in order"), action_rows(game))
    return f"The action space is `Discrete({game.num_actions})`.\n\n{table}"


def sections_table(sections: Mapping[str, Section]) -> str:
    rows = [
        (
            f"`{name}`",
            section.index.min(),
            " × ".join(map(str, section.index.shape)) or 1,
            section.most,
            section.unit,
            section.about,
        )
        for name, section in sections.items()
    ]
    return markdown(("section", "first index", "shape", "most", "unit", "meaning"), rows)


def observation_table(game: Game) -> str:
    table = sections_table(game.observation_layout)
    return (
        f"An observation has {game.observation_size} `float32` values. Each is a count from 0 to "
        f"*most*, divided by *unit*. `game.observation_layout[section].index` gives its places."
        f"\n\n{table}"
    )


def hidden_table(game: Game) -> str:
    layout = game.full_state_layout
    table = sections_table({name: layout[name] for name in layout if name.startswith("hidden.")})
    return f"A full state has {game.full_state_size} values. After the observation come:\n\n{table}"


def events_table(game: Game) -> str:
    rows = [
        (kind.number, f"`{name}`", kind.about, *(each.about if each else "" for each in kind[2:]))
        for name, kind in game.event_layout.items()
    ]
    return markdown(("kind", "name", "what happened", "first", "second"), rows)


def refreshed(page: str) -> str:
    """The text of a page, with its tables brought up to date."""
    writers = {
        "actions": actions_table,
        "observation": observation_table,
        "events": events_table,
        "hidden": hidden_table,
    }

    def rewrite(match: re.Match[str]) -> str:
        opening, name, kind, closing = match.groups()
        if name == "speed":
            header, *rows = speed_rows(kind)
            return f"{opening}{markdown(header, rows)}\n{closing}"
        return f"{opening}{writers[kind](load(name))}\n{closing}"

    return _TABLE.sub(rewrite, page)


if __name__ == "__main__":
    for path in PAGES:
        old = path.read_text(encoding="utf-8")
        if (new := refreshed(old)) != old:
            path.write_text(new, encoding="utf-8")
            print(f"rewrote {path.relative_to(_ROOT)}")

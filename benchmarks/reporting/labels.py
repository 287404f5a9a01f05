"""Short, distinct names for agents, for plots and for the heads of columns."""

import itertools
import re
from collections.abc import Iterable

from pastryzoo.agents.runner.entrants import distinct

LONGEST = 24
_EXTENSION = re.compile(r"(?<=\w)\.(safetensors|zip)\b")
_WORD = re.compile(r"[^/\\:,=_ ]{1,22}[/\\:,=_ ]?|.")
"""A part of a path or of a spec, with the separator after it."""


def labels_of(names: Iterable[str]) -> dict[str, str]:
    """Each name's label: as much of it as fits, around the words that tell it from the others."""
    # In one order, so that all of a result's tables and plots agree. Short names come first.
    ordered = sorted(set(names), key=lambda name: (len(name) > LONGEST, name))
    words = {name: _WORD.findall(_EXTENSION.sub("", name)) for name in ordered}
    long = [words[name] for name in ordered if len(name) > LONGEST]
    labels = [name if len(name) <= LONGEST else _shortened(words[name], long) for name in ordered]
    return dict(zip(ordered, distinct(labels), strict=True))


def _shortened(words: list[str], everyone: list[list[str]]) -> str:
    if len(whole := "".join(words)) <= LONGEST:
        return whole
    last = len(words) - 1
    # From the back, the first word in which it differs from each other name.
    shared_ends = {_shared_end(words, each) for each in everyone}
    telling = sorted({last - shared for shared in shared_ends if shared <= last}) or [last]
    # A spec begins with its kind, such as "champion:".
    kind = [0] if words[0].endswith(":") else []
    rest = sorted(range(last + 1), key=lambda place: min(abs(place - each) for each in telling))
    kept: set[int] = set()
    for place in (*telling, *kind, *rest):
        is_attached = place in telling or place in kind or {place - 1, place + 1} & kept
        if is_attached and len(_joined(words, kept | {place})) <= LONGEST:
            kept.add(place)
    return _joined(words, kept)


def _shared_end(words: list[str], others: list[str]) -> int:
    pairs = zip(reversed(words), reversed(others), strict=False)
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))


def _joined(words: list[str], kept: set[int]) -> str:
    return re.sub("…+", "…", "".join(word if at in kept else "…" for at, word in enumerate(words)))

"""Small helpers for the games' texts."""

from collections import Counter
from collections.abc import Iterable


def amount(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def tally(names: Iterable[str]) -> str:
    """A list in which repeats are counted: "earn x2, attack"."""
    counts = Counter(names)
    listed = (name if count == 1 else f"{name} x{count}" for name, count in counts.items())
    return ", ".join(listed) or "none"

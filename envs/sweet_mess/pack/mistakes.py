"""Collecting what is wrong with a pack, so that all of it is reported at once."""

import difflib
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

Value = TypeVar("Value")
SHOWN_LENGTH = 60


class PackError(ValueError):
    """A pack that cannot be played. The message has one line for each of `mistakes`."""

    def __init__(self, *mistakes: str) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(self.mistakes)


class Mistakes:
    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self.lines: list[str] = []

    def add(self, place: str, cause: str) -> None:
        self.lines.append(f"{self._prefix}{place}: {cause}")

    def attempt(self, place: str, parse: Callable[[Any], Value], source: object) -> Value | None:
        """`parse(source)`. If that raises a ValueError, note its causes and return None."""
        try:
            return parse(source)
        except ValueError as error:
            for cause in error.mistakes if isinstance(error, PackError) else [str(error)]:
                self.add(place, cause)
            return None

    def raise_any(self) -> None:
        if self.lines:
            raise PackError(*self.lines)


def quoted(text: str) -> str:
    """A user's text, cut short and with control characters escaped, to go in a message."""
    if not text:
        return "a blank"
    return repr(text if len(text) <= SHOWN_LENGTH else text[:SHOWN_LENGTH] + "...")


def nearest(word: str, valid: Iterable[str], cutoff: float = 0.6) -> str | None:
    return next(iter(difflib.get_close_matches(word[:SHOWN_LENGTH], valid, 1, cutoff)), None)


def advice(word: str, valid: Iterable[str]) -> str:
    """The valid word that was probably meant, or else all of them."""
    words = list(valid)
    meant = nearest(word, words)
    return f"did you mean {meant!r}?" if meant else f"expected one of: {', '.join(words)}"

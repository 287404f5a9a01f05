"""A seat's legal moves in words, and reading back the one that a person or a model names."""

import difflib
import itertools
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Words = list[str]

_LONGEST_MOVE = 200
_SHORTEST_ABBREVIATION = 3
_MOST_SUGGESTIONS = 5

# "a1" and "1.3" are one word each, and a sign counts, so that "bid -5" is not "bid 5".
_WORD = re.compile(r"\b[^\W\d_]\d\b|\d+(?:[.,]\d+)*|[^\W\d_]+|[-+−](?=\s*\d)")
_FILLERS = {"the", "my", "in", "into", "from", "to", "card", "token", "box", "please"}
_SPELLINGS = {
    "center": "centre",
    "northwest": "north west",
    "northeast": "north east",
    "southwest": "south west",
    "southeast": "south east",
}


class Move(NamedTuple):
    """One answer to a decision."""

    name: str
    actions: tuple[int, ...]
    """Several only where the action space splits what a player would say at once."""
    meaning: str = ""
    """What it amounts to in this position, where the name does not say."""
    aliases: tuple[str, ...] = ()
    """What else a player may call it, as by the card that it takes."""


def list_moves(moves: Sequence[Move]) -> str:
    """A line for each move, or for each run of moves with consecutive amounts."""
    lines = []
    for _, group in itertools.groupby(enumerate(moves), key=lambda each: _run_of(*each)):
        first, *others = (move for _, move in group)
        names = f"{first.name} to {others[-1].name}" if others else first.name
        lines.append(f"{names}: {first.meaning}" if first.meaning else names)
    return "\n".join(lines)


def _run_of(place: int, move: Move) -> object:
    verb, _, number = move.name.partition(" ")
    is_sum = number.isdecimal() and move.meaning
    return (verb, int(number) - place, move.meaning) if is_sum else place


def find_move(text: str, moves: Sequence[Move], action_names: Iterable[str]) -> Move:
    """The one move that `text` can mean. A misspelling gets a suggestion, never a guess."""
    typed, quoted = _words(text[:_LONGEST_MOVE]), reprlib.repr(text.strip())
    if not typed or len(text.strip()) > _LONGEST_MOVE:
        raise ValueError(f"{quoted} is not a move")
    called = [[_words(name) for name in (move.name, *move.aliases)] for move in moves]
    # The whole name of an action is never taken for a part of another: "reserve", say.
    is_action = any(_is_same(typed, _words(name)) for name in action_names)
    for fits in [_is_same] if is_action else [_is_same, _lacks_only_the_verb, _abbreviates]:
        found = [
            move
            for move, names in zip(moves, called, strict=True)
            if any(fits(typed, name) for name in names)
        ]
        if len(found) == 1:
            return found[0]
        if found:
            raise ValueError(f"{quoted} could mean {_either([move.name for move in found])}")
    by_words = {" ".join(names[0]): move.name for move, names in zip(moves, called, strict=True)}
    nearest = difflib.get_close_matches(" ".join(typed), by_words, n=1, cutoff=0.7)
    # The nearest spelling of a sum that is out of reach would only mislead.
    is_helpful = nearest and not (is_action and typed[-1].isdecimal())
    hint = f" (did you mean {by_words[nearest[0]]!r}?)" if is_helpful else ""
    raise ValueError(f"{quoted} is not {'legal' if is_action else 'a legal move'} now{hint}")


def _words(text: str) -> Words:
    letters = unicodedata.normalize("NFKD", text).casefold()
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    spelt = " ".join(_SPELLINGS.get(word, word) for word in _WORD.findall(plain))
    return [word for word in spelt.split() if word not in _FILLERS]


def _is_same(typed: Words, name: Words) -> bool:
    return sorted(typed) == sorted(name)


def _lacks_only_the_verb(typed: Words, name: Words) -> bool:
    return _is_same(typed, name[1:])


def _abbreviates(typed: Words, name: Words) -> bool:
    """Whether each typed word is, or begins, a word of its own in the name."""
    left = list(name)
    for word in sorted(typed, key=len, reverse=True):
        may_be_short = word.isalpha() and len(word) >= _SHORTEST_ABBREVIATION
        fitting = [
            each for each in left if each == word or (may_be_short and each.startswith(word))
        ]
        if not fitting:
            return False
        left.remove(min(fitting, key=len))
    return True


def _either(names: Sequence[str]) -> str:
    shown = [repr(name) for name in names[:_MOST_SUGGESTIONS]]
    if len(names) > _MOST_SUGGESTIONS:
        shown[-1] = f"{len(names) - _MOST_SUGGESTIONS + 1} others"
    return f"{', '.join(shown[:-1])} or {shown[-1]}"

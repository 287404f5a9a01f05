"""Walking nested TOML or JSON data, noting each mistake under its key."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pastryzoo.envs.sweet_mess.pack.mistakes import Mistakes, advice, nearest, quoted
from pastryzoo.envs.sweet_mess.pack.spelling import cell_text, check_count, fold_key, parse_number

MISSING = object()  # stands for a value whose absence has been reported already
MAX_UNKNOWN_KEYS = 20  # more are not listed, since the search for what each one meant is slow


class Entry(NamedTuple):
    """One value and its place. What cannot be read comes back as None, with a mistake noted."""

    value: object
    source: str
    mistakes: Mistakes
    key: str = ""

    @property
    def place(self) -> str:
        return f"{self.source}, key {self.key}" if self.key else self.source

    def refuse(self, cause: str) -> None:
        if self.value is not MISSING:
            self.mistakes.add(self.place, cause)

    def parse(self, parse: Callable[[str], Any]) -> Any:
        if self.value is MISSING:
            return None
        return self.mistakes.attempt(self.place, lambda value: parse(cell_text(value)), self.value)

    def number(self, lowest: int, highest: int) -> Any:
        return self.parse(lambda text: parse_number(text, lowest, highest))

    def items(self, fewest: int, most: int, what: str) -> list["Entry"]:
        """The entries of a list, even of one with the wrong length, but no more than `most`."""
        if not isinstance(self.value, list | tuple):
            self.refuse(f"expected a list of {what}, in square brackets")
            return []
        check = partial(check_count, fewest=fewest, most=most, what=what)
        self.mistakes.attempt(self.place, check, len(self.value))
        return [
            self._replace(value=value, key=f"{self.key}, item {number}")
            for number, value in enumerate(self.value[:most], 1)
        ]

    def table(self, required: Sequence[str], optional: Sequence[str] = ()) -> dict[str, "Entry"]:
        """An entry for each key, in the order asked for; one that is absent holds MISSING."""
        valid = (*required, *optional)
        found: dict[str, object] = {}
        misspelt = set()
        if isinstance(self.value, Mapping) and len(self.value) > len(valid) + MAX_UNKNOWN_KEYS:
            self.refuse(f"{len(self.value):,} keys; expected only {', '.join(valid)}")
        elif isinstance(self.value, Mapping):
            for typed, value in self.value.items():
                key = fold_key(str(typed))
                if key not in valid:
                    self.refuse(f"unknown key {quoted(str(typed))}; {advice(key, valid)}")
                    misspelt.add(nearest(key, valid))
                elif key in found:
                    self.refuse(f"the key {key!r} is given twice")
                else:
                    found[key] = value
            for key in required:
                if key not in found and key not in misspelt:
                    self.refuse(f"the key {key!r} is missing")
        else:
            self.refuse(f"expected a table with the keys {', '.join(valid)}")
        return {
            key: self._replace(value=found.get(key, MISSING), key=f"{self.key}.{key}".lstrip("."))
            for key in valid
        }

"""`Log`: an immutable sequence that is cheap to extend."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")


class Log(Generic[Item]):
    """`log + items` shares most of its memory with `log`, where a tuple would copy it all.

    The items lie in chunks, each more than twice as long as the next. So there are few chunks,
    and an item is copied O(log n) times in all.
    """

    __slots__ = ("_chunks", "_length")

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._chunks: tuple[tuple[Item, ...], ...] = (tuple(items),)
        self._length = len(self._chunks[0])

    def __reduce__(self) -> tuple[Any, ...]:
        # Flat, since the chunks would show when the log was extended.
        return tuple, (self[:],)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        return itertools.chain.from_iterable(self._chunks)

    def __getitem__(self, span: slice) -> list[Item]:
        """`log[start:stop]`, in time that depends on the slice's length and not on the log's."""
        start, stop, _ = span.indices(self._length)
        found: list[Item] = []
        for chunk in self._chunks:
            found += chunk[max(start, 0) : max(stop, 0)]
            start, stop = start - len(chunk), stop - len(chunk)
        return found

    def __add__(self, items: list[Item]) -> "Log[Item]":
        if not items:
            return self
        chunks, last = list(self._chunks), tuple(items)
        while chunks and len(chunks[-1]) <= 2 * len(last):
            last = chunks.pop() + last
        longer: Log[Item] = Log()
        longer._chunks, longer._length = (*chunks, last), self._length + len(items)
        return longer

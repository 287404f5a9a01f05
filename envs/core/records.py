"""Records: fields declared once, for NumPy, for compiled code and for mypy.

    class Table(Record):
        host: int = int8()
        livres: Vector = int16(SEATS)

`Table.dtype` is the structured dtype. Compiled code takes an element of such an array, and
annotates it as `Table`. Python code wraps the element, `Table(tables[0])`, and reads and writes
the same names.
"""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

Records = NDArray[Any]
Item = TypeVar("Item")


class Row(Protocol[Item]):
    """A field with one axis."""

    @overload
    def __getitem__(self, index: int, /) -> Item: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Row[Item]": ...
    def __setitem__(self, index: int | slice, value: "Item | Sequence[Item]", /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Item]: ...
    def tolist(self) -> list[Item]: ...


class Grid(Protocol[Item]):
    """A field with two axes."""

    @overload
    def __getitem__(self, index: int, /) -> Row[Item]: ...
    @overload
    def __getitem__(self, index: tuple[int, int], /) -> Item: ...
    def __setitem__(
        self, index: int | slice | tuple[int, int], value: Item | Sequence[Item], /
    ) -> None: ...
    def __len__(self) -> int: ...
    def tolist(self) -> list[list[Item]]: ...


class Cube(Protocol):
    """A field of integers with three axes."""

    @overload
    def __getitem__(self, index: tuple[int, int], /) -> Row[int]: ...
    @overload
    def __getitem__(self, index: tuple[int, int, int], /) -> int: ...
    def __setitem__(
        self, index: slice | tuple[int, int] | tuple[int, int, int], value: int | Sequence[int], /
    ) -> None: ...


Vector = Row[int]
"""The annotation of an integer field with one axis."""
Matrix = Grid[int]
"""The annotation of an integer field with two axes."""


class Field:
    """One field of a record: its type and shape. Python reads and writes it as a descriptor."""

    def __init__(self, kind: "DTypeLike | type[Record]", shape: tuple[int, ...]) -> None:
        self.nested = kind if isinstance(kind, type) and issubclass(kind, Record) else None
        self.dtype = np.dtype(self.nested.dtype if self.nested else kind)
        self.shape = shape

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, record: "Record | None", owner: type) -> Any:
        if record is None:
            return self
        value = record.raw[self.name]
        if self.nested:
            return _Nested(self.nested, value) if self.shape else self.nested(value)
        return value if self.shape else value.item()

    def __set__(self, record: "Record", value: Any) -> None:
        record.raw[self.name] = value


class Record:
    """The base of every record. An instance reads and writes one element of an array in place.

    :param raw: An element of an array whose dtype is the class's `dtype`.
    """

    dtype: ClassVar[np.dtype[Any]]
    fields: ClassVar[dict[str, Field]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Field)}
        if taken := own.keys() & {"blank", "dtype", "fields", "raw"}:
            raise TypeError(f"{cls.__name__} cannot have a field named {taken.pop()!r}")
        cls.fields = cls.fields | own
        # Widest first leaves no padding between fields.
        ordered = sorted(cls.fields.values(), key=lambda field: -field.dtype.alignment)
        cls.dtype = np.dtype([(item.name, item.dtype, item.shape) for item in ordered], align=True)

    def __init__(self, raw: Any) -> None:
        self.raw = raw

    @classmethod
    def blank(cls) -> tuple[Records, Self]:
        """A zeroed array of one record, and an instance that reads and writes it."""
        array = np.zeros(1, cls.dtype)
        return array, cls(array[0])


AnyRecord = TypeVar("AnyRecord", bound=Record)


class _Nested(Generic[AnyRecord]):
    def __init__(self, kind: type[AnyRecord], array: Records) -> None:
        self._kind, self._array = kind, array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> "AnyRecord | _Nested[AnyRecord]":
        value = self._array[index]
        return _Nested(self._kind, value) if value.shape else self._kind(value)


def flag(*shape: int) -> Any:
    """A field that is true or false.

    :param shape: The lengths of its axes; none for a single value.
    """
    return Field(np.bool_, shape)


def int8(*shape: int) -> Any:
    """A field of integers from -128 to 127.

    :param shape: The lengths of its axes; none for a single value.
    """
    return Field(np.int8, shape)


def int16(*shape: int) -> Any:
    """A field of integers from -32,768 to 32,767.

    :param shape: The lengths of its axes; none for a single value.
    """
    return Field(np.int16, shape)


def int32(*shape: int) -> Any:
    """A field of 32-bit integers.

    :param shape: The lengths of its axes; none for a single value.
    """
    return Field(np.int32, shape)


def uint8(*shape: int) -> Any:
    return Field(np.uint8, shape)


def uint64(*shape: int) -> Any:
    return Field(np.uint64, shape)


def float32(*shape: int) -> Any:
    """A field of 32-bit floats.

    :param shape: The lengths of its axes; none for a single value.
    """
    return Field(np.float32, shape)


def nested(kind: type[Record], *shape: int) -> Any:
    """A field that holds another record, or an array of them.

    :param kind: The record's class.
    :param shape: The lengths of its axes; none for a single record.
    """
    return Field(kind, shape)


def duplicate(records: Records, times: int = 1) -> Records:
    """A copy, made as bytes: NumPy copies a structured array field by field, far more slowly."""
    return np.frombuffer(bytearray(records.tobytes() * times), records.dtype)


def as_bytes(records: Records) -> NDArray[np.uint8]:
    """The same memory with a row of bytes for each record, which NumPy can index quickly."""
    return records.view(np.uint8).reshape(len(records), records.itemsize)

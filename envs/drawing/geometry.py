"""Rectangles, and ways to divide them."""

from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> "Point":
        return self.left + self.width / 2, self.top + self.height / 2

    def at(self, across: float, down: float) -> "Point":
        """A point from the top left corner. A negative distance counts from the other side."""
        return (
            (self.left if across >= 0 else self.right) + across,
            (self.top if down >= 0 else self.bottom) + down,
        )

    def part(self, across: float, down: float, width: float, height: float) -> "Box":
        return Box(*self.at(across, down), width, height)

    def inset(self, sides: float, top: float | None = None, bottom: float | None = None) -> "Box":
        top = sides if top is None else top
        bottom = top if bottom is None else bottom
        return Box(
            self.left + sides, self.top + top, self.width - 2 * sides, self.height - top - bottom
        )

    def columns(self, count: int, gap: float = 0) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / count
        return [self.part(index * (width + gap), 0, width, self.height) for index in range(count)]

    def rows(self, count: int, gap: float = 0) -> list["Box"]:
        height = (self.height - gap * (count - 1)) / count
        return [self.part(0, index * (height + gap), self.width, height) for index in range(count)]

    def tiles(self, count: int, width: float, height: float) -> list["Box"]:
        """Tiles in reading order, all made smaller if that many would not fit."""
        while (self.width // width) * (self.height // height) < count:
            width, height = width * 0.95, height * 0.95
        places = (divmod(index, int(self.width // width)) for index in range(count))
        return [self.part(column * width, row * height, width, height) for row, column in places]


Point = tuple[float, float]


def around(centre: Point, width: float, height: float | None = None) -> Box:
    height = width if height is None else height
    return Box(centre[0] - width / 2, centre[1] - height / 2, width, height)


def moved(point: Point, across: float, down: float) -> Point:
    return point[0] + across, point[1] + down

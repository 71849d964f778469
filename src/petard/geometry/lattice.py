"""The geometry of a map's grid of squares or hexes."""

from collections.abc import Iterator
from itertools import product
from math import ceil, dist, sqrt
from typing import Literal, NamedTuple

from msgspec import Struct

from petard.geometry.area import Line, Point
from petard.geometry.lines import rounded

GridType = Literal["squares", "hex-rows", "hex-columns"]


class _Pattern(NamedTuple):
    """One repeat of a grid whose cells are 1 apart."""

    repeat: Point
    centers: Line
    lines: list[Line]

    def turned(self) -> "_Pattern":
        lines = [tuple((y, x) for x, y in line) for line in (self.centers, *self.lines)]
        return _Pattern(self.repeat[::-1], lines[0], lines[1:])


_RISE = sqrt(3) / 6
"""Half of a hex's side."""
_HEX_ROWS = _Pattern(
    (1, 6 * _RISE),
    ((0.5, 2 * _RISE), (0, 5 * _RISE)),
    [
        ((0.5, 4 * _RISE), (0, 3 * _RISE), (0, _RISE), (0.5, 0), (1, _RISE)),
        ((1, 3 * _RISE), (0.5, 4 * _RISE), (0.5, 6 * _RISE)),
    ],
)
_PATTERNS: dict[GridType, _Pattern] = {
    "squares": _Pattern((1, 1), ((0.5, 0.5),), [((0, 1), (0, 0), (1, 0))]),
    "hex-rows": _HEX_ROWS,
    "hex-columns": _HEX_ROWS.turned(),
}


class Lattice(Struct, frozen=True):
    """A grid whose neighboring cells are `size` apart.

    The box around one whole cell has its top left corner at `offset`.
    """

    size: float
    type: GridType = "squares"
    offset: Point = (0, 0)

    @property
    def repeat(self) -> Point:
        """The width and height after which the pattern starts again."""
        across, down = _PATTERNS[self.type].repeat
        return across * self.size, down * self.size

    @property
    def centers(self) -> Line:
        """The centers of the cells in one repeat, measured from its corner."""
        return self._scaled(_PATTERNS[self.type].centers)

    @property
    def pattern(self) -> list[Line]:
        """The lines of one repeat, measured from its corner."""
        return [self._scaled(line) for line in _PATTERNS[self.type].lines]

    def anchored(self, offset: Point) -> "Lattice":
        """Return this grid shifted to have a cell at `offset`, reduced to under one repeat.

        >>> Lattice(5).anchored((-1, 10)).offset
        (4.0, 0.0)
        """
        (x, y), (across, down) = offset, self.repeat
        slack = 0.0015  # Without this, an offset rounded to just under 0 would jump a cell.
        least = (x + slack) % across - slack, (y + slack) % down - slack
        return Lattice(self.size, self.type, rounded(*(at if at > slack else 0 for at in least)))

    def snap(self, point: Point, width: float = 0) -> Point:
        """Return the nearest center at which a creature of some width lines up with the grid.

        >>> Lattice(5).snap((6, 9)), Lattice(5).snap((6, 9), 10)
        ((7.5, 7.5), (5.0, 10.0))
        """
        half = max(width, self.size) / 2
        centers = [(half, half)] if self.type == "squares" else self.centers
        (left, top), (across, down), (x, y) = self.offset, self.repeat, point
        near = [
            (
                round((x - left - a) / across) * across + left + a,
                round((y - top - b) / down) * down + top + b,
            )
            for a, b in centers
        ]
        return rounded(*min(near, key=lambda each: dist(each, point)))

    def steps(self, width: float) -> tuple[complex, complex]:
        """Return two vectors from a creature of some width to the places next to it."""
        if self.type == "squares":
            return width, width * 1j
        apart = self.size * ceil(width / self.size - 0.1)
        first = apart * (1 if self.type == "hex-rows" else 1j)
        return first, first * complex(0.5, 3 * _RISE)

    def lines(self, area: Point) -> Iterator[Line]:
        """Yield the grid lines for a map of size `area`. They may run a little beyond it."""
        starts = [
            [start + step * number for number in range(-1, int(side / step) + 1)]
            for start, step, side in zip(self.offset, self.repeat, area, strict=True)
        ]
        if self.type == "squares":
            yield from (((x, 0), (x, area[1])) for x in starts[0])
            yield from (((0, y), (area[0], y)) for y in starts[1])
            return
        for (left, top), line in product(product(*starts), self.pattern):
            yield tuple((left + x, top + y) for x, y in line)

    def _scaled(self, line: Line) -> Line:
        return tuple((x * self.size, y * self.size) for x, y in line)

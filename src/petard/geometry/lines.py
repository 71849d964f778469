"""Lines on a map as plain values, and functions that measure them without Shapely."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import dist, hypot
from typing import Literal

from msgspec import Struct

from petard.geometry.area import Line, Outline, Point

Kind = Literal["wall", "door", "window", "support", "object"]
Side = Literal["left", "right"]
"""The side of a line, as seen from above when walking from its first point."""
Ground = Literal["indoor", "outdoor", "solid"]
Setting = Literal["open country", "buildings", "underground"]
Lighting = Literal["daylight", "unlit", "dark"]
""""unlit" means that a map has no daylight, and "dark" that its author darkened it."""

FREE_STANDING = "support", "object"
"""The kinds that part no zones."""
SQUARE = 5.0
"""The default size of a grid square, in feet."""
GAP = 0.2
"""The widest gap between drawn lines, in squares, that still counts as closed."""
WELD = 0.05
"""Points closer together than this, in squares, are merged."""
DIGITS = 3
SMALLEST_SQUARE, LARGEST_SQUARE = 0.5, 1000
LONGEST_SIDE = 100_000
MOST_SEGMENTS = 200_000


class Stroke(Struct, frozen=True):
    """A line on a map, and the kind of structure that it stands for.

    A support's line is a closed ring. So is an object's, unless it is a piece of something long,
    such as a rail.
    """

    line: Line
    kind: Kind = "wall"
    open: bool = False
    secret: bool = False
    locked: bool = False
    low: bool = False
    """Whether it is an object that can be seen over."""
    blocks_from: Side | None = None
    """The only side from which a one-way wall is in the way."""

    @property
    def parts_zones(self) -> bool:
        return self.kind not in FREE_STANDING

    @property
    def filled(self) -> bool:
        """Whether the line is the outline of something solid, such as a pillar or a crate."""
        return not self.parts_zones and self.line[0] == self.line[-1]


def length(line: Line) -> float:
    return sum(map(dist, line, line[1:]))


def rounded(x: float, y: float) -> Point:
    """Return a point rounded to `DIGITS` decimal places."""
    return round(x, DIGITS) + 0.0, round(y, DIGITS) + 0.0  # Adding zero turns -0.0 into 0.0.


def cut(line: Line, distances: Sequence[float]) -> Iterator[Line]:
    """Yield the pieces of a line that is cut at some distances along it, in ascending order.

    >>> list(cut(((0, 0), (4, 0), (4, 6)), [4, 7]))
    [((0, 0), (4, 0)), ((4, 0), (4.0, 3.0)), ((4.0, 3.0), (4, 6))]
    """
    ahead = list(reversed(distances))
    piece, distance = [line[0]], 0.0
    for start, end in pairwise(line):
        step = dist(start, end)
        while ahead and ahead[-1] < distance + step - 1e-6:
            share = (ahead.pop() - distance) / step
            if share * step > 1e-6:
                (x0, y0), (x1, y1) = start, end
                piece.append(rounded(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share))
            yield tuple(piece)
            piece = piece[-1:]
        if end != piece[-1]:  # A cut may round to the very corner.
            piece.append(end)
        distance += step
    yield tuple(piece * (1 + (len(piece) == 1)))


def middle(line: Line) -> Point:
    """Return the point halfway along a line, or the center of a ring."""
    if len(line) == 2:
        (x0, y0), (x1, y1) = line
        return (x0 + x1) / 2, (y0 + y1) / 2
    if line[0] == line[-1]:
        xs, ys = zip(*line, strict=True)
        return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    left = length(line) / 2
    for start, end in pairwise(line):
        if left < (step := dist(start, end)) - 1e-6:
            (x0, y0), (x1, y1), share = start, end, left / step
            return rounded(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) if left > 1e-6 else start
        left -= step
    return line[-1]


def width(line: Line) -> float:
    """Return the longer side of the box around a line."""
    xs, ys = zip(*line, strict=True)
    return float(max(max(xs) - min(xs), max(ys) - min(ys)))


def follows_grid(line: Line) -> bool:
    """Return whether every stretch of a line runs along the grid."""
    steps = ((abs(x1 - x0), abs(y1 - y0)) for (x0, y0), (x1, y1) in pairwise(line))
    return all(min(step) < 0.03 * hypot(*step) for step in steps)


def fitted(line: Line, center: Point, side: float) -> Line:
    """Return a line moved and scaled to a new middle and width.

    >>> fitted(((0, 0), (2, 0)), (10, 10), 4)
    ((8.0, 10.0), (12.0, 10.0))
    """
    (x0, y0), (x1, y1), scale = middle(line), center, side / width(line)
    return tuple(rounded(x1 + (x - x0) * scale, y1 + (y - y0) * scale) for x, y in line)


def straightened(line: Line) -> Line:
    """Return a line with only its corners, in a canonical order, so equal shapes are equal.

    >>> straightened(((9, 5), (9, 0), (4, 0), (0, 0)))
    ((0, 0), (9, 0), (9, 5))
    """
    if len(line) == 2:
        return line if line[0] < line[1] else line[::-1]
    if line[0] == line[-1]:
        first = line.index(min(line))
        line = line[first:-1] + line[: first + 1]
        backwards = _signed_area(line) < 0
    else:
        backwards = line[-1] < line[0]
    if backwards:
        line = line[::-1]
    kept = [line[0]]
    for (x, y), (x1, y1) in pairwise(line[1:]):
        x0, y0 = kept[-1]
        aside = abs((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0))
        turns_back = (x - x0) * (x1 - x) + (y - y0) * (y1 - y) < 0
        if turns_back or aside > 2 * 10**-DIGITS * dist((x0, y0), (x1, y1)):
            kept.append((x, y))
    return (*kept, line[-1])


def area(outline: Outline) -> float:
    """Return the square feet inside an outline, without its holes."""
    outer, *holes = (abs(_signed_area(ring)) for ring in outline)
    return outer - sum(holes)


def _signed_area(ring: Line) -> float:
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise(ring)) / 2


def map_edge(size: Point) -> Line:
    """Return the ring around a map of some size."""
    right, bottom = size
    return (0, 0), (right, 0), (right, bottom), (0, bottom), (0, 0)


def box(center: Point, side: float) -> Line:
    """Return the ring of a square."""
    (x, y), half = center, side / 2
    corners = (-half, -half), (half, -half), (half, half), (-half, half), (-half, -half)
    return tuple(rounded(x + dx, y + dy) for dx, dy in corners)

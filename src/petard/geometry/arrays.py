"""Many lines at once. Points are complex numbers, so that the vector algebra stays short."""

from collections.abc import Collection
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from petard.geometry.area import Line, Outline, Point
from petard.geometry.lines import FREE_STANDING, Stroke
from petard.parsing.refusals import Refused

Points = NDArray[np.complex128]
Numbers = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Shapes = NDArray[Any]

MOST_NEIGHBORS = 5_000_000
TANGLED = "its walls cross and overlap too often to be a floor plan."


class Segments(NamedTuple):
    """Straight pieces from `a` to `b`, each with the number of the line that it belongs to."""

    a: Points
    b: Points
    owner: Indices

    @classmethod
    def of(cls, lines: Collection[Line]) -> Self:
        """Return the segments of some lines, leaving out any of zero length."""
        return cls._between(*_flattened(lines))

    @classmethod
    def of_shapes(cls, lines: Shapes) -> Self:
        """Return the segments of some Shapely lines."""
        numbers, owner = shapely.get_coordinates(lines, return_index=True)
        return cls._between(numbers.view(np.complex128).ravel(), owner)

    @classmethod
    def _between(cls, points: Points, owner: Indices) -> Self:
        keep = (owner[:-1] == owner[1:]) & (points[:-1] != points[1:])
        return cls(points[:-1][keep], points[1:][keep], owner[:-1][keep])

    def plus(self, more: "Segments") -> "Segments":
        """Return these segments followed by some more."""
        return Segments(
            np.append(self.a, more.a), np.append(self.b, more.b), np.append(self.owner, more.owner)
        )

    def only(self, which: Indices | Flags) -> "Segments":
        """Return the segments that some indexes or flags select."""
        return Segments(self.a[which], self.b[which], self.owner[which])

    def of_line(self, number: int) -> "Segments":
        """Return the segments of one line."""
        return self.only(self.owner == number)

    def shapes(self) -> Shapes:
        """Return each segment as a Shapely line."""
        return np.asarray(shapely.linestrings(np.stack([xy(self.a), xy(self.b)], axis=1)))

    def share(self, points: Points | complex) -> Numbers:
        """Return how far along each segment its point falls: 0 at `a`, 1 at `b`."""
        return ((points - self.a) / (self.b - self.a)).real

    def nearest(self, points: Points | complex) -> Points:
        """Return the point on each segment that is nearest to its given point."""
        return self.at(self.share(points).clip(0, 1))

    def at(self, share: Numbers | float) -> Points:
        """Return the point that is a share of the way along each segment."""
        return self.a + (self.b - self.a) * share


class Linework:
    """Some strokes as arrays, made once because reading the points of a big map is slow."""

    def __init__(self, strokes: Collection[Stroke]) -> None:
        self.strokes = strokes = list(strokes)
        self._points, self._owner = _flattened([each.line for each in strokes])
        self.segments = Segments._between(self._points, self._owner)
        self.kinds = np.array([each.kind for each in strokes], "U7")
        self.parts_zones: Flags = ~np.isin(self.kinds, FREE_STANDING)

    @cached_property
    def shapes(self) -> Shapes:
        """A Shapely line for each stroke."""
        return np.asarray(shapely.linestrings(xy(self._points), indices=self._owner), object)

    def segments_of(self, which: Flags, more: Collection[Line] = ()) -> Segments:
        """Return the segments of some strokes and then of `more` lines, numbered afresh."""
        own, added = self.segments.only(which[self.segments.owner]), Segments.of(more)
        own = own._replace(owner=(which.cumsum() - 1)[own.owner])
        return own.plus(added._replace(owner=added.owner + which.sum()))


def _flattened(lines: Collection[Line]) -> tuple[Points, Indices]:
    numbers = np.fromiter(chain.from_iterable(chain.from_iterable(lines)), np.float64)
    counts = np.fromiter(map(len, lines), np.intp)
    return numbers.view(np.complex128), np.repeat(np.arange(len(lines)), counts)


def xy(points: Points) -> Numbers:
    """Return points as an array of x and y."""
    return np.stack([points.real, points.imag], axis=-1)


def cross(u: Points | complex, v: Points | complex) -> Numbers:
    """Return the cross product of each pair of vectors."""
    return np.asarray(u.real * v.imag - u.imag * v.real)


def distance_inside(points: Points, size: Point) -> Numbers:
    """Return how many feet inside a map of some size each point lies."""
    return np.asarray(np.minimum(xy(points), np.array(size) - xy(points)).min(axis=-1))


def coordinates(shapes: Shapes | shapely.Geometry) -> Points:
    """Return all the points of some shapes."""
    return shapely.get_coordinates(shapes).view(np.complex128).ravel()


def ranges(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Return two arrays: the index of the range, and the number, for each number in some ranges."""
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) + (starts + counts - counts.cumsum())[which]


def linestrings(lines: Collection[Line]) -> Shapes:
    """Return some lines as Shapely lines."""
    points, owner = _flattened(lines)
    return np.asarray(shapely.linestrings(xy(points), indices=owner), object)


def line_merged(lines: Shapes) -> Shapes:
    """Return Shapely lines joined end to end, from one junction to the next."""
    return shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines)))


def polygons(outlines: Collection[Outline]) -> Shapes:
    """Return some outlines as Shapely polygons."""
    if not outlines:
        return np.empty(0, object)
    points, ring = _flattened(list(chain.from_iterable(outlines)))
    owner = np.repeat(np.arange(len(outlines)), [len(outline) for outline in outlines])
    rings = np.asarray(shapely.linearrings(xy(points), indices=ring))
    return np.asarray(shapely.polygons(rings, indices=owner), object)


def as_lines(shapes: Shapes | shapely.Geometry) -> list[Line]:
    """Return the lines and rings among some shapes, as tuples of points."""
    parts = shapely.get_parts(shapes)
    parts = parts[(shapely.get_dimensions(parts) == 1) & ~shapely.is_empty(parts)]
    points = list(zip(*shapely.get_coordinates(parts).T.tolist(), strict=True))
    ends = shapely.get_num_coordinates(parts).cumsum().tolist()
    return [tuple(points[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def boxes_around(a: Points, b: Points, reach: float = 0) -> Shapes:
    """Return the box around each pair of points, widened by `reach`, for a query by bounds."""
    low, high = np.minimum(xy(a), xy(b)) - reach, np.maximum(xy(a), xy(b)) + reach
    return np.asarray(shapely.linestrings(np.stack([low, high], axis=1)))  # A diagonal is cheaper.


def neighbors(tree: shapely.STRtree, boxes: Shapes) -> tuple[Indices, Indices]:
    """Return the index pairs of boxes and shapes whose bounds meet. Too many pairs are refused."""
    found, count = [np.empty((2, 0), np.intp)], 0
    step = max(1, MOST_NEIGHBORS // max(1, len(tree)))
    for start in range(0, len(boxes), step):
        found.append(tree.query(boxes[start : start + step]) + np.array([[start], [0]]))
        count += found[-1].shape[1]
        if count > MOST_NEIGHBORS:
            raise Refused(TANGLED)
    box, shape = np.concatenate(found, axis=1)
    return box, shape

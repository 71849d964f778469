"""Operations on lines and zone outlines: merging, cutting gaps, clipping and placing labels."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
import shapely

from petard.geometry.area import Line, Outline, Point
from petard.geometry.arrays import Segments, as_lines, linestrings, polygons
from petard.geometry.lines import cut, length, rounded, straightened


def merged(lines: Collection[Line]) -> list[Line]:
    """Return lines joined end to end, so that no one can see where a secret door ends.

    >>> merged([((10, 0), (4, 0)), ((0, 0), (4, 0))])
    [((0.0, 0.0), (10.0, 0.0))]
    """
    if not lines:
        return []
    joined = shapely.line_merge(shapely.multilinestrings(linestrings(lines)))
    return sorted(map(straightened, as_lines(joined)))


class Runs:
    """Lines that are merged once, and from which gaps can then be cut quickly."""

    def __init__(self, lines: Collection[Line], slack: float) -> None:
        self.whole, self._slack = merged(lines), slack
        self._tree = shapely.STRtree(linestrings(self.whole))
        self._left: dict[tuple[int, tuple[Line, ...]], list[Line]] = {}

    def without(self, gaps: Sequence[Line]) -> list[Line]:
        """Return the merged lines with gaps cut out. Results for unchanged gaps are reused."""
        if not gaps:
            return self.whole
        near: dict[int, tuple[Line, ...]] = defaultdict(tuple)
        for gap, run in self._tree.query(linestrings(gaps), "dwithin", self._slack).T.tolist():
            near[run] += (gaps[gap],)
        known = self._left
        self._left = left = {
            key: known[key] if key in known else without(self.whole[key[0]], key[1], self._slack)
            for key in near.items()
        }
        return [
            line
            for run, whole in enumerate(self.whole)
            for line in (left[run, near[run]] if run in near else [whole])
        ]


def without(line: Line, gaps: Collection[Line], slack: float) -> list[Line]:
    """Return a line's parts outside the gaps that run along it. Crossing gaps are ignored.

    >>> without(((0, 0), (10, 0)), [((2, 0.1), (5, 0.1)), ((8, -5), (8, 5))], 0.3)
    [((0, 0), (2.0, 0.0)), ((5.0, 0.0), (10, 0))]
    """
    own, other = Segments.of([line]), Segments.of(gaps)
    step = (own.b - own.a)[:, None]
    feet = abs(step)
    # Each gap's ends in each segment's own coordinates: feet along it, and feet to its side.
    a, b = ((ends - own.a[:, None]) * feet / step for ends in (other.a, other.b))
    start, end = np.minimum(a.real, b.real).clip(0), np.maximum(a.real, b.real).clip(None, feet)
    with np.errstate(divide="ignore", invalid="ignore"):
        slope = (b - a).imag / (b - a).real
        aside = np.maximum(*(abs(a.imag + slope * (x - a.real)) for x in (start, end)))
    along = (end > start) & (aside <= slack) & ((abs(slope) < 0.5) | (feet <= slack))
    walked = feet.cumsum()[:, None] - feet
    stops: list[float] = []
    for low, high in sorted(zip((walked + start)[along], (walked + end)[along], strict=True)):
        if stops and low <= stops[-1] + slack:
            stops[-1] = max(stops[-1], float(high))
        else:
            stops += float(low), float(high)
    if not stops:
        return [line]
    left = list(cut(line, stops))[::2]
    return [piece for piece in left if len(piece) > 1 and length(piece) > slack]


def nearest_point(line: Line, point: Point) -> Point:
    """Return the point on a line that is nearest to another."""
    x, y = shapely.shortest_line(shapely.LineString(line), shapely.Point(point)).coords[0]
    return x, y


def label_point(outline: Outline) -> Point:
    """Return a point well inside a zone: its centroid, or else the farthest from its walls."""
    face = shapely.make_valid(polygons([outline])[0], method="structure", keep_collapsed=False)
    if face.area < 1e-6:
        return outline[0][0]
    center = face.centroid
    [(deepest, wall)] = as_lines(shapely.maximum_inscribed_circle(face, face.area**0.5 / 50))
    depth = shapely.Point(deepest).distance(shapely.Point(wall))
    if face.contains(center) and face.boundary.distance(center) > 0.8 * depth:
        return rounded(center.x, center.y)
    return rounded(*deepest)


def clipped(outline: Outline, size: Point) -> Outline | None:
    """Return the largest part of a zone that is on a map, or None if none of it is."""
    if all(0 <= x <= size[0] and 0 <= y <= size[1] for x, y in outline[0]):
        return outline
    inside = shapely.make_valid(polygons([outline])[0]).intersection(shapely.box(0, 0, *size))
    if not inside.area:
        return None
    return tuple(as_lines(shapely.get_rings(max(shapely.get_parts(inside), key=shapely.area))))


def share_over(upper: Outline, lower: Outline) -> float:
    """Return the share of one zone's area that lies over another."""
    top, bottom = shapely.make_valid(polygons([upper, lower]))
    return float(top.intersection(bottom).area / top.area) if top.area else 0

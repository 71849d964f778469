"""Finding quickly which sections and zones are at a place."""

from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import shapely

from petard.geometry.area import Line, Outline, Point
from petard.geometry.arrays import (
    Indices,
    Numbers,
    Points,
    Segments,
    Shapes,
    linestrings,
    polygons,
    ranges,
    xy,
)
from petard.geometry.templates import CORNERS, Convex, shares

NEAR_A_ZONE = 1.0
"""A point in a sliver between zones belongs to the nearest zone within this many feet."""

Overlaps = dict[str, dict[str, tuple[float, float]]]


class Index:
    """A map's sections and zones. Damage never changes them, so one index serves until an edit."""

    def __init__(self, lines: Mapping[str, Line], outlines: Mapping[str, Outline]) -> None:
        self.lines, self.outlines = lines, outlines
        self.names, self._zones = list(lines), list(outlines)
        self._over: WeakKeyDictionary[Index, Overlaps] = WeakKeyDictionary()
        # Simulation asks about the same few points again and again.
        self.zone_at = lru_cache(1000)(self._zone_at)

    @cached_property
    def _segments(self) -> Segments:
        return Segments.of(self.lines.values())

    @cached_property
    def _bounds(self) -> tuple[Indices, Indices, Numbers]:
        """Each section's first segment, its count of them, and its left, top, right and bottom."""
        a, b, owner = self._segments
        starts = np.flatnonzero(np.diff(owner, prepend=-1))
        low = np.minimum.reduceat(np.minimum(xy(a), xy(b)), starts)
        high = np.maximum.reduceat(np.maximum(xy(a), xy(b)), starts)
        return starts, np.diff(starts, append=len(owner)), np.hstack([low, high]).T.copy()

    @cached_property
    def _wall_tree(self) -> shapely.STRtree:
        return shapely.STRtree(linestrings(self.lines.values()))

    @cached_property
    def _floors(self) -> tuple[Shapes, shapely.STRtree]:
        faces = polygons(self.outlines.values())
        shapely.prepare(faces)
        return faces, shapely.STRtree(faces)

    def _zone_at(self, point: Point) -> str | None:
        faces, tree = self._floors
        spot = shapely.Point(point)
        near = np.sort(tree.query(spot))
        holding = near[shapely.intersects(faces[near], spot)]
        if len(holding):  # Zones drawn by hand may nest, and then the inner one is meant.
            return str(self._zones[holding[shapely.area(faces[holding]).argmin()]])
        near = tree.query_nearest(spot, max_distance=NEAR_A_ZONE)
        return str(self._zones[near.min()]) if len(near) else None

    @cached_property
    def floors(self) -> Mapping[str, shapely.Polygon]:
        """Each zone's polygon, by name."""
        return dict(zip(self._zones, self._floors[0], strict=True))

    def near(self, points: Points, reach: float = 0) -> Segments:
        """Return every segment of each section whose bounds are near the box around some points."""
        # Checking every section's bounds is quick, and a command would wait for a tree of them.
        starts, counts, (left, top, right, bottom) = self._bounds
        x, y = points.real, points.imag
        found = np.flatnonzero((left <= x.max() + reach) & (right >= x.min() - reach))
        found = found[(top[found] <= y.max() + reach) & (bottom[found] >= y.min() - reach)]
        return self._segments.only(ranges(starts[found], counts[found])[1])

    def lines_near(self, one: Point, other: Point, reach: float) -> list[str]:
        """Return the sections whose bounds come near the box between two corners."""
        near = self.near(np.array([complex(*one), complex(*other)]), reach)
        return [self.names[number] for number in np.unique(near.owner)]

    def touching(self, name: str, reach: float) -> list[str]:
        """Return the other sections that come within some feet of one."""
        found = self._wall_tree.query(shapely.LineString(self.lines[name]), "dwithin", reach)
        return [self.names[number] for number in np.sort(found) if self.names[number] != name]

    def zones_in(self, one: Point, other: Point) -> list[str]:
        """Return the zones that lie wholly in the box between two corners."""
        found = self._floors[1].query(shapely.box(*one, *other), "covers")
        return [self._zones[number] for number in np.sort(found)]

    def zones_beside(self, lines: Collection[Line], reach: float) -> list[str]:
        """Return the zones that come within some feet of any of these lines."""
        found = self._floors[1].query(linestrings(lines), "dwithin", reach)[1]
        return [self._zones[number] for number in np.unique(found)]

    def over(self, lower: "Index") -> Overlaps:
        """Return, for each of these zones, the zones of a lower storey that lie under it.

        Each comes with the overlap as a share of the upper zone, and as a share of the lower.
        """
        if lower not in self._over:
            tops, bottoms = (shapely.make_valid(each._floors[0]) for each in (self, lower))
            pairs = lower._floors[1].query(tops)
            ups, downs = pairs[:, np.lexsort(pairs[::-1])]
            shared = shapely.area(shapely.intersection(tops[ups], bottoms[downs]))
            top_areas, bottom_areas = shapely.area(tops), shapely.area(bottoms)
            found: Overlaps = {}
            for up, down, feet in zip(ups, downs, shared, strict=True):
                if feet > top_areas[up] / 1000:
                    both = float(feet / top_areas[up]), float(feet / bottom_areas[down])
                    found.setdefault(self._zones[up], {})[lower._zones[down]] = both
            self._over[lower] = found
        return self._over[lower]

    def within(self, one: Point, other: Point) -> list[str]:
        """Return the sections with more than half their length in the box between two corners."""
        (left, right), (top, bottom) = map(sorted, zip(one, other, strict=True))
        corners = np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom])
        box = Convex(corners + CORNERS / 50)
        inside = shares(box, self.near(box.points))
        return [self.names[number] for number, share in inside.items() if share > 0.5]


_recent: tuple[Index, ...] = ()


def index(lines: Mapping[str, Line], outlines: Mapping[str, Outline]) -> Index:
    """Return the index of these two mappings, cached by identity. They must not change later."""
    global _recent
    for known in _recent:
        if known.lines is lines and known.outlines is outlines:
            return known
    fresh = Index(lines, outlines)
    _recent = (fresh, *_recent[:31])
    return fresh

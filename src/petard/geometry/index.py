"""Finding what is at a place, in a time that does not grow with the map."""

from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import shapely

from petard.geometry.area import Line, Outline, Point
from petard.geometry.arrays import Points, Segments, Shapes, linestrings, polygons, ranges
from petard.geometry.templates import CORNERS, Convex, shares

NEAR_A_ZONE = 1.0
"""Feet. A point in a sliver between zones belongs to the nearest."""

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
    def _walls(self) -> tuple[Segments, shapely.STRtree]:
        return Segments.of(self.lines.values()), shapely.STRtree(linestrings(self.lines.values()))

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
        return dict(zip(self._zones, self._floors[0], strict=True))

    def near(self, points: Points, reach: float = 0) -> Segments:
        """All the segments of each section whose bounds come near the box around some points."""
        segments, tree = self._walls
        x, y = points.real, points.imag
        box = shapely.box(x.min() - reach, y.min() - reach, x.max() + reach, y.max() + reach)
        owners = np.sort(tree.query(box))
        starts = segments.owner.searchsorted(owners)
        counts = segments.owner.searchsorted(owners, "right") - starts
        return segments.only(ranges(starts, counts)[1])

    def lines_near(self, one: Point, other: Point, reach: float) -> list[str]:
        """The sections that come near the box between two corners."""
        near = self.near(np.array([complex(*one), complex(*other)]), reach)
        return [self.names[number] for number in np.unique(near.owner)]

    def touching(self, name: str, reach: float) -> list[str]:
        """Return the other sections that come within some feet of one."""
        segments, tree = self._walls
        found = tree.query(shapely.LineString(self.lines[name]), "dwithin", reach)
        return [
            self.names[n]
            for n in sorted(set(segments.owner[found].tolist()))
            if self.names[n] != name
        ]

    def zones_in(self, one: Point, other: Point) -> list[str]:
        """The zones that lie wholly in the box between two corners."""
        found = self._floors[1].query(shapely.box(*one, *other), "covers")
        return [self._zones[number] for number in np.sort(found)]

    def zones_beside(self, lines: Collection[Line], reach: float) -> list[str]:
        found = self._floors[1].query(linestrings(lines), "dwithin", reach)[1]
        return [self._zones[number] for number in np.unique(found)]

    def over(self, lower: "Index") -> Overlaps:
        """Return the zones of another storey that lie under each of these.

        Each comes with the share of the upper zone that is over it, and its own share under that.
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
        """The sections with more than half their length in the box between two corners."""
        (left, right), (top, bottom) = map(sorted, zip(one, other, strict=True))
        corners = np.array([left, right, right, left]) + 1j * np.array([top, top, bottom, bottom])
        box = Convex(corners + CORNERS / 50)
        inside = shares(box, self.near(box.points))
        return [self.names[number] for number, share in inside.items() if share > 0.5]


_recent: tuple[Index, ...] = ()


def index(lines: Mapping[str, Line], outlines: Mapping[str, Outline]) -> Index:
    """The index of these very objects, built once. They must not be changed afterwards."""
    global _recent
    for known in _recent:
        if known.lines is lines and known.outlines is outlines:
            return known
    fresh = Index(lines, outlines)
    _recent = (fresh, *_recent[:31])
    return fresh

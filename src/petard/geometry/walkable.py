"""Works out where a creature can walk, given some floors and walls."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
import shapely

from petard.geometry.area import Line, Outline, Point
from petard.geometry.arrays import Segments, as_lines, linestrings, polygons, xy
from petard.geometry.floor_plan import NARROWEST_WAY
from petard.geometry.index import NEAR_A_ZONE
from petard.geometry.paths import Paths, sealed
from petard.geometry.templates import Circle

DETOURS = (0.1, 4, 24)
"""The squares by which a walk may exceed the straight line. Short searches are tried first."""
ELBOW_ROOM = 0.25
"""The feet that a creature must keep from a wall, so that it is clearly on one side."""


_recent: tuple[tuple[object, "WalkableArea"], ...] = ()


def walkable_area(
    floors: list[Outline], pits: list[Outline], walls: list[Line], openings: list[Line], grid: float
) -> "WalkableArea":
    """Return a `WalkableArea`. The last few are cached, since many moves share one map."""
    global _recent
    plan = floors, pits, walls, openings, grid
    found = next((each for known, each in _recent if known == plan), None)
    if found is None:
        _recent = ((plan, found := WalkableArea(*plan)), *_recent[:3])
    return found


class WalkableArea:
    """Floors without their pits, the walls that stop a walker, and the openings that do not."""

    def __init__(
        self,
        floors: Collection[Outline],
        pits: Collection[Outline],
        walls: Collection[Line],
        openings: Collection[Line],
        grid: float,
    ) -> None:
        self.grid = grid
        # Neighboring floors may have a sliver between them.
        ground = shapely.union_all(_grown(floors, NEAR_A_ZONE / 2))
        self._pits = shapely.union_all(_grown(pits, 0))
        self._ground = shapely.difference(ground, self._pits)
        self._walls, self._openings = Segments.of(walls), Segments.of(openings)
        self._tree = shapely.STRtree(linestrings(walls) if walls else [])

    def holds(self, point: Point) -> bool:
        """Return whether a point is on a floor."""
        return bool(shapely.intersects_xy(self._ground, *point))

    def is_clear(self, one: Point, other: Point) -> bool:
        """Return whether no wall lies between two points, or right beside the second."""
        between = self._tree.query(shapely.LineString([one, other]), "intersects")
        beside = self._tree.query(shapely.Point(other), "dwithin", ELBOW_ROOM)
        return not (len(between) or len(beside))

    def reaches(self, start: Point, end: Point) -> bool:
        """Return whether there is a way between two points that keeps to the floors."""
        on_foot = self.holds(start) and self.holds(end) and self.is_clear(end, end)
        return on_foot and self._route(start, end, self._ground) is not None

    def way_off(self, start: Point, end: Point, past: float) -> Point | None:
        """Return the point `past` feet beyond the floors' edge, on the way to an `end` outside.

        Return None unless the path runs straight once it has left the floors.
        """
        route = self._route(start, end, self._pits) if self.holds(start) else None
        if not route or not all(map(self.holds, route[:-1])):
            return None
        *before, last = (shapely.LineString(leg) for leg in pairwise(route))
        if not all(self._ground.covers(leg) for leg in before):
            return None
        edge = shapely.line_locate_point(
            last, shapely.points(shapely.get_coordinates(last.difference(self._ground)))
        )
        spot = last.interpolate(edge.min(initial=last.length) + past)
        return spot.x, spot.y

    def _route(self, start: Point, end: Point, fenced: shapely.Geometry) -> list[Point] | None:
        """Return the points of the shortest path that crosses no wall or edge of `fenced`."""
        origin, goal = complex(*start), complex(*end)
        edges = as_lines(shapely.boundary(fenced)) if not shapely.is_empty(fenced) else []
        walls = self._walls.plus(Segments.of(edges))
        drawn = walls.plus(self._openings)
        for detour in DETOURS:
            limit = abs(goal - origin) + detour * self.grid
            near, all_near = (_within(each, origin, goal, limit) for each in (walls, drawn))
            if len(near.a):
                near = sealed(near, all_near, NARROWEST_WAY * self.grid)
            paths = Paths(origin, limit, Circle((origin + goal) / 2, limit / 2), near)
            feet, bends = paths.to(np.array([goal]))
            if feet[0] < np.inf:
                return [(x, y) for x, y in xy(np.array([*paths.route(bends[0]), goal])).tolist()]
        return None


def well_inside(point: Point, floor: Outline) -> Point:
    """Return the point, moved just inside a floor if it is on the very edge."""
    inner, spot = _grown([floor], -ELBOW_ROOM / 4)[0], shapely.Point(point)
    if shapely.is_empty(inner) or shapely.distance(inner, spot) > ELBOW_ROOM:
        return point
    x, y = shapely.shortest_line(inner, spot).coords[0]
    return x, y


def encloses(ring: Line, point: Point) -> bool:
    """Return whether a line is closed, and has a point inside it."""
    closed = len(ring) > 3 and ring[0] == ring[-1]
    return closed and bool(shapely.intersects_xy(shapely.Polygon(ring), *point))


def _grown(outlines: Collection[Outline], feet: float) -> list[shapely.Geometry]:
    return list(shapely.buffer(shapely.make_valid(polygons(outlines)), feet, join_style="mitre"))


def _within(lines: Segments, start: complex, end: complex, limit: float) -> Segments:
    """Return the segments that a walk of some length between two points could come near."""
    middle, way = (start + end) / 2, Segments(np.array([start]), np.array([end]), np.zeros(1, int))
    reach = np.sqrt(limit**2 - abs(end - start) ** 2) / 2
    near = lines.only(abs(lines.nearest(middle) - middle) <= limit / 2 + reach)
    return near.only(shapely.dwithin(near.shapes(), way.shapes()[0], 2 * reach))

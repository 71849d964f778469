"""Shortest paths from one point among walls, and the ground that they reach.

A shortest path bends only at convex corners, so those are the nodes of a visibility graph. Walls
have no thickness, so each node is moved slightly off its corner to put it on one side.
"""

from math import pi, tau
from typing import NamedTuple

import numpy as np
import shapely

from petard.geometry.arrays import Flags, Indices, Numbers, Points, Segments, Shapes, cross, xy
from petard.geometry.sectors import visible_rims
from petard.geometry.templates import Template, shape

CLEAR = 0.004
"""The feet between a corner and a path that goes round it."""
_SLACK = 0.1
"""A tolerance in radians, since that clearance changes angles slightly."""
_OVERLAP = 0.01
"""The radians by which the ground seen from a bend overlaps that seen from the bend before."""
_RAY_STEP = 30
_EPSILON = 1e-9
_MOST_PAIRS = 200_000


class _Corners(NamedTuple):
    at: Points
    inward: Points
    """The unit vector that bisects the angle between the corner's walls."""
    half: Numbers
    """Half of that angle. It is 0 at the loose end of a wall."""


class Paths:
    """The shortest paths that stay inside a template, and are no longer than a limit."""

    def __init__(self, origin: complex, limit: float, template: Template, walls: Segments) -> None:
        self.origin, self.limit, self.template = origin, limit, template
        self._walls = walls = _noded(walls)
        self._tree = shapely.STRtree(walls.shapes())
        corners = _corners(walls)
        inside = template.depths(corners.at) >= 0
        self._at = np.append(origin, corners.at[inside])
        self._inward = np.append(0, corners.inward[inside])
        self._half = np.append(0, corners.half[inside])
        self._feet = np.append(0, np.full(inside.sum(), np.inf))
        self._before = np.zeros(len(self._at), np.intp)
        changed = np.zeros(1, np.intp)
        while len(changed):
            feet, before = self._last_legs(changed, self._at, self._feet, to_corners=True)
            changed = np.flatnonzero(feet < self._feet)
            self._feet[changed], self._before[changed] = feet[changed], before[changed]
        self._reached = np.flatnonzero(self._feet < limit)

    def to(self, points: Points, within: Numbers | None = None) -> tuple[Numbers, Indices]:
        """Return each point's path length, infinite if out of reach, and its path's last bend.

        To save time, a path counts only if it is shorter than the point's entry in `within`.
        """
        within = np.full(len(points), np.inf) if within is None else within
        feet, bends = self._last_legs(self._reached, points, within)
        return np.where(feet < within, feet, np.inf), bends

    def route(self, bend: int) -> list[complex]:
        """Return the points of the path to a bend, from the origin on."""
        bends = [bend]
        while bends[-1]:
            bends.append(int(self._before[bends[-1]]))
        return list(self._at[bends[::-1]].tolist())

    def ground(self) -> shapely.Polygon:
        """Return the reachable ground: what is visible from the origin and from each bend."""
        bends = self._reached[self._feet[self._reached].argsort(kind="stable")]
        place = np.zeros(len(self._at), np.intp)
        place[bends] = np.arange(len(bends))
        corners = _Corners(self._at[bends], self._inward[bends], self._half[bends])
        first, sweep, chain, order = _shadows(corners, place[self._before[bends]])
        left = self.limit - self._feet[bends]
        rim, sector = visible_rims(corners.at, left, first, sweep, self._walls, self._tree)
        fans = _fans(rim, sector, corners.at, chain, order)
        fans = shapely.simplify(fans, CLEAR / 40, preserve_topology=False)
        invalid = ~shapely.is_valid(fans)
        fans[invalid] = shapely.make_valid(fans[invalid], method="structure")
        whole = shapely.union_all(fans)
        within = shapely.intersection(whole, shape(self.template))
        parts = shapely.get_parts(within)
        parts = parts[shapely.area(parts) > 0]
        return parts[shapely.area(parts).argmax()] if len(parts) else shapely.Polygon()

    def _last_legs(
        self, bends: Indices, ends: Points, best: Numbers, to_corners: bool = False
    ) -> tuple[Numbers, Indices]:
        """Return each end's distance via the best of some bends, or `best`, and that bend."""
        best, last = best.copy(), np.zeros(len(ends), np.intp)
        for some in np.array_split(bends, 1 + len(bends) * len(ends) // _MOST_PAIRS):
            feet = self._feet[some, None] + abs(ends - self._at[some, None])
            row, end = np.nonzero((feet <= self.limit) & (feet < best - _EPSILON))
            bend, feet = some[row], feet[row, end]
            legs = ends[end] - self._at[bend]
            tangent = self._is_tangent(bend, legs)
            taut = np.flatnonzero(tangent & self._is_tangent(end, legs) if to_corners else tangent)
            clear = taut[self._clear_share(self._at[bend[taut]], ends[end[taut]]) == 1]
            clear = clear[np.argsort(feet[clear], kind="stable")]
            shortest = clear[np.unique(end[clear], return_index=True)[1]]
            best[end[shortest]], last[end[shortest]] = feet[shortest], bend[shortest]
        return best, last

    def _is_tangent(self, bends: Indices, legs: Points) -> Flags:
        """Return whether each leg is tangent to its corner, as in any shortest path."""
        angle = abs(np.angle(legs * self._inward[bends].conj()))
        slack = _SLACK + 4 * CLEAR / abs(legs).clip(_EPSILON)
        return np.asarray(np.minimum(angle, pi - angle) >= self._half[bends] - slack)

    def _clear_share(self, starts: Points, ends: Points) -> Numbers:
        """Return the share of each straight line that comes before the first wall on it."""
        rays, shares = Segments(starts, ends, np.arange(len(starts))), np.ones(len(starts))
        near = 0.0
        # Most long lines are stopped early, so they are followed a stretch at a time.
        while len(rays.a):
            feet = abs(rays.b - rays.a).clip(_EPSILON)
            far = ((near + _RAY_STEP) / feet).clip(0, 1)
            line, wall = self._tree.query(
                rays._replace(a=rays.at(near / feet), b=rays.at(far)).shapes()
            )
            ray, side = (rays.b - rays.a)[line], (self._walls.b - self._walls.a)[wall]
            apart = self._walls.a[wall] - rays.a[line]
            with np.errstate(divide="ignore", invalid="ignore"):
                turn = cross(ray, side)
                out, along = cross(apart, side) / turn, cross(apart, ray) / turn
            met = (abs(out - 0.5) < 0.5 - _EPSILON) & (abs(along - 0.5) <= 0.5 + _EPSILON)
            np.minimum.at(shares, rays.owner[line[met]], out[met])
            rays, near = rays.only(shares[rays.owner] > far), near + _RAY_STEP
        return shares


def _shadows(bends: _Corners, before: Indices) -> tuple[Numbers, Numbers, Indices, Indices]:
    """Return the first angle and the sweep of each bend's shadow, its chain, and its order there.

    A bend adds to the ground only the shadow that its corner casts. The shadows of the corners
    round a column lie edge to edge, and one polygon for such a chain is far quicker to merge.
    The bends are in order of distance, starting with the origin.
    """
    heading = np.append(1, bends.at[1:] - bends.at[before[1:]])
    turn = np.angle(bends.inward * heading.conj())
    side, shadow = np.where(turn > 0, 1, -1), (abs(turn) - bends.half).clip(0)
    onward = side * np.angle(heading * heading[before].conj())
    along_a_wall = abs(onward - shadow[before]) * abs(heading) < 2 * CLEAR
    linked = np.flatnonzero(along_a_wall & (side == side[before]) & (onward > 0) & (before > 0))
    linked = np.sort(linked[np.unique(before[linked], return_index=True)[1]])
    chain = np.arange(len(before))
    for bend in linked.tolist():
        chain[bend] = chain[before[bend]]
    start, end = np.full(len(before), -_OVERLAP), shadow + _SLACK
    start[linked], end[before[linked]] = 0, onward[linked]
    first, sweep = np.angle(heading) + np.where(side > 0, start, -end), end - start
    first[0], sweep[0] = 0, tau
    return first, sweep, chain, side * np.arange(len(before))


def _fans(rim: Points, sector: Indices, centers: Points, chain: Indices, place: Indices) -> Shapes:
    """Return a polygon for each chain of sectors: out along their rims, and back by their centers.

    `place` orders the sectors of a chain. The first sector is a whole circle, and needs no center.
    """
    ring = np.unique(np.append(chain[sector], chain[1:]), return_inverse=True)[1]
    order = np.lexsort((np.append(place[sector], 2 * len(place) - place[1:]), ring))
    rings = shapely.linearrings(xy(np.append(rim, centers[1:])[order]), indices=ring[order])
    return np.asarray(shapely.polygons(rings))


def sealed(walls: Segments, drawn: Segments, gap: float) -> Segments:
    """Return the walls, with a short segment across each `gap` between a loose end and a wall.

    `drawn` holds every line nearby, so that the jamb of an open door does not count as loose.
    """
    ends, counts = np.unique(np.append(drawn.a, drawn.b), return_counts=True)
    loose = np.intersect1d(ends[counts == 1], np.append(walls.a, walls.b))
    tip, wall = shapely.STRtree(walls.shapes()).query(shapely.points(xy(loose)), "dwithin", gap)
    start, near = loose[tip], walls.only(wall)
    way = near.nearest(start) - start
    apart = (start != near.a) & (start != near.b) & (way != 0)
    start, way = start[apart], way[apart]
    end = start + way * (1 + CLEAR / 4 / abs(way))
    return walls.plus(Segments(start, end, near.owner[apart]))


def _noded(walls: Segments) -> Segments:
    """Return the walls cut wherever they cross."""
    if not len(walls.a):
        return walls
    return Segments.of_shapes(
        shapely.get_parts(shapely.union_all(shapely.multilinestrings(walls.shapes())))
    )


def _corners(walls: Segments) -> _Corners:
    """Return the convex corners, where the walls leave an angle of over 180 degrees free."""
    points, point = np.unique(np.append(walls.a, walls.b), return_inverse=True)
    angle = np.angle(np.append(walls.b - walls.a, walls.a - walls.b))
    order = np.lexsort((angle, point))
    point, angle = point[order], angle[order]
    is_last = point != np.append(point[1:], -1)
    free = np.where(is_last, angle[point.searchsorted(point)] + tau, np.roll(angle, -1)) - angle
    wide = free > pi + _EPSILON
    outward = np.exp(1j * (angle + free / 2)[wide])
    return _Corners(points[point[wide]] + CLEAR * outward, -outward, pi - free[wide] / 2)

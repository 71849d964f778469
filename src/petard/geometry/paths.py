"""Shortest paths from one point among walls, and the ground that they reach.

A shortest path bends only at corners that stick out, so those are the nodes of a graph. Each
stands a hair clear of its walls, which have no thickness, so that it is on one side of them.
"""

from math import pi, tau
from typing import NamedTuple

import numpy as np
import shapely

from petard.geometry.arrays import Flags, Indices, Numbers, Points, Segments, cross, ranges, xy
from petard.geometry.templates import Template, shape

CLEAR = 0.004
"""Feet between a corner and a path that goes round it."""
_SLACK = 0.1
"""Radians allowed for the angles that this clearance puts out of true."""
_ARC = tau / 72
_STRETCH = 30
_TOUCH = 1e-9
_MOST_PAIRS = 200_000


class _Corners(NamedTuple):
    at: Points
    inward: Points
    """One foot long, into the middle of the angle that its walls fill."""
    half: Numbers
    """Half of that angle, which is nothing at the loose end of a wall."""


class Paths:
    """The shortest paths that stay inside a template, and are no longer than a limit."""

    def __init__(self, origin: complex, limit: float, template: Template, walls: Segments) -> None:
        self.limit, self.template = limit, template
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

    def to(self, points: Points) -> tuple[Numbers, Indices]:
        """Return the feet to each point, infinite if out of reach, and its path's last bend."""
        return self._last_legs(self._reached, points, np.full(len(points), np.inf))

    def route(self, bend: int) -> list[complex]:
        """Return the points of the path to a bend, from the origin on."""
        bends = [bend]
        while bends[-1]:
            bends.append(int(self._before[bends[-1]]))
        return list(self._at[bends[::-1]].tolist())

    def ground(self) -> shapely.Polygon:
        """Return all that is in reach: what the origin sees, and what each bend adds to that."""
        bends = self._reached
        at, left = self._at[bends], self.limit - self._feet[bends]
        # A bend adds only the shadow that its corner casts.
        heading = np.append(1, at[1:] - self._at[self._before[bends[1:]]])
        turn = np.angle(self._inward[bends] * heading.conj())
        sweep = (abs(turn) - self._half[bends]).clip(0) + 2 * _SLACK
        first = np.angle(heading) + np.where(turn > 0, -_SLACK, _SLACK - sweep)
        first[0], sweep[0] = 0, tau
        fan, angle = self._rays(at, left, first, sweep)
        rays = left[fan] * np.exp(1j * (first[fan] + angle))
        rim = at[fan] + rays * self._clear(at[fan], at[fan] + rays)
        starts = fan.searchsorted(np.arange(1, len(bends)))
        rings = shapely.linearrings(
            xy(np.insert(rim, starts, at[1:])), indices=np.insert(fan, starts, fan[starts])
        )
        fans = shapely.simplify(shapely.polygons(rings), CLEAR / 40, preserve_topology=False)
        whole = shapely.union_all(shapely.make_valid(fans, method="structure"))
        within = shapely.intersection(whole, shape(self.template))
        parts = shapely.get_parts(within)
        parts = parts[shapely.area(parts) > 0]
        return parts[shapely.area(parts).argmax()] if len(parts) else shapely.Polygon()

    def _rays(
        self, at: Points, left: Numbers, first: Numbers, sweep: Numbers
    ) -> tuple[Indices, Numbers]:
        """Return each fan's rays in order: round its arc, and past each end of a wall in it."""
        steps = np.ceil(sweep / _ARC - _TOUCH).astype(np.intp)
        on_arc, step = ranges(np.zeros_like(steps), steps + 1)
        fan, wall = self._tree.query(shapely.points(xy(at)), "dwithin", left)
        walls = self._walls.only(wall)
        local = (at[fan] - walls.a) / (walls.b - walls.a)
        half = np.sqrt(((left[fan] / abs(walls.b - walls.a)) ** 2 - local.imag**2).clip(0))
        ends = np.concatenate([walls.at((local.real + way * half).clip(0, 1)) for way in (-1, 1)])
        fan = np.tile(fan, 2)
        angle = (np.angle(ends - at[fan]) - first[fan]) % tau
        fan, angle = np.tile(fan, 2), np.concatenate([angle - 1e-6, angle + 1e-6])
        within = (angle > 0) & (angle < sweep[fan])
        # Walls share their ends, and one number for a fan and an angle sorts out the repeats.
        rays = np.unique(
            np.append(8 * on_arc + step * (sweep / steps)[on_arc], (8 * fan + angle)[within])
        )
        return (rays // 8).astype(np.intp), rays % 8

    def _last_legs(
        self, bends: Indices, ends: Points, best: Numbers, to_corners: bool = False
    ) -> tuple[Numbers, Indices]:
        """Return the feet to each end by way of some bends, where that beats `best`, and which."""
        best, last = best.copy(), np.zeros(len(ends), np.intp)
        for some in np.array_split(bends, 1 + len(bends) * len(ends) // _MOST_PAIRS):
            feet = self._feet[some, None] + abs(ends - self._at[some, None])
            row, end = np.nonzero((feet <= self.limit) & (feet < best - _TOUCH))
            bend, feet = some[row], feet[row, end]
            legs = ends[end] - self._at[bend]
            grazes = self._grazes(bend, legs)
            taut = np.flatnonzero(grazes & self._grazes(end, legs) if to_corners else grazes)
            clear = taut[self._clear(self._at[bend[taut]], ends[end[taut]]) == 1]
            clear = clear[np.argsort(feet[clear], kind="stable")]
            shortest = clear[np.unique(end[clear], return_index=True)[1]]
            best[end[shortest]], last[end[shortest]] = feet[shortest], bend[shortest]
        return best, last

    def _grazes(self, bends: Indices, legs: Points) -> Flags:
        """Return whether each leg only touches its corner, as the legs of a taut path do."""
        angle = abs(np.angle(legs * self._inward[bends].conj()))
        slack = _SLACK + 4 * CLEAR / abs(legs).clip(_TOUCH)
        return np.asarray(np.minimum(angle, pi - angle) >= self._half[bends] - slack)

    def _clear(self, starts: Points, ends: Points) -> Numbers:
        """Return the share of each straight line that comes before the first wall on it."""
        rays, shares = Segments(starts, ends, np.arange(len(starts))), np.ones(len(starts))
        near = 0.0
        # Most long lines are stopped early, so they are followed a stretch at a time.
        while len(rays.a):
            feet = abs(rays.b - rays.a).clip(_TOUCH)
            far = ((near + _STRETCH) / feet).clip(0, 1)
            line, wall = self._tree.query(
                rays._replace(a=rays.at(near / feet), b=rays.at(far)).shapes()
            )
            ray, side = (rays.b - rays.a)[line], (self._walls.b - self._walls.a)[wall]
            apart = self._walls.a[wall] - rays.a[line]
            with np.errstate(divide="ignore", invalid="ignore"):
                turn = cross(ray, side)
                out, along = cross(apart, side) / turn, cross(apart, ray) / turn
            met = (abs(out - 0.5) < 0.5 - _TOUCH) & (abs(along - 0.5) <= 0.5 + _TOUCH)
            np.minimum.at(shares, rays.owner[line[met]], out[met])
            rays, near = rays.only(shares[rays.owner] > far), near + _STRETCH
        return shares


def sealed(walls: Segments, drawn: Segments, gap: float) -> Segments:
    """Return the walls with a plug wherever a loose end stops within a gap of one of them.

    `drawn` is every line there, so the jamb of an open door is not a loose end.
    """
    ends, counts = np.unique(np.append(drawn.a, drawn.b), return_counts=True)
    loose = np.intersect1d(ends[counts == 1], np.append(walls.a, walls.b))
    end, wall = shapely.STRtree(walls.shapes()).query(shapely.points(xy(loose)), "dwithin", gap)
    start, near = loose[end], walls.only(wall)
    way = near.nearest(start) - start
    apart = (start != near.a) & (start != near.b) & (way != 0)
    start, way = start[apart], way[apart]
    return Segments(
        np.append(walls.a, start),
        np.append(walls.b, start + way * (1 + CLEAR / 4 / abs(way))),
        np.append(walls.owner, near.owner[apart]),
    )


def _noded(walls: Segments) -> Segments:
    """Return the walls cut wherever they cross."""
    if not len(walls.a):
        return walls
    lines = shapely.get_parts(shapely.union_all(shapely.multilinestrings(walls.shapes())))
    numbers, line = shapely.get_coordinates(lines, return_index=True)
    points, joined = numbers.view(np.complex128).ravel(), line[:-1] == line[1:]
    return Segments(points[:-1][joined], points[1:][joined], line[1:][joined])


def _corners(walls: Segments) -> _Corners:
    """Return the points at which the walls leave more than half a turn free."""
    points, point = np.unique(np.append(walls.a, walls.b), return_inverse=True)
    angle = np.angle(np.append(walls.b - walls.a, walls.a - walls.b))
    order = np.lexsort((angle, point))
    point, angle = point[order], angle[order]
    is_last = point != np.append(point[1:], -1)
    free = np.where(is_last, angle[point.searchsorted(point)] + tau, np.roll(angle, -1)) - angle
    wide = free > pi + _TOUCH
    outward = np.exp(1j * (angle + free / 2)[wide])
    return _Corners(points[point[wide]] + CLEAR * outward, -outward, pi - free[wide] / 2)

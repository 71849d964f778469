"""Ray casting: finds the walls that cross straight lines from one point."""

from math import tau

import numpy as np

from petard.geometry.arrays import Indices, Numbers, Points, Segments, cross, ranges

END_TOLERANCE = 1e-3
"""A wall within this many feet of either end of a ray does not count as crossing it."""


def crossings(origin: complex, ends: Points, walls: Segments) -> tuple[Indices, Indices, Numbers]:
    """Return the ray, the line and the distance of each crossing, sorted by ray and distance.

    A ray through the joint of two sections crosses just one, and none slips between them.
    """
    rays, a, b = ends - origin, walls.a - origin, walls.b - origin
    # Test each wall only against the rays within the angle that it spans.
    bearings = np.angle(rays)
    order = np.argsort(bearings)
    bearings = np.concatenate([bearings[order] + turn for turn in (-tau, 0, tau)])
    start, sweep = np.angle(a), np.angle(b * a.conj())
    first = bearings.searchsorted(start + sweep.clip(None, 0) - 1e-9)
    last = bearings.searchsorted(start + sweep.clip(0) + 1e-9)
    wall, place = ranges(first, last - first)
    ray = np.tile(order, 3)[place]

    straddles = (cross(rays[ray], a[wall]) > 0) != (cross(rays[ray], b[wall]) > 0)
    ray, wall = ray[straddles], wall[straddles]
    step, reach = (b - a)[wall], abs(rays[ray])
    with np.errstate(divide="ignore", invalid="ignore"):
        feet = cross(a[wall], step) / cross(rays[ray], step) * reach
    between = np.flatnonzero((feet > END_TOLERANCE) & (feet < reach - END_TOLERANCE))
    between = between[np.lexsort((feet[between], ray[between]))]
    return ray[between], walls.owner[wall[between]], feet[between]


def crossed(origin: complex, ends: Points, walls: Segments) -> list[list[int]]:
    """Return, for each end, the lines between the origin and that end, nearest first."""
    rays, owners, _ = crossings(origin, ends, walls)
    bounds = rays.searchsorted(np.arange(len(ends) + 1)).tolist()
    lines = owners.tolist()
    return [list(dict.fromkeys(lines[bounds[n] : bounds[n + 1]])) for n in range(len(ends))]


def short_of_walls(origin: complex, ends: Points, walls: Segments) -> Points:
    """Return the ends, each pulled back to just before the first wall on the way to it."""
    rays, _, feet = crossings(origin, ends, walls)
    stopped, first = np.unique(rays, return_index=True)
    way = ends[stopped] - origin
    reached = ends.copy()
    reached[stopped] = origin + way / abs(way) * (feet[first] - 0.05).clip(0)
    return reached

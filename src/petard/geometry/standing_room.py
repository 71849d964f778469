"""Finds free places for creatures to stand."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import shapely

from petard.geometry.area import Point
from petard.geometry.arrays import polygons, xy
from petard.geometry.index import Index
from petard.geometry.lattice import Lattice
from petard.geometry.lines import rounded


def free_places(
    index: Index,
    start: Point,
    size: float,
    count: int,
    taken: Sequence[Point],
    lattice: Lattice,
    clearance: float = 0,
) -> list[Point]:
    """Return `count` places near `start`, nearest first, in its zone and clear of walls.

    They keep `clearance` feet from `start`. When the zone is full, places are repeated.
    """
    reach = ceil((count + len(taken)) ** 0.5 + min(clearance / size, 200)) + 4
    steps = np.arange(-reach, reach + 1)
    across, down = lattice.steps(size)
    offsets = (across * steps + down * steps[:, None]).ravel()
    offsets = offsets[np.maximum(abs(offsets.real), abs(offsets.imag)) >= clearance]
    places = complex(*start) + offsets[np.argsort(abs(offsets), kind="stable")]
    if zone := index.zone_at(start):
        [floor] = polygons([index.outlines[zone]])
        shapely.prepare(floor)
        places = places[shapely.intersects_xy(floor, places.real, places.imag)]
    if not len(places):
        return [start] * count
    spots = np.asarray(shapely.points(xy(places)))
    others = np.asarray(shapely.points(np.reshape(taken, (-1, 2))))
    on_a_wall = shapely.STRtree(index.near(places, size).shapes()).query(
        spots, "dwithin", 0.3 * size
    )
    crowded = shapely.STRtree(others).query(spots, "dwithin", 0.9 * size)
    free = np.delete(places, np.concatenate([on_a_wall[0], crowded[0]]))
    chosen = np.resize(free if len(free) else places, count)
    return [rounded(x, y) for x, y in xy(chosen).tolist()]

"""Guesses from its shape alone whether a region is a room, open ground or rock."""

from collections.abc import Collection, Sequence

import numpy as np
import shapely

from petard.geometry.area import Line, Point
from petard.geometry.arrays import Flags, Numbers, Shapes, coordinates
from petard.geometry.lines import DIGITS, GAP, Ground, Stroke, map_edge, middle

OPEN_SHARE = 1 / 3 - 1e-3
"""A region with this much of its outline on the map's edge lies outside the walls."""
NARROWEST = 0.55
"""In squares. A region nowhere wider than this is the inside of a thick wall."""
FEWEST_NOTCHES = 2
_ALL_AROUND = np.arange(20) / 20


def grounds(
    faces: Shapes,
    sections: Collection[Stroke],
    dividers: Sequence[Line],
    walls: Shapes,
    size: Point,
    grid: float,
) -> list[Ground]:
    """Return a guess for each face. This is used for walls that the GM has drawn."""
    rings = shapely.length(shapely.get_exterior_ring(faces))
    outdoor = bare_edge(faces, walls, size) / rings >= OPEN_SHARE
    ways = [*dividers, *(section.line for section in sections if section.kind == "door")]
    spots = np.asarray(shapely.points(np.reshape(list(map(middle, ways)), (-1, 2))))
    sealed = np.ones(len(faces), np.bool_)
    sealed[shapely.STRtree(spots).query(faces, "dwithin", GAP * grid)[0]] = False
    solid = filled_in(faces, sealed, grid) | outcrops(faces, sealed, outdoor, grid)
    return list(np.select([solid, outdoor], ["solid", "outdoor"], "indoor").tolist())


def bare_edge(faces: Shapes, walls: Shapes, size: Point) -> Numbers:
    """Return how many feet of each face's outline are map edge that has no wall."""
    rim = shapely.LineString(map_edge(size))
    shapely.prepare(rim)
    # The buffer is tiny, so that a wall that curves in to meet the edge does not cover it.
    walled = shapely.buffer(walls[shapely.intersects(rim, walls)], 10**-DIGITS, cap_style="flat")
    bare = rim.difference(shapely.union_all(walled))
    touching, feet = shapely.intersects(rim, faces), np.zeros(len(faces))
    rings = shapely.get_exterior_ring(faces[touching])
    feet[touching] = shapely.length(shapely.intersection(rings, bare))
    return feet


def filled_in(faces: Shapes, sealed: Flags, grid: float) -> Flags:
    """Return whether each face is plainly a pier or the inside of a wall."""
    pier = sealed & (shapely.area(faces) <= 1.05 * grid**2)
    return pier | narrow(faces, NARROWEST * grid)


def narrow(faces: Shapes, width: float) -> Flags:
    """Return whether each face is nowhere as wide as `width`."""
    found = np.asarray(2 * shapely.area(faces) / shapely.length(faces) < width)
    found[found] = shapely.is_empty(shapely.buffer(faces[found], -width / 2, quad_segs=2))
    return found


def outcrops(faces: Shapes, sealed: Flags, outdoor: Flags, grid: float) -> Flags:
    """Return whether each face is a jagged island with no door, inside a larger indoor face.

    A square island stays a room. Mistaking rock for a room does no harm, but a room that is
    mistaken for rock can never collapse.
    """
    found, area, tree = np.zeros_like(sealed), shapely.area(faces), shapely.STRtree(faces)
    cornered = shapely.get_num_coordinates(faces) > 5
    for number in np.flatnonzero(sealed & ~outdoor & cornered):
        face = faces[number]
        if not face.interiors and _notches(face.exterior.simplify(GAP * grid)) >= FEWEST_NOTCHES:
            near = tree.query(face)
            caves = near[~outdoor[near] & (area[near] > 2 * area[number])]
            around = face.buffer(GAP * grid / 10).exterior
            shore = shapely.line_interpolate_point(around, _ALL_AROUND, normalized=True)
            shapely.prepare(faces[caves])
            found[number] = shapely.contains(faces[caves, None], shore).sum() > len(shore) / 2
    return found


def _notches(ring: shapely.LinearRing) -> int:
    """Return the number of concave corners whose angle is not a multiple of 45 degrees."""
    steps = np.diff(coordinates(ring))
    turns = np.angle(np.roll(steps, -1) * steps.conj(), deg=True)
    inward = turns[turns * turns.sum() < 0]
    return int((abs((inward + 22.5) % 45 - 22.5) > 3).sum())

"""Splits a region at its narrow places: a cave into chambers, or its mouth from the outdoors.

The floor is triangulated between points on its walls. The triangles are then merged across their
longest sides first, which leaves the shortest sides as the borders.
"""

from collections.abc import Callable
from math import hypot, sqrt

import numpy as np
import shapely

from petard.geometry.area import Line, Point
from petard.geometry.arrays import (
    Flags,
    Indices,
    Numbers,
    Points,
    Shapes,
    as_lines,
    coordinates,
    line_merged,
    xy,
)
from petard.geometry.lines import DIGITS, GAP, SQUARE, rounded

USUAL_ZONE = 60.0
"""In feet. A region over twice this long is split into zones of about this length."""
FEWEST_SQUARES = 6
"""The least length of such a zone in squares, for maps whose squares are large."""
MOST_ACROSS = 40
"""The most zones across one hall that has no narrow places."""
WIDEST_MOUTH = 4.1
"""In squares."""
SMALLEST_CAVE = 6
"""In squares."""


def zone_length(grid: float) -> float:
    """Return the length in feet of the zones that a long region is split into."""
    return max(USUAL_ZONE, FEWEST_SQUARES * grid)


def too_long(faces: Shapes, grid: float, inner: Numbers) -> Flags:
    """Return whether each face is too long to collapse as one zone, straight or winding.

    `inner` holds the feet of wall that stand inside each face without dividing it.
    """
    limit = 2 * zone_length(grid)
    left, top, right, bottom = shapely.bounds(faces).T
    found = np.hypot(right - left, bottom - top) > limit
    for number in np.flatnonzero(found):
        face = faces[number].simplify(grid, preserve_topology=False)
        # The long side of the rectangle that has the same area and the same perimeter.
        perimeter = face.length + 2 * inner[number]
        winding = perimeter / 4 + sqrt(max(0, perimeter**2 / 16 - face.area))
        found[number] = (
            abs(_bounding_rectangle(faces[number])[1]) > limit + 1e-3 or winding > 2.5 * limit
        )
    return np.asarray(found)


def _bounding_rectangle(face: shapely.Polygon) -> tuple[complex, complex, complex]:
    """Return a corner of a tight rectangle around a face, its long side and its short one."""
    upright, tilted = shapely.envelope(face), shapely.oriented_envelope(face)
    corners = coordinates(tilted if tilted.area < 0.8 * upright.area else upright)
    short, long = sorted((corners[1] - corners[0], corners[3] - corners[0]), key=abs)
    return corners[0], long, short


def straight_cuts(face: shapely.Polygon, grid: float) -> list[Line]:
    """Return evenly spaced lines that split a hall with no narrow places, if it is too long."""
    left, top, right, bottom = face.bounds
    if hypot(right - left, bottom - top) <= 2 * zone_length(grid):
        return []
    corner, long, short = _bounding_rectangle(face)
    if abs(long) <= 2 * zone_length(grid) + 1e-3:
        return []
    cuts = []
    for along, across in (long, short), (short, long):
        count = min(MOST_ACROSS, round(abs(along) / zone_length(grid)))
        for start in (corner + along * part / count for part in range(1, count)):
            cuts.append(xy(np.array([start - across / 100, start + across * 1.01])))
    inside = as_lines(shapely.intersection(shapely.linestrings(cuts), face)) if cuts else []
    return [(rounded(*line[0]), rounded(*line[-1])) for line in inside]


def _sample_points(lines: Shapes, grid: float) -> tuple[Points, Indices]:
    """Return some lines' corners and points about a square apart, and the line of each."""
    step = 1.01 * max(grid, SQUARE)
    places, line = shapely.get_coordinates(shapely.segmentize(lines, step), return_index=True)
    points = places.view(np.complex128).ravel()
    corners = coordinates(shapely.simplify(lines, 1.5 * GAP * grid, preserve_topology=False))
    walked = np.append(0, abs(np.diff(points)).cumsum()) // (0.98 * step)
    kept = np.isin(points, corners) | (np.diff(walked, prepend=-1) != 0)
    return points[kept], line[kept]


class _Cells:
    """A face's triangles, and a union-find of the cells into which they have been merged."""

    def __init__(self, face: shapely.Polygon, walls: Shapes, grid: float) -> None:
        """`walls` stand inside the face without dividing it."""
        lines = shapely.get_rings(face)
        if len(walls):
            runs = line_merged(walls)
            lines = np.append(lines, runs)
        spots, line = _sample_points(lines, grid)
        points, spot = np.unique(spots.round(DIGITS), return_inverse=True)
        mesh = shapely.delaunay_triangles(shapely.linestrings(xy(points)))
        corners = (coordinates(mesh)).reshape(-1, 4)[:, :3]
        shapely.prepare(face)
        self.corners = corners = corners[shapely.contains_xy(face, xy(corners.mean(axis=1)))]

        def key(one: Indices, other: Indices) -> Indices:
            return np.asarray(np.minimum(one, other) * len(points) + np.maximum(one, other))

        numbers = points.searchsorted(corners)
        sides = key(numbers, np.roll(numbers, 1, axis=1)).ravel()
        order = sides.argsort(kind="stable")
        shared = np.flatnonzero(sides[order[:-1]] == sides[order[1:]])
        walled = key(spot[:-1], spot[1:])[line[:-1] == line[1:]]
        shared = shared[~np.isin(sides[order[shared]], walled)]
        a, b = (points[each] for each in np.divmod(sides[order[shared]], len(points)))
        widest = np.argsort(-abs(a - b).round(DIGITS), kind="stable")
        self._ends = np.stack([a, b], axis=1)[widest]
        self.widths = abs(a - b)[widest]
        self.pairs = np.stack([order[shared], order[shared + 1]], axis=1)[widest] // 3

        x, y = corners.real, corners.imag
        self._parent = list(range(len(corners)))
        self.boxes = np.stack([x.min(1), y.min(1), x.max(1), y.max(1)], axis=1).tolist()
        u, v = (corners[:, 1:] - corners[:, :1]).T
        self.areas: list[float] = (abs((u.conj() * v).imag) / 2).tolist()
        self.breadths = [0.0] * len(corners)
        """The longest side that has been joined within each cell."""

    def join(self, wanted: Callable[[int, int, float], bool]) -> None:
        """Merge neighboring cells, widest border first, where `wanted(one, other, width)` holds."""
        parent, boxes = self._parent, self.boxes
        borders = self.borders()
        for (one, other), width in zip(
            self.pairs[borders].tolist(), self.widths[borders].tolist(), strict=True
        ):
            while one != parent[one]:
                parent[one] = one = parent[parent[one]]
            while other != parent[other]:
                parent[other] = other = parent[parent[other]]
            if one != other and wanted(one, other, width):
                parent[other] = one
                boxes[one] = self.box(one, other)
                self.areas[one] += self.areas[other]
                self.breadths[one] = max(self.breadths[one], self.breadths[other], width)

    def box(self, one: int, other: int) -> list[float]:
        (a, b, c, d), (e, f, g, h) = self.boxes[one], self.boxes[other]
        return [a if a < e else e, b if b < f else f, c if c > g else g, d if d > h else h]

    def pinched(self, one: int, other: int, width: float) -> bool:
        """Return whether a side is much narrower than both the cells that it lies between."""
        return width <= 0.65 * min(self.breadths[one], self.breadths[other])

    def cells(self) -> Indices:
        """Return the cell of each triangle."""
        cell = np.array(self._parent, np.intp)
        while (cell != cell[cell]).any():
            cell = cell[cell]
        return cell

    def borders(self) -> Indices:
        """Return the numbers of the sides that lie between two cells."""
        one, other = self.cells()[self.pairs].T
        return np.flatnonzero(one != other)

    def lines(self, sides: Indices) -> list[Line]:
        return [tuple(map(tuple, line)) for line in (xy(self._ends[sides]) + 0.0).tolist()]


def narrow_cuts(face: shapely.Polygon, walls: Shapes, grid: float) -> list[Line]:
    """Return lines across the narrow places of a long face. `walls` stand inside it."""
    if not len(walls) and face.area > 0.97 * face.convex_hull.area:
        return []
    cells, usual = _Cells(face, walls, grid), zone_length(grid)

    def length(one: int, other: int) -> float:
        left, top, right, bottom = cells.box(one, other)
        return max(right - left, bottom - top)

    def is_fragment(cell: int, other: int) -> bool:
        if length(cell, other) > 1.95 * usual >= length(other, other):
            return bool(cells.areas[cell] < usual**2 / 36)
        return cells.areas[cell] < usual**2 / 12 and length(cell, cell) < 0.7 * usual

    def fits_in_a_zone(one: int, other: int, _: float) -> bool:
        return (
            length(one, other) <= 1.25 * usual and cells.areas[one] + cells.areas[other] <= usual**2
        )

    def same_chamber(one: int, other: int, width: float) -> bool:
        open_between = width > usual / 4 and not cells.pinched(one, other, width)
        return width > 0.6 * usual or (open_between and length(one, other) <= 1.8 * usual)

    cells.join(same_chamber)
    cells.join(fits_in_a_zone)
    cells.join(lambda one, other, _: is_fragment(one, other) or is_fragment(other, one))
    return cells.lines(cells.borders())


def mouths(
    face: shapely.Polygon, walls: Shapes, rock: shapely.STRtree, size: Point, grid: float
) -> list[Line]:
    """Return the lines that close the caves of an outdoor face.

    A cave is a space with a narrow way in and `rock` all round, as is a room with thick walls.
    """
    cells = _Cells(face, walls, grid)
    widest = WIDEST_MOUTH * grid
    cells.join(lambda one, other, width: width > widest or not cells.pinched(one, other, width))

    def is_inland(cell: int) -> bool:
        left, top, right, bottom = cells.boxes[cell]
        return bool(min(left, top, size[0] - right, size[1] - bottom) > GAP * grid)

    cells.join(lambda one, other, _: is_inland(one) and is_inland(other))
    cell, borders, lines = cells.cells(), cells.borders(), []
    for cave in np.unique(cell[cells.pairs[borders]]).tolist():
        if not is_inland(cave) or cells.areas[cave] < SMALLEST_CAVE * grid**2:
            continue
        ways = borders[(cell[cells.pairs[borders]] == cave).any(axis=1)]
        corners = cells.corners[cell == cave]
        spots = np.asarray(shapely.points(xy(np.unique(corners))))
        backed = len(np.unique(rock.query(spots, "dwithin", GAP * grid)[0]))
        if cells.widths[ways].sum() <= sqrt(cells.areas[cave]) and backed > 0.8 * len(spots):
            lines += cells.lines(ways)
    return lines

"""What can be measured of each region of a map, as evidence of what it is."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import inf

import numpy as np
import shapely

from petard.geometry.area import Line, Point
from petard.geometry.arrays import (
    Flags,
    Indices,
    Numbers,
    Shapes,
    coordinates,
    from_the_edge,
    linestrings,
    ranges,
    xy,
)
from petard.geometry.ground_by_shape import bare_edge
from petard.geometry.lines import GAP, Stroke, length, middle, width
from petard.geometry.zones import Sides, containing_faces, faces_of

NARROWEST_WAY = 0.55
"""In squares. A smaller gap is a slit or a slip of the pen, and nobody walks through it."""
SMALLEST_ROOM = 3.5
"""In squares."""
CLEAR_OF_WALLS = 0.4
"""In squares. What is nearer to a wall may belong to its other side."""


class FloorPlan:
    """The faces that a map's sections and dividers enclose. Arrays have one entry for each."""

    def __init__(
        self,
        sections: Sequence[Stroke],
        rough: Flags,
        dividers: Sequence[Line],
        size: Point,
        grid: float,
    ) -> None:
        self.sections, self.size, self.grid = sections, size, grid
        self.faces, self._walls = faces_of(sections, size, grid, dividers)
        self.sides = Sides(sections, self.faces, grid, dividers)
        self.beyond = Sides([Stroke(line) for line in dividers], self.faces, grid, ()).across()
        """The faces on the two sides of each divider, or -1."""
        self._across = self.sides.across()
        self._feet = self.sides.feet()
        self._kinds = np.array([each.kind for each in sections], str)
        self._rough = rough
        self._gaps = np.array([length(line) for line in dividers])
        ends = np.array([complex(*line[-1]) for line in dividers], np.complex128)
        self._gaps[from_the_edge(ends, size) <= 0] = 0  # What runs off the map is no way in.
        self.area, self.outline = shapely.area(self.faces), shapely.length(self.faces)
        self.edge = bare_edge(self.faces, self._walls, size)
        """Feet of the map's edge that have no wall."""
        self.edge_share = self.edge / shapely.length(shapely.get_exterior_ring(self.faces))

    def _total(self, pairs: Indices, amounts: Numbers | Flags) -> Numbers:
        """Add up amounts for the faces on both sides of some lines, if those are two faces."""
        parting = pairs[:, 0] != pairs[:, 1]
        faces, weights = pairs[parting].ravel() + 1, amounts[parting].repeat(2)
        return np.asarray(np.bincount(faces, weights, len(self.faces) + 1)[1:], np.float64)

    @cached_property
    def walled(self) -> Numbers:
        """Feet of wall."""
        return self._total(self._across, self._feet * (self._kinds == "wall"))

    @cached_property
    def rough(self) -> Numbers:
        """Feet of natural wall."""
        return self._total(self._across, self._feet * (self._kinds == "wall") * self._rough)

    @cached_property
    def natural(self) -> Flags:
        return np.asarray(self.rough > 0.5 * self.walled)

    @cached_property
    def doors(self) -> Numbers:
        return self._total(self._across, self._kinds == "door")

    @cached_property
    def windows(self) -> Numbers:
        return self._total(self._across, self._kinds == "window")

    @cached_property
    def openings(self) -> Numbers:
        """Feet of dividers that can be walked through."""
        return self._total(self.beyond, self._gaps * (self._gaps > NARROWEST_WAY * self.grid))

    @cached_property
    def doorways(self) -> Numbers:
        """Feet of those dividers that lead to a face which has space for a room."""
        roomy = (np.append(self.area, 0)[self.beyond] >= SMALLEST_ROOM * self.grid**2).all(axis=1)
        return self._total(
            self.beyond, self._gaps * (self._gaps > NARROWEST_WAY * self.grid) * roomy
        )

    @cached_property
    def one_way(self) -> Numbers:
        """Feet of one-way wall."""
        return self._total(self._across, self._feet * [bool(s.blocks_from) for s in self.sections])

    @cached_property
    def neighbors(self) -> dict[int, dict[int, float]]:
        """The feet of wall that each face shares with each other."""
        found: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for (one, other), feet in zip(self._across.tolist(), self._feet.tolist(), strict=True):
            if one != other and min(one, other) >= 0:
                found[one][other] += feet
                found[other][one] += feet
        return found

    def backed_by(self, others: Flags) -> Numbers:
        """Return the feet of wall that have one of some `others` on either side."""
        return self._total(self._across, self._feet * np.append(others, False)[self._across].any(1))

    @cached_property
    def inner_feet(self) -> Numbers:
        """Feet of wall that have the face on both sides."""
        one, other = self._across.T
        feet = np.bincount(one + 1, self._feet * (one == other), len(self.faces) + 1)
        return np.asarray(feet[1:], np.float64)

    def standing_in(self, faces: Sequence[int]) -> Shapes:
        """Return the walls that have one of some faces on both sides."""
        order, firsts = self._by_first_side
        starts, ends = firsts.searchsorted(faces), firsts.searchsorted(faces, "right")
        beside = order[ranges(starts, ends - starts)[1]]
        inside = beside[np.isin(self._across[beside, 1], faces)]
        return linestrings([self.sections[number].line for number in inside.tolist()])

    @cached_property
    def _by_first_side(self) -> tuple[Indices, Indices]:
        order = self._across[:, 0].argsort(kind="stable")
        return order, self._across[order, 0]

    def holding(self, points: Sequence[Point], radii: Sequence[float] | float = 0) -> Indices:
        """Return how many of some points, or circles, lie well inside each face."""
        spots = np.array([complex(*point) for point in points], np.complex128)
        if len(spots) and len(self._walls):
            clear = np.maximum(radii, CLEAR_OF_WALLS * self.grid)
            near = self._wall_tree.query(np.asarray(shapely.points(xy(spots))), "dwithin", clear)
            spots = np.delete(spots, near[0])
        return np.bincount(containing_faces(self.faces, spots)[1], minlength=len(self.faces))

    @cached_property
    def _wall_tree(self) -> shapely.STRtree:
        return shapely.STRtree(self._walls)

    def things(self, kind: str, widest: float = inf) -> Indices:
        """Return how many supports, or free-standing objects, each face holds."""
        lines = (self.sections[n].line for n in np.flatnonzero(self._kinds == kind).tolist())
        rings = [line for line in lines if line[0] == line[-1] and width(line) <= widest]
        return self.holding(list(map(middle, rings)), [width(ring) / 2 for ring in rings])

    def turning(self, face: int) -> float:
        """Return the degrees by which a face's walls bend round it: above 0 inside a house."""
        ring = shapely.orient_polygons(self.faces[face].simplify(GAP * self.grid / 2)).exterior
        points = coordinates(ring)
        steps = np.diff(points)
        turns = np.angle(np.roll(steps, -1) * steps.conj(), deg=True)
        return float(turns[from_the_edge(points[1:], self.size) > GAP * self.grid].sum())

    def intricacy(self, faces: Flags) -> float:
        """Return how much longer some faces' walls are than a string pulled tight round them."""
        edge = shapely.box(0, 0, *self.size).exterior.buffer(GAP * self.grid)
        walls = shapely.difference(shapely.get_rings(self.faces[faces]), edge)
        runs = shapely.get_parts(shapely.line_merge(walls))
        runs = shapely.simplify(runs[~shapely.is_empty(runs)], GAP * self.grid)
        # Where walls run off the map, no string joins their ends.
        apart = shapely.distance(shapely.get_point(runs, 0), shapely.get_point(runs, -1))
        tight = np.maximum(shapely.length(shapely.convex_hull(runs)) - apart, apart).sum()
        return float(shapely.length(runs).sum() / tight) if tight else 0.0

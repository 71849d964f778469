"""Measures a map's regions, as evidence of whether each is a room, open ground or rock."""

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
    Linework,
    Numbers,
    Shapes,
    coordinates,
    distance_inside,
    ranges,
    xy,
)
from petard.geometry.ground_by_shape import bare_edge
from petard.geometry.lines import GAP, Stroke, length, middle, width
from petard.geometry.zones import Sides, containing_faces, faces_of

NARROWEST_WAY = 0.55
"""In squares. No one can walk through a narrower gap."""
SMALLEST_ROOM = 3.5
"""In squares."""
CLEAR_OF_WALLS = 0.4
"""In squares. A thing nearer than this to a wall may belong on its other side."""


class FloorPlan:
    """The faces (polygons) that sections and dividers enclose. Arrays have an entry per face."""

    def __init__(
        self,
        sections: Linework,
        rough: Flags,
        dividers: Sequence[Line],
        size: Point,
        grid: float,
    ) -> None:
        self.sections, self.size, self.grid = sections.strokes, size, grid
        self.faces, self._walls = faces_of(sections, size, grid, dividers)
        self.sides = Sides(sections, self.faces, grid, dividers)
        self.across_dividers = Sides(
            Linework([Stroke(line) for line in dividers]), self.faces, grid, ()
        ).across()
        """The faces on the two sides of each divider, or -1."""
        self._across = self.sides.across()
        self._feet = self.sides.feet()
        self._kinds, self._shapes = sections.kinds, sections.shapes
        self._rough = rough
        self._gaps = np.array([length(line) for line in dividers])
        ends = np.array([complex(*line[-1]) for line in dividers], np.complex128)
        self._gaps[distance_inside(ends, size) <= 0] = 0  # A gap at the map's edge is no entrance.
        self.area, self.outline = shapely.area(self.faces), shapely.length(self.faces)
        self.edge = bare_edge(self.faces, self._walls, size)
        """The feet of each face's outline that are map edge with no wall."""
        self.edge_share = self.edge / shapely.length(shapely.get_exterior_ring(self.faces))

    def _total(self, pairs: Indices, amounts: Numbers | Flags) -> Numbers:
        """Add each line's amount to the faces on its two sides, unless they are one face."""
        parting = pairs[:, 0] != pairs[:, 1]
        faces, weights = pairs[parting].ravel() + 1, amounts[parting].repeat(2)
        return np.asarray(np.bincount(faces, weights, len(self.faces) + 1)[1:], np.float64)

    @cached_property
    def walled(self) -> Numbers:
        """The feet of wall around each face."""
        return self._total(self._across, self._feet * (self._kinds == "wall"))

    @cached_property
    def rough(self) -> Numbers:
        """The feet of natural wall around each face."""
        return self._total(self._across, self._feet * (self._kinds == "wall") * self._rough)

    @cached_property
    def natural(self) -> Flags:
        """Whether most of each face's wall is natural."""
        return np.asarray(self.rough > 0.5 * self.walled)

    @cached_property
    def doors(self) -> Numbers:
        return self._total(self._across, self._kinds == "door")

    @cached_property
    def windows(self) -> Numbers:
        return self._total(self._across, self._kinds == "window")

    @cached_property
    def openings(self) -> Numbers:
        """The feet of each face's dividers that are wide enough to walk through."""
        return self._total(
            self.across_dividers, self._gaps * (self._gaps > NARROWEST_WAY * self.grid)
        )

    @cached_property
    def doorways(self) -> Numbers:
        """The feet of openings that have a face as large as a room on both sides."""
        roomy = (np.append(self.area, 0)[self.across_dividers] >= SMALLEST_ROOM * self.grid**2).all(
            axis=1
        )
        return self._total(
            self.across_dividers, self._gaps * (self._gaps > NARROWEST_WAY * self.grid) * roomy
        )

    @cached_property
    def one_way(self) -> Numbers:
        """The feet of one-way wall around each face."""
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

    def through(self, kind: str) -> tuple[Indices, Indices, Numbers]:
        """Return the face on each side of each door or window, the face beyond, and its width."""
        numbers = np.flatnonzero((self._kinds == kind) & (self._across[:, 0] != self._across[:, 1]))
        pairs = self._across[numbers]
        face, beyond, feet = pairs.ravel(), pairs[:, ::-1].ravel(), self._feet[numbers].repeat(2)
        return face[face >= 0], beyond[face >= 0], feet[face >= 0]

    def backed_by(self, others: Flags) -> Numbers:
        """Return the feet of each face's wall that border any of the `others`."""
        return self._total(self._across, self._feet * np.append(others, False)[self._across].any(1))

    @cached_property
    def inner_feet(self) -> Numbers:
        """The feet of wall that have the same face on both sides."""
        one, other = self._across.T
        feet = np.bincount(one + 1, self._feet * (one == other), len(self.faces) + 1)
        return np.asarray(feet[1:], np.float64)

    def standing_in(self, faces: Sequence[int]) -> Shapes:
        """Return the walls that have one of the given faces on both sides."""
        order, firsts = self._by_first_side
        starts, ends = firsts.searchsorted(faces), firsts.searchsorted(faces, "right")
        beside = order[ranges(starts, ends - starts)[1]]
        return self._shapes[beside[np.isin(self._across[beside, 1], faces)]]

    @cached_property
    def _by_first_side(self) -> tuple[Indices, Indices]:
        order = self._across[:, 0].argsort(kind="stable")
        return order, self._across[order, 0]

    def count_points(self, points: Sequence[Point], radii: Sequence[float] | float = 0) -> Indices:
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

    def count_structures(self, kind: str, widest: float = inf) -> Indices:
        """Return how many supports, or free-standing objects, each face holds."""
        lines = (self.sections[n].line for n in np.flatnonzero(self._kinds == kind).tolist())
        rings = [line for line in lines if line[0] == line[-1] and width(line) <= widest]
        return self.count_points(list(map(middle, rings)), [width(ring) / 2 for ring in rings])

    def turning(self, face: int) -> float:
        """Return the total degrees by which a face's walls turn: positive inside a house."""
        ring = shapely.orient_polygons(self.faces[face].simplify(GAP * self.grid / 2)).exterior
        points = coordinates(ring)
        steps = np.diff(points)
        turns = np.angle(np.roll(steps, -1) * steps.conj(), deg=True)
        return float(turns[distance_inside(points[1:], self.size) > GAP * self.grid].sum())

    def intricacy(self, faces: Flags) -> float:
        """Return the ratio of some faces' wall length to that of the walls' convex hulls."""
        edge = shapely.box(0, 0, *self.size).exterior.buffer(GAP * self.grid)
        walls = shapely.difference(shapely.get_rings(self.faces[faces]), edge)
        runs = shapely.get_parts(shapely.line_merge(walls))
        runs = shapely.simplify(runs[~shapely.is_empty(runs)], GAP * self.grid)
        # Where walls run off the map, the side of the hull between their ends is not counted.
        apart = shapely.distance(shapely.get_point(runs, 0), shapely.get_point(runs, -1))
        tight = np.maximum(shapely.length(shapely.convex_hull(runs)) - apart, apart).sum()
        return float(shapely.length(runs).sum() / tight) if tight else 0.0

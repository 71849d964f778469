"""Finds the regions that walls and the map's edge enclose, and the regions beside each section."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from petard.geometry.area import Line, Outline, Point
from petard.geometry.arrays import (
    TANGLED,
    Flags,
    Indices,
    Linework,
    Numbers,
    Points,
    Segments,
    Shapes,
    as_lines,
    boxes_around,
    linestrings,
    neighbors,
    polygons,
    ranges,
    xy,
)
from petard.geometry.ground_by_shape import grounds
from petard.geometry.lines import (
    DIGITS,
    GAP,
    Ground,
    Stroke,
    length,
    map_edge,
    middle,
    rounded,
    straightened,
)
from petard.parsing.refusals import Refused

SMALLEST = 0.5
"""In squares. Less floor than this is a pocket in a wall."""
MOST_TIES = 3
"""The most ties (see `_faces`) from one line's end. More would make too many crossings."""
MOST_CROWDED = 10_000
"""A map is refused if more ends than this each need over `MOST_TIES` ties."""


class Region(NamedTuple):
    outline: Outline
    ground: Ground
    """A guess from the region's shape."""


def regions(
    sections: Collection[Stroke], size: Point, grid: float, dividers: Sequence[Line] = ()
) -> list[Region]:
    """Return every region of a map, in reading order. Dividers split regions, as walls do."""
    faces, walls = faces_of(Linework(sections), size, grid, dividers)
    return list(map(Region, outlines(faces), grounds(faces, sections, dividers, walls, size, grid)))


def faces_of(
    sections: Linework, size: Point, grid: float, dividers: Sequence[Line]
) -> tuple[Shapes, Shapes]:
    """Return the regions as polygons, and the sections between them as linestrings."""
    walls, others = sections.shapes[sections.parts_zones], [*dividers, map_edge(size)]
    segments = sections.segments_of(sections.parts_zones, others)
    faces = _faces(segments, np.append(walls, linestrings(others)), GAP * grid)
    corners = shapely.bounds(faces)
    on_the_map = ((corners >= -1) & (corners <= np.tile(size, 2) + 1)).all(axis=1)
    faces = faces[_large_enough(faces, grid) & on_the_map]
    return faces[reading_order(faces)], walls


def _large_enough(faces: Shapes, grid: float) -> Flags:
    area = shapely.area(faces)
    return np.asarray(
        (area >= SMALLEST * grid**2) & (2 * area / shapely.length(faces) > GAP * grid)
    )


def reading_order(faces: Shapes) -> Indices:
    """Return the indices that sort faces from top to bottom, and then left to right."""
    corners = shapely.bounds(faces)
    return np.lexsort((corners[:, 0], corners[:, 1]))


def split(face: shapely.Polygon, walls: Shapes, cuts: Sequence[Line], grid: float) -> Shapes:
    """Return the parts of a face between some cuts, which end on its outline or on `walls`."""
    a, b, _ = Segments.of(cuts)
    overshoot = (b - a) / abs(b - a) * 0.01  # A rounded point is never quite on its line.
    across = np.asarray(
        shapely.linestrings(xy(np.stack([a - overshoot, a, b, b + overshoot], axis=1)))
    )
    shapely.prepare(face)
    lines = shapely.get_rings(face), walls[shapely.intersects(face, walls)], across
    parts = shapely.get_parts(shapely.polygonize([shapely.union_all(np.concatenate(lines))]))
    return parts[
        _large_enough(parts, grid) & shapely.contains(face, shapely.point_on_surface(parts))
    ]


def unwalled(
    zones: Sequence[Outline], lines: Sequence[Line], size: Point, gap: float
) -> list[Line]:
    """Return the stretches of some outlines that follow neither a line nor the map's edge."""
    if not zones:
        return []
    rings = shapely.union_all(linestrings([ring for outline in zones for ring in outline]))
    known = linestrings([*lines, map_edge(size)])
    shapely.prepare(rings)
    beside = shapely.buffer(known[shapely.dwithin(rings, known, gap)], 0.7 * gap, quad_segs=2)
    bare = shapely.line_merge(rings.difference(shapely.union_all(beside)))
    return [
        tuple(rounded(*point) for point in line) for line in as_lines(bare) if length(line) > gap
    ]


def outlines(faces: Shapes) -> list[Outline]:
    """Return polygons as plain values, with no point left where one section met the next."""
    rings, face = shapely.get_rings(faces, return_index=True)
    found: list[list[Line]] = [[] for _ in faces]
    tidy = shapely.transform(rings, lambda points: points.round(DIGITS) + 0.0)
    for number, ring in zip(face.tolist(), map(straightened, as_lines(tidy)), strict=True):
        if len(ring) > 3 or not found[number]:
            found[number].append(ring)
    return [(outer, *sorted(holes)) for outer, *holes in found]


def _faces(segments: Segments, lines: Shapes, gap: float) -> Shapes:
    """Return the polygons that lines enclose, after adding a short tie across each small gap."""
    last = np.append(segments.owner[1:] != segments.owner[:-1], True)
    ends = np.unique(np.concatenate([segments.a[np.roll(last, 1)], segments.b[last]]))
    end, segment = neighbors(shapely.STRtree(segments.shapes()), boxes_around(ends, ends, gap))
    near = segments.only(segment)
    reach = near.nearest(ends[end]) - ends[end]
    joined = (near.a == ends[end]) | (near.b == ends[end])
    line = end * len(lines) + near.owner
    loose = np.flatnonzero((abs(reach) > 0) & (abs(reach) <= gap + 1e-6))
    loose = loose[~np.isin(line[loose], line[joined])]
    loose = loose[np.argsort(abs(reach[loose]), kind="stable")]
    loose = loose[np.unique(line[loose], return_index=True)[1]]
    loose = loose[np.lexsort((abs(reach[loose]), end[loose]))]
    nth = np.arange(len(loose)) - end[loose].searchsorted(end[loose])
    if (nth == MOST_TIES).sum() > MOST_CROWDED:
        raise Refused(TANGLED)
    loose = loose[nth < MOST_TIES]
    start, reach = ends[end[loose]], reach[loose]
    # A tie goes slightly past its line, since a computed point is never exactly on it.
    ties = Segments(start, start + reach * (1 + 1e-6 / abs(reach)), loose)
    runs = shapely.line_merge(shapely.multilinestrings(lines))
    # Crowded ties cross at angles too fine for floats, which GEOS then retries for minutes.
    precision = 1e-7 if (nth == MOST_TIES).any() else None
    network = shapely.union_all(
        np.append(ties.shapes(), shapely.get_parts(runs)), grid_size=precision
    )
    return shapely.get_parts(shapely.polygonize([network]))


def containing_faces(faces: Shapes, points: Points) -> tuple[Indices, Indices]:
    """Return the indices of each point and face such that the point is inside the face."""
    shapely.prepare(faces)
    face, point = _in_boxes(shapely.bounds(faces if len(points) else faces[:0]), points)
    inside = shapely.contains_xy(faces[face], points.real[point], points.imag[point])
    return point[inside], face[inside]


def _in_boxes(boxes: Numbers, points: Points) -> tuple[Indices, Indices]:
    """Return the indices of each box and point such that the point is in the box.

    The points are sorted into rows, which is several times quicker than an `STRtree` of them.
    """
    left, top, right, bottom = boxes.T
    height = 1 + bottom.max(initial=0) / (1 + len(points) ** 0.5)
    keys = points.imag // height + 1j * points.real  # Complex numbers sort by their real part.
    order = keys.argsort()
    first, last = ((edge // height).astype(np.intp) for edge in (top, bottom))
    box, row = ranges(first, last - first + 1)
    starts = keys[order].searchsorted(row + 1j * left[box])
    strip, place = ranges(starts, keys[order].searchsorted(row + 1j * right[box], "right") - starts)
    box, point = box[strip], order[place]
    inside = (points.imag[point] >= top[box]) & (points.imag[point] <= bottom[box])
    return box[inside], point[inside]


def _nearest_faces(faces: Shapes, points: Points, reach: float) -> tuple[Indices, Indices]:
    """Like `containing_faces`, but a point that is in no face gets the nearest in `reach`."""
    point, face = containing_faces(faces, points)
    outside = np.setdiff1d(np.arange(len(points)), point)
    if not len(outside):
        return point, face
    spots = np.asarray(shapely.points(xy(points[outside])))
    spot, near = shapely.STRtree(faces).query_nearest(spots, reach, all_matches=False)
    return np.append(point, outside[spot]), np.append(face, near)


def _passing(segments: Segments, others: Segments, grid: float) -> Flags:
    """Return whether each segment is over a square long and comes near one of the others."""
    found = np.zeros(len(segments.a), np.bool_)
    long = np.flatnonzero(abs(segments.b - segments.a) > grid)
    if len(others.a) and len(long):
        tree = shapely.STRtree(boxes_around(others.a, others.b, GAP * grid))
        found[long[tree.query(segments.only(long).shapes())[0]]] = True
    return found


class Sides:
    """The faces beside each section, or that each support or object stands in."""

    def __init__(
        self,
        sections: Linework,
        faces: Shapes,
        grid: float,
        dividers: Sequence[Line] | None = None,
    ) -> None:
        """Give `dividers` if only they can meet a section midway. That saves probes."""
        self._grid, self._free, self._all = grid, ~sections.parts_zones, sections.segments
        free = (sections.strokes[number] for number in np.flatnonzero(self._free).tolist())
        self._centers = np.array([complex(*middle(each.line)) for each in free], np.complex128)
        self._side, self._face = self._probe(
            faces, np.ones(2 * len(self._free), np.bool_), dividers
        )
        self._count = len(faces)

    def update_faces(self, faces: Shapes, renumbered: Indices, dividers: Sequence[Line]) -> None:
        """Switch to new faces. `renumbered` has the new number of each old face, or -1."""
        again = np.zeros(2 * len(self._free), np.bool_)
        again[self._side[renumbered[self._face] < 0]] = True
        side, face = self._probe(faces, again, dividers)
        kept = ~again[self._side]
        self._side = np.append(self._side[kept], side)
        self._face, self._count = np.append(renumbered[self._face[kept]], face), len(faces)

    def _probe(
        self, faces: Shapes, which: Flags, dividers: Sequence[Line] | None
    ) -> tuple[Indices, Indices]:
        """Return some sides' numbers and the face on each. Section `n` has `2n` and `2n + 1`."""
        walls, free = (which[::2] | which[1::2]) & ~self._free, which[::2] & self._free
        segments, grid = self._all.only(walls[self._all.owner]), self._grid
        step = segments.b - segments.a
        # Probe both sides about once a square where a wall may pass several rooms.
        probes = np.ceil(abs(step) / grid - 1e-6).astype(np.intp).clip(1)
        if dividers is not None:
            passing = _passing(segments, Segments.of(dividers), grid)
            probes = np.where(passing, probes, 1)
        segment, nth = ranges(np.zeros_like(probes), probes)
        spots = np.tile(segments.only(segment).at((nth + 0.5) / probes[segment]), 2)
        normal = (1j * step / abs(step))[segment]
        normal = np.concatenate([normal, -normal])
        side = np.concatenate([2 * segments.owner[segment], 2 * segments.owner[segment] + 1])
        spots, normal, side = spots[which[side]], normal[which[side]], side[which[side]]
        probe, face = containing_faces(faces, spots + normal * 0.02)

        # Where that finds no face, the wall is drawn double, so probe past the sliver.
        missed = np.flatnonzero(~np.isin(side, side[probe]))
        farther, beyond = containing_faces(
            faces, spots[missed] + normal[missed] * GAP * grid * 1.05
        )

        thing, room = _nearest_faces(faces, self._centers[free[self._free]], grid)
        things = 2 * np.flatnonzero(free)[thing]
        found = side[probe], side[missed[farther]], things
        return np.concatenate(found), np.concatenate([face, beyond, room])

    def feet(self) -> Numbers:
        """Return the length of each section."""
        feet = np.bincount(self._all.owner, abs(self._all.b - self._all.a), len(self._free))
        return np.asarray(feet, np.float64)

    def each(self) -> list[tuple[int, ...]]:
        """Return the numbers of all the faces that each section borders."""
        pairs = np.unique(self._side // 2 * self._count + self._face)
        ends = pairs.searchsorted(np.arange(len(self._free) + 1) * self._count).tolist()
        faces = tuple((pairs % self._count).tolist())
        return [faces[start:end] for start, end in pairwise(ends)]

    def across(self) -> Indices:
        """Return a row for each section with a face from either side of it, or -1 for none."""
        found = np.full((len(self._free), 2), -1)
        found.ravel()[self._side] = self._face
        found[self._free] = -1
        return found


def sides(
    sections: Collection[Stroke], zones: Mapping[str, Outline], grid: float
) -> list[tuple[str, ...]]:
    """Return the zones that each section borders, or that each support or object stands in."""
    names = list(zones)
    found = Sides(Linework(sections), polygons(zones.values()), grid).each()
    return [tuple(names[number] for number in numbers) for numbers in found]


def overlapped_zones(new: Sequence[Outline], old: Mapping[str, Outline]) -> list[dict[str, float]]:
    """Return the old zones that each new region overlaps, with the areas, largest first."""
    names = list(old)
    same = {outline: name for name, outline in old.items()}
    before, after = polygons(old.values()), polygons(new)
    area = shapely.area(after)
    found = [
        {same[outline]: float(size)} if outline in same else {}
        for outline, size in zip(new, area, strict=True)
    ]
    changed = np.flatnonzero([not each for each in found])
    region, zone = shapely.STRtree(before).query(after[changed])
    region = changed[region]
    shared = shapely.area(
        shapely.intersection(shapely.make_valid(after[region]), shapely.make_valid(before[zone]))
    )
    counts = shared > 0.1 * np.minimum(area[region], shapely.area(before[zone]))
    for pair in np.argsort(-shared, kind="stable"):
        if counts[pair]:
            found[region[pair]][names[zone[pair]]] = float(shared[pair])
    return found

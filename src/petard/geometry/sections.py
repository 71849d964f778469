"""Turns the lines on a map into the sections and supports that can be hit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise, starmap
from math import ceil, dist
from operator import sub, truediv
from typing import NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from petard.geometry.area import Line, Point
from petard.geometry.arrays import (
    Linework,
    Segments,
    as_lines,
    coordinates,
    distance_inside,
    line_merged,
    linestrings,
    xy,
)
from petard.geometry.lines import (
    DIGITS,
    GAP,
    MOST_SEGMENTS,
    WELD,
    Stroke,
    cut,
    length,
    middle,
    rounded,
    straightened,
    width,
)
from petard.geometry.loose_ends import snap_loose_ends, snapped_segments
from petard.geometry.weld import ONE_WAY, WALL, Run, runs
from petard.parsing.refusals import Refused

LONGEST_WALL = 10.0
LONGEST_WINDOW = 20.0
SHORTEST_LEG = 4.0
"""A wall is cut at a corner only if that leaves this many feet on either side."""
WIDEST_SUPPORT = 1.5
"""In squares. A wider ring is read as walls around a space."""
WIDEST_OBJECT = 6.0
"""In squares. A wider outline, such as a hill's, is cut into stretches."""
MOST_SECTIONS = 2 * MOST_SEGMENTS


class Sections(NamedTuple):
    found: list[Stroke]
    """The sections, in reading order."""
    outside: int
    """How many segments lay wholly off the map."""


def sections(strokes: Sequence[Stroke], size: Point, grid: float) -> Sections:
    """Return the sections made by clipping, joining and cutting a map's lines.

    >>> wall = Stroke(((0, 5), (15, 5)))
    >>> [section.line for section in sections([wall], (50, 50), 5).found]
    [((0.0, 5.0), (7.5, 5.0)), ((7.5, 5.0), (15.0, 5.0))]
    """
    linework = Linework(strokes)
    drawn = snapped_segments(linework, grid)
    segments = _clipped(drawn, size, GAP * grid)
    if len(segments.a) + abs(segments.b - segments.a).sum() / LONGEST_WALL > MOST_SECTIONS:
        raise Refused(f"its walls make over {MOST_SECTIONS:,} sections. Is the scale right?")
    outside = len(drawn.a) - len(segments.a)

    free = ~linework.parts_zones
    standing = [strokes[n] for n in np.unique(segments.owner[free[segments.owner]]).tolist()]
    found = [support([each.line]) for each in standing if each.kind == "support"]
    for low in False, True:
        lines = [each.line for each in standing if each.kind == "object" and each.low == low]
        found += (Stroke(line, "object", low=low) for line in _objects(lines, size, grid))
    segments = segments.only(~free[segments.owner])

    if len(segments.a):
        owners = np.array([_owner(n, stroke, len(strokes)) for n, stroke in enumerate(strokes)])
        owned = segments._replace(owner=owners[segments.owner])
        one_way = _OneWay(segments.only(owned.owner == ONE_WAY), strokes)
        welded = runs(owned, WELD * grid, GAP * grid)
        pillars = [each for each in _small_clusters(welded, grid) if _is_pillar(each, size, grid)]
        found += (support([run.line for run in cluster]) for cluster in pillars)
        taken = set(map(id, chain(*pillars)))
        for run in welded:
            if id(run) not in taken:
                pieces = _cut_up(run, strokes)
                found += map(one_way, pieces) if run.owner == ONE_WAY else pieces
    centers = np.fromiter(chain.from_iterable([middle(each.line) for each in found]), np.float64)
    order = np.lexsort(centers.reshape(-1, 2).T)
    return Sections([found[number] for number in order.tolist()], outside)


def _owner(number: int, stroke: Stroke, count: int) -> int:
    """Return a stroke's owner for welding. Where they overlap, a door wins over a window."""
    if stroke.kind in ("door", "window"):
        return number + count * (stroke.kind == "window")
    return ONE_WAY if stroke.blocks_from else WALL


class _OneWay:
    """Sets `blocks_from` on each section of a one-way wall, from the nearest drawn segment."""

    def __init__(self, segments: Segments, strokes: Sequence[Stroke]) -> None:
        self._segments, self._strokes = segments, strokes
        self._tree = shapely.STRtree(segments.shapes())

    def __call__(self, section: Stroke) -> Stroke:
        start, end = max(pairwise(section.line), key=lambda ends: dist(*ends))
        number = self._tree.nearest(shapely.Point(middle((start, end))))
        a, b, owner = (
            self._segments.a[number],
            self._segments.b[number],
            self._segments.owner[number],
        )
        same_way = ((complex(*end) - complex(*start)) / (b - a)).real > 0
        from_the_left = (self._strokes[int(owner)].blocks_from == "left") == same_way
        return replace(section, blocks_from="left" if from_the_left else "right")


def _objects(lines: Sequence[Line], size: Point, grid: float) -> Iterator[Line]:
    """Yield a ring for each small outline among some lines, and the rest cut into stretches."""
    if not lines:
        return
    whole = shapely.box(0, 0, *size)
    lines = [each.line for each in snap_loose_ends(list(map(Stroke, lines)), grid)]
    shapes = shapely.transform(linestrings(lines), lambda points: points.round(DIGITS))
    joined = line_merged(shapes)
    left, top, right, bottom = shapely.bounds(joined).T
    widths, feet = np.maximum(right - left, bottom - top), shapely.length(joined)
    starts, ends = (coordinates(shapely.get_point(joined, end)) for end in (0, -1))
    # An outline counts as closed with a side missing, or more if the map's edge cuts it.
    cut_off = np.maximum(distance_inside(starts, size), distance_inside(ends, size)) < grid / 2
    closed = abs(starts - ends) < feet * np.where(cut_off, 0.85, 0.45)
    hulls = shapely.convex_hull(joined)
    rings = closed & (widths <= WIDEST_OBJECT * grid) & (shapely.area(hulls) > 0.01)
    rings &= (abs(starts - ends) < grid) | cut_off | (widths <= WIDEST_OBJECT * grid / 2)
    hulls = shapely.simplify(hulls[rings], widths[rings] / 50)
    cropped = ~shapely.covers(whole, hulls)
    hulls[cropped] = shapely.intersection(hulls[cropped], whole)
    for ring in as_lines(shapely.get_exterior_ring(hulls[shapely.area(hulls) > 0.01])):
        yield straightened(tuple(rounded(*point) for point in ring))
    rest = shapely.simplify(joined[~rings], WELD * grid / 2)
    for line in as_lines(shapely.clip_by_rect(rest, -1e-6, -1e-6, size[0] + 1e-6, size[1] + 1e-6)):
        if length(line) > GAP * grid:
            yield from cut_wall(straightened(tuple(rounded(*point) for point in line)))


def _clipped(segments: Segments, size: Point, slack: float) -> Segments:
    """Return the segments clipped to the map. A wall just beyond the edge is moved onto it."""
    a, b, limit = xy(segments.a), xy(segments.b), np.array(size)
    for edge in np.zeros(2), limit:
        beside = (abs(a - edge) <= slack) & (abs(b - edge) <= slack)
        for ends in a, b:
            np.copyto(ends, ends.clip(0, limit), where=beside)
    step = b - a
    parallel = step == 0
    low, high = -a / np.where(parallel, 1, step), (limit - a) / np.where(parallel, 1, step)
    enters = np.where(parallel, 0, np.minimum(low, high)).max(axis=1).clip(0)
    leaves = np.where(parallel, 1, np.maximum(low, high)).min(axis=1).clip(None, 1)
    keep = (
        (enters < leaves)
        & ~(parallel & ((a < 0) | (a > limit))).any(axis=1)
        & ~parallel.all(axis=1)
    )
    moved = Segments(a[:, 0] + 1j * a[:, 1], b[:, 0] + 1j * b[:, 1], segments.owner).only(keep)
    return Segments(moved.at(enters[keep]), moved.at(leaves[keep]), moved.owner)


def _small_clusters(found: list[Run], grid: float) -> Iterator[list[Run]]:
    """Yield the groups of short walls that touch one another and nothing else."""
    at: dict[Point, list[Run]] = defaultdict(list)
    others: set[Point] = set()
    for run in found:
        line, owner = run
        if owner < WALL:
            others.update(line)
        elif dist(line[0], line[-1]) > 1.5 * WIDEST_SUPPORT * grid:  # More than the diagonal.
            others.update((line[0], line[-1]))
        else:
            at[line[0]].append(run)
            at[line[-1]].append(run)
    while at:
        cluster: dict[int, Run] = {}
        point, waiting = at.popitem()
        alone = point not in others
        for run in waiting:
            if id(run) not in cluster:
                cluster[id(run)] = run
                for point in run.line[0], run.line[-1]:
                    waiting += at.pop(point, ())
                    alone = alone and point not in others
        if alone:
            yield list(cluster.values())


def _is_pillar(cluster: list[Run], size: Point, grid: float) -> bool:
    """Return whether a cluster is a small, free-standing box, ring or cross."""
    lines = [run.line for run in cluster]
    if width(tuple(chain(*lines))) > WIDEST_SUPPORT * grid:
        return False
    if any(x in (0, size[0]) or y in (0, size[1]) for line in lines for x, y in line):
        return False
    hull = shapely.MultiLineString(lines).convex_hull
    # A cross is 0.71 as long as its convex hull, an L 0.59 and a straight wall 0.5.
    return hull.area > 0 and sum(map(length, lines)) > 0.65 * hull.length


def support(lines: Sequence[Line]) -> Stroke:
    """Return a support whose ring is the convex hull of some lines."""
    hull = shapely.MultiLineString(lines).convex_hull
    if hull.area < 0.01:
        hull = hull.buffer(0.1, cap_style="square")
    [ring] = as_lines(hull.boundary)
    return Stroke(straightened(tuple(rounded(*point) for point in ring)), "support")


def _cut_up(run: Run, strokes: Sequence[Stroke]) -> list[Stroke]:
    line = straightened(run.line)
    if run.owner >= WALL:
        if len(line) == 2:
            return _straight_sections(*line)
        return [Stroke(min(piece, piece[::-1])) for piece in cut_wall(line)]
    stroke = strokes[run.owner % len(strokes)]
    pieces = _evenly(line, LONGEST_WINDOW) if stroke.kind == "window" else [line]
    return [replace(stroke, line=piece, low=False) for piece in pieces]


def _straight_sections(start: Point, end: Point) -> list[Stroke]:
    """Return the sections of a straight wall. Most walls are, and this is quicker than `cut`."""
    (x0, y0), (x1, y1), whole, points = start, end, dist(start, end), [start]
    count = ceil(whole / LONGEST_WALL - 1e-6)
    for part in range(1, count):
        share = whole * part / count / whole
        points.append(rounded(x0 + (x1 - x0) * share, y0 + (y1 - y0) * share))
    return [Stroke((a, b) if a < b else (b, a)) for a, b in pairwise([*points, end])]


def cut_wall(line: Line) -> list[Line]:
    """Return a wall's line cut into sections, at its corners and into equal lengths."""
    return [piece for leg in _legs(line) for piece in _evenly(leg, LONGEST_WALL)]


def _legs(line: Line) -> Iterator[Line]:
    """Yield a line's pieces between its sharp corners and any points on straight stretches."""
    start = 0
    if len(line) > 2:
        walked = [0.0, *accumulate(map(dist, line, line[1:]))]
        points = list(starmap(complex, line))
        steps = list(map(sub, points[1:], points))
        for corner, turn in enumerate(map(truediv, steps[1:], steps), 1):
            if (turn.real < 0.75 * abs(turn) or turn.imag == 0) and (
                min(walked[corner] - walked[start], walked[-1] - walked[corner]) >= SHORTEST_LEG
            ):
                yield line[start : corner + 1]
                start = corner
    yield line[start:]


def _evenly(line: Line, longest: float) -> list[Line]:
    whole = length(line)
    # A closed line would read as a support, so a ring of wall is at least two sections.
    count = max(ceil(whole / longest - 1e-6), 1 + (line[0] == line[-1]))
    if count == 1:
        return [line]
    return list(cut(line, [whole * part / count for part in range(1, count)]))

"""From the lines on a map to the sections and supports that can be hit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import ceil, dist
from typing import NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from petard.geometry.area import Line, Point
from petard.geometry.arrays import Segments, plain, xy
from petard.geometry.lines import (
    GAP,
    MOST_SEGMENTS,
    WELD,
    Stroke,
    cut,
    length,
    middle,
    rounded,
    straightened,
)
from petard.geometry.tidying import tidied
from petard.geometry.weld import WALL, Run, runs
from petard.parsing.refusals import Refused

LONGEST_WALL = 10.0
LONGEST_WINDOW = 20.0
SHORTEST_LEG = 4.0
"""A wall is cut at a corner only if that leaves this many feet on either side."""
WIDEST_SUPPORT = 1.5
"""In squares. Anything wider is walls around a space."""
MOST_SECTIONS = 2 * MOST_SEGMENTS


class Sections(NamedTuple):
    found: list[Stroke]
    """In reading order."""
    outside: int
    """How many segments lay wholly off the map."""


def sections(strokes: Sequence[Stroke], size: Point, grid: float) -> Sections:
    """Clip, join and cut a map's lines.

    >>> wall = Stroke(((0, 5), (15, 5)))
    >>> [section.line for section in sections([wall], (50, 50), 5).found]
    [((0.0, 5.0), (7.5, 5.0)), ((7.5, 5.0), (15.0, 5.0))]
    """
    strokes = tidied(strokes, grid)
    drawn = Segments.of([stroke.line for stroke in strokes])
    segments = _clipped(drawn, size, GAP * grid)
    if len(segments.a) + abs(segments.b - segments.a).sum() / LONGEST_WALL > MOST_SECTIONS:
        raise Refused(f"its walls make over {MOST_SECTIONS:,} sections. Is the scale right?")
    outside = len(drawn.a) - len(segments.a)

    pillars = [number for number, stroke in enumerate(strokes) if is_support(stroke, grid)]
    found = [support([strokes[number].line]) for number in np.intersect1d(pillars, segments.owner)]
    segments = segments.only(~np.isin(segments.owner, pillars))

    if len(segments.a):
        portal = np.array([stroke.kind in ("door", "window") for stroke in strokes])
        owner = np.where(portal[segments.owner], segments.owner, WALL)
        for cluster in _clusters(runs(segments._replace(owner=owner), WELD * grid, GAP * grid)):
            if _is_pillar(cluster, size, grid):
                found.append(support([run.line for run in cluster]))
            else:
                found += (section for run in cluster for section in _cut_up(run, strokes))
    return Sections(sorted(found, key=lambda section: middle(section.line)[::-1]), outside)


def _clipped(segments: Segments, size: Point, slack: float) -> Segments:
    """What lies on the map. A wall that runs just beyond the edge is moved onto it."""
    a, b, limit = xy(segments.a), xy(segments.b), np.array(size)
    for edge in np.zeros(2), limit:
        beside = (abs(a - edge) <= slack) & (abs(b - edge) <= slack)
        for ends in a, b:
            np.copyto(ends, ends.clip(0, limit), where=beside)
    step = b - a
    still = step == 0
    low, high = -a / np.where(still, 1, step), (limit - a) / np.where(still, 1, step)
    enters = np.where(still, 0, np.minimum(low, high)).max(axis=1).clip(0)
    leaves = np.where(still, 1, np.maximum(low, high)).min(axis=1).clip(None, 1)
    keep = (enters < leaves) & ~(still & ((a < 0) | (a > limit))).any(axis=1) & ~still.all(axis=1)
    moved = Segments(a[:, 0] + 1j * a[:, 1], b[:, 0] + 1j * b[:, 1], segments.owner).only(keep)
    return Segments(moved.at(enters[keep]), moved.at(leaves[keep]), moved.owner)


def _clusters(found: list[Run]) -> Iterator[list[Run]]:
    """The groups of runs that touch one another."""
    at: dict[Point, list[Run]] = defaultdict(list)
    for run in found:
        for point in _joints(run):
            at[point].append(run)
    while at:
        cluster: dict[int, Run] = {}
        waiting = at.popitem()[1]
        for run in waiting:
            if id(run) not in cluster:
                cluster[id(run)] = run
                for point in _joints(run):
                    waiting += at.pop(point, ())
        yield list(cluster.values())


def _joints(run: Run) -> Line:
    return (run.line[0], run.line[-1]) if run.owner == WALL else run.line


def _width(lines: Sequence[Line]) -> float:
    xs, ys = zip(*(point for line in lines for point in line), strict=True)
    return float(max(max(xs) - min(xs), max(ys) - min(ys)))


def is_support(stroke: Stroke, grid: float) -> bool:
    """Whether a line drawn as an object is small enough to be hit as one thing."""
    return stroke.kind == "support" and _width([stroke.line]) <= 2 * WIDEST_SUPPORT * grid


def _is_pillar(cluster: list[Run], size: Point, grid: float) -> bool:
    """Whether a cluster is a small box, ring or cross that stands free."""
    lines = [run.line for run in cluster]
    if any(run.owner != WALL for run in cluster) or _width(lines) > WIDEST_SUPPORT * grid:
        return False
    if any(x in (0, size[0]) or y in (0, size[1]) for line in lines for x, y in line):
        return False
    hull = shapely.MultiLineString(lines).convex_hull
    # A cross is 0.71 as long as the way around it, an L 0.59 and a straight wall 0.5.
    return hull.area > 0 and sum(map(length, lines)) > 0.65 * hull.length


def support(lines: Sequence[Line]) -> Stroke:
    hull = shapely.MultiLineString(lines).convex_hull
    if hull.area < 0.01:
        hull = hull.buffer(0.1, cap_style="square")
    [ring] = plain(hull.boundary)
    return Stroke(straightened(tuple(rounded(*point) for point in ring)), "support")


def _cut_up(run: Run, strokes: Sequence[Stroke]) -> list[Stroke]:
    line = straightened(run.line)
    if run.owner == WALL:
        return [Stroke(min(piece, piece[::-1])) for piece in cut_wall(line)]
    stroke = strokes[run.owner]
    pieces = _evenly(line, LONGEST_WINDOW) if stroke.kind == "window" else [line]
    return [replace(stroke, line=piece) for piece in pieces]


def cut_wall(line: Line) -> list[Line]:
    return [piece for leg in _legs(line) for piece in _evenly(leg, LONGEST_WALL)]


def _legs(line: Line) -> Iterator[Line]:
    """A run cut at its sharp corners, and at any point written on a straight stretch."""
    start = 0
    if len(line) > 2:
        walked = [0.0, *accumulate(map(dist, line, line[1:]))]
        for corner in range(1, len(line) - 1):
            before, here, after = (complex(*point) for point in line[corner - 1 : corner + 2])
            turn = (after - here) / (here - before)
            room = min(walked[corner] - walked[start], walked[-1] - walked[corner])
            if (turn.real < 0.75 * abs(turn) or turn.imag == 0) and room >= SHORTEST_LEG:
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

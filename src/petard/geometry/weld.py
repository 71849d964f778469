"""Joins loosely drawn segments into runs that meet only at their ends."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from petard.geometry.area import Line, Point
from petard.geometry.arrays import Indices, Points, Segments, boxes_around, cross, neighbors, xy
from petard.geometry.lines import DIGITS, length

WALL = 2**31
"""The owner number of all plain wall. Where lines overlap, the lowest owner is kept.

Each lower number is one door or window. A higher one is another kind of line that chains as wall
does.
"""
ONE_WAY = WALL + 1


class Run(NamedTuple):
    """A stretch of wall from one junction to the next, or a whole door or window."""

    line: Line
    owner: int


def runs(segments: Segments, weld: float, gap: float) -> list[Run]:
    """Return the runs, with overlaps merged, small gaps closed and small overshoots trimmed."""
    found = chained(_welded(segments, weld))
    degrees = _degrees(found)
    tips = _loose_ends(found, degrees)

    def overshoots(run: Run) -> bool:
        more = max(degrees[run.line[0]], degrees[run.line[-1]])
        return more > 2 and run.owner >= WALL and length(run.line) <= gap

    trimmed = set(filter(overshoots, tips.values()))
    kept = [run for run in found if run not in trimmed] if trimmed else found
    bridges = list(_bridges(kept, _loose_ends(kept, _degrees(kept)) if trimmed else tips, gap))
    if not (bridges or trimmed):
        return found
    return chained(_welded(_segments(kept + bridges), weld))


def _segments(found: Sequence[Run]) -> Segments:
    a, b, number = Segments.of([run.line for run in found])
    return Segments(a, b, np.array([run.owner for run in found], np.intp)[number])


def _degrees(found: Sequence[Run]) -> dict[Point, int]:
    """Return how many runs meet at each end. A run that passes through counts twice."""
    degrees: dict[Point, int] = defaultdict(int)
    for line, owner in found:
        degrees[line[0]] += 1
        degrees[line[-1]] += 1
        if owner < WALL:
            for point in line[1:-1]:
                degrees[point] += 2
    return degrees


def _loose_ends(found: Sequence[Run], degrees: dict[Point, int]) -> dict[Point, Run]:
    """Return each end that meets nothing, with its run."""
    if 1 not in degrees.values():
        return {}
    return {end: run for run in found for end in (run.line[0], run.line[-1]) if degrees[end] == 1}


def _welded(segments: Segments, weld: float) -> Segments:
    """Return the segments split wherever another crosses or comes close, without duplicates."""
    segments = _distinct(segments)
    tree = shapely.STRtree(segments.shapes())
    points = np.concatenate([segments.a, segments.b, _crossings(segments, tree)])
    points, number, uses = np.unique(points.round(DIGITS), return_inverse=True, return_counts=True)
    boxes = boxes_around(points, points, weld)

    point, segment = neighbors(tree, boxes)
    beside = segments.only(segment)
    share = beside.share(points[point])
    on = (share > 0) & (share < 1) & (abs(beside.at(share) - points[point]) <= weld)

    count = len(segments.a)
    point = np.concatenate([number[: 2 * count], point[on]])
    segment = np.concatenate([np.arange(count), np.arange(count), segment[on]])
    share = np.concatenate([np.zeros(count), np.ones(count), share[on]])
    order = np.lexsort((share, segment))
    leader = representatives(points, uses, *neighbors(shapely.STRtree(boxes), boxes), weld)
    stops, segment = points[leader[point[order]]], segment[order]
    steps = Segments(stops[:-1], stops[1:], segments.owner[segment[1:]])
    return _distinct(steps.only(segment[:-1] == segment[1:]))


def _distinct(segments: Segments) -> Segments:
    a, b, owner = segments.only(segments.a != segments.b)
    a, b = np.minimum(a, b), np.maximum(a, b)
    ordered = Segments(a, b, owner).only(np.lexsort((owner, b.imag, b.real, a.imag, a.real)))
    new = np.ones(len(a), np.bool_)
    new[1:] = (ordered.a[1:] != ordered.a[:-1]) | (ordered.b[1:] != ordered.b[:-1])
    return ordered.only(new)


def _crossings(segments: Segments, tree: shapely.STRtree) -> Points:
    first, second = neighbors(tree, tree.geometries)
    one, other = segments.only(first[first < second]), segments.only(second[first < second])
    u, v, between = one.b - one.a, other.b - other.a, other.a - one.a
    with np.errstate(divide="ignore", invalid="ignore"):
        s, t = cross(between, v) / cross(u, v), cross(between, u) / cross(u, v)
    inside = (s > 0) & (s < 1) & (t > 0) & (t < 1)
    return one.only(inside).at(s[inside])


def representatives(
    points: Points, rank: Indices, one: Indices, other: Indices, reach: float
) -> Indices:
    """Return the index of the point that each point merges into, preferring a high `rank`.

    Merging is not transitive, or a finely drawn curve would shrink to a point.
    """
    near = (one != other) & (abs(points[one] - points[other]) <= reach)
    one, other = one[near], other[near]
    order = np.lexsort((one, -rank[one]))
    led: dict[int, int] = {}
    for leader, follower in zip(one[order].tolist(), other[order].tolist(), strict=True):
        if led.setdefault(leader, leader) == leader:
            led.setdefault(follower, leader)
    found = np.arange(len(points))
    found[list(led)] = list(led.values())
    return found


def chained(segments: Segments) -> list[Run]:
    """Return the runs made by following segments end to end."""
    # Segment `n` has the two ends `2n` and `2n + 1`.
    ends = np.stack([segments.a, segments.b], axis=1).ravel() + 0.0
    owners = segments.owner.repeat(2)
    _, node, degree = np.unique(ends, return_inverse=True, return_counts=True)
    order = np.lexsort((owners, node))
    one, other = order[:-1], order[1:]
    alike = (node[one] == node[other]) & (owners[one] == owners[other])
    alone = alike & ~np.append(alike[1:], False) & ~np.insert(alike[:-1], 0, False)
    joined = alone & ((degree[node[one]] == 2) | (owners[one] < WALL))
    partner = np.full(len(ends), -1)
    partner[one[joined]], partner[other[joined]] = other[joined], one[joined]

    points: list[Point] = list(zip(ends.real.tolist(), ends.imag.tolist(), strict=True))
    onward, owner = partner.tolist(), owners.tolist()
    seen = [False] * len(segments.a)
    found = []
    for first in np.argsort(partner >= 0, kind="stable").tolist():  # Loose ends first, then rings.
        if seen[first // 2]:
            continue
        line, end = [points[first]], first
        while end >= 0 and not seen[end // 2]:
            seen[end // 2] = True
            line.append(points[end ^ 1])
            end = onward[end ^ 1]
        found.append(Run(tuple(line), owner[first]))
    return found


def _bridges(found: Sequence[Run], loose: dict[Point, Run], gap: float) -> Iterator[Run]:
    """Yield short runs that join each loose end to another, or else to the nearest line."""
    if not loose:
        return
    ends = list(loose)
    tips = np.array([complex(*end) for end in ends])
    segments = Segments.of([run.line for run in found])
    tip, segment = neighbors(shapely.STRtree(segments.shapes()), boxes_around(tips, tips, gap))
    near = segments.only(segment)
    spots = near.nearest(tips[tip]).round(DIGITS)
    apart = abs(spots - tips[tip])
    within = np.flatnonzero((apart > 0) & (apart <= gap + 1e-6))
    within = within[np.argsort(apart[within], kind="stable")]
    choices = [
        (ends[number], (x, y), found[other])
        for number, (x, y), other in zip(
            tip[within].tolist(),
            xy(spots[within]).tolist(),
            near.owner[within].tolist(),
            strict=True,
        )
    ]
    for end, spot, other in sorted(choices, key=lambda choice: choice[1] not in loose):
        run = loose.get(end)
        if run is None or not _leads_somewhere(run, end, spot, other, gap):
            continue
        del loose[end]
        met = loose.pop(spot, run)
        yield Run((end, spot), max(run.owner, met.owner))  # Wall grows to meet a door.


def _leads_somewhere(run: Run, end: Point, spot: Point, other: Run, gap: float) -> bool:
    """Return whether a bridge would do more than double back along its own line."""
    if other is not run:
        far = run.line[0] if end == run.line[-1] else run.line[-1]
        return length(run.line) > 2 * gap or far not in other.line
    line = shapely.LineString(run.line)
    along = line.project(shapely.Point(spot))
    return (along if end == run.line[0] else line.length - along) > 2 * gap

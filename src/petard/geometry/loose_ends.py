"""Snaps together the ends of lines that were meant to meet."""

from collections.abc import Sequence

import numpy as np
import shapely
from msgspec.structs import replace

from petard.geometry.arrays import Flags, Linework, Points, Segments, boxes_around, neighbors
from petard.geometry.lines import DIGITS, FREE_STANDING, GAP, Stroke
from petard.geometry.weld import representatives


def snap_loose_ends(strokes: Sequence[Stroke], grid: float) -> list[Stroke]:
    """Return the strokes, with loose ends that nearly meet moved to one point.

    Otherwise the lines would cross and leave tiny sections, each of which could give way.

    >>> strokes = [Stroke(((0, 0), (9, 0))), Stroke(((8.5, -0.5), (9, 9)))]
    >>> [each.line for each in snap_loose_ends(strokes, 5)]
    [((0, 0), (8.5, -0.5)), ((8.5, -0.5), (9, 9))]
    """
    lines, found = Linework(strokes), list(strokes)
    before, after = lines.segments, snapped_segments(lines, grid)
    for place, old, new in (0, before.a, after.a), (-1, before.b, after.b):
        for number, to in zip(
            after.owner[old != new].tolist(), new[old != new].tolist(), strict=True
        ):
            points = list(found[number].line)
            points[place] = to.real, to.imag
            found[number] = replace(found[number], line=tuple(points))
    return found


def snapped_segments(lines: Linework, grid: float) -> Segments:
    """Return the same as `snap_loose_ends`, as segments."""
    gap, segments = GAP * grid, lines.segments
    owners, first, counts = np.unique(segments.owner, return_index=True, return_counts=True)
    last = first + counts - 1
    ends = np.concatenate([segments.a[first], segments.b[last]])
    inward = np.concatenate([segments.b[first], segments.a[last]]) - ends
    kinds = lines.kinds[np.tile(owners, 2)]

    # The short steps of a curve keep their shape, as do objects.
    loose = np.flatnonzero(_alone(ends) & (abs(inward) > 2 * gap) & ~np.isin(kinds, FREE_STANDING))
    loose = loose[np.argsort(ends[loose])]
    points, boxes = ends[loose], boxes_around(ends[loose], ends[loose], gap / 2)
    one, other = neighbors(shapely.STRtree(boxes), boxes)
    # Lines that start out parallel are the two faces of a thick wall.
    turn = inward[loose[one]] / inward[loose[other]]
    diverging = turn.real < 0.7 * abs(turn)
    is_door = (kinds[loose] != "wall").astype(np.intp)  # The wall moves, and the door stays.
    target = representatives(points, is_door, one[diverging], other[diverging], gap)

    moving = np.flatnonzero(target != np.arange(len(loose)))
    moving = moving[~_on_another_line(points[moving], segments)] if len(moving) else moving
    ends[loose[moving]] = points[target[moving]]
    a, b = segments.a.copy(), segments.b.copy()
    a[first], b[last] = np.split(ends, 2)
    return Segments(a, b, segments.owner)


def _alone(ends: Points) -> Flags:
    _, which, uses = np.unique(ends.round(DIGITS), return_inverse=True, return_counts=True)
    return np.asarray(uses[which] == 1)


def _on_another_line(ends: Points, segments: Segments) -> Flags:
    slack = 10.0**-DIGITS
    end, segment = neighbors(shapely.STRtree(segments.shapes()), boxes_around(ends, ends, slack))
    touches = abs(segments.only(segment).nearest(ends[end]) - ends[end]) <= slack
    return np.bincount(end[touches], minlength=len(ends)) > 1

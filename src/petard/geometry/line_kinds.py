"""Guesses which lines are frames, windows or walls, for map formats that do not say."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

import numpy as np
import shapely

from petard.geometry.area import Line, Point
from petard.geometry.arrays import (
    Flags,
    Segments,
    boxes_around,
    coordinates,
    linestrings,
    neighbors,
    xy,
)
from petard.geometry.lines import GAP, WELD, Stroke, length, middle, rounded, width
from petard.geometry.weld import WALL, chained

# Lengths are in squares.
FRAME_MARGIN = 0.45
"""The farthest that a frame may be from the picture's edge."""
FRAME_SHARE = 0.7
"""A frame covers at least this share of the picture's perimeter."""
SLIT = 0.4
"""A window no wider than this is an arrow slit, and is left open."""
PARALLEL = 0.85
"""The cosine of the widest angle between two lines that run the same way."""
SHORT_WINDOW = 2.1
LONG_WINDOW = 8.0
SLAB = 0.4
"""An outline no thicker than this, and several times as long, may be a piece of wall."""
FURNITURE = 3.0
"""An outline wider than this may be the walls of a room."""


def frame_lines(strokes: Sequence[Stroke], size: Point, grid: float) -> set[int]:
    """Return the numbers of the lines that only frame the picture, to keep tokens inside.

    If they include a door or window, they are the walls of a building and not a frame.

    >>> border, wall = Stroke(((0, 0), (50, 0), (50, 50), (0, 50))), Stroke(((0, 9), (9, 9)))
    >>> frame_lines([border, wall], (50, 50), 5)
    {0}
    """
    segments, limit = Segments.of([each.line for each in strokes]), np.array(size)
    a, b = xy(segments.a), xy(segments.b)
    # Short lines must hug the edge, or they could be part of a tree or a cave wall beside it.
    portal = np.array([each.kind in ("door", "window") for each in strokes], np.bool_)
    loosely = portal[segments.owner] | (abs(segments.b - segments.a) > 3 * grid)
    slack = np.where(loosely, FRAME_MARGIN, WELD)[:, None] * grid
    # For each segment, whether it lies along the left, top, right and bottom edges.
    along = np.hstack([np.maximum(abs(a - edge), abs(b - edge)) <= slack for edge in (0, limit)])
    beyond = (np.maximum(a, b) < 0).any(axis=1) | (np.minimum(a, b) > limit).any(axis=1)
    on_edge = along.any(axis=1)
    numbers = np.setdiff1d(segments.owner[on_edge], segments.owner[~(on_edge | beyond)])
    along &= np.isin(segments.owner, numbers)[:, None]
    covered = 0.0
    for side, way in enumerate((1, 0, 1, 0)):
        spans = np.sort([a[along[:, side], way], b[along[:, side], way]], axis=0).clip(0, size[way])
        low, high = spans[:, spans[0].argsort()]
        reached = np.maximum.accumulate(np.append(0, high))[:-1]
        covered += (high - np.maximum(low, reached)).clip(0).sum()
    if covered < FRAME_SHARE * 2 * sum(size):
        return set()
    return set() if portal[numbers].any() else set(numbers.tolist())


def with_windows(strokes: Sequence[Stroke], grid: float) -> list[Stroke]:
    """Return single-segment strokes, with the objects that are set in walls made windows.

    A see-through line is a window if it is straight and fills a gap in a wall. Anywhere else it is
    a shore, a ledge or a rail.
    """
    found = list(strokes)
    candidates = [n for n, each in enumerate(strokes) if each.kind == "object" or each.low]
    fixed = [each.line for each in strokes if each.kind != "object" and not each.low]
    if not (candidates and fixed):
        return found
    walls, lines = Segments.of(fixed), Segments.of([strokes[n].line for n in candidates])
    # A run of such lines ends where it meets a wall, and where `low` changes.
    meeting = walls.only(
        np.isin(walls.a, [lines.a, lines.b]) | np.isin(walls.b, [lines.a, lines.b])
    )
    sort = WALL + 1 + np.array([strokes[n].low for n in candidates], np.intp)[lines.owner]
    both = lines._replace(owner=sort).plus(meeting._replace(owner=np.full(len(meeting.a), WALL)))
    runs = [
        (line, owner > WALL + 1)
        for line, owner in chained(both)
        if owner > WALL and 0.8 * length(line) < dist(line[0], line[-1]) <= LONG_WINDOW * grid
    ]
    # Map makers do draw a see-through line over a wall for a window, but not a terrain line.
    backed = _against_a_wall([line for line, _ in runs], walls, grid).tolist()
    runs = [run for run, hidden in zip(runs, backed, strict=True) if run[1] or not hidden]
    windows: dict[frozenset[Point], float] = {}
    for (line, clear), ends in zip(
        runs, _ends_met([line for line, _ in runs], walls, grid), strict=True
    ):
        squares = length(line) / grid
        short = squares <= SHORT_WINDOW
        if min(ends) > 0 and (short or max(ends) == 2 if clear else short and min(ends) == 2):
            windows |= dict.fromkeys(map(frozenset, pairwise(line)), squares)
    for number in candidates if windows else ():
        stroke = strokes[number]
        if stroke.kind == "object" and frozenset(stroke.line) in windows:
            found[number] = Stroke(stroke.line, "window", windows[frozenset(stroke.line)] <= SLIT)
    return found


def _against_a_wall(lines: Sequence[Line], walls: Segments, grid: float) -> Flags:
    """Return whether each line runs along an unbroken wall, as the side of a crate may."""
    centers = np.array([complex(*middle(line)) for line in lines], np.complex128)
    ways = np.array([complex(*line[-1]) - complex(*line[0]) for line in lines], np.complex128)
    boxes = boxes_around(centers, centers, GAP * grid)
    line, wall = neighbors(shapely.STRtree(walls.shapes()), boxes)
    near = walls.only(wall)
    share, turn = near.share(centers[line]), (near.b - near.a) / ways[line]
    beside = (share > 0) & (share < 1) & (abs(near.at(share) - centers[line]) <= GAP * grid)
    found = np.zeros(len(lines), np.bool_)
    found[line[beside & (abs(turn.real) > PARALLEL * abs(turn))]] = True
    return found


def _ends_met(lines: Sequence[Line], walls: Segments, grid: float) -> list[list[int]]:
    """Return for each end of each line: 2 if a wall continues it, 1 if one touches it, or 0."""
    if not lines:
        return []
    tips = np.array([complex(*line[end]) for line in lines for end in (0, -1)])
    outward = tips - np.array([complex(*line[end]) for line in lines for end in (1, -2)])
    tip, wall = neighbors(shapely.STRtree(walls.shapes()), boxes_around(tips, tips, GAP * grid))
    near = walls.only(wall)
    touching = abs(near.nearest(tips[tip]) - tips[tip]) <= GAP * grid
    turn = (near.b - near.a) / outward[tip]
    met = np.zeros(len(tips), np.intp)
    np.maximum.at(met, tip, touching * (1 + (abs(turn.real) > PARALLEL * abs(turn))))
    return list(met.reshape(-1, 2).tolist())


def with_walls(strokes: Sequence[Stroke], size: Point, grid: float) -> list[Stroke]:
    """Return the strokes, with the objects that are really walls turned into walls.

    A large outline is a wall if a door or window is set in it. Some programs write every wall as
    an object, so on a map with no other walls, slabs and the very largest outlines are walls too.
    """
    found = list(strokes)
    objects = [n for n, each in enumerate(strokes) if each.kind == "object"]
    if not objects:
        return found
    portals = [each.line for each in strokes if each.kind in ("door", "window")]
    no_walls = len(objects) + len(portals) == len(strokes)
    shapes = linestrings([strokes[n].line for n in objects])
    ends = np.asarray(shapely.points(np.reshape([(p[0], p[-1]) for p in portals], (-1, 2))))
    touches = np.bincount(
        shapely.STRtree(ends).query(shapes, "dwithin", GAP * grid)[0], minlength=len(objects)
    )
    for number, shape, touched in zip(objects, shapes, touches.tolist(), strict=True):
        line = strokes[number].line
        large = width(line) > FURNITURE * grid
        vast = large and (width(line) > max(size) / 3 or dist(line[0], line[-1]) > grid)
        if no_walls and (portals or large) and (center_line := _center_line(shape, grid)):
            found[number] = Stroke(center_line)
        elif (large and touched > 1) or (no_walls and (touched or vast)):
            found[number] = Stroke(line)
    return found


def _center_line(shape: shapely.LineString, grid: float) -> Line | None:
    """Return the line down the middle of a thin slab, or None for any other shape."""
    corners = coordinates(shapely.oriented_envelope(shape))
    if len(corners) < 5:
        return (
            tuple((each.real, each.imag) for each in corners.tolist())
            if len(corners) == 2
            else None
        )
    across, along = sorted((corners[1] - corners[0], corners[3] - corners[0]), key=abs)
    if abs(across) > SLAB * grid or abs(along) < 2 * abs(across):
        return None
    start = corners[0] + across / 2
    return tuple(rounded(float(end.real), float(end.imag)) for end in (start, start + along))

"""Fits a newly drawn line in among a map's existing sections."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import shapely
import shapely.ops
from msgspec.structs import replace

from petard.geometry.area import Line, Outline, Point
from petard.geometry.arrays import Segments, as_lines, linestrings
from petard.geometry.index import index
from petard.geometry.lines import GAP, WELD, Stroke, cut, length, rounded
from petard.geometry.outlines import merged, without
from petard.geometry.sections import cut_wall, sections, support

REACH = 0.4
"""How far a door or window may be from its wall, in squares. Half a square is deliberate."""


class Insertion(NamedTuple):
    new: list[Stroke]
    cut: dict[str, list[Line]]
    """The remaining parts of each wall that a door or window was cut into."""


def insert_stroke(
    stroke: Stroke,
    lines: Mapping[str, Line],
    outlines: Mapping[str, Outline],
    is_wall: Callable[[str], bool],
    size: Point,
    grid: float,
) -> Insertion:
    """Return the sections that a new stroke adds, and the walls that it cuts."""
    if stroke.kind == "support":
        return Insertion([support([stroke.line])], {})
    if stroke.kind == "object":
        lines_drawn = [stroke.line] if stroke.line[0] == stroke.line[-1] else cut_wall(stroke.line)
        return Insertion([replace(stroke, line=line) for line in lines_drawn], {})
    known, gap, slack = index(lines, outlines), GAP * grid, WELD * grid
    near = known.near(np.array([complex(*point) for point in stroke.line]), REACH * grid)
    others = {known.names[n]: lines[known.names[n]] for n in np.unique(near.owner).tolist()}
    line = tuple(_snapped(point, near, gap) for point in stroke.line)
    line = line if length(line) > gap else stroke.line
    if stroke.kind == "wall":
        pieces = [
            part
            for piece in without(line, others.values(), slack)
            for part in _at_junctions(piece, others, gap)
        ]
        return Insertion(
            [each for piece in pieces for each in sections([Stroke(piece)], size, grid).found], {}
        )

    walls = Segments.of([other for name, other in others.items() if is_wall(name)])
    # If both ends touch a line, they were placed on purpose, so they snap less far.
    touching = all(_distance(point, near) <= gap for point in stroke.line)
    reach = gap if touching else REACH * grid
    if stretch := _wall_along(stroke.line, walls, reach, grid):
        line = stretch[0], stretch[-1]
    else:
        jambs = tuple(
            _snapped(end, walls, reach) if _distance(end, near) > gap else end for end in line
        )
        stretch = line = jambs if length(jambs) > gap else line
    left = {name: without(other, [stretch], slack) for name, other in others.items()}
    left = {name: parts for name, parts in left.items() if parts != [others[name]]}
    if not all(map(is_wall, left)):
        return Insertion([], {})
    return Insertion(sections([replace(stroke, line=line)], size, grid).found, left)


def _wall_along(opening: Line, walls: Segments, reach: float, grid: float) -> Line | None:
    """Return the stretch of wall, straight or curved, that an opening was drawn along."""
    start, end = (complex(*point) for point in opening)
    turned = (walls.b - walls.a) * (end - start).conjugate()
    alongside = walls.only(abs(turned.real) > abs(turned.imag))
    if not len(alongside.a):
        return None
    ends, chord = np.asarray(shapely.points(opening)), shapely.LineString(opening)
    runs = linestrings(merged(as_lines(alongside.shapes())))
    misses = shapely.distance(runs[:, None], ends).max(axis=1)
    run = runs[misses.argmin()]
    stretch = shapely.ops.substring(run, *shapely.line_locate_point(run, ends))
    # A wall that stops well short of an end has a doorway there, which the opening should fill.
    covers = stretch.length > max(GAP * grid, chord.length - GAP * grid)
    if misses.min() > reach or not covers or stretch.hausdorff_distance(chord) > REACH * grid:
        return None
    return tuple(rounded(x, y) for x, y in stretch.coords)


def _distance(point: Point, lines: Segments) -> float:
    return float(abs(lines.nearest(complex(*point)) - complex(*point)).min(initial=np.inf))


def _snapped(point: Point, near: Segments, gap: float) -> Point:
    """Return a point moved onto the nearest line, if that is within `gap`."""
    spots = near.nearest(complex(*point))
    apart = abs(spots - complex(*point))
    if not len(spots) or apart.min() > gap:
        return point
    spot = complex(spots[apart.argmin()])
    return rounded(spot.real, spot.imag)


def _at_junctions(line: Line, others: Mapping[str, Line], gap: float) -> list[Line]:
    """Return a line cut wherever other lines meet it, leaving no piece under `gap` long."""
    if not others:
        return [line]
    shape = shapely.LineString(line)
    meetings = shapely.get_coordinates(shapely.intersection(shape, linestrings(others.values())))
    stops = [0.0]
    for stop in sorted(shape.project(shapely.Point(point)) for point in meetings):
        if stops[-1] + gap < stop < shape.length - gap:
            stops.append(stop)
    return list(cut(line, stops[1:]))

"""Fitting a newly drawn line in among the sections that are there."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from petard.geometry.area import Line, Outline, Point
from petard.geometry.arrays import Segments, linestrings
from petard.geometry.index import index
from petard.geometry.lines import GAP, WELD, Stroke, cut, length, rounded
from petard.geometry.outlines import without
from petard.geometry.sections import cut_wall, sections, support


class Draft(NamedTuple):
    new: list[Stroke]
    cut: dict[str, list[Line]]
    """What is left of each wall that a door or window was cut into."""


def draft(
    stroke: Stroke,
    lines: Mapping[str, Line],
    outlines: Mapping[str, Outline],
    is_wall: Callable[[str], bool],
    size: Point,
    grid: float,
) -> Draft:
    if stroke.kind == "support":
        return Draft([support([stroke.line])], {})
    if stroke.kind == "object":
        lines_drawn = [stroke.line] if stroke.line[0] == stroke.line[-1] else cut_wall(stroke.line)
        return Draft([replace(stroke, line=line) for line in lines_drawn], {})
    known, gap, slack = index(lines, outlines), GAP * grid, WELD * grid
    near = known.near(np.array([complex(*point) for point in stroke.line]), gap)
    others = {known.names[n]: lines[known.names[n]] for n in np.unique(near.owner).tolist()}
    line = tuple(_snapped(point, near, gap) for point in stroke.line)
    line = line if length(line) > gap else stroke.line
    if stroke.kind == "wall":
        pieces = [
            part
            for piece in without(line, others.values(), slack)
            for part in _at_junctions(piece, others, gap)
        ]
        return Draft(
            [each for piece in pieces for each in sections([Stroke(piece)], size, grid).found], {}
        )

    left = {name: without(other, [line], slack) for name, other in others.items()}
    left = {name: parts for name, parts in left.items() if parts != [others[name]]}
    if not all(map(is_wall, left)):
        return Draft([], {})
    return Draft(sections([replace(stroke, line=line)], size, grid).found, left)


def _snapped(point: Point, near: Segments, gap: float) -> Point:
    """A point moved onto the nearest line, if that is only a slip of the pen away."""
    spots = near.nearest(complex(*point))
    apart = abs(spots - complex(*point))
    if not len(spots) or apart.min() > gap:
        return point
    spot = complex(spots[apart.argmin()])
    return rounded(spot.real, spot.imag)


def _at_junctions(line: Line, others: Mapping[str, Line], gap: float) -> list[Line]:
    if not others:
        return [line]
    shape = shapely.LineString(line)
    meetings = shapely.get_coordinates(shapely.intersection(shape, linestrings(others.values())))
    stops = [0.0]
    for stop in sorted(shape.project(shapely.Point(point)) for point in meetings):
        if stops[-1] + gap < stop < shape.length - gap:
            stops.append(stop)
    return list(cut(line, stops[1:]))

"""What lies beyond a section that a single shot has passed."""

from math import dist

import numpy as np

from petard.geometry import templates
from petard.geometry.aiming import Field
from petard.geometry.area import Point
from petard.geometry.arrays import Segments
from petard.geometry.lines import SQUARE
from petard.geometry.rays import crossed, crossings

FARTHEST = 500
"""Feet that a shot goes on for, beyond the section that it was aimed at."""


def in_line(field: Field, source: Point, at: Point, struck: str) -> list[str]:
    """Return the sections and creatures on a shot's line beyond the one `struck`, nearest first."""
    start, aim = complex(*source), complex(*at)
    if aim == start:
        return []
    heading = (aim - start) / abs(aim - start)
    own = Segments.of([field.index.lines[struck]])
    met = crossings(start, np.array([aim + SQUARE * heading]), own)[2]
    near = float(met[0] if len(met) else abs(own.nearest(aim) - start).min())
    path = start + heading * np.array([near, near + FARTHEST])
    walls = field.facing(field.those(field.standing(path), field.blocks), start)
    _, owners, feet = crossings(start, path[1:], walls)
    found = [
        (far, name)
        for far, name in zip(feet.tolist(), field.named(owners), strict=True)
        if far > near
    ]
    way = Segments(path[:1], path[1:], np.zeros(1, np.intp))
    for name, (center, side) in field.spaces.items():
        along = (complex(*center) - start) / heading
        square = templates.Convex(complex(*center) + templates.CORNERS * side * 0.99)
        if along.real > near and abs(along.imag) < side and templates.shares(square, way):
            found.append((along.real, name))
    return list(dict.fromkeys(name for _, name in sorted(found) if name != struck))


def in_the_way(field: Field, source: Point, at: Point) -> tuple[str, ...]:
    """Return the sections that a line from one point to another crosses, nearest first."""
    path = np.array([complex(*source), complex(*at)])
    return field.named(crossed(path[0], path[1:], field.between(path[0], path))[0])


def sheltering(field: Field, source: Point, section: str) -> list[str]:
    """Return the creatures within a square of a section, with only that between it and them."""
    line = field.index.lines[section]
    own, found = Segments.of([line]), []
    reach = SQUARE + max(dist(line[0], point) for point in line)
    for name, (center, side) in field.spaces.items():
        spot = complex(*center)
        if (
            dist(center, line[0]) < reach + side
            and abs(own.nearest(spot) - spot).min() < side / 2 + SQUARE
            and in_the_way(field, source, center)[-1:] == (section,)
        ):
            found.append(name)
    return found

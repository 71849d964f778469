"""Finds what a single shot hits, and what lies on its line beyond that."""

from math import dist, inf

import numpy as np

from petard.geometry import templates
from petard.geometry.area import Point
from petard.geometry.arrays import Points, Segments, xy
from petard.geometry.battlefield import (
    ON_A_WALL,
    Battlefield,
    Catch,
    Caught,
    Origin,
    Space,
    section_at,
)
from petard.geometry.cover import shielded_creatures, shielded_structures
from petard.geometry.lines import SQUARE, middle
from petard.geometry.rays import crossed, crossings
from petard.geometry.templates import CORNERS

FARTHEST = 500
"""How many feet a shot travels beyond the section that it was aimed at."""


def catch_shot(field: Battlefield, at: Point, attacker: Space | Point | None = None) -> Catch:
    """Return the one target of a shot: what is at the aim, or else what it meets on the way."""
    start = attacker.center if isinstance(attacker, Space) else attacker
    aim, source = complex(*at), None if start is None else complex(*start)
    origin = Origin(aim if source is None else source)
    path = np.array([origin.point, aim])
    spaces = {
        name: space
        for name, space in field.spaces.items()
        if source is None or not space.contains(source)
    }
    reach = max([SQUARE, *(space.side for space in spaces.values())])
    standing = field.standing(path, reach)
    walls = field.facing(field.filter(standing, field.blocks), origin.point)
    drawn = tuple((x, y) for x, y in xy(path).tolist())

    def structure(number: int, spot: complex) -> Catch:
        return Catch(shielded_structures(field, origin, {number: spot}, walls), (), None, drawn)

    def creature(names: list[str], near: complex) -> Catch:
        name = min(names, key=lambda name: abs(complex(*spaces[name].center) - near))
        center = complex(*spaces[name].center)
        # A big creature may show only the part that is aimed at, as through a doorway.
        spot = aim if spaces[name].side > SQUARE and spaces[name].contains(aim) else center
        seen_from = Origin(center) if source is None else origin
        return Catch(
            (), shielded_creatures(field, seen_from, {name: [spot]}, walls, standing), None, drawn
        )

    there = [name for name, space in spaces.items() if space.contains(aim)]
    nearest = min((abs(complex(*spaces[name].center) - aim) for name in there), default=inf)

    def outranks_creatures(name: str) -> bool:
        # An object and a creature can overlap, and then whichever is nearer the aim is hit.
        center = complex(*middle(field.index.lines[name]))
        return not field.is_object(name) or abs(center - aim) < nearest

    aimed_at = field.filter(standing, outranks_creatures) if there else standing
    if struck := section_at(field, aim, aimed_at, ON_A_WALL):
        return structure(*struck)
    if there:
        return creature(there, aim)
    if origin.point != aim:
        if met := [name for name, space in spaces.items() if _passes_through(path, space)]:
            return creature(met, origin.point)
        if between := crossed(origin.point, path[1:], walls)[0]:
            *shields, last = field.names_of(between)
            return Catch((Caught(last, tuple(shields)),), (), None, drawn)
    if struck := section_at(field, aim, standing, SQUARE / 2):
        return structure(*struck)
    return Catch((), (), None, drawn)


def in_line(field: Battlefield, source: Point, at: Point, struck: str) -> list[str]:
    """Return the sections and creatures on a shot's line beyond the one `struck`, nearest first."""
    start, aim = complex(*source), complex(*at)
    if aim == start:
        return []
    heading = (aim - start) / abs(aim - start)
    own = Segments.of([field.index.lines[struck]])
    met = crossings(start, np.array([aim + SQUARE * heading]), own)[2]
    near = float(met[0] if len(met) else abs(own.nearest(aim) - start).min())
    path = start + heading * np.array([near, near + FARTHEST])
    walls = field.facing(field.filter(field.standing(path), field.blocks), start)
    _, owners, feet = crossings(start, path[1:], walls)
    found = [
        (far, name)
        for far, name in zip(feet.tolist(), field.names_of(owners), strict=True)
        if far > near
    ]
    for name, space in field.spaces.items():
        along = (complex(*space.center) - start) / heading
        if along.real > near and abs(along.imag) < space.side and _passes_through(path, space):
            found.append((along.real, name))
    return list(dict.fromkeys(name for _, name in sorted(found) if name != struck))


def in_the_way(field: Battlefield, source: Point, at: Point) -> tuple[str, ...]:
    """Return the sections that a line from one point to another crosses, nearest first."""
    path = np.array([complex(*source), complex(*at)])
    return field.names_of(crossed(path[0], path[1:], field.between(path[0], path))[0])


def sheltering(field: Battlefield, source: Point, section: str) -> list[str]:
    """Return the creatures within a square of a section, on the side away from `source`."""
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


def _passes_through(path: Points, space: Space) -> bool:
    """Return whether the line between two points enters a creature's space."""
    square = templates.Convex(complex(*space.center) + CORNERS * space.side * 0.99)
    return bool(templates.shares(square, Segments(path[:1], path[1:], np.zeros(1, np.intp))))

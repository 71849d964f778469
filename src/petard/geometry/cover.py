"""Finds the walls and objects that stand between an attack and what it catches."""

from collections.abc import Mapping

import numpy as np

from petard.geometry.arrays import Points, Segments
from petard.geometry.battlefield import Battlefield, Caught, Origin
from petard.geometry.rays import crossed, short_of_walls
from petard.geometry.templates import CORNERS

MOST_SIGHTED = 16
"""How many of a big creature's caught squares are tried for a clear line, nearest first."""


def shielded_structures(
    field: Battlefield, origin: Origin, hit: Mapping[int, complex], walls: Segments
) -> tuple[Caught, ...]:
    """Return the structures that are hit, nearest first, each with its shields."""
    order = sorted(hit, key=lambda number: round(abs(hit[number] - origin.point), 6))
    ends = np.array([hit[number] for number in order], np.complex128)
    found = []
    for number, between in zip(order, crossed(origin.point, ends, walls), strict=True):
        spared = origin.along if number in origin.along else (number,)
        shields = [
            each for each in dict.fromkeys([*origin.astride, *between]) if each not in spared
        ]
        found.append(Caught(field.index.names[number], field.names_of(shields)))
    return tuple(found)


def shielded_creatures(
    field: Battlefield,
    origin: Origin,
    struck: Mapping[str, list[complex]],
    walls: Segments,
    standing: Segments,
) -> tuple[Caught, ...]:
    """Return each creature with its shields and Cover, given the points that are hit."""

    def distance(point: complex) -> float:
        return abs(point - origin.point)

    ends = {}
    for name in sorted(struck, key=lambda name: distance(complex(*field.spaces[name].center))):
        center, side = complex(*field.spaces[name].center), field.spaces[name].side
        spots = sorted(struck[name], key=distance)[:MOST_SIGHTED]
        # A square may stick out through a slanting wall, so its points are pulled back.
        ends[name] = short_of_walls(center, np.append(center + CORNERS * side * 0.99, spots), walls)
    if not ends:
        return ()
    every_end = np.concatenate(list(ends.values()))
    between = iter(crossed(origin.point, every_end, walls))
    screened = iter(_screened(field, origin.point, every_end, standing))
    found = []
    for name, points in ends.items():
        lines = [[*origin.astride, *next(between)] for _ in range(len(points))]
        to_corners, to_nearest = lines[:4], lines[4]
        shields = field.names_of(dict.fromkeys(to_nearest)) if all(lines) else ()
        by_objects = [next(screened) for _ in lines]
        found.append(Caught(name, shields, not shields and any([*to_corners, *by_objects[:5]])))
    return tuple(found)


def _screened(field: Battlefield, origin: complex, ends: Points, standing: Segments) -> list[bool]:
    """Return whether an object that gives Cover lies between the origin and each end."""
    objects = field.filter(standing, lambda n: field.is_object(n) and not field.stroke(n).low)
    if not len(objects.a):
        return [False] * len(ends)
    between = crossed(origin, ends, objects)
    screens = {number for number in set().union(*between) if not field.holds(number, origin)}
    return [not screens.isdisjoint(numbers) for numbers in between]

"""The map as attacks see it, and the values that describe what an attack catches."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np
import shapely
from msgspec import Struct

from petard.geometry.area import Line, Point
from petard.geometry.arrays import Points, Segments, cross
from petard.geometry.index import Index
from petard.geometry.lines import Stroke

ON_A_WALL = 0.5
"""Feet. An aim this close to a wall is on it."""
_SIGNS = {None: 0, "left": -1, "right": 1}


class Space(NamedTuple):
    """The square that a creature fills."""

    center: Point
    side: float

    def edge(self, heading: complex) -> float:
        """Return the feet from its center to its edge. `heading` is one foot long."""
        return self.side / 2 / max(abs(heading.real), abs(heading.imag))

    def contains(self, point: complex) -> bool:
        """Return whether a point is inside the square."""
        x, y = self.center
        return max(abs(point.real - x), abs(point.imag - y)) < self.side / 2


class Caught(NamedTuple):
    name: str
    shields: tuple[str, ...] = ()
    """Outermost first."""
    cover: bool = False
    """Whether an object is in the way, or walls hide part of a creature but not all of it."""
    beyond: bool = False
    """It is in the template of an area that spreads, but no path reaches it."""


class Catch(NamedTuple):
    structures: tuple[Caught, ...]
    """Nearest first, as are the creatures."""
    creatures: tuple[Caught, ...]
    zone: str | None
    """Where an area goes off."""
    outline: Line
    """The template, or the path of a single shot."""
    fills: bool = False
    """Whether the area covers at least nine tenths of the zone that it goes off in."""
    holes: tuple[Line, ...] = ()
    """The ground inside the outline that an area that spreads does not reach."""


class Battlefield(Struct, frozen=True):
    """A map as it now stands."""

    index: Index
    spaces: Mapping[str, Space]
    stands: Callable[[str], bool]
    """Whether a section is still there to be hit."""
    blocks: Callable[[str], bool]
    """Whether a standing section is in the way, as an open door or an object is not."""
    stroke: Callable[[str], Stroke]

    def standing(self, points: Points, reach: float = 0) -> Segments:
        return self.filter(self.index.near(points, reach), self.stands)

    def filter(self, segments: Segments, test: Callable[[str], bool]) -> Segments:
        owners, owner = np.unique(segments.owner, return_inverse=True)
        passes = [test(self.index.names[number]) for number in owners.tolist()]
        return segments.only(np.array(passes, np.bool_)[owner])

    def line(self, number: int) -> Line:
        return self.index.lines[self.index.names[number]]

    def filled(self, number: int) -> bool:
        """Whether a line is the outline of a pillar or an object, and not a wall around a space."""
        return self.stroke(self.index.names[number]).filled and len(self.line(number)) > 3

    def holds(self, number: int, point: complex) -> bool:
        """Return whether a point is inside a pillar or an object."""
        return self.filled(number) and bool(
            shapely.contains_xy(shapely.Polygon(self.line(number)), point.real, point.imag)
        )

    def is_object(self, name: str) -> bool:
        return self.stroke(name).kind == "object"

    def facing(self, walls: Segments, origin: complex) -> Segments:
        """Return the walls less the one-way walls that let through what comes from a point."""
        owners, owner = np.unique(walls.owner, return_inverse=True)
        sides = [_SIGNS[self.stroke(name).blocks_from] for name in self.names_of(owners.tolist())]
        if not any(sides):
            return walls
        return walls.only(np.array(sides)[owner] * cross(walls.b - walls.a, origin - walls.a) >= 0)

    def between(self, origin: complex, ends: Points) -> Segments:
        """Return the sections that can be in the way from one point to some others."""
        standing = self.standing(np.append(ends, origin))
        return self.facing(self.filter(standing, self.blocks), origin)

    def names_of(self, numbers: Collection[int]) -> tuple[str, ...]:
        return tuple(self.index.names[number] for number in numbers)


class Origin(NamedTuple):
    """The point that an attack spreads from."""

    point: complex
    astride: tuple[int, ...] = ()
    """The section that it sits in, on neither side, and that so shields both."""
    along: Collection[int] = ()
    """The sections of the wall that it lies against, which do not shield one another."""


def nearest_spot(segments: Segments, point: complex) -> tuple[int, complex]:
    spots = segments.nearest(point)
    best = abs(spots - point).round(6).argmin()
    return int(segments.owner[best]), complex(spots[best])


def section_at(
    field: Battlefield, aim: complex, walls: Segments, reach: float
) -> tuple[int, complex] | None:
    """The section that a point is on or the support that it is in, and the spot."""
    if not len(walls.a):
        return None
    number, spot = nearest_spot(walls, aim)
    if field.holds(number, aim):
        return number, aim
    return (number, spot) if abs(spot - aim) <= reach else None

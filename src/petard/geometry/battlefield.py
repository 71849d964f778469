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
"""An aim within this many feet of a wall counts as on it."""
_SIGNS = {None: 0, "left": -1, "right": 1}


class Space(NamedTuple):
    """The square that a creature fills."""

    center: Point
    side: float

    def edge(self, heading: complex) -> float:
        """Return the feet from the center to the edge, along the unit vector `heading`."""
        return self.side / 2 / max(abs(heading.real), abs(heading.imag))

    def contains(self, point: complex) -> bool:
        """Return whether a point is inside the square."""
        x, y = self.center
        return max(abs(point.real - x), abs(point.imag - y)) < self.side / 2


class Caught(NamedTuple):
    """A structure or creature that an attack catches."""

    name: str
    shields: tuple[str, ...] = ()
    """The sections between it and the attack's origin, outermost first."""
    cover: bool = False
    """Whether an object is in the way, or walls hide part of a creature but not all of it."""
    beyond: bool = False
    """Whether it is inside an area that goes round corners, but no path reaches it."""


class Catch(NamedTuple):
    """Everything that one aim catches."""

    structures: tuple[Caught, ...]
    """These are nearest first, as are the creatures."""
    creatures: tuple[Caught, ...]
    zone: str | None
    """The zone in which an area goes off."""
    outline: Line
    """The template, or the path of a single shot."""
    fills: bool = False
    """Whether the area covers at least nine tenths of the zone that it goes off in."""
    holes: tuple[Line, ...] = ()
    """The ground inside the outline that an area that spreads does not reach."""


class Battlefield(Struct, frozen=True):
    """One storey's sections and creatures. A section's number is its place in the index."""

    index: Index
    spaces: Mapping[str, Space]
    stands: Callable[[str], bool]
    """Whether a section is still there to be hit."""
    blocks: Callable[[str], bool]
    """Whether a standing section blocks attacks. Open doors and objects do not."""
    stroke: Callable[[str], Stroke]

    def standing(self, points: Points, reach: float = 0) -> Segments:
        """Return the segments of the standing sections near the box around some points."""
        return self.filter(self.index.near(points, reach), self.stands)

    def filter(self, segments: Segments, test: Callable[[str], bool]) -> Segments:
        """Return the segments of the sections whose names pass a test."""
        owners, owner = np.unique(segments.owner, return_inverse=True)
        passes = [test(self.index.names[number]) for number in owners.tolist()]
        return segments.only(np.array(passes, np.bool_)[owner])

    def line(self, number: int) -> Line:
        return self.index.lines[self.index.names[number]]

    def filled(self, number: int) -> bool:
        """Return whether a section is the outline of a pillar or an object."""
        return self.stroke(self.index.names[number]).filled and len(self.line(number)) > 3

    def holds(self, number: int, point: complex) -> bool:
        """Return whether a point is inside a pillar or an object."""
        return self.filled(number) and bool(
            shapely.contains_xy(shapely.Polygon(self.line(number)), point.real, point.imag)
        )

    def is_object(self, name: str) -> bool:
        return self.stroke(name).kind == "object"

    def facing(self, walls: Segments, origin: complex) -> Segments:
        """Return the walls, without the one-way walls that do not block from `origin`."""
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
    """The section that the point lies inside, if any. It shields both of its sides."""
    along: Collection[int] = ()
    """The sections of the wall that the point lies against. They do not shield each other."""


def nearest_spot(segments: Segments, point: complex) -> tuple[int, complex]:
    """Return the number of the line nearest to a point, and the nearest spot on it."""
    spots = segments.nearest(point)
    best = abs(spots - point).round(6).argmin()
    return int(segments.owner[best]), complex(spots[best])


def section_at(
    field: Battlefield, aim: complex, walls: Segments, reach: float
) -> tuple[int, complex] | None:
    """Return the number of the section within `reach` of a point, and the spot, or None."""
    if not len(walls.a):
        return None
    number, spot = nearest_spot(walls, aim)
    if field.holds(number, aim):
        return number, aim
    return (number, spot) if abs(spot - aim) <= reach else None

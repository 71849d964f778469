"""What an aim catches, and what shields each thing that it catches."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np
import shapely
from msgspec import Struct

from petard.geometry import templates
from petard.geometry.area import Area, Line, Point
from petard.geometry.arrays import Points, Segments, cross, ranges, xy
from petard.geometry.index import Index
from petard.geometry.lines import SQUARE, Stroke, middle
from petard.geometry.rays import crossed, short_of_walls
from petard.geometry.templates import CORNERS, Template
from petard.parsing.refusals import Refused

ON_A_WALL = 0.5
"""Feet. An aim this close to a wall is on it."""
NUDGE = 0.05
MOST_CAUGHT = 5000
MOST_SIGHTED = 16
"""How many of a big creature's caught squares are tried for a clear line, nearest first."""
_SIGNS = {None: 0, "left": -1, "right": 1}


class Space(NamedTuple):
    """The square that a creature fills."""

    center: Point
    side: float

    def edge(self, heading: complex) -> float:
        """Return the feet from its center to its edge. `heading` is one foot long."""
        return self.side / 2 / max(abs(heading.real), abs(heading.imag))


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


class Field(Struct, frozen=True):
    """A map as it now stands."""

    index: Index
    spaces: Mapping[str, Space]
    stands: Callable[[str], bool]
    """Whether a section is still there to be hit."""
    blocks: Callable[[str], bool]
    """Whether a standing section is in the way, as an open door or an object is not."""
    stroke: Callable[[str], Stroke]

    def standing(self, points: Points, reach: float = 0) -> Segments:
        return self.those(self.index.near(points, reach), self.stands)

    def those(self, segments: Segments, test: Callable[[str], bool]) -> Segments:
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
        sides = [_SIGNS[self.stroke(name).blocks_from] for name in self.named(owners.tolist())]
        if not any(sides):
            return walls
        return walls.only(np.array(sides)[owner] * cross(walls.b - walls.a, origin - walls.a) >= 0)

    def between(self, origin: complex, ends: Points) -> Segments:
        """Return the sections that can be in the way from one point to some others."""
        standing = self.standing(np.append(ends, origin))
        return self.facing(self.those(standing, self.blocks), origin)

    def named(self, numbers: Collection[int]) -> tuple[str, ...]:
        return tuple(self.index.names[number] for number in numbers)


class Origin(NamedTuple):
    """The point that an attack spreads from."""

    point: complex
    astride: tuple[int, ...] = ()
    """The section that it sits in, on neither side, and that so shields both."""
    along: Collection[int] = ()
    """The sections of the wall that it lies against, which do not shield one another."""


class Laid(NamedTuple):
    """An area in its place on the map."""

    template: Template
    origin: Origin
    aim: complex
    goes_off: complex
    source: Space | None = None
    """Whom it comes from, and so spares."""

    def zone(self, field: Field) -> str | None:
        """Return the zone that it goes off in."""
        at = self.goes_off.real, self.goes_off.imag
        return None if self.origin.astride else field.index.zone_at(at)

    def squares(self, field: Field) -> dict[str, list[complex]]:
        """Return the creatures in its template, each with the centers of its squares that are."""
        spaces = {
            n: space for n, space in field.spaces.items() if not _is_source(space, self.source)
        }
        return _covered(spaces, self.template)


def catch(
    field: Field, area: Area | None, at: Point, attacker: Space | Point | None = None
) -> Catch:
    """Return what an area, or with no area a single shot, catches when aimed at a point."""
    if area is None:
        source = attacker.center if isinstance(attacker, Space) else attacker
        return _shot(field, complex(*at), None if source is None else complex(*source))
    laid, standing, walls = lay(field, area, at, attacker)
    template, origin, zone = laid.template, laid.origin, laid.zone(field)
    walls = field.facing(walls, origin.point)
    return Catch(
        shielded_structures(field, origin, hit_by(field, template, laid.aim, standing), walls),
        _creatures(field, origin, laid.squares(field), walls, standing),
        zone,
        templates.outline(template),
        zone is not None and templates.fills(templates.shape(template), field.index.floors[zone]),
    )


def lay(
    field: Field, area: Area, at: Point, attacker: Space | Point | None
) -> tuple[Laid, Segments, Segments]:
    """Return an area in its place, the sections that stand near it, and those in the way."""
    aim = complex(*at)
    if attacker is not None and not isinstance(attacker, Space):
        attacker = Space(attacker, 0)
    source = None if attacker is None else complex(*attacker.center)
    if area.shape == "emanation":
        return _emanation(field, area, attacker or _space_at(field, at))
    if templates.is_burst(area):
        template = templates.around(area, aim)
        standing, walls = _nearby(field, template)
        origin = _burst(field, aim, source, walls)
        return Laid(template, origin, aim, origin.point), standing, walls
    if attacker is None or source == aim:
        raise Refused(f"a {area.shape} needs a point to start from and another to aim at.")
    return _directed(field, area, aim, attacker)


def _space_at(field: Field, at: Point) -> Space:
    """The space of the creature at a point, or else the point."""
    there = [space for space in field.spaces.values() if _holds(space, complex(*at))]
    return min(there, key=lambda space: math.dist(space.center, at), default=Space(at, 0))


def _nearby(field: Field, template: Template, side: float = 0) -> tuple[Segments, Segments]:
    """The sections that stand near a template, and those of them that are in the way."""
    # A creature may be caught with most of its space outside the area.
    widest = max([side, *(space.side for space in field.spaces.values())])
    standing = field.standing(template.corners(), widest + 2 * ON_A_WALL)
    return standing, field.those(standing, field.blocks)


def _emanation(field: Field, area: Area, source: Space) -> tuple[Laid, Segments, Segments]:
    center = complex(*source.center)
    template = templates.around(area, center, source.side)
    standing, walls = _nearby(field, template)
    origin = Origin(center) if source.side else _burst(field, center, None, walls)
    return Laid(template, origin, center, center, source), standing, walls


def _directed(
    field: Field, area: Area, aim: complex, attacker: Space
) -> tuple[Laid, Segments, Segments]:
    center = complex(*attacker.center)
    heading = (aim - center) / abs(aim - center)
    edge = attacker.edge(heading)
    template = templates.along(area, center + edge * heading, heading)
    standing, walls = _nearby(field, template, attacker.side)
    walls = field.facing(walls, center)
    reach = min(max(abs(aim - center), edge) - NUDGE, edge + area.size)
    beyond = center + heading * np.array([edge + NUDGE, reach])
    start, goes_off = short_of_walls(center, beyond, walls).tolist()
    if edge and start != beyond[0]:
        # A wall at or within the attacker's edge is still in the way.
        template = templates.along(area, start, heading)
    else:
        start = center + heading * max(0, edge - NUDGE)
    return Laid(template, Origin(start), aim, goes_off, attacker), standing, walls


def _is_source(space: Space, source: Space | None) -> bool:
    if source is None:
        return False
    return space == source if source.side else _holds(space, complex(*source.center))


def _burst(field: Field, aim: complex, source: complex | None, walls: Segments) -> Origin:
    struck = _struck(field, aim, walls, ON_A_WALL)
    if struck is None:
        return Origin(aim)
    number, spot = struck
    along = _same_wall(field, number, walls)
    if source is not None and field.filled(number):
        spot = _nearest(walls.of_line(number), source)[1]
    if source is None or abs(source - spot) < NUDGE:
        return Origin(spot, (number,), along)
    return Origin(spot + NUDGE * (source - spot) / abs(source - spot), (), along)


def _nearest(segments: Segments, point: complex) -> tuple[int, complex]:
    spots = segments.nearest(point)
    best = abs(spots - point).round(6).argmin()
    return int(segments.owner[best]), complex(spots[best])


def _struck(
    field: Field, aim: complex, walls: Segments, reach: float
) -> tuple[int, complex] | None:
    """The section that a point is on or the support that it is in, and the spot."""
    if not len(walls.a):
        return None
    number, spot = _nearest(walls, aim)
    if field.holds(number, aim):
        return number, aim
    return (number, spot) if abs(spot - aim) <= reach else None


def _same_wall(field: Field, first: int, walls: Segments) -> set[int]:
    """The sections that carry on from one without a sharp turn."""
    leaving: dict[Point, list[tuple[int, complex]]] = defaultdict(list)
    for number in np.unique(walls.owner).tolist():
        line = field.line(number)
        for end, inward in (line[0], line[1]), (line[-1], line[-2]):
            leaving[end].append((number, complex(*inward) - complex(*end)))
    found, waiting = {first}, [first]
    for number in waiting:
        line = field.line(number)
        for end, inward in (line[0], line[1]), (line[-1], line[-2]):
            for other, onward in leaving[end]:
                turn = onward * (complex(*end) - complex(*inward)).conjugate()
                if other not in found and turn.real > 0.5 * abs(turn):
                    found.add(other)
                    waiting.append(other)
    return found


def hit_by(
    field: Field, template: Template, aim: complex, standing: Segments
) -> dict[int, complex]:
    """Return the structures that an area hits, each with the point that it is hit at."""
    objects = field.those(standing, field.is_object)
    hit = _sections_hit(
        field, template, aim, standing.only(~np.isin(standing.owner, objects.owner))
    )
    if numbers := np.unique(objects.owner).tolist():
        centers = [complex(*middle(field.line(number))) for number in numbers]
        shares, depths = templates.shares(template, objects), template.depths(np.array(centers))
        aimed_inside = template.depths(np.array([aim]))[0] >= 0
        for number, center, depth in zip(numbers, centers, depths, strict=True):
            if depth > 0 or shares.get(number, 0) > 0.5:
                hit[number] = center
            elif aimed_inside and _struck(field, aim, objects.of_line(number), ON_A_WALL):
                hit[number] = aim
    if len(hit) > MOST_CAUGHT:
        raise Refused(f"that catches {len(hit):,} sections, and the limit is {MOST_CAUGHT:,}.")
    return hit


def _sections_hit(
    field: Field, template: Template, aim: complex, standing: Segments
) -> dict[int, complex]:
    shares = templates.shares(template, standing)
    hit = {n: complex(*middle(field.line(n))) for n, share in shares.items() if share > 0.5}
    if hit or not shares:
        return hit
    enters, leaves = template.spans(standing)
    inside = Segments(standing.at(enters), standing.at(leaves), standing.owner)
    inside = inside.only(np.isin(inside.owner, list(shares)) & (inside.a != inside.b))
    number = _nearest(inside, aim)[0]
    return {number: complex(inside.at(0.5)[inside.owner == number][0])}


def shielded_structures(
    field: Field, origin: Origin, hit: Mapping[int, complex], walls: Segments
) -> tuple[Caught, ...]:
    """Return the structures that are hit, nearest first, with what lies in line before each."""
    order = sorted(hit, key=lambda number: round(abs(hit[number] - origin.point), 6))
    ends = np.array([hit[number] for number in order], np.complex128)
    found = []
    for number, between in zip(order, crossed(origin.point, ends, walls), strict=True):
        spared = origin.along if number in origin.along else (number,)
        shields = [
            each for each in dict.fromkeys([*origin.astride, *between]) if each not in spared
        ]
        found.append(Caught(field.index.names[number], field.named(shields)))
    return tuple(found)


def _covered(spaces: Mapping[str, Space], template: Template) -> dict[str, list[complex]]:
    """The creatures that an area catches, each with the centers of its squares that are caught."""
    names = list(spaces)
    sides = np.array([space.side for space in spaces.values()], np.float64)
    centers = np.array([complex(*space.center) for space in spaces.values()], np.complex128)
    across = (sides / SQUARE).round().clip(1).astype(np.intp)
    near = template.depths(centers) > -sides
    owner, place = ranges(np.zeros_like(across), near * across**2)
    row, column = np.divmod(place, across[owner])
    side = (sides / across)[owner]
    squares = centers[owner] + sides[owner] * CORNERS[0] + side * (column + 0.5 + 1j * (row + 0.5))
    covered = templates.covers(template, squares, side)
    found = defaultdict(list)
    for number, square in zip(owner[covered].tolist(), squares[covered].tolist(), strict=True):
        found[names[number]].append(square)
    return found


def _holds(space: Space, point: complex) -> bool:
    (x, y), side = space
    return max(abs(point.real - x), abs(point.imag - y)) < side / 2


def _creatures(
    field: Field,
    origin: Origin,
    struck: Mapping[str, list[complex]],
    walls: Segments,
    standing: Segments,
) -> tuple[Caught, ...]:
    """What protects each creature, given the points at which the attack meets it."""

    def distance(point: complex) -> float:
        return abs(point - origin.point)

    ends = {}
    for name in sorted(struck, key=lambda name: distance(complex(*field.spaces[name].center))):
        center, side = complex(*field.spaces[name].center), field.spaces[name].side
        spots = sorted(struck[name], key=distance)[:MOST_SIGHTED]
        # A square may reach through a slanting wall. The creature in it does not.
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
        shields = field.named(dict.fromkeys(to_nearest)) if all(lines) else ()
        by_objects = [next(screened) for _ in lines]
        found.append(Caught(name, shields, not shields and any([*to_corners, *by_objects[:5]])))
    return tuple(found)


def _screened(field: Field, origin: complex, ends: Points, standing: Segments) -> list[bool]:
    """Return whether an object that gives Cover lies between the origin and each end."""
    objects = field.those(standing, lambda n: field.is_object(n) and not field.stroke(n).low)
    if not len(objects.a):
        return [False] * len(ends)
    between = crossed(origin, ends, objects)
    screens = {number for number in set().union(*between) if not field.holds(number, origin)}
    return [not screens.isdisjoint(numbers) for numbers in between]


def _shot(field: Field, aim: complex, source: complex | None) -> Catch:
    """One target: what is at the aim, or else what the shot meets on its way there."""
    origin = Origin(aim if source is None else source)
    path = np.array([origin.point, aim])
    spaces = {
        name: space
        for name, space in field.spaces.items()
        if source is None or not _holds(space, source)
    }
    reach = max([SQUARE, *(space.side for space in spaces.values())])
    standing = field.standing(path, reach)
    walls = field.facing(field.those(standing, field.blocks), origin.point)
    drawn = tuple((x, y) for x, y in xy(path).tolist())

    def structure(number: int, spot: complex) -> Catch:
        return Catch(shielded_structures(field, origin, {number: spot}, walls), (), None, drawn)

    def creature(names: list[str], near: complex) -> Catch:
        name = min(names, key=lambda name: abs(complex(*spaces[name].center) - near))
        center = complex(*spaces[name].center)
        # A big creature may show only the part that is aimed at, as through a doorway.
        spot = aim if spaces[name].side > SQUARE and _holds(spaces[name], aim) else center
        seen_from = Origin(center) if source is None else origin
        return Catch((), _creatures(field, seen_from, {name: [spot]}, walls, standing), None, drawn)

    there = [name for name, space in spaces.items() if _holds(space, aim)]
    nearest = min((abs(complex(*spaces[name].center) - aim) for name in there), default=math.inf)

    def outranks_creatures(name: str) -> bool:
        """An object shares its ground with creatures, so the one nearer the aim is meant."""
        center = complex(*middle(field.index.lines[name]))
        return not field.is_object(name) or abs(center - aim) < nearest

    aimed_at = field.those(standing, outranks_creatures) if there else standing
    if struck := _struck(field, aim, aimed_at, ON_A_WALL):
        return structure(*struck)
    if there:
        return creature(there, aim)
    if origin.point != aim:
        way = Segments(path[:1], path[1:], np.zeros(1, np.intp))
        if met := [
            name
            for name, (center, side) in spaces.items()
            if templates.shares(templates.Convex(complex(*center) + CORNERS * side * 0.99), way)
        ]:
            return creature(met, origin.point)
        if between := crossed(origin.point, path[1:], walls)[0]:
            *shields, last = field.named(between)
            return Catch((Caught(last, tuple(shields)),), (), None, drawn)
    if struck := _struck(field, aim, standing, SQUARE / 2):
        return structure(*struck)
    return Catch((), (), None, drawn)

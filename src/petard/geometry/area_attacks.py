"""Places an area attack on the map, and finds what it catches along straight lines."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from petard.geometry import templates
from petard.geometry.area import Area, Point
from petard.geometry.arrays import Segments, ranges
from petard.geometry.battlefield import (
    ON_A_WALL,
    Battlefield,
    Catch,
    Origin,
    Space,
    nearest_spot,
    section_at,
)
from petard.geometry.cover import shielded_creatures, shielded_structures
from petard.geometry.lines import SQUARE, middle
from petard.geometry.rays import short_of_walls
from petard.geometry.templates import CORNERS, Template
from petard.parsing.refusals import Refused

NUDGE = 0.05
"""Feet by which an origin is moved off a wall, so that it lies on one side."""
MOST_CAUGHT = 5000


class PlacedArea(NamedTuple):
    """An area that has been placed on the map."""

    template: Template
    origin: Origin
    aim: complex
    goes_off: complex
    source: Space | None = None
    """The attacker's space, which the area does not catch."""

    def zone(self, field: Battlefield) -> str | None:
        """Return the zone in which the area goes off."""
        at = self.goes_off.real, self.goes_off.imag
        return None if self.origin.astride else field.index.zone_at(at)

    def squares(self, field: Battlefield) -> dict[str, list[complex]]:
        """Return the creatures in the template, each with the centers of its caught squares."""
        spaces = {
            n: space for n, space in field.spaces.items() if not _is_source(space, self.source)
        }
        return _covered_squares(spaces, self.template)


def catch_area(
    field: Battlefield, area: Area, at: Point, attacker: Space | Point | None = None
) -> Catch:
    """Return what an area catches when it is aimed at a point."""
    placed, standing, walls = place_area(field, area, at, attacker)
    template, origin, zone = placed.template, placed.origin, placed.zone(field)
    walls = field.facing(walls, origin.point)
    return Catch(
        shielded_structures(
            field, origin, structures_hit(field, template, placed.aim, standing), walls
        ),
        shielded_creatures(field, origin, placed.squares(field), walls, standing),
        zone,
        templates.outline(template),
        zone is not None and templates.fills(templates.shape(template), field.index.floors[zone]),
    )


def place_area(
    field: Battlefield, area: Area, at: Point, attacker: Space | Point | None
) -> tuple[PlacedArea, Segments, Segments]:
    """Return the placed area, the standing sections near it, and those of them that block."""
    aim = complex(*at)
    if attacker is not None and not isinstance(attacker, Space):
        attacker = Space(attacker, 0)
    source = None if attacker is None else complex(*attacker.center)
    if area.shape == "emanation":
        return _emanation(field, area, attacker or _space_at(field, at))
    if templates.is_burst(area):
        template = templates.around(area, aim)
        standing, walls = _nearby(field, template)
        origin = _burst_origin(field, aim, source, walls)
        return PlacedArea(template, origin, aim, origin.point), standing, walls
    if attacker is None or source == aim:
        raise Refused(f"a {area.shape} needs a point to start from and another to aim at.")
    return _directed(field, area, aim, attacker)


def _space_at(field: Battlefield, at: Point) -> Space:
    """Return the space of the creature at a point, or else a space of no size there."""
    there = [space for space in field.spaces.values() if space.contains(complex(*at))]
    return min(there, key=lambda space: math.dist(space.center, at), default=Space(at, 0))


def _nearby(field: Battlefield, template: Template, side: float = 0) -> tuple[Segments, Segments]:
    """Return the standing sections near a template, and those of them that block attacks."""
    # A creature may be caught with most of its space outside the area.
    widest = max([side, *(space.side for space in field.spaces.values())])
    standing = field.standing(template.corners(), widest + 2 * ON_A_WALL)
    return standing, field.filter(standing, field.blocks)


def _emanation(
    field: Battlefield, area: Area, source: Space
) -> tuple[PlacedArea, Segments, Segments]:
    center = complex(*source.center)
    template = templates.around(area, center, source.side)
    standing, walls = _nearby(field, template)
    origin = Origin(center) if source.side else _burst_origin(field, center, None, walls)
    return PlacedArea(template, origin, center, center, source), standing, walls


def _directed(
    field: Battlefield, area: Area, aim: complex, attacker: Space
) -> tuple[PlacedArea, Segments, Segments]:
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
    return PlacedArea(template, Origin(start), aim, goes_off, attacker), standing, walls


def _is_source(space: Space, source: Space | None) -> bool:
    if source is None:
        return False
    return space == source if source.side else space.contains(complex(*source.center))


def _burst_origin(
    field: Battlefield, aim: complex, source: complex | None, walls: Segments
) -> Origin:
    """Return a burst's origin. One aimed at a wall goes off on the attacker's side of it."""
    struck = section_at(field, aim, walls, ON_A_WALL)
    if struck is None:
        return Origin(aim)
    number, spot = struck
    along = _same_wall(field, number, walls)
    if source is not None and field.filled(number):
        spot = nearest_spot(walls.of_line(number), source)[1]
    if source is None or abs(source - spot) < NUDGE:
        return Origin(spot, (number,), along)
    return Origin(spot + NUDGE * (source - spot) / abs(source - spot), (), along)


def _same_wall(field: Battlefield, first: int, walls: Segments) -> set[int]:
    """Return the sections that continue from the `first` without a sharp turn."""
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


def structures_hit(
    field: Battlefield, template: Template, aim: complex, standing: Segments
) -> dict[int, complex]:
    """Return the structures that an area hits, each with the point that it is hit at."""
    objects = field.filter(standing, field.is_object)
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
            elif aimed_inside and section_at(field, aim, objects.of_line(number), ON_A_WALL):
                hit[number] = aim
    if len(hit) > MOST_CAUGHT:
        raise Refused(f"that catches {len(hit):,} sections, and the limit is {MOST_CAUGHT:,}.")
    return hit


def _sections_hit(
    field: Battlefield, template: Template, aim: complex, standing: Segments
) -> dict[int, complex]:
    """Return the sections that are over half inside, or else the touched one nearest the aim."""
    shares = templates.shares(template, standing)
    hit = {n: complex(*middle(field.line(n))) for n, share in shares.items() if share > 0.5}
    if hit or not shares:
        return hit
    enters, leaves = template.spans(standing)
    inside = Segments(standing.at(enters), standing.at(leaves), standing.owner)
    inside = inside.only(np.isin(inside.owner, list(shares)) & (inside.a != inside.b))
    number = nearest_spot(inside, aim)[0]
    return {number: complex(inside.at(0.5)[inside.owner == number][0])}


def _covered_squares(spaces: Mapping[str, Space], template: Template) -> dict[str, list[complex]]:
    """Return the creatures in a template, each with the centers of its caught squares."""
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

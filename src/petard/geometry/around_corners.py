"""Finds what an area catches when it spreads round corners."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from math import tau

import numpy as np
import shapely

from petard.geometry import templates
from petard.geometry.area import Area, Line, Point
from petard.geometry.area_attacks import place_area, structures_hit
from petard.geometry.arrays import Points, Segments, as_lines, cross
from petard.geometry.battlefield import Battlefield, Catch, Caught, Space
from petard.geometry.cover import shielded_structures
from petard.geometry.lines import DIGITS
from petard.geometry.paths import CLEAR, Paths, sealed
from petard.geometry.rays import crossed, short_of_walls

SMALLEST_HOLE = 0.25
"""In square feet. A smaller hole is only the sliver along a wall, and is not drawn."""
MANY_POINTS = 200
_BESIDE = CLEAR / 2 * np.exp(1j * (0.5 + tau * np.arange(3) / 3))
"""Three tiny offsets from a point on a wall. At least one of them lands on each side."""


def catch_around_corners(
    field: Battlefield,
    area: Area,
    at: Point,
    attacker: Space | Point | None,
    leaks: Callable[[str], bool],
    gap: float,
) -> Catch:
    """Return what an area catches along paths that go round walls.

    A path may cross only the sections for which `leaks` is true. Anything else in the template is
    marked `beyond`, with the shields on the straight line to it. Walls that come within `gap` feet
    of each other count as joined.
    """
    placed, standing, walls = place_area(field, area, at, attacker)
    template, origin, zone = placed.template, placed.origin, placed.zone(field)
    hit = structures_hit(field, template, placed.aim, standing)
    walls = field.facing(walls, origin.point)
    walls = walls.only(~np.isin(walls.owner, origin.astride))
    porous = field.filter(walls, leaks)
    solid = walls.only(~np.isin(walls.owner, porous.owner))
    corners = template.corners()
    limit = float(abs(corners - origin.point).max())
    paths = Paths(origin.point, limit, template, sealed(solid, field.index.near(corners, gap), gap))

    # A big creature's square may stick out through a wall, so its points are pulled back.
    spots = {
        name: np.array(squares)
        if squares == [center := complex(*field.spaces[name].center)]
        else short_of_walls(center, np.array(squares), solid)
        for name, squares in placed.squares(field).items()
    }
    ways = _reached(field, paths, spots | _contact_points(field, hit, solid), porous)
    if hit and ways.keys().isdisjoint(field.names_of(hit)):  # It may graze a nearer section.
        grazed = structures_hit(
            field, template, placed.aim, standing.only(~np.isin(standing.owner, [*hit]))
        )
        ways |= _reached(field, paths, _contact_points(field, grazed, solid), porous)
        hit |= {n: spot for n, spot in grazed.items() if field.index.names[n] in ways}
    astride = field.names_of(origin.astride)

    def by_path(name: str, in_line: tuple[str, ...]) -> Caught:
        if name not in ways:
            return Caught(name, in_line, beyond=True)
        return Caught(name, (*(each for each in astride if each in in_line), *ways[name]))

    nearest = {name: each[abs(each - origin.point).argmin()] for name, each in spots.items()}
    names = sorted(nearest, key=lambda name: abs(nearest[name] - origin.point))
    lines = crossed(origin.point, np.array([nearest[n] for n in names], np.complex128), walls)
    ground = paths.ground()
    outline, *holes = _rings(ground) or [templates.outline(template)]
    return Catch(
        tuple(by_path(s.name, s.shields) for s in shielded_structures(field, origin, hit, walls)),
        tuple(
            by_path(n, astride + field.names_of(met)) for n, met in zip(names, lines, strict=True)
        ),
        zone,
        outline,
        zone is not None and templates.fills(ground, field.index.floors[zone]),
        tuple(holes),
    )


def _rings(ground: shapely.Polygon) -> list[Line]:
    rings = shapely.get_rings(ground)
    large = np.asarray(shapely.area(shapely.polygons(rings))) >= SMALLEST_HOLE
    large[:1] = True
    rings = shapely.simplify(rings[large], CLEAR / 2, preserve_topology=False)
    return as_lines(shapely.transform(rings, lambda points: points.round(DIGITS)))


def _contact_points(
    field: Battlefield, hit: Mapping[int, complex], solid: Segments
) -> dict[str, Points]:
    """Return points beside each structure. A path to any of them reaches the structure."""
    walls, faces = set(solid.owner.tolist()), {}
    for number, spot in hit.items():
        spots = spot + _BESIDE
        if number in walls and field.filled(number):  # A pillar is reached on any of its sides.
            sides = solid.of_line(number)
            along = (sides.b - sides.a) / abs(sides.b - sides.a)
            spots = sides.at(0.5) - 1j * CLEAR / 2 * along * np.sign(cross(sides.a, sides.b).sum())
        faces[field.index.names[number]] = spots
    return faces


def _reached(
    field: Battlefield, paths: Paths, spots: Mapping[str, Points], porous: Segments
) -> dict[str, tuple[str, ...]]:
    """Return the things that a path reaches, each with the sections that its path crosses."""
    if not spots:
        return {}
    points = np.concatenate(list(spots.values()))
    counts, within = [len(each) for each in spots.values()], None
    if len(points) > MANY_POINTS:
        # The path to a pillar's near side rules out most paths to its other sides.
        near = [each[abs(each - paths.origin).argmin()] for each in spots.values()]
        within = paths.to(np.array(near))[0].repeat(counts) + 1e-6
    feet, bends = paths.to(points, within)
    bounds = pairwise([0, *np.cumsum(counts).tolist()])
    nearest = {
        name: start + int(feet[start:end].argmin())
        for name, (start, end) in zip(spots, bounds, strict=True)
    }
    reached = {name: spot for name, spot in nearest.items() if feet[spot] < np.inf}
    ways: dict[str, tuple[str, ...]] = dict.fromkeys(reached, ())
    for bend in {int(bends[spot]) for spot in reached.values()} if len(porous.a) else ():
        route = paths.route(bend)
        # A bend at the edge of a breach is on its line, so each leg is drawn a little past it.
        legs = [(a, b + CLEAR / 2 * (b - a) / abs(b - a)) for a, b in pairwise(route)]
        before = [n for a, b in legs for n in crossed(a, np.array([b]), porous)[0]]
        names = [name for name, spot in reached.items() if bends[spot] == bend]
        last = crossed(route[-1], points[[reached[name] for name in names]], porous)
        for name, after in zip(names, last, strict=True):
            ways[name] = tuple(
                n for n in field.names_of(dict.fromkeys(before + after)) if n != name
            )
    return ways

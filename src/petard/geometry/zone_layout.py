"""Finds an imported map's zones: closes doorways, guesses kinds, and splits long caves."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
import shapely

from petard.geometry import chokepoints
from petard.geometry.area import Line, Outline, Point
from petard.geometry.arrays import Linework, Shapes, coordinates, distance_inside
from petard.geometry.doorways import Doorway, doorways
from petard.geometry.floor_plan import FloorPlan
from petard.geometry.ground_by_evidence import (
    CAVE_MOUTH,
    THICKEST_WALL,
    WIDEST_FURNITURE,
    Guess,
    Hints,
    guesses,
)
from petard.geometry.lines import Stroke, length, middle, rounded, width
from petard.geometry.natural_walls import natural_sections
from petard.geometry.zones import (
    Sides,
    containing_faces,
    faces_of,
    outlines,
    overlapped_zones,
    reading_order,
    split,
)

SHORTEST_CAVE_WALL = 8
"""In squares."""


class Layout(NamedTuple):
    outlines: list[Outline]
    """The zones' outlines, in reading order."""
    guesses: list[Guess]
    dividers: list[Line]
    sides: list[tuple[int, ...]]
    """The zones that each section borders, including the room behind a thick wall."""
    rough: list[bool]
    """Whether each section is natural rock."""


def lay_out_zones(sections: Sequence[Stroke], size: Point, grid: float, hints: Hints) -> Layout:
    """Return the zones of a map, with a guess at the kind of each."""
    lines = Linework(sections)
    natural = np.zeros(len(sections), np.bool_) if hints.solid else natural_sections(lines, grid)
    given = list(hints.dividers)
    gaps = doorways(lines, given, size, grid)
    closed = {frozenset(gap.line) for gap in gaps}
    curtains = (tuple(rounded(*point) for point in line) for line in hints.curtains)
    gaps += (Doorway(line, True) for line in curtains if frozenset(line) not in closed)
    dividers = given + [gap.line for gap in gaps]
    plan = FloorPlan(lines, natural, dividers, size, grid)
    # A gap with no room for a zone behind it is only a niche, such as a hearth.
    niches = (plan.across_dividers[len(given) :].min(axis=1, initial=0) < 0) & np.array(
        [gap.framed for gap in gaps], np.bool_
    )
    if niches.any():
        gaps = list(compress(gaps, ~niches))
        plan = FloorPlan(lines, natural, given + [gap.line for gap in gaps], size, grid)
    guessed = guesses(plan, hints)

    pairs = plan.across_dividers[len(given) :].tolist()
    kept = [
        _separates_zones(plan, guessed, gap, *pair) for gap, pair in zip(gaps, pairs, strict=True)
    ]
    dividers = given + [gap.line for gap, keep in zip(gaps, kept, strict=True) if keep]
    joined = _groups([pair for pair, keep in zip(pairs, kept, strict=True) if not keep])
    splitter = _Splitter(plan, guessed, find_caves=not hints.setting)
    parts = {
        group: found
        for group in (*joined, *((face,) for face in splitter.faces_to_split(set().union(*joined))))
        if len(found := splitter.parts(group)) > 1 or len(group) > 1
    }

    def finished(faces: Shapes, guessed: list[Guess]) -> Layout:
        beside = _bordering(sections, plan.sides, faces, guessed, grid)
        return Layout(outlines(faces), guessed, dividers, beside, natural.tolist())

    if not parts:
        return finished(plan.faces, guessed)

    dividers.extend(splitter.cuts)
    same = np.setdiff1d(np.arange(len(plan.faces)), list(chain(*parts)))
    new = list(chain(*parts.values()))
    faces = np.append(plan.faces[same], [face for face, _ in new])
    guessed = [guessed[face] for face in same.tolist()] + [guess for _, guess in new]
    order = reading_order(faces)
    renumbered = np.full(len(plan.faces), -1)
    renumbered[same] = order.argsort()[: len(same)]
    plan.sides.update_faces(faces[order], renumbered, dividers)
    return finished(faces[order], [guessed[face] for face in order.tolist()])


def with_terraces(sections: Sequence[Stroke], layout: Layout, size: Point, grid: float) -> Layout:
    """Return an upper storey's layout with each railed roof or balcony parted from the open air."""
    rails = [
        each.line
        for each, zones in zip(sections, layout.sides, strict=True)
        if each.low and each.kind == "object"
        if not each.filled or width(each.line) > WIDEST_FURNITURE * grid
        if all(layout.guesses[zone].ground == "outdoor" for zone in zones)
    ]
    if not rails:
        return layout
    lines = Linework(sections)
    faces, _ = faces_of(lines, size, grid, [*layout.dividers, *rails])
    one, other = Sides(Linework(list(map(Stroke, rails))), faces, grid, ()).across().T
    dividers = [*layout.dividers, *compress(rails, one != other)]
    rings = outlines(faces)
    sources = overlapped_zones(rings, {str(n): each for n, each in enumerate(layout.outlines)})
    if len(faces) == len(layout.outlines) or not all(sources):
        return layout
    guessed = [layout.guesses[int(next(iter(each)))] for each in sources]
    beside = _bordering(sections, Sides(lines, faces, grid, dividers), faces, guessed, grid)
    return Layout(rings, guessed, dividers, beside, layout.rough)


def _bordering(
    sections: Sequence[Stroke], sides: Sides, faces: Shapes, guessed: Sequence[Guess], grid: float
) -> list[tuple[int, ...]]:
    """Return the zones that each section borders, including the room behind a thick wall."""
    beside = sides.each()
    for number, room in _behind_thick_walls(sections, beside, faces, guessed, grid).items():
        beside[number] += (room,)
    return beside


def _behind_thick_walls(
    sections: Sequence[Stroke],
    beside: Sequence[tuple[int, ...]],
    faces: Shapes,
    guessed: Sequence[Guess],
    grid: float,
) -> dict[int, int]:
    """Return the room that each section holds up as the outer face of a thick wall."""
    outer = {
        zones for zones in set(beside) if {guessed[n].ground for n in zones} == {"outdoor", "solid"}
    }
    numbers = [n for n, zones in enumerate(beside) if zones in outer] if outer else []
    if not numbers:
        return {}
    a, b = (np.array([complex(*sections[n].line[end]) for n in numbers]) for end in (0, -1))
    centers = np.array([complex(*middle(sections[n].line)) for n in numbers])
    depths = np.array([1.05, -1.05, 0.6, -0.6]) * THICKEST_WALL * grid
    probe, face = containing_faces(faces, (centers + 1j * np.sign(b - a) * depths[:, None]).ravel())
    return {
        numbers[spot % len(numbers)]: room
        for spot, room in sorted(zip(probe.tolist(), face.tolist(), strict=True))
        if guessed[room].ground == "indoor"
    }


def _groups(pairs: Sequence[Sequence[int]]) -> list[tuple[int, ...]]:
    """Return the connected components, of two or more numbers, that some pairs form."""
    linked = defaultdict(list)
    for one, other in pairs:
        if one != other:
            linked[one].append(other)
            linked[other].append(one)
    found = []
    while linked:
        group = [next(iter(linked))]
        for number in group:
            group += linked.pop(number, ())
        found.append(tuple(sorted(set(group))))
    return found


def _separates_zones(
    plan: FloorPlan, guessed: Sequence[Guess], gap: Doorway, one: int, other: int
) -> bool:
    """Return whether to keep a gap's divider. A wall that stops short indoors gets none."""
    if one == other:
        return False
    if min(one, other) < 0 or guessed[one].ground != guessed[other].ground:
        return True
    if guessed[one].ground != "indoor" or not gap.framed:
        return False
    return bool(plan.outline[[one, other]].min() >= 5 * length(gap.line))


class _Splitter:
    """Splits caves from the outdoors, and long rooms into zones. `cuts` collects the dividers."""

    def __init__(self, plan: FloorPlan, guessed: Sequence[Guess], find_caves: bool) -> None:
        self._plan, self._guessed = plan, guessed
        self.cuts: list[Line] = []
        grounds = np.array([each.ground for each in guessed], str)
        self._rooms, rock = np.flatnonzero(grounds == "indoor"), grounds == "solid"
        beside_rock = plan.backed_by(rock) > SHORTEST_CAVE_WALL * plan.grid
        self._with_caves = (grounds == "outdoor") & beside_rock & find_caves
        self._rock = shapely.STRtree(plan.faces[rock])

    def faces_to_split(self, skipped: set[int]) -> list[int]:
        """Return the faces that may need splitting, apart from the `skipped` ones."""
        plan, rooms = self._plan, self._rooms
        long = rooms[chokepoints.too_long(plan.faces[rooms], plan.grid, plan.inner_feet[rooms])]
        return [
            n
            for n in np.append(long, np.flatnonzero(self._with_caves)).tolist()
            if n not in skipped
        ]

    def parts(self, group: tuple[int, ...]) -> list[tuple[shapely.Polygon, Guess]]:
        """Return the zones made by merging a group of faces and then splitting the result."""
        plan, faces, found = self._plan, list(group), []
        guess = self._guessed[faces[plan.area[faces].argmax()]]
        walls = plan.standing_in(group)
        for face in shapely.get_parts(shapely.union_all(plan.faces[faces])):
            caves = self._with_caves[faces].any()
            mouths = (
                chokepoints.mouths(face, walls, self._rock, plan.size, plan.grid) if caves else []
            )
            for part in self._cut(face, walls, mouths):
                is_cave = mouths and distance_inside(coordinates(part), plan.size).min() > 0
                own = Guess("indoor", CAVE_MOUTH) if is_cave else guess
                rooms = self._rooms_of(part, walls) if own.ground == "indoor" else [part]
                found += [(room, own) for room in rooms]
        return found

    def _rooms_of(self, face: shapely.Polygon, walls: Shapes) -> list[shapely.Polygon]:
        grid = self._plan.grid
        if not chokepoints.too_long(
            np.array([face]), grid, shapely.length(walls).sum(keepdims=True)
        ):
            return [face]
        parts = self._cut(face, walls, chokepoints.narrow_cuts(face, walls, grid))
        return [
            room
            for part in parts
            for room in self._cut(part, walls, chokepoints.straight_cuts(part, grid))
        ]

    def _cut(self, face: shapely.Polygon, walls: Shapes, cuts: Sequence[Line]) -> Shapes:
        self.cuts += cuts
        return split(face, walls, cuts, self._plan.grid) if cuts else np.array([face])

"""From a real map's sections to its zones: closing doorways, guessing, and parting long caves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from petard.geometry import narrows
from petard.geometry.area import Line, Outline, Point
from petard.geometry.arrays import Flags, Shapes, coordinates
from petard.geometry.doorways import Doorway, doorways
from petard.geometry.floor_plan import FloorPlan
from petard.geometry.guessing import CAVE_MOUTH, Guess, Signs, guesses
from petard.geometry.lines import Stroke, length, rounded
from petard.geometry.roughness import rough
from petard.geometry.zones import holders, outlines

SHORTEST_CAVE_WALL = 8
"""In squares."""


class Layout(NamedTuple):
    outlines: list[Outline]
    """In reading order."""
    guesses: list[Guess]
    dividers: list[Line]
    sides: list[tuple[int, ...]]
    """The zones that each section borders."""
    rough: list[bool]
    """Whether each section is natural rock."""


def laid_out(sections: Sequence[Stroke], size: Point, grid: float, signs: Signs) -> Layout:
    """Return the zones of a map, with a guess at what each is."""
    natural = np.zeros(len(sections), np.bool_) if signs.solid else rough(sections, grid)
    walls = [each.line for each in sections if each.parts_zones]
    given = list(signs.dividers)
    gaps = doorways(walls, given, size, grid)
    closed = {frozenset(gap.line) for gap in gaps}
    curtains = (tuple(rounded(*point) for point in line) for line in signs.curtains)
    gaps += (Doorway(line, True) for line in curtains if frozenset(line) not in closed)
    dividers = given + [gap.line for gap in gaps]
    plan = FloorPlan(sections, natural, dividers, size, grid)
    guessed = guesses(plan, signs)

    sides = plan.beyond[len(given) :].tolist()
    kept = [_parts_rooms(plan, guessed, gap, *pair) for gap, pair in zip(gaps, sides, strict=True)]
    merges = any(one != other for (one, other), keep in zip(sides, kept, strict=True) if not keep)
    dividers = given + [gap.line for gap, keep in zip(gaps, kept, strict=True) if keep]

    def redivided(more: list[Line]) -> tuple[FloorPlan, list[Guess]]:
        dividers.extend(more)
        after = FloorPlan(sections, natural, dividers, size, grid)
        return after, _inherited(after.faces, plan.faces, guessed)

    mouths, caves = ([], []) if signs.setting else _cave_mouths(plan, guessed)
    if merges or mouths:
        plan, guessed = redivided(mouths)
        for face in holders(plan.faces, np.array([complex(*at) for at in caves], np.complex128))[1]:
            if plan.edge[face] == 0:
                guessed[face] = Guess("indoor", CAVE_MOUTH)
    # What is still too long after a parting at its narrow places is a wide hall.
    for at_narrows in True, False:
        if not (cuts := _cuts(plan, guessed, at_narrows)):
            break
        plan, guessed = redivided(cuts)
    return Layout(outlines(plan.faces), guessed, dividers, plan.sides.each(), natural.tolist())


def _parts_rooms(
    plan: FloorPlan, guessed: Sequence[Guess], gap: Doorway, one: int, other: int
) -> bool:
    """Return whether a gap closes a room, as a wall that only stops short indoors does not."""
    if one == other:
        return False
    if min(one, other) < 0 or guessed[one].ground != guessed[other].ground:
        return True
    if guessed[one].ground != "indoor" or not gap.framed:
        return False
    return bool(plan.outline[[one, other]].min() >= 5 * length(gap.line))


def _are(guessed: Sequence[Guess], ground: str) -> Flags:
    return np.array([each.ground == ground for each in guessed], np.bool_)


def _cave_mouths(plan: FloorPlan, guessed: Sequence[Guess]) -> tuple[list[Line], list[Point]]:
    rock = _are(guessed, "solid")
    beside_rock = plan.backed_by(rock) > SHORTEST_CAVE_WALL * plan.grid
    lines, caves = [], []
    for face in np.flatnonzero(_are(guessed, "outdoor") & beside_rock).tolist():
        found = narrows.mouths(
            plan.faces[face], plan.standing_in(face), plan.faces[rock], plan.size, plan.grid
        )
        lines += found[0]
        caves += found[1]
    return lines, caves


def _cuts(plan: FloorPlan, guessed: Sequence[Guess], at_narrows: bool) -> list[Line]:
    rooms, found = np.flatnonzero(_are(guessed, "indoor")), []
    for number in rooms[
        narrows.too_long(plan.faces[rooms], plan.grid, plan.inner_feet[rooms])
    ].tolist():
        face = plan.faces[number]
        cuts = at_narrows and narrows.narrow_cuts(face, plan.standing_in(number), plan.grid)
        found += cuts or narrows.straight_cuts(face, plan.grid)
    return found


def _inherited(faces: Shapes, before: Shapes, guessed: Sequence[Guess]) -> list[Guess]:
    """Return for each face the guess of the largest earlier face that it shares floor with."""
    inside, was_inside = (coordinates(shapely.point_on_surface(each)) for each in (faces, before))
    new, old = np.hstack([holders(before, inside), holders(faces, was_inside)[::-1]])
    found = [Guess("solid")] * len(faces)
    for pair in np.argsort(shapely.area(before)[old], kind="stable").tolist():
        found[new[pair]] = guessed[old[pair]]
    return found

"""Tells tents from houses."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import shapely

from petard.geometry.area import Point
from petard.geometry.lines import GAP, Stroke, area, follows_grid, length
from petard.geometry.zone_layout import Layout

# Areas are in squares.
LARGEST_TENT = 40
LARGEST_ON_THE_GRID = 12
"""A larger rectangle that follows the grid is a house, even with no door."""
LARGEST_WITH_A_DOOR = 20
FEWEST_TENTS = 2


def tents(sections: Sequence[Stroke], layout: Layout, grid: float) -> set[int]:
    """Return the zones that are tents, if there are enough of them for a camp.

    A tent is small, convex and windowless, and stands by itself outdoors. Its way in has no door,
    unless the tent is round.
    """
    outdoors = {n for n, guess in enumerate(layout.guesses) if guess.ground == "outdoor"}
    adjoining = (zones for zones in layout.sides if len(zones) > 1 and outdoors.isdisjoint(zones))
    alone = set(range(len(layout.guesses))).difference(outdoors, *adjoining) if outdoors else set()
    if len(alone) < FEWEST_TENTS:
        return set()
    around, ends = defaultdict(list), Counter[Point]()
    for each, zones in zip(sections, layout.sides, strict=True):
        if each.parts_zones and not outdoors.isdisjoint(zones):
            ends.update((each.line[0], each.line[-1]))
            for zone in alone.intersection(zones):
                around[zone].append(each)

    def is_tent(zone: int) -> bool:
        outline, walls = layout.outlines[zone], around[zone]
        squares, kinds = area(outline) / grid**2, {each.kind for each in walls}
        if layout.guesses[zone].ground != "indoor" or squares > LARGEST_TENT or "window" in kinds:
            return False
        shape = shapely.Polygon(outline[0]).simplify(GAP * grid / 2)
        joined = any(ends[each.line[end]] > 2 for each in walls for end in (0, -1))
        if joined or shape.area < 0.95 * shape.convex_hull.area:
            return False
        if "door" in kinds:
            return int(shapely.get_num_coordinates(shape)) > 6 and squares <= LARGEST_WITH_A_DOOR
        opening = length(outline[0]) - sum(length(each.line) for each in walls)
        house = squares > LARGEST_ON_THE_GRID and follows_grid(outline[0])
        return GAP * grid < opening < 0.4 * length(outline[0]) and not house

    found = set(filter(is_tent, around))
    return found if len(found) >= FEWEST_TENTS else set()

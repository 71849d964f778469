"""Tells tents from houses."""

from collections import defaultdict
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
    around: dict[int, list[int]] = defaultdict(list)
    for number, zones in enumerate(layout.sides) if outdoors else ():
        if not outdoors.isdisjoint(zones) and sections[number].parts_zones:
            for zone in zones:
                around[zone].append(number)
    ends = defaultdict[Point, int](int)
    around = {zone: numbers for zone, numbers in around.items() if zone not in outdoors}
    for each in sections if len(around) >= FEWEST_TENTS else ():
        ends[each.line[0]] += each.parts_zones
        ends[each.line[-1]] += each.parts_zones

    def is_tent(zone: int) -> bool:
        outline, walls = layout.outlines[zone], [sections[number] for number in around[zone]]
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

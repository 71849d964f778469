"""Guesses whether each region of an imported map is a room, open ground or rock.

It weighs doors, furniture, lighting and shape, and gives a reason wherever a guess is doubtful.
"""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

import numpy as np
import shapely
from msgspec import Struct

from petard.geometry.area import Line, Point
from petard.geometry.arrays import Flags
from petard.geometry.floor_plan import FloorPlan
from petard.geometry.ground_by_shape import OPEN_SHARE, filled_in, narrow, outcrops
from petard.geometry.lines import Ground, Lighting, Setting
from petard.geometry.yards import houses_in, yards
from petard.geometry.zones import containing_faces

# Lengths and areas are in squares.
THICKEST_WALL = 1.3
WIDEST_FURNITURE = 2.0
WIDEST_OUTCROP = 5.0
SMALLEST_COMPOUND, NARROWEST_COMPOUND = 144, 8
INTRICATE = 1.2
"""Buildings have simple outlines. Walls with a greater `intricacy` were dug out of rock."""
GORGE_SHARE = 0.15
"""A gorge has over this share of its outline on the map's edge, and a cave has less."""
HOUSE_TURNING, STREET_TURNING = 75, -135
"""In degrees. A house turns at least one corner, and a street passes at least two."""
MANY_DOORS = 5
"""A building with this many doors would have an outer door or a window."""
FEWEST_WALLS = 0.35
"""The least length of a dungeon's walls, as a share of the map's perimeter."""

NO_WAY_IN = "it has no way in, so it may be rock"
MAYBE_A_ROOM = "it has no way in, yet it may be a room"
MAYBE_OUTSIDE = "no door leads to it, yet it may be open ground"
CUT_OFF = "it runs off the picture, so it may be open ground"
MAYBE_A_YARD = "it is large and in daylight, so it may be a yard"
BLIND = "it has no window onto the outdoors, so it may be a yard"
MAYBE_A_GORGE = "it is in daylight, so it may be open ground between cliffs"
MAYBE_ROOFED = "it may have a roof"
CAVE_MOUTH = "it opens onto the outdoors, so it may have no roof"


class Hints(Struct, frozen=True):
    """What is known of a map besides its sections."""

    setting: Setting | None = None
    """The kind of place that the GM says it is."""
    lighting: Lighting | None = None
    dividers: Sequence[Line] = ()
    curtains: Sequence[Line] = ()
    solid: Sequence[Point] = ()
    """Points known to lie in rock. If there are any, every other face is floor."""
    occupied: Sequence[Point] = ()
    """The positions of lights and creatures, which are seldom in rock."""


class Guess(NamedTuple):
    ground: Ground
    doubt: str = ""
    """Why the guess may be wrong, or "" if it is unlikely to be."""


def guesses(plan: FloorPlan, hints: Hints) -> list[Guess]:
    """Return a guess for each face of a plan."""
    evidence = _Evidence(plan, hints)
    if hints.solid:
        rock = np.zeros(len(plan.faces), np.bool_)
        rock[
            containing_faces(plan.faces, np.array([complex(*point) for point in hints.solid]))[1]
        ] = True
        dug = True
    else:
        rock, dug = evidence.rock()
    if hints.setting == "open country":
        sky = ~rock
    elif hints.setting == "underground" or hints.solid:
        sky = np.zeros_like(rock)
    else:
        sky = evidence.sky(rock, dug)
    grounds = np.select([rock, sky], ["solid", "outdoor"], "indoor").tolist()
    doubts = [""] * len(rock) if hints.solid else evidence.doubts(rock, sky, dug)
    return list(map(Guess, grounds, doubts))


class _Evidence:
    def __init__(self, plan: FloorPlan, hints: Hints) -> None:
        self.plan, self.setting, self.square = plan, hints.setting, plan.grid**2
        self.daylight, self.dark = hints.lighting == "daylight", hints.lighting == "dark"
        self.dim = hints.lighting in ("unlit", "dark")
        self.exposed = plan.edge_share >= OPEN_SHARE
        # The open end of a tunnel is not an entrance to the rock around it.
        outer_doorways = (plan.doorways > 0) & ~plan.natural & (not self.dark)
        doorways = np.where(self.exposed, outer_doorways, plan.openings > 0)
        self.entered = (plan.doors + plan.windows > 0) | doorways
        # Spare tokens and lights are often parked in the rock round a dungeon.
        self.furnished = np.where(
            self.exposed,
            plan.count_structures("object") > 1,
            plan.count_structures("object", WIDEST_FURNITURE * plan.grid)
            + plan.count_structures("support")
            + plan.count_points(hints.occupied)
            > 0,
        )
        self.blank = ~(self.entered | self.furnished)
        self.maybe_yards = np.zeros_like(self.blank)

    def rock(self) -> tuple[Flags, bool]:
        """Return which faces are solid, and whether the rest were dug out of them."""
        plan = self.plan
        certain = filled_in(plan.faces, ~self.entered, plan.grid) & (plan.doors == 0)
        inland = self.blank & ~self.exposed
        thick_walls = self._narrow(inland, THICKEST_WALL)
        if self.setting in (None, "underground"):
            # On a dark map, a face as narrow as a thick wall is more likely a passage.
            known = certain if self.dim or self.setting else certain | thick_walls
            rock = self._alternating(known)
            if self.setting or self._looks_dug(rock):
                return rock, True
        crags = self._narrow(inland & plan.natural & (plan.edge == 0), WIDEST_OUTCROP)
        islands = outcrops(plan.faces, self.blank, self.exposed, plan.grid)
        return certain | thick_walls | crags | islands, False

    def _narrow(self, faces: Flags, squares: float) -> Flags:
        found = faces.copy()
        found[faces] = narrow(self.plan.faces[faces], squares * self.plan.grid)
        return found

    def _alternating(self, known: Flags) -> Flags:
        """Return which faces are rock, assuming that each wall has rock on just one side."""
        plan = self.plan
        waiting = set(np.flatnonzero(self.blank & ~known).tolist())
        rock = known.copy()
        if not waiting:
            return rock
        around = plan.neighbors
        # The floor is connected, so it has the most wall, while rock has most of the map's edge.
        floorlike = plan.walled - plan.edge
        seeds = sorted(waiting, key=floorlike.__getitem__)
        decided = ~self.blank | (known & (plan.edge == 0) & (plan.area > 4 * self.square))

        def decided_feet(face: int) -> float:
            return sum(feet for other, feet in around[face].items() if decided[other])

        known_feet = {face: decided_feet(face) for face in waiting}
        queue = [(-feet, face) for face, feet in known_feet.items() if feet]
        heapify(queue)
        while waiting:
            face = heappop(queue)[1] if queue else seeds.pop()
            if face in waiting:
                waiting.remove(face)
                votes = (
                    -feet if rock[other] else feet
                    for other, feet in around[face].items()
                    if decided[other]
                )
                rock[face], decided[face] = sum(votes) > 0, True
                for other in waiting.intersection(around[face]):
                    known_feet[other] += around[face][other]
                    heappush(queue, (-known_feet[other], other))
        return rock

    def _looks_dug(self, rock: Flags) -> bool:
        """Return whether the supposed rock surrounds the map, as in a cave or a dungeon."""
        plan, perimeter = self.plan, 2 * sum(self.plan.size)
        outer, fewest = rock & (plan.edge > 0), FEWEST_WALLS * perimeter
        # Each wall counts for both its sides.
        if self.dark and plan.rough.sum() / 2 > fewest and not plan.windows[self.exposed].any():
            return True
        walls = plan.walled[outer].sum()
        if walls < fewest or plan.edge[outer].sum() < perimeter / 4:
            return False
        natural = plan.rough[outer].sum() > walls / 3
        surrounds = plan.edge[outer].sum() > 2 / 3 * perimeter
        cellar = surrounds and plan.doors.sum() / 2 >= MANY_DOORS
        if self.dim or cellar or (natural and (surrounds or not self.daylight)):
            return True
        return plan.intricacy(outer) > INTRICATE

    def sky(self, rock: Flags, dug: bool) -> Flags:
        """Return which faces are open to the sky."""
        plan = self.plan
        if dug:
            gorge = (
                plan.natural & (plan.edge_share > GORGE_SHARE) & (plan.doors == 0) & self.daylight
            )
            way_in = self.exposed & (
                (plan.windows > 0) | (~self.blank | self.daylight) & (not self.dark)
            )
            for face in np.flatnonzero(way_in & ~rock & ~plan.natural).tolist():
                way_in[face] = plan.turning(face) < HOUSE_TURNING
            return np.asarray((way_in | gorge) & ~rock)
        sky = self.exposed & ~rock
        widest = plan.area[sky].max(initial=0)
        for face in np.flatnonzero(~rock & (plan.edge > plan.grid) & (plan.walled > 0)).tolist():
            if plan.natural[face]:
                sky[face] |= self.daylight and plan.edge_share[face] > GORGE_SHARE
            elif sky[face]:  # The walls of a house bend round its inside.
                sky[face] = plan.area[face] == widest or plan.turning(face) < HOUSE_TURNING
            elif self.daylight or plan.windows[face]:  # Those of a street bend away from it.
                sky[face] = plan.turning(face) < STREET_TURNING and plan.edge[face] > 3 * plan.grid
        for face in np.flatnonzero(~rock & ~sky & self._large()).tolist():
            sky[face] = self._is_yard(face)
        found, self.maybe_yards = yards(plan, ~rock & ~sky, sky)
        sky |= found
        sky |= plan.natural & (plan.one_way > plan.walled / 2)  # A terrace between cliffs.
        # A face whose outline is largely open to the outdoors is outdoors too.
        for pair in plan.across_dividers[(plan.across_dividers >= 0).all(axis=1)].tolist():
            for face, other in pair, pair[::-1]:
                sky[face] |= sky[other] and plan.openings[face] > plan.outline[face] / 3
        return np.asarray(sky & ~rock)

    def _large(self) -> Flags:
        return np.asarray(self.plan.area > SMALLEST_COMPOUND * self.square)

    def _is_yard(self, face: int) -> bool:
        """Return whether an enclosed face has houses standing in it, or a whole sunlit wood."""
        plan = self.plan
        houses = houses_in(plan.faces[face], plan.grid)
        if houses and plan.area[face] > 2 * sum(houses) and plan.doors[face]:
            lived_in = plan.windows[face] > 0 or (plan.doors[face] > len(houses) and not self.dim)
            return self.daylight or (lived_in and len(houses) > 1)
        whole_map = plan.area[face] > 0.7 * plan.size[0] * plan.size[1]
        return bool(self.daylight and whole_map and not self.entered[face])

    def doubts(self, rock: Flags, sky: Flags, dug: bool) -> list[str]:
        """Return the reason to doubt each guess, or "" where there is little."""
        plan, room = self.plan, ~(rock | sky)
        built = rock & ~plan.natural & ~self._narrow(rock, 2.1)
        boxy = built & (plan.edge == 0)
        boxy[boxy] = plan.area[boxy] > 0.9 * shapely.area(shapely.convex_hull(plan.faces[boxy]))
        reasons = {NO_WAY_IN: room & self.blank & ~plan.natural & self.entered.any()}
        reasons[MAYBE_A_ROOM] = boxy & (plan.rough == 0)
        if self.setting in (None, "buildings"):
            wide = room & self._large() & (self.daylight and not dug)
            reasons |= {
                MAYBE_OUTSIDE: built & self.exposed & (not self.dark),
                CUT_OFF: room & self.exposed,
                BLIND: room & self.maybe_yards,
                MAYBE_A_YARD: wide & ~self._narrow(wide, NARROWEST_COMPOUND),
                MAYBE_A_GORGE: room & plan.natural & (plan.doors == 0) & self.daylight,
                MAYBE_ROOFED: sky & (~self.exposed | self.dark & (plan.windows == 0)),
            }
        return list(np.select(list(reasons.values()), list(reasons), "").tolist())

"""What borders, bears and touches what in a scene. Damage does not change it, so it is cached."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from petard.geometry.area import Line
from petard.geometry.lines import Stroke, length, middle
from petard.rules import collapse
from petard.scene.scene import Scene
from petard.scene.storeys import index_of, map_of, plans
from petard.scene.things import StructureKind

MEMBERS: dict[StructureKind, collapse.Member] = {
    "door": "door",
    "wall": "wall",
    "support": "support",
}
"""The structures that give points, in the order of their rolls."""

UNDRAWN_FEET = 10
"""The length of a wall that borders a room on a map, and has no line."""
TOUCHING = 1.0
"""Feet. Sections and objects this close can set each other alight."""
_MOST_ARRANGEMENTS = 100


class Relations:
    """Answers questions about one scene's layout, working each out when it is first asked."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._supports: dict[str, collapse.Support] = {}
        self._shares: dict[str, dict[str, Fraction]] = {}
        self._touching: dict[str, list[str]] = {}
        self._within: dict[tuple[str, float], list[str]] = {}
        self._arrangements: dict[Hashable, Relations] = {}
        self.reaches: dict[object, Any] = {}
        """What explosions have been found to catch."""

    def rearranged(self, scene: Scene) -> "Relations":
        """Return the relations of the same scene once some of its objects have moved.

        Trials move the same objects again and again, so each arrangement is remembered.
        """
        objects = ((name, scene.structures[name]) for name in self._objects)
        key = tuple([(each.zones, each.storey, scene.lines.get(name)) for name, each in objects])
        if key not in self._arrangements:
            if len(self._arrangements) > _MOST_ARRANGEMENTS:
                self._arrangements.clear()
            # Each storey's plan is cached for as long as `lines` is the same dict.
            moved = self._arrangements[key] = Relations(replace(scene, lines=dict(scene.lines)))
            moved._supports, moved._shares = self._supports, self._shares
            moved._objects, moved._arrangements = self._objects, self._arrangements
        return self._arrangements[key]

    @property
    def lines(self) -> Mapping[str, Line]:
        """The lines of the scene that these are the relations of."""
        return self._scene.lines

    def border(self, zone: str) -> list[str]:
        """Return the structures that are in a zone or on its border."""
        return self._borders.get(zone, [])

    def resting_on(self, zone: str) -> list[str]:
        """Return the zones that are directly above a zone."""
        return self._uppers.get(zone, [])

    def stacked(self, zone: str) -> bool:
        """Return whether a zone rests on another zone, or another rests on it."""
        return bool(self._scene.zones[zone].above) or zone in self._uppers

    def stack(self, zones: Iterable[str]) -> set[str]:
        """Return some zones, with all that rest on them or bear them, however indirectly."""
        found = set(zones)
        waiting = list(found)
        for zone in waiting:
            joined = {*self._scene.zones[zone].above, *self.resting_on(zone)} - found
            found |= joined
            waiting += joined
        return found

    def feet(self, name: str) -> float:
        """Return a structure's length."""
        return length(self._scene.lines[name]) if name in self._scene.lines else UNDRAWN_FEET

    def support(self, zone: str) -> collapse.Support:
        """Return what holds a zone up."""
        if zone not in self._supports:
            self._supports[zone] = self._measure(zone)
        return self._supports[zone]

    def shares(self, zone: str) -> dict[str, Fraction]:
        """Return the share of a zone that rests on each zone below it.

        That is by area where they lie over one another on a map, and otherwise equal.
        """
        if zone not in self._shares:
            scene, below = self._scene, self._scene.zones[zone].above
            by_area = {lower: self._overlap(zone, lower) for lower in below}
            equal = {lower: Fraction(1, len(below)) for lower in below}
            drawn = zone in scene.outlines and all(by_area.values())
            self._shares[zone] = by_area if drawn else equal
        return self._shares[zone]

    def touching(self, name: str) -> list[str]:
        """Return the structures that touch a structure.

        A structure with no line touches every structure that shares a zone with it.
        """
        if name not in self._touching:
            scene, own = self._scene, self._scene.structures[name]
            drawn = name in scene.lines
            near = index_of(scene, own.storey).touching(name, TOUCHING) if drawn else []
            if not drawn or len(scene.lines) < len(scene.structures):
                beside = (other for zone in own.zones for other in self.border(zone))
                near += [n for n in beside if n != name and not (drawn and n in scene.lines)]
            self._touching[name] = list(dict.fromkeys(near))
        return self._touching[name]

    def within(self, name: str, feet: float) -> list[str]:
        """Return the sections within some feet of a drawn structure, on every storey."""
        if (name, feet) not in self._within:
            spot = middle(self._scene.lines[name])
            indexes = (index_of(self._scene, storey) for storey in plans(self._scene))
            self._within[name, feet] = [
                n for each in indexes for n in each.lines_near(spot, spot, feet)
            ]
        return self._within[name, feet]

    @property
    def bearing(self) -> Collection[str]:
        """The zones that others rest on."""
        return self._uppers.keys()

    @cached_property
    def riders(self) -> dict[str, list[str]]:
        """The creatures that are directly aboard each vehicle."""
        found: dict[str, list[str]] = {}
        for name, creature in self._scene.creatures.items():
            if creature.aboard:
                found.setdefault(creature.aboard, []).append(name)
        return found

    @cached_property
    def open_sides(self) -> list[tuple[str, ...]]:
        """The zones that meet on a map with no wall between them."""
        scene = self._scene
        found: list[tuple[str, ...]] = []
        divided = scene.map and any(map.dividers for map in (scene.map, *scene.storeys.values()))
        for storey, plan in plans(scene).items() if divided else ():
            if (map := map_of(scene, storey)).dividers:
                from petard.geometry.zones import sides

                found += sides([Stroke(line) for line in map.dividers], plan.outlines, map.grid)
        return found

    @cached_property
    def order(self) -> dict[str, int]:
        """Each zone's and structure's place in the scene."""
        return _numbered((*self._scene.zones, *self._scene.structures))

    @cached_property
    def zone_order(self) -> dict[str, int]:
        """Each zone's place in the scene. On a big map this is far cheaper than `order`."""
        return _numbered(tuple(self._scene.zones))

    @cached_property
    def _objects(self) -> list[str]:
        return [name for name, each in self._scene.structures.items() if each.kind == "object"]

    @cached_property
    def _borders(self) -> dict[str, list[str]]:
        structures = self._scene.structures
        return _by_zone(tuple(structures), tuple(map(attrgetter("zones"), structures.values())))

    @cached_property
    def _uppers(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, zone in self._scene.zones.items():
            for lower in zone.above:
                found[lower].append(name)
        return dict(found)

    def _overlap(self, upper: str, lower: str) -> Fraction:
        zones, outlines = self._scene.zones, self._scene.outlines
        if (
            not (upper in outlines and lower in outlines)
            or zones[upper].storey == zones[lower].storey
        ):
            return Fraction(0)
        from petard.geometry.outlines import share_over

        # In thousandths, so that exactly half stays exactly half.
        return Fraction(round(1000 * share_over(outlines[upper], outlines[lower])), 1000)

    def _measure(self, zone: str) -> collapse.Support:
        scene = self._scene
        members = {
            name: MEMBERS[each.kind]
            for name in self.border(zone)
            if (each := scene.structures[name]).kind in MEMBERS and not each.roof
        }
        if scene.zones[zone].deck:
            on_a_room = any(
                scene.zones[lower].kind == "indoor" for lower in scene.zones[zone].above
            )
            return collapse.deck_support(members, on_a_room)
        if zone not in scene.outlines:
            return collapse.counted_support(members)
        feet, edge = {name: self.feet(name) for name in members}, length(scene.outlines[zone][0])
        return collapse.measured_support(members, feet, edge, scene.rules.collapse)


# These two go through the whole scene, and are the same from one attack to the next.
@lru_cache(8)
def _numbered(names: tuple[str, ...]) -> dict[str, int]:
    return dict(zip(names, range(len(names)), strict=True))


@lru_cache(4)
def _by_zone(names: tuple[str, ...], borders: tuple[tuple[str, ...], ...]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name, zones in zip(names, borders, strict=True):
        for zone in zones:
            found[zone].append(name)
    return dict(found)

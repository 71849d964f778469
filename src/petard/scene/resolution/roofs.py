"""Roofs and floors. A room's roof is the floor of any room above, and is built when first hit."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from petard.parsing.words import match
from petard.scene.materials import made_of
from petard.scene.relations import Relations
from petard.scene.resolution.reach import Shield
from petard.scene.scene import TARGETS, Scene
from petard.scene.things import Structure


def roof_of(scene: Scene, relations: Relations, zone: str) -> str | None:
    """Return the name of a zone's roof, if it has one yet. If it has two, return the newer."""
    newest_first = reversed(relations.border(zone))
    return next((name for name in newest_first if scene.structures[name].roof), None)


def ceiling_gone(scene: Scene, relations: Relations, zone: str) -> bool:
    """Return whether a room is open to whatever is above it."""
    if scene.zones[zone].collapse.failed:
        return True
    roof = roof_of(scene, relations, zone)
    return roof is not None and not scene.structures[roof].standing


def with_structures(scene: Scene, built: Mapping[str, Structure]) -> Scene:
    """Return the scene with these structures added, or itself if it has them all."""
    missing = {name: each for name, each in built.items() if name not in scene.structures}
    return replace(scene, structures={**scene.structures, **missing}) if missing else scene


class Roofs:
    """The roofs and floors that one attack meets. Those that the scene lacks are `built`."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.relations = scene, Relations(scene)
        self.built: dict[str, Structure] = {}
        self._names: dict[str, str] = {}

    @property
    def ready(self) -> Scene:
        """The scene with the `built` roofs and floors added."""
        return with_structures(self.scene, self.built)

    def over(self, zone: str | None) -> tuple[Shield, ...]:
        """Return the roofs between the sky and a zone, highest first."""
        stack = [zone] if zone else []
        while stack and (uppers := self.relations.resting_on(stack[0])):
            stack.insert(0, max(uppers, key=lambda upper: self.relations.shares(upper)[stack[0]]))
        return self.of(stack)

    def between(self, start: str | None, end: str | None) -> tuple[Shield, ...] | None:
        """Return the floors from one zone to another, or None if neither is above the other."""
        if down := self._way_down(start, end):
            return self.of(down)
        up = self._way_down(end, start)
        return self.of(reversed(up)) if up else None

    def floored_between(self, one: str, other: str) -> bool:
        """Return whether either zone is above the other, with a room's roof between them."""
        zones = self.scene.zones
        way = self._way_down(one, other) or self._way_down(other, one)
        return any(zones[each].kind == "indoor" for each in way)

    def stacked(self, one: str, other: str) -> bool:
        """Return whether either zone is above the other."""
        return bool(self._way_down(one, other) or self._way_down(other, one))

    def of(self, zones: Iterable[str]) -> tuple[Shield, ...]:
        """Return the roofs of any of these zones that are standing rooms."""
        rooms = (
            n
            for n in zones
            if (z := self.scene.zones[n]).kind == "indoor" and not z.collapse.failed
        )
        return tuple(Shield(self._roof(room)) for room in rooms)

    def _way_down(self, upper: str | None, lower: str | None) -> list[str]:
        """Return the zones below `upper` down to `lower`, or nothing if no such way exists."""
        ways: dict[str, list[str]] = {upper: []} if upper and lower else {}
        waiting = list(ways)
        for zone in waiting:
            for below in self.scene.zones[zone].above:
                if below not in ways:
                    ways[below] = [*ways[zone], below]
                    waiting.append(below)
        return ways.get(lower or "", [])

    def _roof(self, zone: str) -> str:
        scene = self.scene
        if known := self._names.get(zone) or roof_of(scene, self.relations, zone):
            return known
        name = f"{zone}-roof"
        while any(match(name, scene.things(kind)) for kind in TARGETS):
            name += "-top"
        own = scene.zones[zone]
        roofs = scene.rules.buildings.roofs
        strength = made_of(roofs.get(own.collapse.supports) or roofs["stone"], scene)
        self.built[name] = Structure(strength, zones=(zone,), roof=True, storey=own.storey)
        self._names[zone] = name
        return name

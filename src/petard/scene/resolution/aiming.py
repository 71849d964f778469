"""Finding an attack's targets from a point on the map."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from math import dist
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from petard.geometry.area import Line, Point
from petard.geometry.lines import GAP, SQUARE, middle
from petard.parsing.refusals import Refused
from petard.rules.resistance import Damage
from petard.scene.attacks import Attack
from petard.scene.kinds.base import Force, Impact
from petard.scene.relations import Relations
from petard.scene.resolution.reach import Reach, Shield, Target
from petard.scene.resolution.roofs import Roofs, ceiling_gone
from petard.scene.resolution.shelter import Shelter
from petard.scene.resolution.targets import named, under_roofs, with_marks, with_spill, zone_of
from petard.scene.resolution.vehicles import carriers, with_riders_behind_armor
from petard.scene.scene import Scene
from petard.scene.storeys import index_of, plans

if TYPE_CHECKING:
    from petard.geometry.battlefield import Battlefield, Catch, Caught, Space

MOST_ONWARD = 20
"""How many more things a shot can pass, after the one that it was aimed at."""
_ANY_FORCE = Force(Damage(1), ())


class Aimed(NamedTuple):
    reach: Reach
    outline: Line
    """The template as a closed line, or the two ends of a single shot."""
    holes: tuple[Line, ...] = ()


def aim(
    scene: Scene,
    attack: Attack,
    at: Point,
    origin: Point | str | None = None,
    words: Sequence[str] = (),
    inside: str | None = None,
    storey: int = 0,
    roofs: Roofs | None = None,
) -> Aimed:
    """Return what an attack aimed at a point reaches. `words` such as `ilse:half` mark targets.

    `origin` is a point, or the name of the creature that attacks. `inside` is the zone that the
    GM says it goes off in.
    """
    aiming = _Aiming(scene, attack, at, origin, roofs or Roofs(scene))
    asked = storey
    if attack.overhead and not aiming.made_under_the_roof(storey):
        storey = _top_storey(scene, at)
    targets, found = aiming.on_storey(storey, inside)
    zone = inside or found.zone
    zones: tuple[str, ...] = (zone,) if zone else ()
    if aiming.from_overhead(storey):
        targets, zones = aiming.through_the_roof(targets, storey)
        # The attack goes down through the floors to any targets that the GM names.
        for lower in reversed([n for n in plans(scene) if asked <= n < storey and words]):
            targets = aiming.through_the_roof(aiming.on_storey(lower, None)[0], lower)[0] | targets
    for other in _open_storeys(scene, aiming.roofs.relations, at, storey) if attack.area else ():
        targets = aiming.on_storey(other, None)[0] | targets
    targets |= {name: Target(name) for name in aiming.caught_aboard(storey)}
    scene = aiming.roofs.ready
    # A shot from nowhere has no line, so only `behind` can say where it goes on to.
    shelter = Shelter(
        scene, aiming.attacker, (*zones, *aiming.made_in), bool(origin or attack.area)
    )
    for word in words:
        _take_riders(shelter, attack, targets, word)
    targets = with_spill(shelter, attack, targets)
    for word in words:
        _mark(scene, targets, word)
    targets = with_riders_behind_armor(scene, attack, targets, aiming.attacker)
    reach = Reach(tuple(targets.values()), zones, found.fills and zones == (found.zone,))
    return Aimed(reach, found.outline, found.holes)


class _Aiming:
    def __init__(
        self, scene: Scene, attack: Attack, at: Point, origin: Point | str | None, roofs: Roofs
    ) -> None:
        self.scene, self.attack, self.at, self.roofs = scene, attack, at, roofs
        self.attacker = origin if isinstance(origin, str) else None
        self.source = position(scene, origin) if isinstance(origin, str) else origin
        own = self.attacker and scene.creatures[self.attacker].zone
        self.made_in: tuple[str, ...] = (own,) if own else ()
        self.vehicles = carriers(scene, self.attacker) if self.attacker else []

    def on_storey(self, storey: int, inside: str | None) -> tuple[dict[str, Target], "Catch"]:
        """Return what the attack catches on one storey."""
        from petard.geometry.battlefield import Space

        scene, attack, field = self.scene, self.attack, _field(self.scene, storey, self.vehicles)
        source = None if self.from_overhead(storey) and not _is_directed(attack) else self.source
        space: Space | Point | None = source
        if self.attacker and source:
            own = scene.creatures.get([self.attacker, *self.vehicles][-1])
            space = Space(source, (own or scene.creatures[self.attacker]).size)
        found = self._catch(field, space)
        made_in = self.made_in or ([field.index.zone_at(source)] if source else [])
        zones = tuple(filter(None, [inside or found.zone, *made_in]))
        shelter = Shelter(scene, self.attacker, zones, map_decides=True)
        # An area hits only the walls that it covers, but a shot hits whatever is in its way.
        hit = {each.name for each in found.structures}
        targets = {}
        for name, between, cover, beyond in found.structures + found.creatures:
            walls = tuple(Shield(each, each in hit or not attack.area) for each in between)
            shields = (*self._across_storeys(name, walls, storey), *shelter.shields(name))
            targets[name] = (
                Target(name)
                if attack.ignore_cover
                else Target(name, shields, cover=cover, spilled=beyond)
            )
        if source and hit and not attack.area and attack.spill is not False:
            [struck] = hit
            onward = _Shot(field, shelter, source, self.at).onward(struck)
            targets[struck] = replace(targets[struck], onward=onward)
        return targets, found

    def _catch(self, field: "Battlefield", space: "Space | Point | None") -> "Catch":
        from petard.geometry.area_attacks import catch_area
        from petard.geometry.shots import catch_shot

        attack = self.attack
        if not attack.area:
            return catch_shot(field, self.at, space)
        if not attack.spreads or attack.ignore_cover:
            return catch_area(field, attack.area, self.at, space)
        from petard.geometry.around_corners import catch_around_corners

        leaks = cache(self._leaks)
        gap = GAP * (self.scene.map.grid if self.scene.map else SQUARE)
        found = catch_around_corners(field, attack.area, self.at, space, leaks, gap)
        touched = {each.name for each in found.structures if not each.beyond}

        def may_pass(name: str, caught: bool) -> bool:
            strength = self.scene.structures[name].strength
            return (caught or strength.soaks) and not strength.immunity(attack)

        def in_danger(each: "Caught") -> bool:
            """Return whether a path reaches a thing, or the blast could break through to it."""
            if not each.beyond:
                return True
            walls = [name for name in each.shields if not leaks(name)]
            return (
                attack.spill is not False
                and bool(walls)
                and may_pass(walls[0], walls[0] in touched)
                and all(may_pass(name, True) for name in walls)
            )

        return found._replace(
            structures=tuple(filter(in_danger, found.structures)),
            creatures=tuple(filter(in_danger, found.creatures)),
        )

    def _leaks(self, name: str) -> bool:
        """Return whether a structure stops no damage as it stands, as with a breach or a window."""
        structure = self.scene.structures[name]
        window = structure.kind == "window"
        impact = Impact(name, _ANY_FORCE, self.attack, self.scene.rules, None, False, window)
        return structure.strength.let_through(impact, None).damage is not None

    def caught_aboard(self, storey: int) -> list[str]:
        """Return everyone in the attacker's vehicle, if it is a burst that is aimed inside that."""
        scene, attack = self.scene, self.attack
        if not (self.vehicles and attack.area) or _is_directed(attack):
            return []
        hull = scene.creatures.get(self.vehicles[0]) or scene.structures[self.vehicles[0]]
        if not hull.at or hull.storey != storey or 2 * dist(hull.at, self.at) > (hull.size or 0):
            return []
        riders = self.roofs.relations.riders[self.vehicles[0]]
        spared = self.attacker if attack.area.shape == "emanation" else None
        return [name for name in riders if scene.creatures[name].present and name != spared]

    def made_under_the_roof(self, storey: int) -> bool:
        """Return whether the attack comes from inside the room that it is aimed into."""
        zone = index_of(self.scene, storey).zone_at(self.at)
        made_in = self.made_in or (
            [index_of(self.scene, storey).zone_at(self.source)] if self.source else []
        )
        return zone is not None and zone in made_in and self.scene.zones[zone].kind == "indoor"

    def from_overhead(self, storey: int) -> bool:
        return bool(self.attack.overhead) and not self.made_under_the_roof(storey)

    def through_the_roof(
        self, targets: dict[str, Target], storey: int
    ) -> tuple[dict[str, Target], tuple[str, ...]]:
        """Return an overhead attack's targets under any roof at its aim, and where it goes off."""
        scene, zone = self.scene, index_of(self.scene, storey).zone_at(self.at)
        if zone is None or self.attack.ignore_cover:
            return targets, (zone,) if zone else ()
        if scene.zones[zone].deck:  # It lands on a flat roof, which is that of the room below.
            below = index_of(scene, storey - 1).zone_at(self.at)
            roof = self.roofs.of([below]) if below and below in scene.zones[zone].above else ()
            return {
                each.name: Target(each.name) for each in roof if self.attack.area or not targets
            } | targets, (zone,)
        over = self.roofs.over(zone)
        covered = {
            name: replace(each, shields=over + each.shields) for name, each in targets.items()
        }
        if covered and not self.attack.area:
            return covered, ()
        covered, open_to_it = under_roofs(scene, self.roofs, covered, (zone,), None)
        return covered, open_to_it if self.attack.area else ()

    def _across_storeys(
        self, name: str, walls: tuple[Shield, ...], storey: int
    ) -> tuple[Shield, ...]:
        """Return the walls that shield a thing, allowing for an attacker on another storey."""
        scene, attacker = self.scene, self.attacker
        if not (attacker and self.made_in) or scene.creatures[attacker].storey == storey:
            return walls
        if self.attack.area and not _is_directed(self.attack):
            return walls
        own = self.made_in[0]
        if (floors := self.roofs.between(own, zone_of(scene, name))) is not None:
            return floors
        # The other walls of their own building are above or below them, and not in the way.
        return self._own_walls(name) + tuple(
            wall
            for wall in walls
            if not any(
                scene.zones[z].kind == "indoor" and self.roofs.stacked(own, z)
                for z in scene.structures[wall.name].zones
            )
        )

    def _own_walls(self, name: str) -> tuple[Shield, ...]:
        """Return those walls of the attacker's room that stand between them and a thing."""
        from petard.geometry.shots import in_the_way

        scene, [room] = self.scene, self.made_in
        if not self.source or self.attack.overhead or scene.zones[room].kind != "indoor":
            return ()
        field = _field(scene, scene.zones[room].storey, self.vehicles)
        walls = in_the_way(field, self.source, position(scene, name))
        own = (each for each in walls if room in scene.structures[each].zones)
        return tuple(Shield(each, not self.attack.area) for each in own)


def _is_directed(attack: Attack) -> bool:
    from petard.geometry.templates import is_burst

    return attack.area is not None and not is_burst(attack.area)


def _top_storey(scene: Scene, at: Point) -> int:
    """Return the highest storey with a floor at a point."""
    for storey in reversed(plans(scene)):
        zone = scene.zones.get(index_of(scene, storey).zone_at(at) or "")
        fallen = (
            zone
            and zone.collapse.failed
            and any(scene.zones[n].collapse.failed for n in zone.above)
        )
        if storey <= 0 or (zone and (zone.kind == "indoor" or zone.deck) and not fallen):
            return storey
    return 0


def _open_storeys(scene: Scene, relations: Relations, at: Point, storey: int) -> Iterator[int]:
    """Yield the storeys that an area reaches through floors that have gone."""
    for step in (1, -1) if len(plans(scene)) > 1 else ():
        here = storey
        while here + step in plans(scene):
            upper, lower = (
                index_of(scene, n).zone_at(at) for n in sorted((here, here + step), reverse=True)
            )
            if not (
                upper
                and lower
                and lower in scene.zones[upper].above
                and ceiling_gone(scene, relations, lower)
            ):
                break
            here += step
            yield here


def position(scene: Scene, name: str) -> Point:
    """Return where a creature or a structure is."""
    if name in scene.lines:
        return middle(scene.lines[name])
    if name in scene.creatures and (at := scene.creatures[name].at):
        return at
    raise Refused(f"{name} has no place on the map to aim at or from. Give a position as X,Y.")


def aim_point(scene: Scene, name: str, source: Point | None) -> Point:
    """Return where to aim at a creature or a structure, from a point.

    The middle of a wall that forms a ring is not on the wall, so its nearest point is taken.
    """
    line = scene.lines.get(name)
    if source and line and line[0] == line[-1] and scene.structures[name].along(line).parts_zones:
        from petard.geometry.outlines import nearest_point

        return nearest_point(line, source)
    return position(scene, name)


def _field(scene: Scene, storey: int, passed_by: Collection[str]) -> "Battlefield":
    from petard.geometry.battlefield import Battlefield, Space

    structures = scene.structures
    spaces = {
        n: Space(c.at, c.size)
        for n, c in scene.creatures.items()
        if c.at and c.present and c.storey == storey and not c.aboard and n not in passed_by
    }
    if not (scene.map or any(each.at for each in scene.creatures.values())):
        raise Refused("this scene has no map to aim on. Name the targets instead.")
    return Battlefield(
        index_of(scene, storey),
        spaces,
        stands=lambda name: structures[name].standing and name not in passed_by,
        blocks=lambda name: not structures[name].open and structures[name].kind != "object",
        stroke=cache(lambda name: structures[name].along(scene.lines[name])),
    )


def _take_riders(shelter: Shelter, attack: Attack, targets: dict[str, Target], word: str) -> None:
    """Add any riders that a word names, if their vehicle is caught.

    A single shot then targets the rider in place of the vehicle.
    """
    scene = shelter.scene
    if not any(each.aboard for each in scene.creatures.values()):
        return
    for name in (name for kind, name in named(scene, word)[0] if kind == "creature"):
        outermost = [name, *carriers(scene, name)][-1]
        if outermost != name and (vehicle := targets.get(outermost)):
            hull = tuple(each for each in shelter.shields(name) if each not in vehicle.shields)
            targets[name] = Target(name, vehicle.shields + hull)
            if not attack.area:
                del targets[outermost]


def _mark(scene: Scene, targets: dict[str, Target], word: str) -> None:
    hit = {name: scene.structures[name] for name in targets if name in scene.structures}
    try:  # Search the caught structures first, since the whole map may be large.
        things, marks = named(replace(scene, structures=hit, zones={}), word)
    except Refused:
        things, marks = named(scene, word)
    caught = [name for _, name in things if name in targets]
    if not caught:
        raise Refused(f"this aim does not catch {things[0][1]}. Aim elsewhere or leave it out.")
    targets |= {name: with_marks(scene, targets[name], marks) for name in caught}


class _Shot(NamedTuple):
    """A single shot with a line on the map."""

    field: "Battlefield"
    shelter: Shelter
    source: Point
    at: Point

    def onward(self, struck: str, line: Sequence[str] | None = None) -> tuple[Target, ...]:
        """Return what the shot may go on to from one section. `line` is all that lies beyond it."""
        from petard.geometry.shots import in_line, sheltering

        scene = self.shelter.scene
        soaks = scene.structures[struck].strength.soaks
        near = [] if soaks else self._living(sheltering(self.field, self.source, struck))
        if line is None and (soaks or near[1:]):
            line = self._living(in_line(self.field, self.source, self.at, struck))[:MOST_ONWARD]
        first, *rest = line or [""]
        if soaks and first in scene.structures:
            return (Target(first, spilled=True, onward=self.onward(first, rest)),)
        names = [first] if first and (soaks or first in near) else near
        return tuple(Target(name, self.shelter.shields(name), spilled=True) for name in names)

    def _living(self, names: Iterable[str]) -> list[str]:
        creatures = self.shelter.scene.creatures
        return [name for name in names if name not in creatures or creatures[name].state != "dead"]

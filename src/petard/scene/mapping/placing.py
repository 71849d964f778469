"""Places creatures. A position decides the zone, and the party reveals the zones it enters."""

from collections.abc import Collection, Sequence
from itertools import groupby

from petard.geometry.area import Point
from petard.geometry.lattice import Lattice
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.storeys import check_storey, index_of, map_of
from petard.scene.things import Creature


def zone_at(scene: Scene, point: Point, storey: int = 0) -> str | None:
    """Return the zone at a point on a storey, if there is one."""
    return index_of(scene, storey).zone_at(point)


def check_place(scene: Scene, point: Point, storey: int) -> None:
    """Refuse a point that is off the map, if there is one."""
    if scene.map:
        check_storey(scene, storey)
        map_of(scene, storey).check_holds(point)


def put(play: Play, name: str, at: Point) -> None:
    """Stand a creature at a point on its storey. Where no zone is drawn, it keeps its own."""
    scene, zone = play.scene, play.scene.creatures[name].zone
    drawn = zone_at(scene, at, scene.creatures[name].storey) if scene.outlines else None
    play.change("creatures", name, at=at, zone=drawn or (None if zone in scene.outlines else zone))


def spread(play: Play, names: Sequence[str], where: Point | str, clearance: float = 0) -> None:
    """Stand creatures of one storey side by side, around a point or in the middle of a zone."""
    from petard.geometry.standing_room import free_places

    def visible_and_large_first(name: str) -> tuple[bool, float]:
        return play.scene.creatures[name].hidden, -play.scene.creatures[name].size

    waiting, in_order = set(names), sorted(names, key=visible_and_large_first)
    for (hidden, _), alike in groupby(in_order, visible_and_large_first):
        scene, batch = play.scene, list(alike)
        storey, size = scene.creatures[batch[0]].storey, scene.creatures[batch[0]].size
        # Stepping around a hidden creature would show the players where it is.
        taken = [
            each.at
            for name, each in scene.creatures.items()
            if each.at and each.storey == storey and name not in waiting
            if hidden or not each.hidden
        ]
        lattice = map_of(scene, storey).lattice if scene.map else Lattice(size)
        start, walls = _start(scene, where, storey, size, lattice), index_of(scene, storey)
        places = free_places(walls, start, size, len(batch), taken, lattice, clearance)
        for name, at in zip(batch, places, strict=True):
            put(play, name, at)
        waiting -= set(batch)


def _start(scene: Scene, where: Point | str, storey: int, size: float, lattice: Lattice) -> Point:
    """Return where to start: the cell at a zone's middle, or a point (on hexes, its hex)."""
    from petard.geometry.outlines import label_point

    if isinstance(where, str):
        zone, point = where, label_point(scene.outlines[where])
    elif lattice.type == "squares":
        return where
    else:
        zone, point = zone_at(scene, where, storey) or "", where
    cell = lattice.snap(point, size)
    return cell if zone_at(scene, cell, storey) == zone else point


def enter(play: Play, names: Sequence[str], zone: str | None) -> None:
    """Put creatures in a zone. On a map, those that are elsewhere walk into the middle of it."""
    scene, storey = play.scene, play.scene.zones[zone].storey if zone else 0
    for name in names if zone or scene.outlines else ():
        play.change("creatures", name, storey=storey)
    if zone and zone in scene.outlines:
        places = {name: scene.creatures[name].at for name in names}
        absent = [n for n, at in places.items() if not (at and zone_at(scene, at, storey) == zone)]
        spread(play, absent, zone)
    for name in names:
        play.change("creatures", name, zone=zone)
        if scene.outlines and zone not in scene.outlines:
            play.change("creatures", name, at=None)


def reveal_hero_zone(play: Play, name: str) -> None:
    """Reveal a creature's zone, if it is one of the party and is not hidden."""
    creature = play.scene.creatures[name]
    zone = creature.zone
    if zone and creature.hero and not creature.hidden and not play.scene.zones[zone].revealed:
        play.change("zones", zone, revealed=True)


def sync_place(play: Play, name: str, before: Creature, given: Collection[str]) -> None:
    """Make a creature's zone and position agree, after the GM has overruled some of its keys."""
    creature = play.scene.creatures[name]
    if creature.at and ("at" in given or ("storey" in given and "zone" not in given)):
        if "zone" in given and "storey" not in given and creature.zone:
            play.change("creatures", name, storey=play.scene.zones[creature.zone].storey)
        check_place(play.scene, creature.at, play.scene.creatures[name].storey)
        put(play, name, creature.at)
    elif "zone" in given:
        enter(play, [name], creature.zone)
    after = play.scene.creatures[name]
    if (after.zone, after.hero, after.hidden) != (before.zone, before.hero, before.hidden):
        reveal_hero_zone(play, name)

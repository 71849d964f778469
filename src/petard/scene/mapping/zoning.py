"""Zones that follow the walls, and keep their names and state as they split and merge."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from petard.geometry.area import Outline, Point
from petard.parsing.refusals import Refused
from petard.scene.events import Rezoned
from petard.scene.mapping.naming import Namer
from petard.scene.mapping.placing import light, put
from petard.scene.mapping.surveying import strokes, survey
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.things import Zone

if TYPE_CHECKING:
    from petard.geometry.zones import Region


def rezone(
    play: Play,
    before: Scene,
    claims: Mapping[str, Point] | None = None,
    fixed: Collection[str] = (),
) -> None:
    """Find the zones again, now that the walls differ from those `before`.

    `claims` are zones that say where they are by a point, and `fixed` are structures whose
    zones the GM has written down.
    """
    from petard.geometry.zones import forebears

    scene = play.scene
    if not (scene.outlines or claims or not scene.zones):
        return  # The GM keeps this scene's zones by name alone.
    assert scene.map
    found, stirred, lines = survey(play, before, whole=bool(claims))
    sources = forebears([region.outline for region in found], stirred)
    names = _claimed(found, claims or {})
    heirs = _heirs(scene, found, sources, names)
    names |= {number: name for name, number in heirs.items()}

    new_name = Namer(scene)
    zones = {name: zone for name, zone in scene.zones.items() if name not in stirred}
    outlines: dict[str, Outline] = {}
    for number, (region, old) in enumerate(zip(found, sources, strict=True)):
        name = names.get(number)
        if name is None or name in heirs:
            order = sorted(old, key=lambda each: each != name)
            zone = (
                _merged([scene.zones[each] for each in order]) if old else Zone(kind=region.ground)
            )
            # Walls drawn around a piece of open country make a room.
            if name is None and any(_open_country(scene, found, heirs, each) for each in old):
                zone = replace(zone, kind=region.ground)
            name = name or new_name.zone(zone.kind, region.outline, scene.map.grid)
            zones[name] = zone
        outlines[name] = region.outline
        if before.outlines and list(old) != [name]:
            play.tell(Rezoned(name, tuple(old)))
    play.set(zones={name: zones[name] for name in (*scene.zones, *zones) if name in zones})
    if outlines != stirred:
        kept = {name: each for name, each in scene.outlines.items() if name not in stirred}
        play.set(outlines=kept | outlines)

    unplaced = zones.keys() - play.scene.outlines.keys()
    border(play, [name for name in lines if name not in fixed], unplaced)
    successor = {old: name for name, olds in zip(outlines, sources, strict=True) for old in olds}
    _mend(play, scene.zones.keys() - zones.keys(), successor)


def border(play: Play, names: Sequence[str], keeping: Collection[str] = ()) -> None:
    """Give structures the zones on their sides, besides any of theirs among `keeping`."""
    from petard.geometry.zones import sides

    scene, drawn = play.scene, strokes(play.scene, names)
    assert scene.map
    found = sides(drawn.values(), scene.outlines, scene.map.grid)
    for name, zones in zip(names, found, strict=True):
        had = scene.structures[name].zones
        zones += tuple(zone for zone in had if zone in keeping)
        if set(zones) != set(had):
            play.change("structures", name, zones=zones)


def _claimed(found: Sequence["Region"], claims: Mapping[str, Point]) -> dict[int, str]:
    from petard.geometry.index import Index

    index = Index({}, {str(number): region.outline for number, region in enumerate(found)})
    names: dict[int, str] = {}
    for name, (x, y) in claims.items():
        number = index.zone_at((x, y))
        if number is None:
            raise Refused(f"zones.{name}: {x:g},{y:g} is off the map or inside a wall.")
        if (other := names.setdefault(int(number), name)) != name:
            raise Refused(
                f"{other} and {name} lie in the same space. Close the walls between them, "
                "or part them with a line in the map's dividers."
            )
    return names


def _heirs(
    scene: Scene,
    found: Sequence["Region"],
    sources: Sequence[Mapping[str, float]],
    claimed: Collection[int],
) -> dict[str, int]:
    """The region that keeps each old name: the largest part of the largest zone in it."""
    parts = [
        (scene.zones[name].kind == found[number].ground == "outdoor", area, name, number)
        for number, old in enumerate(sources)
        for name, area in old.items()
    ]
    heirs: dict[str, int] = {}
    taken = set(claimed)
    for *_, name, number in sorted(parts, key=lambda part: part[:2], reverse=True):
        if name not in heirs and number not in taken:
            heirs[name] = number
            taken.add(number)
    return heirs


def _open_country(
    scene: Scene, found: Sequence["Region"], heirs: Mapping[str, int], old: str
) -> bool:
    return old in heirs and scene.zones[old].kind == found[heirs[old]].ground == "outdoor"


def _merged(zones: Sequence[Zone]) -> Zone:
    """One zone from several, the first giving its kind. Higher points and earlier failure stand."""
    first = zones[0]
    if len(zones) == 1:
        return first
    zone_states = [zone.collapse for zone in zones] if first.kind == "indoor" else [first.collapse]
    worst = max(zone_states, key=lambda zone_state: (zone_state.failed, zone_state.points))
    due = [each.fails_in for each in zone_states if each.fails_in is not None and not worst.failed]
    zone_state = replace(
        worst,
        weight=first.collapse.weight,
        supports=first.collapse.supports,
        points=max(each.points for each in zone_states),
        fails_in=min(due, default=None),
    )
    notes = "\n".join(dict.fromkeys(zone.notes for zone in zones if zone.notes))[:2000]
    return replace(
        first, collapse=zone_state, revealed=all(zone.revealed for zone in zones), notes=notes
    )


def _mend(play: Play, gone: Collection[str], successor: Mapping[str, str]) -> None:
    """Put everything that was in a zone into the one that is now there."""
    for name, creature in list(play.scene.creatures.items()):
        if creature.zone and creature.zone in gone:
            play.change("creatures", name, zone=successor.get(creature.zone))
        if creature.at:
            put(play, name, creature.at)
        zone = play.scene.creatures[name].zone
        if zone != creature.zone or zone in map(successor.get, gone):
            light(play, name)
    for name, structure in list(play.scene.structures.items()) if gone else ():
        if any(zone in gone for zone in structure.zones):
            zones = (successor.get(zone) if zone in gone else zone for zone in structure.zones)
            play.change("structures", name, zones=tuple(filter(None, dict.fromkeys(zones))))

"""Finds zones from the walls, and keeps their names and state as they split and merge."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from petard.geometry.area import Outline, Point
from petard.geometry.lines import area
from petard.parsing.refusals import Refused
from petard.scene.events import Rezoned
from petard.scene.mapping.borders import Successors, update_borders
from petard.scene.mapping.changed_regions import Survey, survey
from petard.scene.mapping.dark_zones import newly_enclosed
from petard.scene.mapping.naming import Namer, is_generated
from petard.scene.mapping.placing import put, reveal_hero_zone
from petard.scene.mapping.stacking import restack
from petard.scene.mapping.zone_merging import merged_zone, with_map_defaults, with_written_keys
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.storeys import map_of, plan_only, plans, storeys_of, with_map
from petard.scene.things import Zone, ZoneKind

if TYPE_CHECKING:
    from petard.geometry.zones import Region

MASS_OF_ROCK = 16
"""In squares. A smaller solid zone joins the room beside it when their wall is removed."""


class Claim(NamedTuple):
    """A zone that the GM has located by a point inside it, and the keys that they wrote for it."""

    at: Point
    storey: int
    keys: Collection[str]


def rezone(
    play: Play,
    before: Scene,
    written: Collection[str] = (),
    cut_from: Mapping[str, str] | None = None,
) -> None:
    """Find the zones again, and what they rest on, now that the walls differ from those `before`.

    `written` and `cut_from` are as for `update_borders`.
    """
    find_zones(play, before, _edited(play.snapshot(), before), {}, written, cut_from)
    restack(play, before)


def _edited(scene: Scene, before: Scene) -> list[int]:
    """Return the storeys whose walls or dividers may differ from those before."""
    if len(storeys := storeys_of(scene)) < 2:
        return storeys
    changed = {
        each.storey
        for name, each in scene.structures.items()
        if each is not before.structures.get(name)
    }
    return [
        storey
        for storey in storeys
        if storey in changed
        or plans(scene).get(storey) != plans(before).get(storey)
        or map_of(scene, storey) != map_of(before, storey)
    ]


def find_zones(
    play: Play,
    before: Scene,
    storeys: Iterable[int],
    claims: Mapping[str, Claim],
    written: Collection[str] = (),
    cut_from: Mapping[str, str] | None = None,
) -> None:
    """Find the zones of some storeys, one storey at a time."""
    if not (play.scene.outlines or claims or not play.scene.zones):
        return  # The GM keeps this scene's zones by name alone.
    for storey in storeys:
        own = {name: each for name, each in claims.items() if each.storey == storey}
        with _one_storey(play, storey):
            _find_on_storey(play, plan_only(before, storey), storey, own, written, cut_from)


@contextmanager
def _one_storey(play: Play, storey: int) -> Iterator[None]:
    """Take the other storeys' geometry out of the scene for a while."""
    whole = play.snapshot()
    play.scene = part = plan_only(whole, storey)
    yield
    found, outlines = play.snapshot(), whole.outlines
    if found.outlines is not part.outlines:
        outlines = {n: each for n, each in outlines.items() if n not in part.outlines}
        outlines |= found.outlines
    play.set(map=whole.map, storeys=whole.storeys, lines=whole.lines, outlines=outlines)
    if found.map and found.map != part.map:
        play.scene = with_map(play.scene, storey, found.map)


def _find_on_storey(
    play: Play,
    before: Scene,
    storey: int,
    claims: Mapping[str, Claim],
    written: Collection[str],
    cut_from: Mapping[str, str] | None,
) -> None:
    _leave_dividers(play, before)
    scene = play.scene
    found = survey(play, before, [claim.at for claim in claims.values()])
    zones = _named(scene, found, claims, storey)
    enclosed = newly_enclosed(scene, found, list(zones), walled=scene.lines != before.lines)
    for name in set(enclosed) - set(claims):
        zones[name] = replace(zones[name], revealed=False)

    outlines: dict[str, Outline] = {}
    successors: dict[str, list[str]] = defaultdict(list)
    for name, region, sources in zip(zones, found.regions, found.sources, strict=True):
        outlines[name] = region.outline
        for old in sources:
            successors[old].append(name)
        if before.outlines and list(sources) != [name]:
            play.tell(Rezoned(name, tuple(sources)))
    if outlines != found.old:
        kept = {name: each for name, each in scene.outlines.items() if name not in found.old}
        play.set(outlines=kept | outlines)
    gone = found.old.keys() - zones.keys()
    play.set(zones={name: each for name, each in (scene.zones | zones).items() if name not in gone})

    # A hut that is built in a field is no longer part of the field.
    changed = {
        old: [new for new in parts if zones[new].kind == scene.zones[old].kind] or parts
        for old in found.old
        if (parts := successors[old]) != [old]
    }
    update_borders(play, before, found.lines, changed, written, cut_from)
    _move_creatures(play, scene, changed, storey)
    _follow_links(play, changed)


def _leave_dividers(play: Play, before: Scene) -> None:
    """Put a divider in place of each removed wall whose zones are too unlike to become one."""
    scene = play.scene
    if len(scene.lines) >= len(before.lines) or not scene.map:
        return
    bearing = {lower for zone in scene.zones.values() for lower in zone.above}
    lines = [
        line
        for name, line in before.lines.items()
        if name not in scene.lines and before.structures[name].along(line).parts_zones
        if _stay_apart(scene, before.structures[name].zones, bearing)
    ]
    if lines:
        play.set(map=replace(scene.map, dividers=(*scene.map.dividers, *lines)))


def _stay_apart(scene: Scene, names: Iterable[str], bearing: Collection[str]) -> bool:
    """Return whether merging some zones would lose a mass of rock, rubble, a floor or a ceiling.

    `bearing` holds the zones that others rest on.
    """
    zones = {name: scene.zones[name] for name in names if name in scene.outlines}
    rock = [area(scene.outlines[name]) for name, zone in zones.items() if zone.kind == "solid"]
    spaces = {name: zone for name, zone in zones.items() if zone.kind != "solid"}
    if rock and spaces:
        smallest = min(area(scene.outlines[name]) for name in spaces)
        if max(rock) > min(smallest, MASS_OF_ROCK * scene.mapped().grid ** 2):
            return True

    def footing(zone: Zone) -> object:
        # Only the GM rests a zone on another of its own storey, for floors drawn side by side.
        beside = frozenset(each for each in zone.above if scene.zones[each].storey == zone.storey)
        return zone.collapse.failed, zone.floored, beside

    if len(set(map(footing, spaces.values()))) > 1:
        return True
    stacked = any(zone.above or name in bearing for name, zone in spaces.items())
    return stacked and len({zone.kind for zone in spaces.values()}) > 1


def _named(
    scene: Scene, found: Survey, claims: Mapping[str, Claim], storey: int
) -> dict[str, Zone]:
    """Return the name and the state of each region that was found, in their order."""
    assert scene.map
    claimed = _claimed(found.regions, claims)
    heirs = _heirs(scene, found.regions, found.sources, claimed)
    names = claimed | {number: name for name, number in heirs.items()}
    new_name, zones = Namer(scene, storey=storey), {}
    for number, (region, old) in enumerate(zip(found.regions, found.sources, strict=True)):
        name = names.get(number)
        if name and name in claims:
            replaced = [each for each in old if each not in heirs]
            zones[name] = _claimant(scene, name, claims[name], region, replaced)
            continue
        order = sorted(old, key=lambda each: each != name)
        if old:
            zone = merged_zone([scene.zones[each] for each in order], scene.map)
        else:
            zone = with_map_defaults(replace(_fresh(storey), kind=_kind(region, storey)), scene.map)
        # Walls drawn around a piece of open country make a room.
        if name is None and any(_open_country(scene, found.regions, heirs, each) for each in old):
            zone = replace(zone, kind=_kind(region, storey), keep_kind=False)
            zone = with_map_defaults(zone, scene.map)
        zones[name or new_name.zone(zone.kind, region.outline, scene.map.grid)] = zone
    return zones


def _fresh(storey: int) -> Zone:
    """Return a new room. Off the ground it is dark until the players reach it."""
    return Zone(revealed=not storey, storey=storey)


def _kind(region: "Region", storey: int) -> ZoneKind:
    """Return a region's kind. What lies round a cellar is earth."""
    return "solid" if storey < 0 and region.ground == "outdoor" else region.ground


def _claimed(found: Sequence["Region"], claims: Mapping[str, Claim]) -> dict[int, str]:
    from petard.geometry.index import Index

    index = Index({}, {str(number): region.outline for number, region in enumerate(found)})
    names: dict[int, str] = {}
    for name, ((x, y), *_) in claims.items():
        number = index.zone_at((x, y))
        if number is None:
            raise Refused(f"zones.{name}: {x:g},{y:g} is off the map or inside a wall.")
        if (other := names.setdefault(int(number), name)) != name:
            raise _same_space(other, name)
    return names


def _claimant(
    scene: Scene, name: str, claim: Claim, region: "Region", replaced: Sequence[str]
) -> Zone:
    """Return a claimed zone, which keeps what the GM had set on any zone that it replaces."""
    assert scene.map
    for other in replaced:
        if not is_generated(other):
            raise _same_space(other, name)
    old = with_map_defaults(_fresh(claim.storey), scene.map)
    if replaced:
        old = merged_zone([scene.zones[other] for other in replaced], scene.map)
    if old.kind == _kind(region, claim.storey):  # That was only a guess.
        old = replace(old, kind=Zone().kind)
    return with_written_keys(old, scene.zones[name], claim.keys)


def _same_space(one: str, other: str) -> Refused:
    return Refused(
        f"{one} and {other} lie in the same space. Close the walls between them, "
        "or part them with a line in the map's dividers."
    )


def _heirs(
    scene: Scene,
    found: Sequence["Region"],
    sources: Sequence[Mapping[str, float]],
    claimed: Collection[int],
) -> dict[str, int]:
    """Return the region that keeps each old name, which is that zone's largest part.

    Where zones merge, open country comes first, then a name that the GM chose for a zone of the
    same kind as the largest, and then the largest.
    """
    parts = [
        (
            kind == found[number].ground == "outdoor",
            kind == scene.zones[next(iter(old))].kind and not is_generated(name),
            feet,
            name,
            number,
        )
        for number, old in enumerate(sources)
        for name, feet in old.items()
        for kind in [scene.zones[name].kind]
    ]
    heirs: dict[str, int] = {}
    taken = set(claimed)
    for *_, name, number in sorted(parts, key=lambda part: part[:3], reverse=True):
        if name not in heirs and number not in taken:
            heirs[name] = number
            taken.add(number)
    return heirs


def _open_country(
    scene: Scene, found: Sequence["Region"], heirs: Mapping[str, int], old: str
) -> bool:
    zone, region = scene.zones[old], found[heirs[old]] if old in heirs else None
    return bool(region and region.ground == "outdoor" and zone.kind == _kind(region, zone.storey))


def _move_creatures(play: Play, before: Scene, successors: Successors, storey: int) -> None:
    """Put each creature into the zone that is now where it stands."""
    for name, creature in before.creatures.items():
        if creature.zone and creature.zone not in play.scene.zones:
            play.change("creatures", name, zone=next(iter(successors[creature.zone]), None))
        if creature.storey != storey:
            continue
        if creature.at:
            put(play, name, creature.at)
        # The party goes on seeing where it is, unless the GM had put it in the dark.
        if not creature.zone or before.zones[creature.zone].revealed:
            reveal_hero_zone(play, name)


def _follow_links(play: Play, successors: Successors) -> None:
    """Make what rested on a zone rest on the zones that have taken its place."""
    for name, zone in list(play.scene.zones.items()) if successors else ():
        if not successors.keys().isdisjoint((*zone.above, *zone.cut_off)):
            above = (new for old in zone.above for new in successors.get(old, [old]) if new != name)
            cut_off = (each for each in zone.cut_off if each in play.scene.zones)
            play.change("zones", name, above=tuple(dict.fromkeys(above)), cut_off=tuple(cut_off))

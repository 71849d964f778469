"""Who is cut off by rubble, and what the party can see through holes and open doors."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from math import dist

from msgspec.structs import replace

from petard.geometry.lines import middle
from petard.rules import collapse
from petard.scene.events import SeenThrough, WayChanged
from petard.scene.play import Play
from petard.scene.resolution.falling import floor_gone
from petard.scene.scene import Scene
from petard.scene.things import Structure, Zone
from petard.scene.visibility import is_secret, sees_zone

OUTSIDE = ""
"""Where a door leads if the scene names nothing on its other side."""
FEWEST_FOR_A_DUNGEON = 4


def is_rubble(scene: Scene, zone: str) -> bool:
    """Return whether a zone has failed and is not dug out, so that no one can walk through it."""
    own = scene.zones[zone]
    return own.collapse.failed and not (
        own.deck or collapse.labor_done(own.collapse, scene.rules.collapse)
    )


def rubble_between(scene: Scene, start: str | None, end: str | None) -> tuple[str, ...]:
    """Return the rubble that stops anyone walking from one zone to another."""
    if start == end:
        return ()
    if end and is_rubble(scene, end):
        return (end,)
    shut, beyond = (scene.zones[zone].cut_off if zone else () for zone in (start, end))
    return () if shut == beyond else shut or beyond


def update_cut_off(play: Play) -> None:
    """Mark the zones whose only ways out lead into rubble, and start or stop their air."""
    scene = play.scene
    if not any(zone.collapse.failed or _shut_in(zone) for zone in scene.zones.values()):
        return
    pockets = list(_pockets(play))
    blocked = {n: rubble for zones, rubble in pockets for n in zones if not _floorless(play, n)}
    airy = {n for zones, _ in pockets if any(scene.zones[n].deck for n in zones) for n in zones}
    # A door into a dark room might be a way out, for all that the players know.
    unexplored = {
        name
        for zones, rubble in pockets
        if not all(sees_zone(scene, each) for each in (*zones, *rubble))
        for name in zones
    }
    air: dict[tuple[str, ...], int | None] = {}
    for name, zone in list(scene.zones.items()):
        rubble = blocked.get(name, ())
        secret = bool(rubble) and name in unexplored
        if (rubble, secret) == (zone.cut_off, zone.cut_off_secret) and (
            rubble or not _shut_in(zone)
        ):
            continue
        state = zone.collapse
        if rubble and not zone.cut_off and name not in airy:
            if rubble not in air:
                sealed = replace(scene.zones[rubble[0]].collapse, sealed=True)
                rounds = collapse.air_supply(sealed, play.dice(name), play.rules.collapse)
                air[rubble] = rounds and scene.round + rounds
            state = replace(state, air_ends=air[rubble])
        elif not (rubble or state.failed):
            state = replace(state, air_ends=None, airless=False)
        play.change("zones", name, cut_off=rubble, cut_off_secret=secret, collapse=state)
        if bool(rubble) != bool(zone.cut_off) and not state.failed:
            play.tell(WayChanged(name, rubble, state.air_ends, secret or zone.cut_off_secret))


def _shut_in(zone: Zone) -> bool:
    """Return whether a zone is cut off, or was by rubble that the GM has just removed."""
    state = zone.collapse
    return bool(zone.cut_off or (not state.failed and (state.air_ends or state.airless)))


def look_through(play: Play) -> None:
    """Reveal each dark room that the party has just come to see through a hole or an open door.

    One that they could see into already stays as the GM left it.
    """
    before, scene = play.before, play.scene
    if before.structures is scene.structures and before.creatures is scene.creatures:
        return
    for zone in sorted((seen := set(_in_sight(scene))) and seen - set(_in_sight(before))):
        if zone in before.zones and not (before.zones[zone].revealed or scene.zones[zone].revealed):
            play.change("zones", zone, revealed=True)
            inside = [name for name in play.occupants(zone) if not is_secret(play.scene, name)]
            play.tell(SeenThrough(zone, tuple(inside)))


def _in_sight(scene: Scene) -> Iterator[str]:
    heroes = defaultdict(list)
    for each in scene.creatures.values():
        if (
            each.hero
            and each.zone
            and not (each.hidden or each.plight.buried)
            and each.state == "standing"
        ):
            heroes[each.zone].append(each.at)
    if not heroes:
        return
    occupied = set(heroes)
    dark = {
        name for name, zone in scene.zones.items() if not zone.revealed and zone.kind != "solid"
    }
    for name, structure in scene.structures.items() if dark else ():
        if occupied.isdisjoint(zones := structure.zones):
            continue
        if len(zones) > 1 and not dark.isdisjoint(zones) and _is_hole(scene, structure):
            spot = middle(scene.lines[name]) if name in scene.lines else None
            places = (at for zone in zones for at in heroes.get(zone, ()))
            if any(
                not (at and spot) or dist(at, spot) <= scene.rules.buildings.sight for at in places
            ):
                yield from dark.intersection(zones)


def _is_hole(scene: Scene, structure: Structure) -> bool:
    """Return whether a structure can be seen or walked through.

    A hole in the outer face of a thick wall does not count, since it leads only into the wall.
    """
    in_a_wall = structure.kind in ("wall", "door", "window") and not structure.roof
    holed = in_a_wall and (structure.open or structure.strength.times_given_way > 0)
    return holed and all(scene.zones[zone].kind != "solid" for zone in structure.zones)


def _floorless(play: Play, zone: str) -> bool:
    return play.scene.zones[zone].collapse.failed and floor_gone(play, zone)


def _pockets(play: Play) -> Iterator[tuple[list[str], tuple[str, ...]]]:
    """Yield each set of standing zones with no way out, and the rubble that its ways lead into."""
    scene, ways = play.scene, _ways(play)
    rubble = {name for name in scene.zones if is_rubble(scene, name)}
    exits = {OUTSIDE} | {
        name
        for name, zone in scene.zones.items()
        if zone.kind == "outdoor" and not zone.above and zone.storey <= 0
    }
    rooms = [
        name for name, zone in scene.zones.items() if zone.kind != "solid" and name not in rubble
    ]
    # Underground no way out is drawn, so the larger part of a dungeon is taken to have one.
    dungeon_size: dict[str, int] = {}
    if not any(ways.get(each) for each in exits):
        for dungeon, _ in _connected(rooms, ways, exits):
            dungeon_size |= dict.fromkeys(dungeon, len(set(dungeon) - rubble))
    for pocket, beyond in _connected(rooms, ways, rubble | exits):
        size = dungeon_size.get(pocket[0], 0)
        larger_part = FEWEST_FOR_A_DUNGEON <= size < 2 * len(pocket)
        if beyond and beyond <= rubble and not larger_part:
            yield pocket, tuple(sorted(beyond, key=play.relations.zone_order.__getitem__))


def _connected(
    zones: Iterable[str], ways: Mapping[str, list[str]], stops: set[str]
) -> Iterator[tuple[list[str], set[str]]]:
    """Yield each group of zones that lead to one another, and the `stops` that it leads to."""
    found: set[str] = set()
    for first in zones:
        if first in found or first in stops:
            continue
        group, beyond = [first], set[str]()
        found.add(first)
        for zone in group:
            for other in ways.get(zone, ()):
                if other in stops:
                    beyond.add(other)
                elif other not in found:
                    found.add(other)
                    group.append(other)
        yield group, beyond


def _ways(play: Play) -> Mapping[str, list[str]]:
    """Return where each zone leads: by doors, windows, holes, open sides, and stairs."""
    scene, ways = play.scene, defaultdict[str, list[str]](list)
    rubble = partial(is_rubble, scene)
    passages = [
        each.zones if len(each.zones) > 1 or name in scene.lines else (*each.zones, OUTSIDE)
        for name, each in scene.structures.items()
        # A secret door passes for wall until it is found.
        if (each.kind in ("door", "window") and not each.secret)
        # With no map, a room whose scene lists no door has one all the same.
        or (_is_hole(scene, each) and (name in scene.lines or not any(map(rubble, each.zones))))
    ]
    passages += [(name, OUTSIDE) for name in _unlisted_doors(play, passages)]
    # A bridge has ends, and any other floor has stairs.
    passages += [
        (name, OUTSIDE if zone.deck and scene.zones[lower].kind == "outdoor" else lower)
        for name, zone in scene.zones.items()
        for lower in zone.above
        if not _floorless(play, name)
    ]
    no_footing = {name for name, zone in scene.zones.items() if not zone.floored}
    for zones in (*passages, *play.relations.open_sides):
        walkable = (
            zones if no_footing.isdisjoint(zones) else [z for z in zones if z not in no_footing]
        )
        for start in walkable:
            for end in walkable:
                if end != start:
                    ways[start].append(end)
    return ways


def _unlisted_doors(play: Play, passages: list[tuple[str, ...]]) -> list[str]:
    """Return the ground floor of each building that has no map, and lists no way in or out."""
    zones, relations = play.scene.zones, play.relations
    if not relations.bearing:
        return []
    listed = {*play.scene.outlines, *(zone for each in passages for zone in each)} - {OUTSIDE}
    listed = relations.stack(listed)
    return [
        name
        for name, zone in zones.items()
        if name not in listed and relations.stacked(name) and zone.storey >= 0
        if all(zones[lower].storey < 0 for lower in zone.above)
    ]

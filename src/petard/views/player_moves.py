"""Works out where a player may move their own token.

Only the players' view is used, so a blocked move gives away nothing that is out of sight.
"""

from collections.abc import Callable

from msgspec.structs import replace

from petard.geometry.area import Line, Point
from petard.geometry.lattice import Lattice
from petard.geometry.walkable import WalkableArea, encloses, walkable_area, well_inside
from petard.parsing.refusals import Refused
from petard.scene.mapping.placing import zone_at
from petard.scene.resolution.ways_out import is_rubble
from petard.scene.scene import Scene
from petard.views.players import PlayersView, players_view
from petard.views.players_map import SeenStructure

NO_WAY = "you see no way to get there. If a door is in the way, ask your GM to open it."


def destination(
    scene: Scene,
    name: str,
    to: Point,
    look: Callable[[Scene, int], PlayersView] = players_view,
) -> Point:
    """Return where a creature on the map ends up if it walks toward a point, or refuse.

    A walk into the dark, through an opening in plain sight, ends in the first room that it enters.
    """
    creature = scene.creatures[name]
    view = look(scene, creature.storey)
    map, own = view.map, view.zones.get(creature.zone or "")
    if not (map and creature.at and 0 <= to[0] <= map.width and 0 <= to[1] <= map.height):
        raise Refused(NO_WAY)
    start = well_inside(creature.at, own.outline) if own and own.outline else creature.at
    lattice = Lattice(map.grid, map.grid_type, map.grid_offset)

    def reached(area: WalkableArea, point: Point) -> Point | None:
        cell = lattice.snap(point, creature.size)
        place = cell if area.holds(cell) and area.is_clear(point, cell) else point
        return place if area.reaches(start, place) else None

    def zone_of(point: Point) -> str | None:
        return zone_at(scene, point, creature.storey) if scene.outlines else None

    area = _walkable(scene, view, name)
    if area.holds(to):
        place = reached(area, to)
        if place and ((zone := zone_of(place)) is None or _can_walk_in(scene, zone, name)):
            return place
    elif (inside := area.way_off(start, to, map.grid / 4)) and (zone := zone_of(inside)):
        entered = replace(scene.zones[zone], revealed=True)
        lit = replace(scene, zones=scene.zones | {zone: entered})
        area = _walkable(lit, players_view(lit, creature.storey), name)
        for point in to, inside:
            if (place := reached(area, point)) and zone_of(place) == zone:
                return place
    raise Refused(NO_WAY)


def _walkable(scene: Scene, view: PlayersView, name: str) -> WalkableArea:
    map, at = view.map, scene.creatures[name].at
    assert map
    assert at
    rooms = {zone: each.outline for zone, each in view.zones.items() if each.outline}
    floors = [outline for zone, outline in rooms.items() if _can_walk_in(scene, zone, name)]
    pits = [outline for zone, outline in rooms.items() if not _can_walk_in(scene, zone, name)]
    if not scene.outlines:
        floors = [(((0, 0), (map.width, 0), (map.width, map.height), (0, map.height), (0, 0)),)]
    walls, openings = [line for lines in map.walls.values() for line in lines], list[Line]()
    for each in view.structures.values():
        if each.line:
            is_under_them = each.kind in ("object", "support") and encloses(each.line, at)
            (walls if _blocks(each) and not is_under_them else openings).append(each.line)
    return walkable_area(floors, pits, walls, openings, map.grid)


def _blocks(seen: SeenStructure) -> bool:
    return seen.stage in ("undamaged", "battered") and not (seen.open or seen.low)


def _can_walk_in(scene: Scene, zone: str, name: str) -> bool:
    """Return whether a creature can walk in a zone. One who is on the rubble can climb off it."""
    own = scene.zones[zone]
    gone = is_rubble(scene, zone) or (own.collapse.failed and bool(own.above))
    return (own.floored and not gone) or (
        zone == scene.creatures[name].zone and is_rubble(scene, zone)
    )

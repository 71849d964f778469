"""What a picture of a whole map must leave out, since the players will look at it."""

from collections import defaultdict

from petard.geometry.lines import area
from petard.scene.scene import Scene


def secret_passages(scene: Scene) -> set[str]:
    """Return the dark zones of one square that lie sealed between secret doors, in rock.

    Return also their walls, which would show in the rock where the doors are.
    """
    doors = defaultdict[str, int](int)
    for each in scene.structures.values():
        for zone in each.zones if each.secret and each.kind == "door" else ():
            doors[zone] += 1
    square = 1.01 * scene.mapped().grid ** 2
    passages = {
        zone
        for zone, count in doors.items()
        if count > 1 and zone in scene.outlines and area(scene.outlines[zone]) <= square
        if not scene.zones[zone].revealed
    }
    walls = defaultdict(list)
    for name, each in scene.structures.items() if passages else ():
        for zone in passages.intersection(each.zones):
            in_rock = all(z == zone or scene.zones[z].kind == "solid" for z in each.zones)
            if each.strength.times_given_way or not (each.secret or in_rock):
                passages.discard(zone)
            elif not each.secret:
                walls[zone].append(name)
    return passages | {name for zone in passages for name in walls[zone]}

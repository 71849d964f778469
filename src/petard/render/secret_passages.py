"""Finds the secret passages that a picture of a whole map must hide from the players."""

from collections import defaultdict

from petard.geometry.lines import area
from petard.scene.scene import Scene


def secret_passages(scene: Scene) -> set[str]:
    """Return the names of unrevealed one-square zones that lie in rock between secret doors.

    The names of their walls are included, since drawing those would show where the doors are.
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

"""Decides what the players may know, for their view, log and pictures and the "GM only" marks.

A thing has one name for the GM, and a public name for as long as the players can see it.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from petard.scene.adjacent_zones import adjacent_zones
from petard.scene.events import Event, Renamed
from petard.scene.scene import Scene
from petard.scene.storeys import storeys_of

HIDDEN_TIMING = ("next_check", "first_check", "quiet_in", "fails_in", "air_ends")
SECRET_KEYS = frozenset(
    {
        *HIDDEN_TIMING,
        "notes",
        "doubt",
        "burns_out",
        "explodes",
        "cut_off",
        "cut_off_secret",
        "above",
        "alias",
        "like",
        "side",
        "number",
        "group",
        "token",
        "title",
        "secret_title",
    }
)
"""Keys whose old or new value may be a secret, even on something in plain sight."""

_NUMBERED = re.compile(r"(.*\D)(\d{1,6})(\)?)")


def sees_zone(scene: Scene, name: str | None) -> bool:
    """Return whether a zone is revealed. None stands for anywhere that is in no zone.

    A thing in no zone is in sight, unless the zones are drawn on a map: it is then not yet placed.
    """
    return scene.zones[name].revealed if name else not scene.outlines


def reached_storeys(scene: Scene) -> list[int]:
    """Return the storeys of a map that the players know of, lowest first.

    A storey counts if it has a revealed zone or one of the party. If none does, the ground counts.
    """
    if len(storeys := storeys_of(scene)) < 2:
        return storeys
    reached = {zone.storey for name in scene.outlines if (zone := scene.zones[name]).revealed}
    return sorted(reached.union(_party_storeys(scene)).intersection(storeys)) or [0]


def party_storey(scene: Scene) -> int:
    """Return the storey that the players see unless they choose: where most of the party is."""
    reached, party = reached_storeys(scene), _party_storeys(scene)
    return max(reached, key=lambda storey: (party.count(storey), -abs(storey)), default=0)


def _party_storeys(scene: Scene) -> list[int]:
    heroes = (each for each in scene.creatures.values() if each.hero and not each.hidden)
    return [each.storey for each in heroes if each.at and each.present]


def sees_picture(scene: Scene) -> bool:
    """Return whether the players are given the map's own picture, where its rooms are lit."""
    return bool(scene.map and scene.map.picture and scene.map.picture.shown)


def sees_creature(scene: Scene, name: str) -> bool:
    """Return whether the players can see a creature. They always know where the party is."""
    creature = scene.creatures[name]
    if creature.hidden or creature.hero:
        return not creature.hidden
    if hull := creature.aboard:  # To show a rider would show where a hidden vehicle is.
        thing = scene.structures.get(hull)
        if thing.secret if thing else not sees_creature(scene, hull):
            return False
    return sees_zone(scene, creature.zone)


def sees_structure(scene: Scene, name: str) -> bool:
    """Return whether a structure is in sight. On a map, a secret door is seen as wall.

    On a map its position decides, since the GM may have it hold up zones that it does not touch.
    """
    structure, line = scene.structures[name], scene.lines.get(name)
    if structure.secret and not (line and structure.along(line).parts_zones):
        return False
    lit = False
    for zone in structure.zones:  # Not any(), as this is asked of every section of a map.
        lit = lit or scene.zones[zone].revealed
    if not (line and scene.outlines):
        return lit or not structure.zones
    if not lit and len(structure.zones) > 1:
        return False  # This spares the geometry for most sections of a dark map.
    for zone in adjacent_zones(scene, name):
        if scene.zones[zone].revealed:
            return True
        lit = False
    return lit


def public_name(scene: Scene, name: str) -> str | None:
    """Return what players call a structure, zone or creature, or None if they may not know."""
    if creature := scene.creatures.get(name):
        seen = sees_creature(scene, name)
        return called(name, creature.alias, creature.number) if seen else None
    if structure := scene.structures.get(name):
        return name if sees_structure(scene, name) and not structure.secret else None
    return name if name in scene.zones and sees_zone(scene, name) else None


def is_secret(scene: Scene, name: str) -> bool:
    """Return whether the players may not know of a structure, zone or creature."""
    return public_name(scene, name) is None


def known_as(scene: Scene, name: str) -> str | None:
    """Return a thing's public name if that is not the GM's name for it, and else None."""
    public = public_name(scene, name)
    return None if public == name else public


def public_title(scene: Scene) -> str:
    """Return the title that the players see, which may be empty."""
    return "" if scene.secret_title else scene.title


def public_names(before: Scene, after: Scene, events: Iterable[Event]) -> dict[str, str | None]:
    """Return the public name of each thing that an action's events mention, or None if secret.

    An old name is secret. A thing that the action removed is judged by the scene `before`.
    """
    names: dict[str, str | None] = {}
    for event in events:
        for name in event.mentions:
            if name not in names and (after.has(name) or before.has(name)):
                names[name] = public_name(after if after.has(name) else before, name)
        if isinstance(event, Renamed) and before.has(event.name):
            names[event.name] = None
    return names


def called(name: str, alias: str | None, number: int | None) -> str:
    """Return a creature's public name.

    >>> called("goblin-12", None, 1), called("mimic", "chest", 1), called("mimic", "chest", 2)
    ('goblin-1', 'chest', 'chest-2')
    """
    if number is None:
        return alias or name
    if not alias and (parts := name_parts(name)):
        return f"{parts[0]}{number}{parts[2]}"
    return alias or name if number == 1 else f"{alias or name}-{number}"


@lru_cache(1 << 15)
def name_parts(name: str) -> tuple[str, int, str] | None:
    """Return a name split around the number that it ends in, or None if it has none.

    >>> name_parts("goblin-12"), name_parts("Guard (3)"), name_parts("ilse")
    (('goblin-', 12, ''), ('Guard (', 3, ')'), None)
    """
    found = _NUMBERED.fullmatch(name)
    return (found[1], int(found[2]), found[3]) if found else None

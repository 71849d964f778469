"""Finding an attack's targets from the names that the GM gives."""

from collections.abc import Iterable
from typing import Literal, get_args

from msgspec.structs import replace

from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import read
from petard.parsing.words import listed, match, quoted
from petard.scene.attacks import Attack
from petard.scene.play import Play
from petard.scene.relations import Relations
from petard.scene.resolution.reach import Reach, Target
from petard.scene.resolution.roofs import Roofs
from petard.scene.resolution.shelter import Shelter
from petard.scene.resolution.vehicles import with_riders_behind_armor
from petard.scene.saves import Share
from petard.scene.scene import TARGETS, Kind, Scene
from petard.scene.visibility import sees_creature

Mark = Literal[Share, "crit"]


def by_name(
    scene: Scene,
    attack: Attack,
    words: Iterable[str],
    inside: str | None = None,
    attacker: str | None = None,
    roofs: Roofs | None = None,
) -> Reach:
    """Return the reach of an attack on things, groups and zones that the GM names."""
    roofs = roofs or Roofs(scene)
    targets: dict[str, Target] = {}
    zones: list[str] = []
    for word in words:
        found, marks = named(scene, word)
        if not attack.area:
            found = _pick_one(scene, found)
        for kind, name in found:
            zones += [name] if kind == "zone" else []
            for caught in _contents(scene, roofs.relations, name) if kind == "zone" else [name]:
                targets[caught] = with_marks(scene, targets.get(caught) or Target(caught), marks)
    if not attack.area and (zones or inside or len(targets) > 1):
        raise Refused(
            "an attack with no area has one target. Add one, as in ",
            Key("area", "10 ft radius"),
            ".",
        )
    if zones and inside:
        raise Refused(
            "a zone-wide attack goes off in the zone it names. Leave out ", Key("inside"), "."
        )
    if not (targets or zones or inside):
        raise Refused("name a target: a structure, a creature or a zone.")
    where = (scene.name(inside, "zone"),) if inside else tuple(dict.fromkeys(zones))
    made_in = scene.creatures[attacker].zone if attacker else None
    # One blow at someone on the map may come from any side, as when their token is clicked.
    from_any_side = not (attack.area or attacker) and targets.keys() <= scene.creatures.keys()
    shelter = Shelter(scene, attacker, (*where, *filter(None, [made_in])), from_any_side)
    source = next(iter(where), made_in)
    for name, target in targets.items() if not attack.ignore_cover else ():
        zone = zone_of(scene, name)
        floors = (
            roofs.over(zone) if attack.overhead and zone != made_in else roofs.between(source, zone)
        )
        # From above or below it does not come through the walls.
        walls = [
            each
            for each in shelter.shields(name)
            if not floors or zone not in scene.structures[each.name].zones
        ]
        targets[name] = replace(target, shields=(*(floors or ()), *walls))
    if attack.overhead and not attack.ignore_cover:
        targets, where = under_roofs(scene, roofs, targets, where, made_in)
    targets = with_riders_behind_armor(
        scene, attack, with_spill(replace(shelter, scene=roofs.ready), attack, targets), attacker
    )
    return Reach(tuple(targets.values()), where, bool(zones))


def zone_wide_reach(play: Play, attack: Attack, source: str) -> Reach:
    """Return the reach of a blast at a structure that is not on a map. It fills the zone."""
    scene = play.scene
    zones = scene.structures[source].zones
    shelter = Shelter(scene, source, zones)
    names = [name for zone in zones for name in _contents(scene, play.relations, zone)]
    names += [
        name for name, each in scene.creatures.items() if source in (each.behind, each.aboard)
    ]
    targets = {
        name: Target(name, () if attack.ignore_cover else shelter.shields(name)) for name in names
    }
    targets = with_riders_behind_armor(scene, attack, with_spill(shelter, attack, targets), None)
    return Reach(tuple(targets.values()), zones, zone_wide=True)


def zone_of(scene: Scene, name: str) -> str | None:
    """Return the zone that a creature, or an object or support, stands in."""
    if name in scene.creatures:
        return scene.creatures[name].zone
    structure = scene.structures[name]
    return next(iter(structure.zones), None) if structure.kind in ("object", "support") else None


def under_roofs(
    scene: Scene,
    roofs: Roofs,
    targets: dict[str, Target],
    zones: tuple[str, ...],
    made_in: str | None,
) -> tuple[dict[str, Target], tuple[str, ...]]:
    """Return an overhead attack's targets, and the zones that it goes off in.

    The targets gain the roofs over the `zones`. It goes off only where every roof is breached.
    """
    over = {zone: () if zone == made_in else roofs.over(zone) for zone in zones}
    struck = {row[-1].name: Target(row[-1].name, row[:-1]) for row in over.values() if row}
    # What lands on a flat roof lands on the rooms under it.
    flat = (
        zone for zone in zones if scene.zones[zone].deck and not scene.zones[zone].collapse.failed
    )
    under = roofs.of(
        lower for zone in flat for lower in scene.zones[zone].above if lower != made_in
    )
    struck |= {each.name: Target(each.name) for each in under}
    structures = roofs.ready.structures
    holed = (
        zone
        for zone, row in over.items()
        if all(structures[s.name].strength.times_given_way for s in row)
    )
    return struck | targets, tuple(holed)


def _contents(scene: Scene, relations: Relations, zone: str) -> list[str]:
    """Return what a zone-wide attack catches: the creatures and the objects, but not the walls."""
    inside = ((name, scene.structures[name]) for name in relations.border(zone))
    objects = [name for name, each in inside if each.kind == "object" and each.standing]
    return [*scene.occupants(zone), *objects]


def with_spill(shelter: Shelter, attack: Attack, targets: dict[str, Target]) -> dict[str, Target]:
    """Return the targets, with whatever the attack may go on to behind their structures."""
    if attack.spill is False:
        return targets
    if attack.area:
        return targets | {each.name: each for each in shelter.spilled(targets)}
    return {
        name: replace(each, onward=(*each.onward, *shelter.onward(name)))
        if name in shelter.scene.structures
        else each
        for name, each in targets.items()
    }


def named(scene: Scene, word: str) -> tuple[list[tuple[Kind, str]], list[Mark]]:
    """Return the things that a word such as `ilse:half:crit` names, and its marks."""
    marks: list[Mark] = []
    while ":" in word and not any(match(word, scene.things(kind)) for kind in TARGETS):
        whole, (word, _, mark) = word, word.rpartition(":")
        with at(quoted(whole)):
            marks.append(read(Mark, mark))
    found = scene.find(word, *TARGETS)
    here = [(kind, n) for kind, n in found if kind != "creature" or scene.creatures[n].present]
    if not here:
        raise Refused(f"{found[0][1]} has left the scene until a long rest.")
    return here, marks


def with_marks(scene: Scene, target: Target, marks: list[Mark]) -> Target:
    """Return a target with the GM's marks, such as `half` and `crit`, applied."""
    if marks and target.name not in scene.creatures:
        raise Refused(f"only a creature can be marked :{marks[0]}, and {target.name} is not one.")
    saves = [mark for mark in marks if mark != "crit"]
    if len(set(saves)) > 1:
        raise Refused(f"mark {target.name} with just one of {listed(get_args(Share), 'or')}.")
    save = saves[0] if saves else target.save
    return replace(target, save=save, critical=target.critical or "crit" in marks)


def _pick_one(scene: Scene, found: list[tuple[Kind, str]]) -> list[tuple[Kind, str]]:
    """Return the member of a group that a single attack hits: the first who stands in sight."""
    if len(found) == 1:
        return found
    standing = [each for each in found if scene.creatures[each[1]].state == "standing"]
    return ([each for each in standing if sees_creature(scene, each[1])] or standing or found)[:1]

"""Making a thing that the GM has written or overruled agree with the scene and the rules."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from petard.dice.notation import labels
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.words import find, match
from petard.rules import collapse, ruin, stress
from petard.rules.common import DAMAGE_TYPES
from petard.rules.resistance import DamageDice
from petard.scene.events import CharacterChanged
from petard.scene.play import Play
from petard.scene.resolution.giving_way import points_added
from petard.scene.resolution.targets import shields_of
from petard.scene.scene import Kind, Scene
from petard.scene.things import Attack, Creature, HitPoints, Structure, Zone


def validate(play: Play, kind: Kind, name: str, before: Any, given: Collection[str]) -> None:
    """Settle a thing that is already in the scene. `given` are the keys that the GM wrote."""
    match thing := play.scene.things(kind)[name]:
        case Attack():
            thing = validated_attack(thing)
        case Structure():
            thing = _structure(play.scene, thing)
        case Zone():
            thing = replace(thing, collapse=_collapse(play, name, thing, before, given))
        case Creature():
            thing = _creature(play, name, thing, before, given)
    play.edit(f"{kind}s")[name] = thing


def validated_attack(attack: Attack) -> Attack:
    if attack.demolition is None and attack.damage is None:
        raise Refused("an attack needs a demolition bonus, damage, or both.")
    if attack.type or not attack.damage:
        return attack
    return replace(attack, type=labelled_type(attack.damage, attack.extra))


def labelled_type(damage: DamageDice, extra: str | None) -> str | None:
    """The type that dice pasted from a virtual tabletop carry, as in 8d6[fire]."""
    found = (match(label, DAMAGE_TYPES) for label in labels(f"{damage.dice} {extra or ''}"))
    types = list(dict.fromkeys(filter(None, found)))
    if len(types) > 1 or (types and not labels(damage.dice)):
        raise Refused(f"an attack has one type, and only some dice say {types[-1]}. Give its type.")
    return types[0] if types else None


def check_shields(scene: Scene) -> None:
    for things in scene.structures, scene.creatures:
        for name, thing in things.items():
            if thing.behind is not None:
                shields_of(scene, name)


def _named(scene: Scene, key: str, word: str | None, kind: Kind) -> str | None:
    with at(Key(key)):
        return None if word is None else scene.name(word, kind)


def _structure(scene: Scene, structure: Structure) -> Structure:
    strength = structure.strength
    if isinstance(strength, ruin.Section):
        with at(Key("material")):
            strength.made_of(scene.rules.ruin)
        if strength.material:
            known = [*scene.rules.ruin.materials, *ruin.EXAMPLES]
            strength = replace(strength, material=find(strength.material, known, "material"))
        if strength.razed:
            strength = ruin.extinguish(strength)
    if structure.open and structure.kind not in ("door", "window"):
        raise Refused(f"a {structure.kind} cannot be open. Make it a door or a window.")
    with at(Key("zones")):
        zones = tuple(scene.names(structure.zones, "zone"))
    behind = _named(scene, "behind", structure.behind, "structure")
    return replace(structure, strength=strength, zones=zones, behind=behind)


def _collapse(
    play: Play, name: str, zone: Zone, before: Zone | None, given: Collection[str]
) -> collapse.Zone:
    rules, now, dice = play.rules.collapse, play.scene.round, play.dice(name)
    with at(Key("weight")):
        weight = find(zone.collapse.weight, rules.weights, "weight")
    with at(Key("supports")):
        supports = find(zone.collapse.supports, rules.supports, "kind of supports")
    points = min(zone.collapse.points, collapse.MOST_POINTS)
    zone_state = replace(zone.collapse, weight=weight, supports=supports, points=points)
    was = before.collapse if before else collapse.Zone()
    if zone_state.failed:
        if "air_ends" not in given and {"sealed", "air_minutes"} & set(given):
            air = collapse.air_supply(zone_state, dice, rules)
            ends, airless = (
                None if air is None else now + air,
                zone_state.airless and "airless" in given,
            )
            zone_state = replace(zone_state, air_ends=None if airless else ends, airless=airless)
        return collapse.stopped(zone_state)
    zone_state = replace(zone_state, air_ends=None, airless=False)
    if zone_state.next_check is not None and not zone_state.degree and "next_check" in given:
        raise Refused("next_check needs at least 10 points.")
    start = replace(zone_state, points=0 if was.failed else was.points)
    if "next_check" in given or points == start.points:
        return zone_state
    if points < start.points:
        after = collapse.remove_points(start, start.points - points)
    else:
        after = collapse.add_points(start, points - start.points, now, dice, rules)
    if "fails_in" in given:
        after = replace(after, fails_in=zone_state.fails_in)
    if after.degree > start.degree and play.scene.can_collapse(name):
        play.tell(points_added(name, points - start.points, start, after, rules))
    return after


def _creature(
    play: Play, name: str, creature: Creature, before: Creature | None, given: Collection[str]
) -> Creature:
    if creature.armor_range and creature.armor_range[0] > creature.armor_range[1]:
        raise Refused("armor_range: put the lower number first.")
    body = creature.body
    if isinstance(body, HitPoints):
        lowered = "max_hp" in given and "hp" not in given
        hp = min(body.hp, body.max_hp) if lowered else body.hp
        body = replace(body, hp=hp, max_hp=max(hp, body.max_hp))
    if isinstance(body, stress.Character):
        was = before.body if before and isinstance(before.body, stress.Character) else None
        body = _character(body, was, given, creature.hero, play.rules.stress)
        if was and was.state != body.state and "state" not in given:
            play.tell(CharacterChanged(name, "overrule", was, body))
    return replace(
        creature,
        body=body,
        zone=_named(play.scene, "zone", creature.zone, "zone"),
        behind=_named(play.scene, "behind", creature.behind, "structure"),
    )


def _character(
    body: stress.Character,
    was: stress.Character | None,
    given: Collection[str],
    hero: bool,
    rules: stress.Rules,
) -> stress.Character:
    body.check_tracks()
    body = replace(
        body,
        stress={potential: boxes for potential, boxes in body.stress.items() if boxes},
        spent={potential: boxes for potential, boxes in body.spent.items() if boxes},
    )
    if "countdown" in given and body.countdown:
        return stress.counted_to(replace(body, marks=body.threshold), body.countdown)
    if "state" not in given and "countdown" not in given:
        unmarked = replace(body, marks=was.marks if was else 0)
        return stress.set_marks(unmarked, body.marks, hero, rules=rules)
    # The GM has said how they are, so the Marks follow.
    if body.state == "standing":
        return replace(body, marks=min(body.marks, body.threshold - 1), countdown=None)
    body = replace(
        body, marks=min(body.marks, body.threshold) if body.state == "dead" else body.threshold
    )
    if body.state != "dying":
        return replace(body, countdown=None)
    return body if body.countdown else stress.start_countdown(body, 4)

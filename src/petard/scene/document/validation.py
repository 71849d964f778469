"""Making a thing that the GM has written or overruled agree with the scene and the rules."""

from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeVar

from msgspec.structs import replace

from petard.parsing.messages import Key, Use
from petard.parsing.refusals import Refused, at
from petard.parsing.words import find, listed, with_article
from petard.rules import collapse
from petard.scene.attacks import Attack
from petard.scene.kinds import base
from petard.scene.kinds.base import Edit
from petard.scene.play import Play
from petard.scene.relations import Relations
from petard.scene.resolution.giving_way import points_added
from petard.scene.resolution.shelter import shields_of
from petard.scene.resolution.vehicles import vehicle_named
from petard.scene.scene import Kind, Scene
from petard.scene.things import Creature, Structure, Zone

K = TypeVar("K", bound=base.Kind)


def validate(play: Play, kind: Kind, name: str, before: Any, given: Collection[str]) -> None:
    """Validate a thing that is already in the scene. `given` are the keys that the GM wrote."""
    match thing := play.scene.things(kind)[name]:
        case Attack():
            thing = validated_attack(thing)
        case Structure():
            thing = _structure(play, name, thing, before, given)
        case Zone():
            thing = _zone(play, name, thing, before, given)
            if "kind" in given or "indoor" in given:
                settled = {"doubt": "", "keep_kind": True}
                thing = replace(thing, **{k: v for k, v in settled.items() if k not in given})
        case Creature():
            thing = _creature(play, name, thing, before, given)
    play.edit(f"{kind}s")[name] = thing


def validated_attack(attack: Attack) -> Attack:
    """Return an attack with its default `on_save`, or refuse one that can do no harm."""
    if attack.demolition is None and attack.damage is None and attack.stress is None:
        raise Refused("an attack needs a demolition bonus, damage or stress.")
    return replace(attack, on_save="half") if attack.save and not attack.on_save else attack


def check_shields(scene: Scene) -> None:
    """Refuse things that are behind, aboard or above each other in a circle."""
    for things in scene.structures, scene.creatures:
        for name, thing in things.items():
            if thing.behind is not None or getattr(thing, "aboard", None):
                shields_of(scene, name)
    try:
        TopologicalSorter(
            {name: zone.above for name, zone in scene.zones.items() if zone.above}
        ).prepare()
    except CycleError as error:
        circle = " above ".join(reversed(error.args[1]))
        raise Refused(f"zones rest on each other in a circle: {circle}. Remove one link.") from None


def _named(scene: Scene, key: str, word: str | None, kind: Kind) -> str | None:
    with at(Key(key)):
        return None if word is None else scene.name(word, kind)


def _validated(
    play: Play, name: str, part: K, was: object, given: Collection[str], hero: bool = False
) -> K:
    edit = Edit(name, given, hero, play.rules, play.tell)
    return part.validated(was if isinstance(was, type(part)) else None, edit)


def _structure(
    play: Play, name: str, structure: Structure, before: Structure | None, given: Collection[str]
) -> Structure:
    scene = play.scene
    strength = _validated(play, name, structure.strength, before and before.strength, given)
    if structure.open and structure.kind not in ("door", "window"):
        raise Refused(f"{with_article(structure.kind)} cannot be open. Make it a door or a window.")
    if structure.kind != "object":
        for key in "at", "size", "low":
            if key in given and getattr(structure, key):
                hint = (" To put anything else on the map, use ", Use("draw"), ".") * (key == "at")
                raise Refused(f"{key} only goes with ", Key("values.kind", "object"), ".", *hint)
        structure = replace(structure, at=None, size=None, low=False)
        was_an_object = before and before.kind == "object"
        if was_an_object and (riders := Relations(scene).riders.get(name)):
            raise Refused(f"only an object has riders. Move {listed(riders)} out of it first.")
    with at(Key("zones")):
        zones = tuple(scene.names(structure.zones, "zone"))
    behind = _named(scene, "behind", structure.behind, "structure")
    if structure.roof and (structure.kind != "wall" or len(zones) > 1):
        raise Refused("a roof is a wall over one zone. Give it that zone, and no other kind.")
    explodes = _named(scene, "explodes", structure.explodes, "attack")
    return replace(structure, strength=strength, zones=zones, behind=behind, explodes=explodes)


def _zone(play: Play, name: str, zone: Zone, before: Zone | None, given: Collection[str]) -> Zone:
    with at(Key("above")):
        above = tuple(play.scene.names(zone.above, "zone"))
    with at(Key("cut_off")):
        cut_off = tuple(play.scene.names(zone.cut_off, "zone"))
    state, burns_out = (
        _collapse(play, name, zone, before, given),
        zone.burns_out if zone.burning else None,
    )
    return replace(zone, collapse=state, above=above, cut_off=cut_off, burns_out=burns_out)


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
        return collapse.stop_clock(zone_state)
    if not zone.cut_off:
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
    body = _validated(play, name, creature.body, before and before.body, given, creature.hero)
    attacks = {}
    for own, attack in (creature.attacks or {}).items():
        with at(f"attacks.{own}"):
            attacks[own] = validated_attack(attack)
    with at(Key("aboard")):
        aboard = creature.aboard and vehicle_named(play.scene, creature.aboard)
    if before and "aboard" not in given and {"at", "zone", "storey"} & set(given):
        aboard = None  # To put a rider somewhere is to take them out of their vehicle.
    return replace(
        creature,
        aboard=aboard,
        attacks=attacks or None,
        body=body,
        zone=_named(play.scene, "zone", creature.zone, "zone"),
        behind=_named(play.scene, "behind", creature.behind, "structure"),
    )

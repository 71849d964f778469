"""Fire: what it does to structures, how it spreads, and rooms that are on fire."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from petard.rules import buildings
from petard.rules.resistance import Damage
from petard.scene.duration import phase_length
from petard.scene.events import FireSpread, PhaseEnded, RoomFireChanged, Scorched, SupportsBurnt
from petard.scene.kinds import AnyStrength, Object
from petard.scene.play import Play
from petard.scene.resolution.changes import can_catch, change_structures
from petard.scene.resolution.giving_way import AddPoints
from petard.scene.resolution.harm import Harm, Hurt
from petard.scene.resolution.landing import through_object
from petard.scene.resolution.steps import CaughtFire, SetOff, Step
from petard.scene.resolution.vehicles import first_exposed, stowaways
from petard.scene.things import Creature, Structure, Zone
from petard.scene.visibility import is_secret

FIRE = (("fire", 1),)
WOOD = "wood"


class Burn(Step, frozen=True):
    """Let fire harm some structures, all at once."""

    names: tuple[str, ...]

    def run(self, play: Play) -> Sequence[Step]:
        if play.scene.round % phase_length(play.rules) == 0:
            play.tell(PhaseEnded("", play.scene.round))
        burnt: dict[str, AnyStrength] = {}
        for name in self.names:
            dice = play.dice().of(name, "others")
            burnt[name], event = play.scene.structures[name].strength.burnt(name, dice, play.rules)
            play.tell(event)
        return change_structures(play, burnt, fire=True)


class Spread(Step, frozen=True):
    """Spread fire for one minute. Only what was burning as it began can set anything alight."""

    structures: tuple[str, ...]
    rooms: tuple[str, ...]

    def run(self, play: Play) -> Sequence[Step]:
        scene, rules, relations = play.scene, play.rules, play.relations
        steps: list[Step] = [FeedRoom(room) for room in self.rooms]
        if not rules.buildings.fire_spreads:
            return steps
        fires = Counter(other for name in self.structures for other in relations.touching(name))
        lit = [
            name
            for name, count in fires.items()
            if (chance := can_catch(scene.structures[name].strength, rules))
            and buildings.catches(chance, count, play.dice(name))
        ]
        below = Counter(upper for room in self.rooms for upper in relations.resting_on(room))
        upstairs = [
            SetRoomAlight(name, "below")
            for name, count in below.items()
            if (zone := scene.zones[name]).collapse.supports == WOOD
            and not (zone.burning or zone.collapse.failed)
            and buildings.catches(rules.buildings.fire_above, count, play.dice(name))
        ]
        return [
            *light_structures(play, lit),
            CaughtFire((*self.structures, *lit)),
            *upstairs,
            *steps,
        ]


class SetRoomAlight(Step, frozen=True):
    """Put a room on fire, with everything flammable in it and on its border."""

    zone: str
    by: Literal["walls", "below", "ignite"]

    def run(self, play: Play) -> Sequence[Step]:
        if play.scene.zones[self.zone].burning:
            return ()
        play.change("zones", self.zone, burning=True, burns_out=None)
        play.tell(RoomFireChanged(self.zone, self.by, play.scene.round))
        return _light_contents(play, self.zone)


class FeedRoom(Step, frozen=True):
    """Burn a room for one minute: light its contents, eat at its supports, or use up its fuel."""

    zone: str

    def run(self, play: Play) -> Sequence[Step]:
        name, now, rules = self.zone, play.scene.round, play.rules.buildings
        steps, zone = _light_contents(play, name), play.scene.zones[name]
        timber = zone.collapse.supports == WOOD and play.scene.takes_points(name)
        if timber:
            roll = play.dice().of(name, "secret").roll(rules.burning_supports, "points from fire")
            play.tell(SupportsBurnt(name, now, roll))
            steps.append(AddPoints(name, roll.total))
        structures = play.scene.structures
        if timber or any(structures[each].burning for each in play.relations.border(name)):
            if zone.burns_out:
                play.change("zones", name, burns_out=None)
        elif zone.burns_out is None:
            play.change("zones", name, burns_out=now + rules.burns_on * play.rules.collapse.minute)
        elif zone.burns_out <= now:
            play.change("zones", name, burning=False, burns_out=None)
            play.tell(RoomFireChanged(name, "fuel", now))
        return steps


class Scorch(Step, frozen=True):
    """Burn a creature or a vehicle that starts a round in a room on fire."""

    name: str

    def run(self, play: Play) -> Sequence[Step]:
        creature = self.name in play.scene.creatures
        hidden = () if creature else stowaways(play, self.name)
        dice = play.dice(self.name)
        dice = dice if creature else dice.of(self.name, "secret" if hidden else "others")
        roll = dice.roll(play.rules.buildings.room_fire, "fire damage")
        play.tell(Scorched(self.name, play.scene.round, roll, hidden))
        damage = max(0, roll.total)
        harm = Harm(Damage(damage), FIRE, damage)
        return [Hurt(self.name, harm) if creature else through_object(play, self.name, harm)]


def can_spread(play: Play, name: str) -> bool:
    """Return whether a burning structure may yet light another, or a room."""
    scene, rules = play.scene, play.rules
    rooms = (scene.zones[zone] for zone in scene.structures[name].zones)
    return rules.buildings.fire_spreads and (
        any(map(_unlit, rooms))
        or any(
            can_catch(scene.structures[n].strength, rules) for n in play.relations.touching(name)
        )
    )


def in_the_flames(play: Play, room: str) -> list[str]:
    """Return the creatures that a room's fire burns. A rider's vehicle is burnt first."""
    scene, creatures = play.scene, play.scene.creatures
    alive = [
        name
        for name in play.occupied.get(room, ())
        if not play.beyond_harm(name) and _can_burn(creatures[name])
    ]
    if not alive:
        return []
    if not any(creatures[name].hidden and creatures[name].aboard for name in alive):
        return first_exposed(scene, alive)
    struck = set(first_exposed(scene, (name for name in alive if not creatures[name].hidden)))

    def first_struck(name: str) -> str:
        [hull] = first_exposed(scene, [name])
        unnoticed = is_secret(scene, hull) or (hull in scene.structures and stowaways(play, hull))
        # A downed mount that burned only for its hidden rider's sake would give the rider away.
        return hull if hull in struck or unnoticed else name

    return list(dict.fromkeys(map(first_struck, alive)))


def _can_burn(creature: Creature) -> bool:
    """Return whether fire still harms a creature. Of the fallen, only heroes are tracked."""
    state = creature.state
    return state == "standing" or (creature.hero and state not in ("dead", "away"))


def fill_rooms(play: Play, burning: Iterable[str]) -> Sequence[Step]:
    """Return a step for each room beside some burning structures that is now on fire."""
    scene = play.scene
    beside = {zone: None for name in burning for zone in scene.structures[name].zones}
    return [
        SetRoomAlight(name, "walls")
        for name in (beside if play.rules.buildings.fire_spreads else ())
        if _unlit(scene.zones[name]) and _walls_alight(play, name)
    ]


def _unlit(zone: Zone) -> bool:
    return zone.kind == "indoor" and not (zone.burning or zone.collapse.failed)


def light_structures(play: Play, names: Iterable[str]) -> list[Step]:
    """Set structures alight from a fire nearby, and return what follows at once.

    The rooms on their far sides catch in the next minute, or one spark would take a whole town.
    """
    lit: dict[str, AnyStrength] = {}
    for name in names:
        lit[name], _ = play.scene.structures[name].strength.ignited(name, None, play.rules)
        play.tell(FireSpread(name, play.scene.round))
    return [step for step in change_structures(play, lit) if not isinstance(step, CaughtFire)]


def _light_contents(play: Play, room: str) -> list[Step]:
    structures, rules = play.scene.structures, play.rules
    inside = play.relations.border(room) if rules.buildings.fire_spreads else ()
    steps = light_structures(
        play, [name for name in inside if can_catch(structures[name].strength, rules)]
    )
    if bare := tuple(name for name in inside if is_bare_charge(structures[name])):
        steps.append(SetOff(bare))
    return steps


def is_bare_charge(structure: Structure) -> bool:
    """Return whether a structure is an explosive with no casing to keep flames from it."""
    strength = structure.strength
    bare = isinstance(strength, Object) and not (strength.material or "fire" in strength.immune)
    return bare and structure.standing and structure.explodes is not None


def _walls_alight(play: Play, room: str) -> bool:
    structures, feet = play.scene.structures, play.relations.feet
    walls = {
        name: each
        for name in play.relations.border(room)
        if (each := structures[name]).kind == "wall" and each.standing and not each.roof
    }
    burning = sum(feet(name) for name, each in walls.items() if each.burning)
    return buildings.room_catches(burning, sum(map(feet, walls)))

"""An attack that has landed: its rolls, and its way through the structures to its targets."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from petard.dice import Dice
from petard.geometry.area import Line
from petard.rules import collapse, stress
from petard.rules.resistance import DamageDice
from petard.scene.attacks import Attack
from petard.scene.events import DiceExploded, Event
from petard.scene.kinds.base import Force
from petard.scene.play import Play
from petard.scene.relations import Relations
from petard.scene.resolution.changes import can_catch, change_structures
from petard.scene.resolution.damage import Dealt, bonus_of, maxima, roll_damage
from petard.scene.resolution.giving_way import Blast
from petard.scene.resolution.harm import Harm, arrival
from petard.scene.resolution.passage import checked_structures, pass_through, roll_d20s, ways_from
from petard.scene.resolution.reach import Reach, Shield, Target, with_onward
from petard.scene.resolution.roofs import with_structures
from petard.scene.resolution.steps import Step
from petard.scene.resolution.vehicles import stowaways
from petard.scene.scene import Scene
from petard.scene.things import Structure
from petard.scene.visibility import is_secret


class AttackLanded(Event, frozen=True):
    attack: Attack
    reach: Reach
    doubled: bool = False

    @property
    def aimed_at(self) -> list[str]:
        """The things that were named or caught, in a vehicle or not."""
        return [each.name for each in with_onward(self.reach.targets) if not each.spilled]

    @property
    def mentions(self) -> tuple[str, ...]:
        names = (*(target.name for target in self.reach.targets), *self.aimed_at)
        return *dict.fromkeys(names), *self.reach.zones


class Land(Step, frozen=True):
    """Make the rolls that all of an attack's targets share. Their order is part of the rules."""

    name: str
    attack: Attack
    reach: Reach
    distance: collapse.Distance | None = None
    outline: Line = ()
    """Its template as a closed line, or the two ends of a shot, if it was aimed on a map."""
    built: Mapping[str, Structure] = {}
    """The roofs and floors in its way that the scene does not hold yet."""
    by_itself: bool = False
    """Whether it is an explosion, so that no one at the table is asked for its dice."""
    holes: tuple[Line, ...] = ()
    """The ground inside its outline that it does not reach, if it spreads."""
    doubled: bool = False
    """Whether it is a critical hit, so that its attack has twice its usual dice."""

    def ready(self, scene: Scene) -> Scene:
        """Return the scene with the `built` roofs and floors added."""
        return with_structures(scene, self.built)

    def run(self, play: Play) -> Sequence[Step]:
        if (ready := self.ready(play.scene)) is not play.scene:
            play.set(structures=ready.structures)
            play.relations = Relations(ready)
        scene, targets = play.scene, self.reach.targets
        if not self.by_itself:
            play.tell(AttackLanded(self.name, self.attack, self.reach, self.doubled))
        faces = roll_d20s(scene, checked_structures(scene, self.attack, targets), self.dice(play))
        dealt = None
        if self.rolls_damage(scene):
            dealt = self.damage(play, takes_critical(scene, targets))
        return [Strike(self.attack, targets, faces, dealt, self.blast(scene, dealt))]

    def dice(self, play: Play) -> Dice:
        """Return the dice that the attack's own rolls are made with."""
        return play.dice().of(self.name, "others" if self.by_itself else "party")

    def damage(self, play: Play, critical: bool) -> Dealt:
        """Roll the damage and, if it is `critical`, the rerolls that add Stress."""
        dice = self.dice(play)
        dealt, rolled = roll_damage(self.attack, dice, critical)
        if not self.attack.only_stress:
            play.tell(replace(rolled, unseen=self._unseen(play.scene)) if play.watched else rolled)
        if critical and self.attack.damage:
            explosions = stress.critical(maxima(rolled), dice, play.rules.stress)
            dealt = replace(dealt, bonus=bonus_of(explosions))
            play.tell(DiceExploded(self.name, explosions))
        return dealt

    def rolls_damage(self, scene: Scene) -> bool:
        """Return whether anything could take damage, even if a wall then stops it."""
        return bool(self.attack.parts) and any(self._damageable(scene))

    def soaking(self, scene: Scene) -> Iterator[str]:
        """Yield the structures in its way that read the damage roll."""
        for target in self.reach.targets:
            for way, _ in ways_from(scene, target):
                yield from (each.name for each in way if scene.structures[each.name].strength.soaks)

    def _damageable(self, scene: Scene) -> Iterator[str]:
        """Yield the zones, creatures and structures that could take the damage."""
        yield from filter(scene.takes_points, self.reach.zones)
        yield from (t.name for t in with_onward(self.reach.targets) if t.name in scene.creatures)
        yield from self.soaking(scene)

    def _unseen(self, scene: Scene) -> tuple[str, ...]:
        """Return all that could take the damage if the players see none of it, and else nothing."""
        secret = all(is_secret(scene, name) for name in self._damageable(scene))
        return tuple(dict.fromkeys(self._damageable(scene))) if secret else ()

    def blast(self, scene: Scene, dealt: Dealt | None) -> Blast:
        """Return what the attack does to the supports of each zone that it goes off in."""
        blows = {
            zone: collapse.blow(
                scene.zones[zone].collapse.supports,
                dealt.damage.to("T").points,
                dealt.drive(self.attack.drive),
                dealt.mix,
                self.reach.zone_wide,
                scene.rules.collapse,
            )
            for zone in self.reach.zones
            if dealt and scene.takes_points(zone) and not self.attack.spares("structures")
        }
        return Blast(blows, self.attack.technique, self.distance)


class Strike(Step, frozen=True):
    """Take an attack through the structures on the way to its targets."""

    attack: Attack
    targets: tuple[Target, ...]
    faces: Mapping[str, int]
    dealt: Dealt | None
    blast: Blast = Blast()
    leaves_no_mark: bool = False
    """Whether the structures are left unchanged, though they shield as usual."""

    def run(self, play: Play) -> Sequence[Step]:
        dealt = self.dealt
        force = Force(dealt.damage, dealt.mix) if dealt else Force(None, ())
        passage = pass_through(play, self.attack, self.targets, self.faces, force)
        arrivals = [
            arrival(play.scene, target, self.attack, dealt, force)
            for target, force in passage.arrivals
        ]
        if self.leaves_no_mark:
            return arrivals
        play.tell(*passage.events)
        strengths = passage.strengths
        for name in passage.touched if self.attack.ignites else ():
            strength = strengths.get(name) or play.scene.structures[name].strength
            if can_catch(strength, play.rules):
                strengths[name], event = strength.ignited(name, None, play.rules)
                play.tell(event)
        return [
            *arrivals,
            *change_structures(play, strengths, self.blast, "fire" in self.attack.types),
        ]


def through_object(play: Play, name: str, harm: Harm) -> Step:
    """Return the step that takes debris or fire through an object to the creatures aboard."""
    [(type, _)] = harm.mix
    attack = Attack(damage=DamageDice(str(harm.damage.points)), type=type, drive=harm.drive)

    def aboard(vehicle: str, *shields: Shield) -> tuple[Target, ...]:
        riders = play.relations.riders.get(vehicle, ())
        present = (each for each in riders if play.scene.creatures[each].present)
        return tuple(Target(each, shields, onward=aboard(each)) for each in present)

    targets, dealt = aboard(name, Shield(name)), Dealt(harm.damage, harm.mix)
    return Strike(attack, targets, {}, dealt, leaves_no_mark=bool(stowaways(play, name)))


def takes_critical(scene: Scene, targets: Sequence[Target]) -> bool:
    """Return whether the attack is critical against any body that could take critical Stress."""
    return any(
        (
            target.critical
            and (creature := scene.creatures.get(target.name))
            and creature.body.has_potentials
        )
        or (target.onward and takes_critical(scene, target.onward))
        for target in targets
    )

"""Damage to one creature. It meets the save, armor layers, the armor range and then the body."""

from collections.abc import Sequence
from typing import ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace

from petard.rules import collapse, resistance
from petard.rules.common import Parts, apportion
from petard.rules.resistance import Damage
from petard.rules.stress import Potential
from petard.scene.attacks import Attack
from petard.scene.events import (
    ArmorRangeMet,
    CreatureReached,
    DamageConverted,
    LayerHit,
    SaveRolled,
    Unharmed,
)
from petard.scene.kinds.base import Force, Wound
from petard.scene.play import Play
from petard.scene.resolution.damage import DamageStep, Dealt
from petard.scene.resolution.reach import Target
from petard.scene.resolution.steps import Step
from petard.scene.saves import OnSave, Save, Share, roll_save, share_of
from petard.scene.scene import Scene
from petard.scene.things import Creature


class Harm(Struct, frozen=True):
    """Damage as it reaches a creature. `bonus` is Stress from critical dice."""

    damage: Damage
    mix: Parts
    drive: int
    potential: Potential = "nerve"
    bonus: int = 0
    direct: int = 0
    """Stress that is given directly, which no armor stops."""


class Spare(Step, frozen=True):
    """Say why an attack does nothing to a creature."""

    independent: ClassVar[bool] = True
    why: Unharmed

    def run(self, play: Play) -> Sequence[Step]:
        play.tell(self.why)
        return ()


class Terms(Struct, frozen=True, cache_hash=True):
    """The parts of an attack that matter to a creature, other than its damage."""

    drive: int | None
    potential: Potential
    stress: int
    save: Save | None
    on_save: OnSave | None


class Arrive(DamageStep, frozen=True):
    """Bring an attack's damage to one creature."""

    independent: ClassVar[bool] = True
    name: str
    reduced: tuple[Damage, Parts] | None
    """What is left of the damage, if a structure has soaked up some of it."""
    terms: Terms
    mark: Share | None
    critical: bool
    cover: bool
    riders: tuple[Target, ...] = ()
    passed_through: bool = False

    def with_roll(self, dealt: Dealt) -> Self:
        plain = dealt.bonus and not (self.critical or self.riders)
        return replace(self, dealt=Dealt(dealt.damage, dealt.mix) if plain else dealt)

    def run(self, play: Play) -> Sequence[Step]:
        dealt, terms = self.dealt, self.terms
        arrived, mix = self.reduced or (dealt.damage, dealt.mix)
        share = self.mark or (self._saved(play, terms.save) if terms.save else None)
        left = Damage(share_of(arrived.points, share), arrived.tier) if share else arrived
        takes_stress = terms.stress and play.scene.creatures[self.name].body.has_potentials
        direct = terms.stress if takes_stress else 0
        play.tell(CreatureReached(self.name, arrived, share, left, self.cover, direct))
        bonus = dealt.bonus * self.critical
        harm = Harm(
            left, mix, dealt.drive(terms.drive), terms.potential, bonus, share_of(direct, share)
        )
        passed = hurt(play, self.name, harm, into_body=not self.passed_through)
        return [self._onto(rider, passed, mix, play.scene) for rider in self.riders]

    def _saved(self, play: Play, save: Save) -> OnSave | None:
        """Roll the attack's save, and return what passing it leaves."""
        creature = play.scene.creatures[self.name]
        if self.passed_through or not makes_saves(creature):
            return None
        bonus, roll, passed = creature.saves.get(save.ability, 0), None, False
        if creature.state == "standing":
            roll, passed = roll_save(save, bonus, play.dice(self.name))
        play.tell(SaveRolled(self.name, save, roll, bonus, passed))
        return self.terms.on_save if passed else None

    def _onto(self, rider: Target, passed: Damage, mix: Parts, scene: Scene) -> Step:
        vehicle = scene.creatures[self.name]
        if not passed.points and (vehicle.armor or vehicle.armor_range or not self.terms.stress):
            return Spare(Unharmed(rider.name, "shielded", self.name))
        return _arrive(scene, rider, self.dealt, (passed, mix), self.terms, False)


class Hurt(Step, frozen=True):
    """Bring damage from debris or fire to a creature, and through it to everyone aboard."""

    name: str
    harm: Harm

    def run(self, play: Play) -> Sequence[Step]:
        passed = hurt(play, self.name, self.harm)
        crew = play.relations.riders.get(self.name, ()) if passed.points else ()
        return [Hurt(rider, replace(self.harm, damage=passed)) for rider in crew]


def arrival(
    scene: Scene, target: Target, attack: Attack, dealt: Dealt | None, force: Force
) -> Step:
    """Return the step for a creature, given the `force` that is left when the attack reaches it."""
    name = target.name
    if (why := attack.spares("creatures")) or dealt is None:
        return Spare(Unharmed(name, why or "no damage"))
    if force.damage is None:
        breachable = scene.structures[force.shield or ""].strength.takes_check
        return Spare(Unharmed(name, "unbreached" if breachable else "shielded", force.shield))
    reduced = None if force.damage is dealt.damage else (force.damage, force.mix)
    terms = Terms(
        attack.drive, attack.potential or "nerve", attack.stress or 0, attack.save, attack.on_save
    )
    return _arrive(scene, target, dealt, reduced, terms, force.cover or target.cover)


def _arrive(
    scene: Scene,
    target: Target,
    dealt: Dealt,
    reduced: tuple[Damage, Parts] | None,
    terms: Terms,
    cover: bool,
) -> Arrive:
    critical = target.critical and scene.creatures[target.name].body.has_potentials
    marks = target.save, critical, cover, target.onward, target.passed_through
    return Arrive(dealt, target.name, reduced, terms, *marks)


def makes_saves(creature: Creature) -> bool:
    """Return whether a creature rolls saves. A vehicle does only if it is given bonuses."""
    return bool(creature.saves) or not creature.body.vehicle


def hurt(play: Play, name: str, harm: Harm, into_body: bool = True) -> Damage:
    """Take harm through a creature's armor and into its body, and return what passed the armor."""
    creature, passed = play.scene.creatures[name], harm.damage
    armor, body = creature.armor, creature.body
    if armor:
        hits = resistance.penetrate(armor, passed, play.rules.resistance)
        armor, passed = tuple(hit.after for hit in hits), hits[-1].passed
        play.tell(
            *(
                LayerHit(name, hit, armor=True)
                for hit in hits
                if hit.before.left and hit.arrived.points
            )
        )
    damage = passed.to("T").points
    if damage != passed.points and (into_body or creature.armor_range):
        play.tell(DamageConverted(name, passed))
    if damage and creature.armor_range:
        through = collapse.through_armor(damage, harm.drive, creature.armor_range)
        play.tell(ArmorRangeMet(name, damage, harm.drive, creature.armor_range, through))
        passed, damage = Damage(through), through
    if (damage or harm.direct) and into_body:
        parts = apportion(damage, harm.mix)
        wound = Wound(name, damage, parts, harm.potential, harm.bonus, creature.hero, harm.direct)
        body, event = body.hurt(wound, play.dice(name), play.rules)
        play.tell(event)
    play.put("creatures", name, replace(creature, armor=armor, body=body))
    return passed

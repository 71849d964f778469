"""Damage's way into one creature: armor layers, the armor range, then the body."""

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.rules import collapse, resistance, stress
from petard.rules.resistance import Damage
from petard.scene.events import (
    ArmorRangeMet,
    DamageConverted,
    Event,
    HitPointsLost,
    Injured,
    LayerHit,
    Trait,
    Wounded,
)
from petard.scene.resolution.targets import Save
from petard.scene.scene import Rules
from petard.scene.things import Body, Creature, HitPoints


class Harm(Struct, frozen=True):
    """Damage as it reaches a creature. `bonus` is Stress from critical dice."""

    damage: Damage
    drive: int
    type: str | None = None
    potential: stress.Potential = "nerve"
    bonus: int = 0


def saved(damage: Damage, save: Save | None) -> Damage:
    """Apply a save from the GM's own game."""
    points = damage.points
    after = {None: points, "half": points // 2, "none": 0, "double": 2 * points}
    return Damage(after[save], damage.tier)


def hurt(
    name: str, creature: Creature, harm: Harm, dice: Dice, rules: Rules
) -> tuple[Creature, list[Event]]:
    """The creature after the harm. The only dice rolled are for the type of an injury."""
    hits = resistance.penetrate(creature.armor, harm.damage, rules.resistance)
    events: list[Event] = [
        LayerHit(name, hit, armor=True) for hit in hits if hit.before.left and hit.arrived.points
    ]
    passed = hits[-1].passed if hits else harm.damage
    damage = passed.to("T").points
    if damage != passed.points:
        events.append(DamageConverted(name, passed))
    if damage and creature.armor_range:
        through = collapse.through_armor(damage, harm.drive, creature.armor_range)
        events.append(ArmorRangeMet(name, damage, harm.drive, creature.armor_range, through))
        damage = through
    body = creature.body
    if damage:
        body, event = _into_body(name, creature, damage, harm, dice, rules)
        events.append(event)
    return replace(creature, armor=tuple(hit.after for hit in hits), body=body), events


def _into_body(
    name: str, creature: Creature, damage: int, harm: Harm, dice: Dice, rules: Rules
) -> tuple[Body, Event]:
    match creature.body:
        case HitPoints() as body:
            lost = _lose_hit_points(name, body, damage, harm.type)
            return replace(body, hp=lost.after), lost
        case stress.Character() as body:
            wound = stress.wound(
                body, damage, harm.potential, harm.type, harm.bonus, creature.hero, rules.stress
            )
            return wound.after, Wounded(name, wound)
        case body:
            injured, injury = collapse.injure(body, damage, dice, rules.collapse)
            return injured, Injured(name, injury)


def _lose_hit_points(name: str, body: HitPoints, damage: int, type: str | None) -> HitPointsLost:
    trait: Trait | None = None
    dealt = damage
    if type in body.immune:
        trait, dealt = "immune", 0
    elif type in body.resists and type not in body.vulnerable:
        trait, dealt = "resistant", damage // 2
    elif type in body.vulnerable and type not in body.resists:
        trait, dealt = "vulnerable", 2 * damage
    hit = resistance.hit(resistance.Layer("T", body.hp, body.hp), Damage(dealt))
    return HitPointsLost(name, damage, trait, dealt, body.hp, hit.after.left, hit.passed.points)

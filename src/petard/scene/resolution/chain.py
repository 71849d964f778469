"""Resolving an attack: its rolls, then structures, creatures and zones in turn."""

from petard.dice import Dice
from petard.rules import collapse, ruin, stress
from petard.rules.resistance import Damage, DamageDice
from petard.scene.events import AttackLanded, CreatureReached, DamageRolled, DiceExploded, Unharmed
from petard.scene.play import Play
from petard.scene.resolution.giving_way import give_way
from petard.scene.resolution.harm import Harm, hurt, saved
from petard.scene.resolution.shields import Force, pass_through, roll_d20s, way_to
from petard.scene.resolution.targets import Reach, Target
from petard.scene.scene import Scene
from petard.scene.things import Attack, Rated


def land(
    play: Play, name: str, attack: Attack, reach: Reach, distance: collapse.Distance | None = None
) -> None:
    """Resolve an attack that has landed. The order of the rolls here is part of the rules."""
    scene, dice = play.scene, play.dice().of(name)
    play.tell(AttackLanded(name, attack, reach))
    faces = roll_d20s(scene, attack, reach.targets, dice)
    damage, bonus = None, 0
    if takes_damage(scene, attack, reach):
        critical = any(takes_critical(scene, target) for target in reach.targets)
        rolled = roll_damage(attack.damage, attack.extra, dice, critical)
        damage = rolled.damage
        play.tell(rolled)
        if critical and rolled.base:
            explosions = stress.critical(rolled.base.maxima, dice, scene.rules.stress)
            bonus = sum(explosion.stress for explosion in explosions)
            play.tell(DiceExploded(name, explosions))
    passage = pass_through(scene, attack, reach.targets, faces, damage)
    play.tell(*passage.events)
    for target in reach.targets:
        if target.name in passage.arrivals:
            reach_creature(play, target, attack, passage.arrivals[target.name], damage, bonus)
    give_way(
        play, passage.structures, blows(scene, attack, reach, damage), attack.technique, distance
    )


def takes_damage(scene: Scene, attack: Attack, reach: Reach) -> bool:
    """Whether anything could take damage, even if a wall then stops it."""
    if attack.damage is None and attack.extra is None:
        return False
    return any(map(scene.takes_points, reach.zones)) or any(
        target.name in scene.creatures
        or any(isinstance(scene.structures[s.name].strength, Rated) for s in way_to(scene, target))
        for target in reach.targets
    )


def takes_critical(scene: Scene, target: Target) -> bool:
    creature = scene.creatures.get(target.name)
    return target.critical and creature is not None and isinstance(creature.body, stress.Character)


def roll_damage(
    damage: DamageDice | None, extra: str | None, dice: Dice, critical: bool = False
) -> DamageRolled:
    """One roll serves every target. Extra damage is in the same tier as the base dice."""
    base = dice.roll(damage.dice, "damage", needs_faces=critical) if damage else None
    added = dice.roll(extra, "extra damage") if extra else None
    total = sum(roll.total for roll in (base, added) if roll)
    return DamageRolled(dice.who, base, added, (damage or DamageDice("0")).rolled(total))


def drive(attack: Attack, damage: Damage) -> int:
    """Nothing on the way reduces drive, so it comes from the damage as rolled."""
    return damage.to("T").points if attack.drive is None else attack.drive


def reach_creature(
    play: Play, target: Target, attack: Attack, force: Force, rolled: Damage | None, bonus: int
) -> None:
    name = target.name
    if rolled is None:
        play.tell(Unharmed(name, "no damage"))
        return
    if force.damage is None:
        wall = isinstance(play.scene.structures[force.shield or ""].strength, ruin.Section)
        play.tell(Unharmed(name, "unbreached" if wall else "shielded", force.shield))
        return
    harm, cover = harm_of(target, attack, force.damage, rolled, bonus), force.cover or target.cover
    play.tell(CreatureReached(name, force.damage, target.save, harm.damage, cover))
    harm_creature(play, name, harm)


def harm_of(target: Target, attack: Attack, arrived: Damage, rolled: Damage, bonus: int) -> Harm:
    potential, bonus = attack.potential or "nerve", bonus if target.critical else 0
    return Harm(saved(arrived, target.save), drive(attack, rolled), attack.type, potential, bonus)


def harm_creature(play: Play, name: str, harm: Harm) -> None:
    creature, events = hurt(name, play.scene.creatures[name], harm, play.dice(name), play.rules)
    play.edit("creatures")[name] = creature
    play.tell(*events)


def blows(
    scene: Scene, attack: Attack, reach: Reach, damage: Damage | None
) -> dict[str, collapse.Blow]:
    """The attack's damage on the supports of each standing indoor zone that it goes off in."""
    if damage is None:
        return {}
    return {
        zone: collapse.blow(
            scene.zones[zone].collapse.supports,
            damage.to("T").points,
            drive(attack, damage),
            attack.type,
            reach.zone_wide,
            scene.rules.collapse,
        )
        for zone in reach.zones
        if scene.takes_points(zone)
    }

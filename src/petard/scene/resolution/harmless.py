"""Why an attack cannot harm something, whatever the dice show, and what it would need."""

from collections.abc import Iterator

from petard.dice import parse
from petard.dice.expression import bounds
from petard.parsing.values import LARGEST
from petard.rules import collapse, resistance
from petard.scene.attacks import Attack
from petard.scene.events import Event
from petard.scene.kinds.base import Force
from petard.scene.resolution.changes import can_catch
from petard.scene.resolution.damage import Dealt, summed, tier_of
from petard.scene.resolution.landing import Land
from petard.scene.resolution.reach import Target
from petard.scene.scene import Scene

MOST_REASONS = 3


class CannotHarm(Event, frozen=True):
    why: str
    """The rest of a sentence that starts with the thing's name."""


def reasons(scene: Scene, land: Land) -> dict[str, list[str]]:
    """Return each reason why an attack cannot harm a target, with the targets it applies to."""
    most, found = _best_roll(land.attack), dict[str, list[str]]()
    for target in _aimed_at(land):
        if why := _reason(scene, land.attack, most, target):
            found.setdefault(why, []).append(target.name)
    return found


def if_harmless(scene: Scene, land: Land) -> Iterator[Event]:
    """Yield events that give the reasons, if an attack can harm none of its targets."""
    most = _best_roll(land.attack)
    if all(_reason(scene, land.attack, most, target) for target in _aimed_at(land)):
        for why, names in list(reasons(scene, land).items())[:MOST_REASONS]:
            yield CannotHarm(names[0], why)


def _aimed_at(land: Land) -> Iterator[Target]:
    return (target for target in land.reach.targets if not target.spilled)


def _best_roll(attack: Attack) -> Dealt:
    highest = [(p.type, int(min(LARGEST, bounds(parse(p.dice))[1]))) for p in attack.parts]
    return summed(highest or [(None, 0)], tier_of(attack))


def _reason(scene: Scene, attack: Attack, most: Dealt, target: Target) -> str | None:
    if structure := scene.structures.get(target.name):
        if attack.ignites and can_catch(structure.strength, scene.rules):
            return None
        force = Force(most.damage, most.mix)
        return (
            structure.strength.why_unharmed(attack, force, scene.rules)
            if structure.standing
            else None
        )
    creature = scene.creatures[target.name]
    if why := attack.why_it_spares("creatures"):
        return why
    if attack.stress and creature.body.has_potentials:
        return None  # No armor stops Stress that is given directly.
    if creature.armor_range and not collapse.through_armor(
        2, drive := most.drive(attack.drive), creature.armor_range
    ):
        return f"needs a drive of {creature.armor_range[0]}, and the attack has {drive} at most."
    if creature.armor and target.save != "double":
        hits = resistance.penetrate(creature.armor, most.damage, scene.rules.resistance)
        if not hits[-1].passed.points and all(hit.after == hit.before for hit in hits):
            layer = next((hit.before for hit in hits if hit.before.left), creature.armor[0])
            return f"has armor of {layer}, which stops the attack's best roll of {most.damage}."
    return creature.body.why_unharmed(attack)

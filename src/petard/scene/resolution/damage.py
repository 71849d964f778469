"""Rolling an attack's damage. One roll serves every target."""

from collections.abc import Iterable
from math import gcd
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.rules import stress
from petard.rules.common import Parts
from petard.rules.resistance import Damage, Tier
from petard.scene.attacks import Attack
from petard.scene.events import DamageRolled
from petard.scene.resolution.steps import Step


class Dealt(Struct, frozen=True, cache_hash=True):
    """An attack's damage as it was rolled."""

    damage: Damage
    mix: Parts
    """The proportions of the damage's types."""
    bonus: int = 0
    """Stress from critical dice."""

    def drive(self, given: int | None) -> int:
        """Return the `given` drive, or else the damage in TSD. No structure or armor reduces it."""
        return self.damage.to("T").points if given is None else given


class DamageStep(Step, frozen=True, cache_hash=True):
    """A step that reads the damage roll. Exact odds run it with each roll in turn."""

    dealt: Dealt

    def with_roll(self, dealt: Dealt) -> Self:
        """Return the same step for another roll. Parts that it does not read are dropped."""
        return replace(self, dealt=dealt)


def summed(totals: Iterable[tuple[str | None, int]], tier: Tier, bonus: int = 0) -> Dealt:
    """Return the damage of parts with these totals. No type deals less than nothing.

    >>> summed([("fire", 4), ("cold", -1), ("fire", 2)], "T")
    Dealt(damage=Damage(points=6, tier='T'), mix=(('fire', 1),), bonus=0)
    """
    by_type: dict[str | None, int] = {}
    for type, total in totals:
        by_type[type] = by_type.get(type, 0) + total
    dealt = {type: points for type, points in by_type.items() if points > 0}
    common = gcd(*dealt.values())
    mix = tuple([(type, points // common) for type, points in dealt.items()])
    return Dealt(Damage(sum(dealt.values()), tier), mix or ((next(iter(by_type)), 1),), bonus)


def tier_of(attack: Attack) -> Tier:
    """Return the tier of an attack's damage, which its extra damage shares."""
    return attack.damage.tier if attack.damage else "T"


def roll_damage(attack: Attack, dice: Dice, critical: bool = False) -> tuple[Dealt, DamageRolled]:
    """Return the damage, without any critical rerolls, and its event."""
    rolls, typed = [], len(attack.types) > 1
    for part in attack.parts:
        what = "extra " * part.extra + (f"{part.type} damage" if typed and part.type else "damage")
        rolls.append((part, dice.roll(part.dice, what, needs_faces=critical and not part.extra)))
    dealt = summed([(part.type, roll.total) for part, roll in rolls], tier_of(attack))
    return dealt, DamageRolled(dice.who, tuple(rolls), dealt.damage)


def maxima(rolled: DamageRolled) -> tuple[int, ...]:
    """Return the size of each base die that shows its highest face."""
    return tuple(size for part, roll in rolled.rolls if not part.extra for size in roll.maxima)


def bonus_of(explosions: Iterable[stress.Explosion]) -> int:
    """Return the Stress that some critical dice add."""
    return sum(explosion.stress for explosion in explosions)

"""An object's hit points, and what hits and fire do to them."""

from collections.abc import Iterable
from typing import Annotated, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from petard.parsing.values import Amount, Name, about
from petard.rules.common import DamageType, Parts, Resisted, apportion, resisted
from petard.rules.objects.substances import RULES, ArmorClass, Rules, substance_of

IMMUNE = ("poison", "psychic")

T = TypeVar("T", bound="Object")


class Object(Struct, frozen=True, omit_defaults=True, tag="object"):
    hp: Annotated[Amount, about("Hit points left")]
    max_hp: Annotated[Amount, about("Hit points when whole; by default hp")] = 0
    material: Annotated[Name | None, about("Such as wood or stone", names="material")] = None
    ac: Annotated[ArmorClass | None, about("Armor Class; by default its material's")] = None
    damage_threshold: Annotated[Amount, about("A hit below this does nothing")] = 0
    hardness: Annotated[Amount, about("Taken off each hit")] = 0
    resists: Annotated[tuple[DamageType, ...], about("Types that deal half")] = ()
    immune: Annotated[
        tuple[DamageType, ...], about("Types that deal none, besides poison and psychic")
    ] = ()
    vulnerable: Annotated[tuple[DamageType, ...], about("Types that deal double")] = ()
    burning: Annotated[bool, about("It takes fire damage each minute")] = False

    @property
    def defenses(self) -> Self:
        """The object with the immunities that every object has added to its own."""
        return replace(self, immune=IMMUNE + self.immune)

    def armor_class(self, rules: Rules = RULES) -> int | None:
        """Return its Armor Class, if it has one of its own or a material."""
        if self.ac is not None or self.material is None:
            return self.ac
        return rules.armor_class[substance_of(self.material, rules)]

    def flammable(self, rules: Rules = RULES) -> int:
        """Return its chance in 6 of catching from a fire beside it. With 0, it cannot burn."""
        if self.material is None or "fire" in self.immune:
            return 0
        return rules.flammable.get(substance_of(self.material, rules), 0)


class Hit(Struct, frozen=True):
    """What one hit did to an object.

    `total` is the damage after resistances and siege, and `dealt` is after threshold and hardness.
    """

    before: Object
    after: Object
    parts: tuple[Resisted, ...]
    siege: bool
    total: int
    dealt: int
    passed: Parts
    """The damage left over after the object's last hit point."""


def hit(
    target: Object,
    damage: int | Iterable[tuple[str | None, int]],
    siege: bool = False,
    rules: Rules = RULES,
) -> Hit:
    """Return what damage does to an object. Give typed damage as (type, points) pairs.

    >>> door = Object(18, damage_threshold=10)
    >>> hit(door, 9).after.hp, hit(door, 10).after.hp, hit(door, [("poison", 30)]).after.hp
    (18, 8, 18)
    """
    parts = resisted([(None, damage)] if isinstance(damage, int) else damage, target.defenses)
    total = sum(part.dealt for part in parts) * (2 if siege else 1)
    dealt = max(0, total - target.hardness) if total >= target.damage_threshold else 0
    after = _damaged(target, dealt)
    if dealt and any(part.type == "fire" and part.dealt for part in parts):
        after = ignite(after, rules)
    # Siege and vulnerability double the damage to this object only, and not what passes it.
    undoubled = tuple((part.type, min(part.damage, part.dealt)) for part in parts if part.dealt)
    beyond = max(0, dealt - target.hp) * sum(points for _, points in undoubled) // max(1, total)
    return Hit(
        target, after, parts, siege, total, dealt, apportion(beyond, undoubled) if beyond else ()
    )


def ignite(target: T, rules: Rules = RULES) -> T:
    """Return the object alight, if it is flammable and not destroyed."""
    return replace(target, burning=True) if target.hp and target.flammable(rules) else target


def burn(target: Object, fire: int) -> Hit:
    """Return what a minute of fire does. Neither a threshold nor hardness reduces it."""
    [part] = resisted([("fire", max(0, fire))], target)
    return Hit(target, _damaged(target, part.dealt), (part,), False, part.dealt, part.dealt, ())


def repair(target: T, hp: int | None = None) -> T:
    """Return the object with some hit points restored, or all of them."""
    return replace(target, hp=target.max_hp if hp is None else min(target.max_hp, target.hp + hp))


def _damaged(target: T, damage: int) -> T:
    hp = max(0, target.hp - damage)
    return replace(target, hp=hp, burning=target.burning and hp > 0)

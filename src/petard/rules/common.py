"""What the rule sets share: damage types, states, and the source of each setting."""

from collections.abc import Container, Iterable
from functools import lru_cache
from typing import Annotated, Literal, Protocol

from msgspec import Meta, Struct

from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about, checked
from petard.parsing.words import fold, match, nearest, quoted, tidy

Source = Literal["page", "game", "ours"]
"""Where a rule comes from: the game's rule page, its other rules, or Petard's own ruling."""

State = Literal["standing", "down", "dead"]

DAMAGE_TYPES = (
    *("bludgeoning", "piercing", "slashing", "chopping", "crushing", "fragment", "blast"),
    *("fire", "cold", "lightning", "energy", "sonic", "thunder", "acid", "poison", "force"),
    *("psychic", "radiant", "necrotic", "electric", "physical", "mental", "metal", "light"),
)
_OTHER_NAME: dict[str | None, str] = {"thunder": "sonic", "sonic": "thunder"}

Parts = tuple[tuple[str | None, int], ...]
"""Damage by type: the points of each, with None for damage that has no type."""

Trait = Literal["resistant", "vulnerable", "immune"]


def setting(source: Source, description: str) -> Meta:
    """Return the annotation that describes a setting and records its source."""
    return about(description, source=source)


@lru_cache(maxsize=256)
def damage_type(word: str) -> str:
    """Return a damage type's canonical name. Any word is accepted except a likely typo.

    A misspelled type is refused because it would silently bypass a resistance.
    """
    if known := match(word, DAMAGE_TYPES):
        return known
    jumbled = (name for name in DAMAGE_TYPES if sorted(name) == sorted(fold(word)))
    if guess := next(jumbled, None) or nearest(word, DAMAGE_TYPES, cutoff=0.84):
        raise Refused(f"unknown damage type {quoted(word)}. Did you mean {quoted(guess)}?")
    if not any(map(str.isalpha, word)):
        raise Refused(f"{quoted(word)} is not a type of damage. Use a word, such as fire.")
    return tidy(word.casefold().replace("-", " ").replace("_", " "))


DamageType = Annotated[Name, checked(damage_type)]


class Defenses(Protocol):
    @property
    def resists(self) -> tuple[str, ...]: ...
    @property
    def immune(self) -> tuple[str, ...]: ...
    @property
    def vulnerable(self) -> tuple[str, ...]: ...


class Resisted(Struct, frozen=True):
    """The damage of one type, and how much of it is dealt after the target's trait."""

    type: str | None
    damage: int
    trait: Trait | None
    dealt: int


def type_in(type: str | None, types: Container[str]) -> bool:
    """Return whether a type is listed, under any of its names.

    >>> type_in("thunder", ["sonic"])
    True
    """
    return type in types or _OTHER_NAME.get(type) in types


def trait_against(type: str | None, defenses: Defenses) -> Trait | None:
    """Return the trait that applies to a type, if any. Resistant and vulnerable cancel out."""
    if not (defenses.immune or defenses.resists or defenses.vulnerable):
        return None
    if type_in(type, defenses.immune):
        return "immune"
    resists, vulnerable = type_in(type, defenses.resists), type_in(type, defenses.vulnerable)
    return None if resists == vulnerable else "resistant" if resists else "vulnerable"


def resisted(parts: Iterable[tuple[str | None, int]], defenses: Defenses) -> tuple[Resisted, ...]:
    """Return each part as it is dealt: none if immune, half if resisted, double if vulnerable."""
    found = []
    for type, damage in parts:
        trait = trait_against(type, defenses)
        dealt = 0 if trait == "immune" else damage // 2 if trait == "resistant" else damage
        found.append(Resisted(type, damage, trait, 2 * dealt if trait == "vulnerable" else dealt))
    return tuple(found)


def apportion(damage: int, mix: Parts) -> Parts:
    """Return damage split in the proportions of `mix`, by the largest remainder method.

    >>> apportion(5, (("slashing", 7), ("fire", 3)))
    (('slashing', 4), ('fire', 1))
    """
    whole = sum(points for _, points in mix) if len(mix) > 1 else 0
    if not whole:
        return ((mix[0][0], damage),)
    shares = [divmod(damage * points, whole) for _, points in mix]
    spare = damage - sum(share for share, _ in shares)
    rounded_up = sorted(range(len(mix)), key=lambda place: -shares[place][1])[:spare]
    return tuple((type, shares[n][0] + (n in rounded_up)) for n, (type, _) in enumerate(mix))

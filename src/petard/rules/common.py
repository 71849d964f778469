"""What the rule sets share: types of damage, states, and the mark of where a number comes from."""

from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta

from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about, checked
from petard.parsing.words import fold, match, nearest, quoted, tidy

Source = Literal["page", "game", "ours"]
"""The game's rule page, elsewhere in that game's rules, or Petard's own ruling or stand-in."""

State = Literal["standing", "down", "dead"]

DAMAGE_TYPES = (
    *("bludgeoning", "piercing", "slashing", "chopping", "crushing", "fragment", "blast"),
    *("fire", "cold", "lightning", "energy", "sonic", "thunder", "acid", "poison", "force"),
    *("psychic", "radiant", "necrotic", "electric", "physical", "mental", "metal", "light"),
)


def setting(source: Source, description: str) -> Meta:
    return about(description, source=source)


@lru_cache(maxsize=256)
def damage_type(word: str) -> str:
    """Any game's type of damage is welcome, but a slip of the keys must not dodge a resistance."""
    if known := match(word, DAMAGE_TYPES):
        return known
    jumbled = (name for name in DAMAGE_TYPES if sorted(name) == sorted(fold(word)))
    if guess := next(jumbled, None) or nearest(word, DAMAGE_TYPES, cutoff=0.84):
        raise Refused(f"unknown damage type {quoted(word)}. Did you mean {quoted(guess)}?")
    if not any(map(str.isalpha, word)):
        raise Refused(f"{quoted(word)} is not a type of damage. Use a word, such as fire.")
    return tidy(word.casefold().replace("-", " ").replace("_", " "))


DamageType = Annotated[Name, checked(damage_type)]

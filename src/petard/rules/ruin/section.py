"""A section of a structure: what it is made of, and how ruined it is."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from petard.parsing.refusals import Refused
from petard.parsing.values import Name, about
from petard.parsing.words import find
from petard.rules.common import DamageType
from petard.rules.ruin.tables import (
    EXAMPLES,
    RULES,
    Construction,
    Durability,
    Flammable,
    Material,
    Reinforcement,
    Rules,
)

Stage = Literal["undamaged", "battered", "breached", "compromised", "razed"]

BATTERED = 1
BREACHED = 3
COMPROMISED = 5
RAZED = 7

Ruin = Annotated[int, Meta(ge=0, le=RAZED)]


class Section(Struct, frozen=True, omit_defaults=True, tag="ruin"):
    """One section of a structure.

    >>> wall = Section("oak", reinforcement="heavy", ruin=3)
    >>> wall.made_of().durability, wall.stage
    (45, 'breached')
    """

    material: Annotated[Name | None, about("Such as brick or oak", names="material")] = None
    durability: Annotated[Durability | None, about("Durability, in place of the material's")] = None
    ruin: Annotated[Ruin, about("0 is undamaged, 3 breached, 7 razed")] = 0
    construction: Annotated[Construction, about("Workmanship")] = "average"
    reinforcement: Annotated[Reinforcement | None, about("Added bracing")] = None
    vulnerable: Annotated[tuple[DamageType, ...], about("Types that get +5")] = ()
    resists: Annotated[tuple[DamageType, ...], about("Types that get −5")] = ()
    immune: Annotated[tuple[DamageType, ...], about("Types that give no Ruin")] = ()
    flammable: Annotated[Flammable | None, about("Ruin per phase once alight")] = None
    burning: Annotated[Flammable, about("Ongoing Ruin, due when the phase ends")] = 0

    @property
    def stage(self) -> Stage:
        return stage(self.ruin)

    @property
    def razed(self) -> bool:
        return self.ruin >= RAZED

    def made_of(self, rules: Rules = RULES) -> Material:
        """Return the material's figures, with this section's own changes applied."""
        if self.material is not None:
            base = rules.materials[material_named(self.material, rules)]
        elif self.durability is not None:
            base = Material(self.durability)
        else:
            raise Refused("give it a material or a durability.")
        durability = base.durability if self.durability is None else self.durability
        durability += rules.construction[self.construction]
        durability += rules.reinforcement[self.reinforcement] if self.reinforcement else 0
        return Material(
            durability,
            base.vulnerable + self.vulnerable,
            base.resists + self.resists,
            base.immune + self.immune,
            base.flammable if self.flammable is None else self.flammable,
        )


def stage(ruin: int) -> Stage:
    """Return the stage that an amount of Ruin has reached."""
    if ruin >= RAZED:
        return "razed"
    if ruin >= COMPROMISED:
        return "compromised"
    if ruin >= BREACHED:
        return "breached"
    return "battered" if ruin >= BATTERED else "undamaged"


def material_named(word: str, rules: Rules = RULES) -> str:
    """Return the row of the material table for a name, such as "hard wood" for "oak"."""
    if word in rules.materials:
        return word
    name = word if word in EXAMPLES else find(word, [*rules.materials, *EXAMPLES], "material")
    return name if name in rules.materials else EXAMPLES[name]

"""The Demolition check, protection, fire and repair."""

from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from petard.dice import Dice
from petard.rules.common import damage_type, trait_against, type_in
from petard.rules.ruin.section import BREACHED, COMPROMISED, RAZED, Section, material_named
from petard.rules.ruin.tables import RULES, Hazard, Material, Rules

STEP = 5
"""Each 5 over the Durability is 1 more Ruin. Vulnerability and resistance are also worth 5."""
NATURAL_20 = 25


class Demolition(Struct, frozen=True):
    """An attack's Demolition bonus and type. It `spills` if left-over Ruin may pass on."""

    bonus: int
    type: str | None = None
    spills: bool = True

    def __post_init__(self) -> None:
        force_setattr(self, "type", self.type and damage_type(self.type))


class LeftOver(Struct, frozen=True):
    """The Ruin that remains after razing a section, and that section's Durability."""

    ruin: int
    durability: int


class Check(Struct, frozen=True):
    face: int
    bonus: int
    adjustment: int
    total: int
    ruin: int


class Hit(Struct, frozen=True):
    """What reached one section, by a check or as left-over Ruin, and what it did."""

    before: Section
    after: Section
    durability: int
    check: Check | None = None
    arrived: LeftOver | None = None
    immune: bool = False
    left_over: LeftOver | None = None


def check(face: int, attack: Demolition, material: Material) -> Check:
    """Return the result of a Demolition check, given the face of the d20.

    >>> check(17, Demolition(30), Material(30)).ruin
    4
    """
    trait = trait_against(attack.type, material)
    adjustment = STEP if trait == "vulnerable" else -STEP if trait == "resistant" else 0
    total = (NATURAL_20 if face == 20 else face) + attack.bonus + adjustment
    if face == 1 or total < material.durability or trait == "immune":
        ruin = 0
    else:
        ruin = 1 + (total - material.durability) // STEP
    return Check(face, attack.bonus, adjustment, total, ruin)


def ruin_by_face(attack: Demolition, material: Material) -> list[int]:
    """Return the Ruin that each face of the d20 gives, from 1 to 20."""
    return [check(face, attack, material).ruin for face in range(1, 21)]


def hit(section: Section, attack: Demolition, blow: int | LeftOver, rules: Rules = RULES) -> Hit:
    """Return the result of a `blow`: a d20's face, or Ruin left over from the section in front."""
    material = section.made_of(rules)
    immune = type_in(attack.type, material.immune)
    if isinstance(blow, LeftOver):
        rolled, arrived = None, blow
        ruin = 0 if immune or material.durability > blow.durability else blow.ruin
    else:
        rolled, arrived = check(blow, attack, material), None
        ruin = rolled.ruin
    after = add_ruin(section, ruin)
    if ruin and attack.type == "fire":
        after = ignite(after, rules)
    spare = section.ruin + ruin - RAZED
    left_over = LeftOver(spare, material.durability) if spare > 0 and attack.spills else None
    return Hit(section, after, material.durability, rolled, arrived, immune, left_over)


def d20_for(dice: Dice, rules: Rules = RULES) -> Callable[[], int]:
    """Return a function that gives one attack's d20, and rolls it only when first called.

    Under the setting `d20 = "per section"`, it rolls again on every call.
    """
    faces: list[int] = []

    def d20() -> int:
        if not faces or rules.d20 == "per section":
            faces.append(dice.roll("d20", "the Demolition check").total)
        return faces[-1]

    return d20


def demolish(
    sections: Iterable[Section], attack: Demolition, dice: Dice, rules: Rules = RULES
) -> list[Section]:
    """Return sections after an attack. They are given outermost first, each shielding the next.

    >>> wall, castle = Section(durability=30, ruin=4), Section("soft stone")
    >>> [s.ruin for s in demolish([wall, castle], Demolition(30), Dice.typed(17))]
    [7, 1]
    """
    sections = list(sections)
    hits = hits_on(sections, attack, dice, rules)
    return [hits[place].after if place in hits else old for place, old in enumerate(sections)]


def hits_on(
    sections: Iterable[Section], attack: Demolition, dice: Dice, rules: Rules = RULES
) -> dict[int, Hit]:
    """Return each hit that `demolish` makes, by the index of its section."""
    hits: dict[int, Hit] = {}
    blow: int | LeftOver | None = None
    for place, section in enumerate(sections):
        if not section.razed:
            hits[place] = hit(section, attack, blow or d20_for(dice, rules)(), rules)
            if (blow := hits[place].left_over) is None:
                break
    return hits


def add_ruin(section: Section, ruin: int) -> Section:
    """Return the section with Ruin added, without a check. A razed section stops burning."""
    if not ruin:
        return section
    total = min(RAZED, section.ruin + ruin)
    return replace(section, ruin=total, burning=0 if total == RAZED else section.burning)


def repair(section: Section, ruin: int = RAZED) -> Section:
    """Return the section with some Ruin removed, or all of it."""
    return replace(section, ruin=max(0, section.ruin - ruin))


def ignite(section: Section, rules: Rules = RULES, ongoing: int | None = None) -> Section:
    """Return the section alight, if it can burn. Fires do not stack."""
    ongoing = section.made_of(rules).flammable if ongoing is None else ongoing
    return section if section.razed else replace(section, burning=max(section.burning, ongoing))


def extinguish(section: Section) -> Section:
    """Return the section with its fire out."""
    return replace(section, burning=0)


def burn(section: Section) -> Section:
    """Return the section with its ongoing Ruin added, as at the end of a phase."""
    return add_ruin(section, section.burning)


def stops_damage(section: Section, rules: Rules = RULES) -> bool:
    """Return whether a section keeps damage from the creatures behind it."""
    cloth = section.material is not None and material_named(section.material, rules) == "cloth"
    return section.ruin < BREACHED and not cloth


def gives_cover(section: Section) -> bool:
    """Return whether enough of a section stands to give Cover."""
    return not section.razed


def hazard(before: Section, after: Section, rules: Rules = RULES) -> Hazard | None:
    """Return the game's collapse hazard if the section was just compromised or razed, or None."""
    if after.ruin < COMPROMISED or after.ruin < before.ruin or after.stage == before.stage:
        return None
    durability = after.made_of(rules).durability
    rows = [row for row in rules.hazards if durability <= row.up_to] or rules.hazards[-1:]
    return rows[0] if rows else None

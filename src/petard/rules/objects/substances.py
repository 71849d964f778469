"""The substances that objects are made of, and the settings for objects."""

from typing import Annotated

from msgspec import Meta, Struct, field

from petard.dice import Notation
from petard.parsing.values import Name
from petard.parsing.words import find
from petard.rules.common import setting

ArmorClass = Annotated[int, Meta(ge=0, le=100)]

ARMOR_CLASSES = {
    **dict.fromkeys(("cloth", "paper", "rope"), 11),
    **dict.fromkeys(("crystal", "glass", "ice"), 13),
    **dict.fromkeys(("wood", "bone"), 15),
    "stone": 17,
    **dict.fromkeys(("iron", "steel"), 19),
    "mithral": 21,
    "adamantine": 23,
}
MATERIALS = {
    "canvas": "cloth",
    "quartz": "crystal",
    **dict.fromkeys(("soft wood", "hard wood", "iron-banded wood", "pine", "oak"), "wood"),
    **dict.fromkeys(
        ("brick", "soft stone", "hard stone", "sandstone", "granite", "marble"), "stone"
    ),
    **dict.fromkeys(("soft metal", "gold"), "iron"),
    "hard metal": "steel",
    "enchanted metal": "mithral",
}


class Rules(Struct, frozen=True):
    armor_class: Annotated[dict[Name, ArmorClass], setting("game", "AC for each substance")] = (
        field(default_factory=ARMOR_CLASSES.copy)
    )
    materials: Annotated[
        dict[Name, Name], setting("ours", "The substance of each other material")
    ] = field(default_factory=MATERIALS.copy)
    flammable: Annotated[
        dict[Name, Annotated[int, Meta(ge=0, le=6)]],
        setting(
            "ours",
            "The substances that burn, each with its chance in 6 of catching from a fire beside it",
        ),
    ] = field(default_factory=lambda: {"wood": 2, "rope": 3, "cloth": 5, "paper": 5})
    burning: Annotated[Notation, setting("ours", "Fire damage each minute, once alight")] = "1d6"
    critical_hits: Annotated[
        bool, setting("ours", "Whether a critical hit rolls the damage dice twice, as in D&D")
    ] = False
    rest_heals: Annotated[
        bool, setting("ours", "Whether a long rest restores all hit points, as in D&D")
    ] = False

    @property
    def material_names(self) -> list[str]:
        """Every name that an object's material can have."""
        return [*self.armor_class, *self.materials]


RULES = Rules()


def substance_of(material: str, rules: Rules = RULES) -> str:
    """Return the substance, a row of the Armor Class table, that a material counts as.

    >>> substance_of("Oak"), substance_of("glass")
    ('wood', 'glass')
    """
    known = material in rules.materials
    name = material if known else find(material, rules.material_names, "material")
    if name in rules.armor_class:
        return name
    return find(rules.materials[name], rules.armor_class, "substance")

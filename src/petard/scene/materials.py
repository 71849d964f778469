"""One word for what a structure is made of, whichever rules that word belongs to."""

from msgspec.structs import replace

from petard.reading import read
from petard.rules import resistance, ruin
from petard.rules.ruin.tables import Durability
from petard.scene.things import Indestructible, Rated
from petard.words import find, fold

Strength = ruin.Section | Rated | Indestructible

BEDROCK = "bedrock", "indestructible"
USUAL = {"wall": "brick", "support": "brick", "door": "soft wood", "window": "glass"}


def made_of(word: str, rules: ruin.Rules, was: Strength | None = None) -> Strength:
    """The strength that a word means. Any Ruin that the structure had stays.

    >>> made_of("Oak", ruin.RULES).material, str(made_of("10 msr", ruin.RULES).resistance)
    ('oak', '10 MSR')
    """
    section = was if isinstance(was, ruin.Section) else ruin.Section()
    if fold(word).endswith("sr") and word[0].isdigit():
        return Rated(resistance.Layer.parse(word))
    if word.isdecimal():
        return replace(section, material=None, durability=read(Durability, word))
    material = find(word, [*rules.materials, *ruin.EXAMPLES, *BEDROCK], "material")
    if material in BEDROCK and material not in rules.materials:
        return Indestructible()
    return replace(section, material=material, durability=None)


def unharmed(strength: Strength) -> Strength:
    match strength:
        case ruin.Section():
            return replace(strength, ruin=0, burning=0)
        case Rated(layer):
            return Rated(resistance.repair(layer))
    return strength

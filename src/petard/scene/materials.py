"""What a structure is made of, in one word whichever rules it follows, and how that looks."""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from petard.parsing.values import read
from petard.parsing.words import find, fold
from petard.rules import resistance, ruin
from petard.rules.ruin.tables import Durability
from petard.scene.scene import Scene
from petard.scene.things import Indestructible, Rated, Structure

Strength = ruin.Section | Rated | Indestructible

Look = Literal["stone", "brick", "wood", "metal", "glass", "cloth", "bone"]

_LOOKS: dict[str, Look] = {
    "wood": "wood",
    "metal": "metal",
    "brick": "brick",
    "glass": "glass",
    "crystal": "glass",
    "ice": "glass",
    "cloth": "cloth",
    "bone": "bone",
}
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


def look(structure: Structure) -> Look:
    strength = structure.strength
    if isinstance(strength, ruin.Section) and strength.material:
        material = ruin.EXAMPLES.get(strength.material, strength.material)
        return _LOOKS.get(material.rpartition(" ")[2], "stone")
    if structure.kind == "window":
        return "glass"
    if isinstance(strength, Rated):
        return "metal"
    return "wood" if structure.kind == "door" and not structure.secret else "stone"


def looks(scene: Scene) -> Callable[[str], Look]:
    """How each section looks. A secret door takes after the wall beside it, whatever it is."""
    structures, lines = scene.structures, scene.lines
    secret = [name for name, each in structures.items() if each.secret and name in lines]
    doors = {lines[name][end]: name for name in secret for end in (0, -1)}
    disguises = {
        doors[end]: look(structures[name])
        for name, line in (lines.items() if doors else ())
        for end in (line[0], line[-1])
        if end in doors and structures[name].kind == "wall"
    }
    return lambda name: disguises.get(name) or look(structures[name])

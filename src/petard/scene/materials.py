"""What a structure is made of, in one word whichever rules it follows, and how that looks."""

from collections.abc import Callable
from typing import Any, cast, get_args

from petard.parsing.words import unknown
from petard.scene.kinds import AnyStrength
from petard.scene.kinds.indestructible import BEDROCK
from petard.scene.kinds.section import materials
from petard.scene.kinds.sheet import Look
from petard.scene.rules import Rules
from petard.scene.scene import Scene
from petard.scene.things import Structure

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
USUAL = {
    "wall": "brick",
    "support": "brick",
    "door": "soft wood",
    "window": "glass",
    "object": "soft wood",
}


def made_of(word: str, rules: Rules, was: AnyStrength | None = None) -> AnyStrength:
    """Return the strength that a word means. If the rules that it `was` under can take the word,
    it keeps them, and its damage.

    >>> made_of("Oak", Rules()).material, str(made_of("10 msr", Rules()).resistance)
    ('oak', '10 MSR')
    """
    if was and (remade := was.named(word, cast(Any, was), rules)):
        return remade
    for kind in get_args(AnyStrength):
        if fresh := kind.named(word, None, rules):
            return cast(AnyStrength, fresh)
    raise unknown(word, [*materials(rules), *BEDROCK], "material")


def unharmed(strength: AnyStrength) -> AnyStrength:
    """Return a strength as it was built."""
    strength = strength.extinguished("")[0] if strength.alight else strength
    repaired = strength.repaired("", None)
    return repaired[0] if repaired else strength


def look(structure: Structure) -> Look:
    strength = structure.strength
    if substance := strength.substance:
        return _LOOKS.get(substance.rpartition(" ")[2], "stone")
    if structure.kind == "window":
        return "glass"
    if strength.usual_look:
        return strength.usual_look
    return "wood" if structure.kind in ("door", "object") and not structure.secret else "stone"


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

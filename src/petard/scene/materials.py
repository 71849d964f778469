"""Turns a material's name into a strength under any rule set, and a strength into a look."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast, get_args

from petard.parsing.refusals import Refused
from petard.parsing.words import match, unknown
from petard.rules import ruin
from petard.scene.document.entries import from_entry
from petard.scene.kinds import AnyStrength
from petard.scene.kinds.base import Entry
from petard.scene.kinds.indestructible import BEDROCK
from petard.scene.kinds.section import materials
from petard.scene.kinds.sheet import Look
from petard.scene.preset import without_source
from petard.scene.scene import Scene
from petard.scene.things import Structure, StructureKind

_LOOKS: dict[str, Look] = {
    "wood": "wood",
    "metal": "metal",
    "adamantine": "metal",
    "brick": "brick",
    "glass": "glass",
    "crystal": "glass",
    "ice": "glass",
    **dict.fromkeys(("cloth", "canvas", "paper", "rope"), "cloth"),
    "bone": "bone",
}
USUAL: dict[StructureKind, str] = {
    "wall": "brick",
    "support": "brick",
    "door": "soft wood",
    "window": "glass",
    "object": "soft wood",
}


def usual_material(scene: Scene, kind: StructureKind) -> str:
    """Return the default material for a kind of structure in the scene's game."""
    return scene.preset.usual.get(kind) or USUAL[kind]


def material_names(scene: Scene) -> list[str]:
    """Return every word for a material, the game's own first."""
    return list(dict.fromkeys([*scene.preset.materials, *materials(scene.rules)]))


def made_of(
    word: str, scene: Scene, kind: StructureKind = "wall", was: AnyStrength | None = None
) -> AnyStrength:
    """Return the strength that a material's name means, keeping any damage that `was` has.

    The name is looked up in the scene's game first, then in the rules of `was`, then in all rules.

    >>> made_of("Oak", Scene()).material, str(made_of("10 msr", Scene()).resistance)
    ('oak', '10 MSR')
    """
    figures = game_figures(scene, word, kind)
    new = strength_from(figures) if figures else None
    if was and not new and (remade := was.from_material(word, cast(Any, was), scene.rules)):
        return remade
    named = (form.from_material(word, None, scene.rules) for form in get_args(AnyStrength))
    if new := new or next(filter(None, named), None):
        return new.damaged_like(was) if was and new.stage == "undamaged" else new
    raise unknown(word, [*material_names(scene), *BEDROCK], "material")


def game_figures(scene: Scene, word: str, kind: StructureKind) -> Entry | None:
    """Return the keys that the scene's game gives a material, or None if it gives none."""
    if not (row := material_row(scene, word)):
        return None
    kinds, objects = get_args(StructureKind), scene.rules.objects
    figures = {key: value for key, value in without_source(row).items() if key not in kinds}
    figures |= row.get(kind, {})
    name = match(word, objects.material_names)
    if "resistance" in figures and name:
        return {"look": _look_of(name)} | figures
    return {"material": name} | figures if name and "hp" in figures else figures


def material_row(scene: Scene, word: str) -> Entry | None:
    """Return the game's row for a material or its general class, such as wood for oak."""
    if not (rows := scene.preset.materials):
        return None
    substances = scene.rules.objects.materials
    name = match(word, [*rows, *substances]) or word
    words = name, ruin.EXAMPLES.get(name), substances.get(name)
    return next((rows[row] for each in words if each and (row := match(each, rows))), None)


def strength_from(figures: Entry) -> AnyStrength:
    """Return the undamaged strength that some keys describe."""
    strength: AnyStrength = from_entry("structure", with_max_hp(figures)).strength
    return strength


def with_max_hp(figures: Entry) -> Entry:
    """Return a structure's keys with `max_hp` set to `hp`, if it is missing."""
    return {"max_hp": figures["hp"]} | figures if "hp" in figures else figures


def for_new_game(structure: Structure, old: Scene, new: Scene) -> AnyStrength:
    """Return a structure's strength in another game. Figures that the GM gave it are kept."""
    was, kind = structure.strength, structure.built_as
    word = getattr(was, "material", None)
    with suppress(Refused):  # The material may be one that only the old game has.
        if word and unharmed(was) == made_of(word, old, kind):
            return made_of(word, new, kind).damaged_like(was)
    return was


def unharmed(strength: AnyStrength) -> AnyStrength:
    """Return a strength with no damage and no fire."""
    strength = strength.extinguished("")[0] if strength.alight else strength
    repaired = strength.repaired("", None)
    return repaired[0] if repaired else strength


def _look_of(material: str) -> Look:
    return _LOOKS.get(ruin.EXAMPLES.get(material, material).rpartition(" ")[2], "stone")


def look(structure: Structure) -> Look:
    """Return the material that a structure is drawn as."""
    strength = structure.strength
    if substance := strength.substance:
        return _look_of(substance)
    if structure.kind == "window":
        return "glass"
    if strength.usual_look:
        return strength.usual_look
    return "wood" if structure.built_as in ("door", "object") else "stone"


def looks(scene: Scene) -> Callable[[str], Look]:
    """Return a function from a section's name to its look. Secret doors copy the next wall."""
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

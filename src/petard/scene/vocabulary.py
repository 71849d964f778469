"""The words that a field can take, for shell completion and for forms."""

from petard.rules.common import DAMAGE_TYPES
from petard.scene.materials import material_names
from petard.scene.preset_lookup import creature_names
from petard.scene.scene import KINDS, TARGETS, Kind, Scene


def vocabulary(scene: Scene, names: str) -> list[str]:
    """Return the words that a field accepts, given the `names` hint in its annotation."""
    tables = {
        "material": material_names(scene),
        "object": list(scene.preset.structures),
        "weight": list(scene.rules.collapse.weights),
        "supports": list(scene.rules.collapse.supports),
        "type": list(DAMAGE_TYPES),
    }
    if names in tables:
        return tables[names]
    several: dict[str, tuple[Kind, ...]] = {
        "burnable": ("structure", "zone"),
        "target": TARGETS,
        "anything": KINDS,
    }
    if names == "like":
        return creature_names(scene)
    if names == "helper":
        able = {name: each for name, each in scene.creatures.items() if not each.hindered}
        return list(dict.fromkeys([*able, *(each.group for each in able.values() if each.group)]))
    if names == "vehicle":
        objects = (name for name, each in scene.structures.items() if each.kind == "object")
        return [*objects, *vocabulary(scene, "creature")]
    kinds = several.get(names) or [kind for kind in KINDS if kind == names]
    groups = [each.group for each in scene.creatures.values() if each.group and "creature" in kinds]
    return list(dict.fromkeys([*(name for kind in kinds for name in scene.things(kind)), *groups]))

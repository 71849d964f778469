"""Works out which zones each structure borders, from the map, unless the GM has set them.

Nothing records what the GM set. Zones count as the GM's choice if they differ from the map's.
"""

from collections.abc import Collection, Mapping, Sequence

from petard.scene.mapping.changed_regions import strokes
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.storeys import plans

Successors = Mapping[str, Sequence[str]]
"""For each zone that was split or merged, the zones that are now in its place."""


def zones_on_each_side(scene: Scene, names: Collection[str]) -> dict[str, tuple[str, ...]]:
    """Return the zones on the sides of each of these structures, which must have lines."""
    if not (names and scene.map and scene.outlines):
        return dict.fromkeys(names, ())
    from petard.geometry.zones import sides

    found: dict[str, tuple[str, ...]] = dict.fromkeys(names, ())
    for plan in plans(scene).values():
        if plan.outlines and (here := [name for name in names if name in plan.lines]):
            zones = sides(strokes(scene, here).values(), plan.outlines, scene.map.grid)
            found.update(zip(here, zones, strict=True))
    return found


def update_borders(
    play: Play,
    before: Scene,
    near: Collection[str],
    successors: Successors | None = None,
    written: Collection[str] = (),
    cut_from: Mapping[str, str] | None = None,
) -> None:
    """Bring the structures' zones up to date after an edit.

    `near` holds the structures that the edit may affect, and `written` those whose zones the GM
    has just set. `cut_from` maps each new section to the wall that it was cut from: if the GM had
    set that wall's zones, the new section keeps them.
    """
    scene, successors, cut_from = play.scene, successors or {}, cut_from or {}
    touching = zones_on_each_side(scene, near)
    differing = {
        name: cut_from.get(name, name)
        for name, zones in touching.items()
        if name not in written and set(zones) != set(scene.structures[name].zones)
    }
    touched = zones_on_each_side(before, {old for old in differing.values() if old in before.lines})
    derived = {
        name
        for name, old in differing.items()
        if old not in touched or set(touched[old]) == set(before.structures[old].zones)
    }
    for name in derived:
        play.change("structures", name, zones=touching[name])
    # Zones that the GM has just set are changed only if they no longer exist.
    gone = {old: new for old, new in successors.items() if old not in scene.zones}
    for name, structure in list(scene.structures.items()) if successors else ():
        changed = gone if name in written else successors
        if name not in derived and not changed.keys().isdisjoint(structure.zones):
            zones = _followed(structure.zones, changed, touching.get(name, ()))
            play.change("structures", name, zones=zones)


def _followed(
    zones: Sequence[str], successors: Successors, touching: Collection[str]
) -> tuple[str, ...]:
    """Replace each zone by those of its successors that the structure touches, or else by all."""
    followed: list[str] = []
    for zone in zones:
        parts = successors.get(zone, [zone])
        followed += [part for part in parts if part in touching] or parts
    return tuple(dict.fromkeys(followed))

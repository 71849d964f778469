"""Turns a map that was read by itself into one storey of another."""

from msgspec.structs import replace

from petard.geometry.area import Point
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.words import counted
from petard.scene.mapping.naming import Namer
from petard.scene.mapping.scaling import remeasured
from petard.scene.scene import Scene
from petard.scene.storeys import on_storey, with_map


def moved_to_storey(part: Scene, own: int, storey: int, onto: Scene) -> Scene:
    """Return what is on storey `own` of a scene, moved to `storey` and renamed to fit in `onto`.

    On any storey but the ground, every zone is dark. The result's `map` is that storey's.
    """
    part, new_name = on_storey(part, own), Namer(onto, storey=storey)
    drawn = [*part.outlines, *part.lines]
    names = {name: new_name.moved(name) for name in drawn}
    names |= {name: new_name.free(name) for name in part.creatures}

    def renamed(old: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(names[name] for name in old if name in names)

    structures = {
        names[name]: replace(
            it, storey=storey, zones=renamed(it.zones), behind=names.get(it.behind or "")
        )
        for name in part.lines
        for it in [part.structures[name]]
    }
    zones = {
        names[name]: replace(
            it,
            storey=storey,
            above=renamed(it.above),
            cut_off=(),
            revealed=it.revealed and not storey,
        )
        for name in part.outlines
        for it in [part.zones[name]]
    }
    creatures = {
        names[name]: replace(it, storey=storey, zone=names.get(it.zone or ""), number=None)
        for name, it in part.creatures.items()
    }
    return Scene(
        map=part.map,
        attacks={name: it for name, it in part.attacks.items() if name not in onto.attacks},
        structures=structures,
        zones=zones,
        creatures=creatures,
        lines={names[name]: line for name, line in part.lines.items()},
        outlines={names[name]: outline for name, outline in part.outlines.items()},
    )


def with_storey(scene: Scene, part: Scene, storey: int) -> Scene:
    """Return `scene` with the walls and zones of the one-storey `part` added as `storey`."""
    part = moved_to_storey(part, 0, storey, scene)
    fields = "structures", "zones", "lines", "outlines"
    joined = replace(scene, **{key: getattr(scene, key) | getattr(part, key) for key in fields})
    return with_map(joined, storey, part.mapped())


def shifted(part: Scene, offset: Point) -> Scene:
    """Return a map of one storey with its top left corner moved, and its picture with it."""
    from petard.geometry.outlines import clipped

    if offset == (0, 0):
        return part
    old = part.mapped()
    points = [[at] for each in part.creatures.values() if (at := each.at)]
    lost = [
        line
        for line in (*part.lines.values(), *points)
        if any(x + offset[0] < 0 or y + offset[1] < 0 for x, y in line)
    ]
    if lost or min(old.width + offset[0], old.height + offset[1]) < old.grid:
        raise Refused(
            "that ",
            Key("offset"),
            f" would put {counted(len(lost), 'section') if lost else 'all of it'} off the top or "
            "the left of the table's map. It is in feet.",
        )
    part = remeasured(part, 1, offset)
    map, picture = part.mapped(), old.picture_from((-offset[0], -offset[1]))
    if original := old.original:
        original = replace(original, corner=(offset[0] / map.width, offset[1] / map.height))
    x, y = old.grid_offset
    anchor = map.lattice.anchored((x + offset[0], y + offset[1])).offset
    outlines = {n: kept for n, each in part.outlines.items() if (kept := clipped(each, map.size))}
    map = replace(map, picture=picture, original=original, grid_offset=anchor)
    return replace(part, map=map, outlines=outlines)

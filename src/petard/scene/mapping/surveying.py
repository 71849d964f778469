"""Finding a map's regions after an edit, looking no farther than the edit can reach."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from petard.geometry.area import Line, Outline, Point
from petard.geometry.lines import GAP, Stroke, area
from petard.scene.play import Play
from petard.scene.scene import Scene

if TYPE_CHECKING:
    from petard.geometry.zones import Region


class Survey(NamedTuple):
    found: list["Region"]
    old: Mapping[str, Outline]
    """The zones that those regions take the place of."""
    lines: Iterable[str]
    """The structures that may border them."""


def strokes(scene: Scene, names: Iterable[str]) -> dict[str, Stroke]:
    """Structures as they are drawn. A support whose line is not closed is a bearing wall."""
    return {
        name: Stroke(
            line,
            "wall" if each.kind == "support" and line[0] != line[-1] else each.kind,
            each.open,
            each.secret,
        )
        for name in names
        for line, each in [(scene.lines[name], scene.structures[name])]
    }


def survey(play: Play, before: Scene, whole: bool = False) -> Survey:
    near = None if whole else _around_the_edit(play.scene, before)
    return near or Survey(_everywhere(play, before), play.scene.outlines, play.scene.lines)


def _around_the_edit(scene: Scene, before: Scene) -> Survey | None:
    """The regions in the box that holds the zones beside the edit, if they fill the same floor."""
    from petard.geometry.index import index
    from petard.geometry.zones import regions

    if not (scene.map and before.map and before.outlines is scene.outlines):
        return None
    drawn = [name for name, line in scene.lines.items() if before.lines.get(name) is not line]
    edited = [
        *(scene.lines[name] for name in drawn),
        *_taken_away(scene, before),
        *(set(scene.map.dividers) ^ set(before.map.dividers)),
    ]
    known, gap = index(before.lines, before.outlines), GAP * scene.map.grid
    beside = known.zones_beside(edited, 2 * gap) if edited else []
    if not beside:
        return None
    box = _bounds([*edited, *(scene.outlines[name][0] for name in beside)], gap / 2)
    old = {name: scene.outlines[name] for name in known.zones_in(*box)}
    lines = [
        n for n in dict.fromkeys([*known.lines_near(*box, 3 * gap), *drawn]) if n in scene.lines
    ]
    found = regions(
        strokes(scene, lines).values(), scene.map.size, scene.map.grid, scene.map.dividers
    )
    found = [region for region in found if _bounds([box, region.outline[0]], 0) == box]
    # They differ if a zone has spilled out of the box, or was drawn by hand with no walls.
    lost = sum(map(area, old.values())) - sum(area(region.outline) for region in found)
    kept = not _unwalled(scene, before, found, old, lines)
    return Survey(found, old, lines) if abs(lost) < gap**2 and kept else None


def _taken_away(scene: Scene, before: Scene) -> list[Line]:
    return [line for name, line in before.lines.items() if scene.lines.get(name) is not line]


def _bounds(lines: Iterable[Line], margin: float) -> tuple[Point, Point]:
    xs, ys = zip(*(point for line in lines for point in line), strict=True)
    return (min(xs) - margin, min(ys) - margin), (max(xs) + margin, max(ys) + margin)


def _everywhere(play: Play, before: Scene) -> list["Region"]:
    from petard.geometry.zones import regions

    scene, walls = play.scene, strokes(play.scene, play.scene.lines).values()
    assert scene.map
    size, grid = scene.map.size, scene.map.grid
    found = regions(walls, size, grid, scene.map.dividers)
    # An outline drawn by hand may have edges with no wall. Those become dividers, and stay.
    if bare := _unwalled(scene, before, found, scene.outlines, scene.lines):
        play.set(map=replace(scene.map, dividers=(*scene.map.dividers, *bare)))
        return regions(walls, size, grid, (*scene.map.dividers, *bare))
    return found


def _unwalled(
    scene: Scene,
    before: Scene,
    found: Iterable["Region"],
    old: Mapping[str, Outline],
    names: Iterable[str],
) -> list[Line]:
    """The edges of the old zones that changed along which no line runs, or ran until now."""
    from petard.geometry.zones import unwalled

    assert scene.map
    same = {region.outline for region in found}
    known = [
        *(scene.lines[name] for name in names),
        *_taken_away(scene, before),
        *(line for each in (before, scene) if each.map for line in each.map.dividers),
    ]
    changed = [outline for outline in old.values() if outline not in same]
    return unwalled(changed, known, scene.map.size, GAP * scene.map.grid)

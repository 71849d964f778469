"""Finds a map's regions after an edit, looking no farther than the edit can reach."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from petard.geometry.area import Line, Outline, Point
from petard.geometry.lines import GAP, Stroke, area
from petard.scene.freezing import replaced_keys
from petard.scene.play import Play
from petard.scene.scene import Scene

if TYPE_CHECKING:
    from petard.geometry.zones import Region


class Survey(NamedTuple):
    """The regions that an edit has made, and the zones that they replace."""

    regions: list["Region"]
    sources: list[dict[str, float]]
    """For each region, the square feet that it shares with each old zone, largest first."""
    old: Mapping[str, Outline]
    """The zones that the regions take the place of."""
    lines: Collection[str]
    """The structures that may border them."""


_Found = tuple[list["Region"], Mapping[str, Outline], Collection[str]]


def strokes(scene: Scene, names: Iterable[str]) -> dict[str, Stroke]:
    """Return some structures as they are drawn."""
    return {name: scene.structures[name].along(scene.lines[name]) for name in names}


def _redrawn(scene: Scene, other: Scene) -> list[str]:
    """Return the structures whose line or kind is not the same in another scene."""
    found = set(replaced_keys(other.lines, scene.lines))
    for name in replaced_keys(other.structures, scene.structures):
        if name in other.structures and other.structures[name].kind != scene.structures[name].kind:
            found.add(name)
    return list(filter(found.__contains__, scene.lines)) if found else []


def survey(play: Play, before: Scene, claims: Sequence[Point] = ()) -> Survey:
    """Return the regions that replace the zones which an edit touches, or a claim falls in.

    Other zones stay as they are, even if they were drawn by hand and do not follow the walls.
    """
    from petard.geometry.index import Index, index
    from petard.geometry.zones import overlapped_zones

    scene = play.scene
    assert scene.map
    drawn, taken = _redrawn(scene, before), _redrawn(before, scene)
    strokes_edited = *strokes(scene, drawn).values(), *strokes(before, taken).values()
    edited = [each.line for each in strokes_edited if each.parts_zones]
    edited += set(scene.map.dividers) ^ set(before.map.dividers if before.map else ())
    if scene.outlines and not (edited or claims):
        return Survey([], [], {}, drawn)  # A pillar or an object changes no zone.

    known, reach = index(before.lines, before.outlines), 2 * GAP * scene.map.grid
    beside = known.zones_beside(edited, reach) if edited and before.outlines else []
    near = _around_the_edit(scene, before, drawn, edited, beside) if beside and not claims else None
    found, old, lines = near or (_everywhere(play, before), scene.outlines, scene.lines)
    touched = {*beside, *map(Index({}, old).zone_at, claims if old else ())}

    result = Survey([], [], {name: each for name, each in old.items() if name in touched}, lines)
    overlaps = overlapped_zones([each.outline for each in found], old)
    for region, shares in zip(found, overlaps, strict=True):
        sources = _innermost(region.outline, shares, old)
        if not sources or next(iter(sources)) in touched:
            result.regions.append(region)
            result.sources.append({name: feet for name, feet in sources.items() if name in touched})
    return result


def _innermost(
    region: Outline, shares: dict[str, float], old: Mapping[str, Outline]
) -> dict[str, float]:
    """Return a region's shares less any outer zone, since zones drawn by hand may nest."""
    if len(shares) < 2:
        return shares
    whole = 0.9 * area(region)
    around = sorted((n for n, feet in shares.items() if feet > whole), key=lambda n: area(old[n]))
    return {name: feet for name, feet in shares.items() if name not in around[1:]}


def _around_the_edit(
    scene: Scene, before: Scene, drawn: list[str], edited: list[Line], beside: list[str]
) -> _Found | None:
    """Return the regions in a box round the edit, or None if the whole map must be searched."""
    from petard.geometry.index import index
    from petard.geometry.zones import regions

    assert scene.map
    known, gap = index(before.lines, before.outlines), GAP * scene.map.grid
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
    return (found, old, lines) if abs(lost) < gap**2 and kept else None


def _taken_away(scene: Scene, before: Scene) -> list[Line]:
    return [before.lines[name] for name in replaced_keys(scene.lines, before.lines)]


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
    """Return the edges of the changed zones that have no wall or divider, and had none before."""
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

"""Decides which zones start dark: any that may be a room, whatever kind it is guessed to be."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from petard.geometry.area import Outline, Point
from petard.geometry.lines import GAP
from petard.scene.mapping.changed_regions import Survey
from petard.scene.scene import Scene


def open_country(scene: Scene) -> set[str]:
    """Return the outdoor zones of a new map that cannot be a room that the picture's edge cuts.

    Such a zone runs the map's whole width or height. It must do both if a door or window leads
    from it to another outdoor zone, or the map has no rooms, since one of them is then the inside.
    """
    assert scene.map
    outdoors = {name for name, zone in scene.zones.items() if zone.kind == "outdoor"}
    doubtful = {
        zone
        for each in scene.structures.values()
        if each.kind in ("door", "window") and len(outdoors.intersection(each.zones)) > 1
        for zone in each.zones
    }
    if len(outdoors) > 1 and all(zone.kind != "indoor" for zone in scene.zones.values()):
        doubtful = outdoors
    return {
        name
        for name in outdoors
        if _spans(scene, scene.outlines[name], scene.map.size) > (name in doubtful)
    }


def newly_enclosed(
    scene: Scene, found: Survey, names: Sequence[str], walled: bool
) -> Iterator[str]:
    """Yield the zones that an edit has made into rooms. `names` are those of the regions found.

    A new room is a part cut out of a zone that keeps its width and height. If the edit was a wall
    (`walled`) right across open country, either side may be a building, so both sides count.
    """
    parts: dict[str, list[int]] = defaultdict(list)
    for number, sources in enumerate(found.sources):
        for old in sources:
            parts[old].append(number)
    for old, numbers in parts.items():
        if len(numbers) > 1:
            size, regions = _extent(found.old[old]), [found.regions[each] for each in numbers]
            whole = [_spans(scene, region.outline, size) == 2 for region in regions]
            in_the_open = scene.zones[old].kind == "outdoor" and any(
                region.ground == "outdoor" for region in regions
            )
            if any(whole) or (walled and in_the_open):
                yield from (names[n] for n, rest in zip(numbers, whole, strict=True) if not rest)


def _extent(outline: Outline) -> Point:
    xs, ys = zip(*outline[0], strict=True)
    return max(xs) - min(xs), max(ys) - min(ys)


def _spans(scene: Scene, outline: Outline, size: Point) -> int:
    """Return in how many directions, of the two, an outline is as large as `size`."""
    assert scene.map
    slack = GAP * scene.map.grid
    return sum(own >= full - slack for own, full in zip(_extent(outline), size, strict=True))

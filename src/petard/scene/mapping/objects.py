"""Keeps an object's line on the map in step with its `at` and `size`."""

from collections.abc import Collection

from msgspec.structs import replace

from petard.geometry.area import Line
from petard.geometry.lines import DIGITS, box, fitted, middle, rounded, width
from petard.scene.play import Play
from petard.scene.storeys import index_of
from petard.scene.things import Structure

USUAL_SIZE = 3.0
"""Feet: about a barrel."""


def measured(structure: Structure, line: Line) -> Structure:
    """Return a structure with the `at` and `size` of its line, which only an object has."""
    if structure.kind != "object":
        return replace(structure, at=None, size=None)
    size = max(0.01, round(width(line), DIGITS))
    return replace(structure, at=rounded(*middle(line)), size=size)


def shaped(structure: Structure, line: Line | None, given: Collection[str]) -> Line | None:
    """Return a structure's line once the keys that the GM has `given` are applied to it."""
    if structure.kind != "object" or not {"at", "size"} & set(given):
        return line
    if line is None:
        return structure.at and box(structure.at, structure.size or USUAL_SIZE)
    if "at" in given and structure.at is None:
        return None
    center = structure.at if "at" in given and structure.at else middle(line)
    return fitted(line, center, structure.size or width(line))


def stand(play: Play, name: str, line: Line | None) -> None:
    """Give a structure its line, or take it off the map."""
    if line is None:
        if name in play.scene.lines:
            del play.edit("lines")[name]
        return
    if line != play.scene.lines.get(name):
        play.edit("lines")[name] = line
    play.edit("structures")[name] = measured(play.scene.structures[name], line)


def bring_into(play: Play, name: str, zone: str) -> None:
    """Put an object in a zone. On a map, one that lies elsewhere goes to the middle of it."""
    scene, storey = play.scene, play.scene.zones[zone].storey
    play.change("structures", name, zones=(zone,), storey=storey)
    if not ((line := scene.lines.get(name)) and scene.outlines):
        return
    if zone not in scene.outlines:
        stand(play, name, None)
        play.change("structures", name, at=None)
    elif index_of(scene, storey).zone_at(middle(line)) != zone:
        from petard.geometry.outlines import label_point

        stand(play, name, fitted(line, label_point(scene.outlines[zone]), width(line)))

"""Scales and shifts everything on a map together."""

from msgspec.structs import replace

from petard.geometry.area import Line, Point
from petard.geometry.lines import rounded
from petard.scene.map import Map
from petard.scene.mapping.objects import measured
from petard.scene.scene import Scene


def remeasured(scene: Scene, factor: float, shift: Point = (0, 0)) -> Scene:
    """Return a scene with every position scaled and then shifted, and its map grown to hold them.

    The map's grid and picture are for the caller to set.
    """
    if factor == 1 and shift == (0, 0):
        return scene

    def point(at: Point) -> Point:
        return rounded(at[0] * factor + shift[0], at[1] * factor + shift[1])

    def line(points: Line) -> Line:
        return tuple(map(point, points))

    def grown(old: Map) -> Map:
        (width, height), dividers = point(old.size), tuple(map(line, old.dividers))
        grid = min(old.grid, width, height)
        return replace(old, width=width, height=height, grid=grid, dividers=dividers)

    lines = {name: line(each) for name, each in scene.lines.items()}
    return replace(
        scene,
        map=grown(scene.mapped()),
        storeys={storey: grown(each) for storey, each in scene.storeys.items()},
        lines=lines,
        outlines={name: tuple(map(line, each)) for name, each in scene.outlines.items()},
        structures={
            name: measured(each, lines[name]) if each.at and name in lines else each
            for name, each in scene.structures.items()
        },
        creatures={
            name: replace(each, at=point(each.at)) if each.at else each
            for name, each in scene.creatures.items()
        },
    )

"""Watabou's One Page Dungeon JSON: rectangles of floor in solid rock."""

from collections.abc import Iterator
from math import atan2, ceil, cos, floor, hypot, sin, tau
from typing import Any

import shapely
from msgspec import Struct
from shapely.geometry.base import BaseGeometry

from petard.formats.drawing import (
    Coordinate,
    Drawing,
    Json,
    Measure,
    ReadOptions,
    T,
    check_segments,
    convert_or_none,
    convert_or_refuse,
    size_in_feet,
    skipped_note,
)
from petard.geometry.area import Line, Point
from petard.geometry.arrays import as_lines
from petard.geometry.lines import SQUARE, Stroke
from petard.parsing.refusals import Refused

MARGIN = 2
"""Squares of rock around the floor."""
COLUMN = 0.2
"""A column's radius, in squares."""
DOORS, LOCKED, SECRET, STAIRS = (1, 4, 5, 6, 7), (4, 5, 7), 6, (3, 8)


class _File(Struct):
    rects: list[Any]
    doors: list[Any] | None = None
    columns: list[Any] | None = None
    notes: list[Any] | None = None
    title: str | None = None
    story: str | None = None


class _Point(Struct):
    x: Coordinate
    y: Coordinate


class _Rect(_Point):
    w: Measure
    h: Measure
    rotunda: bool = False


class _Door(_Point):
    dir: _Point
    type: int = 1


def read(document: Json, reading: ReadOptions) -> Drawing:
    """Return the drawing of a One Page Dungeon document."""
    file = convert_or_refuse(document, _File, "Watabou")
    check_segments(4 * len(file.rects) + len(file.doors or ()) + 12 * len(file.columns or ()))
    bad: list[str] = []

    def entries(key: str, shape: type[T]) -> Iterator[T]:
        for number, entry in enumerate(document.get(key) or ()):
            if (found := convert_or_none(entry, shape)) is not None:
                yield found
            else:
                bad.append(f"{key}[{number}]")

    rects, doors = list(entries("rects", _Rect)), list(entries("doors", _Door))
    if not rects:
        raise Refused("this Watabou map has no rooms. Export it again.")
    left, top = (
        floor(min(each)) - MARGIN for each in zip(*((r.x, r.y) for r in rects), strict=True)
    )
    columns = ceil(max(rect.x + rect.w for rect in rects)) + MARGIN - left
    rows = ceil(max(rect.y + rect.h for rect in rects)) + MARGIN - top
    grid = reading.scale or SQUARE
    size = size_in_feet(columns, rows, grid)

    def feet(line: Line) -> Line:
        return tuple(((x - left) * grid, (y - top) * grid) for x, y in line)

    floors = _floor(rects)
    rock = shapely.get_parts(shapely.box(left, top, left + columns, top + rows).difference(floors))
    strokes = [Stroke(feet(ring)) for ring in as_lines(floors.boundary)]
    dividers = []
    for door in doors:
        if door.type in DOORS:
            secret, locked = door.type == SECRET, door.type in LOCKED
            for line in _faces(door, floors) if secret else [_across(door)]:
                strokes.append(Stroke(feet(line), "door", secret=secret, locked=locked))
        elif door.type not in STAIRS:
            dividers.append(feet(_across(door)))
    for column in entries("columns", _Point):
        ring = _circle(column.x, column.y, COLUMN, [tau * n / 12 for n in range(12)])
        strokes.append(Stroke(feet(ring), "support"))

    left_out = skipped_note(bad)
    if file.story or file.notes:
        left_out.append("the story and notes, which are for the GM's eyes")
    return Drawing(
        "Watabou",
        size,
        grid,
        title=file.title or "",
        strokes=tuple(strokes),
        dividers=tuple(dividers),
        entrances=feet(
            tuple((door.x + 0.5, door.y + 0.5) for door in doors[:1] if door.type in STAIRS)
        ),
        solid=feet(tuple((each.x, each.y) for each in shapely.point_on_surface(rock))),
        guessed=() if reading.scale else (f"that a square is {grid:g} ft",),
        left_out=tuple(left_out),
    )


def _floor(rects: list[_Rect]) -> BaseGeometry:
    shapes = [
        shapely.Polygon(_rotunda(rect))
        if rect.rotunda
        else shapely.box(rect.x, rect.y, rect.x + rect.w, rect.y + rect.h)
        for rect in rects
    ]
    return shapely.union_all(shapes, grid_size=1e-4)


def _rotunda(rect: _Rect) -> Line:
    """Return a circle through the corners of the doorways that may open at a room's four sides."""
    half = min(rect.w, rect.h) / 2
    jamb, steps = atan2(0.5, half), min(16, max(3, round(2 * half)))
    arc = [jamb + (tau / 4 - 2 * jamb) * step / steps for step in range(steps + 1)]
    angles = [quarter * tau / 4 + angle for quarter in range(4) for angle in arc]
    return _circle(rect.x + rect.w / 2, rect.y + rect.h / 2, hypot(half, 0.5), angles)


def _circle(x: float, y: float, radius: float, angles: list[float]) -> Line:
    ring = [(x + radius * cos(angle), y + radius * sin(angle)) for angle in angles]
    return (*ring, ring[0])


def _faces(door: _Door, floors: BaseGeometry) -> list[Line]:
    """Return a secret door's lines, flush with the wall on each side so that no alcove shows."""
    sides = [
        side
        for side in (-1, 1)
        if floors.intersects(shapely.LineString(_across(door, 0.6 * side)).centroid)
    ]
    return [_across(door, 0.5 * side) for side in sides or [-1]]


def _across(door: _Door, ahead: float = 0) -> tuple[Point, Point]:
    """Return the line across a doorway, some squares ahead of its middle."""
    dx, dy = (1 if door.dir.x > 0 else -1, 0) if door.dir.x else (0, 1 if door.dir.y > 0 else -1)
    x, y = door.x + 0.5 + dx * ahead, door.y + 0.5 + dy * ahead
    return (x - dy / 2, y - dx / 2), (x + dy / 2, y + dx / 2)

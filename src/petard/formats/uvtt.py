"""Universal VTT (.dd2vtt, .df2vtt, .uvtt): walls in grid squares, with the picture inside."""

import base64
import binascii
import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, to_builtins

from petard.formats import picture
from petard.formats.drawing import (
    Coordinate,
    Drawing,
    Json,
    Light,
    Measure,
    ReadOptions,
    check_segments,
    convert_or_none,
    convert_or_refuse,
    size_in_feet,
    skipped_note,
    value_at,
    without_frame,
)
from petard.geometry.area import Line
from petard.geometry.line_kinds import SLIT, with_walls
from petard.geometry.lines import SQUARE, Kind, Lighting, Stroke, length, middle
from petard.parsing.messages import Key, Message
from petard.parsing.words import counted

WALLS, OBJECTS, PORTALS = "line_of_sight", "objects_line_of_sight", "portals"
NARROWEST_DOOR = 0.8
"""In squares. Dungeondraft's doors fill a square, and its windows about three quarters."""
DIM = 180
"""Ambient light is dim if no channel of its color reaches this, out of 255."""


class _Point(Struct, frozen=True):
    x: Coordinate
    y: Coordinate


class _Size(Struct):
    x: Measure
    y: Measure


class _Resolution(Struct):
    map_size: _Size
    map_origin: _Point = _Point(0, 0)


class _File(Struct):
    resolution: _Resolution
    line_of_sight: list[Any] | None = None
    objects_line_of_sight: list[Any] | None = None
    portals: list[Any] | None = None
    lights: list[Any] | None = None
    image: str | None = None


class _Portal(Struct):
    bounds: tuple[_Point, _Point]
    closed: bool = True


class _Light(Struct):
    position: _Point
    range: Measure
    color: str = "ffffffff"


class _Frame(Struct):
    """Converts the file's squares to feet."""

    origin: _Point
    grid: float

    def line(self, points: Iterable[_Point]) -> Line:
        left, top, grid = self.origin.x, self.origin.y, self.grid
        return tuple([((point.x - left) * grid, (point.y - top) * grid) for point in points])


def read(document: Json, reading: ReadOptions) -> Drawing:
    """Return the drawing of a Universal VTT document."""
    file = convert_or_refuse(document, _File, "Universal VTT")
    frame = _Frame(file.resolution.map_origin, reading.scale or SQUARE)
    size = size_in_feet(file.resolution.map_size.x, file.resolution.map_size.y, frame.grid)
    outlines = {WALLS: file.line_of_sight or [], OBJECTS: file.objects_line_of_sight or []}
    lines = [line for lines in outlines.values() for line in lines]
    segments = sum(max(1, len(line) - 1) if isinstance(line, list) else 1 for line in lines)
    check_segments(segments + len(file.portals or ()))

    strokes, sources, bad = [], [], []
    for key, entries in outlines.items():
        kind: Kind = "wall" if key == WALLS else "object"
        whole = convert_or_none(entries, list[list[_Point]])
        for number, entry in enumerate(entries):
            stretches = [whole[number]] if whole else list(_readable_stretches(entry))
            if not stretches or len(stretches[0]) < max(2, len(entry)):
                bad.append(f"{key}[{number}]")
            for points in stretches:
                if len(points) > 1:
                    strokes.append(Stroke(frame.line(points), kind))
                    sources.append((key, number))
    for number, entry in enumerate(file.portals or ()):
        if portal := convert_or_none(entry, _Portal):
            line = frame.line(portal.bounds)
            strokes.append(Stroke(line, "door" if portal.closed else "window"))
            sources.append((PORTALS, number))
        else:
            bad.append(f"{PORTALS}[{number}]")

    strokes = with_walls(_with_narrow_windows(strokes, frame.grid), size, frame.grid)
    guessed = [] if reading.scale else [f"that a square is {frame.grid:g} ft"]
    spots = (middle(stroke.line) for stroke in strokes if stroke.kind == "window")
    if windows := sum(0 <= x <= size[0] and 0 <= y <= size[1] for x, y in spots):
        guessed.append(f"window, not door, for {counted(windows, 'narrow or see-through portal')}")
    image = _image(file.image or "")
    left_out = skipped_note(bad)
    if file.image and not image and not reading.picture:
        left_out.append(
            Message("the picture, which is not in the file: give it with ", Key("picture"))
        )
    drawing = Drawing(
        "Universal VTT",
        size,
        frame.grid,
        strokes=tuple(strokes),
        sources=tuple(sources),
        lighting=_lighting(document),
        lights=tuple(_lights(file.lights or [], frame)),
        picture=image,
        original=_without_picture(document),
        guessed=tuple(guessed),
        left_out=tuple(left_out),
    )
    return without_frame(drawing)


def _without_picture(document: Json) -> bytes:
    rest = {**document, "image": ""}
    try:
        return msgspec.json.encode(rest)
    except UnicodeError:  # Such as half an emoji, which only `json` can escape.
        return json.dumps(rest).encode()


def _readable_stretches(entry: object) -> Iterator[list[_Point]]:
    """Yield the stretches of a line between its unreadable points."""
    points = [convert_or_none(each, _Point) for each in entry] if isinstance(entry, list) else []
    for _, run in groupby(points, lambda point: point is None):
        if len(stretch := list(filter(None, run))) > 1:
            yield stretch


def _with_narrow_windows(strokes: list[Stroke], grid: float) -> list[Stroke]:
    """Return the strokes with the shut portals that are too narrow for doors made into windows."""
    squares = {
        number: length(each.line) / grid
        for number, each in enumerate(strokes)
        if each.kind in ("door", "window")
    }
    doors = [width for number, width in squares.items() if strokes[number].kind == "door"]
    # A map that marks its windows, and has no wider door, just has narrow doors.
    all_narrow = len(doors) < len(squares) and max(doors, default=0) <= NARROWEST_DOOR
    found = list(strokes)
    for number, width in squares.items():
        if strokes[number].kind == "window" or (width <= NARROWEST_DOOR and not all_narrow):
            found[number] = Stroke(strokes[number].line, "window", open=width <= SLIT)
    return found


def _lighting(document: Json) -> Lighting | None:
    """Return "dark" if the ambient light is dim. Full light is only the default."""
    color = str(value_at(document, "environment", "ambient_light"))[-6:]
    dim = re.fullmatch("[0-9a-fA-F]{6}", color) and max(bytes.fromhex(color)) < DIM
    return "dark" if dim else None


def _lights(entries: list[Any], frame: _Frame) -> Iterator[Light]:
    for entry in entries:
        if light := convert_or_none(entry, _Light):
            color = light.color[-6:] if re.fullmatch("[0-9a-fA-F]{6,8}", light.color) else "ffffff"
            yield Light(frame.line([light.position])[0], light.range * frame.grid, color)


def _image(text: str) -> bytes | None:
    """Return the picture's bytes, or None if the text is something else, such as a path."""
    try:
        data = base64.b64decode(text.rpartition(",")[2] + "==")
    except (binascii.Error, ValueError):
        return None
    return data if picture.kind(data) else None


def shift_to_origin(document: Json) -> None:
    """Move all that is on a cropped map so that its picture starts at 0,0."""
    origin = convert_or_refuse(document, _File, "Universal VTT").resolution.map_origin
    document["resolution"]["map_origin"] = {"x": 0, "y": 0}

    def shift(part: object) -> None:
        if isinstance(part, dict) and (point := convert_or_none(part, _Point)):
            part |= {"x": round(point.x - origin.x, 6), "y": round(point.y - origin.y, 6)}

    for key in (WALLS, OBJECTS, PORTALS, "lights") if origin.x or origin.y else ():
        for entry in document.get(key) or ():
            shift(value_at(entry, "position"))
            points = value_at(entry, "bounds") or entry
            for point in points if isinstance(points, list) else ():
                shift(point)


def drop_unreadable(document: Json) -> None:
    """Remove the points, portals and lights that `read` skips, since they crash other programs."""
    for key in WALLS, OBJECTS:
        if not convert_or_none(document[key], list[Annotated[list[_Point], Meta(min_length=2)]]):
            stretches = (each for entry in document[key] for each in _readable_stretches(entry))
            document[key] = to_builtins(list(stretches))
    document[PORTALS] = [each for each in document[PORTALS] if convert_or_none(each, _Portal)]
    document["lights"] = [each for each in document["lights"] if convert_or_none(each, _Light)]

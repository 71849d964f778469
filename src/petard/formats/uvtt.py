"""Universal VTT (.dd2vtt, .df2vtt, .uvtt): walls in grid squares, with the picture inside."""

import base64
import binascii
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from math import atan2, dist
from typing import Any

import shapely
from msgspec import Struct

from petard.formats import picture
from petard.formats.drawing import (
    Coordinate,
    Drawing,
    Json,
    Light,
    Measure,
    Reading,
    check_segments,
    checked,
    measured,
    skipped,
    sound,
)
from petard.formats.revision import afresh, revision
from petard.geometry.area import Line, Point
from petard.geometry.lines import GAP, SQUARE, Kind, Stroke, middle
from petard.geometry.sections import is_support
from petard.parsing.messages import Key, Message
from petard.parsing.words import counted
from petard.render.board import Board

WALLS, OBJECTS, PORTALS = "line_of_sight", "objects_line_of_sight", "portals"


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
    """Between the file's squares and feet."""

    origin: _Point
    grid: float

    def line(self, points: Iterable[_Point]) -> Line:
        left, top, grid = self.origin.x, self.origin.y, self.grid
        return tuple([((point.x - left) * grid, (point.y - top) * grid) for point in points])

    def squares(self, point: Point) -> Json:
        x, y = point[0] / self.grid + self.origin.x, point[1] / self.grid + self.origin.y
        return {"x": round(x, 6), "y": round(y, 6)}


def read(document: Json, reading: Reading) -> Drawing:
    file = checked(document, _File, "Universal VTT")
    frame = _Frame(file.resolution.map_origin, reading.scale or SQUARE)
    size = measured(file.resolution.map_size.x, file.resolution.map_size.y, frame.grid)
    outlines = {WALLS: file.line_of_sight or [], OBJECTS: file.objects_line_of_sight or []}
    lines = [line for lines in outlines.values() for line in lines]
    segments = sum(max(1, len(line) - 1) if isinstance(line, list) else 1 for line in lines)
    check_segments(segments + len(file.portals or ()))

    strokes, sources, bad = [], [], []
    for key, entries in outlines.items():
        kind: Kind = "wall" if key == WALLS else "support"
        whole = sound(entries, list[list[_Point]])
        for number, entry in enumerate(entries):
            stretches = [whole[number]] if whole else list(_unbroken(entry))
            if not stretches or len(stretches[0]) < max(2, len(entry)):
                bad.append(f"{key}[{number}]")
            for points in stretches:
                if len(points) > 1:
                    strokes.append(Stroke(frame.line(points), kind))
                    sources.append((key, number))
    for number, entry in enumerate(file.portals or ()):
        if portal := sound(entry, _Portal):
            line = frame.line(portal.bounds)
            strokes.append(Stroke(line, "door" if portal.closed else "window"))
            sources.append((PORTALS, number))
        else:
            bad.append(f"{PORTALS}[{number}]")

    guessed = [] if reading.scale else [f"that a square is {frame.grid:g} ft"]
    if windows := sum(stroke.kind == "window" for stroke in strokes):
        guessed.append(f"window, not open door, for {counted(windows, 'see-through portal')}")
    image = _image(file.image or "")
    left_out = skipped(bad)
    if file.image and not image and not reading.picture:
        left_out.append(
            Message("the picture, which is not in the file: give it with ", Key("picture"))
        )
    return Drawing(
        "Universal VTT",
        size,
        frame.grid,
        strokes=tuple(strokes),
        sources=tuple(sources),
        solid=tuple(_inside_objects(strokes, frame.grid)),
        lights=tuple(_lights(file.lights or [], frame)),
        picture=image,
        original=json.dumps({**document, "image": ""}, separators=(",", ":")).encode(),
        guessed=tuple(guessed),
        left_out=tuple(left_out),
    )


def _unbroken(entry: object) -> Iterator[list[_Point]]:
    """The stretches of a line between its unreadable points."""
    points = [sound(each, _Point) for each in entry] if isinstance(entry, list) else []
    for _, run in groupby(points, lambda point: point is None):
        if len(stretch := list(filter(None, run))) > 1:
            yield stretch


def _inside_objects(strokes: list[Stroke], grid: float) -> Iterator[Point]:
    """An object too large to be a support encloses no room."""
    for stroke in strokes:
        line = stroke.line
        closed = len(line) > 3 and dist(line[0], line[-1]) <= GAP * grid
        if stroke.kind == "support" and closed and not is_support(stroke, grid):
            inside = shapely.Polygon(line).point_on_surface()
            yield inside.x, inside.y


def _lights(entries: list[Any], frame: _Frame) -> Iterator[Light]:
    for entry in entries:
        if light := sound(entry, _Light):
            color = light.color[-6:] if re.fullmatch("[0-9a-fA-F]{6,8}", light.color) else "ffffff"
            yield Light(frame.line([light.position])[0], light.range * frame.grid, color)


def _image(text: str) -> bytes | None:
    """The picture, unless the text is something else, such as a path."""
    try:
        data = base64.b64decode(text.rpartition(",")[2] + "==")
    except (binascii.Error, ValueError):
        return None
    return data if picture.kind(data) else None


def write(board: Board, drawing: Drawing | None, image: bytes) -> bytes:
    """The board as a .dd2vtt file: the file that it came from revised, or else a new one."""
    if drawing and drawing.format == "Universal VTT" and drawing.original:
        document = json.loads(drawing.original)
        frame = _Frame(checked(document, _File, drawing.format).resolution.map_origin, board.grid)
        replaced, added = revision(drawing, board)
        added += _revise(document, drawing, replaced, frame)
    else:
        frame = _Frame(_Point(0, 0), board.grid)
        document = _blank(board, drawing, frame)
        added = afresh(drawing, board, secret_doors=False)
        added += map(Stroke, drawing.curtains if drawing else ())
    for stroke in added:
        key = PORTALS if _is_portal(stroke) else OBJECTS if stroke.kind == "object" else WALLS
        document[key] = document.get(key) or []
        document[key].append(_entry(stroke, frame))
    if image != (drawing and drawing.picture) or "pixels_per_grid" not in document["resolution"]:
        pixels = picture.size(image)[0] * board.grid / board.size[0]
        document["resolution"]["pixels_per_grid"] = max(1, round(pixels))
    document |= {"format": 0.3, "image": base64.b64encode(image).decode()}
    return json.dumps(document, separators=(",", ":")).encode()


def _revise(
    document: Json, drawing: Drawing, replaced: dict[int, list[Stroke]], frame: _Frame
) -> list[Stroke]:
    """Rewrite the entries that were touched, and give back what now belongs in another list."""
    touched = {drawing.sources[number] for number in replaced}
    entries: dict[tuple[str, int], list[Any]] = defaultdict(list)
    moved = []
    for number, source in enumerate(drawing.sources):
        if source not in touched:
            continue
        for stroke in replaced.get(number, [drawing.strokes[number]]):
            key, place = source
            if key != PORTALS:
                entries[source].append(_entry(stroke, frame))
            elif not _is_portal(stroke):
                moved.append(stroke)
            elif stroke.line == drawing.strokes[number].line:
                entries[source].append(document[key][place] | {"closed": _is_shut(stroke)})
            else:
                entries[source].append(document[key][place] | _entry(stroke, frame))
    for key, place in sorted(touched, reverse=True):
        document[key][place : place + 1] = entries[key, place]
    return moved


def _is_portal(stroke: Stroke) -> bool:
    """The format has no secret doors, so they go out as wall."""
    return stroke.kind in ("door", "window") and (stroke.open or not stroke.secret)


def _is_shut(stroke: Stroke) -> bool:
    return stroke.kind == "door" and not stroke.open


def _entry(stroke: Stroke, frame: _Frame) -> Any:
    if not _is_portal(stroke):
        return list(map(frame.squares, stroke.line))
    (x0, y0), (x1, y1) = ends = stroke.line[0], stroke.line[-1]
    return {
        "position": frame.squares(middle(ends)),
        "bounds": list(map(frame.squares, ends)),
        "rotation": round(atan2(y1 - y0, x1 - x0), 6),
        "closed": _is_shut(stroke),
        "freestanding": False,
    }


def _blank(board: Board, drawing: Drawing | None, frame: _Frame) -> Json:
    size = {
        key: int(side) if side % 1 == 0 else side for key, side in frame.squares(board.size).items()
    }
    lights = [
        {
            "position": frame.squares(light.at),
            "range": round(light.reach / frame.grid, 6),
            "intensity": 1,
            "color": f"ff{light.color}",
            "shadows": True,
        }
        for light in (drawing.lights if drawing else ())
    ]
    return {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": size},
        WALLS: [],
        OBJECTS: [],
        PORTALS: [],
        "environment": {"baked_lighting": True, "ambient_light": "ffffffff"},
        "lights": lights,
    }

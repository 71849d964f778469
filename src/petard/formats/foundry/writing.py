"""Writing a Foundry scene. Whatever has not changed is written as it was read."""

import hashlib
import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from petard.formats import own_key, picture
from petard.formats.drawing import (
    Coordinate,
    Drawing,
    EmbeddedScene,
    Json,
    convert_or_none,
    value_at,
)
from petard.formats.foundry.canvas import Frame, frame_of
from petard.formats.foundry.reading import (
    BLOCKS_FROM,
    CLOSED,
    DOOR,
    LOCKED,
    OPEN,
    SECRET_DOOR,
    TERRAIN,
)
from petard.formats.foundry.regridding import SMALLEST_GRID, regrid
from petard.formats.foundry.storeys import Storeys
from petard.formats.revision import original_document, revision, standing_strokes
from petard.geometry.lines import Stroke
from petard.render.board import Board

BLOCKS = 20


def write(
    board: Board,
    drawing: Drawing | None,
    embedded: EmbeddedScene | None,
    image: bytes | None = None,
    path: str = "",
) -> bytes:
    """Return the board as a Foundry scene, by revising its original scene if it has one.

    If there is an `image`, the scene refers to it by `path`.
    """
    if drawing and drawing.format == "Foundry" and drawing.original:
        document = original_document(drawing.original)
        frame = frame_of(document, drawing)
        _revise(document, drawing, board, frame)
    else:
        pixels = picture.size(image)[0] * board.grid / board.size[0] if image else 100
        frame = Frame(0, 0, max(SMALLEST_GRID, round(pixels)), board.grid)
        document = new_scene(board, drawing, frame)
    regrid(document, frame, board.size, board.lattice)
    if image:
        level = Storeys(document, drawing.height if drawing else None).level()
        holder = level if isinstance(level, dict) else document
        if "img" in holder or not isinstance(document["grid"], dict):
            holder["img"] = quote(path)
        else:
            background = convert_or_none(holder.get("background"), Json) or {}
            holder["background"] = background | {"src": quote(path)}
    own_key.put(
        document, embedded and replace(embedded, height=drawing.height if drawing else None)
    )
    return json.dumps(document, indent=2).encode()


def _revise(document: Json, drawing: Drawing, board: Board, frame: Frame) -> None:
    walls: list[Any] = document.get("walls") or []
    replaced, added = revision(drawing, board)
    old = any("sense" in wall for wall in walls if isinstance(wall, dict))
    storeys = Storeys(document, drawing.height)
    for number in sorted(replaced, reverse=True):
        place, was, left = drawing.sources[number][1], drawing.strokes[number], replaced[number]
        wall = walls[place]
        others = storeys.elsewhere(wall) if [each.line for each in left] != [was.line] else []
        walls[place : place + 1] = [
            *_remaining_walls(storeys.confined(wall) if others else wall, was, left, frame),
            *(each | _new_id(wall, each) for each in others),
        ]
    walls += (storeys.confined(wall) for stroke in added for wall in _walls(stroke, frame, old))
    if walls:  # Foundry refuses a whole scene for one wall that has lost an end.
        document["walls"] = [
            wall for wall in walls if convert_or_none(value_at(wall, "c"), tuple[Coordinate, ...])
        ]

    came_from = {token.number: token.at for token in drawing.tokens}
    for figure in board.figures.values():
        if figure.token in came_from:
            token = document["tokens"][figure.token]
            (x0, y0), (x1, y1) = frame.canvas(came_from[figure.token]), frame.canvas(figure.at)
            if abs(x1 - x0) + abs(y1 - y0) > 2:
                token |= {"x": float(token["x"]) + x1 - x0, "y": float(token["y"]) + y1 - y0}
            if figure.hidden != bool(token.get("hidden")):
                token["hidden"] = figure.hidden


def _remaining_walls(wall: Json, was: Stroke, left: list[Stroke], frame: Frame) -> Iterator[Json]:
    for number, stroke in enumerate(left):
        changes: Json = {}
        if stroke.line != was.line:
            changes["c"] = frame.canvas(stroke.line[0]) + frame.canvas(stroke.line[-1])
        if stroke.secret != was.secret:
            changes["door"] = SECRET_DOOR if stroke.secret else DOOR
        if stroke.open != was.open:
            changes["ds"] = OPEN if stroke.open else CLOSED
        yield wall | changes | (_new_id(wall, changes) if number else {})


def _new_id(wall: Json, changes: Json) -> Json:
    return {"_id": id_for(wall["_id"], changes)} if "_id" in wall else {}


def id_for(*seed: object) -> str:
    """Return an id for a document, which is the same for the same seed."""
    return hashlib.sha256(ascii(seed).encode()).hexdigest()[:16]


def _walls(stroke: Stroke, frame: Frame, old: bool = False) -> Iterator[Json]:
    sight = 0 if stroke.kind == "window" or stroke.low else BLOCKS
    sight = TERRAIN[0] if sight and stroke.kind == "object" else sight
    stops = {"move": BLOCKS, "sight": sight, "light": sight, "sound": BLOCKS}
    if old:
        stops = {"move": 1, "sense": TERRAIN[1] if sight == TERRAIN[0] else min(sight, 1)}
    if stroke.blocks_from:
        stops["dir"] = next(way for way, side in BLOCKS_FROM.items() if side == stroke.blocks_from)
    door = (SECRET_DOOR if stroke.secret else DOOR) if stroke.kind == "door" else 0
    state = OPEN if door and stroke.open else LOCKED if stroke.locked else CLOSED
    line = (stroke.line[0], stroke.line[-1]) if door else stroke.line
    for start, end in pairwise(map(frame.canvas, line)):
        if start != end:
            ends = start + end
            yield {"_id": id_for(ends, stroke.kind), "c": ends, **stops, "door": door, "ds": state}


def new_scene(board: Board, drawing: Drawing | None, frame: Frame) -> Json:
    """Return a scene with a board's walls and a drawing's lights."""
    width, height = frame.canvas(board.size)
    lights = [
        dict(zip("xy", frame.canvas(light.at), strict=True))
        | {
            "config": {
                "dim": light.reach,
                "bright": light.reach / 2,
                "color": f"#{light.color}",
                "alpha": 0.1,
            }
        }
        for light in (drawing.lights if drawing else ())
    ]
    return {
        "name": board.title,
        "width": width,
        "height": height,
        "padding": 0,
        "grid": {"type": 1, "size": int(frame.pixels), "distance": board.grid, "units": "ft"},
        "tokenVision": True,
        "walls": [
            wall for stroke in standing_strokes(drawing, board) for wall in _walls(stroke, frame)
        ],
        "lights": lights,
    }

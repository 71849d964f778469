"""Writing Universal VTT. Whatever has not changed is written as it was read."""

import base64
import json
from collections import defaultdict
from math import atan2
from typing import Any

from petard.formats import own_key, picture
from petard.formats.drawing import Drawing, EmbeddedScene, Json
from petard.formats.revision import original_document, revision, standing_strokes
from petard.formats.uvtt import OBJECTS, PORTALS, WALLS, drop_unreadable, shift_to_origin
from petard.geometry.area import Point
from petard.geometry.lines import Stroke, middle
from petard.render.board import Board


def write(
    board: Board, drawing: Drawing | None, image: bytes, embedded: EmbeddedScene | None
) -> bytes:
    """Return the board as a .dd2vtt file, by revising its original file if it has one."""
    grid = board.grid
    if drawing and drawing.format == "Universal VTT" and drawing.original:
        document = original_document(drawing.original)
        shift_to_origin(document)  # Some importers take no notice of any other origin.
        document |= {key: document.get(key) or [] for key in (WALLS, OBJECTS, PORTALS, "lights")}
        replaced, added = revision(drawing, board)
        added += _revise(document, drawing, replaced, grid)
        drop_unreadable(document)
    else:
        document = _blank(board, drawing, grid)
        added = standing_strokes(drawing, board, secret_doors=False)
        added += map(Stroke, drawing.curtains if drawing else ())
    for stroke in added:
        key = PORTALS if _is_portal(stroke) else OBJECTS if stroke.kind == "object" else WALLS
        if not (stroke.kind == "object" and stroke.low):  # Every line in this format blocks sight.
            document[key].append(_entry(stroke, grid))
    same_picture = drawing and image == drawing.picture and not drawing.repainted
    if not same_picture or "pixels_per_grid" not in document["resolution"]:
        pixels = picture.size(image)[0] * board.grid / board.size[0]
        document["resolution"]["pixels_per_grid"] = max(1, round(pixels))
    document |= {"format": 0.3, "image": base64.b64encode(image).decode()}
    if embedded and drawing:
        embedded = own_key.with_curtains(embedded, drawing.curtains, grid)
    own_key.put(document, embedded)
    return json.dumps(document, separators=(",", ":")).encode()


def _revise(
    document: Json, drawing: Drawing, replaced: dict[int, list[Stroke]], grid: float
) -> list[Stroke]:
    """Rewrite the entries that changed, and return the strokes that belong in another list."""
    touched = {drawing.sources[number] for number in replaced}
    entries: dict[tuple[str, int], list[Any]] = defaultdict(list)
    moved = []
    for number, source in enumerate(drawing.sources):
        if source not in touched:
            continue
        for stroke in replaced.get(number, [drawing.strokes[number]]):
            key, place = source
            if key != PORTALS:
                entries[source].append(_entry(stroke, grid))
            elif not _is_portal(stroke):
                moved.append(stroke)
            elif stroke.line == drawing.strokes[number].line:
                entries[source].append(document[key][place])
            else:
                entries[source].append(document[key][place] | _entry(stroke, grid))
    for key, place in sorted(touched, reverse=True):
        document[key][place : place + 1] = entries[key, place]
    return moved


def _is_portal(stroke: Stroke) -> bool:
    """Return whether a stroke is written as a portal. A closed secret door is written as wall."""
    return stroke.kind in ("door", "window") and (stroke.open or not stroke.secret)


def _is_shut(stroke: Stroke) -> bool:
    """Return a portal's `closed`. Open doors are closed too, or importers make them windows."""
    return stroke.kind == "door"


def _squares(point: Point, grid: float) -> Json:
    return {"x": round(point[0] / grid, 6), "y": round(point[1] / grid, 6)}


def _entry(stroke: Stroke, grid: float) -> Any:
    if not _is_portal(stroke):
        return [_squares(point, grid) for point in stroke.line]
    (x0, y0), (x1, y1) = ends = stroke.line[0], stroke.line[-1]
    return {
        "position": _squares(middle(ends), grid),
        "bounds": [_squares(end, grid) for end in ends],
        "rotation": round(atan2(y1 - y0, x1 - x0), 6),
        "closed": _is_shut(stroke),
        "freestanding": False,
    }


def _blank(board: Board, drawing: Drawing | None, grid: float) -> Json:
    size = {
        key: int(side) if side % 1 == 0 else side
        for key, side in _squares(board.size, grid).items()
    }
    lights = [
        {
            "position": _squares(light.at, grid),
            "range": round(light.reach / grid, 6),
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

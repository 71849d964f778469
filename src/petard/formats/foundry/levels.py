"""Writing storeys that a Foundry scene did not come with, as v14's levels."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

from petard.formats.drawing import (
    Drawing,
    Json,
    ReadOptions,
    convert_or_refuse,
    objects_at,
    value_at,
)
from petard.formats.foundry.canvas import Canvas, read_frame
from petard.formats.foundry.storeys import Storeys
from petard.formats.foundry.writing import id_for, new_scene
from petard.render.board import Board
from petard.scene.storeys import storey_name

ONE_STOREY = 10
"""Feet from the top floor to its ceiling."""


class Level(NamedTuple):
    """A storey to add, with the path of its picture."""

    board: Board
    drawing: Drawing | None
    picture: str
    rise: float
    """Feet between its floor and that of the next storey toward the ground."""


def add_levels(
    document: Json, grid: float, held: Mapping[int, float | None], new: Mapping[int, Level]
) -> dict[int, float]:
    """Add storeys to a scene, given the heights of those that it holds. Return every height."""
    canvas = convert_or_refuse(document, Canvas, "Foundry")
    frame, unit = read_frame(canvas, ReadOptions(scale=grid))[0], canvas.distance / grid
    heights = {storey: height or 0 for storey, height in held.items()}
    for storey in sorted(new, key=abs):
        nearest = min(heights, key=lambda other: abs(storey - other))
        rise = new[storey].rise * unit
        heights[storey] = round(heights[nearest] + (rise if storey > 0 else -rise), 3)
    floors = sorted(heights.values())
    tops = dict(zip(floors, [*floors[1:], floors[-1] + ONE_STOREY * unit], strict=True))

    def level(storey: int, picture: str | None) -> Json:
        return {
            "_id": id_for("level", storey),
            "name": storey_name(storey).capitalize(),
            "elevation": {"bottom": heights[storey], "top": tops[heights[storey]]},
            "background": {"src": picture},
        }

    if len(objects_at(document, "levels")) < 2:
        _give_levels(document, held, {storey: level(storey, None) for storey in held})
    else:  # A wall or light with no levels is on all of them, and must stay off the new ones.
        for each in (*objects_at(document, "walls"), *objects_at(document, "lights")):
            each["levels"] = each.get("levels") or [
                it.get("_id") for it in objects_at(document, "levels")
            ]
    for storey, (board, drawing, picture, _) in new.items():
        made, scene = level(storey, quote(picture)), new_scene(board, drawing, frame)
        document["levels"].append(made)
        place = {"levels": [made["_id"]]}
        walls = [w | place | {"_id": id_for(w["_id"], storey)} for w in scene["walls"]]
        lights = [light | place | {"elevation": heights[storey]} for light in scene["lights"]]
        document["walls"] = [*objects_at(document, "walls"), *walls]
        document["lights"] = [*objects_at(document, "lights"), *lights]
    return heights


def _give_levels(document: Json, held: Mapping[int, float | None], made: dict[int, Json]) -> None:
    """Assign a scene's walls, tokens and lights to the levels that were `made` for it."""
    storeys = {storey: Storeys(document, height) for storey, height in held.items()}
    picture = value_at(document, "background", "src") or document.get("img")
    made[0]["background"] = {"src": picture}
    for own in objects_at(document, "levels"):
        made[0] = made[0] | own | {"elevation": made[0]["elevation"]}
    for wall in objects_at(document, "walls"):
        on = [storey for storey, each in storeys.items() if each.has_wall(wall)]
        wall["levels"] = [made[storey]["_id"] for storey in on or [0]]
    for token in objects_at(document, "tokens"):
        on = [storey for storey, each in storeys.items() if each.has_token(token)]
        token["level"] = made[on[0] if on else 0]["_id"]
    for light in objects_at(document, "lights"):
        light["levels"] = [each["_id"] for each in made.values()]
    document |= {"levels": list(made.values()), "initialLevel": made[0]["_id"]}

"""Giving a Foundry scene another grid, with all that is on it staying in place on the picture."""

from math import dist, isclose

from petard.formats.drawing import (
    Coordinate,
    Json,
    Measure,
    ReadOptions,
    convert_or_none,
    convert_or_refuse,
    objects_at,
)
from petard.formats.foundry.canvas import GRID_TYPES, POINT_TO_POINT, Canvas, Frame, read_frame
from petard.geometry.area import Point
from petard.geometry.lattice import Lattice
from petard.geometry.lines import SQUARE

SMALLEST_GRID = 50
"""Pixels. Older releases of Foundry take no less."""
PADDING = 0.1

_NUMBERS = {"squares": 1} | {type: number for number, type in GRID_TYPES.items()}
_PLACED = "walls", "tokens", "lights", "sounds", "notes", "templates", "tiles", "drawings"
_SIZES = "width", "height", "radius", "radiusX", "radiusY"


def regrid(document: Json, old: Frame, size: Point, lattice: Lattice) -> None:
    """Give a scene the grid `lattice`. `old` is its present frame, and `size` is in feet."""
    was = old.lattice
    resized = not isclose(was.size, lattice.size, rel_tol=1e-4)
    if resized or was.type != lattice.type or dist(was.offset, lattice.offset) > 0.002:
        _move_everything(document, old, _new_frame(document, old, size, lattice))
    canvas = convert_or_refuse(document, Canvas, "Foundry")
    feet = canvas.feet if canvas.cells.distance else SQUARE
    # A scene in meters or yards that is played as 5 ft squares keeps its own figure.
    if feet and not isclose(feet, lattice.size, rel_tol=0.2):
        distance = round(canvas.distance * lattice.size / feet, 3)
        _set(document, "gridDistance", "distance", distance)


def _new_frame(document: Json, old: Frame, size: Point, lattice: Lattice) -> Frame:
    """Write the grid, the size and the shift into a scene, and return its frame."""
    if old.lattice.type != lattice.type:
        _set(document, "gridType", "type", _NUMBERS[lattice.type])
    pixels = lattice.size * old.pixels / old.grid
    if lattice.type != "squares" and not isinstance(document["grid"], dict):
        pixels *= POINT_TO_POINT
    _set(document, "grid", "size", max(SMALLEST_GRID, round(pixels)))
    # A cell has whole pixels, so the scene is stretched a little to make up the difference.
    per_foot = convert_or_refuse(document, Canvas, "Foundry").cells.size / lattice.size
    document["width"], document["height"] = (round(side * per_foot) for side in size)

    def shifted(x: int, y: int) -> Frame:
        if "shiftX" in document or "levels" in document or not isinstance(document["grid"], dict):
            document.update(shiftX=x, shiftY=y)
        else:
            background = convert_or_none(document.get("background"), Json) or {}
            document["background"] = background | {"offsetX": x, "offsetY": y}
        return read_frame(
            convert_or_refuse(document, Canvas, "Foundry"), ReadOptions(scale=lattice.size)
        )[0]

    if document.get("padding") == 0 and shifted(0, 0).lattice != lattice:
        document["padding"] = PADDING  # Or the shift would push an edge off the canvas.
    ways = zip(lattice.offset, shifted(0, 0).lattice.offset, lattice.repeat, strict=True)
    return shifted(*(-round((now - wanted) % repeat * per_foot) for wanted, now, repeat in ways))


def _set(document: Json, old_key: str, key: str, value: object) -> None:
    """Set one of the grid's values, under the key that the scene's release of Foundry uses."""
    if isinstance(document["grid"], dict):
        document["grid"][key] = value
    else:
        document[old_key] = value


def _move_everything(document: Json, old: Frame, new: Frame) -> None:
    scale = (new.pixels / new.grid) / (old.pixels / old.grid)
    shapes = [
        each for region in objects_at(document, "regions") for each in objects_at(region, "shapes")
    ]
    placed = [(key, each) for key in _PLACED for each in objects_at(document, key)]
    for kind, thing in [*placed, *(("shapes", each) for each in shapes)]:
        path = "points" if kind == "shapes" else "c"
        if numbers := convert_or_none(thing.get(path), list[Coordinate]):
            pairs = zip(numbers[::2], numbers[1::2], strict=False)
            thing[path] = [at for pair in pairs for at in new.canvas(old.feet(*pair))]
        corner = convert_or_none([thing.get("x"), thing.get("y")], tuple[Coordinate, Coordinate])
        if corner and kind == "tokens":
            thing["x"], thing["y"] = _token_corner(thing, corner, old, new)
        elif corner:
            thing["x"], thing["y"] = new.canvas(old.feet(*corner))
            for key in _SIZES if kind in ("tiles", "shapes") else ():
                if length := convert_or_none(thing.get(key), Coordinate):
                    thing[key] = round(length * scale)


def _token_corner(token: Json, corner: Point, old: Frame, new: Frame) -> list[int]:
    """Return a token's new corner. Its size is in cells, so only its center stays put."""
    width, height = (convert_or_none(token.get(key), Measure) or 1 for key in ("width", "height"))
    before, after = old.token_box(width, height), new.token_box(width, height)
    center = new.canvas(old.feet(corner[0] + before[0] / 2, corner[1] + before[1] / 2))
    return [round(at - side / 2) for at, side in zip(center, after, strict=True)]

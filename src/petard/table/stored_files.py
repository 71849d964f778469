"""The pictures and original map files that a table stores, which exports build on."""

from collections.abc import Callable
from math import isclose

from msgspec.structs import replace

from petard.formats import battlemap, picture
from petard.formats.drawing import Drawing, ReadOptions
from petard.formats.options import check_size
from petard.geometry.area import Line, Point
from petard.scene.map import FIRST_PICTURE, Map, MapPicture, file_name
from petard.scene.mapping.scaling import remeasured
from petard.scene.scene import Scene
from petard.scene.storeys import map_of, with_map

Files = Callable[[str], bytes | None]
"""Returns the file that a table stores under a name."""


def map_picture(data: bytes) -> MapPicture:
    """Return the `MapPicture` for an image, with its size and a unique name to store it under."""
    check_size(len(data))
    size = picture.size(data)
    return MapPicture(file_name(FIRST_PICTURE, data), *size)


def for_export(
    files: Files, scene: Scene, suffix: str, storey: int = 0
) -> tuple[Scene, Drawing | None]:
    """Return the scene fitted to a format, and a storey's original with its present picture."""
    map = map_of(scene, storey)
    drawing = _original_drawing(files, map)
    # Universal VTT has only a square grid, which starts at the picture's corner.
    corner_to_corner = suffix.endswith("vtt") and map.grid_type == "squares"
    x, y = (-at % map.grid if corner_to_corner else 0 for at in map.grid_offset)
    if x or y:
        scene = _with_margin(scene, (x, y))
    regridded = x or y or (drawing and drawing.lattice != map.lattice)
    # Only a Foundry scene can be given another grid. Any other file is written anew.
    if drawing and regridded and (drawing.format, suffix) != ("Foundry", ".json"):
        drawing = _detached(drawing, map_of(scene, storey), (x, y))
    map = map_of(scene, storey)
    data = files(map.picture.file) if map.picture else None
    if not (map.picture and data):
        return scene, drawing and replace(drawing, picture=None)
    first = map.original.picture if map.original else FIRST_PICTURE
    repainted = bool(map.picture.crop) or map.picture.file != first
    drawing = drawing or Drawing("picture", map.size, map.grid)
    return scene, replace(drawing, picture=data, crop=map.picture.crop, repainted=repainted)


def _original_drawing(files: Files, map: Map) -> Drawing | None:
    """Return the drawing in the map's original file, scaled to the map's present size."""
    own = map.original
    if not (own and (data := files(own.file))):
        return None
    x, y = own.corner[0] * map.width, own.corner[1] * map.height
    reading = ReadOptions(files(own.picture or ""), scale=map.grid, height=own.height)
    drawing = battlemap.read(data, reading)
    if not isclose(drawing.size[0], map.width - x, rel_tol=1e-4):
        scale = map.grid * (map.width - x) / drawing.size[0]
        drawing = battlemap.read(data, replace(reading, scale=scale))
    return _detached(drawing, map, (x, y)) if x or y else drawing


def _with_margin(scene: Scene, margin: Point) -> Scene:
    wider = remeasured(scene, 1, margin)
    for storey in 0, *scene.storeys:
        image = map_of(scene, storey).picture_from((-margin[0], -margin[1]))
        map = replace(map_of(wider, storey), grid_offset=(0, 0), picture=image)
        wider = with_map(wider, storey, map)
    return wider


def _detached(drawing: Drawing, map: Map, shift: Point) -> Drawing:
    """Return a drawing shifted with the map, and without its file, so that it is written anew."""

    def moved(line: Line) -> Line:
        return tuple((x + shift[0], y + shift[1]) for x, y in line)

    return Drawing(
        "picture",
        map.size,
        map.grid,
        strokes=tuple(replace(stroke, line=moved(stroke.line)) for stroke in drawing.strokes),
        curtains=tuple(moved(line) for line in drawing.curtains),
        lights=tuple(replace(light, at=moved((light.at,))[0]) for light in drawing.lights),
    )

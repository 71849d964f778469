"""A map's picture in tiles, so that revealing a room sends only the tiles that it touches."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache, lru_cache
from math import ceil
from typing import NamedTuple, TypeVar, get_args

from PIL import Image

from petard.formats import picture
from petard.formats.options import memory_errors
from petard.geometry.area import Line, Outline, Point
from petard.parsing.values import read
from petard.render.painted_doors import Disguise, Painting, cover_doors
from petard.render.palette import Surface
from petard.render.pictures import darken
from petard.render.pillow import Canvas
from petard.render.textures import texture
from petard.scene.map import Box, Map

SIDE = 640
LONGEST_SIDE = 6400
OVERLAP = 2
"""Tiles overlap by this many pixels, or a hairline would show between them."""

T = TypeVar("T")

_DECODING = threading.Lock()


class Tile(NamedTuple):
    """A box of `pixels` in a picture that is reduced to `size`, and its place on the map."""

    file: str
    size: tuple[int, int]
    pixels: Box
    x: float
    y: float
    width: float
    height: float
    grid: float
    """The size of a square, which sets how much wall shows round a lit room."""
    lit: tuple[Outline, ...] | None = None
    """The rooms that show in it, or None for the GM, who sees it all."""
    disguises: tuple[Disguise, ...] = ()
    """The secret doors to cover. They are left out of the tile's name."""


class Tiles:
    """Cuts tiles from a table's pictures, which `read` returns by name."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self.read = read
        self.image = lru_cache(512)(self._image)

    def close(self) -> None:
        self.image.cache_clear()
        _decoded.cache_clear()

    @memory_errors()
    def _image(self, tile: Tile) -> bytes:
        with _DECODING:
            image = _decoded(self, tile.file, tile.size)
        part = image.crop(tile.pixels)
        scale = across, down = part.width / tile.width, part.height / tile.height
        corner = tile.x - tile.pixels[0] / across, tile.y - tile.pixels[1] / down
        source, target = Painting(image, corner, scale), Painting(part, (tile.x, tile.y), scale)
        cover_doors(source, target, tile.disguises, tile.grid)
        if tile.lit is not None:
            lit = (
                tuple(tuple((x - tile.x, y - tile.y) for x, y in ring) for ring in outline)
                for outline in tile.lit
            )
            darken(Canvas(part, (tile.width, tile.height), tile.grid), lit)
        return picture.encode(part, "WEBP")


def whole(map: Map) -> dict[str, Tile]:
    """Return the GM's tiles, which hold all of a map's picture, by their names."""
    return {f"{tile.file}-{column}-{row}": tile for (column, row), tile in _cut(map).items()}


def masked(
    map: Map, lit: Collection[Outline], openings: Collection[Line], disguises: Collection[Disguise]
) -> dict[str, Tile]:
    """Return the tiles that show some lit rooms, by their names.

    A name tells no secret. It changes with the rooms and the known `openings` in the tile, and so
    whenever a door is hidden or found.
    """
    tiles = _cut(map)
    if not tiles:
        return {}
    first, (columns, rows) = tiles[0, 0], max(tiles)
    across, down = SIDE * first.width / first.pixels[2], SIDE * first.height / first.pixels[3]

    def by_tile(things: Iterable[T], line: Callable[[T], Line]) -> dict[tuple[int, int], list[T]]:
        found = defaultdict(list)
        for thing in things:
            xs, ys = zip(*line(thing), strict=True)
            for column in _steps(min(xs) - first.x, max(xs) - first.x, map.grid, across, columns):
                for row in _steps(min(ys) - first.y, max(ys) - first.y, map.grid, down, rows):
                    found[column, row].append(thing)
        return found

    rooms, known = by_tile(lit, lambda outline: outline[0]), by_tile(openings, lambda line: line)
    secret, named = by_tile(disguises, lambda each: each.line), {}
    for at in sorted(rooms):
        tile = tiles[at]._replace(lit=tuple(sorted(rooms[at])))
        name = f"{at[0]}-{at[1]}-{_digest(tile, tuple(sorted(known[at])))}"
        named[name] = tile._replace(disguises=tuple(secret[at]))
    return named


def _cut(map: Map) -> dict[tuple[int, int], Tile]:
    image = map.picture
    if not image:
        return {}
    reduction = ceil(max(image.size) / LONGEST_SIDE)
    size = width, height = ceil(image.width / reduction), ceil(image.height / reduction)

    def feet(x: int, y: int) -> Point:
        return map.feet_at((x * image.width / width, y * image.height / height))

    tiles = {}
    for row, top in enumerate(range(0, height, SIDE)):
        for column, left in enumerate(range(0, width, SIDE)):
            right, bottom = min(width, left + SIDE + OVERLAP), min(height, top + SIDE + OVERLAP)
            (x, y), (far_x, far_y) = feet(left, top), feet(right, bottom)
            place = x, y, far_x - x, far_y - y, map.grid * image.wall_shown
            tiles[column, row] = Tile(image.file, size, (left, top, right, bottom), *place)
    return tiles


@lru_cache(2)
def _decoded(tiles: Tiles, file: str, size: tuple[int, int]) -> Image.Image:
    return picture.decode(tiles.read(file) or b"", size)


def _steps(low: float, high: float, margin: float, step: float, last: int) -> range:
    return range(max(0, int((low - margin) // step)), min(last, int((high + margin) // step)) + 1)


@lru_cache(1024)
def _digest(tile: Tile, openings: tuple[Line, ...]) -> str:
    return hashlib.sha256(repr((tile, openings)).encode()).hexdigest()[:12]


SURFACES: tuple[Surface, ...] = get_args(Surface)


def ground(name: str) -> bytes:
    """Return a floor texture as WebP, for a map that has no picture."""
    return _ground(read(Surface, name))


@cache
def _ground(surface: Surface) -> bytes:
    return picture.encode(texture(surface, 80), "WEBP")

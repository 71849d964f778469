"""A map's picture in tiles, so that revealing a room sends only the tiles that it touches."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, cached_property, lru_cache
from math import ceil
from typing import NamedTuple, get_args

from PIL import Image

from petard.formats import picture
from petard.geometry.area import Outline, Point
from petard.parsing.values import read
from petard.render.palette import Surface
from petard.render.pictures import darken
from petard.render.pillow import Canvas
from petard.render.textures import texture

SIDE = 640
LONGEST_SIDE = 6400
OVERLAP = 2
"""Pixels. Without them a hairline shows between tiles."""

_DECODING = threading.Lock()


class Tile(NamedTuple):
    pixels: tuple[int, int, int, int]
    x: float
    y: float
    width: float
    height: float
    grid: float
    lit: tuple[Outline, ...] | None = None
    """The rooms that show in it, or None for the GM, who sees it all."""


class Tiles:
    def __init__(self, data: bytes | None) -> None:
        self.data = data
        self.image = lru_cache(512)(self._image)

    def __bool__(self) -> bool:
        return self.data is not None

    def whole(self, size: Point, grid: float) -> dict[str, Tile]:
        return {f"{column}-{row}": tile for (column, row), tile in self._cut(size, grid)}

    def masked(self, size: Point, grid: float, lit: Collection[Outline]) -> dict[str, Tile]:
        """The tiles that show anything. A tile's name changes when what it shows does."""
        tiles = dict(self._cut(size, grid))
        if not tiles:
            return {}
        across, down = (SIDE * feet / px for feet, px in zip(size, self._pixels, strict=True))
        rooms: dict[tuple[int, int], list[Outline]] = defaultdict(list)
        for outline in lit:
            xs, ys = zip(*outline[0], strict=True)
            for column in _steps(min(xs) - grid, max(xs) + grid, across, size[0]):
                for row in _steps(min(ys) - grid, max(ys) + grid, down, size[1]):
                    rooms[column, row].append(outline)
        return {
            f"{at[0]}-{at[1]}-{_digest(shown)}": tile._replace(lit=shown)
            for at, tile in tiles.items()
            if (shown := tuple(sorted(rooms[at])))
        }

    @cached_property
    def _reduction(self) -> int:
        return ceil(max(self._whole_size) / LONGEST_SIDE)

    @cached_property
    def _whole_size(self) -> tuple[int, int]:
        return picture.size(self.data or b"")

    @cached_property
    def _pixels(self) -> tuple[int, ...]:
        return tuple(ceil(side / self._reduction) for side in self._whole_size)

    def _cut(self, size: Point, grid: float) -> Iterator[tuple[tuple[int, int], Tile]]:
        width, height = self._pixels if self else (0, 0)
        for row, top in enumerate(range(0, height, SIDE)):
            for column, left in enumerate(range(0, width, SIDE)):
                right, bottom = min(width, left + SIDE + OVERLAP), min(height, top + SIDE + OVERLAP)
                x, y = size[0] / width, size[1] / height
                feet = left * x, top * y, (right - left) * x, (bottom - top) * y
                yield (column, row), Tile((left, top, right, bottom), *feet, grid)

    def _image(self, tile: Tile) -> bytes:
        with _DECODING:
            part = _decoded(self).crop(tile.pixels)
        if tile.lit is not None:
            lit = (
                tuple(tuple((x - tile.x, y - tile.y) for x, y in ring) for ring in outline)
                for outline in tile.lit
            )
            darken(Canvas(part, (tile.width, tile.height), tile.grid), lit)
        return picture.encode(part, "WEBP")


@lru_cache(2)
def _decoded(tiles: Tiles) -> Image.Image:
    image = picture.decode(tiles.data or b"")
    # A profile or a thumbnail of the whole map must not ride along with a tile.
    image.info.clear()
    return image.reduce(tiles._reduction) if tiles._reduction > 1 else image


def _steps(low: float, high: float, step: float, end: float) -> range:
    return range(int(max(low, 0) // step), int(min(high, end) // step) + 1)


@lru_cache(1024)
def _digest(rooms: tuple[Outline, ...]) -> str:
    return hashlib.sha256(repr(rooms).encode()).hexdigest()[:12]


SURFACES: tuple[Surface, ...] = get_args(Surface)


def ground(name: str) -> bytes:
    """The floor of a map that has no picture."""
    return _ground(read(Surface, name))


@cache
def _ground(surface: Surface) -> bytes:
    return picture.encode(texture(surface, 80), "WEBP")

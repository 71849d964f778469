"""The map as SVG, in feet. The GM's screen and the players' are drawn with the same pen."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise, product
from math import hypot
from random import Random
from typing import Any, NamedTuple

import shapely

from petard.geometry.area import Line, Outline, Point
from petard.geometry.lines import length, middle
from petard.geometry.outlines import heart
from petard.render.board import Piece
from petard.render.textures import SQUARES
from petard.web.screens.tiles import SURFACES, Tile
from petard.web.screens.updates import Layer, Screen
from petard.web.templating import macros

BLOCK = 16
"""Squares. Walls are drawn a block at a time, so an edit sends and repaints one block."""
MOST_STONES = 80

_STONES = {"battered": 2, "breached": 11, "compromised": 12, "razed": 13}
"""To a square of wall."""
_NEARBY = sorted(product(range(-4, 5), repeat=2), key=lambda step: hypot(1.3 * step[0], step[1]))


@lru_cache(100_000)
def path(line: Line) -> str:
    """
    >>> path(((0, 0), (10.0, 2.5)))
    'M0 0L10 2.5'
    """
    closed = len(line) > 2 and line[0] == line[-1]
    return "M" + "L".join(f"{x:.7g} {y:.7g}" for x, y in line) + "Z" * closed


def shape(outline: Outline) -> str:
    return "".join(map(path, outline))


@lru_cache(64)
def frame(size: Point, grid: float, pictured: bool) -> Layer:
    """The map's measures, and the patterns that are sized by its grid."""
    chance, side = Random("rubble"), 4 * grid
    spots = [complex(chance.uniform(0, side), chance.uniform(0, side)) for _ in range(170)]
    rubble = _stones(spots, grid, chance, largest=0.3)
    surfaces = () if pictured else SURFACES
    return {"frame": macros("map").frame(size, grid, pictured, surfaces, SQUARES * grid, rubble)}


def tiles(shown: Mapping[str, Tile], query: str = "") -> Layer:
    return {name: macros("map").tile(f"tiles/{name}{query}", tile) for name, tile in shown.items()}


class Wall(NamedTuple):
    block: str
    path: str


@lru_cache(100_000)
def wall(line: Line, look: str, grid: float) -> Wall:
    (x, y), side = line[0], BLOCK * grid
    return Wall(f"{x // side:g}-{y // side:g}-{look}", path(line))


class Masonry:
    """Plain, undamaged walls. All their shadows lie under all of them."""

    def __init__(self) -> None:
        self._walls: set[Wall] = set()
        self._blocks: dict[str, set[str]] = defaultdict(set)
        self._shadows: dict[str, str] = {}
        self._faces: dict[str, str] = {}

    def __call__(self, walls: set[Wall]) -> Screen:
        changed, self._walls = walls ^ self._walls, walls
        for block, line in changed:
            self._blocks[block] ^= {line}
        for block in {each.block for each in changed}:
            # In order, so that what is sent does not depend on how it came about.
            lines = "".join(sorted(self._blocks[block]))
            self._shadows[block] = macros("map").shadow(lines)
            self._faces[block] = macros("map").wall(lines, block.rpartition("-")[2])
        built = sorted(block for block, lines in self._blocks.items() if lines)
        return {
            "shadows": {block: self._shadows[block] for block in built},
            "walls": {block: self._faces[block] for block in built},
        }


def section(piece: Piece, grid: float, burning: bool, **for_gm: object) -> str:
    """A door, window or support, and whatever has happened to it or to a wall."""
    stroke = piece.stroke
    if stroke.kind == "wall" and piece.stage == "undamaged" and not burning:
        return str(macros("map").whole_wall(path(stroke.line), **for_gm))
    parts = _parts(piece, grid)
    return str(macros("map").section(piece, parts, middle(stroke.line), burning, **for_gm))


@lru_cache(256)
def _parts(piece: Piece, grid: float) -> dict[str, Any]:
    """Both screens ask for the same rubble, one just after the other."""
    stroke, (gap, standing) = piece.stroke, piece.parts()
    parts: dict[str, Any] = {"line": path(stroke.line), "standing": shape(standing)}
    if piece.stage != "undamaged":
        chance, heap = Random(path(stroke.line)), gap or stroke.line
        count = min(MOST_STONES, round(_STONES[piece.stage] * max(1, length(heap) / grid)))
        spots = [
            at + way * 1j * chance.gauss(0, 0.3) * grid for at, way in _along(heap, count, chance)
        ]
        parts |= {
            "gap": gap and path(gap),
            "stones": _stones(spots, grid, chance, largest=0.17 if gap else 0.06),
            "cracks": "".join(_cracks(line, grid, chance) for line in standing),
        }
    if stroke.open and standing:
        hinge, latch = (complex(*stroke.line[end]) for end in (0, -1))
        leaf = hinge + (latch - hinge) * 1j**-0.7 * min(1, grid / (abs(latch - hinge) or grid))
        parts["leaf"] = _through([hinge, leaf])
    return parts


@lru_cache(20_000)
def label_place(outline: Outline, grid: float, tokens: tuple[Point, ...]) -> tuple[Point, float]:
    """Where a zone's name goes, as clear of the tokens as it can be, and how wide the zone is."""
    xs, (x, y) = [x for x, _ in outline[0]], heart(outline)

    def in_the_way(at: Point) -> int:
        return sum(abs(a - at[0]) < 1.9 * grid and abs(b - at[1]) < 1.1 * grid for a, b in tokens)

    places = [(x, y)]
    if in_the_way((x, y)):
        floor = shapely.Polygon(outline[0], outline[1:])
        near = [(x + across * grid / 2, y + down * grid / 2) for across, down in _NEARBY]
        places += [at for at in near if shapely.contains_xy(floor, *at)]
    return min(places, key=in_the_way), max(xs) - min(xs)


def standing_in(places: Iterable[tuple[str | None, Point | None]]) -> dict[str, tuple[Point, ...]]:
    """Where the tokens of each zone are."""
    found: dict[str, list[Point]] = defaultdict(list)
    for zone, at in places:
        if zone and at:
            found[zone].append(at)
    return {zone: tuple(each) for zone, each in found.items()}


def _along(line: Line, count: int, chance: Random) -> list[tuple[complex, complex]]:
    """Places on a line, each with the way that the line runs there."""
    steps = [(complex(*a), complex(*b) - complex(*a)) for a, b in pairwise(line) if a != b]
    chosen = chance.choices(steps, [abs(step) for _, step in steps], k=count) if steps else []
    return [(start + step * chance.random(), step / abs(step)) for start, step in chosen]


def _through(points: Iterable[complex]) -> str:
    return "M" + "L".join(f"{point.real:.2f} {point.imag:.2f}" for point in points)


def _cracks(line: Line, grid: float, chance: Random) -> str:
    count = min(MOST_STONES, max(1, round(2 * length(line) / grid)))
    return "".join(
        _through(at + way * grid * complex(chance.uniform(-0.1, 0.1), n / 11) for n in range(-2, 3))
        for at, way in _along(line, count, chance)
    )


def _stones(spots: list[complex], grid: float, chance: Random, largest: float) -> list[str]:
    """Stones in three shades."""
    shapes = []
    for spot in spots:
        size = grid * (0.04 + largest * chance.random() ** 2.5) * 1j ** chance.uniform(0, 4)
        corners = chance.randint(4, 6)
        ring = (1j ** (4 * (n + chance.uniform(-0.3, 0.3)) / corners) for n in range(corners))
        shapes.append(_through(spot + size * point for point in ring) + "Z")
    return ["".join(shapes[shade::3]) for shade in range(3)]

"""A Foundry scene's canvas: its grid, its units, and the padding round its picture."""

import re
from math import ceil, sqrt
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from petard.formats import picture
from petard.formats.drawing import (
    Coordinate,
    Drawing,
    Json,
    Measure,
    ReadOptions,
    convert_or_refuse,
    size_in_feet,
    value_at,
)
from petard.geometry.area import FEET_PER_METER, Point
from petard.geometry.lattice import GridType, Lattice
from petard.geometry.lines import LARGEST_SQUARE, SMALLEST_SQUARE, SQUARE
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.words import fold, printable, quoted

GRID_TYPES: dict[int, GridType] = {2: "hex-rows", 3: "hex-rows", 4: "hex-columns", 5: "hex-columns"}
"""By Foundry's numbers. 1 is squares, and 0 is no grid, which is measured as squares are."""
_ODD = 2, 4
"""The hex grids that begin with half a hex."""
POINT_TO_POINT = 2 / sqrt(3)
"""A hex's longest width, for each unit between its sides."""
SAVED_FRAME = "petardFrame"
"""A key in the original of an older table: the left, top and square that it was read by."""

_FEET_PER_UNIT = {
    r"ft|feet|foot|'|pi(eds?|es|edi)?|pes|fuss|": 1,
    r"m|mts?|met(er|re|ro|ri)s?|schritte?": FEET_PER_METER,
    r"yds?|y(ar)?ds?|yardas?": 3,
    r"km|kilomet(er|re)s?": 1000 * FEET_PER_METER,
    r"mi|miles?": 5280,
    r"sq|squares?|spaces?|hex(es)?": SQUARE,
}


class _Grid(Struct):
    size: Measure = 100
    distance: Coordinate | None = None
    units: str | None = None
    type: int | None = None


class _Background(Struct, rename="camel"):
    offset_x: Coordinate | None = None
    offset_y: Coordinate | None = None


class Canvas(Struct, rename="camel"):
    """The keys of a scene that say where its pixels lie."""

    grid: Measure | _Grid
    width: Measure | None = None
    height: Measure | None = None
    padding: Annotated[float, Meta(ge=0, le=10)] | None = None
    grid_distance: Coordinate | None = None
    grid_units: str | None = None
    grid_type: int | None = None
    shift_x: Coordinate | None = None
    shift_y: Coordinate | None = None
    background: _Background | None = None
    flags: Any = None
    saved_frame: tuple[Coordinate, Coordinate, Measure] | None = field(
        default=None, name=SAVED_FRAME
    )

    @property
    def cells(self) -> _Grid:
        """Return the grid in the form of v10 and later. Older hexes are sized point to point."""
        if isinstance(self.grid, _Grid):
            return self.grid
        size = self.grid / POINT_TO_POINT if self.grid_type in GRID_TYPES else self.grid
        return _Grid(size, self.grid_distance, self.grid_units, self.grid_type)

    @property
    def type(self) -> GridType:
        """Return whether the grid is of squares, or of rows or columns of hexes."""
        return GRID_TYPES.get(self.cells.type or 0, "squares")

    @property
    def distance(self) -> float:
        """Return the side of a square in the scene's own units, which its lights also use."""
        return self.cells.distance or SQUARE

    @property
    def feet(self) -> float | None:
        """Return the side of a square in feet, or None if it is unknown or out of range."""
        distance, units = self.cells.distance or 0, fold(self.cells.units or "").removesuffix(".")
        for spellings, feet in _FEET_PER_UNIT.items():
            # A distance of 1 is Foundry's default, so 1 ft is not taken as the GM's choice.
            if re.fullmatch(spellings, units) and (distance > 1 or feet > 1):
                side = round(distance * feet, 3)
                return side if SMALLEST_SQUARE <= side <= LARGEST_SQUARE else None
        return None


class Frame(Struct):
    """Converts between canvas pixels and feet. The picture's corner is at `left` and `top`."""

    left: float
    top: float
    pixels: float
    grid: float
    foundry_type: int = 1

    def feet(self, x: float, y: float) -> Point:
        """Return a point of the canvas in feet."""
        scale = self.grid / self.pixels
        return (x - self.left) * scale, (y - self.top) * scale

    def canvas(self, point: Point) -> list[int]:
        """Return a point in feet as pixels of the canvas."""
        scale = self.pixels / self.grid
        return [round(point[0] * scale + self.left), round(point[1] * scale + self.top)]

    @property
    def lattice(self) -> Lattice:
        """Return the grid in feet. It starts at the canvas's corner, not the picture's."""
        type = GRID_TYPES.get(self.foundry_type, "squares")
        half = self.pixels / 2 if self.foundry_type in _ODD else 0
        corner = (0, half) if type == "hex-columns" else (half, 0)
        return Lattice(self.grid, type).anchored(self.feet(*corner))

    def token_box(self, width: float, height: float) -> Point:
        """Return the pixels across and down of a token that is so many cells wide and high."""

        def interlocked(cells: float) -> float:
            return POINT_TO_POINT * min(cells, 0.75 * cells + 0.25)

        match GRID_TYPES.get(self.foundry_type):
            case "hex-rows":
                height = interlocked(height)
            case "hex-columns":
                width = interlocked(width)
        return width * self.pixels, height * self.pixels


def read_frame(scene: Canvas, reading: ReadOptions) -> tuple[Frame, Point, list[str]]:
    """Return a scene's frame, its size in feet, and what had to be guessed."""
    grid, guessed = scene.cells, []
    feet = reading.scale or scene.feet
    if not feet:
        feet, said = SQUARE, f"{grid.distance or 0:g} {printable(grid.units or '')}".strip()
        says = f", though the scene says {quoted(said)}" if grid.distance else ""
        guessed.append(f"that a square is {feet:g} ft{says}")

    if scene.width and scene.height:
        width, height = scene.width, scene.height
    elif reading.picture:
        width, height = picture.size(reading.picture)
    else:
        raise Refused(
            "this Foundry scene takes its size from its picture. Give that with ",
            Key("picture"),
            ".",
        )
    if scene.saved_frame:
        left, top, pixels = scene.saved_frame
        return (
            Frame(left, top, pixels, feet),
            size_in_feet(width / pixels, height / pixels, feet),
            [],
        )
    background = scene.background or _Background()
    left, top = _padding(scene, width, height)
    left -= scene.shift_x or background.offset_x or 0
    top -= scene.shift_y or background.offset_y or 0
    size = size_in_feet(width / grid.size, height / grid.size, feet)
    return Frame(left, top, grid.size, feet, grid.type or 1), size, guessed


def frame_of(document: Json, drawing: Drawing) -> Frame:
    """Return the frame that a scene was read in. A repainted scene gets an explicit size."""
    scene = convert_or_refuse(document, Canvas, drawing.format)
    document.pop(SAVED_FRAME, None)
    if drawing.repainted and not (scene.width and scene.height):
        per_foot = scene.cells.size / drawing.grid
        scene.width, scene.height = (round(side * per_foot) for side in drawing.size)
        document.update(width=scene.width, height=scene.height)
    return read_frame(scene, ReadOptions(drawing.picture, scale=drawing.grid))[0]


def _padding(scene: Canvas, width: float, height: float) -> Point:
    """Return the pixels to the left of the picture and above it, before any shift."""
    share, size = 0.25 if scene.padding is None else scene.padding, scene.cells.size

    def steps(side: float, step: float) -> int:
        # This is Foundry's exact arithmetic. A plain division can round to one square more or less.
        return ceil((share * side) * (1 / step))

    if scene.type != "squares":
        if isinstance(scene.grid, _Grid) and not value_at(scene.flags, "core", "legacyHex"):
            rows, stride = scene.type == "hex-rows", 0.75 * (2 * size / sqrt(3))
            along, across = (width, height) if rows else (height, width)
            lines = steps(across, stride)
            padding = steps(along, size) * size + lines % 2 * size / 2, lines * stride
            return padding if rows else (padding[1], padding[0])
        size = max(1, round(size * POINT_TO_POINT))
    return steps(width, size) * size, steps(height, size) * size

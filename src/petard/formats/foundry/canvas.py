"""A Foundry scene's canvas: its grid, its units, and the padding round its picture."""

import re
from math import ceil
from typing import Annotated

from msgspec import Meta, Struct

from petard.formats import picture
from petard.formats.drawing import Coordinate, Measure, Reading, measured
from petard.geometry.area import FEET_PER_METER, Point
from petard.geometry.lines import SQUARE
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused
from petard.parsing.words import fold, printable, quoted

_FEET = re.compile(r"(ft|feet|foot|'|pi(eds?|es|edi)?|pes|fuss)?\.?")
_METERS = re.compile(r"(m|mts?|met(er|re|ro|ri)s?)\.?")


class _Grid(Struct):
    size: Measure = 100
    distance: Coordinate | None = None
    units: str | None = None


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
    shift_x: Coordinate | None = None
    shift_y: Coordinate | None = None
    background: _Background | None = None

    @property
    def distance(self) -> float:
        """The side of a square in the scene's own units, which its lights are measured in."""
        return _grid(self).distance or SQUARE


class Frame(Struct):
    """Between the canvas's pixels and feet."""

    left: float
    top: float
    pixels: float
    grid: float

    def feet(self, x: float, y: float) -> Point:
        scale = self.grid / self.pixels
        return (x - self.left) * scale, (y - self.top) * scale

    def canvas(self, point: Point) -> list[int]:
        scale = self.pixels / self.grid
        return [round(point[0] * scale + self.left), round(point[1] * scale + self.top)]


def _grid(scene: Canvas) -> _Grid:
    if isinstance(scene.grid, _Grid):
        return scene.grid
    return _Grid(scene.grid, scene.grid_distance, scene.grid_units)


def framed(scene: Canvas, reading: Reading) -> tuple[Frame, Point, list[str]]:
    grid, guessed = _grid(scene), []
    distance, units = grid.distance or 0, printable(grid.units or "").strip()
    if reading.scale:
        feet = reading.scale
    elif distance and _METERS.fullmatch(fold(units)):
        feet = round(distance * FEET_PER_METER, 3)
    elif distance > 1 and _FEET.fullmatch(fold(units)):
        feet = distance
    else:
        feet = SQUARE
        says = (
            f", though the scene says {quoted(f'{distance:g} {units}'.strip())}" if distance else ""
        )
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
    padding = 0.25 if scene.padding is None else scene.padding
    background = scene.background or _Background()
    left, top = (ceil(side * padding / grid.size) * grid.size for side in (width, height))
    left -= scene.shift_x or background.offset_x or 0
    top -= scene.shift_y or background.offset_y or 0
    size = measured(width / grid.size, height / grid.size, feet)
    return Frame(left, top, grid.size, feet), size, guessed

"""Reading a Foundry scene."""

import re
from collections.abc import Iterator
from math import ceil
from typing import Annotated, Any

from msgspec import Meta, Struct

from petard.formats import picture
from petard.formats.drawing import (
    Coordinate,
    Drawing,
    Json,
    Light,
    Measure,
    Reading,
    Token,
    check_segments,
    checked,
    dig,
    measured,
    skipped,
    sound,
)
from petard.formats.foundry.storeys import Storeys
from petard.geometry.area import FEET_PER_METER, Line, Point
from petard.geometry.lines import SQUARE, Stroke
from petard.parsing.messages import Key, Message
from petard.parsing.refusals import Refused
from petard.parsing.words import counted, fold, printable, quoted

DOOR, SECRET_DOOR = 1, 2
CLOSED, OPEN, LOCKED = 0, 1, 2
FRIENDLY = 1
_FEET = re.compile(r"(ft|feet|foot|'|pi(eds?|es|edi)?|pes|fuss)?\.?")
_METERS = re.compile(r"(m|mts?|met(er|re|ro|ri)s?)\.?")


class _Grid(Struct):
    size: Measure = 100
    distance: Coordinate | None = None
    units: str | None = None


class _Background(Struct, rename="camel"):
    offset_x: Coordinate | None = None
    offset_y: Coordinate | None = None


class Scene(Struct, rename="camel"):
    grid: Measure | _Grid
    name: str | None = None
    width: Measure | None = None
    height: Measure | None = None
    padding: Annotated[float, Meta(ge=0, le=10)] | None = None
    grid_distance: Coordinate | None = None
    grid_units: str | None = None
    shift_x: Coordinate | None = None
    shift_y: Coordinate | None = None
    background: _Background | None = None
    walls: list[Any] | None = None
    tokens: list[Any] | None = None
    lights: list[Any] | None = None


class _Wall(Struct):
    c: tuple[Coordinate, Coordinate, Coordinate, Coordinate]
    move: int | None = None
    sight: int | None = None
    sense: int | None = None
    door: int | None = None
    ds: int | None = None


class _Token(Struct, rename="camel"):
    x: Coordinate
    y: Coordinate
    name: str | None = None
    width: Measure = 1
    height: Measure = 1
    hidden: bool = False
    disposition: int | None = None
    actor_link: bool = False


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


def read(document: Json, reading: Reading) -> Drawing:
    scene = checked(document, Scene, "Foundry")
    check_segments(len(scene.walls or ()))
    frame, size, guessed = framed(scene, reading)
    storeys = Storeys(document, reading.height)

    strokes, sources, curtains, bad, open_air = [], [], [], [], 0
    for number, entry in enumerate(scene.walls or ()):
        wall = sound(entry, _Wall)
        if wall is None:
            bad.append(f"walls[{number}]")
        elif storeys.has_wall(entry):
            line = frame.feet(*wall.c[:2]), frame.feet(*wall.c[2:])
            clear = (wall.sense if wall.sight is None else wall.sight) == 0
            if wall.door or wall.move != 0:
                strokes.append(_stroke(wall, line, clear))
                sources.append(("walls", number))
            else:
                open_air += 1
                curtains += [] if clear else [line]

    bad += (f"tokens[{n}]" for n, each in enumerate(scene.tokens or ()) if not sound(each, _Token))
    left_out = [*skipped(bad), *storeys.left_out()]
    if open_air:
        left_out.append(f"{counted(open_air, 'line')} that can be walked through, such as curtains")
    if not reading.picture:
        left_out.append(
            Message("the picture, which Foundry keeps apart: give it with ", Key("picture"))
        )
    return Drawing(
        "Foundry",
        size,
        frame.grid,
        title=scene.name or "",
        strokes=tuple(strokes),
        sources=tuple(sources),
        curtains=tuple(curtains),
        lights=tuple(_lights(scene, frame)),
        tokens=tuple(_tokens(scene, frame, storeys)),
        height=storeys.height,
        guessed=tuple(guessed),
        left_out=tuple(left_out),
    )


def _grid(scene: Scene) -> _Grid:
    if isinstance(scene.grid, _Grid):
        return scene.grid
    return _Grid(scene.grid, scene.grid_distance, scene.grid_units)


def framed(scene: Scene, reading: Reading) -> tuple[Frame, Point, list[str]]:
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


def _stroke(wall: _Wall, line: Line, clear: bool) -> Stroke:
    if wall.door:
        return Stroke(line, "door", wall.ds == OPEN, wall.door == SECRET_DOOR, wall.ds == LOCKED)
    return Stroke(line, "window" if clear else "wall")


def _tokens(scene: Scene, frame: Frame, storeys: Storeys) -> Iterator[Token]:
    for number, entry in enumerate(scene.tokens or ()):
        token = sound(entry, _Token)
        if token and storeys.has_token(entry):
            x, y = (
                token.x + token.width * frame.pixels / 2,
                token.y + token.height * frame.pixels / 2,
            )
            size = max(token.width, token.height) * frame.grid
            # Player characters are linked to their sheets. A friendly extra must not light rooms.
            party = token.disposition == FRIENDLY and token.actor_link and not token.hidden
            at = frame.feet(x, y)
            yield Token(number, token.name or "token", at, size, token.hidden, party, _hp(entry))


def _hp(token: Json) -> int | None:
    """The hit points that a token carries itself, as the common d20 systems keep them."""
    for actor, system in ("delta", "system"), ("actorData", "system"), ("actorData", "data"):
        hp = dig(token, actor, system, "attributes", "hp", "value")
        if isinstance(hp, int) and 0 < hp < 10**6:
            return hp
    return None


def _lights(scene: Scene, frame: Frame) -> Iterator[Light]:
    per_unit = frame.grid / (_grid(scene).distance or SQUARE)
    for entry in scene.lights or ():
        settings = dig(entry, "config") or entry
        numbers = [
            dig(entry, "x"),
            dig(entry, "y"),
            dig(settings, "dim") or 0,
            dig(settings, "bright") or 0,
        ]
        light = sound(numbers, tuple[Coordinate, Coordinate, Coordinate, Coordinate])
        if light and max(light[2:]) > 0 and not entry.get("hidden"):
            color = re.fullmatch(
                "#([0-9a-fA-F]{6})", str(dig(settings, "color") or dig(entry, "tintColor"))
            )
            yield Light(
                frame.feet(*light[:2]), max(light[2:]) * per_unit, color[1] if color else "ffffff"
            )

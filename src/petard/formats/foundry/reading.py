"""Reading a Foundry scene."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from petard.formats.drawing import (
    Coordinate,
    Drawing,
    Json,
    Light,
    Measure,
    ReadOptions,
    Token,
    check_segments,
    convert_or_none,
    convert_or_refuse,
    skipped_note,
    value_at,
    without_frame,
)
from petard.formats.foundry.canvas import Canvas, Frame, read_frame
from petard.formats.foundry.storeys import Storeys
from petard.geometry.area import Line
from petard.geometry.line_kinds import with_windows
from petard.geometry.lines import Lighting, Side, Stroke
from petard.parsing.messages import Key, Message
from petard.parsing.words import counted

DOOR, SECRET_DOOR = 1, 2
CLOSED, OPEN, LOCKED = 0, 1, 2
SEEN_THROUGH = 0, 30, 40
"""Values of `sight`: from anywhere, from near and from afar."""
TERRAIN = 10, 2
"""Limited `sight`, and `sense` up to Foundry 0.8."""
BLOCKS_FROM: dict[int, Side] = {1: "right", 2: "left"}
"""By `dir`. Foundry ignores a wall for whoever is on the side that it names."""
DUSK = 0.25
"""The darkness level from which a scene counts as dark."""
FRIENDLY, SECRET = 1, -2
NAME_SHOWN = 30, 50
"""The values of `displayName` that show a token's name to everyone."""


class Scene(Canvas):
    """The keys of a Foundry scene that Petard reads."""

    name: str | None = None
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
    dir: int | None = None


class _Token(Struct, rename="camel"):
    x: Coordinate
    y: Coordinate
    name: str | None = None
    width: Measure = 1
    height: Measure = 1
    hidden: bool = False
    disposition: int | None = None
    display_name: int | None = None
    actor_link: bool = False


def read(document: Json, reading: ReadOptions) -> Drawing:
    """Return the drawing of one storey of a Foundry scene."""
    scene = convert_or_refuse(document, Scene, "Foundry")
    check_segments(len(scene.walls or ()))
    frame, size, guessed = read_frame(scene, reading)
    storeys = Storeys(document, reading.height)

    strokes, sources, curtains, bad, open_air = [], [], [], [], 0
    for number, entry in enumerate(scene.walls or ()):
        wall = convert_or_none(entry, _Wall)
        if wall is None:
            bad.append(f"walls[{number}]")
        elif storeys.has_wall(entry):
            line = frame.feet(*wall.c[:2]), frame.feet(*wall.c[2:])
            sight = wall.sense if wall.sight is None else wall.sight
            if wall.door or wall.move != 0:
                strokes.append(_stroke(wall, line, sight))
                sources.append(("walls", number))
            else:
                open_air += 1
                curtains += [] if sight in (*SEEN_THROUGH, *TERRAIN) else [line]

    bad += (
        f"tokens[{n}]"
        for n, each in enumerate(scene.tokens or ())
        if not convert_or_none(each, _Token)
    )
    left_out = [*skipped_note(bad), *storeys.left_out(reading.stack)]
    if open_air:
        left_out.append(f"{counted(open_air, 'line')} that can be walked through, such as curtains")
    if not reading.picture:
        left_out.append(
            Message("the picture, which Foundry keeps apart: give it with ", Key("picture"))
        )
    drawing = Drawing(
        "Foundry",
        size,
        frame.grid,
        title=scene.name or "",
        strokes=tuple(with_windows(strokes, frame.grid)),
        sources=tuple(sources),
        curtains=tuple(curtains),
        lights=tuple(_lights(scene, frame)),
        tokens=tuple(_tokens(scene, frame, storeys)),
        lighting=_lighting(document),
        height=storeys.height,
        elevation=storeys.elevation(frame.grid / scene.distance),
        others=storeys.others() if reading.stack else (),
        guessed=tuple(guessed),
        left_out=tuple(left_out),
        grid_type=frame.lattice.type,
        grid_offset=frame.lattice.offset,
    )
    return without_frame(drawing)


def _stroke(wall: _Wall, line: Line, sight: int | None) -> Stroke:
    clear = sight in SEEN_THROUGH
    if wall.door:
        secret = wall.door == SECRET_DOOR
        return Stroke(line, "door", wall.ds == OPEN, secret, wall.ds == LOCKED, low=clear)
    if clear or sight in TERRAIN:
        return Stroke(line, "object", low=clear)
    return Stroke(line, blocks_from=BLOCKS_FROM.get(wall.dir or 0))


def _lighting(document: Json) -> Lighting | None:
    """Return what a scene's light and weather suggest. Version 12 moved them to `environment`."""
    lit = convert_or_none(value_at(document, "environment", "globalLight", "enabled"), bool)
    lit = convert_or_none(document.get("globalLight"), bool) if lit is None else lit
    level = value_at(document, "environment", "darknessLevel") or document.get("darkness")
    darkness = convert_or_none(level, float) or 0
    if document.get("weather") not in (None, "", "fog") or (lit and darkness < DUSK):
        return "daylight"
    if darkness >= DUSK or (darkness and not lit):
        return "dark"
    return None if lit is None else "unlit"


def _tokens(scene: Scene, frame: Frame, storeys: Storeys) -> Iterator[Token]:
    for number, entry in enumerate(scene.tokens or ()):
        token = convert_or_none(entry, _Token)
        if token and storeys.has_token(entry):
            across, down = frame.token_box(token.width, token.height)
            x, y = token.x + across / 2, token.y + down / 2
            size = max(token.width, token.height) * frame.grid
            # Player characters are linked to their sheets. A friendly NPC must not reveal rooms.
            party = token.disposition == FRIENDLY and token.actor_link and not token.hidden
            named = party or (token.display_name in NAME_SHOWN and token.disposition != SECRET)
            name, at = token.name or "token", frame.feet(x, y)
            yield Token(number, name, at, size, token.hidden, party, _hp(entry), not named)


def _hp(token: Json) -> int | None:
    """Return the hit points that a token holds itself, where the common d20 systems keep them."""
    for actor, system in ("delta", "system"), ("actorData", "system"), ("actorData", "data"):
        hp = value_at(token, actor, system, "attributes", "hp", "value")
        if isinstance(hp, int) and 0 < hp < 10**6:
            return hp
    return None


def _lights(scene: Scene, frame: Frame) -> Iterator[Light]:
    per_unit = frame.grid / scene.distance
    for entry in scene.lights or ():
        settings = value_at(entry, "config") or entry
        numbers = [
            value_at(entry, "x"),
            value_at(entry, "y"),
            value_at(settings, "dim") or 0,
            value_at(settings, "bright") or 0,
        ]
        light = convert_or_none(numbers, tuple[Coordinate, Coordinate, Coordinate, Coordinate])
        if light and max(light[2:]) > 0 and not entry.get("hidden"):
            color = re.fullmatch(
                "#([0-9a-fA-F]{6})",
                str(value_at(settings, "color") or value_at(entry, "tintColor")),
            )
            yield Light(
                frame.feet(*light[:2]), max(light[2:]) * per_unit, color[1] if color else "ffffff"
            )

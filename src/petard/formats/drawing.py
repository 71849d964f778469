"""A battle map as it was read, whatever its format, and the checks that all readers share."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from petard.geometry.area import Line, Point
from petard.geometry.lattice import GridType, Lattice
from petard.geometry.lines import (
    LARGEST_SQUARE,
    LONGEST_SIDE,
    MOST_SEGMENTS,
    SMALLEST_SQUARE,
    Lighting,
    Stroke,
)
from petard.parsing.refusals import Refused
from petard.parsing.words import counted, sample

Format = Literal["Universal VTT", "Foundry", "Watabou", "picture"]
Json = dict[str, Any]
Coordinate = Annotated[float, Meta(ge=-1e7, le=1e7)]
Measure = Annotated[float, Meta(ge=1e-3, le=1e7)]
T = TypeVar("T")

_INVALID = msgspec.ValidationError, UnicodeError


class ReadOptions(Struct, frozen=True):
    """What the GM says about a map that its file does not say."""

    picture: bytes | None = None
    grid: float | None = None
    """Pixels to a square, for a plain picture."""
    scale: float | None = None
    """Feet to a square."""
    height: float | None = None
    """Which storey of a Foundry scene."""
    stack: bool = False
    """Whether the scene's other storeys will be read too."""


class Light(Struct, frozen=True):
    """A light source, with its reach in feet."""

    at: Point
    reach: float
    color: str
    """Six hex digits."""


class Token(Struct, frozen=True):
    """A Foundry token, which may become a creature."""

    number: int
    """Its index in the file's list of tokens."""
    name: str
    at: Point
    size: float
    hidden: bool
    party: bool
    hp: int | None
    concealed: bool = False
    """The players are not shown its name."""
    storey: int = 0


class EmbeddedScene(Struct, frozen=True, omit_defaults=True):
    """The scene that Petard stores under its own key in a map that it exports."""

    scene: str
    """The scene file's entries, as JSON."""
    grid: Annotated[float, Meta(ge=SMALLEST_SQUARE, le=LARGEST_SQUARE)] | None = None
    storey: int = 0
    """The storey that the file shows."""
    height: Coordinate | None = None
    """The height of that storey, in a Foundry scene that has several."""
    others: tuple[tuple[int, Coordinate], ...] = ()
    """The other storeys that such a scene shows, each with its height."""
    curtains: tuple[str, ...] = ()
    """Digests of the lines that are written as walls, though they stop only sight."""
    walls: str = ""
    """A digest of the file's walls. Reading clears it if they have changed."""
    plan: str = ""
    """A digest of the file's picture, if Petard drew all of it."""
    public: str = ""
    """The same as `scene` without the GM's secrets, if it has any, for a Foundry scene's flags."""


class Drawing(Struct, frozen=True):
    """A map as read, in feet from the picture's top left corner. Nothing is clipped yet."""

    format: Format
    size: Point
    grid: float
    title: str = ""
    strokes: tuple[Stroke, ...] = ()
    sources: tuple[tuple[str, int], ...] = ()
    """For each stroke, the list and the entry that it came from."""
    dividers: tuple[Line, ...] = ()
    """Archways and steps: where rooms meet with nothing between them."""
    curtains: tuple[Line, ...] = ()
    """Lines that stop sight but not movement."""
    frame: tuple[Line, ...] = ()
    """Lines round the picture that only keep tokens in."""
    solid: tuple[Point, ...] = ()
    """Points known to lie in rock."""
    entrances: tuple[Point, ...] = ()
    lights: tuple[Light, ...] = ()
    tokens: tuple[Token, ...] = ()
    lighting: Lighting | None = None
    height: float | None = None
    elevation: float | None = None
    """The storey's `height`, in feet."""
    others: tuple[tuple[int, float], ...] = ()
    """The number and the height of each other storey that is to be read."""
    picture: bytes | None = None
    embedded: EmbeddedScene | None = None
    original: bytes | None = None
    """The file, without its picture."""
    guessed: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    grid_type: GridType = "squares"
    grid_offset: Point = (0, 0)
    crop: tuple[int, int, int, int] | None = None
    """The pixels of the picture that cover the map, if not all of them."""
    repainted: bool = False
    """The picture is not the one that came with the file."""

    @property
    def lattice(self) -> Lattice:
        """Return the map's grid."""
        return Lattice(self.grid, self.grid_type, self.grid_offset)


def without_frame(drawing: Drawing) -> Drawing:
    """Return a drawing without the frame round its picture. The file keeps it, for exports."""
    from petard.geometry.line_kinds import frame_lines

    numbers = frame_lines(drawing.strokes, drawing.size, drawing.grid)
    if not numbers:
        return drawing
    kept = [number for number in range(len(drawing.strokes)) if number not in numbers]
    return msgspec.structs.replace(
        drawing,
        strokes=tuple(drawing.strokes[number] for number in kept),
        sources=tuple(drawing.sources[number] for number in kept),
        frame=tuple(drawing.strokes[number].line for number in sorted(numbers)),
        left_out=(*drawing.left_out, "the frame round the picture, which is no wall"),
    )


def convert_or_refuse(raw: object, shape: type[T], format: Format) -> T:
    """Return an essential part of a file as a typed value, or refuse the map as damaged."""
    try:
        return msgspec.convert(raw, shape, strict=False)
    except _INVALID as error:
        problem = str(error).replace("`", "").replace("$.", "")
        raise Refused(f"this {format} map is damaged ({problem}). Export it again.") from None


def convert_or_none(raw: object, shape: type[T]) -> T | None:
    """Return one entry of a file as a typed value, or None if it has the wrong shape."""
    try:
        return msgspec.convert(raw, shape, strict=False)
    except _INVALID:
        return None


def value_at(raw: Any, *keys: str) -> Any:
    """Return the value under a path of keys, or None if any of them is missing."""
    for key in keys:
        raw = raw.get(key) if isinstance(raw, dict) else None
    return raw


def objects_at(raw: Any, key: str) -> list[Json]:
    """Return the JSON objects in the list under a key, and ignore anything else that is there."""
    items = value_at(raw, key)
    return [each for each in items if isinstance(each, dict)] if isinstance(items, list) else []


def skipped_note(places: Sequence[str]) -> list[str]:
    """Return a list that holds a note of the unreadable entries, if there were any."""
    if not places:
        return []
    return [
        f"{counted(len(places), 'unreadable entry', 'unreadable entries')}: {sample(places, 8)}"
    ]


def check_segments(count: float) -> None:
    """Refuse a map that has too many segments."""
    if count > MOST_SEGMENTS:
        raise Refused(f"it has {count:,.0f} segments, and the limit is {MOST_SEGMENTS:,}. Crop it.")


def size_in_feet(columns: float, rows: float, grid: float) -> Point:
    """Return a map's size in feet, or refuse one that is too small or too large."""
    if not SMALLEST_SQUARE <= grid <= LARGEST_SQUARE:
        raise Refused(
            f"a square must be {SMALLEST_SQUARE} to {LARGEST_SQUARE:,} ft, not {grid:g}. "
            "Give the scale in feet to a square."
        )
    if min(columns, rows) < 1:
        raise Refused(f"it is only {columns:.2g} by {rows:.2g} squares. Is the grid size right?")
    if max(columns, rows) * grid > LONGEST_SIDE:
        raise Refused(f"it is over {LONGEST_SIDE:,} ft across. Are the grid and the scale right?")
    return round(columns * grid, 3), round(rows * grid, 3)

"""A map as it now stands, ready to be drawn or written, and how it differs from the file read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from msgspec import Struct
from msgspec.structs import replace

from petard.formats.drawing import Drawing
from petard.geometry.area import Line, Outline, Point
from petard.geometry.arrays import linestrings
from petard.geometry.lines import GAP, WELD, Ground, Stroke, cut, length
from petard.geometry.outlines import merged, without
from petard.geometry.sections import sections
from petard.geometry.tidying import tidied
from petard.rules.ruin import Stage
from petard.scene.kinds.sheet import Look

NARROWEST_BREACH = 3.0
# Over half, so that a token in either square of a 10 ft section can walk straight through.
_BREACH: dict[Stage, float] = {"breached": 0.6, "compromised": 0.8, "razed": 1}


class Piece(Struct, frozen=True):
    """A section or support in play."""

    stroke: Stroke
    stage: Stage = "undamaged"
    look: Look = "brick"
    in_the_dark: bool = False

    def parts(self) -> tuple[Line | None, tuple[Line, ...]]:
        """The part that is gone, and those that still stand."""
        line = self.stroke.line
        if self.stage == "razed":
            return line, ()
        if self.stage not in _BREACH or self.stroke.kind == "support":
            return None, (line,)
        whole = length(line)
        stub = (whole - max(whole * _BREACH[self.stage], NARROWEST_BREACH)) / 2
        if stub < 0.1:
            return line, ()
        before, gap, after = cut(line, [stub, whole - stub])
        return gap, (before, after)

    def for_a_tabletop(self) -> tuple[Line | None, tuple[Stroke, ...]]:
        """The same, except that a breached door is still a door, and hangs open."""
        gap, standing = self.parts()
        stroke = self.stroke
        if gap and stroke.kind == "door" and not stroke.secret and self.stage != "razed":
            return None, (replace(stroke, open=True),)
        return gap, tuple(replace(stroke, line=line) for line in standing)


class Room(Struct, frozen=True):
    outline: Outline
    ground: Ground = "indoor"
    timber: bool = False
    failed: bool = False
    revealed: bool = True


class Figure(Struct, frozen=True):
    at: Point
    size: float
    party: bool = False
    hidden: bool = False
    in_the_dark: bool = False
    token: int | None = None
    """Its place among the tokens of the file that it came from."""


class Board(Struct, frozen=True):
    title: str
    size: Point
    grid: float
    pieces: dict[str, Piece] = {}
    rooms: dict[str, Room] = {}
    figures: dict[str, Figure] = {}

    def for_the_players(self) -> "Board":
        """Only what they can see: a wall in the dark would show where it meets theirs."""
        pieces = {name: each for name, each in self.pieces.items() if not each.in_the_dark}
        figures = {
            name: each
            for name, each in self.figures.items()
            if not each.hidden and (each.party or not each.in_the_dark)
        }
        rooms = {
            name: each if each.revealed else Room(each.outline, "solid", revealed=False)
            for name, each in self.rooms.items()
        }
        return replace(self, pieces=pieces, rooms=rooms, figures=figures)

    @property
    def damaged(self) -> bool:
        return any(piece.stage != "undamaged" for piece in self.pieces.values()) or any(
            room.failed for room in self.rooms.values()
        )


class Revision(NamedTuple):
    """What to change in a file so that it shows a board."""

    replaced: dict[int, list[Stroke]]
    """What is left of the strokes that were touched, by their number."""
    added: list[Stroke]


def revision(drawing: Drawing, board: Board) -> Revision:
    before = _sections(drawing)
    now = {(piece.stroke.line, piece.stroke.kind): piece for piece in board.pieces.values()}
    gone = [section for key, section in before.items() if key not in now]
    added: list[Stroke] = []
    doors: list[Stroke] = []
    for key, piece in now.items():
        gap, standing = piece.for_a_tabletop()
        if key not in before:
            added += standing
        elif gap:
            gone.append(replace(piece.stroke, line=gap))
        elif piece.stroke.kind == "door" and _state(standing[0]) != _state(before[key]):
            doors.append(standing[0])

    replaced: dict[int, list[Stroke]] = {}
    slack = 1.2 * WELD * drawing.grid
    tidy = tidied(drawing.strokes, drawing.grid)  # The sections lie along these.
    for number, near in _beside(tidy, doors, slack):
        stroke = drawing.strokes[number]
        for door in near:
            if stroke.kind == door.kind and _mostly_along(tidy[number].line, door.line, slack):
                replaced[number] = [replace(stroke, open=door.open, secret=door.secret)]
    for number, near in _beside(tidy, gone, GAP * drawing.grid):
        [stroke], line = replaced.get(number, [drawing.strokes[number]]), tidy[number].line
        # A wall just off the map was moved onto its edge, so its sections lie farther from it.
        off = any(
            not 0 <= at <= side
            for point in stroke.line
            for at, side in zip(point, drawing.size, strict=True)
        )
        left = _what_is_left(line, near, GAP * drawing.grid if off else slack)
        if left != [line]:
            as_drawn = {line[0]: stroke.line[0], line[-1]: stroke.line[-1]}
            replaced[number] = [
                replace(stroke, line=tuple(as_drawn.get(point, point) for point in part))
                for part in left
            ]
    return Revision(replaced, added)


def _state(door: Stroke) -> str:
    return "open" if door.open else "secret" if door.secret else "closed"


def afresh(drawing: Drawing | None, board: Board, secret_doors: bool = True) -> list[Stroke]:
    """All that stands, for a file of another format than the one read."""
    locked = {key for key, section in _sections(drawing).items() if section.locked}
    walls: list[Line] = []
    others: list[Stroke] = []
    for piece in board.pieces.values():
        for stroke in piece.for_a_tabletop()[1]:
            if stroke.kind == "wall" or (stroke.secret and not stroke.open and not secret_doors):
                walls.append(stroke.line)
            else:
                others.append(replace(stroke, locked=(stroke.line, stroke.kind) in locked))
    return [*map(Stroke, merged(walls)), *others]


def _sections(drawing: Drawing | None) -> dict[tuple[Line, str], Stroke]:
    found = sections(drawing.strokes, drawing.size, drawing.grid).found if drawing else []
    return {(section.line, section.kind): section for section in found}


def _beside(
    strokes: Sequence[Stroke], others: Sequence[Stroke], slack: float
) -> Iterator[tuple[int, list[Stroke]]]:
    """The number of each stroke that some of the others come near, and those others."""
    if not strokes or not others:
        return
    shapes = linestrings([other.line for other in others])
    support = np.array([other.kind == "support" for other in others])
    shapes[support] = shapely.convex_hull(shapes[support])
    tree = shapely.STRtree(linestrings([stroke.line for stroke in strokes]))
    near = defaultdict(list)
    for other, number in tree.query(shapes, "dwithin", slack).T.tolist():
        near[number].append(others[other])
    yield from near.items()


def _mostly_along(line: Line, other: Line, slack: float) -> bool:
    return sum(map(length, without(line, [other], slack))) < length(line) / 2


def _what_is_left(line: Line, gone: Sequence[Stroke], slack: float) -> list[Line]:
    for support in (each for each in gone if each.kind == "support"):
        footprint = shapely.MultiPoint(support.line).convex_hull.buffer(2 * slack)
        if footprint.covers(shapely.LineString(line)):
            return []
    return without(line, [each.line for each in gone if each.kind != "support"], slack)

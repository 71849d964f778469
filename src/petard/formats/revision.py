"""How a board differs from the file that it was read from."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from math import isfinite
from typing import NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from petard.formats.drawing import Drawing, Json
from petard.geometry.area import Line, Point
from petard.geometry.arrays import linestrings
from petard.geometry.lines import GAP, WELD, Stroke, length, middle
from petard.geometry.loose_ends import snap_loose_ends
from petard.geometry.outlines import merged, without
from petard.geometry.sections import sections
from petard.render.board import Board


class Revision(NamedTuple):
    """What to change in a file so that it shows a board."""

    replaced: dict[int, list[Stroke]]
    """What is left of each stroke that changed, by its index."""
    added: list[Stroke]


def original_document(original: bytes) -> Json:
    """Return a file's document, with null for NaN and infinity, which JSON does not allow."""

    def finite(text: str) -> float | None:
        return number if isfinite(number := float(text)) else None

    document: Json = json.loads(original, parse_float=finite, parse_constant=finite)
    return document


def revision(drawing: Drawing, board: Board) -> Revision:
    """Return the changes that make the file of a drawing show the board."""
    before = _sections(drawing)
    now = {_key(piece.stroke): piece for piece in board.pieces.values()}
    gone = [section for key, section in before.items() if key not in now]
    new = [piece.stroke for key, piece in now.items() if key not in before]
    gone, same = _match_reclassified(drawing, gone, new)
    before |= {_key(stroke): stroke for stroke in same}
    added: list[Stroke] = []
    doors: list[Stroke] = []
    for key, piece in now.items():
        gap, standing = piece.vtt_parts()
        if key not in before:
            added += standing
        elif gap:
            gone.append(replace(before[key], line=gap))
        elif piece.stroke.kind == "door" and _door_state(standing[0]) != _door_state(before[key]):
            doors.append(standing[0])

    replaced: dict[int, list[Stroke]] = {}
    slack = 1.2 * WELD * drawing.grid
    # A file with breaches in it is cut into other sections than those that were breached.
    gone, added = _subtract(gone, added, slack), _subtract(added, gone, slack)
    snapped = snap_loose_ends(drawing.strokes, drawing.grid)  # The sections lie along these.
    for number, near in _nearby(snapped, doors, slack):
        stroke = drawing.strokes[number]
        for door in near:
            if stroke.kind == door.kind and _mostly_along(snapped[number].line, door.line, slack):
                replaced[number] = [replace(stroke, open=door.open, secret=door.secret)]
    for number, near in _nearby(snapped, gone, GAP * drawing.grid):
        [stroke], line = replaced.get(number, [drawing.strokes[number]]), snapped[number].line
        # A wall just off the map was moved onto its edge, so its sections lie farther from it.
        off = any(
            not 0 <= at <= side
            for point in stroke.line
            for at, side in zip(point, drawing.size, strict=True)
        )
        if stroke.parts_zones:  # A tree that is felled takes no wall with it.
            near = [each for each in near if each.kind != "object"]
        left = _remaining_parts(line, near, GAP * drawing.grid if off else slack)
        if left != [line]:
            as_drawn = {line[0]: stroke.line[0], line[-1]: stroke.line[-1]}
            replaced[number] = [
                replace(stroke, line=tuple(as_drawn.get(point, point) for point in part))
                for part in left
            ]
    return Revision(replaced, added)


def with_new_pieces_marked(drawing: Drawing, board: Board) -> Board:
    """Return the board, with each piece that its file lacks marked as not in the picture.

    A secret door that is cut into an old wall lies along that wall, and so stays out of sight.
    """
    spots: dict[bool, dict[str, Point]] = defaultdict(dict)
    for name, piece in board.pieces.items():
        stroke, standing = piece.stroke, piece.parts()[1]
        line = standing[0] if standing else stroke.line
        spots[is_opening(stroke) and not stroke.secret][name] = (
            line[0] if piece.solid else middle(line)
        )
    new: list[str] = []
    for opening, named in spots.items():
        lines = [each.line for each in drawing.strokes if not opening or is_opening(each)]
        tree, points = shapely.STRtree(linestrings(lines)), shapely.points(list(named.values()))
        old = np.zeros(len(named), np.bool_)
        old[tree.query(points, "dwithin", 1.05 * GAP * drawing.grid)[0]] = True
        new += compress(named, ~old)
    if any(board.pieces[name].solid for name in new):  # A ring may stand off its file's lines.
        rings = {line for line, _ in _sections(drawing)}
        new = [name for name in new if board.pieces[name].stroke.line not in rings]
    marked = {name: replace(board.pieces[name], painted=False) for name in new}
    return replace(board, pieces=board.pieces | marked)


def is_opening(stroke: Stroke) -> bool:
    """Return whether a stroke is a door or a window."""
    return stroke.kind in ("door", "window")


def _key(stroke: Stroke) -> tuple[Line, str]:
    """Return what identifies a section. Supports and objects match, as no file tells them apart."""
    return stroke.line, stroke.kind if stroke.parts_zones else "support"


def _match_reclassified(
    drawing: Drawing, gone: list[Stroke], new: list[Stroke]
) -> tuple[list[Stroke], list[Stroke]]:
    """Return the sections that really are gone, and the new ones that the file holds already.

    A table may have walls where the file has objects or a frame: the GM may have said so, and
    release 0.1.0 read all of those as walls. The file's own lines are kept for them.
    """
    built = [each for each in new if each.kind in ("wall", "window", "support")]
    # An object is not gone if it is only cut into other pieces, as after a change of scale.
    objects = _subtract([each for each in gone if each.kind == "object"], new, GAP * drawing.grid)
    if not (built and (objects or drawing.frame)):
        return gone, []
    lines = [*(each.line for each in objects), *drawing.frame]
    shapes = shapely.convex_hull(linestrings(lines))
    shapes[len(objects) :] = linestrings(drawing.frame)
    middles = np.asarray(shapely.points([middle(each.line) for each in built]))
    own, other = shapely.STRtree(shapes).query(middles, "dwithin", GAP * drawing.grid).tolist()
    standing = {lines[number] for number in other}
    return [each for each in gone if each.line not in standing], [built[n] for n in set(own)]


def _subtract(strokes: list[Stroke], others: list[Stroke], slack: float) -> list[Stroke]:
    """Return the strokes without the stretches along which an equivalent stroke runs."""
    left = [[each] for each in strokes]
    for number, near in _nearby(strokes, others, slack):
        stroke = strokes[number]
        same = [each.line for each in near if _traits(each) == _traits(stroke)]
        parts = without(stroke.line, same, slack) if same else [stroke.line]
        if stroke.kind == "wall" or not parts:
            left[number] = [replace(stroke, line=part) for part in parts]
    return [part for parts in left for part in parts]


def _traits(stroke: Stroke) -> object:
    return stroke.kind, _door_state(stroke), stroke.low, stroke.blocks_from


def _door_state(door: Stroke) -> str:
    return "open" if door.open else "secret" if door.secret else "closed"


def standing_strokes(
    drawing: Drawing | None, board: Board, secret_doors: bool = True
) -> list[Stroke]:
    """Return the strokes of everything that stands, for writing a new file."""
    locked = {key for key, section in _sections(drawing).items() if section.locked}
    walls: list[Line] = []
    others: list[Stroke] = []
    for piece in board.pieces.values():
        for stroke in piece.vtt_parts()[1]:
            plain = stroke.kind == "wall" and not stroke.blocks_from
            if plain or (stroke.secret and not stroke.open and not secret_doors):
                walls.append(stroke.line)
            else:
                others.append(replace(stroke, locked=_key(stroke) in locked))
    return [*map(Stroke, merged(walls)), *others]


def _sections(drawing: Drawing | None) -> dict[tuple[Line, str], Stroke]:
    found = sections(drawing.strokes, drawing.size, drawing.grid).found if drawing else []
    return {_key(section): section for section in found}


def _nearby(
    strokes: Sequence[Stroke], others: Sequence[Stroke], slack: float
) -> Iterator[tuple[int, list[Stroke]]]:
    """Yield the index of each stroke that any of the others come near, and those others."""
    if not strokes or not others:
        return
    shapes = linestrings([other.line for other in others])
    support = np.array([other.filled for other in others])
    shapes[support] = shapely.convex_hull(shapes[support])
    tree = shapely.STRtree(linestrings([stroke.line for stroke in strokes]))
    near = defaultdict(list)
    for other, number in tree.query(shapes, "dwithin", slack).T.tolist():
        near[number].append(others[other])
    yield from near.items()


def _mostly_along(line: Line, other: Line, slack: float) -> bool:
    return sum(map(length, without(line, [other], slack))) < length(line) / 2


def _remaining_parts(line: Line, gone: Sequence[Stroke], slack: float) -> list[Line]:
    for support in (each for each in gone if each.filled):
        footprint = shapely.MultiPoint(support.line).convex_hull.buffer(2 * slack)
        if footprint.covers(shapely.LineString(line)):
            return []
    return without(line, [each.line for each in gone if not each.filled], slack)

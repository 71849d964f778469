"""Making a file's embedded scene agree with walls that were edited in another program."""

from collections.abc import Iterable, Sequence

import shapely
from msgspec.structs import replace

from petard.formats.drawing import Drawing
from petard.formats.revision import is_opening
from petard.geometry.area import Line
from petard.geometry.arrays import linestrings
from petard.geometry.lines import GAP, Stroke, length
from petard.geometry.outlines import without
from petard.parsing.words import counted, sample
from petard.render.board import Piece
from petard.render.from_scene import board_of
from petard.scene.actions.editing import replace_name
from petard.scene.mapping.changed_regions import strokes
from petard.scene.mapping.naming import Namer
from petard.scene.mapping.zoning import rezone
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.storeys import on_storey


class _Lines:
    """An index of lines, for asking how much of another line they run along."""

    def __init__(self, lines: Iterable[Line], grid: float) -> None:
        self._lines, self._slack = list(lines), 1.05 * GAP * grid
        self._tree = shapely.STRtree(linestrings(self._lines))

    def uncovered(self, line: Line) -> list[Line]:
        """Return the stretches of a line along which none of these lines runs."""
        near = self._tree.query(shapely.LineString(line), "dwithin", self._slack)
        left = without(line, [self._lines[n] for n in near], self._slack) if len(near) else [line]
        return [part for part in left if length(part) > self._slack]

    def cover(self, line: Line) -> bool:
        """Return whether these lines run along most of a line."""
        return sum(map(length, self.uncovered(line))) < length(line) / 2

    def reach(self, line: Line) -> bool:
        """Return whether these lines touch every corner of a line."""
        reached = self._tree.query(shapely.points(line), "dwithin", self._slack)[0]
        return len(set(reached)) == len(line)

    def enclose(self, line: Line) -> bool:
        """Return whether one of these lines is a ring that holds all of a line."""
        shape = shapely.LineString(line)
        hulls = shapely.convex_hull(self._tree.geometries[self._tree.query(shape)])
        return bool(shapely.covers(shapely.buffer(hulls, self._slack), shape).any())


def apply_wall_edits(play: Play, guessed: Scene, drawing: Drawing, storey: int) -> list[str]:
    """Make a storey's sections match those `guessed` from a file. Return the changes in words."""
    before = play.snapshot()
    found = strokes(guessed, guessed.lines)
    pieces = board_of(on_storey(before, storey)).without_hidden_objects().pieces
    if drawing.format == "Universal VTT":  # Low objects are not written there.
        pieces = {name: each for name, each in pieces.items() if not each.stroke.low}
    left = _remaining_parts(pieces, [*found.values(), *drawing.strokes], drawing)

    new_name = Namer(before, storey=storey)
    for name, lines in left.items():
        for number, line in enumerate(lines):
            part = new_name.section("wall") if number else name
            play.edit("structures")[part], play.edit("lines")[part] = before.structures[name], line
        if not lines:
            replace_name(play, "structure", name, None)

    kept = board_of(on_storey(play.scene, storey)).pieces.values()
    standing = _standing_lines(kept, drawing.grid)
    # A pillar that is drawn as a cross is read as walls once a wall touches it.
    pillars = _standing_lines(
        (each for each in kept if each.stroke.kind == "support"), drawing.grid
    )
    added = []
    for name, stroke in found.items():
        uncovered = [line for line in standing.uncovered(stroke.line) if not pillars.enclose(line)]
        if stroke.kind != "wall":
            uncovered = [] if not uncovered or standing.cover(stroke.line) else [stroke.line]
        for line in uncovered:
            added.append(part := new_name.section(stroke.kind))
            play.edit("structures")[part] = replace(
                guessed.structures[name], zones=(), storey=storey
            )
            play.edit("lines")[part] = line
    if left or added:
        rezone(play, before)
    changed_doors = _apply_door_states(play, pieces, drawing) if drawing.format == "Foundry" else []

    changes = {
        "new": added,
        "gone or mended": [name for name, lines in left.items() if not lines],
        "shorter": [name for name, lines in left.items() if lines],
        "opened, closed, hidden or found": changed_doors,
    }
    return [
        f"{counted(len(names), 'section')} {how} ({sample(names, 4)})"
        for how, names in changes.items()
        if names
    ]


def _standing_lines(pieces: Iterable[Piece], grid: float) -> _Lines:
    return _Lines((stroke.line for each in pieces for stroke in each.vtt_parts()[1]), grid)


def _remaining_parts(
    pieces: dict[str, Piece], drawn: Sequence[Stroke], drawing: Drawing
) -> dict[str, list[Line]]:
    """Return the lines that remain in the file of each piece that was shortened or removed."""
    grid = drawing.grid
    anything = _Lines([*drawing.frame, *(each.line for each in drawn)], grid)
    doors = _Lines((each.line for each in drawn if is_opening(each)), grid)
    walls = _Lines([*drawing.frame, *(each.line for each in drawn if not is_opening(each))], grid)
    own = _standing_lines(pieces.values(), grid)
    left: dict[str, list[Line]] = {}
    for name, piece in pieces.items():
        stroke, (gap, standing) = piece.stroke, piece.vtt_parts()
        # A window may be read as a rail, and a secret door may have been written as wall.
        either = stroke.secret or stroke.kind == "window"
        same_kind = anything if either else doors if stroke.kind == "door" else walls
        if gap and anything.cover(gap) and not own.cover(gap):
            left[name] = []
        elif uncovered := [part for each in standing for part in same_kind.uncovered(each.line)]:
            if stroke.kind == "wall" and not gap:
                left[name] = without(stroke.line, uncovered, GAP * grid / 4)
            elif stroke.kind == "support" and anything.reach(stroke.line):
                continue
            elif not all(same_kind.cover(each.line) for each in standing):
                left[name] = []
    return left


def _apply_door_states(play: Play, pieces: dict[str, Piece], drawing: Drawing) -> list[str]:
    """Open, close, hide and reveal doors as the file does. Return the names that changed."""
    doors = [each for each in drawing.strokes if each.kind == "door"]
    are_open = _Lines((each.line for each in doors if each.open), drawing.grid)
    are_secret = _Lines((each.line for each in doors if each.secret), drawing.grid)
    changed = []
    for name, piece in pieces.items():
        was = piece.stroke
        if was.kind == "door" and name in play.scene.structures and not piece.parts()[0]:
            open = are_open.cover(was.line)
            secret = are_secret.cover(was.line) and not open
            if (open, secret) != (was.open, was.secret and not was.open):
                play.change("structures", name, open=open, secret=secret)
                changed.append(name)
    return changed

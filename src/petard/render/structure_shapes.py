"""The shapes of floors, and of what stands of walls, doors, windows, supports and objects."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from petard.geometry.area import Line, Point
from petard.geometry.lines import cut, length, middle
from petard.render.board import Piece, Room
from petard.render.palette import (
    EARTH,
    INK,
    LAMPLIGHT,
    LOOKS,
    SECRET,
    SKY,
    WHITE,
    Color,
    Surface,
    mixed,
    shaded,
)
from petard.render.shapes import Haze, Lines, Path, Polygons, Region, Shape, Style, path, rectangle
from petard.scene.kinds.sheet import Look

WALL = 0.29
"""How thick a wall is drawn, in squares."""
_EDGE = 0.04
_BLOCKS: dict[Look, float] = {"stone": 1 / 2, "brick": 1 / 3}
"""The length of one block of masonry, in squares."""


def floor(room: Room, size: Point) -> Region:
    """Return a room's floor. `size` is the map's, and tells a courtyard from open country."""
    surface: Surface = "planks" if room.timber else "flagstones"
    if room.open_air:
        return Region(room.outline, SKY)
    if room.ground == "solid":
        surface = "rock"
    elif room.ground == "outdoor" and not room.deck:
        walled_in = all(0 < x < size[0] and 0 < y < size[1] for x, y in room.outline[0])
        surface = "water" if room.water else "cobbles" if walled_in else "turf"
    return Region(room.outline, surface)


def deck(room: Room, size: Point, style: Style) -> Iterator[Shape]:
    """Yield a bridge or deck: its shadow, its floor, and a rail on posts."""
    rings, grid = list(map(path, room.outline)), style.grid
    color = LOOKS["wood" if room.timber else "stone"]
    yield from shadows(room.outline, style)
    yield floor(room, size)
    yield Lines(rings, INK, 0.13 * grid, "round")
    yield Lines(rings, shaded(color, 1.2), 0.07 * grid, "round")
    for paint, side in (INK, 0.26 * grid), (shaded(color, 1.2), 0.18 * grid):
        yield Lines(rings, paint, side, dashes=(0.18 * grid, 0.82 * grid))


def wall_lines(piece: Piece, grid: float) -> Sequence[Line]:
    """Return a piece's lines of plain wall. Walls are drawn together, so that they join up."""
    if piece.stroke.kind != "wall":
        return ()
    gap, standing = piece.parts()
    if not (gap and standing):
        return standing
    # A wall's rounded end reaches past its line, and must not narrow the breach.
    before, after = standing
    kept = max(length(before) - WALL * grid / 2, length(before) / 4)
    return next(cut(before, [kept])), next(cut(after[::-1], [kept]))


def shadows(lines: Sequence[Line], style: Style) -> Iterator[Shape]:
    """Yield the shadows that some pieces cast on the floor."""
    shift = style.grid * (0.05 + 0.07j)
    paths = [[point + shift for point in path(line)] for line in lines]
    yield Haze(paths, (*INK, 150), 0.5 * style.grid)


def wall_edges(lines: Sequence[Line], style: Style) -> Iterator[Shape]:
    """Yield the dark edges of walls. Every wall's edge must lie under every wall's face."""
    paths, width = list(map(path, lines)), edge_width(style)
    yield Lines(paths, INK, width, "round")
    if style.fine and not style.traced:
        yield Polygons(_square_corners(paths, width), INK)


def edge_width(style: Style) -> float:
    """Return the width of a wall with its edges, in feet."""
    return (0.16 if style.traced else WALL) * style.grid


def face_width(style: Style) -> float:
    """Return the width of a wall between its edges, in feet."""
    return edge_width(style) - 2 * _EDGE * style.grid


def wall_faces(lines: Sequence[Line], look: Look, style: Style) -> Iterator[Shape]:
    """Yield the tops of walls of one look, with the joints between their blocks."""
    paths, color, grid = list(map(path, lines)), LOOKS[look], style.grid
    width = face_width(style)
    if style.traced:
        yield Lines(paths, _pale(color), width, "round")
        return
    yield Lines(paths, color, width, "round")
    if style.fine:
        yield Polygons(_square_corners(paths, width), color)
    if look not in _BLOCKS:
        yield Lines(paths, shaded(color, 0.78), 0.02 * grid)  # The seam between two planks.
        return
    block, joint = _BLOCKS[look] * grid, 0.025 * grid
    for every, light in ((3, 0.91), (4, 1.08), (7, 0.96)) if style.fine else ():
        yield Lines(paths, shaded(color, light), width, dashes=(block, (every - 1) * block))
    yield Lines(paths, shaded(color, 0.64), width, dashes=(joint, block - joint))


def fitting(piece: Piece, style: Style) -> Iterator[Shape]:
    """Yield the shapes of a piece's standing parts, apart from its `wall_lines`."""
    gap, standing = piece.parts()
    if style.traced and gap:  # The picture beneath still shows it whole.
        yield Lines([path(gap)], EARTH, 0.5 * style.grid)
        if piece.solid:
            yield Polygons([path(gap)], EARTH)
    if not standing:
        return
    if piece.solid:
        yield from _block(piece, style)
    elif piece.stroke.kind == "object":
        yield from _rail(piece, list(map(path, standing)), style)
    elif piece.stroke.kind != "wall":
        yield from _opening(piece, list(map(path, standing)), style)
    elif style.traced and piece.stage != "undamaged":
        yield Lines(list(map(path, standing)), INK, WALL * style.grid)
        yield Lines(list(map(path, standing)), LOOKS[piece.look], (WALL - 2 * _EDGE) * style.grid)
    if piece.stroke.kind == "wall" and piece.stroke.blocks_from:
        yield from _hachures(piece, list(map(path, standing)), style)


def _hachures(piece: Piece, paths: Sequence[Path], style: Style) -> Iterator[Shape]:
    """Yield ticks on the side from which a one-way wall blocks, as maps mark a cliff."""
    turn, ticks = -1j if piece.stroke.blocks_from == "left" else 1j, []
    for a, b in (ends for each in paths for ends in pairwise(each) if ends[0] != ends[1]):
        count, aside = round(2 * abs(b - a) / style.grid), turn * (b - a) / abs(b - a) * style.grid
        spots = (a + (b - a) * (number + 0.5) / count for number in range(count))
        ticks += [[spot + 0.14 * aside, spot + 0.36 * aside] for spot in spots]
    yield Lines(ticks, INK, 0.1 * style.grid, "round")
    yield Lines(ticks, _pale(LOOKS[piece.look]), 0.04 * style.grid, "round")


def _pale(color: Color) -> Color:
    """Return a pale color for tracing. With its dark edges, it shows on any picture."""
    return mixed(color, WHITE, 0.7)


def _square_corners(paths: Sequence[Path], width: float) -> list[Path]:
    """Return squares to cover the rounded ends and corners of walls that follow the grid."""
    slanting = {
        point
        for each in paths
        for a, b in pairwise(each)
        if a.real != b.real and a.imag != b.imag
        for point in (a, b)
    }
    corners = dict.fromkeys(point for each in paths for point in each if point not in slanting)
    return [rectangle(corner, width / 2, 0.5j * width) for corner in corners]


def _opening(piece: Piece, leaves: list[list[complex]], style: Style) -> Iterator[Shape]:
    """Yield a door or a window."""
    stroke, grid, door = piece.stroke, style.grid, piece.stroke.kind == "door"
    color = mixed(LOOKS[piece.look], LAMPLIGHT, 0.25 if door else 0)
    width = (0.09 if style.traced else 0.21 if stroke.secret else 0.15 if door else 0.12) * grid
    line = path(stroke.line)
    hinge, span = line[0], line[-1] - line[0] or grid
    if stroke.open:
        yield Lines([line], (*WHITE, 110), 0.04 * grid, dashes=(0.1 * grid, 0.1 * grid))
        if not door and abs(span) < grid / 2:  # An arrow slit has nothing to swing.
            return
        leaves = [[hinge, hinge + span * 1j**-0.7 * min(1, grid / abs(span))]]
    yield Lines(leaves, INK, width + 2 * _EDGE * grid, "square")
    if stroke.secret:
        yield Lines(leaves, SECRET, width, dashes=(0.16 * grid, 0.08 * grid))
        return
    yield Lines(leaves, color, width)
    if style.fine:
        bands: list[Path] = []
        for a, *_, b in (leaf for leaf in leaves if leaf[0] != leaf[-1]):
            aside = 0.5j * width * (b - a) / abs(b - a)
            spots = (a + (b - a) * share for share in ((0.28, 0.72) if door else (0.5,)))
            bands += ([spot - aside, spot + aside] for spot in spots)
        yield Lines(bands, shaded(color, 0.35), 0.04 * grid)
        way = grid * span / abs(span)
        posts = [rectangle(end, 0.095 * way, 0.155j * way) for end in (line[0], line[-1])]
        yield Polygons(posts, shaded(LOOKS["stone"], 1.1), INK, 0.035 * grid)


def _rail(piece: Piece, paths: Sequence[Path], style: Style) -> Iterator[Shape]:
    """Yield a stretch of a long object, such as a fence. A low one is fainter, and dashed."""
    if piece.stroke.low:
        yield Lines(paths, (*INK, 150), 0.08 * style.grid)
        dashes = 0.2 * style.grid, 0.12 * style.grid
        yield Lines(paths, _pale(LOOKS[piece.look]), 0.04 * style.grid, dashes=dashes)
        return
    yield Lines(paths, INK, 0.11 * style.grid, "round")
    yield Lines(paths, LOOKS[piece.look], 0.06 * style.grid, "round")


def _block(piece: Piece, style: Style) -> Iterator[Shape]:
    """Yield a support, whose middle is raised, or an object, whose middle is sunk like a lid."""
    ring, color = path(piece.stroke.line)[:-1], LOOKS[piece.look]
    if style.traced:
        yield Polygons([ring], (*color, 40), INK, 2.5 * _EDGE * style.grid)
        yield Lines([path(piece.stroke.line)], _pale(color), _EDGE * style.grid)
        return
    light = 1.16 if piece.stroke.kind == "support" else 0.8
    center = complex(*middle(piece.stroke.line))
    yield Polygons([ring], color, INK, 0.05 * style.grid)
    yield Polygons([[center + (point - center) * 0.62 for point in ring]], shaded(color, light))

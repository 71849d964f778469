"""The map's layers on the GM's screen and the players': shapes as SVG, and what can be clicked."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import chain, product
from math import hypot

import shapely
from msgspec import Struct

from petard.geometry.area import Line, Outline, Point
from petard.geometry.lattice import Lattice
from petard.geometry.lines import box, middle
from petard.geometry.outlines import label_point
from petard.render import damage_shapes, palette, structure_shapes, svg
from petard.render.board import Piece, Room
from petard.render.shapes import Style
from petard.render.textures import SQUARES
from petard.scene.kinds.sheet import Look
from petard.scene.things import Structure
from petard.web.screens.tiles import SURFACES, Tile
from petard.web.screens.updates import Layer, Screen
from petard.web.templating import macros

BLOCK = 16
"""Walls are drawn in blocks of this many squares a side, so that an edit resends one block."""
RUBBLE_REPEATS = 4
"""The rubble pattern's side in squares. A fallen room's own stones would be too many to send."""

_NEARBY = sorted(product(range(-4, 5), repeat=2), key=lambda step: hypot(1.3 * step[0], step[1]))
_CSS_COLORS = {
    "dark": palette.DARK,
    "grid": palette.GRID,
    "unseen": palette.SECRET,
    "tremor": palette.TREMOR,
    "party-token": palette.PARTY,
    "other-token": palette.OTHERS,
    "hidden-token": palette.HIDDEN,
    "rim": palette.RIM,
}


@lru_cache(64)
def frame(size: Point, lattice: Lattice, style: Style) -> Layer:
    """Return the map's size, its values for map.css, and the patterns sized by its grid."""
    side = RUBBLE_REPEATS * style.grid
    roof = damage_shapes.fallen_roof((box((side / 2, side / 2), side),), False, style, margin=0)
    css = {name: svg.color(paint) for name, paint in _CSS_COLORS.items()}
    css["wall-face"] = f"{structure_shapes.face_width(style):g}px"
    css["wall-edge"] = f"{structure_shapes.edge_width(style):g}px"
    surfaces = dict.fromkeys(() if style.traced else SURFACES, SQUARES * style.grid)
    rubble = svg.draw(roof, style.grid)
    return {
        "frame": macros("map").frame(size, lattice, cells(lattice), css, surfaces, side, rubble)
    }


def cells(lattice: Lattice) -> str:
    """Return the path of one repeat of a grid, with the lines that reach in from its neighbors."""
    return svg.lines_data(Lattice(lattice.size, lattice.type).lines(lattice.repeat))


def tiles(shown: Mapping[str, Tile], query: str = "") -> Layer:
    """Return the layer that shows some tiles of a picture."""
    return {name: macros("map").tile(f"tiles/{name}{query}", tile) for name, tile in shown.items()}


def floor(room: Room, size: Point, style: Style) -> str:
    """Return a room's floor with the grid on it, or only what a map's picture cannot show."""
    if room.deck and room.failed:
        return str(
            macros("map").group(svg.draw(damage_shapes.fallen_deck(room, style), style.grid))
        )
    if style.traced or room.open_air:
        return ""
    squares = svg.lines_data(room.outline) if room.ground != "solid" else ""
    shapes = (
        structure_shapes.deck(room, size, style)
        if room.deck
        else [structure_shapes.floor(room, size)]
    )
    return str(macros("map").floor(svg.draw(shapes, style.grid), squares))


def fire(room: Room, style: Style) -> str:
    """Return a room's flames, or nothing if it is not on fire."""
    return _fire(room.outline, style) if room.burning else ""


@lru_cache(1024)
def _fire(outline: Outline, style: Style) -> str:
    return str(macros("map").group(svg.draw(damage_shapes.room_fire(outline, style), style.grid)))


def merge_storeys(
    drawn: Mapping[int, Screen], usual: int, marks: Mapping[str, Collection[int]]
) -> Screen:
    """Return every storey's layers, and the buttons that switch between them.

    The ground's layers keep their names. The others get a suffix, as in "walls@1". A page shows
    the `usual` storey until another is chosen. `marks` has the storeys that get each mark.
    """
    buttons = {
        str(storey): macros("map").storey(
            storey, storey == usual, [mark for mark, storeys in marks.items() if storey in storeys]
        )
        for storey in sorted(drawn, reverse=True)
        if list(drawn) != [0]
    }
    return {"storeys": buttons} | {
        f"{name}@{storey}" if storey else name: layer
        for storey, layers in drawn.items()
        for name, layer in layers.items()
    }


class Wall(Struct, frozen=True, eq=False):
    """A line of plain wall. They compare by identity, since each action compares thousands."""

    block: str
    look: Look
    line: Line


@lru_cache(100_000)
def wall(line: Line, look: Look, grid: float) -> Wall:
    """Return the one `Wall` for a line, so that equal walls are the same object."""
    (x, y), side = line[0], BLOCK * grid
    return Wall(f"{x // side:g}-{y // side:g}-{look}", look, line)


def walls_of(piece: Piece, grid: float) -> tuple[Wall, ...]:
    """Return the parts of a piece that `WallLayers` draws."""
    return tuple(wall(line, piece.look, grid) for line in structure_shapes.wall_lines(piece, grid))


class WallLayers:
    """Draws the two layers of plain wall, redrawing only the blocks that change."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self._walls: set[Wall] = set()
        self._blocks: dict[str, set[Wall]] = defaultdict(set)
        self._edges: dict[str, str] = {}
        self._faces: dict[str, str] = {}

    def __call__(self, walls: set[Wall]) -> Screen:
        changed, self._walls, style = walls ^ self._walls, walls, self.style
        for each in changed:
            self._blocks[each.block] ^= {each}
        for block, look in {(each.block, each.look) for each in changed}:
            # They are sorted, so that what is sent does not reveal the order of earlier edits.
            lines = sorted({each.line for each in self._blocks[block]})
            edges = svg.draw(structure_shapes.wall_edges(lines, style), style.grid)
            faces = svg.draw(structure_shapes.wall_faces(lines, look, style), style.grid)
            self._edges[block] = macros("map").group(edges)
            self._faces[block] = macros("map").group(faces, look)
        built = sorted(block for block, walls in self._blocks.items() if walls)
        return {
            "wall-edges": {block: self._edges[block] for block in built},
            "walls": {block: self._faces[block] for block in built},
        }


def section(
    piece: Piece,
    style: Style,
    name: str | None = None,
    wear: object = None,
    structure: Structure | None = None,
) -> str:
    """Return a door, window or support, or what has happened to a wall.

    Only the GM's screen passes `name` (to click it by), `wear` (for its badge) and `structure`.
    """
    line, shapes = piece.stroke.line, _piece(piece, style)
    if not shapes:
        return str(macros("map").whole_wall(svg.line_data(line), name))
    return str(
        macros("map").section(
            piece, shapes, svg.line_data(line), middle(line), name, wear, structure
        )
    )


@lru_cache(256)
def _piece(piece: Piece, style: Style) -> str:
    """Return a piece as SVG. It is cached because both screens draw the same rubble."""
    shapes = chain(structure_shapes.fitting(piece, style), damage_shapes.damage(piece, style))
    return svg.draw(shapes, style.grid)


@lru_cache(20_000)
def label_place(outline: Outline, grid: float, tokens: tuple[Point, ...]) -> tuple[Point, float]:
    """Return where a zone's name goes, as clear of the tokens as can be, and the zone's width."""
    xs, (x, y) = [x for x, _ in outline[0]], label_point(outline)

    def in_the_way(at: Point) -> int:
        return sum(abs(a - at[0]) < 1.9 * grid and abs(b - at[1]) < 1.1 * grid for a, b in tokens)

    places = [(x, y)]
    if in_the_way((x, y)):
        floor = shapely.Polygon(outline[0], outline[1:])
        near = [(x + across * grid / 2, y + down * grid / 2) for across, down in _NEARBY]
        places += [at for at in near if shapely.contains_xy(floor, *at)]
    return min(places, key=in_the_way), max(xs) - min(xs)


def tokens_by_zone(
    places: Iterable[tuple[str | None, Point | None]],
) -> dict[str, tuple[Point, ...]]:
    """Return where the tokens of each zone are."""
    found: dict[str, list[Point]] = defaultdict(list)
    for zone, at in places:
        if zone and at:
            found[zone].append(at)
    return {zone: tuple(each) for zone, each in found.items()}

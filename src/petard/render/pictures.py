"""Draws a whole board, either as a plan or as damage on the map's own picture."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from msgspec.structs import replace
from PIL import Image, ImageDraw

from petard.geometry.area import Line, Outline
from petard.geometry.lattice import Lattice
from petard.geometry.lines import area
from petard.geometry.outlines import merged
from petard.render import damage_shapes, painted_walls, structure_shapes
from petard.render.board import Board, Piece, Room
from petard.render.painted_doors import Painting, cover_doors
from petard.render.palette import DARK, DEBRIS, GRID, mixed
from petard.render.pillow import Canvas, Pen
from petard.render.shapes import Shape, Style, path
from petard.scene.kinds.sheet import Look

MOST_PIXELS = 7_000_000
LONGEST_SIDE = 8000
FINEST_SQUARE = 100
DETAILED_SQUARE = 24
"""The fewest pixels per square at which a plan's small details can be seen."""


def plan(board: Board, most_pixels: int = MOST_PIXELS) -> Image.Image:
    """Return a picture of a map that has none of its own. Secret doors are drawn as wall."""
    columns, rows = (side / board.grid for side in board.size)
    fits = min(
        FINEST_SQUARE, (most_pixels / (columns * rows)) ** 0.5, LONGEST_SIDE / max(columns, rows)
    )
    square = int(fits) // 2 * 2 or fits
    image = Image.new("RGB", (max(1, round(columns * square)), max(1, round(rows * square))))
    canvas = Canvas(image, board.size, board.grid)
    style = Style(board.grid, fine=square >= DETAILED_SQUARE)
    _draw_floors(canvas, board.rooms.values())
    if square >= 8:
        _draw_grid(canvas, board.lattice)
    for room in board.rooms.values():
        if room.deck and room.failed:
            canvas.draw(damage_shapes.fallen_deck(room, style))
        elif room.deck:
            canvas.draw(structure_shapes.deck(room, board.size, style))
        elif room.failed:
            canvas.draw(damage_shapes.fallen_roof(room.outline, room.timber, style))
    _draw_room_fires(canvas, board, style)
    pieces = _disguised(board.pieces.values())
    _draw_structures(canvas, pieces, style)
    for piece in pieces:
        canvas.draw(damage_shapes.damage(piece, style))
    return image


def bring_up_to_date(image: Image.Image, board: Board) -> None:
    """Cover secret doors, and draw new structures and all damage, on the map's own picture."""
    canvas, style = Canvas(image, board.size, board.grid), Style(board.grid, fine=True)
    whole = Painting(image, (0, 0), (canvas.across, canvas.down))
    cover_doors(whole, whole, board.disguises, board.grid)
    damaged = _disguised(p for p in board.pieces.values() if p.stage != "undamaged" or p.burning)
    colors = [
        painted_walls.painted_color(canvas, each.stroke.line, each.look) if each.painted else None
        for each in damaged
    ]
    painted_walls.paint_out(canvas, [gap for p in damaged if p.painted and (gap := p.parts()[0])])
    for room in board.rooms.values():
        if room.failed and room.deck:
            canvas.draw(damage_shapes.fallen_deck(room, style))
        elif room.failed:
            light = sum(painted_walls.painted_color(canvas, room.outline[0], "stone")) // 3
            color = mixed(DEBRIS, (light, light, light), 0.85)
            canvas.draw(damage_shapes.fallen_roof(room.outline, room.timber, style, color))
    _draw_room_fires(canvas, board, style)
    _draw_structures(canvas, _disguised(p for p in board.pieces.values() if not p.painted), style)
    for piece, rubble in zip(damaged, colors, strict=True):
        canvas.draw(damage_shapes.damage(piece, style, rubble))


def darken(canvas: Canvas, lit: Iterable[Outline]) -> None:
    """Black out everything except the `lit` rooms and their walls."""
    pen = Pen("L", (0, 0, *canvas.image.size), canvas)
    pen.image.paste(255, (0, 0, *pen.image.size))
    for outline in lit:
        if box := canvas.box(path(outline[0]), 0):
            pen.image.paste(0, box[:2], canvas.mask(outline, box))
            for ring in outline:
                pen.line(path((*ring, ring[1])), 0, structure_shapes.WALL * canvas.grid)
    canvas.image.paste((*DARK, 255)[: len(canvas.image.mode)], mask=pen.image)


def _draw_room_fires(canvas: Canvas, board: Board, style: Style) -> None:
    for room in board.rooms.values():
        if room.burning:
            canvas.draw(damage_shapes.room_fire(room.outline, style))


def _disguised(pieces: Iterable[Piece]) -> list[Piece]:
    """Return the pieces with secret doors made walls, sorted so that order leaks no names."""
    shown = [
        replace(each, stroke=replace(each.stroke, kind="wall", open=False, secret=False))
        if each.stroke.secret and each.stroke.parts_zones
        else each
        for each in pieces
    ]
    return sorted(shown, key=lambda piece: piece.stroke.line)


def _draw_structures(canvas: Canvas, pieces: Collection[Piece], style: Style) -> None:
    if pieces:
        canvas.draw(_standing(pieces, style))
    for piece in pieces:
        if piece.stroke.open:  # Its translucent sill would start a layer as large as the map.
            canvas.draw(structure_shapes.fitting(piece, style))


def _standing(pieces: Collection[Piece], style: Style) -> Iterator[Shape]:
    """Yield the shapes of everything that stands, except open doors and windows."""
    walls: dict[Look, list[Line]] = defaultdict(list)
    for piece in pieces:
        walls[piece.look] += structure_shapes.wall_lines(piece, style.grid)
    runs = {look: merged(walls[look]) for look in sorted(walls)}
    shut = [each for each in pieces if each.stroke.kind != "wall" and not each.stroke.open]
    lines = [*chain(*runs.values())]
    yield from structure_shapes.shadows(
        [*lines, *chain(*(each.parts()[1] for each in shut))], style
    )
    yield from structure_shapes.wall_edges(lines, style)
    for look, run in runs.items():
        yield from structure_shapes.wall_faces(run, look, style)
    for piece in shut:
        yield from structure_shapes.fitting(piece, style)


def _draw_floors(canvas: Canvas, rooms: Collection[Room]) -> None:
    canvas.image.paste(canvas.tiled("rock" if rooms else "flagstones", (0, 0, *canvas.image.size)))
    # Larger rooms come first, so that one drawn inside another shows.
    ordered = sorted(rooms, key=lambda room: -area(room.outline[:1]))
    canvas.draw(structure_shapes.floor(room, canvas.size) for room in ordered)


def _draw_grid(canvas: Canvas, lattice: Lattice) -> None:
    draw = ImageDraw.Draw(canvas.image, "RGBA")
    # The joints of a floor follow squares, so hexes must be bolder to be made out among them.
    width = 1 if lattice.type == "squares" else max(1, round(canvas.across * lattice.size / 22))
    for line in lattice.lines(canvas.size):
        pixels = [(round(x * canvas.across), round(y * canvas.down)) for x, y in line]
        draw.line(pixels, GRID, width)

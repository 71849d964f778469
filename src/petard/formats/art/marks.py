"""What is laid over a picture for one audience: darkness for the players, names for the GM."""

from functools import lru_cache
from math import ceil

from PIL import Image, ImageDraw, ImageFont

from petard.formats.art.pen import Pen, Sheet, spots
from petard.formats.art.plan import floor_mask
from petard.geometry.lines import Kind, area, middle
from petard.geometry.outlines import heart
from petard.render.board import Board, Piece
from petard.render.palette import DARK, INK, WALL, Color

_KINDS: dict[Kind, Color] = {
    "wall": (255, 255, 255),
    "door": (255, 190, 70),
    "window": (110, 215, 255),
    "support": (160, 240, 150),
    "object": (235, 215, 130),
}
SECRET: Color = (235, 130, 255)
LEGIBLE = 10
"""The fewest pixels to a square at which the names of sections do not bury one another."""
PARTY, OTHERS = (52, 112, 178), (168, 52, 46)


def darken(image: Image.Image, board: Board) -> None:
    """Black out all but the revealed rooms and the walls around them."""
    if all(room.revealed for room in board.rooms.values()):
        return
    sheet = Sheet(image, board.size, board.grid)
    dark = Image.new("L", image.size, 255)
    pen = Pen(dark, (0, 0, *image.size), sheet.across, sheet.down)
    for room in board.rooms.values():
        if room.revealed and (box := sheet.box(spots(room.outline[0]), 0)):
            dark.paste(0, box[:2], floor_mask(sheet, room, box))
            for ring in room.outline:
                pen.line(spots((*ring, ring[1])), 0, WALL * board.grid)
    image.paste((*DARK, 255)[: len(image.mode)], mask=dark)


def figures(image: Image.Image, board: Board) -> None:
    sheet = Sheet(image, board.size, board.grid)
    for name, figure in board.figures.items():
        center, radius = complex(*figure.at), 0.43 * figure.size
        if box := sheet.box([center], figure.size):
            with sheet.pen(box) as pen:
                pen.disc(center + radius * (0.08 + 0.12j), radius * 1.04, (0, 0, 0, 110))
                pen.disc(center, radius, SECRET if figure.hidden else (240, 234, 220))
                pen.disc(center, radius * 0.86, PARTY if figure.party else OTHERS)
            number = name.rpartition("-")[2]
            initials = name[0].upper() + number if number.isdigit() else name[:2].title()
            _write(sheet, center, initials, radius * 0.9, (255, 255, 255), halo=False)


def labels(image: Image.Image, board: Board) -> bool:
    """Names, and feet along two edges to aim by. Says whether the sections' names had room."""
    # On a map of a few squares, marks that grew with the grid would hide it.
    sheet, grid = Sheet(image, board.size, board.grid), min(board.grid, max(board.size) / 18)
    legible = sheet.across * board.grid >= LEGIBLE or not board.pieces
    if legible:
        _sections(sheet, board.pieces, grid)
    for name, room in board.rooms.items():
        if area(room.outline) * sheet.across * sheet.down >= (4 * LEGIBLE) ** 2 or legible:
            _write(sheet, complex(*heart(room.outline)), name, 0.42 * grid, (255, 238, 170))
    step = board.grid * ceil(max(board.size) / board.grid / 30)
    for way, side in zip((1, 1j), board.size, strict=True):
        for feet in (step * number for number in range(1, ceil(side / step))):
            _write(sheet, way * feet, f"{feet:.0f} ft", 0.3 * grid, (190, 225, 255))
    return legible


def _sections(sheet: Sheet, pieces: dict[str, Piece], grid: float) -> None:
    with sheet.pen((0, 0, *sheet.image.size)) as pen:
        for piece in pieces.values():
            line, color = spots(piece.stroke.line), _color(piece)
            pen.line(line, (*color, 90 if piece.stage == "razed" else 230), 0.035 * grid)
            for end in (line[0], line[-1]) if piece.stroke.kind != "support" else ():
                pen.disc(end, 0.075 * grid, INK)
                pen.disc(end, 0.05 * grid, color)
    for name, piece in pieces.items():
        short = name.removeprefix("wall-")
        _write(sheet, complex(*middle(piece.stroke.line)), short, 0.26 * grid, _color(piece))


def _color(piece: Piece) -> Color:
    return SECRET if piece.stroke.secret else _KINDS[piece.stroke.kind]


def _write(
    sheet: Sheet, at: complex, text: str, feet: float, color: Color, halo: bool = True
) -> None:
    pixels = max(9, round(feet * sheet.across))
    draw, font = ImageDraw.Draw(sheet.image), _font(pixels)
    half = draw.textlength(text, font) / 2 + 2
    x = min(max(at.real * sheet.across, half), sheet.image.width - half)
    y = min(max(at.imag * sheet.down, pixels * 0.7), sheet.image.height - pixels * 0.7)
    edge = max(1, pixels // 7) if halo else 0
    draw.text((x, y), text, color, font, "mm", stroke_width=edge, stroke_fill=INK)


_font = lru_cache(16)(ImageFont.load_default)

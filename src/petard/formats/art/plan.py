"""A drawn plan of a map that has no picture. It shows no damage and no secret door."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFilter

from petard.formats.art.pen import Box, Pen, Sheet, spots
from petard.geometry.area import Line, Point
from petard.geometry.lines import middle
from petard.geometry.outlines import merged
from petard.render.board import Board, Piece, Room
from petard.render.palette import INK, LOOKS, WALL, Color, shaded
from petard.render.textures import Surface, texture
from petard.scene.kinds.sheet import Look

MOST_PIXELS = 7_000_000
LONGEST_SIDE = 8000
FINEST_SQUARE = 100
CORNERS = -0.5 - 0.5j, 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j


def plan(board: Board) -> Image.Image:
    columns, rows = (side / board.grid for side in board.size)
    fits = min(
        FINEST_SQUARE, (MOST_PIXELS / (columns * rows)) ** 0.5, LONGEST_SIDE / max(columns, rows)
    )
    square = int(fits) // 2 * 2 or fits
    image = Image.new("RGB", (max(1, round(columns * square)), max(1, round(rows * square))))
    sheet = Sheet(image, board.size, board.grid)
    _ground(sheet, board.rooms.values(), max(4, int(square)))
    if square >= 8:
        _grid(image, int(square))

    walls: dict[Look, list[Line]] = defaultdict(list)
    others = []
    for piece in board.pieces.values():
        if piece.stroke.kind == "wall" or piece.stroke.secret:
            walls[piece.look].append(piece.stroke.line)
        else:
            others.append(piece)
    runs = [(look, spots(line)) for look in sorted(walls) for line in merged(walls[look])]
    others.sort(key=lambda piece: piece.stroke.line)
    _shadows(sheet, [line for _, line in runs] + [spots(piece.stroke.line) for piece in others])
    with sheet.pen((0, 0, *image.size)) as pen:
        _masonry(pen, runs, board.grid, joints=square >= 24)
        for piece in others:
            (_support if piece.stroke.kind == "support" else _portal)(pen, piece, board.grid)
    return image


def surface(room: Room, size: Point) -> Surface:
    if room.ground == "indoor":
        return "planks" if room.timber else "flagstones"
    if room.ground == "solid":
        return "rock"
    walled_in = all(0 < x < size[0] and 0 < y < size[1] for x, y in room.outline[0])
    return "cobbles" if walled_in else "turf"


def floor_mask(sheet: Sheet, room: Room, box: Box) -> Image.Image:
    mask = Image.new("L", (box[2] - box[0], box[3] - box[1]))
    pen = Pen(mask, box, sheet.across, sheet.down)
    for number, ring in enumerate(room.outline):
        pen.shape(spots(ring), 0 if number else 255)
    return mask


def _ground(sheet: Sheet, rooms: Iterable[Room], square: int) -> None:
    # Larger rooms first, so that one drawn inside another shows.
    boxed = [(box, room) for room in rooms if (box := sheet.box(spots(room.outline[0]), 0))]
    boxed.sort(key=lambda each: (each[0][0] - each[0][2]) * (each[0][3] - each[0][1]))
    whole = 0, 0, *sheet.image.size
    sheet.image.paste(_tiled(texture("rock" if boxed else "flagstones", square), whole))
    for box, room in boxed:
        if room.ground != "solid" or len(boxed) > 1:
            tiles = _tiled(texture(surface(room, sheet.size), square), box)
            sheet.image.paste(tiles, box[:2], floor_mask(sheet, room, box))


def _tiled(tile: Image.Image, box: Box) -> Image.Image:
    left, top, right, bottom = box
    image = Image.new("RGB", (right - left, bottom - top))
    for x in range(-(left % tile.width), image.width, tile.width):
        for y in range(-(top % tile.height), image.height, tile.height):
            image.paste(tile, (x, y))
    return image


def _grid(image: Image.Image, square: int) -> None:
    draw, faint = ImageDraw.Draw(image, "RGBA"), (*INK, 48)
    for x in range(square, image.width, square):
        draw.line((x, 0, x, image.height), faint)
    for y in range(square, image.height, square):
        draw.line((0, y, image.width, y), faint)


def _shadows(sheet: Sheet, lines: list[list[complex]]) -> None:
    shrink = max(1, round(sheet.across * sheet.grid / 20))
    small = Image.new("L", [-(-side // shrink) for side in sheet.image.size])
    pen = Pen(small, (0, 0, 0, 0), sheet.across / shrink, sheet.down / shrink)
    for line in lines:
        pen.line([point + sheet.grid * (0.05 + 0.07j) for point in line], 150, 0.5 * sheet.grid)
    small = small.filter(ImageFilter.GaussianBlur(0.17 * sheet.grid * sheet.across / shrink))
    box = 0, 0, sheet.image.width / shrink, sheet.image.height / shrink
    sheet.image.paste(INK, mask=small.resize(sheet.image.size, Image.Resampling.BILINEAR, box))


def _band(pen: Pen, line: list[complex], color: Color, width: float) -> None:
    """A thick line whose corners are square where it follows the grid, and round elsewhere."""
    slanting = set()
    for a, b in pairwise(line):
        aside = (b - a) / abs(b - a) * 0.5j * width
        pen.shape([a + aside, b + aside, b - aside, a - aside], color)
        slanting |= {a, b} if aside.real * aside.imag else set()
    for point in line:
        if point in slanting:
            pen.disc(point, width / 2, color)
        else:
            pen.shape([point + corner * width for corner in CORNERS], color)


def _masonry(pen: Pen, runs: list[tuple[Look, list[complex]]], grid: float, joints: bool) -> None:
    inner = (WALL - 0.07) * grid
    for _, line in runs:
        _band(pen, line, INK, WALL * grid)
    for look, line in runs:
        _band(pen, line, LOOKS[look], inner)
    for look, line in runs if joints else ():
        color = LOOKS[look]
        if look not in ("stone", "brick"):
            pen.line(line, shaded(color, 0.78), 0.02 * grid)
            continue
        for a, b in pairwise(line):
            blocks = max(1, round(abs(b - a) / grid * (3 if look == "brick" else 2)))
            step, aside = (b - a) / blocks, (b - a) / abs(b - a) * 0.5j * inner
            for block in range(blocks):
                start, end = a + step * block, a + step * (block + 1)
                # The tone comes from the place, so that one wall never changes another's look.
                tone = 0.9 + (start.real * 7.31 + start.imag * 3.77) % 0.24
                pen.shape(
                    [start + aside, end + aside, end - aside, start - aside], shaded(color, tone)
                )
                pen.line([start + aside, start - aside], shaded(color, 0.6), 0.02 * grid)


def _portal(pen: Pen, piece: Piece, grid: float) -> None:
    line, color = spots(piece.stroke.line), LOOKS[piece.look]
    thick = (0.2 if piece.stroke.kind == "door" else 0.15) * grid
    pen.line(line, INK, thick)
    pen.line(line, shaded(color, 1.22 if piece.stroke.kind == "door" else 1), thick - 0.06 * grid)
    a, b = line[0], line[-1]
    way = (b - a) / abs(b - a) if a != b else 1
    for share in (0.28, 0.72) if piece.stroke.kind == "door" else (0.5,):
        at = a + (b - a) * share
        pen.line(
            [at + way * 0.5j * thick, at - way * 0.5j * thick], shaded(color, 0.4), 0.04 * grid
        )
    for end in a, b:
        for paint, half in (INK, 0.17 * grid), (shaded(LOOKS["stone"], 1.2), 0.135 * grid):
            along, aside = way * (half - 0.06 * grid), way * half * 1j
            pen.shape(
                [
                    end + along + aside,
                    end - along + aside,
                    end - along - aside,
                    end + along - aside,
                ],
                paint,
            )


def _support(pen: Pen, piece: Piece, grid: float) -> None:
    ring, center = spots(piece.stroke.line), complex(*middle(piece.stroke.line))
    color = LOOKS[piece.look]
    pen.shape(ring, color)
    pen.shape([center + (point - center) * 0.62 for point in ring], shaded(color, 1.2))
    pen.line([*ring, ring[1]], INK, 0.045 * grid)

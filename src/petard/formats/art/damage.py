"""Cracks, breaches and rubble, drawn onto a picture that shows the walls whole."""

from itertools import pairwise
from random import Random

import numpy as np
import shapely
from PIL import Image, ImageChops, ImageFilter, ImageStat

from petard.formats.art.pen import Box, Pen, Sheet, spots
from petard.formats.art.plan import floor_mask
from petard.geometry.area import Line
from petard.geometry.arrays import Segments
from petard.geometry.lines import length, middle
from petard.render.board import Board, Piece, Room
from petard.render.palette import LOOKS, Color, mixed, shaded
from petard.scene.kinds.sheet import Look

COVERED = 0.3
"""How far to each side of its line a painted wall is taken to reach, in squares."""
_CRACKS = {"battered": 2, "breached": 2.4, "compromised": 3.2}
_RUBBLE = {"battered": 3, "breached": 26, "compromised": 28, "razed": 32}
"""Pieces to a square of wall."""
MOST_STONES = 20_000


def damage(image: Image.Image, board: Board) -> None:
    sheet = Sheet(image, board.size, board.grid)
    hurt = [piece for piece in board.pieces.values() if piece.stage != "undamaged"]
    hurt.sort(key=lambda piece: piece.stroke.line)
    colors = [_color(sheet, piece.stroke.line, piece.look) for piece in hurt]
    patches = [_floor_over(sheet, gap) for piece in hurt if (gap := piece.parts()[0])]
    for patch in filter(None, patches):
        image.paste(*patch)
    for room in board.rooms.values():
        if room.failed:
            _fallen_roof(sheet, room)
    for piece in hurt:
        if gap := piece.parts()[0]:
            _dust(sheet, gap)
    for piece, color in zip(hurt, colors, strict=True):
        if box := sheet.box(spots(piece.stroke.line), 1.3 * board.grid):
            with sheet.pen(box) as pen:
                _wreck(pen, piece, color, board.grid)


def _color(sheet: Sheet, line: Line, look: Look) -> Color:
    """The color of a thing's rubble: its material's, as painted and lit in this picture."""
    around = sheet.box(spots(line), 0.7 * sheet.grid)
    chance = Random(0)
    places = [middle(line)] if line[0] == line[-1] else []
    samples = spots(places) or [_somewhere(line, chance)[0] for _ in range(15)]
    boxes = [box for spot in samples if (box := sheet.box([spot], 0.03 * sheet.grid))]
    if not around or not boxes:
        return LOOKS[look]
    light = ImageStat.Stat(sheet.image.crop(around).convert("L")).mean[0]
    painted = np.concatenate(
        [np.asarray(sheet.image.crop(box))[..., :3].reshape(-1, 3) for box in boxes]
    )
    red, green, blue = np.percentile(painted, 65, axis=0).astype(int).tolist()
    color = mixed(LOOKS[look], (red, green, blue), 0.25 if look == "glass" else 0.85)
    return shaded(color, min(165, 40 + 0.75 * light) / max(20, sum(color) / 3))


def _floor_over(sheet: Sheet, gap: Line) -> tuple[Image.Image, tuple[int, int], Image.Image] | None:
    """The floor on each side of a gap, drawn in over the wall that the picture shows there."""
    ring, reach = gap[0] == gap[-1], COVERED * sheet.grid
    box = sheet.box(spots(gap), 1.5 * reach)
    source = sheet.box(spots(gap), 4 * reach + (length(gap) / 4 if ring else 0))
    if not box or not source:
        return None
    columns, rows = np.arange(box[0], box[2]) + 0.5, np.arange(box[1], box[3]) + 0.5
    here = (columns / sheet.across + 1j * rows[:, None] / sheet.down).ravel()
    segments = Segments.of([gap])
    apart, normal = np.full(len(here), np.inf), np.zeros_like(here)
    beyond = np.zeros(len(here))
    for number, (a, b) in enumerate(zip(segments.a, segments.b, strict=True)):
        way = (b - a) / abs(b - a)
        local = (here - a) / way
        distance = abs(local - local.real.clip(0, abs(b - a)))
        nearer = distance < apart
        apart[nearer] = distance[nearer]
        normal[nearer] = (1j * way * np.where(local.imag < 0, -1, 1))[nearer]
        first, last = number == 0 and not ring, number == len(segments.a) - 1 and not ring
        past = np.maximum(-local.real * first, (local.real - abs(b - a)) * last)
        beyond[nearer] = past[nearer]
    if ring:
        inside = shapely.contains_xy(shapely.MultiPoint(gap).convex_hull, here.real, here.imag)
        normal[inside], apart[inside] = -normal[inside], -apart[inside]
    there = here + normal * 2 * (1.35 * reach - apart).clip(0)  # As in a mirror beside the wall.
    pixels = np.asarray(sheet.image.crop(source))
    x = (there.real * sheet.across - source[0]).astype(np.intp).clip(0, pixels.shape[1] - 1)
    y = (there.imag * sheet.down - source[1]).astype(np.intp).clip(0, pixels.shape[0] - 1)
    cover = ((1.35 - apart / reach) / 0.35).clip(0, 1) * (1.2 - beyond / reach * 10).clip(0, 1)
    shape = len(rows), len(columns)
    mask = Image.fromarray((255 * cover).astype(np.uint8).reshape(shape))
    return Image.fromarray(pixels[y, x].reshape(*shape, -1)), box[:2], mask


def _dust(sheet: Sheet, gap: Line) -> None:
    if box := sheet.box(spots(gap), 1.2 * sheet.grid):
        mask = Image.new("L", (box[2] - box[0], box[3] - box[1]))
        Pen(mask, box, sheet.across, sheet.down).line(spots(gap), 120, 0.8 * sheet.grid)
        _stain(sheet, box, mask.filter(ImageFilter.GaussianBlur(0.26 * sheet.grid * sheet.across)))


def _stain(sheet: Sheet, box: Box, mask: Image.Image) -> None:
    part = sheet.image.crop(box)
    dust = Image.new(part.mode, part.size, (104, 94, 84, 255))
    sheet.image.paste(ImageChops.multiply(part, dust), box[:2], mask)


def _wreck(pen: Pen, piece: Piece, color: Color, grid: float) -> None:
    chance = Random(repr(piece.stroke.line))
    gap, standing = piece.parts()
    look = piece.look
    for line in standing:
        for _ in range(max(2, round(_CRACKS[piece.stage] * length(line) / grid))):
            at, way = _somewhere(line, chance)
            _crack(pen, at, way * 1j ** chance.uniform(0.5, 1.5), grid, chance)

    heap = gap or piece.stroke.line
    count = round(_RUBBLE[piece.stage] * max(1, length(heap) / grid) / (1 + (heap[0] == heap[-1])))
    stones = []
    for _ in range(count):
        at, way = _somewhere(heap, chance)
        aside = max(-0.95, min(0.95, chance.gauss(0, 0.36)))
        # The largest pieces fall nearest.
        size = (
            0.025 + chance.random() ** 2.2 * 0.16 * (1 - abs(aside))
            if gap
            else chance.uniform(0.02, 0.05)
        )
        if not gap:
            aside = chance.choice((-1, 1)) * chance.uniform(0.2, 0.45)
        elif standing:  # The way through stays clear enough to read as a way.
            size *= min(
                1, 0.3 + 1.8 * abs(at - complex(*middle(gap))) / length(gap) + abs(aside) / 2
            )
        stones.append((size * grid, at + way * grid * complex(chance.gauss(0, 0.1), aside)))
    if gap and gap[0] != gap[-1]:
        for end in spots((gap[0], gap[-1])):  # Broken ends.
            for _ in range(4):
                near = complex(chance.uniform(-0.1, 0.1), chance.uniform(-0.1, 0.1))
                stones.append((chance.uniform(0.07, 0.12) * grid, end + near * grid))
    _stones(pen, stones, look, color, chance)


def _somewhere(line: Line, chance: Random) -> tuple[complex, complex]:
    """A point on a line, and the way that the line runs there."""
    steps = [(a, b) for a, b in pairwise(spots(line)) if a != b]
    [(a, b)] = chance.choices(steps, [abs(b - a) for a, b in steps])
    return a + (b - a) * chance.random(), (b - a) / abs(b - a)


def _crack(pen: Pen, at: complex, way: complex, grid: float, chance: Random) -> None:
    for heading in way, -way:
        path = [at]
        for _ in range(chance.randint(3, 5)):
            turn = 1j ** chance.uniform(-0.6, 0.6)
            path.append(path[-1] + heading * turn * grid * chance.uniform(0.04, 0.09))
        for paint, shift in ((235, 228, 214, 130), 0.014 + 0.014j), ((16, 13, 12, 240), 0):
            for step, ends in enumerate(pairwise(path)):
                width = grid * 0.042 * (1 - step / len(path))
                pen.line([end + shift * grid for end in ends], paint, width)


def _stones(
    pen: Pen, stones: list[tuple[float, complex]], look: Look, color: Color, chance: Random
) -> None:
    shapes = []
    for size, at in sorted(stones, key=lambda stone: stone[0]):
        count = 3 if look == "glass" else 4 if look == "wood" else chance.randint(4, 6)
        stretch = (2.4, 0.42) if look in ("wood", "bone") else (chance.uniform(1, 1.3), 0.85)
        turn = size * 1j ** chance.uniform(0, 4)
        ring = [1j ** (4 * (n + 0.5 + chance.uniform(-0.25, 0.25)) / count) for n in range(count)]
        shapes.append(
            (size, at, [complex(p.real * stretch[0], p.imag * stretch[1]) * turn for p in ring])
        )
    for size, at, ring in shapes:
        pen.shape([at + size * (0.25 + 0.35j) + point * 1.15 for point in ring], (0, 0, 0, 95))
    for size, at, ring in shapes:
        tone = shaded(color, chance.uniform(0.78, 1.2))
        edge = [at + point for point in ring]
        pen.shape(edge, shaded(tone, 0.74))
        pen.shape([at - size * (0.1 + 0.14j) + point * 0.72 for point in ring], shaded(tone, 1.1))
        pen.line([*edge, edge[0]], shaded(tone, 0.3), size * 0.14)


def _fallen_roof(sheet: Sheet, room: Room) -> None:
    box = sheet.box(spots(room.outline[0]), 0.5 * sheet.grid)
    floor = shapely.make_valid(shapely.Polygon(room.outline[0], room.outline[1:]))
    floor = floor.buffer(-0.3 * sheet.grid)
    if not box or floor.is_empty:
        return
    color = _color(sheet, room.outline[0], "stone")
    color = mixed(color, (sum(color) // 3,) * 3, 0.7)
    _stain(sheet, box, floor_mask(sheet, room, box).point(lambda level: level * 0.55))
    chance, (left, top, right, bottom) = Random(repr(room.outline)), floor.bounds
    count = min(MOST_STONES, round(16 * (right - left) * (bottom - top) / sheet.grid**2))
    places = [
        complex(chance.uniform(left, right), chance.uniform(top, bottom)) for _ in range(count)
    ]
    inside = shapely.contains_xy(floor, np.real(places), np.imag(places))
    stones = [
        ((0.035 + 0.27 * chance.random() ** 4) * sheet.grid, place)
        for place, is_inside in zip(places, inside, strict=True)
        if is_inside
    ]
    with sheet.pen(box) as pen:
        _stones(pen, stones, "stone", color, chance)
    beams = [
        (chance.uniform(0.15, 0.3) * sheet.grid, place)
        for _, place in stones[:: 14 if room.timber else 60]
    ]
    with sheet.pen(box) as pen:
        _stones(pen, beams, "wood", shaded(LOOKS["wood"], sum(color) / 450), chance)

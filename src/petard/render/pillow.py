"""The Pillow back end, which draws shapes with smooth edges on a picture of a whole map."""

from cmath import phase, rect
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from math import ceil, copysign, floor, pi

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from petard.geometry.area import Outline, Point
from petard.geometry.lines import cut, length
from petard.render.palette import INK, Color, Paint, Surface, opacity
from petard.render.shapes import Haze, Lines, Path, Polygons, Region, Shape, path
from petard.render.textures import texture

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

LARGEST_LAYER = 16_000_000
"""In pixels. A larger layer is drawn in bands, to save memory."""


class Canvas:
    """A picture that covers a map. `across` and `down` are its pixels per foot."""

    def __init__(self, image: Image.Image, size: Point, grid: float) -> None:
        self.image, self.size, self.grid = image, size, grid
        self.across, self.down = image.width / size[0], image.height / size[1]

    def draw(self, shapes: Iterable[Shape]) -> None:
        """Draw shapes in order. It is quickest to pass shapes that lie close together at once."""
        layer: list[Lines | Polygons] = []
        for shape in shapes:
            if not shape[0]:
                continue
            # On a clear layer, translucent paint would erase what is under it and not tint it.
            if isinstance(shape, Haze | Region) or opacity(shape.paint) < 255:
                self._layer(layer)
                layer = []
            if isinstance(shape, Haze):
                self._haze(shape)
            elif isinstance(shape, Region):
                self._region(shape)
            else:
                layer.append(shape)
        self._layer(layer)

    def write(self, at: complex, text: str, feet: float, color: Color, halo: bool = True) -> None:
        """Write text `feet` high, centered on a point but kept inside the picture."""
        pixels = max(9, round(feet * self.across))
        draw, font = ImageDraw.Draw(self.image), _font(pixels)
        half = draw.textlength(text, font) / 2 + 2
        x = min(max(at.real * self.across, half), self.image.width - half)
        y = min(max(at.imag * self.down, pixels * 0.7), self.image.height - pixels * 0.7)
        edge = max(1, pixels // 7) if halo else 0
        draw.text((x, y), text, color, font, "mm", stroke_width=edge, stroke_fill=INK)

    def box(self, points: Path, margin: float) -> Box | None:
        """Return the pixels around some points, with a margin in feet, or None if off the map."""
        xs, ys = [point.real for point in points], [point.imag for point in points]
        left = max(0, floor((min(xs) - margin) * self.across))
        top = max(0, floor((min(ys) - margin) * self.down))
        right = min(self.image.width, ceil((max(xs) + margin) * self.across))
        bottom = min(self.image.height, ceil((max(ys) + margin) * self.down))
        return (left, top, right, bottom) if left < right and top < bottom else None

    def mask(self, outline: Outline, box: Box, level: int = 255) -> Image.Image:
        """Return a mask the size of the box, which is `level` on a zone's floor and 0 elsewhere."""
        pen = Pen("L", box, self)
        for number, ring in enumerate(outline):
            pen.polygon(path(ring), 0 if number else level)
        return pen.image

    def _layer(self, shapes: Sequence[Lines | Polygons]) -> None:
        if not shapes:
            return
        margin = max(each.width if isinstance(each, Lines) else each.edge_width for each in shapes)
        points = [point for shape in shapes for each in shape[0] for point in each]
        if not (box := self.box(points, margin + 1 / self.across)):
            return
        pixels = (box[2] - box[0]) * (box[3] - box[1])
        coarse = self.across * self.grid > 200 or pixels > LARGEST_LAYER
        zoom = 1 if coarse else 2 if pixels > 30_000 else 3
        rows = LARGEST_LAYER // (box[2] - box[0])
        for top in range(box[1], box[3], rows):
            band = box[0], top, box[2], min(box[3], top + rows)
            pen = Pen("RGBA", band, self, zoom)
            for shape in shapes:
                pen.draw(shape)
            self._composite(pen.image.reduce(zoom) if zoom > 1 else pen.image, band)

    def _composite(self, layer: Image.Image, box: Box) -> None:
        if self.image.mode == "RGBA":
            self.image.alpha_composite(layer, box[:2])
        else:
            self.image.paste(layer, box[:2], layer)

    def _tint(self, paint: Paint, box: Box, mask: Image.Image) -> None:
        self.image.paste((*paint[:3], 255)[: len(self.image.mode)], box, mask)

    def _haze(self, haze: Haze) -> None:
        if not (
            box := self.box([point for each in haze.paths for point in each], 1.5 * haze.width)
        ):
            return
        # A blur hides how few pixels it was drawn with.
        zoom = 1 / max(1, round(haze.width * self.across / 10))
        pen = Pen("L", box, self, zoom)
        for each in haze.paths:
            pen.line(each, opacity(haze.paint), haze.width)
        small = pen.image.filter(ImageFilter.GaussianBlur(haze.width * self.across * zoom / 3))
        size = box[2] - box[0], box[3] - box[1]
        part = 0, 0, min(small.width, size[0] * zoom), min(small.height, size[1] * zoom)
        self._tint(haze.paint, box, small.resize(size, Image.Resampling.BILINEAR, part))

    def _region(self, region: Region) -> None:
        outline, cover = region
        if not (box := self.box(path(outline[0]), 0)):
            return
        if isinstance(cover, str):
            self.image.paste(self.tiled(cover, box), box[:2], self.mask(outline, box))
        else:
            self._tint(cover, box, self.mask(outline, box, opacity(cover)))

    def tiled(self, surface: Surface, box: Box) -> Image.Image:
        """Return a texture repeated over a box, aligned with the grid."""
        tile = texture(surface, max(4, round(self.across * self.grid)))
        left, top, right, bottom = box
        image = Image.new("RGB", (right - left, bottom - top))
        for x in range(-(left % tile.width), image.width, tile.width):
            for y in range(-(top % tile.height), image.height, tile.height):
                image.paste(tile, (x, y))
        return image


class Pen:
    """Draws on a blank image that stands for a box of a canvas, at `zoom` times its size."""

    def __init__(self, mode: str, box: Box, canvas: Canvas, zoom: float = 1) -> None:
        left, top, right, bottom = box
        self.image = Image.new(mode, (ceil((right - left) * zoom), ceil((bottom - top) * zoom)))
        self._draw = ImageDraw.Draw(self.image)
        self._left, self._top = left * zoom + 0.5, top * zoom + 0.5
        self._across, self._down = canvas.across * zoom, canvas.down * zoom

    def draw(self, shape: Lines | Polygons) -> None:
        if isinstance(shape, Polygons):
            for ring in shape.rings:
                self.polygon(ring, shape.paint)
                if shape.edge:
                    self.line([*ring, *ring[:2]], shape.edge, shape.edge_width)
            return
        for whole in shape.paths:
            for each in _dashed(whole, *shape.dashes) if shape.dashes else [whole]:
                self._thick(each, shape)

    def line(self, points: Path, paint: Paint | int, width: float) -> None:
        self._draw.line(self._pixels(points), paint, max(1, round(width * self._across)), "curve")

    def polygon(self, points: Path, paint: Paint | int) -> None:
        self._draw.polygon(self._pixels(points), paint)

    def _thick(self, points: Path, shape: Lines) -> None:
        """Draw a line as polygons and discs, since Pillow's own are uneven and have flat ends."""
        half, last, before = shape.width / 2, len(points) - 2, 0j
        for number, (a, b) in enumerate(pairwise(points)):
            along = half * (b - a) / abs(b - a) if a != b else 0j
            if before and along:  # A fan fills the outside of the bend.
                turn = phase(along / before)
                fan = (before * rect(1, turn * n / 6 - copysign(pi / 2, turn)) for n in range(7))
                self.polygon([a, *(a + spoke for spoke in fan)], shape.paint)
            if shape.ends == "square":
                a, b = a - along * (number == 0), b + along * (number == last)
            aside, before = along * 1j, along or before
            self.polygon([a + aside, b + aside, b - aside, a - aside], shape.paint)
        for end in {points[0], points[-1]} if shape.ends == "round" else ():
            corner = half * (1 + 1j)
            self._draw.ellipse(self._pixels([end - corner, end + corner]), shape.paint)

    def _pixels(self, points: Path) -> list[tuple[int, int]]:
        return [
            (round(p.real * self._across - self._left), round(p.imag * self._down - self._top))
            for p in points
        ]


def _dashed(points: Path, dash: float, space: float) -> Iterator[Path]:
    line, period = tuple((point.real, point.imag) for point in points), dash + space
    stops = [
        n * period + feet for n in range(ceil(length(line) / period)) for feet in (dash, period)
    ]
    return map(path, islice(cut(line, stops), 0, None, 2))


_font = lru_cache(16)(ImageFont.load_default)

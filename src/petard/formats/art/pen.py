"""Drawing in feet, with smooth edges, on a part of a picture."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil, floor

from PIL import Image, ImageDraw

from petard.geometry.area import Point

Paint = tuple[int, ...]
Box = tuple[int, int, int, int]


class Sheet:
    """A picture that covers a map."""

    def __init__(self, image: Image.Image, size: Point, grid: float) -> None:
        self.image, self.size, self.grid = image, size, grid
        self.across, self.down = image.width / size[0], image.height / size[1]

    def box(self, points: Iterable[complex], margin: float) -> Box | None:
        """The pixels around some points, with a margin in feet."""
        xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
        left = max(0, floor((min(xs) - margin) * self.across))
        top = max(0, floor((min(ys) - margin) * self.down))
        right = min(self.image.width, ceil((max(xs) + margin) * self.across))
        bottom = min(self.image.height, ceil((max(ys) + margin) * self.down))
        return (left, top, right, bottom) if left < right and top < bottom else None

    @contextmanager
    def pen(self, box: Box) -> Iterator["Pen"]:
        """A clear layer over a box, which is laid on the picture at the end."""
        width, height = box[2] - box[0], box[3] - box[1]
        coarse = self.across * self.grid > 200 or width * height > 16_000_000
        fineness = 1 if coarse else 2 if width * height > 100_000 else 3
        layer = Image.new("RGBA", (width * fineness, height * fineness))
        yield Pen(layer, box, self.across, self.down, fineness)
        layer = layer.reduce(fineness) if fineness > 1 else layer
        if self.image.mode == "RGBA":
            self.image.alpha_composite(layer, box[:2])
        else:
            self.image.paste(layer, box[:2], layer)


class Pen:
    def __init__(
        self, layer: Image.Image, box: Box, across: float, down: float, fineness: int = 1
    ) -> None:
        self._draw = ImageDraw.Draw(layer)
        self._left, self._top = box[0] * fineness + 0.5, box[1] * fineness + 0.5
        self._across, self._down = across * fineness, down * fineness

    def _pixels(self, points: Iterable[complex]) -> list[tuple[int, int]]:
        return [
            (round(p.real * self._across - self._left), round(p.imag * self._down - self._top))
            for p in points
        ]

    def _width(self, feet: float) -> int:
        return max(1, round(feet * self._across))

    def line(self, points: Sequence[complex], paint: Paint | int, width: float) -> None:
        self._draw.line(self._pixels(points), paint, self._width(width), "curve")

    def shape(self, points: Sequence[complex], paint: Paint | int) -> None:
        self._draw.polygon(self._pixels(points), paint)

    def disc(self, center: complex, radius: float, paint: Paint | int) -> None:
        self._draw.ellipse(
            self._pixels([center - radius * (1 + 1j), center + radius * (1 + 1j)]), paint
        )


def spots(line: Iterable[Point]) -> list[complex]:
    return [complex(*point) for point in line]

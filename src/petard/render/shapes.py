"""The shapes that maps are drawn with. Both back ends can draw each of them.

Lengths are in feet. A point is a complex number, so one multiplication rotates and scales it.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from petard.geometry.area import Outline, Point
from petard.render.palette import Paint, Surface

Path = Sequence[complex]


class Lines(NamedTuple):
    """Thick lines. One that has a single point and round ends is a disc."""

    paths: Sequence[Path]
    paint: Paint
    width: float
    ends: Literal["flat", "square", "round"] = "flat"
    dashes: tuple[float, float] | None = None
    """The length of each dash, and of each space."""


class Haze(NamedTuple):
    """Thick lines that fade out at their edges, as dust and shadows do."""

    paths: Sequence[Path]
    paint: Paint
    width: float


class Polygons(NamedTuple):
    """Filled rings. Each one's last point is joined to its first."""

    rings: Sequence[Path]
    paint: Paint
    edge: Paint | None = None
    edge_width: float = 0


class Region(NamedTuple):
    """A zone's floor, which may have holes, covered with a paint or a texture."""

    outline: Outline
    cover: Paint | Surface


Shape = Lines | Haze | Polygons | Region


class Style(NamedTuple):
    """Options for drawing one map."""

    grid: float
    """The feet per square. Details are sized in squares, so they look alike at any scale."""
    fine: bool = False
    """Whether to add small details, which suit a picture but are too many for a live screen."""
    traced: bool = False
    """Whether the map's own picture lies beneath, so that walls are only traced over it."""


def path(line: Iterable[Point]) -> list[complex]:
    """Return a line of the map as a path."""
    return [complex(*point) for point in line]


def disc(center: complex, radius: float, paint: Paint) -> Lines:
    """Return a filled circle."""
    return Lines([[center]], paint, 2 * radius, "round")


def rectangle(center: complex, along: complex, aside: complex) -> list[complex]:
    """Return the corners of a rectangle, given the vectors from its center to two sides."""
    return [center + along * a + aside * b for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1))]

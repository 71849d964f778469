"""Area templates: the shapes of areas, and how much of a wall or a creature lies inside them."""

from math import tau
from typing import NamedTuple

import numpy as np
import shapely

from petard.geometry.area import LINE_WIDTH, Area, Line
from petard.geometry.arrays import Flags, Numbers, Points, Segments, cross, xy
from petard.geometry.lines import rounded

_UNIT_CIRCLE: Points = np.exp(1j * tau * np.arange(72) / 72)


class Circle(NamedTuple):
    center: complex
    radius: float

    def corners(self) -> Points:
        """Return the corners of a polygon that approximates the circle."""
        return self.center + self.radius * _UNIT_CIRCLE

    def depths(self, points: Points) -> Numbers:
        """Return how many feet inside each point is. Points outside get negative numbers."""
        return np.asarray(self.radius - abs(points - self.center))

    def spans(self, segments: Segments) -> tuple[Numbers, Numbers]:
        """Return the fractions along each segment at which it enters and leaves."""
        local = (self.center - segments.a) / (segments.b - segments.a)
        radius = self.radius / abs(segments.b - segments.a)
        half = np.sqrt((radius**2 - local.imag**2).clip(0))
        return (local.real - half).clip(0, 1), (local.real + half).clip(0, 1)

    def areas(self, squares: Points) -> Numbers:
        """Return the exact square feet of each square that are inside. Each is four corners."""
        a, b = squares.ravel(), np.roll(squares, -1, axis=1).ravel()
        edges = Segments(a, b, np.arange(len(a)))
        enters, leaves = (edges.at(share) - self.center for share in self.spans(edges))
        a, b = a - self.center, b - self.center
        swept = np.angle(enters * a.conj() + 0.0) + np.angle(b * leaves.conj() + 0.0)
        wedges = (cross(enters, leaves) + self.radius**2 * swept) / 2
        return np.asarray(abs(wedges.reshape(-1, 4).sum(axis=1)))


class Convex(NamedTuple):
    """A convex polygon, with the same methods as `Circle`."""

    points: Points
    """The corners, clockwise as the map is seen."""

    def corners(self) -> Points:
        return self.points

    def depths(self, points: Points) -> Numbers:
        sides = (np.roll(self.points, -1) - self.points)[:, None]
        return np.asarray(cross(sides / abs(sides), points - self.points[:, None]).min(axis=0))

    def spans(self, segments: Segments) -> tuple[Numbers, Numbers]:
        sides = (np.roll(self.points, -1) - self.points)[:, None]
        depth = cross(sides, segments.a - self.points[:, None]) + 1e-9
        rate = cross(sides, segments.b - segments.a)
        with np.errstate(divide="ignore", invalid="ignore"):
            meets = -depth / rate
        enters = np.where(rate > 0, meets, (rate == 0) & (depth < 0)).max(axis=0).clip(0, 1)
        leaves = np.where(rate < 0, meets, 1).min(axis=0).clip(0, 1)
        return enters, np.maximum(enters, leaves)

    def areas(self, squares: Points) -> Numbers:
        inside = shapely.intersection(
            shapely.polygons(xy(squares)), shapely.Polygon(xy(self.points))
        )
        return np.asarray(shapely.area(inside))


Template = Circle | Convex
CORNERS = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
"""The corners of a unit square centered on 0."""
FILLED = 0.9
"""An area fills a zone if it covers this share of the floor."""


def is_burst(area: Area) -> bool:
    """Return whether an area spreads from one place, and so needs no direction."""
    return area.shape not in ("cone", "line", "cube from the caster")


def around(area: Area, center: complex, side: float = 0) -> Template:
    """Return a burst's template. An emanation is measured from a square with this side."""
    if area.shape == "cube":
        return Convex(center + CORNERS * area.size)
    if area.shape == "emanation" and side:
        arc = area.size * np.exp(1j * np.linspace(-tau / 8, tau / 8, 19))
        rounded_corners = CORNERS[:, None] * (side + arc / abs(CORNERS[0]))
        return Convex(center + rounded_corners.ravel())
    return Circle(center, area.size / 2 if area.shape == "diameter" else area.size)


def along(area: Area, start: complex, heading: complex) -> Template:
    """Return the template of an area that runs from `start` along the unit vector `heading`."""
    near = {"cone": LINE_WIDTH, "line": area.width}.get(area.shape, area.size)
    far = area.width if area.shape == "line" else area.size
    shape = np.array([-0.5j * near, area.size - 0.5j * far, area.size + 0.5j * far, 0.5j * near])
    return Convex(start + shape * heading)


def covers(template: Template, centers: Points, sides: Numbers) -> Flags:
    """Return whether more than half of each square is inside."""
    depths = template.depths(centers)
    # A convex shape that misses a square's center covers half of it at most.
    covered = depths > 0
    cut = np.flatnonzero(covered & (depths < sides * abs(CORNERS[0])))
    if len(cut):
        areas = template.areas(centers[cut, None] + sides[cut, None] * CORNERS)
        covered[cut] = (areas / sides[cut] ** 2).round(6) > 0.5
    return covered


def shape(template: Template) -> shapely.Polygon:
    """Return a template as a Shapely polygon."""
    return shapely.Polygon(xy(template.corners()))


def fills(shape: shapely.Polygon, floor: shapely.Polygon) -> bool:
    """Return whether nearly all of a floor is inside a shape."""
    enough = FILLED * floor.area - 1e-6
    if shapely.area(shape) < enough:
        return False
    # An outline that was drawn by hand may cross itself.
    return bool(shapely.area(shapely.intersection(shapely.make_valid(floor), shape)) >= enough)


def outline(template: Template) -> Line:
    """Return a template as a closed line."""
    corners = [rounded(x, y) for x, y in xy(template.corners()).tolist()]
    return (*corners, corners[0])


def shares(template: Template, segments: Segments) -> dict[int, float]:
    """Return the fraction of each line that is inside, for the lines that the template touches."""
    enters, leaves = template.spans(segments)
    owners, owner = np.unique(segments.owner, return_inverse=True)
    lengths = abs(segments.b - segments.a)
    inside = np.bincount(owner, lengths * (leaves - enters)) / np.bincount(owner, lengths)
    inside = inside.round(6)  # Exactly half must not come out as just over half.
    return dict(zip(owners[inside > 0].tolist(), inside[inside > 0].tolist(), strict=True))

"""An area laid on the map: its outline, and how much of a wall or a creature lies inside."""

import cmath
from math import tau
from typing import NamedTuple

import numpy as np
import shapely

from petard.geometry.area import LINE_WIDTH, Area, Line
from petard.geometry.arrays import Numbers, Points, Segments, cross, xy
from petard.geometry.lines import rounded
from petard.parsing.refusals import Refused


class Circle(NamedTuple):
    center: complex
    radius: float

    def corners(self) -> Points:
        return np.array([self.center + cmath.rect(self.radius, tau * n / 72) for n in range(72)])

    def spans(self, segments: Segments) -> tuple[Numbers, Numbers]:
        """The shares of each segment at which it enters and leaves."""
        local = (self.center - segments.a) / (segments.b - segments.a)
        radius = self.radius / abs(segments.b - segments.a)
        half = np.sqrt((radius**2 - local.imag**2).clip(0))
        return (local.real - half).clip(0, 1), (local.real + half).clip(0, 1)

    def areas(self, squares: Points) -> Numbers:
        """The square feet inside of each row of four corners, by the true circle."""
        a, b = squares.ravel(), np.roll(squares, -1, axis=1).ravel()
        edges = Segments(a, b, np.arange(len(a)))
        enters, leaves = (edges.at(share) - self.center for share in self.spans(edges))
        a, b = a - self.center, b - self.center
        swept = np.angle(enters * a.conj() + 0.0) + np.angle(b * leaves.conj() + 0.0)
        wedges = (cross(enters, leaves) + self.radius**2 * swept) / 2
        return np.asarray(abs(wedges.reshape(-1, 4).sum(axis=1)))


class Convex(NamedTuple):
    points: Points
    """Clockwise, as the map is seen."""

    def corners(self) -> Points:
        return self.points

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


def is_burst(area: Area) -> bool:
    """Whether an area is centered where it is aimed, rather than starting at the attacker."""
    return area.shape not in ("cone", "line")


def lay(area: Area, at: complex, attacker: complex | None) -> Template:
    if area.shape == "cube":
        return Convex(at + CORNERS * area.size)
    if is_burst(area):
        return Circle(at, area.size if area.shape == "radius" else area.size / 2)
    if attacker is None or attacker == at:
        raise Refused(f"a {area.shape} needs a point to start from and another to aim at.")
    near, far = (LINE_WIDTH, area.size) if area.shape == "cone" else (area.width, area.width)
    shape = np.array([-0.5j * near, area.size - 0.5j * far, area.size + 0.5j * far, 0.5j * near])
    return Convex(attacker + shape * cmath.rect(1, cmath.phase(at - attacker)))


def outline(template: Template) -> Line:
    corners = [rounded(x, y) for x, y in xy(template.corners()).tolist()]
    return (*corners, corners[0])


def shares(template: Template, segments: Segments) -> dict[int, float]:
    """How much of each line is inside, for those that the template touches."""
    enters, leaves = template.spans(segments)
    owners, owner = np.unique(segments.owner, return_inverse=True)
    lengths = abs(segments.b - segments.a)
    # Rounded, so that exactly half stays exactly half.
    inside = (np.bincount(owner, lengths * (leaves - enters)) / np.bincount(owner, lengths)).round(
        6
    )
    return dict(zip(owners[inside > 0].tolist(), inside[inside > 0].tolist(), strict=True))

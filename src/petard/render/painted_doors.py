"""Covers a secret door that the map's own picture shows, with a copy of the wall beside it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import ceil, dist, floor
from typing import NamedTuple

import numpy as np
import shapely
from PIL import Image

from petard.geometry.area import Line, Point
from petard.geometry.arrays import Numbers, Points, polygons
from petard.geometry.lines import middle
from petard.scene.scene import Scene

# Lengths are in squares.
IN_FRONT, BEHIND = 0.2, 0.15
"""How far the copy reaches into the room, and beyond the wall's line."""
FRAME = 0.2
"""How far the copy reaches past each end of the door. A wall is not copied so near its ends."""
FADE = 0.06
CORE = 0.07
"""A door is compared with a wall only this near their lines, where no furniture stands."""
MOST_WALLS = 6
FARTHER = 5
"""How much better a wall must match, of 255, to be chosen over the one before it."""
ALIKE = 12
"""A door that differs from a wall by less than this, of 255, is hidden in the picture already."""


class Face(NamedTuple):
    """One side of a straight stretch of wall, in feet."""

    start: complex
    end: complex
    inward: complex
    """The unit vector that points into the room."""

    def at(self, along: Numbers, inward: Numbers) -> Points:
        way = (self.end - self.start) / abs(self.end - self.start)
        return np.asarray(self.start + along * way + inward * self.inward)


class Disguise(NamedTuple):
    """A secret door as it is seen from one zone, and that zone's walls, the likeliest first."""

    line: Line
    door: Face
    walls: tuple[Face, ...]
    revealed: bool
    """Whether the players can see into the zone."""


def disguises(scene: Scene, only_revealed: bool = False) -> tuple[Disguise, ...]:
    """Return a disguise for each side of each secret door or window on a map.

    Only walls of the same zone are copied, so that nothing of a dark room comes into view.
    """
    secret = [
        (line, zone)
        for name, each in scene.structures.items()
        if each.secret and each.kind in ("door", "window") and (line := scene.lines.get(name))
        for zone in each.zones
        if zone in scene.outlines and scene.zones[zone].kind != "solid"
        if scene.zones[zone].revealed or not only_revealed
    ]
    zones, walls = {zone for _, zone in secret}, defaultdict(list)
    for name, each in scene.structures.items() if secret else ():
        if each.kind == "wall" and name in scene.lines:
            for zone in zones.intersection(each.zones):
                walls[zone].append(scene.lines[name])
    found, grid = [], scene.mapped().grid
    for line, zone in secret:
        [floor] = polygons([scene.outlines[zone]])
        near = sorted(walls[zone], key=lambda wall: (dist(middle(wall), middle(line)), wall))
        steps = (step for wall in near[: 4 * MOST_WALLS] for step in pairwise(wall))
        long = (step for step in steps if dist(*step) > 3 * FRAME * grid)
        faces = [face for step in long for face in _faces(*step, floor, grid)]
        for door in _faces(line[0], line[-1], floor, grid) if faces else ():
            # A wall that faces the same way is lit and shaded like the door.
            alike = sorted(faces, key=lambda face: abs(face.inward - door.inward) > 0.5)
            found.append(
                Disguise(line, door, tuple(alike[:MOST_WALLS]), scene.zones[zone].revealed)
            )
    return tuple(sorted(found, key=lambda each: (each.line, each.revealed)))


def _faces(a: Point, b: Point, floor: shapely.Polygon, grid: float) -> Iterator[Face]:
    """Yield the sides of a straight line that face a floor."""
    start, end = complex(*a), complex(*b)
    for turn in (1j, -1j) if a != b else ():
        inward = turn * (end - start) / abs(end - start)
        probe = (start + end) / 2 + inward * FRAME * grid
        if shapely.contains_xy(floor, probe.real, probe.imag):
            yield Face(start, end, inward)


class Painting(NamedTuple):
    """A picture that covers a map from `corner`, with `scale` pixels to a foot each way."""

    image: Image.Image
    corner: Point
    scale: Point

    def pixels(self, points: Points) -> tuple[Numbers, Numbers]:
        (left, top), (across, down) = self.corner, self.scale
        return (points.real - left) * across, (points.imag - top) * down

    def colors(self, points: Points) -> Numbers:
        """Return the color at each point, or at the picture's edge for a point beyond it."""
        x, y = (
            np.floor(each).astype(np.intp).clip(0, side - 1)
            for each, side in zip(self.pixels(points), self.image.size, strict=True)
        )
        part = np.asarray(self.image.crop((x.min(), y.min(), x.max() + 1, y.max() + 1)))
        return np.asarray(part[y - y.min(), x - x.min()], np.float64)


def cover_doors(source: Painting, target: Painting, doors: Iterable[Disguise], grid: float) -> None:
    """Paint walls of `source` over the doors that stand out from them, in a part of it, `target`.

    A door that already looks like a wall is left alone, since a seam could only give it away.
    """
    patches = [
        patch
        for each in doors
        if (wall := _wall_to_copy(source, each, grid))
        and (patch := _patch(source, target, each.door, wall, grid))
    ]
    for patch in patches:
        target.image.paste(*patch)


def _wall_to_copy(picture: Painting, disguise: Disguise, grid: float) -> Face | None:
    """Return a usual wall whose floor is like the door's, or None if the door looks like wall."""
    faces = disguise.door, *disguise.walls

    def differences(nearest: float, farthest: float) -> Numbers:
        """Return how much each two faces differ, between two distances from their lines."""
        shares, inward = np.linspace(0.2, 0.8, 24)[:, None], np.linspace(nearest, farthest, 7)
        strips = (face.at(abs(face.end - face.start) * shares, inward * grid) for face in faces)
        looks = np.array([np.median(picture.colors(strip), axis=0) for strip in strips])
        return np.asarray(abs(looks - looks[:, None]).mean(axis=(2, 3)))

    door, *walls = np.sort(differences(-CORE, CORE))[:, 1]  # From the most similar other face.
    if door <= max(ALIKE, 2 * np.median(walls)):
        return None
    unlike = differences(IN_FRONT - FADE, 1.5 * IN_FRONT)[0, 1:] + walls
    return disguise.walls[int((unlike + FARTHER * np.arange(len(walls))).argmin())]


def _patch(
    source: Painting, target: Painting, door: Face, wall: Face, grid: float
) -> tuple[Image.Image, tuple[int, int], Image.Image] | None:
    """Return a copy of a wall that fits over a door, its place in the target, and its mask."""
    feet, frame = abs(door.end - door.start), FRAME * grid
    corners = door.at(np.array([[-frame], [feet + frame]]), np.array([-BEHIND, IN_FRONT]) * grid)
    columns, rows = (
        np.arange(max(0, floor(each.min())), min(side, ceil(each.max())))
        for each, side in zip(target.pixels(corners), target.image.size, strict=True)
    )
    if not (len(columns) and len(rows)):
        return None
    (across, down), corner = target.scale, complex(*target.corner)
    here = corner + (columns + 0.5) / across + 1j * (rows[:, None] + 0.5) / down - door.start
    along, inward = (here * feet / (door.end - door.start)).real, (here / door.inward).real
    span = abs(wall.end - wall.start) - 2 * frame
    # The copy starts in step with the wall, so that floor tiles line up, and is mirrored to fit.
    mirrored = frame + abs((along - frame + span) % (2 * span) - span)
    colors = source.colors(wall.at(mirrored, inward))
    margin = np.minimum.reduce(
        [along + frame, feet + frame - along, inward + BEHIND * grid, IN_FRONT * grid - inward]
    )
    mask = Image.fromarray((255 * (margin / (FADE * grid)).clip(0, 1)).astype(np.uint8))
    return Image.fromarray(colors.astype(np.uint8)), (int(columns[0]), int(rows[0])), mask

"""Samples and erases the walls in a map's own picture, so that damage can be drawn on it."""

from collections.abc import Iterable

import numpy as np
import shapely
from PIL import Image, ImageStat

from petard.geometry.area import Line
from petard.geometry.arrays import Segments
from petard.geometry.lines import cut, length, middle
from petard.render.palette import LOOKS, Color, mixed, shaded
from petard.render.pillow import Canvas
from petard.render.shapes import path
from petard.scene.kinds.sheet import Look

COVERED = 0.3
"""How far a painted wall is assumed to reach on each side of its line, in squares."""
SAMPLES = 15


def painted_color(canvas: Canvas, line: Line, look: Look) -> Color:
    """Return the color of a material along a line, as it is painted and lit in the picture."""
    around = canvas.box(path(line), 0.7 * canvas.grid)
    if line[0] == line[-1]:
        samples = [middle(line)]
    else:
        stops = [length(line) * (n + 0.5) / SAMPLES for n in range(SAMPLES)]
        samples = [part[-1] for part in cut(line, stops)][:-1]
    boxes = [box for spot in path(samples) if (box := canvas.box([spot], 0.03 * canvas.grid))]
    if not around or not boxes:
        return LOOKS[look]
    light = ImageStat.Stat(canvas.image.crop(around).convert("L")).mean[0]
    painted = np.concatenate(
        [np.asarray(canvas.image.crop(box))[..., :3].reshape(-1, 3) for box in boxes]
    )
    red, green, blue = np.percentile(painted, 65, axis=0).astype(int).tolist()
    color = mixed(LOOKS[look], (red, green, blue), 0.25 if look == "glass" else 0.85)
    return shaded(color, min(165, 40 + 0.75 * light) / max(20, sum(color) / 3))


def paint_out(canvas: Canvas, gaps: Iterable[Line]) -> None:
    """Erase the picture's walls along some gaps, by copying the floor beside them."""
    for patch in [_floor_over(canvas, gap) for gap in gaps]:
        if patch:
            canvas.image.paste(*patch)


def _floor_over(
    canvas: Canvas, gap: Line
) -> tuple[Image.Image, tuple[int, int], Image.Image] | None:
    """Return a patch of the floor on both sides of a gap, its place, and its mask."""
    ring, reach = gap[0] == gap[-1], COVERED * canvas.grid
    box = canvas.box(path(gap), 1.5 * reach)
    source = canvas.box(path(gap), 4 * reach + (length(gap) / 4 if ring else 0))
    if not box or not source:
        return None
    columns, rows = np.arange(box[0], box[2]) + 0.5, np.arange(box[1], box[3]) + 0.5
    here = (columns / canvas.across + 1j * rows[:, None] / canvas.down).ravel()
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
    there = here + normal * 2 * (1.35 * reach - apart).clip(0)  # Mirror the floor beside it.
    pixels = np.asarray(canvas.image.crop(source))
    x = (there.real * canvas.across - source[0]).astype(np.intp).clip(0, pixels.shape[1] - 1)
    y = (there.imag * canvas.down - source[1]).astype(np.intp).clip(0, pixels.shape[0] - 1)
    cover = ((1.35 - apart / reach) / 0.35).clip(0, 1) * (1.2 - beyond / reach * 10).clip(0, 1)
    shape = len(rows), len(columns)
    mask = Image.fromarray((255 * cover).astype(np.uint8).reshape(shape))
    return Image.fromarray(pixels[y, x].reshape(*shape, -1)), box[:2], mask

"""The SVG back end. Put its elements in a group that has no fill and round line joins."""

from collections.abc import Iterable
from functools import lru_cache
from typing import assert_never

from petard.geometry.area import Line
from petard.render.palette import Paint, opacity
from petard.render.shapes import Haze, Lines, Path, Polygons, Region, Shape


def draw(shapes: Iterable[Shape], grid: float) -> str:
    """Return the elements for some shapes. They hold nothing but numbers and colors.

    >>> draw([Polygons([[0, 2, 2 + 0.5j]], (255, 0, 0))], 5)
    '<path d="M0 0l2 0 0 .5z" fill="#ff0000"/>'
    """
    scale = 100 if grid >= 2 else 1000
    return "".join(_element(shape, scale) for shape in shapes if shape[0])


def color(paint: Paint) -> str:
    """Return a paint as CSS writes it."""
    return f"#{bytes(paint).hex()}"


@lru_cache(100_000)
def line_data(line: Line) -> str:
    """Return a line of the map as the `d` of a path.

    >>> line_data(((0, 0), (10.0, 2.5)))
    'M0 0L10 2.5'
    """
    closed = len(line) > 2 and line[0] == line[-1]
    return "M" + "L".join(f"{x:.7g} {y:.7g}" for x, y in line) + "Z" * closed


def lines_data(lines: Iterable[Line]) -> str:
    """Return several lines, such as the rings of an outline, as the `d` of one path."""
    return "".join(map(line_data, lines))


def _element(shape: Shape, scale: int) -> str:
    match shape:
        case Lines(paths, paint, width, ends, dashes):
            more = "" if ends == "flat" else f' stroke-linecap="{ends}"'
            more += f' stroke-dasharray="{dashes[0]:.4g} {dashes[1]:.4g}"' if dashes else ""
            return f'<path d="{_data(paths, scale)}"{_stroke(paint, width)}{more}/>'
        case Haze(paths, paint, width):
            # Two faint lines stand in for a blur, which would slow every repaint.
            faint = (*paint[:3], opacity(paint) // 2)
            line = f'<path class="haze" d="{_data(paths, scale)}" stroke-linecap="round"'
            return "".join(f"{line}{_stroke(faint, width * share)}/>" for share in (1.25, 0.7))
        case Polygons(rings, paint, edge, edge_width):
            more = _stroke(edge, edge_width) if edge else ""
            return f'<path d="{_data(rings, scale, "z")}" fill="{color(paint)}"{more}/>'
        case Region(outline, cover):
            fill = f"url(#{cover})" if isinstance(cover, str) else color(cover)
            return f'<path d="{lines_data(outline)}" fill="{fill}" fill-rule="evenodd"/>'
        case _:
            assert_never(shape)


def _stroke(paint: Paint, width: float) -> str:
    return f' stroke="{color(paint)}" stroke-width="{width:.3g}"'


def _data(paths: Iterable[Path], scale: int, end: str = "") -> str:
    """Return path data in short relative steps, since rubble makes up most of a live update."""
    parts = []
    for first, *rest in paths:
        x, y = round(first.real * scale), round(first.imag * scale)
        start, steps = f"M{x / scale:.8g} {y / scale:.8g}l", []
        for point in rest or [first]:
            dx, dy = round(point.real * scale) - x, round(point.imag * scale) - y
            steps.append(f"{dx / scale:.8g} {dy / scale:.8g}")
            x, y = x + dx, y + dy
        parts.append(f"{start}{' '.join(steps)}{end}")
    data = "".join(parts).replace(" 0.", " .").replace("l0.", "l.").replace("-0.", "-.")
    return data.replace(" -", "-")

"""The shapes of damage: cracks, dust, rubble, fallen roofs and fire.

Randomness is seeded by a thing's position, so it looks the same each time and cannot leak its name.
"""

from collections.abc import Iterator, Sequence
from itertools import compress, pairwise
from random import Random
from typing import NamedTuple

import numpy as np
import shapely

from petard.geometry.area import Line, Outline
from petard.geometry.lines import length, middle
from petard.render.board import Piece, Room
from petard.render.palette import (
    DARK,
    DEBRIS,
    DUST,
    EMBER,
    FIRE,
    FLAME,
    INK,
    LOOKS,
    RIM,
    Color,
    shaded,
)
from petard.render.shapes import Haze, Path, Polygons, Region, Shape, Style, path
from petard.scene.kinds.sheet import Look

_CRACKS = {"battered": 2, "breached": 2.4, "compromised": 3.2}
_STONES = {"battered": 2, "breached": 11, "compromised": 12, "razed": 13}
"""These two tables give counts per square of wall."""
_FINER = 2.4
"""A fine style has this many times as many stones."""
MOST_SQUARES = 6
"""A live screen draws no more marks on a long piece than on one of this many squares."""
MOST_STONES = 20_000
MOST_FLAMES = 120
"""The most flames in one room on a live screen."""
_FLAME_OUTLINE = 0.4j, -0.45 + 0.15j, -0.42 - 0.4j, 0.12 - 1.3j, 0.2 - 0.55j, 0.48 + 0.02j


class _Stone(NamedTuple):
    size: float
    at: complex


def damage(piece: Piece, style: Style, color: Color | None = None) -> Iterator[Shape]:
    """Yield a piece's cracks, rubble and fire. The rubble has `color`, or its material's."""
    if piece.stage != "undamaged":
        rng, (gap, standing) = _seeded_rng(piece.stroke.line), piece.parts()
        if gap:
            yield Haze([path(gap)], (*DUST, 80), 0.8 * style.grid)
        if standing and not piece.stroke.open:
            yield from _cracks(standing, _CRACKS[piece.stage], style, rng)
        stones = _heap(piece, style, rng)
        yield from _rubble(stones, piece.look, color or LOOKS[piece.look], style, rng)
    if piece.burning:
        yield from fire(piece.stroke.line, style)


def fire(line: Line, style: Style) -> Iterator[Shape]:
    """Yield flames along a line."""
    grid, rng = style.grid, _seeded_rng(line)
    yield Haze([path(line)], (*FIRE, 150), 0.6 * grid)
    flames = [
        (at + way * grid * rng.uniform(-0.16, 0.16) * 1j, grid * rng.uniform(0.18, 0.3))
        for at, way in _along(line, _count(line, 5, style), rng)
    ]
    yield from _flames(flames, grid)


def room_fire(outline: Outline, style: Style) -> Iterator[Shape]:
    """Yield the glow and the flames of a room that is on fire."""
    grid, rng = style.grid, _seeded_rng(outline[0])
    yield Region(outline, (*EMBER, 150))
    places = _scattered(
        outline, 0.3 * grid, 2.2 / grid**2, MOST_STONES if style.fine else MOST_FLAMES, rng
    )
    sizes = (grid * (0.14 + 0.26 * rng.random() ** 2) for _ in places)
    yield from _flames(sorted(zip(places, sizes, strict=True), key=lambda f: f[0].imag), grid)


def fallen_deck(room: Room, style: Style) -> Iterator[Shape]:
    """Yield the gap where a bridge or deck was, with the broken ends along its edge."""
    look: Look = "wood" if room.timber else "stone"
    edge, rng = room.outline[0], _seeded_rng(room.outline[0])
    yield Region(room.outline, (*DARK, 215))
    ends = _along(edge, _count(edge, 6, style), rng)
    stones = [_Stone(rng.uniform(0.06, 0.16) * style.grid, at) for at, _ in ends]
    yield from _rubble(stones, look, LOOKS[look], style, rng)


def _flames(flames: Sequence[tuple[complex, float]], grid: float) -> Iterator[Shape]:
    outer, inner = (
        [[at + point * size * share for point in _FLAME_OUTLINE] for at, size in flames]
        for share in (1, 0.55)
    )
    yield Polygons(outer, FIRE, EMBER, 0.02 * grid)
    yield Polygons(inner, FLAME)


def fallen_roof(
    outline: Outline, timber: bool, style: Style, color: Color = DEBRIS, margin: float = 0.3
) -> Iterator[Shape]:
    """Yield the stones and beams that fill a room, leaving `margin` squares along its walls."""
    yield Region(outline, (*DUST, 155))
    grid, rng = style.grid, _seeded_rng(outline[0])
    places = _scattered(outline, margin * grid, 16 / grid**2, MOST_STONES, rng)
    stones = [_Stone((0.035 + 0.27 * rng.random() ** 4) * grid, place) for place in places]
    yield from _rubble(stones, "stone", color, style, rng)
    beams = [
        _Stone(rng.uniform(0.15, 0.3) * grid, stone.at) for stone in stones[:: 14 if timber else 60]
    ]
    yield from _rubble(beams, "wood", shaded(LOOKS["wood"], sum(color) / 480), style, rng)


def _scattered(
    outline: Outline, margin: float, density: float, most: int, rng: Random
) -> list[complex]:
    """Return random points in a zone, clear of its edge, at `density` per square foot."""
    floor = shapely.make_valid(shapely.Polygon(outline[0], outline[1:])).buffer(-margin)
    if floor.is_empty:
        return []
    left, top, right, bottom = floor.bounds
    count = min(most, round(density * (right - left) * (bottom - top)))
    places = [complex(rng.uniform(left, right), rng.uniform(top, bottom)) for _ in range(count)]
    return list(compress(places, shapely.contains_xy(floor, np.real(places), np.imag(places))))


def _seeded_rng(line: Line) -> Random:
    return Random(repr(path(line)))


def _count(line: Line, per_square: float, style: Style) -> int:
    squares = max(1, length(line) / style.grid)
    return round(per_square * (squares if style.fine else min(squares, MOST_SQUARES)))


def _along(line: Line, count: int, rng: Random) -> list[tuple[complex, complex]]:
    """Return random points on a line, each with the line's direction there."""
    steps = [(a, b - a) for a, b in pairwise(path(line)) if a != b]
    chosen = rng.choices(steps, [abs(step) for _, step in steps], k=count) if steps else []
    return [(start + step * rng.random(), step / abs(step)) for start, step in chosen]


def _cracks(lines: Sequence[Line], per_square: float, style: Style, rng: Random) -> Iterator[Shape]:
    """Yield jagged slits across some lines, which are widest in the middle."""
    grid, rings, reach = style.grid, list[Path](), 4 if style.fine else 2
    for line in lines:
        count = round(per_square * length(line) / grid)
        for at, way in _along(line, min(max(1, count), _count(line, per_square, style)), rng):
            across = way * grid * 1j ** rng.uniform(0.6, 1.4)
            half = rng.uniform(0.17, 0.26)
            spine = [
                (at + across * complex(half * n / reach, rng.uniform(-0.045, 0.045)), n / reach)
                for n in range(-reach, reach + 1)
            ]
            sides = [(point, across * 0.03j * (1 - out**2)) for point, out in spine]
            rings.append([p + side for p, side in sides] + [p - side for p, side in sides[-2:0:-1]])
    if style.fine:
        lit = [[point + grid * (0.014 + 0.014j) for point in ring] for ring in rings]
        yield Polygons(lit, (*RIM, 130))
    yield Polygons(rings, INK)


def _heap(piece: Piece, style: Style, rng: Random) -> list[_Stone]:
    """Return the stones that lie in a piece's gap, or the chips at its foot if it has none."""
    grid, (gap, standing) = style.grid, piece.parts()
    line = gap or piece.stroke.line
    closed, center, span = line[0] == line[-1], complex(*middle(line)), length(line)
    density = _STONES[piece.stage] * (_FINER if style.fine else 1) / (1 + closed)
    stones = []
    for at, way in _along(line, _count(line, density, style), rng):
        if gap:
            aside = max(-0.95, min(0.95, rng.gauss(0, 0.36 if style.fine else 0.3)))
            # The largest pieces fall nearest.
            size = 0.16 * rng.random() ** 2.2 * (1 - abs(aside))
            if standing:  # Keep the middle of a breach clear, so that it looks passable.
                size *= min(1, 0.3 + 1.8 * abs(at - center) / span + abs(aside) / 2)
            size += 0.025 if style.fine else 0.065
        else:
            aside = rng.choice((-1, 1)) * rng.uniform(0.2, 0.45)
            size = rng.uniform(0.025, 0.06)
        stones.append(_Stone(size * grid, at + way * grid * complex(rng.gauss(0, 0.1), aside)))
    broken_ends = path((line[0], line[-1])) if gap and not closed else []
    for end in broken_ends * (4 if style.fine else 2):
        near = complex(rng.uniform(-0.1, 0.1), rng.uniform(-0.1, 0.1))
        stones.append(_Stone(rng.uniform(0.07, 0.12) * grid, end + near * grid))
    return stones


def _rubble(
    stones: list[_Stone], look: Look, color: Color, style: Style, rng: Random
) -> Iterator[Shape]:
    """Yield stones, or the shards or splinters of glass, wood or bone."""
    cut = [(size, at, _fragment(look, size, rng)) for size, at in sorted(stones, key=_size)]
    if not style.fine:
        for shade, light in enumerate((0.84, 1.08, 1.3)):
            rings = [[at + point for point in ring] for _, at, ring in cut[shade::3]]
            yield Polygons(rings, shaded(color, light), INK, 0.018 * style.grid)
        return
    shadows = [[at + size * (0.25 + 0.35j) + p * 1.15 for p in ring] for size, at, ring in cut]
    yield Polygons(shadows, (*INK, 110))
    for size, at, ring in cut:
        tone = shaded(color, rng.uniform(0.78, 1.2))
        yield Polygons([[at + p for p in ring]], shaded(tone, 0.74), shaded(tone, 0.3), size * 0.14)
        yield Polygons([[at - size * (0.1 + 0.14j) + p * 0.68 for p in ring]], shaded(tone, 1.1))


def _size(stone: _Stone) -> float:
    return stone.size


def _fragment(look: Look, size: float, rng: Random) -> Path:
    """Return the corners of one fragment, around its center."""
    count = 3 if look == "glass" else 4 if look == "wood" else rng.randint(4, 6)
    long, wide = (2.4, 0.42) if look in ("wood", "bone") else (rng.uniform(1, 1.3), 0.85)
    turn = size * 1j ** rng.uniform(0, 4)
    ring = (1j ** (4 * (n + rng.uniform(0.25, 0.75)) / count) for n in range(count))
    return [complex(point.real * long, point.imag * wide) * turn for point in ring]

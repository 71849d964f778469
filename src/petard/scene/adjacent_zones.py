"""Finds the zones that a structure touches on the map, ignoring its `zones` key.

Every command asks this about a few structures, so it is plain Python and does not load Shapely.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from math import ceil, dist

from petard.geometry.area import Line, Outline, Point
from petard.geometry.lines import GAP, middle
from petard.scene.scene import Scene
from petard.scene.storeys import plans

PROBE_OFFSET = 0.02
"""How many feet to the side of a wall the floor is tested."""
BANDS = 256


class Floor:
    """A zone's edges, sorted into horizontal bands so that testing a point needs few of them."""

    def __init__(self, outline: Outline) -> None:
        xs, ys = zip(*outline[0], strict=True)
        self._left, self._top, self._right, self._bottom = min(xs), min(ys), max(xs), max(ys)
        edges = [(*a, *b) for ring in outline for a, b in pairwise(ring) if a[1] != b[1]]
        self._step = (self._bottom - self._top) / min(BANDS, 1 + len(edges) // 4) or 1
        self._bands = defaultdict[int, list[tuple[float, float, float, float]]](list)
        for edge in edges:
            first, last = sorted(int((y - self._top) // self._step) for y in edge[1::2])
            for band in range(max(first, 0), min(last, BANDS) + 1):
                self._bands[band].append(edge)

    def contains(self, x: float, y: float) -> bool:
        if not (self._left <= x <= self._right and self._top <= y <= self._bottom):
            return False
        inside = False
        for x0, y0, x1, y1 in self._bands[int((y - self._top) // self._step)]:
            if (y0 > y) != (y1 > y) and x < x0 + (x1 - x0) * (y - y0) / (y1 - y0):
                inside = not inside
        return inside


class Floors(dict[str, Floor]):
    """The floors of some zones, each made when it is first needed."""

    def __init__(self, outlines: Mapping[str, Outline]) -> None:
        self.outlines = outlines

    def __missing__(self, name: str) -> Floor:
        floor = self[name] = Floor(self.outlines[name])
        return floor

    def containing(self, spot: Point, names: Iterable[str]) -> str | None:
        """Return the first of the named zones that contains a point, or None."""
        for name in names:
            if self[name].contains(*spot):
                return name
        return None


_cached_floors = Floors({})


def adjacent_zones(scene: Scene, name: str) -> Iterator[str]:
    """Yield the zones beside or around a structure. A zone may be yielded more than once."""
    global _cached_floors
    floors, map = _cached_floors, scene.mapped()
    if floors.outlines is not scene.outlines:
        floors = _cached_floors = Floors(scene.outlines)
    structure, line = scene.structures[name], scene.lines[name]
    likely = [
        zone
        for zone in structure.zones
        if zone in scene.outlines and scene.zones[zone].storey == structure.storey
    ]

    def anywhere(spot: Point) -> str | None:
        return floors.containing(spot, plans(scene)[structure.storey].outlines)

    if not structure.along(line).parts_zones:
        x, y = middle(line)  # It may stand on the very edge of its zone.
        around = [
            (x + dx, y + dy)
            for dx in (-PROBE_OFFSET, PROBE_OFFSET)
            for dy in (-PROBE_OFFSET, PROBE_OFFSET)
        ]
        own = [zone for spot in around if (zone := floors.containing(spot, likely))]
        yield from own or filter(None, [anywhere((x, y))])
        return
    for (x, y), (dx, dy) in _probes(line, map.grid):
        near = x + dx * PROBE_OFFSET, y + dy * PROBE_OFFSET
        zone = floors.containing(near, likely)
        if not zone and 0 < near[0] < map.width and 0 < near[1] < map.height:
            far = 1.05 * GAP * map.grid  # Reach past the sliver inside a double-drawn wall.
            zone = anywhere(near) or floors.containing((x + dx * far, y + dy * far), likely)
        if zone:
            yield zone


def _probes(line: Line, grid: float) -> Iterator[tuple[Point, Point]]:
    """Yield points about a square apart along a line, each with a unit normal to either side."""
    for (x0, y0), (x1, y1) in pairwise(line):
        feet = dist((x0, y0), (x1, y1))
        count = ceil(feet / grid - 1e-6)
        for number in range(count):
            share = (number + 0.5) / count
            spot = x0 + (x1 - x0) * share, y0 + (y1 - y0) * share
            yield spot, ((y0 - y1) / feet, (x1 - x0) / feet)
            yield spot, ((y1 - y0) / feet, (x0 - x1) / feet)

"""The scene file's geometry: `[map]`, a structure's `line`, and a zone's `at` or `outline`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from math import ceil
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from petard.geometry.area import Line, Outline, Point
from petard.geometry.lines import SQUARE, box, length
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import read, written
from petard.parsing.words import find, match
from petard.scene.kinds.base import Entry
from petard.scene.map import SET_PICTURE, Map
from petard.scene.mapping import bordering, objects, placing, zoning
from petard.scene.materials import made_of
from petard.scene.play import Play
from petard.scene.rules import Rules
from petard.scene.scene import Kind, Scene
from petard.scene.things import Position

KEYS: dict[Kind, tuple[str, ...]] = {
    "structure": ("line", "sections"),
    "zone": ("at", "outline", "holes"),
}
LONGEST_CUT = 10_000
PILLAR = 2.5
"""How wide a support is, in feet, when only its center is given."""

_Ring = Annotated[tuple[Position, ...], Meta(min_length=3)]
_BETWEEN_POINTS = re.compile(r"\s*;\s*|(?<=\d)\s+(?=[-\d])|\]\s*,\s*\[")


class Layout:
    """Gathers a document's geometry as its things are read, and then lays it on the map."""

    def __init__(self, play: Play, map: object) -> None:
        self._play, self._before = play, play.scene
        self._lines: dict[str, Line] = {}
        self._outlines: dict[str, Outline] = {}
        self._claims: dict[str, Point] = {}
        self._given: dict[Kind, dict[str, Entry]] = defaultdict(dict)
        self._groups: dict[str, list[str]] = defaultdict(list)
        if map is not None:
            with at(Key("map")):
                if play.scene.map:
                    raise Refused("the table has a map already. Leave this one out.")
                if isinstance(map, dict) and match("picture", map):
                    raise Refused("a scene file holds no picture. Add it with ", SET_PICTURE, ".")
                if isinstance(map, dict):  # Files that 0.1.0 wrote have the older name.
                    map = {"elevation" if key == "storey" else key: map[key] for key in map}
                play.set(map=checked_map(read(Map, map), play.rules))

    def take(self, kind: Kind, name: str, entry: Entry, counted: bool) -> None:
        """Take the geometry out of one thing's entry. Those written with a count share a place."""
        if counted and kind == "creature":
            self._groups[entry["group"]].append(name)
        self._given[kind][name] = entry
        if kind == "structure" and "line" in entry:
            with at(Key("line")):
                points = read(tuple[Position, ...], _points(entry.pop("line")))
                self._lines[name] = line_of(points, str(entry.get("kind", "")).lower() == "support")
        if kind == "zone" and "outline" in entry:
            with at(Key("outline")):
                rings = [
                    _points(entry.pop("outline")),
                    *read(tuple[Any, ...], entry.pop("holes", ())),
                ]
                self._outlines[name] = tuple(_closed(read(_Ring, ring)) for ring in rings)
        elif kind == "zone" and "at" in entry:
            with at(Key("at")):
                self._claims[name] = read(Position, entry.pop("at"))
        if kind == "zone" and entry.keys() & set(KEYS[kind]):
            raise Refused("give it either at, or an outline with any holes.")

    def finish(self) -> None:
        play = self._play
        for name, keys in self._given["structure"].items():
            structure = play.scene.structures[name]
            if line := objects.shaped(structure, self._lines.get(name), keys):
                self._lines[name] = line
                objects.stand(play, name, line)
            if structure.at and self._before.map:
                with at(f"structures.{name}"):
                    self._before.map.check_holds(structure.at)
        if self._outlines:
            play.edit("outlines").update(self._outlines)
        if not play.scene.map and (self._lines or self._outlines or self._claims):
            play.set(map=_around(play.scene, self._claims.values()))
        zoned = {name for name, entry in self._given["structure"].items() if "zones" in entry}
        if self._claims or (
            not self._outlines and (self._lines or play.scene.map != self._before.map)
        ):
            zones = self._given["zone"]
            claims = {name: zoning.Claim(at, zones[name]) for name, at in self._claims.items()}
            zoning.rezone(play, self._before, claims, zoned)
        elif self._outlines:
            bordering.border(play, self._before, play.scene.lines, written=zoned)
        self._place()

    def _place(self) -> None:
        play, names = self._play, self._given["creature"]
        waiting = defaultdict(list)
        for name in names:
            creature = play.scene.creatures[name]
            if creature.at:
                placing.put(play, name, creature.at)
            elif creature.zone in play.scene.outlines and "at" not in names[name]:
                waiting[creature.zone].append(name)
        for members in self._groups.values():
            if start := play.scene.creatures[members[0]].at:
                placing.spread(play, members, start)
        for zone, members in waiting.items():
            placing.enter(play, members, zone)
        for name in names:
            if play.scene.creatures[name].zone not in self._given["zone"]:
                placing.light(play, name)


def checked_map(map: Map, rules: Rules) -> Map:
    """Return a map with its weight and supports properly spelled. Unknown words are refused."""
    if map.material:
        made_of(map.material, rules)
    return replace(
        map,
        weight=map.weight and find(map.weight, rules.collapse.weights, "weight"),
        supports=map.supports and find(map.supports, rules.collapse.supports, "kind of supports"),
    )


def cut_up(name: str, entry: Entry) -> dict[str, Entry]:
    """The structures that an entry stands for: itself, or the `sections` of a long wall."""
    with at(Key("sections")):
        if not read(bool, entry.pop("sections", False)):
            return {name: entry}
        if "line" not in entry:
            raise Refused("give it a line to cut into sections.")
    from petard.geometry.sections import cut_wall

    with at(Key("line")):
        line = line_of(read(tuple[Position, ...], _points(entry["line"])), support=False)
        if length(line) > LONGEST_CUT:
            raise Refused(f"a wall to cut into sections can be at most {LONGEST_CUT:,} ft long.")
    return {f"{name}-{n}": entry | {"line": piece} for n, piece in enumerate(cut_wall(line), 1)}


def line_of(points: tuple[Point, ...], support: bool) -> Line:
    """A structure's line. A support may be given as just its center."""
    if support and len(points) == 1:
        return box(points[0], PILLAR)
    line = tuple(point for point, _ in groupby(points))
    if length(line) < 0.01:
        raise Refused("a line needs two different points, such as [[0, 0], [10, 0]].")
    return _closed(line) if line[0] == line[-1] else line


def _points(raw: object) -> object:
    """Points as they are typed on one line: "0,0 10,0"."""
    return _BETWEEN_POINTS.split(raw.strip()) if isinstance(raw, str) else raw


def _closed(ring: Line) -> Line:
    if len(set(ring)) < 3:
        raise Refused("a closed shape needs three different points.")
    return ring if ring[0] == ring[-1] else (*ring, ring[0])


def _around(scene: Scene, claims: Iterable[Point]) -> Map:
    """A map with two squares to spare beyond all that is on it."""
    points = [point for line in scene.lines.values() for point in line]
    points += [point for outline in scene.outlines.values() for point in outline[0]]
    points += [*claims, *(each.at for each in scene.creatures.values() if each.at)]
    width, height = (
        (ceil(max(0, *axis) / SQUARE) + 2) * SQUARE for axis in zip(*points, strict=True)
    )
    with at(Key("map")):
        return read(Map, {"width": width, "height": height})


def geometry_of(scene: Scene, name: str, kind: Kind) -> Entry:
    """The keys that put a thing back exactly where it is, with nothing left to be worked out.

    A key with the value None is one that the others make needless.
    """
    if kind == "structure" and name in scene.lines:
        structure, line = scene.structures[name], scene.lines[name]
        zones = {"zones": list(structure.zones)}
        if line == objects.shaped(structure, None, ["at"]):
            return zones
        return zones | {"line": written(line), "at": None, "size": None}
    if kind == "zone" and name in scene.outlines:
        outer, *holes = written(scene.outlines[name])
        return {"outline": outer} | ({"holes": holes} if holes else {})
    if kind == "creature" and scene.outlines and not scene.creatures[name].at:
        return {"at": written(None)}
    return {}

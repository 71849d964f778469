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
from petard.parsing.values import read, table_of, written
from petard.parsing.words import find, match
from petard.scene.kinds.base import Entry
from petard.scene.map import SET_PICTURE, Map
from petard.scene.mapping import borders, objects, placing, zoning
from petard.scene.mapping.stacking import restack
from petard.scene.materials import made_of
from petard.scene.play import Play
from petard.scene.scene import Kind, Scene
from petard.scene.storeys import check_storey, map_of, storeys_of, with_map
from petard.scene.things import Position, Storey

KEYS: dict[Kind, tuple[str, ...]] = {
    "structure": ("line", "sections", "like"),
    "zone": ("at", "outline", "holes"),
}
LONGEST_CUT = 10_000
PILLAR = 2.5
"""How wide a support is, in feet, when only its center is given."""

_Ring = Annotated[tuple[Position, ...], Meta(min_length=3)]
_BETWEEN_POINTS = re.compile(r"\s*;\s*|(?<=\d)\s+(?=[-\d])|\]\s*,\s*\[")


class Layout:
    """Gathers a document's geometry as its things are read, and then lays it on the map."""

    def __init__(self, play: Play, map: object, storeys: object) -> None:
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
                if isinstance(map, dict):  # Files that 0.1.0 wrote have the older name.
                    map = {"elevation" if key == "storey" else key: map[key] for key in map}
                play.set(map=_read_map(map, None, play.scene))
        with at(Key("storeys")):
            self._storeys = table_of(storeys)

    def take(self, kind: Kind, name: str, entry: Entry, counted: bool) -> None:
        """Remove the geometry from an entry, and keep it. `counted` creatures share one place."""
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
        """Put the geometry on the map, find the zones, and place the creatures."""
        play = self._play
        for name, keys in self._given["structure"].items():
            structure = play.scene.structures[name]
            if line := objects.shaped(structure, self._lines.get(name), keys):
                self._lines[name] = line
                objects.stand(play, name, line)
            if structure.at and self._before.map:
                with at(f"structures.{name}"):
                    map_of(self._before, structure.storey).check_holds(structure.at)
        if self._outlines:
            play.edit("outlines").update(self._outlines)
        if not play.scene.map and (self._lines or self._outlines or self._claims):
            play.set(map=_map_around(play.scene, self._claims.values()))
        for word, raw in self._storeys.items():
            with at(f"storeys.{str(word)[:60]}"):
                self._add_storey(read(Storey, word), raw)
        if play.scene.map and (self._lines or self._outlines or self._claims or self._new_maps()):
            self._find_zones()
        self._place_creatures()

    def _add_storey(self, storey: int, raw: object) -> None:
        scene = self._play.scene
        if not storey:
            raise Refused("storey 0 is the ground, whose keys go in [map].")
        if storey in storeys_of(self._before):
            raise Refused("the table has that storey already. Leave this one out.")
        self._play.scene = with_map(scene, storey, _read_map(raw, scene.mapped().blank(), scene))

    def _new_maps(self) -> set[int]:
        return set(storeys_of(self._play.scene)) - set(storeys_of(self._before))

    def _find_zones(self) -> None:
        """Find zones from the walls, except on a storey whose zones all come with outlines."""
        play, scene, given = self._play, self._play.snapshot(), self._given["zone"]
        zoned = {name for name, entry in self._given["structure"].items() if "zones" in entry}
        claims = {
            name: zoning.Claim(at, scene.zones[name].storey, given[name])
            for name, at in self._claims.items()
        }
        claimed = {each.storey for each in claims.values()}
        outlined = {scene.zones[name].storey for name in self._outlines} - claimed
        walled = {scene.structures[name].storey for name in self._lines}
        for name in self._outlines:
            if scene.zones[name].storey and "revealed" not in given[name]:
                play.change("zones", name, revealed=False)
        storeys = sorted((claimed | walled | self._new_maps()) - outlined)
        zoning.find_zones(play, self._before, storeys, claims, zoned)
        if outlined:
            lines = [name for name in scene.lines if scene.structures[name].storey in outlined]
            borders.update_borders(play, self._before, lines, written=zoned)
        restack(play, self._before, given)

    def _place_creatures(self) -> None:
        play, names = self._play, self._given["creature"]
        unplaced = defaultdict(list)
        for name in names:
            creature = play.scene.creatures[name]
            if creature.zone and not (creature.at and "storey" in names[name]):
                play.change("creatures", name, storey=play.scene.zones[creature.zone].storey)
            elif play.scene.outlines:
                with at(f"creatures.{name}"):
                    check_storey(play.scene, creature.storey)
            if creature.at:
                placing.put(play, name, creature.at)
            elif creature.zone in play.scene.outlines and "at" not in names[name]:
                unplaced[creature.zone].append(name)
        for members in self._groups.values():
            if start := play.scene.creatures[members[0]].at:
                placing.spread(play, members, start)
        for zone, members in unplaced.items():
            placing.enter(play, members, zone)
        for name in names:
            creature = play.scene.creatures[name]
            keys = self._given["zone"].get(creature.zone or "")
            if keys is None or (creature.storey and "revealed" not in keys):
                placing.reveal_hero_zone(play, name)


def _read_map(raw: object, like: Map | None, scene: Scene) -> Map:
    if isinstance(raw, dict) and match("picture", raw):
        raise Refused("a scene file holds no picture. Add it with ", SET_PICTURE, ".")
    return checked_map(read(Map, raw, like).without_files(), scene)


def checked_map(map: Map, scene: Scene) -> Map:
    """Return a map with its weight and supports properly spelled. Unknown words are refused."""
    rules = scene.rules
    if map.material:
        made_of(map.material, scene)
    return replace(
        map,
        weight=map.weight and find(map.weight, rules.collapse.weights, "weight"),
        supports=map.supports and find(map.supports, rules.collapse.supports, "kind of supports"),
    )


def split_into_sections(name: str, entry: Entry) -> dict[str, Entry]:
    """Return the entries that an entry makes: itself, or a long wall's `sections`."""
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
    """Return a structure's line. A support may be given as just its center."""
    if support and len(points) == 1:
        return box(points[0], PILLAR)
    line = tuple(point for point, _ in groupby(points))
    if length(line) < 0.01:
        raise Refused("a line needs two different points, such as [[0, 0], [10, 0]].")
    return _closed(line) if line[0] == line[-1] else line


def _points(raw: object) -> object:
    """Return points that are typed on one line, such as "0,0 10,0", as a list."""
    return _BETWEEN_POINTS.split(raw.strip()) if isinstance(raw, str) else raw


def _closed(ring: Line) -> Line:
    if len(set(ring)) < 3:
        raise Refused("a closed shape needs three different points.")
    return ring if ring[0] == ring[-1] else (*ring, ring[0])


def _map_around(scene: Scene, claims: Iterable[Point]) -> Map:
    """Return a map with two squares to spare beyond everything that is on it."""
    points = [point for line in scene.lines.values() for point in line]
    points += [point for outline in scene.outlines.values() for point in outline[0]]
    points += [*claims, *(each.at for each in scene.creatures.values() if each.at)]
    width, height = (
        (ceil(max(0, *axis) / SQUARE) + 2) * SQUARE for axis in zip(*points, strict=True)
    )
    with at(Key("map")):
        return read(Map, {"width": width, "height": height})


def geometry_of(scene: Scene, name: str, kind: Kind) -> Entry:
    """Return the keys that put a thing back exactly where it is.

    A key whose value is None is redundant, and is to be left out of the entry.
    """
    if kind == "structure" and name in scene.lines:
        structure, line = scene.structures[name], scene.lines[name]
        zones = {"zones": list(structure.zones)}
        if line == objects.shaped(structure, None, ["at"]):
            return zones
        return zones | {"line": written(line), "at": None, "size": None}
    if kind == "zone" and name in scene.outlines:
        outer, *holes = ([*map(list, ring)] for ring in scene.outlines[name])
        zone = scene.zones[name]
        keys: Entry = {"outline": outer} | ({"holes": holes} if holes else {})
        if len(storeys_of(scene)) > 1:
            keys |= {"above": list(zone.above), "height": zone.height, "revealed": zone.revealed}
        return keys
    if kind == "creature" and scene.outlines and not scene.creatures[name].at:
        return {"at": written(None)}
    return {}

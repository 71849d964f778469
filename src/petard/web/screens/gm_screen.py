"""The live parts of the GM's screen: the map, the cards, what is owed, and the log."""

from typing import NamedTuple

from petard.geometry.area import Point
from petard.geometry.lines import SQUARE
from petard.narration import MOST_DECISIONS
from petard.render import svg
from petard.render.board import Piece, Room
from petard.render.shapes import Style
from petard.scene.decisions import decisions
from petard.scene.map import Map
from petard.scene.materials import look
from petard.scene.relations import Relations
from petard.scene.scene import TARGETS, Scene
from petard.scene.visibility import known_as
from petard.table import Entry, Table
from petard.views.cards import ZoneCard, attack_card, creature_card, structure_card, zone_card
from petard.web.screens import map_layers, tiles
from petard.web.screens.offers import offers_for_decision
from petard.web.screens.updates import Layer, LayerCache, PieceCache, Screen
from petard.web.templating import macros

LOG_SHOWN = 40
MOST_CARDS = 40
"""A map with more zones or sections than this has cards only for those that are in trouble."""


class _Zone(NamedTuple):
    card: str = ""
    row: str = ""
    floor: str = ""
    area: str = ""
    label: str = ""


class _Structure(NamedTuple):
    card: str
    section: str = ""
    walls: tuple[map_layers.Wall, ...] = ()


class GmScreen:
    def __init__(self, table: Table, seat: str) -> None:
        self._table, self._seat = table, seat
        self._revision = 0
        self._all_ground, self._all_attacks = LayerCache(), LayerCache()
        self._screen: Screen = {}
        self._entries: list[Entry] = []
        self._log = PieceCache[str]()
        self._setting: object = None

    def draw(self) -> Screen:
        revision, scene = self._table.snapshot()
        if revision != self._revision:
            self._clear_outdated_caches(scene)
            self._relations = Relations(scene)
            self._screen = {
                **self._history(revision, scene),
                **self._all_ground(scene.map, lambda: self._ground(scene.map)),
                **self._all_structures(
                    (scene.structures, scene.lines, self._relations.riders),
                    lambda: self._structures(scene),
                ),
                **self._zones(scene),
                **self._creatures(scene),
                **self._all_attacks(list(scene.attacks.items()), lambda: _attacks(scene)),
                "owed": _owed(scene),
            }
            self._revision = revision
        return self._screen

    def _clear_outdated_caches(self, scene: Scene) -> None:
        """What was drawn holds for as long as the rules and the map's measures do."""
        crowded = [len(things) > MOST_CARDS for things in (scene.lines, scene.outlines)]
        map = scene.map
        style = Style(map.grid if map else SQUARE, traced=bool(map and map.picture))
        setting = scene.rules, map and map.size, style, crowded
        if setting != self._setting:
            self._setting, self._style = setting, style
            self._masonry = map_layers.Masonry(self._style)
            self._drawn_structures = PieceCache[_Structure]()
            self._drawn_zones = PieceCache[_Zone]()
            self._drawn_creatures = PieceCache[tuple[str, str, str]]()
            self._all_structures = LayerCache()

    def _history(self, revision: int, scene: Scene) -> Screen:
        count = min(LOG_SHOWN, max(0, revision - self._revision))
        new = self._table.log(count, revision + 1)
        # An undo or a redo changes the standing of an earlier entry.
        if not new or any(entry.status == "noted" for entry in new):
            self._entries, new = [], self._table.log(LOG_SHOWN, revision + 1)
        self._entries = [*self._entries, *new][-LOG_SHOWN:]
        entries = {str(entry.number): entry for entry in reversed(self._entries)}
        cards = macros("cards")
        log = self._log(
            {key: entry.heading for key, entry in entries.items()},
            lambda key: cards.entry(entries[key]),
        )
        steps = {way: self._table.next_to(way) for way in ("undo", "redo")}
        clock = cards.clock(
            scene.title,
            scene.round,
            mapped=bool(scene.map),
            revision=revision,
            **{way: entry.summary for way, entry in steps.items() if entry},
        )
        older = {"older": cards.older(self._entries[0].number)} if revision > LOG_SHOWN else {}
        return {"clock": {"clock": clock}, "log": log | older}

    def _ground(self, map: Map | None) -> Screen:
        if map is None:
            return {}
        return {
            "frame": map_layers.frame(map.size, map.lattice, self._style),
            "tiles": map_layers.tiles(tiles.whole(map), f"?of={self._seat}"),
            "dividers": {"all": macros("map").dividers(svg.lines_data(map.dividers))},
        }

    def _structures(self, scene: Scene) -> Screen:
        lines, relations = scene.lines, self._relations
        stamps: dict[str, object] = {
            name: (each, lines.get(name)) for name, each in scene.structures.items()
        }
        stamps |= {n: (stamps[n], crew) for n, crew in relations.riders.items() if n in stamps}
        drawn = self._drawn_structures(
            stamps, lambda name: _structure(scene, name, relations, self._style)
        )
        return {
            **self._masonry({wall for each in drawn.values() for wall in each.walls}),
            "sections": {name: each.section for name, each in drawn.items() if each.section},
            "structure-cards": {name: each.card for name, each in drawn.items() if each.card},
        }

    def _zones(self, scene: Scene) -> Screen:
        outlines, now = scene.outlines, scene.round
        tokens = map_layers.tokens_by_zone(
            (each.zone, each.at) for each in scene.creatures.values()
        )
        few = len(outlines) <= MOST_CARDS
        views = {
            name: zone_card(scene, name, self._relations)
            for name in scene.zones
            if few or name not in outlines or _troubled(scene, name)
        }
        drawn = self._drawn_zones(
            {
                name: (
                    zone,
                    outlines.get(name),
                    tokens.get(name),
                    name in views and (views[name], _troubled(scene, name) and now),
                )
                for name, zone in scene.zones.items()
            },
            lambda name: _zone(scene, name, views.get(name), self._style, tokens.get(name, ())),
        )
        layers = "zone-cards", "zone-rows", "floors", "zones", "labels"
        return {
            layer: {name: each[part] for name, each in drawn.items() if each[part]}
            for part, layer in enumerate(layers)
        }

    def _creatures(self, scene: Scene) -> Screen:
        creatures = scene.creatures
        relations = self._relations
        stamps = {
            name: (each, known_as(scene, name), relations.riders.get(name))
            for name, each in creatures.items()
        }
        drawn = self._drawn_creatures(stamps, lambda name: _creature(scene, name, relations))
        party_first = sorted(drawn, key=lambda name: not creatures[name].hero)
        return {
            "party": {name: each[0] for name, each in drawn.items() if creatures[name].hero},
            "others": {name: each[0] for name, each in drawn.items() if not creatures[name].hero},
            "roster": {name: drawn[name][1] for name in party_first} if scene.map else {},
            "tokens": {name: token for name, (_, _, token) in drawn.items() if token},
        }


def _attacks(scene: Scene) -> Screen:
    buttons = {
        name: macros("cards").attack(name, attack_card(scene, name), number)
        for number, name in enumerate(scene.attacks, 1)
    }
    return {"attacks": buttons}


def _owed(scene: Scene) -> Layer:
    owed, cards = decisions(scene), macros("cards")
    layer = {
        f"{each.name} {each.actions[0]}": cards.decision(
            each,
            scene.find(each.name, *TARGETS)[0][0],
            offers_for_decision(scene, each),
        )
        for each in owed[:MOST_DECISIONS]
    }
    more = len(owed) - MOST_DECISIONS
    return layer | ({"": cards.more_decisions(more)} if more > 0 else {})


def _structure(scene: Scene, name: str, relations: Relations, style: Style) -> _Structure:
    structure, line = scene.structures[name], scene.lines.get(name)
    troubled = structure.stage != "undamaged" or structure.burning
    carded = troubled or not line or len(scene.lines) <= MOST_CARDS
    view = structure_card(scene, name, relations) if carded else None
    card = macros("cards").structure(name, view) if view else ""
    if not (line and scene.map):
        return _Structure(card)
    stroke = structure.along(line)
    piece = Piece(stroke, structure.stage, look(structure), burning=structure.burning)
    gauge = view and view.sheet and view.sheet.gauge
    wear = gauge.value if gauge and structure.stage != "undamaged" else None
    section = map_layers.section(piece, style, name, wear)
    return _Structure(card, section, map_layers.walls_of(piece, style.grid))


def _troubled(scene: Scene, name: str) -> bool:
    zone = scene.zones[name]
    strained = zone.collapse.points and scene.can_collapse(name)
    return bool(strained or zone.collapse.failed or zone.burning or zone.cut_off)


def _zone(
    scene: Scene, name: str, view: ZoneCard | None, style: Style, tokens: tuple[Point, ...]
) -> _Zone:
    zone, outline = scene.zones[name], scene.outlines.get(name)
    cards, pen, zone_state = macros("cards"), macros("map"), zone.collapse
    troubled = _troubled(scene, name)
    card = cards.zone(name, view, scene.round) if view else ""
    if not (outline and scene.map):
        return _Zone(card)
    shape, grid = svg.lines_data(outline), scene.map.grid
    room = Room(outline, zone.kind, zone_state.supports == "wood")
    shaking = scene.takes_points(name) and zone_state.shakes(scene.round)
    state = (
        "fallen" if zone_state.failed else "shaking" if shaking else "strained" if troubled else ""
    )
    news = cards.zone_state(view, scene.round) if troubled else ""
    return _Zone(
        card,
        cards.zone_row(name, view, scene.round) if troubled else "",
        map_layers.floor(room, scene.map.size, style),
        pen.zone(shape, state, name, zone),
        pen.label(name, *map_layers.label_place(outline, grid, tokens), grid, state, news, zone),
    )


def _creature(scene: Scene, name: str, relations: Relations) -> tuple[str, str, str]:
    creature, cards = scene.creatures[name], macros("cards")
    view = creature_card(scene, name, relations)
    placed = scene.map and creature.at and creature.present
    return (
        cards.creature(name, view, gm=True),
        cards.creature_row(name, view),
        macros("map").token(name, view, gm=True) if placed else "",
    )

"""One storey of the GM's map, with the cards of its structures and zones."""

from typing import NamedTuple

from petard.geometry.area import Point
from petard.geometry.lines import SQUARE
from petard.render import svg
from petard.render.board import Piece, TokenSpot, arrange_tokens
from petard.render.from_scene import room_of
from petard.render.shapes import Style
from petard.scene.map import Map
from petard.scene.materials import look
from petard.scene.relations import Relations
from petard.scene.resolution.vehicles import carriers
from petard.scene.scene import Scene
from petard.scene.storeys import map_of
from petard.scene.visibility import known_as
from petard.views.cards import creature_card, structure_card, zone_card
from petard.web.screens import map_layers, tiles
from petard.web.screens.updates import Layer, LayerCache, PieceCache, Screen
from petard.web.templating import macros

MOST_CARDS = 40
"""A map with more zones or sections than this has cards only for damaged or burning ones."""
CARD_LAYERS = "structure-cards", "zone-cards", "zone-rows"
"""The layers that are not on the map, and so hold every storey's pieces together."""


class _Zone(NamedTuple):
    card: str = ""
    row: str = ""
    floor: str = ""
    area: str = ""
    fire: str = ""
    label: str = ""


class _Structure(NamedTuple):
    card: str
    section: str = ""
    walls: tuple[map_layers.Wall, ...] = ()


class GmStorey:
    """Draws one storey. Things that are not on the map are listed with the ground storey."""

    def __init__(self, storey: int, link_id: str) -> None:
        self._storey, self._link_id = storey, link_id
        self._all_ground = LayerCache()
        self._cache_inputs: object = None

    def draw(self, scene: Scene, relations: Relations) -> Screen:
        """Return the storey's layers."""
        map = scene.map and map_of(scene, self._storey)
        self._clear_outdated_caches(scene, map)
        built = scene.structures, scene.lines, relations.riders
        return {
            **self._all_ground(map, lambda: self._ground(map)),
            **self._all_structures(built, lambda: self._structures(scene, relations)),
            **self._zones(scene, relations),
            "tokens": self._tokens(scene, relations) if map else {},
        }

    def _clear_outdated_caches(self, scene: Scene, map: Map | None) -> None:
        """Empty the caches if the rules, or the map's size or style, have changed."""
        crowded = [len(things) > MOST_CARDS for things in (scene.lines, scene.outlines)]
        style = Style(map.grid if map else SQUARE, traced=bool(map and map.picture))
        inputs = scene.rules, map and map.size, style, crowded
        if inputs != self._cache_inputs:
            self._cache_inputs, self._style = inputs, style
            self._wall_layers = map_layers.WallLayers(self._style)
            self._drawn_structures = PieceCache[_Structure]()
            self._drawn_zones = PieceCache[_Zone]()
            self._drawn_tokens = PieceCache[str]()
            self._all_structures = LayerCache()

    def _ground(self, map: Map | None) -> Screen:
        if map is None:
            return {}
        return {
            "frame": map_layers.frame(map.size, map.lattice, self._style),
            "tiles": map_layers.tiles(tiles.whole(map), f"?of={self._link_id}"),
            "dividers": {"all": macros("map").dividers(svg.lines_data(map.dividers))},
        }

    def _structures(self, scene: Scene, relations: Relations) -> Screen:
        lines, storey = scene.lines, self._storey
        stamps: dict[str, object] = {
            name: (each, lines.get(name))
            for name, each in scene.structures.items()
            if (each.storey if name in lines else 0) == storey
        }
        stamps |= {n: (stamps[n], crew) for n, crew in relations.riders.items() if n in stamps}
        drawn = self._drawn_structures(
            stamps, lambda name: _structure(scene, name, relations, self._style)
        )
        return {
            **self._wall_layers({wall for each in drawn.values() for wall in each.walls}),
            "sections": {name: each.section for name, each in drawn.items() if each.section},
            "structure-cards": {name: each.card for name, each in drawn.items() if each.card},
        }

    def _zones(self, scene: Scene, relations: Relations) -> Screen:
        outlines = scene.outlines
        tokens = map_layers.tokens_by_zone(
            (each.zone, each.at) for each in scene.creatures.values()
        )

        def card_stamp(name: str) -> object:
            return (
                _has_countdown(scene, name) and scene.round,
                [(each, scene.structures[each]) for each in relations.border(name)],
                relations.resting_on(name),
                relations.shares(name),
            )

        drawn = self._drawn_zones(
            {
                name: (
                    zone,
                    outlines.get(name),
                    tokens.get(name),
                    _has_card(scene, name) and card_stamp(name),
                )
                for name, zone in scene.zones.items()
                if (zone.storey if name in outlines else 0) == self._storey
            },
            lambda name: _zone(scene, name, relations, self._style, tokens.get(name, ())),
        )
        layers = "zone-cards", "zone-rows", "floors", "zones", "fires", "labels"
        return {
            layer: {name: each[part] for name, each in drawn.items() if each[part]}
            for part, layer in enumerate(layers)
        }

    def _tokens(self, scene: Scene, relations: Relations) -> Layer:
        creatures = scene.creatures
        placed = arrange_tokens(
            {
                name: TokenSpot(each.at, each.size, bool(each.aboard))
                for name, each in creatures.items()
                if each.at and each.present and each.storey == self._storey
            }
        )
        vehicles = {name: carriers(scene, name)[-1] for name in placed if creatures[name].aboard}

        def token(name: str) -> str:
            view = creature_card(scene, name, relations)
            return str(macros("map").token(name, view, placed[name], True, vehicles.get(name)))

        stamps = {
            name: (creatures[name], known_as(scene, name), seat, vehicles.get(name))
            for name, seat in placed.items()
        }
        return self._drawn_tokens(stamps, token)


def _structure(scene: Scene, name: str, relations: Relations, style: Style) -> _Structure:
    structure, line = scene.structures[name], scene.lines.get(name)
    affected = structure.stage != "undamaged" or structure.burning
    has_card = affected or not line or len(scene.lines) <= MOST_CARDS or name in relations.riders
    view = structure_card(scene, name, relations) if has_card else None
    card = macros("cards").structure(name, view) if view else ""
    if not (line and scene.map):
        return _Structure(card)
    piece = Piece(
        structure.along(line), structure.stage, look(structure), burning=structure.burning
    )
    gauge = view and view.sheet and view.sheet.gauge
    wear = gauge.value if gauge and structure.stage != "undamaged" else None
    section = map_layers.section(piece, style, name, wear, structure)
    return _Structure(card, section, map_layers.walls_of(piece, style.grid))


def _is_affected(scene: Scene, name: str) -> bool:
    zone = scene.zones[name]
    strained = zone.collapse.points and scene.can_collapse(name)
    return bool(strained or zone.collapse.failed or zone.burning or zone.cut_off)


def _has_countdown(scene: Scene, name: str) -> bool:
    """Return whether a zone looks different from round to round, even if nothing happens to it."""
    state = scene.zones[name].collapse
    return any((state.next_check, state.fails_in, state.air_ends, state.quiet_in))


def _has_card(scene: Scene, name: str) -> bool:
    return (
        len(scene.outlines) <= MOST_CARDS or name not in scene.outlines or _is_affected(scene, name)
    )


def _zone(
    scene: Scene, name: str, relations: Relations, style: Style, tokens: tuple[Point, ...]
) -> _Zone:
    zone, outline = scene.zones[name], scene.outlines.get(name)
    cards, map_macros, affected = macros("cards"), macros("map"), _is_affected(scene, name)
    view = zone_card(scene, name, relations) if _has_card(scene, name) else None
    card = cards.zone(name, view, scene.round) if view else ""
    row = cards.zone_row(name, view, scene.round) if affected else ""
    if not (outline and scene.map):
        return _Zone(card, row if scene.map else "")
    room, grid = room_of(scene, name), style.grid
    shaking = scene.takes_points(name) and zone.collapse.shakes(scene.round)
    state = "fallen" if room.failed else "shaking" if shaking else "strained" if affected else ""
    status = cards.zone_state(view, scene.round) if affected else ""
    place = map_layers.label_place(outline, grid, tokens)
    return _Zone(
        card,
        row,
        map_layers.floor(room, map_of(scene, zone.storey).size, style),
        map_macros.zone(svg.lines_data(outline), state, room, name, zone),
        map_layers.fire(room, style),
        map_macros.label(name, *place, grid, state, status, zone) if not room.open_air else "",
    )

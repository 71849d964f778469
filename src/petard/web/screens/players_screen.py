"""The players' screen. It is drawn only from their view and their log, so it holds no secrets.

The picture is the exception: its tiles are told where the secret doors are, in order to cover them.
"""

import hashlib
import threading
from collections import Counter

from petard.geometry.area import Point
from petard.geometry.lattice import Lattice
from petard.geometry.lines import SQUARE, Ground, Stroke
from petard.render import svg
from petard.render.board import Piece, Room, TokenSpot, arrange_tokens
from petard.render.painted_doors import disguises
from petard.render.shapes import Style
from petard.scene.scene import Scene
from petard.scene.storeys import plan_only
from petard.scene.visibility import sees_picture
from petard.table import News, PlayersView, Table
from petard.views.players import Floor, PlayersViewCache, SeenCreature, SeenMap, SeenZone
from petard.views.players_map import SeenStructure
from petard.web.screens import map_layers
from petard.web.screens.tiles import Tile, masked
from petard.web.screens.updates import Layer, LayerCache, PieceCache, Screen
from petard.web.templating import macros

NEWS_SHOWN = 12

_GROUNDS: dict[Floor | None, Ground] = {"ground": "outdoor", "water": "outdoor", "rock": "solid"}


class PlayersScreen:
    def __init__(self, table: Table) -> None:
        self._table, self._views = table, PlayersViewCache()
        self._storeys: dict[int, _PlayersStorey] = {}
        self._cards = PieceCache[str]()
        self._drawn: tuple[int, Screen] | None = None
        self._lock = threading.Lock()

    def draw(self) -> Screen:
        """Return the screen for the table as it is now, redrawing only what has changed."""
        with self._lock:
            revision, scene = self._table.snapshot()
            if self._drawn is None or self._drawn[0] != revision:
                view, news = self._views.view(scene), _news(self._table.news(NEWS_SHOWN))
                self._drawn = (
                    revision,
                    {**self._board(view), "news": news, **self._map(scene, view)},
                )
            return self._drawn[1]

    def view(self, scene: Scene, storey: int | None = None) -> PlayersView:
        """Return the players' view of a storey, using the screen's cache."""
        with self._lock:
            return self._views.view(scene, storey)

    def tile(self, name: str) -> Tile | None:
        """Return a tile that the screen now shows, or None. An undo can take a tile away."""
        self.draw()
        found = (drawer.tiles.get(name) for drawer in self._storeys.values())
        return next(filter(None, found), None)

    def _board(self, view: PlayersView) -> Screen:
        cards, creatures = macros("cards"), view.creatures
        drawn = self._cards(creatures, lambda name: cards.creature(name, creatures[name].card()))
        zones = {
            name: cards.seen_zone(name, zone)
            for name, zone in view.zones.items()
            if not view.map
            or (zone.storey == view.storey and not zone.outline)
            or zone.shaking
            or zone.burning
        }
        return {
            "clock": {
                "clock": cards.clock(
                    view.title, view.round, view.rounds_per_minute, mapped=bool(view.map)
                )
            },
            "party": {name: card for name, card in drawn.items() if creatures[name].party},
            "others": {name: card for name, card in drawn.items() if not creatures[name].party},
            "zone-cards": zones,
            "structure-cards": {
                name: cards.seen_structure(name, each)
                for name, each in view.structures.items()
                if not each.line
            },
        }

    def _map(self, scene: Scene, usual: PlayersView) -> Screen:
        """Return the layers of each storey that the players have reached."""
        self._storeys = {n: self._storeys.get(n) or _PlayersStorey() for n in usual.storeys}
        drawn, party = {}, set()
        for storey, drawer in self._storeys.items():
            view = usual if storey == usual.storey else self._views.view(scene, storey)
            here = plan_only(scene, storey)
            drawn[storey] = drawer.layers(view, here if sees_picture(here) else None)
            party |= {storey for each in view.creatures.values() if each.party and each.at}
        fires = {zone.storey for zone in usual.zones.values() if zone.burning}
        return map_layers.merge_storeys(drawn, usual.storey, {"party": party, "fire": fires})


class _PlayersStorey:
    """Draws one storey."""

    def __init__(self) -> None:
        self.tiles: dict[str, Tile] = {}
        self._tiled: object = None
        self._tokens = PieceCache[str]()
        self._zones = PieceCache[tuple[str, str, str, str]]()
        self._sections = PieceCache[tuple[str, tuple[map_layers.Wall, ...]]]()
        self._wall_layers, self._walls = map_layers.WallLayers(Style(SQUARE)), LayerCache()

    def layers(self, view: PlayersView, pictured: Scene | None) -> Screen:
        """Return the storey's layers. `pictured` is its scene, if players may see the picture."""
        map = view.map
        assert map
        size, style = (map.width, map.height), Style(map.grid, traced=bool(pictured))
        if self._wall_layers.style != style:
            self._wall_layers = map_layers.WallLayers(style)
        scale = size, style
        self._update_tiles(view, pictured)
        tokens = map_layers.tokens_by_zone((each.zone, each.at) for each in view.creatures.values())
        zones = self._zones(
            {
                name: (zone, scale, tokens.get(name))
                for name, zone in view.zones.items()
                if zone.outline
            },
            lambda name: _zone(name, view.zones[name], map, style, tokens.get(name, ())),
        )
        sections = self._sections(
            {name: (each, scale) for name, each in view.structures.items() if each.line},
            lambda name: _section(view.structures[name], style),
        )
        walls = (
            map_layers.wall(line, look, map.grid)
            for look, lines in map.walls.items()
            for line in lines
        )
        damaged = [wall for _, standing in sections.values() for wall in standing]
        return {
            "frame": map_layers.frame(
                size, Lattice(map.grid, map.grid_type, map.grid_offset), style
            ),
            "tiles": map_layers.tiles(self.tiles),
            **{
                layer: {name: each[part] for name, each in zones.items() if each[part]}
                for part, layer in enumerate(("floors", "zones", "fires", "labels"))
            },
            **self._walls((map, damaged, style), lambda: self._wall_layers({*walls, *damaged})),
            "sections": {name: section for name, (section, _) in sections.items()},
            "tokens": self._token_layer(view.creatures),
        }

    def _update_tiles(self, view: PlayersView, pictured: Scene | None) -> None:
        if not pictured:
            self._tiled, self.tiles = None, {}
            return
        seen = view.structures.values()
        wanted = (
            pictured.mapped(),
            [zone.outline for zone in view.zones.values() if zone.outline],
            [each.line for each in seen if each.line and each.kind in ("door", "window")],
            disguises(pictured, only_revealed=True),
        )
        if self._tiled != wanted:
            self._tiled, self.tiles = wanted, masked(*wanted)

    def _token_layer(self, creatures: dict[str, SeenCreature]) -> Layer:
        placed = arrange_tokens(
            {
                name: TokenSpot(each.at, each.size, bool(each.aboard))
                for name, each in creatures.items()
                if each.at and "away" not in each.conditions
            }
        )
        return self._tokens(
            {name: (creatures[name], seat) for name, seat in placed.items()},
            lambda name: macros("map").token(name, creatures[name].card(), placed[name]),
        )


def _zone(
    name: str, zone: SeenZone, map: SeenMap, style: Style, tokens: tuple[Point, ...]
) -> tuple[str, str, str, str]:
    assert zone.outline
    map_macros, shape = macros("map"), svg.lines_data(zone.outline)
    room = Room(
        zone.outline,
        _GROUNDS.get(zone.floor, "indoor"),
        zone.floor == "timber",
        zone.failed,
        burning=zone.burning,
        deck=zone.deck,
        open_air=zone.floor == "air",
        water=zone.floor == "water",
    )
    news = ", ".join(zone.states)
    state = "fallen" if zone.failed else "shaking" if zone.shaking else news and "strained"
    return (
        map_layers.floor(room, (map.width, map.height), style),
        map_macros.zone(shape, state, room),
        map_layers.fire(room, style),
        state
        and map_macros.label(
            name, *map_layers.label_place(zone.outline, map.grid, tokens), map.grid, state, news
        ),
    )


def _section(seen: SeenStructure, style: Style) -> tuple[str, tuple[map_layers.Wall, ...]]:
    assert seen.line
    stroke = Stroke(seen.line, seen.kind, open=seen.open, low=seen.low)
    piece = Piece(stroke, seen.stage, seen.look or "stone", burning=seen.burning)
    return map_layers.section(piece, style), map_layers.walls_of(piece, style.grid)


def _news(news: list[News]) -> Layer:
    """Return the log, latest first. Keys are hashes, as entry numbers would reveal secret ones."""
    told: Counter[str] = Counter()
    items = []
    for each in news:
        item = macros("cards").news(each)
        told[item] += 1
        items.append((hashlib.sha256(f"{item}{told[item]}".encode()).hexdigest()[:12], item))
    return dict(reversed(items))

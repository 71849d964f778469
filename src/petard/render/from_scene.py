"""Makes a `Board` from a scene."""

from petard.parsing.refusals import Refused
from petard.render.board import Board, Figure, Piece, Room
from petard.render.painted_doors import disguises
from petard.render.secret_passages import secret_passages
from petard.scene.mapping.changed_regions import strokes
from petard.scene.materials import looks
from petard.scene.scene import Scene
from petard.scene.visibility import public_name, sees_structure, sees_zone


def room_of(scene: Scene, name: str, concealed: bool = False) -> Room:
    """Return a zone of the map as it now looks."""
    zone = scene.zones[name]
    return Room(
        scene.outlines[name],
        zone.kind,
        zone.collapse.supports == "wood",
        zone.collapse.failed,
        sees_zone(scene, name),
        concealed,
        zone.burning,
        zone.deck,
        zone.open_air,
        zone.terrain == "water",
    )


def board_of(scene: Scene) -> Board:
    """Return the board for a scene's map, secrets included."""
    if not scene.map:
        raise Refused("this scene has no map. Export it as a .toml scene or a .md log.")
    look, concealed = looks(scene), secret_passages(scene)
    pieces = {
        name: Piece(
            stroke,
            each.stage,
            look(name),
            not sees_structure(scene, name),
            each.burning,
            name in concealed,
        )
        for name, stroke in strokes(scene, scene.lines).items()
        for each in [scene.structures[name]]
    }
    rooms = {name: room_of(scene, name, name in concealed) for name in scene.outlines}
    figures = {
        name: Figure(
            each.at,
            each.size,
            each.hero,
            each.hidden,
            public_name(scene, name),
            each.token,
            bool(each.aboard),
        )
        for name, each in scene.creatures.items()
        if each.at and each.present
    }
    map = scene.map
    grid = map.grid_type, map.grid_offset, map.picture.wall_shown if map.picture else 1
    title = scene.title or "Petard map"
    return Board(title, map.size, map.grid, pieces, rooms, figures, *grid, disguises(scene))

"""A scene as a board: how its map now looks, with no rules left in it."""

from petard.errors import Refused
from petard.formats.board import Board, Figure, Look, Piece, Room
from petard.geometry.area import Point
from petard.rules import ruin
from petard.scene.scene import Scene
from petard.scene.things import Rated, Structure
from petard.scene.zoning import strokes

_LOOKS: dict[str, Look] = {
    "wood": "wood",
    "metal": "metal",
    "brick": "brick",
    "glass": "glass",
    "crystal": "glass",
    "ice": "glass",
    "cloth": "cloth",
    "bone": "bone",
}


def board(scene: Scene) -> Board:
    if not scene.map:
        raise Refused("this scene has no map. Export it as a .toml scene or a .md log.")
    structures = scene.structures
    walls: dict[Point, Look] = {}
    if any(each.secret for each in structures.values()):
        # A secret door looks like the wall beside it, whatever it is really made of.
        walls = {
            end: look(structures[name])
            for name, line in scene.lines.items()
            if structures[name].kind == "wall"
            for end in (line[0], line[-1])
        }
    pieces = {}
    for name, stroke in strokes(scene).items():
        beside = stroke.secret and (walls.get(stroke.line[0]) or walls.get(stroke.line[-1]))
        pieces[name] = Piece(stroke, structures[name].stage, beside or look(structures[name]))
    rooms = {
        name: Room(
            outline, zone.kind, zone.fabric.supports == "wood", zone.fabric.failed, zone.revealed
        )
        for name, outline in scene.outlines.items()
        for zone in [scene.zones[name]]
    }
    dark: set[str | None] = {name for name, zone in scene.zones.items() if not zone.revealed}
    dark |= {None} if scene.outlines else set()
    figures = {
        name: Figure(each.at, each.size, each.hero, each.hidden, each.zone in dark, each.token)
        for name, each in scene.creatures.items()
        if each.at and each.present
    }
    return Board(
        scene.title or "Petard map", scene.map.size, scene.map.grid, pieces, rooms, figures
    )


def look(structure: Structure) -> Look:
    strength = structure.strength
    if isinstance(strength, ruin.Section) and strength.material:
        material = ruin.EXAMPLES.get(strength.material, strength.material)
        return _LOOKS.get(material.rpartition(" ")[2], "stone")
    if structure.kind == "window":
        return "glass"
    if isinstance(strength, Rated):
        return "metal"
    return "wood" if structure.kind == "door" and not structure.secret else "stone"

"""A table's map as files: one Foundry scene for all of its storeys, or else a file for each."""

import json
from collections.abc import Sequence
from pathlib import PurePath

from msgspec.structs import replace

from petard.formats import export as map_files
from petard.formats import own_key
from petard.formats.drawing import Json
from petard.formats.foundry.levels import Level, add_levels
from petard.formats.foundry.storeys import Storeys
from petard.formats.options import Export
from petard.formats.picture import in_memory
from petard.parsing.messages import Key, Message
from petard.parsing.refusals import Refused
from petard.parsing.words import listed
from petard.render.from_scene import board_of
from petard.scene.mapping.stacking import rise
from petard.scene.scene import Scene
from petard.scene.storeys import map_of, on_storey, storey_name, storey_word, storeys_of, with_map
from petard.scene.visibility import reached_storeys, sees_picture
from petard.table.stored_files import Files, for_export

_PICTURE_KEYS = "img", "background", "levels"


def export(scene: Scene, stored: Files, name: str, gm: bool, fog: bool, only: int | None) -> Export:
    """Return the files for every storey, or `only` one. Players get only storeys they reached."""
    if not scene.map:
        raise Refused("this scene has no map. Export it as a .toml scene or a .md log.")
    suffix = PurePath(name).suffix.lower()
    storeys = reached_storeys(scene) if suffix == ".png" and not gm else storeys_of(scene)
    if only is not None and fog and only not in storeys:
        raise Refused(
            f"the players have not reached storey {only}. For your own picture, give ",
            Key("gm"),
            ".",
        )
    left_out = [each for each in storeys_of(scene) if each not in storeys and only is None]
    storeys = sorted(storeys if only is None else [only], key=lambda each: (each != 0, each))
    with in_memory():
        if suffix == ".json" and len(storeys) > 1:
            files, notes = _foundry(scene, stored, name, storeys)
        else:
            files, notes = _a_file_for_each(scene, stored, name, storeys, gm, fog)
    if left_out:
        names = listed([f"storey {each}" for each in left_out], "or")
        notes += (f"The players have not reached {names}, so they get no picture of it.",)
    if suffix != ".png" and any(each.secret for each in scene.structures.values()):
        notes += ("This file is yours: it holds the map's secrets. Give the players a .png.",)
    return Export(files, notes)


def _a_file_for_each(
    scene: Scene, stored: Files, name: str, storeys: Sequence[int], gm: bool, fog: bool
) -> Export:
    names = {storey: _name_for(name, storey) for storey in storeys} | {storeys[0]: name}
    each = [_one_storey(scene, stored, own, storey, gm, fog) for storey, own in names.items()]
    notes = tuple(note for export in each for note in export.notes)
    if len(names) > 1:
        which = listed([f"{own} ({storey_name(storey)})" for storey, own in names.items()])
        notes = (f"Each storey has a file of its own: {which}.", *notes)
    files = {own: data for export in each for own, data in export.files.items()}
    return Export(files, tuple(dict.fromkeys(notes)))


def _name_for(name: str, storey: int) -> str:
    path = PurePath(name)
    return f"{path.stem}-{storey_word(storey)}{path.suffix}"


def _one_storey(
    scene: Scene,
    stored: Files,
    name: str,
    storey: int,
    gm: bool = False,
    fog: bool = True,
    key: bool = True,
    others: Sequence[int] = (),
) -> Export:
    """Return the files for one storey, with Petard's own `key` where the format takes one.

    `others` are the storeys that will be added to the same Foundry scene.
    """
    suffix = PurePath(name).suffix.lower()
    if suffix == ".png" and fog and not gm and not sees_picture(on_storey(scene, storey)):
        scene = with_map(scene, storey, replace(map_of(scene, storey), picture=None))
    scene, drawing = for_export(stored, scene, suffix, storey)
    in_flags = (storey, *others) if suffix == ".json" else ()
    embedded = own_key.key_for(scene, storey, in_flags) if key and suffix != ".png" else None
    return map_files.export(board_of(on_storey(scene, storey)), drawing, name, gm, fog, embedded)


def _foundry(scene: Scene, stored: Files, name: str, storeys: Sequence[int]) -> Export:
    """Write the ground, revise each storey that came in the same file, and add the rest."""
    files = dict(_one_storey(scene, stored, name, 0, others=storeys[1:]).files)
    first = scene.mapped().original
    document: Json = json.loads(files[name])
    embedded = own_key.found_in(document)
    assert embedded
    in_the_file, new = {0: embedded.height}, {}
    for storey in storeys[1:]:
        own, own_name = map_of(scene, storey).original, _name_for(name, storey)
        if first and own and own.file == first.file and None not in (own.height, first.height):
            in_the_file[storey] = own.height
            document = _revised(document, scene, stored, storey, own_name, files)
        else:
            new[storey] = _level(scene, stored, storey, own_name, files)
    if new and len(Storeys(document, embedded.height).others()) >= len(in_the_file):
        # The scene has storeys that are not on the table, and no room among them for new ones.
        return _a_file_for_each(scene, stored, name, storeys, gm=False, fog=True)
    heights = add_levels(document, scene.mapped().grid, in_the_file, new) if new else in_the_file
    others = tuple((storey, height or 0) for storey, height in heights.items() if storey)
    own_key.put(document, replace(embedded, height=heights[0], others=others))
    files[name] = json.dumps(document, indent=2).encode()

    notes: list[str] = []
    if pictures := [each for each in files if each != name]:
        notes.append(f"Put {listed(pictures)} in Foundry's Data folder.")
    if new:
        levels = "The storeys are levels, which need Foundry 14. For a scene of just one, give "
        notes.append(Message(levels, Key("storey"), "."))
    return Export(files, tuple(notes))


def _revised(
    document: Json, scene: Scene, stored: Files, storey: int, name: str, files: dict[str, bytes]
) -> Json:
    """Return a Foundry scene with one more of its storeys brought up to date."""
    original = map_of(scene, storey).original

    def with_revisions(file: str) -> bytes | None:
        return json.dumps(document).encode() if original and file == original.file else stored(file)

    written = dict(_one_storey(scene, with_revisions, name, storey, key=False).files)
    revised: Json = json.loads(written.pop(name))
    files |= written
    if not (isinstance(levels := document.get("levels"), list) and len(levels) > 1):
        # With wall heights there is one background, and it is the ground's.
        revised = {key: each for key, each in revised.items() if key not in _PICTURE_KEYS}
        revised |= {key: document[key] for key in _PICTURE_KEYS if key in document}
    return revised


def _level(scene: Scene, stored: Files, storey: int, name: str, files: dict[str, bytes]) -> Level:
    """Return a storey as a level, whose picture must cover just what the ground's does."""
    size, map = scene.mapped().size, map_of(scene, storey)
    scene, drawing = for_export(stored, scene, ".json", storey)
    if drawing and drawing.picture and map.size != size:
        left, top, right, bottom = (round(at) for p in ((0, 0), size) for at in map.pixel_at(p))
        drawing = replace(drawing, crop=(left, top, right, bottom))
    board = replace(board_of(on_storey(scene, storey)), size=size)
    board, picture, image = map_files.background(board, drawing, name)
    files[picture] = image
    toward = [n for n in storeys_of(scene) if n * storey >= 0 and abs(n) < abs(storey)]
    return Level(board, drawing, picture, rise(scene, *sorted([max(toward, key=abs), storey])))

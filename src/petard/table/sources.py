"""What a new table is made from: a scene file or a battle map."""

import os
import re
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.formats import file_types
from petard.formats.options import LARGEST_FILE, YAML, MapOptions, check_size, memory_errors
from petard.narration import Line, narrate
from petard.narration.mapping import PICTURE_WITHHELD
from petard.parsing.messages import Key, Message
from petard.parsing.refusals import Refused, at, file_errors
from petard.parsing.values import read
from petard.parsing.words import listed, match, quoted, spoken
from petard.scene.document import building
from petard.scene.document.presets import blank_scene
from petard.scene.map import (
    FIRST_FILE,
    FIRST_PICTURE,
    SET_PICTURE,
    MapFile,
    MapPicture,
    file_name,
    fits,
)
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.storeys import map_of, storeys_of, with_map
from petard.scene.visibility import public_names

if TYPE_CHECKING:
    from petard.formats.containers import Contents
    from petard.formats.importing import Imported

_MAP_SUFFIXES = ("vtt", ".json", ".db", ".zip", ".png", ".jpg", ".jpeg", ".webp", *YAML)
_JSON = re.compile(rb"[\xef\xbb\xbf\xfe\xff\x00\s\[]{0,1000}\{")
"""An object or a list of them, after any byte order mark."""


class Source(Struct, frozen=True):
    """A scene, the files to keep with it, and a summary of what was found."""

    scene: Scene
    files: dict[str, bytes] = {}
    lines: list[Line] = []
    shows: int = 0
    """The storey that the file draws. Petard's own key in it may describe others too."""


def load(
    path: str | os.PathLike[str],
    options: MapOptions | None = None,
    picture: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    game: object = None,
) -> Source:
    """Return the source in a scene file or a map. `picture` is for a map that has none.

    `game` is a preset's name or file. It overrides a scene file's own game.
    """
    data, image = read_file(Path(path)), read_file(Path(picture)) if picture else None
    return from_bytes(str(path), data, options, image, seed, blank_for(game), Path(path).parent)


def blank_for(game: object) -> Scene | None:
    """Return the empty scene for a preset's name or file, or None if none was given."""
    if game is None:
        return None
    from petard.formats.scene import game_from

    with at(Key("game")):
        return blank_scene(game_from(game))


def from_bytes(
    name: str,
    data: bytes,
    options: MapOptions | None = None,
    picture: bytes | None = None,
    seed: int | None = None,
    blank: Scene | None = None,
    folder: Path | None = None,
    as_storey: int | None = None,
) -> Source:
    """Return the source in a file's bytes. `name` is for messages and a title, and is not opened.

    A `blank` scene gives the game. A scene file may name a preset file only if it has a `folder`.
    With `as_storey`, only one storey of a map is read, to become that storey of a table.
    """
    with at(name), memory_errors():
        if picture == b"":
            raise Refused("the picture is an empty file.")
        options = read(MapOptions, options or {})
        if is_map(name, data):
            from petard.formats.containers import unpack

            unpacked = unpack(name, data, options)
            name, data, options = unpacked.name, unpacked.data, replace(options, pick=None)
            if is_map(name, data):
                unpacked = unpacked._replace(picture=picture or unpacked.picture)
                return _map(unpacked, options, blank, as_storey)
        if as_storey is not None:
            raise Refused("this is a scene file, so write `storey` on each thing in it instead.")
        from petard.formats import scene as scene_file

        document = scene_file.parse(data)
        if picture or options != MapOptions():
            raise Refused("this is a scene file, so leave out the options that are for maps.")
        if blank:
            document = {k: v for k, v in document.items() if not match(k, ("game", "preset"))}
        elif folder:
            document = scene_file.with_preset(document, folder)
        play = Play(blank or Scene(), Dice.seeded(seed))
        building.add(play, document)
    scene = play.finish()
    return Source(scene, lines=narrate(play.events, public_names(scene, scene, play.events)))


def read_file(path: Path) -> bytes:
    """Return a file's bytes, or refuse a file that is too large."""
    with at(path), file_errors(), memory_errors(), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        check_size(size)
        return file.read(size or LARGEST_FILE + 1)  # A pipe has no size.


def is_map(name: str, data: bytes) -> bool:
    """Return whether a file is a map and not a scene file, without importing the map readers."""
    if not file_types.is_text(data) or _JSON.match(data):
        return True
    if name.lower().endswith(".toml"):
        return False
    return name.lower().endswith(_MAP_SUFFIXES) or file_types.is_yaml(data) or data[:4] == b"%PDF"


def _map(
    file: "Contents", options: MapOptions, blank: Scene | None, as_storey: int | None
) -> Source:
    from petard.formats.importing import import_map

    if as_storey is not None and not options.collapse:
        raise Refused("whether rooms collapse is a rule of the whole table. Set it there.")
    title = spoken(PurePath(file.name).stem) if as_storey is None else ""
    imported = import_map(file.data, options, file.picture, title, blank, as_storey)
    scene, drawing, found, guessed, left_out, _ = imported
    width, height = (f"{side:,.0f}" for side in drawing.size)
    # These lines are secret, since they count secret doors, dark rooms and unseen creatures.
    lines = [Line(f"Found {listed(found)} ({drawing.format}, {width} × {height} ft).", "secret")]
    if scene.secret_title and as_storey is None:
        kept = f"The players are not told the map's name, {quoted(scene.title)}."
        lines.append(Line(f"{kept} A title that you set is shown to them.", "secret"))
    lines += (Line.of(Message("Guessed ", each, "."), "secret") for each in guessed)
    lines += (Line.of(Message("Left out ", each, "."), "secret") for each in left_out)
    return _with_files(imported, file, lines)


def _with_files(imported: "Imported", file: "Contents", lines: list[Line]) -> Source:
    """Return an imported scene with each storey's picture and file named on its map."""
    from petard.formats.picture import size

    scene, first = imported.scene, imported.drawing
    shows, without_picture = next(iter(imported.heights)), []
    kept = {FIRST_PICTURE: first.picture, FIRST_FILE: first.original}
    files = {name: data for name, data in kept.items() if data}
    for storey, height in imported.heights.items():
        image = first.picture if storey == shows else file.other_picture(height)
        name = FIRST_PICTURE if storey == shows else file_name(FIRST_PICTURE, image or b"")
        map = map_of(scene, storey)
        if image:
            files[name], pixels = image, size(image)
            shown = fits(pixels, first.size, map.grid)
            picture = MapPicture(name, *pixels, shown=shown)
            if storey != shows and map.size != first.size:  # It covers the whole scene.
                axes = zip(pixels, map.size, first.size, strict=True)
                right, bottom = (round(count * own / whole) for count, own, whole in axes)
                picture = replace(picture, crop=(0, 0, right, bottom))
            if not shown and PICTURE_WITHHELD not in lines:
                lines.append(PICTURE_WITHHELD)
            map = replace(map, picture=picture)
        elif first.picture:
            without_picture.append(storey)
        if first.original and (storey == shows or map.size == first.size):
            read_with = FIRST_PICTURE if first.picture else None
            map = replace(map, original=MapFile(FIRST_FILE, read_with, height))
        scene = with_map(scene, storey, map)
    for data in file.other_files if first.embedded else ():
        scene = _with_storey_picture(scene, data, files)
    if without_picture:
        others = "The other storeys are drawn as plans. Give each its picture with "
        lines.append(Line.of(Message(others, SET_PICTURE, " and ", Key("storey"), "."), "secret"))
    return Source(scene, files, lines, shows)


def _with_storey_picture(scene: Scene, data: bytes, files: dict[str, bytes]) -> Scene:
    """Return the scene with the picture from one storey's exported file, unless it is a plan."""
    from petard.formats import battlemap, own_key
    from petard.formats.picture import size

    drawing = battlemap.read(data)
    embedded, image = drawing.embedded, drawing.picture
    if not (embedded and image and embedded.storey in storeys_of(scene)):
        return scene
    if own_key.digest(image) == embedded.plan:
        return scene
    shown = fits(size(image), drawing.size, drawing.grid)
    picture = MapPicture(file_name(FIRST_PICTURE, image), *size(image), shown=shown)
    files[picture.file], original = image, None
    if drawing.original:
        original = MapFile(file_name(FIRST_FILE, drawing.original), picture.file)
        files[original.file] = drawing.original
    map = replace(map_of(scene, embedded.storey), picture=picture, original=original)
    return with_map(scene, embedded.storey, map)

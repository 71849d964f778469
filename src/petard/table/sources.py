"""What a new table is made from: a scene file or a battle map."""

import os
import re
from pathlib import Path, PurePath

from msgspec import Struct
from msgspec.structs import replace

from petard.dice import Dice
from petard.formats import file_types
from petard.formats.options import LARGEST_FILE, YAML, MapOptions, check_size, memory_errors
from petard.narration import Line, narrate
from petard.parsing.messages import Key, Message
from petard.parsing.refusals import Refused, at, file_errors
from petard.parsing.values import read
from petard.parsing.words import listed, match, quoted, spoken
from petard.scene.document import building
from petard.scene.document.presets import blank_scene
from petard.scene.map import FIRST_PICTURE, MapPicture
from petard.scene.play import Play
from petard.scene.scene import Scene
from petard.scene.visibility import public_names

_MAP_SUFFIXES = ("vtt", ".json", ".db", ".zip", ".png", ".jpg", ".jpeg", ".webp", *YAML)
_JSON = re.compile(rb"[\xef\xbb\xbf\xfe\xff\x00\s\[]{0,1000}\{")
"""An object or a list of them, after any byte order mark."""


class Source(Struct, frozen=True):
    """A scene, the files to keep with it, and a summary of what was found."""

    scene: Scene
    files: dict[str, bytes] = {}
    lines: list[Line] = []


def load(
    path: str | os.PathLike[str],
    options: MapOptions | None = None,
    picture: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    game: object = None,
) -> Source:
    """Read a scene file or a map. `picture` is for a map that does not hold its own.

    `game` is a preset's name or file. It goes before a scene file's own.
    """
    data, image = contents(Path(path)), contents(Path(picture)) if picture else None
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
) -> Source:
    """The same for an upload. The name is for messages and a title, and is never opened.

    A `blank` scene gives the game. A scene file may name a preset file only if it has a `folder`.
    """
    with at(name), memory_errors():
        if picture == b"":
            raise Refused("the picture is an empty file.")
        options = read(MapOptions, options or {})
        if _is_map(name, data):
            from petard.formats.containers import unpack

            name, data, packed = unpack(name, data, options)
            options = replace(options, pick=None)
            if _is_map(name, data):
                return _map(name, data, options, picture or packed, blank)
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


def contents(path: Path) -> bytes:
    """Return a file's bytes, unless it is past the limit."""
    with at(path), file_errors(), memory_errors(), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        check_size(size)
        return file.read(size or LARGEST_FILE + 1)  # A pipe has no size.


def _is_map(name: str, data: bytes) -> bool:
    """Return False only for what may be a scene file, so that those load no map readers."""
    if not file_types.is_text(data) or _JSON.match(data):
        return True
    if name.lower().endswith(".toml"):
        return False
    return name.lower().endswith(_MAP_SUFFIXES) or file_types.is_yaml(data) or data[:4] == b"%PDF"


def _map(
    name: str, data: bytes, options: MapOptions | None, picture: bytes | None, blank: Scene | None
) -> Source:
    from petard.formats.importing import import_map
    from petard.formats.picture import size as picture_size

    scene, drawing, found, guessed, left_out = import_map(
        data, options, picture, spoken(PurePath(name).stem), blank
    )
    width, height = (f"{side:,.0f}" for side in drawing.size)
    # What was found and guessed counts secret doors, dark rooms and unseen creatures.
    lines = [Line(f"Found {listed(found)} ({drawing.format}, {width} × {height} ft).", "secret")]
    if scene.secret_title:
        kept = f"The players are not told the map's name, {quoted(scene.title)}."
        lines.append(Line(f"{kept} A title that you set is shown to them.", "secret"))
    lines += (Line.of(Message("Guessed ", each, "."), "secret") for each in guessed)
    lines += (Line.of(Message("Left out ", each, "."), "harm") for each in left_out)
    if drawing.picture:
        picture_of = MapPicture(FIRST_PICTURE, *picture_size(drawing.picture))
        scene = replace(scene, map=replace(scene.mapped(), picture=picture_of))
    files = {FIRST_PICTURE: drawing.picture, "original": drawing.original}
    return Source(scene, {key: kept for key, kept in files.items() if kept}, lines)

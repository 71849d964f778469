"""Taking one map out of a file that may hold many: a pack, an adventure, YAML or a zip."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from petard.formats import documents, file_types, picture
from petard.formats.archive import PICTURES, Archive
from petard.formats.battlemap import format_of
from petard.formats.drawing import Json, value_at
from petard.formats.file_types import READS
from petard.formats.foundry.packs import picture_path, scenes_in
from petard.formats.options import UNIVERSAL, YAML, MapOptions, NeedsChoice
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.words import fold, printable, sample, tidy

LONGEST_NAME = 150

_NEXT_DOCUMENT = re.compile(r"\}\s*\{")


class Contents(NamedTuple):
    """One map or scene file, as it would be if it had been saved alone."""

    name: str
    data: bytes
    picture: bytes | None = None
    other_picture: Callable[[float | None], bytes | None] = lambda height: None
    """Returns the picture of the level at a height, or None if the level has no picture."""
    other_files: tuple[bytes, ...] = ()
    """The map files for the other storeys, if Petard exported them together."""


class _Found(NamedTuple):
    name: str
    path: PurePosixPath
    scene: Json | None = None
    """A Foundry scene. Any other kind of map is the whole of its file."""


def unpack(name: str, data: bytes, options: MapOptions) -> Contents:
    """Return the map that `options.pick` names, or the only one that a file holds."""
    if file_types.is_zip(data):
        return _from_zip(Archive(data), options)
    path = PurePosixPath(name)
    if picture.kind(data):
        if options.pick:
            raise Refused("it is a picture, so leave out ", Key("pick"), ".")
        return Contents(name, data)
    if path.suffix.lower() == ".ldb":
        raise Refused(f"it is one file of a LevelDB pack. {file_types.LEVEL_DB}")
    file_types.check_text(data, "a map or a scene file")
    if not (options.pick or _may_hold_several(path, data)):
        return Contents(name, data)
    found = list(_maps_in(path, data))
    if not found:
        raise Refused(f"it holds no scene and no map. {READS}")
    chosen = _choose(found, options.pick)
    return Contents(name, json.dumps(chosen.scene).encode() if chosen.scene else data)


def _is_yaml(path: PurePosixPath, data: bytes) -> bool:
    return file_types.is_yaml(data) or path.suffix.lower() in YAML


def _may_hold_several(path: PurePosixPath, data: bytes) -> bool:
    """Return whether a file looks like a container, so that no large map is parsed twice."""
    if _is_yaml(path, data) or path.suffix.lower() == ".db":
        return True
    text = documents.text_of(data)
    return text[:100].lstrip()[:1] == "[" or '"scenes"' in text or bool(_NEXT_DOCUMENT.search(text))


def _maps_in(path: PurePosixPath, data: bytes) -> Iterator[_Found]:
    as_yaml = _is_yaml(path, data)
    held = documents.in_yaml(data) if as_yaml else list(documents.in_json(documents.text_of(data)))
    for scene in scenes_in(held):
        yield _Found(str(scene.get("name") or path.stem), path, scene)
    if not as_yaml and len(held) == 1 and format_of(held[0]) not in (None, "Foundry"):
        yield _Found(path.stem, path)


def _choose(found: list[_Found], pick: str | None) -> _Found:
    choices = _by_name(found)
    if pick is None and len(found) == 1:
        return found[0]
    if pick in choices:
        return choices[pick]
    alike = [name for name in choices if fold(name) == fold(pick or "")]
    if len(alike) == 1:
        return choices[alike[0]]
    raise NeedsChoice(list(choices), pick)


def _by_name(found: list[_Found]) -> dict[str, _Found]:
    """Return the maps keyed by unique names that can be typed."""
    names = [printable(tidy(each.name))[:LONGEST_NAME] or "Unnamed" for each in found]
    files = Counter((name, each.path.name) for name, each in zip(names, found, strict=True))
    uses, choices, numbers = Counter(names), dict[str, _Found](), Counter[str]()
    for name, each in zip(names, found, strict=True):
        label = name
        if uses[name] > 1 and files[name, each.path.name] == 1:
            label = f"{name} ({printable(each.path.name)[-40:]})"
        while label in choices:
            numbers[name] += 1
            label = f"{name} ({numbers[name] + 1})"
        choices[label] = each
    return choices


def _from_zip(archive: Archive, options: MapOptions) -> Contents:
    found = _maps_in_zip(archive)
    ground, *others = sorted(found, key=lambda each: len(each.name))
    storey_suffix = re.compile(rf"{re.escape(ground.name)}-(storey-\d+|cellar(-\d+)?)")
    if others and not (options.pick or ground.scene):
        data = archive.read(ground.path)
        if all(storey_suffix.fullmatch(each.name) for each in others) and b'"petard"' in data:
            files = tuple(archive.read(each.path) for each in others)
            return Contents(ground.path.name, data, other_files=files)
    chosen = _choose(found, options.pick)
    if not chosen.scene:
        return Contents(chosen.path.name, archive.read(chosen.path))
    named = picture_path(chosen.scene, options.height)
    # The only picture in the zip may be another storey's.
    levels, written = (
        chosen.scene.get("levels"),
        value_at(chosen.scene, "flags", "petard", "others"),
    )
    stacked = written or (isinstance(levels, list) and len(levels) > 1)
    path = archive.picture_for(named, chosen.path, alone=len(found) == 1 and not stacked)
    image = archive.read(path) if path else None

    def other_picture(height: float | None) -> bytes | None:
        other = archive.picture_for(picture_path(chosen.scene or {}, height), chosen.path, False)
        return archive.read(other) if other and other != path else None

    return Contents(chosen.path.name, json.dumps(chosen.scene).encode(), image, other_picture)


def _maps_in_zip(archive: Archive) -> list[_Found]:
    """Return the maps with walls, or failing those the scene files, or failing those pictures."""
    found = [_Found(path.stem, path) for path in archive.paths(*UNIVERSAL)]
    refusals = []
    for path in archive.paths(".json", ".db", *YAML):
        data = archive.read(path)
        try:
            with at(printable(str(path))):
                found += _maps_in(path, data)
        except Refused as refusal:  # A module has many files that are not maps.
            refusals.append(refusal)
    if found:
        return found
    if refusals:
        raise refusals[0]
    if any(path.name == "CURRENT" for path in archive.paths()) and archive.paths(".ldb", ".log"):
        raise Refused(f"the zip's packs are folders of LevelDB files. {file_types.LEVEL_DB}")
    if others := archive.paths(".toml") or archive.paths(*PICTURES):
        return [_Found(path.stem, path) for path in others]
    names = [printable(path.name) for path in archive.paths()]
    holds = f"only {sample(names, 5)}" if names else "nor anything else"
    inner = "Unpack it first. " if archive.paths(".zip", ".rar", ".7z", ".petard") else ""
    raise Refused(f"it is a zip with no map in it, {holds}. {inner}{READS}")

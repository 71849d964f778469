"""Petard's own key in an exported map: the scene file's entries, which other programs ignore.

The scene is one string of JSON, since Foundry rearranges the keys of any object in its flags.
Foundry also sends its flags to the players, so they hold no secrets. The scene with its secrets
goes under a top-level key, which Foundry drops when it imports the file.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import compress
from typing import Any

import msgspec
from msgspec.structs import replace

from petard.formats.drawing import Drawing, EmbeddedScene, Json, convert_or_none, value_at
from petard.formats.public_record import without_secrets
from petard.geometry.area import Line
from petard.parsing.refusals import Refused
from petard.parsing.values import table_of
from petard.parsing.words import match
from petard.scene.document.building import Document, to_document
from petard.scene.document.entries import keys_of, to_entry
from petard.scene.document.game_defaults import with_explicit_keys
from petard.scene.scene import Scene
from petard.scene.storeys import map_of
from petard.scene.visibility import HIDDEN_TIMING

KEY = "petard"
NOT_EXPORTED = frozenset({*HIDDEN_TIMING, "labor_due", "burns_out", "notes"})
"""Timers and notes. Every other key of a structure or a zone is exported."""

_NOT_THE_MAP = "title", "secret_title", "round", "creatures"
_UNIVERSAL_WALLS = "line_of_sight", "objects_line_of_sight", "portals"


def key_for(scene: Scene, storey: int = 0, in_flags: Collection[int] = ()) -> EmbeddedScene:
    """Return the key that records a scene in the exported file of one storey.

    For a Foundry scene, `in_flags` are the storeys that its flags describe.
    """
    named = [
        key for key, field in keys_of("structure").items() if field.hints.get("names") == "attack"
    ]
    entry_of = cache(
        lambda structure: _exported_keys(with_explicit_keys(scene, structure, to_entry(structure)))
    )
    structures = {}
    for name, each in scene.structures.items():
        if line := scene.lines.get(name):  # Most of a map's sections differ only in their place.
            place = {"zones": each.zones, "line": line}
            structures[name] = entry_of(replace(each, zones=(), at=None, size=None)) | place
        else:
            structures[name] = entry_of(each)
    used = {entry[key] for key in named for entry in structures.values() if key in entry}
    attacks = {name: attack for name, attack in scene.attacks.items() if name in used}
    preset = replace(scene.preset, creatures={})
    rest = to_document(
        replace(scene, structures={}, lines={}, creatures={}, attacks=attacks, preset=preset)
    )
    record = _map_part(rest) | {"structures": structures}
    public = without_secrets(record, scene, in_flags) if in_flags else record
    embedded = EmbeddedScene(_text(record), map_of(scene, storey).grid, storey=storey)
    return embedded if public == record else replace(embedded, public=_text(public))


def _text(record: Document) -> str:
    return msgspec.json.encode(record).decode()


def document_in(embedded: EmbeddedScene) -> Document:
    """Return the scene file's document in a key, without any part that is not of the map."""
    try:
        return _map_part(table_of(msgspec.json.decode(embedded.scene)))
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise Refused("it is damaged, or from a later release.") from None


def _map_part(document: Mapping[str, Any]) -> Document:
    things = {
        kind: {
            name: _exported_keys(entry) for name, entry in table_of(document.get(kind, {})).items()
        }
        for kind in ("attacks", "structures", "zones")
    }
    return {part: each for part, each in document.items() if not match(part, _NOT_THE_MAP)} | things


def _exported_keys(entry: object) -> Json:
    return {key: value for key, value in table_of(entry).items() if key not in NOT_EXPORTED}


def put(document: Json, embedded: EmbeddedScene | None) -> None:
    """Put the key into a finished map, in place of any that it came with."""
    holder = document
    document.pop(KEY, None)
    if not _is_universal(document):
        holder = convert_or_none(document.get("flags"), Json) or {}
        if embedded or KEY in holder:
            document["flags"] = holder
    holder.pop(KEY, None)
    if embedded and embedded.public:
        document[KEY] = embedded.scene
        embedded = replace(embedded, scene=embedded.public, public="")
    if embedded:
        holder[KEY] = msgspec.to_builtins(replace(embedded, walls=_walls(document)))


def found_in(document: Json) -> EmbeddedScene | None:
    """Return a map's key, if it has one. A key that cannot be read has an empty scene."""
    raw = document.get(KEY) if _is_universal(document) else value_at(document, "flags", KEY)
    if raw is None:
        return None
    embedded = convert_or_none(raw, EmbeddedScene) or EmbeddedScene("")
    if isinstance(whole := document.get(KEY), str) and embedded.scene:
        embedded = replace(embedded, scene=whole, public=embedded.scene)
    return embedded if embedded.walls == _walls(document) else replace(embedded, walls="")


def with_curtains(embedded: EmbeddedScene, lines: Iterable[Line], grid: float) -> EmbeddedScene:
    """Return the key with some lines marked as curtains, for a format that has only walls."""
    return replace(embedded, curtains=tuple(_line_digest(line, grid) for line in lines))


def with_key(drawing: Drawing, embedded: EmbeddedScene) -> Drawing:
    """Return a drawing with its key, and with the walls that are really curtains set apart."""
    drawing, marked = replace(drawing, embedded=embedded), set(embedded.curtains)
    if not marked:
        return drawing
    solid = [_line_digest(each.line, drawing.grid) not in marked for each in drawing.strokes]
    return replace(
        drawing,
        strokes=tuple(compress(drawing.strokes, solid)),
        sources=tuple(compress(drawing.sources, solid)),
        curtains=tuple(s.line for s, wall in zip(drawing.strokes, solid, strict=True) if not wall),
    )


def _line_digest(line: Line, grid: float) -> str:
    return digest(" ".join(f"{at / grid:z.6f}" for point in line for at in point).encode())


def digest(data: bytes) -> str:
    """Return a short hash of some bytes."""
    return hashlib.sha256(data).hexdigest()[:16]


def _is_universal(document: Json) -> bool:
    return "resolution" in document


def _walls(document: Json) -> str:
    keys = _UNIVERSAL_WALLS if _is_universal(document) else ("walls",)
    return digest(json.dumps([document.get(key) for key in keys]).encode())

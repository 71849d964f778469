"""The part of Petard's record of a map that may reach the players.

Foundry sends a scene's flags to every player's browser, along with its walls and secret doors.
"""

from collections.abc import Collection, Mapping
from typing import Any

from petard.games import GAMES
from petard.scene.document.building import Document
from petard.scene.document.presets import blank_scene
from petard.scene.mapping.naming import Namer, is_generated
from petard.scene.scene import Scene
from petard.scene.visibility import is_secret

_SECRET_KEYS = "explodes", "cut_off", "cut_off_secret"


def without_secrets(record: Document, scene: Scene, storeys: Collection[int]) -> Document:
    """Return a scene's record, less whatever a map of some of its storeys does not show.

    That is the other storeys, hidden objects, what explodes, the GM's own attacks, and the GM's
    names for things that the players have not seen.
    """
    names = _public_names(scene, storeys)
    public: Document = record | {"attacks": {}}
    for kind in "structures", "zones":
        entries = record[kind].items()
        public[kind] = {names[n]: _public_entry(entry, names) for n, entry in entries if n in names}
    if "storeys" in record:
        public["storeys"] = {n: each for n, each in record["storeys"].items() if int(n) in storeys}
    if 0 not in storeys:
        public["map"] = _without(record["map"], "dividers")
    if "preset" in record:
        bundled = blank_scene(scene.game if scene.game in GAMES else None).preset
        ready = {key: getattr(bundled, key) for key in ("attacks", "structures")}
        changed = [key for key, entries in ready.items() if getattr(scene.preset, key) != entries]
        public["preset"] = record["preset"] | {key: ready[key] for key in changed}
    return public


def _public_names(scene: Scene, storeys: Collection[int]) -> dict[str, str]:
    """Return the name under which each structure and zone appears, if it does."""
    names: dict[str, str] = {}
    namers = {storey: Namer(scene, storey=storey) for storey in storeys}
    for name, structure in scene.structures.items():
        line = scene.lines.get(name)
        hidden = structure.secret and not (line and structure.along(line).parts_zones)
        if hidden or structure.storey not in storeys:
            continue
        if (line and is_generated(name)) or not is_secret(scene, name):
            names[name] = name
        elif line:
            names[name] = namers[structure.storey].section(structure.kind)
    for name, zone in scene.zones.items():
        outline = scene.outlines.get(name)
        if zone.storey not in storeys:
            continue
        if zone.revealed or (outline and is_generated(name)):
            names[name] = name
        elif outline:
            names[name] = namers[zone.storey].zone(zone.kind, outline, scene.mapped().grid)
    return names


def _public_entry(entry: Document, names: Mapping[str, str]) -> Document:
    public = _without(entry, *_SECRET_KEYS, "behind")
    if entry.get("behind") in names:
        public["behind"] = names[entry["behind"]]
    for key in entry.keys() & {"zones", "above"}:
        public[key] = type(entry[key])(names[name] for name in entry[key] if name in names)
    return public


def _without(entry: Mapping[str, Any], *keys: str) -> Document:
    return {key: value for key, value in entry.items() if key not in keys}

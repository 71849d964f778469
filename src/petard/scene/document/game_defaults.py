"""Filling in an entry from the scene's game: `like`, a bare `material`, or no figures at all."""

from typing import Any

from msgspec.structs import replace

from petard.parsing.messages import Key
from petard.parsing.refusals import at
from petard.parsing.values import Name, read, written
from petard.parsing.words import match, nearest
from petard.scene import preset_lookup
from petard.scene.document.entries import (
    from_entry,
    keys_of_variant,
    kinds_of,
    normalize_keys,
    rule_keys,
    values_of,
)
from petard.scene.kinds.base import Entry
from petard.scene.materials import game_figures, made_of, usual_material, with_max_hp
from petard.scene.scene import Kind, Scene
from petard.scene.things import Creature, Structure, StructureKind


def with_game_defaults(scene: Scene, kind: Kind, name: str, entry: Entry) -> Entry:
    """Return a new thing's normalized entry, with the keys that its game supplies."""
    if kind == "creature":
        return _creature(scene, name, entry)
    return _structure(scene, name, entry) if kind == "structure" else entry


def prepare_change(scene: Scene, thing: Any, entry: Entry) -> tuple[Entry, Any]:
    """Return the GM's changes with the game's figures, and the thing to apply them to."""
    if isinstance(thing, Structure) and with_material(scene, entry, thing.kind) != entry:
        strength = made_of(read(Name, entry["material"]), scene, thing.built_as, thing.strength)
        rest = {key: value for key, value in entry.items() if key != "material"}
        return rest, replace(thing, strength=strength)
    if isinstance(thing, Creature) and (filled := with_like(scene, entry)) is not entry:
        # The old body, attacks and saves are dropped, so that none of them is left over.
        body = from_entry("creature", filled).body
        old = thing.like and preset_lookup.match_creature(scene, thing.like)
        notes = "" if old and old.keys.get("notes") == thing.notes else thing.notes
        filled |= {"notes": entry.get("notes", notes)} if notes else {}
        return filled, replace(thing, body=body, attacks=None, saves={}, notes=notes)
    return entry, thing


def with_like(scene: Scene, entry: Entry) -> Entry:
    """Return a creature's entry laid over the figures of whatever it is `like`."""
    with at(Key("like")):
        word = read(Name | None, entry.get("like"))
        if word is None:
            return entry
        name, keys = preset_lookup.find_creature(scene, word)
    return _laid_over("creature", keys, entry) | {"like": name}


def with_material(scene: Scene, entry: Entry, kind: StructureKind) -> Entry:
    """Return a structure's entry with the game's figures, if it gives only a material."""
    if rule_keys("structure", entry) != {"material"}:
        return entry
    with at(Key("material")):
        word = read(Name | None, entry["material"])
    figures = word and game_figures(scene, word, kind)
    if not figures:
        return entry
    own = {key: value for key, value in entry.items() if key != "material"}
    # A key such as ruin asks for other rules than the game's.
    return entry if own.keys() & _keys_of_other_rules("structure", figures) else figures | own


def preset_object(scene: Scene, word: str) -> tuple[str, Structure]:
    """Return the proper name of one of the game's objects, and an undamaged copy of it."""
    with at(Key("like")):
        name, _ = preset_lookup.find_structure(scene, word)
    entry = _structure(scene, name, {"like": name, "kind": "object"})
    structure: Structure = from_entry("structure", with_max_hp(entry))
    explodes = structure.explodes and scene.name(structure.explodes, "attack")
    return name, replace(structure, explodes=explodes)


def with_explicit_keys(scene: Scene, thing: object, entry: Entry) -> Entry:
    """Return an entry to export, with the keys that stop the game's defaults from changing it."""
    if isinstance(thing, Structure) and with_material(scene, entry, thing.kind) != entry:
        return entry | {"ruin": values_of(thing)["ruin"]}
    if isinstance(thing, Creature) and thing.like:
        if not (like := preset_lookup.match_creature(scene, thing.like)):
            return entry | {"like": None}
        values = values_of(thing)
        full = entry | {k: written(values[k]) for k in like.keys if k in values and k not in entry}
        # `like` would bring back anything that the GM removed, such as one of its attacks.
        filled = with_like(scene, full)
        return full if all(filled[k] == full[k] for k in full) else entry | {"like": None}
    return entry


def _creature(scene: Scene, name: str, entry: Entry) -> Entry:
    if "like" in entry or not scene.game or rule_keys("creature", entry):
        return with_like(scene, entry)
    if preset_lookup.match_creature(scene, name):
        return with_like(scene, entry | {"like": name})
    known, usual = preset_lookup.creature_names(scene), scene.preset.new_creature
    # With a usual body to give, only a likely typo is refused, and "tank crew" is not one.
    if known and (not usual or nearest(name, known, cutoff=0.85)):
        preset_lookup.find_creature(scene, name)
    return _laid_over("creature", usual, entry)


def _structure(scene: Scene, name: str, entry: Entry) -> Entry:
    with at(Key("like")):
        word = read(Name | None, entry.pop("like", None))
        like = preset_lookup.find_structure(scene, word) if word else None
    if not (like or scene.game):
        return entry
    bare = not rule_keys("structure", entry)
    if like := like or (preset_lookup.match_structure(scene, name) if bare else None):
        entry = _laid_over("structure", like.keys, entry)
    with at(Key("kind")):
        kind = read(StructureKind, entry.get("kind", "wall"))
    if not rule_keys("structure", entry):
        entry = entry | {"material": usual_material(scene, kind)}
    return with_material(scene, entry, kind)


def _laid_over(kind: Kind, defaults: Entry, entry: Entry) -> Entry:
    """Return an entry laid over defaults. Its own kind of body or strength replaces theirs."""
    defaults = normalize_keys(kind, defaults)
    if rule_keys(kind, entry) & _keys_of_other_rules(kind, defaults):
        parts = {key for variant in kinds_of(kind) for key in keys_of_variant(variant)}
        defaults = {key: value for key, value in defaults.items() if key not in parts}
    if "max_hp" in entry and "hp" in defaults:
        defaults["hp"] = entry["max_hp"]
    elif "hp" in entry and kind == "creature":
        defaults.pop("max_hp", None)
    tables = (key for key in defaults if isinstance(entry.get(key), dict))
    return defaults | entry | {key: _merged(defaults[key], entry[key]) for key in tables}


def _merged(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)):
        return over
    spelling = {match(str(key), under) or key: value for key, value in over.items()}
    return under | {key: _merged(under.get(key), value) for key, value in spelling.items()}


def _keys_of_other_rules(kind: Kind, entry: Entry) -> set[str]:
    """Return the keys that belong only to other rules than an entry's."""
    variants, chosen = kinds_of(kind), rule_keys(kind, entry)
    own = next(
        (variant for variant in variants if chosen <= set(keys_of_variant(variant))), variants[0]
    )
    return {key for variant in variants for key in keys_of_variant(variant)} - set(
        keys_of_variant(own)
    )

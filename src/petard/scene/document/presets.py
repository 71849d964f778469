"""Reading a preset, which is a scene file whose things are kept ready and not put in play."""

from collections.abc import Mapping
from typing import Any, get_args

from msgspec.structs import replace

from petard import games
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import Name, Text, keyed, read, table_of, written
from petard.parsing.words import find, match, quoted
from petard.rules.common import Source
from petard.scene.attacks import Attack
from petard.scene.document.entries import from_entry, keys_of, normalize_keys, to_entry
from petard.scene.document.game_defaults import with_like, with_material
from petard.scene.document.validation import validated_attack
from petard.scene.kinds.base import Entry
from petard.scene.materials import for_new_game, made_of, material_row, strength_from, unharmed
from petard.scene.play import Play
from petard.scene.preset import NO_PRESET, Entries, Preset, source_in, without_source
from petard.scene.rules import RULES, Rules
from petard.scene.scene import Kind, Scene
from petard.scene.things import Structure, StructureKind

_PRESET_KINDS: tuple[Kind, ...] = ("attack", "structure", "creature")
_PARTS = ("game", "title", "rules", "preset", *(f"{kind}s" for kind in _PRESET_KINDS))


def blank_scene(game: object = None) -> Scene:
    """Return an empty scene for a game: its name, or the contents of a preset file.

    >>> blank_scene("dnd5e").attacks["fireball"].type
    'fire'
    """
    if isinstance(game, Mapping):
        return _from_document(game, "custom")
    word = read(Text | None, game) or games.MIXED
    if word.lower().endswith(".toml"):
        raise Refused(f"give the contents of {quoted(word)} here, since its name is not enough.")
    name = games.game_named(word)
    return Scene() if name == games.MIXED else _from_document(games.preset_document(name), name)


def adopt(play: Play, blank: Scene) -> None:
    """Change the table's game to that of a `blank_scene`. What the GM has changed stays."""
    before, old = play.scene, play.scene.preset
    usual_rules = written(RULES, read(Rules, old.rules, RULES))
    rules = read(Rules, blank.preset.rules, read(Rules, usual_rules, before.rules))
    used = {each.explodes for each in before.structures.values()}
    own = {n: each for n, each in before.attacks.items() if n in used or not source_of(before, n)}
    ready = {name: each for name, each in blank.attacks.items() if not match(name, own)}
    play.set(preset=blank.preset, rules=rules, attacks=own | ready)
    for name, structure in before.structures.items():
        if (strength := for_new_game(structure, before, play.scene)) != structure.strength:
            play.change("structures", name, strength=strength)


def source_of(scene: Scene, attack: str) -> Source | None:
    """Return where an attack's figures come from, if it is still as the preset gave it."""
    entry = scene.preset.attacks.get(attack)
    return (
        source_in(entry)
        if entry and without_source(entry) == to_entry(scene.attacks[attack])
        else None
    )


def strength_source(scene: Scene, structure: Structure) -> Source | None:
    """Return where a structure's figures come from, if they are those of a preset's material."""
    word = getattr(structure.strength, "material", None)
    row = word and material_row(scene, word)
    if row and unharmed(structure.strength) == made_of(word or "", scene, structure.built_as):
        return source_in(row)
    return None


def read_preset(raw: object, scene: Scene) -> Preset:
    """Return a `[preset]` table laid over a scene's own preset, with every entry checked."""
    return _checked(raw, scene)[0]


def _from_document(document: Mapping[str, Any], name: str) -> Scene:
    parts = keyed(document, _PARTS)
    with at(Key("game")):
        base = blank_scene(read(Text | None, parts.get("game")))
    with at("rules"):
        rules = read(Rules, parts.get("rules", {}), base.rules)
    with at("preset"):
        own = {"name": name} | keyed(parts.get("preset", {}), Preset.__struct_fields__)
    own |= {f"{kind}s": parts[f"{kind}s"] for kind in _PRESET_KINDS if f"{kind}s" in parts}
    own.setdefault("title", parts.get("title") or own["name"])
    own["rules"] = written(rules, RULES)
    preset, attacks = _checked(own, replace(base, rules=rules))
    attacks = base.attacks | attacks
    return Scene(rules=rules, preset=preset, attacks=attacks)


def _checked(raw: object, scene: Scene) -> tuple[Preset, dict[str, Attack]]:
    """Return a checked preset, and the attacks that it adds to the scene's."""
    was, given = scene.preset, keyed(raw, Preset.__struct_fields__)
    things = {
        key: given.pop(key, {}) for key in ("materials", *(f"{kind}s" for kind in _PRESET_KINDS))
    }
    preset = read(Preset, given, was)
    with at("rules"):
        read(Rules, preset.rules, RULES)
    for kind, examples in preset.fields.items():
        with at(f"fields.{kind}"):
            examples = keyed(examples, keys_of(kind))
        preset = replace(preset, fields=preset.fields | {kind: examples})
    scene, attacks = replace(scene, preset=preset), {}
    for part, raw_entries in things.items():
        entries: Entries = dict(getattr(was, part))
        with at(part):
            named = {read(Name, name): each for name, each in table_of(raw_entries).items()}
        for name, each in named.items():
            with at(f"{part}.{name}"):
                entry = dict(table_of(each))
                with at(Key("source")):
                    source = read(Source, entry.pop("source", "ours"))
                if part == "attacks":
                    attack = from_entry("attack", normalize_keys("attack", entry))
                    attacks[name] = validated_attack(attack)
                    entry = to_entry(attacks[name])
                else:
                    entry = _CHECKS[part](scene, entry)
                entries[name] = entry | ({"source": source} if source != "ours" else {})
        scene = replace(scene, preset=replace(scene.preset, **{part: entries}))
    for each_kind, word in preset.usual.items():
        with at(f"usual.{each_kind}"):
            made_of(word, scene, each_kind)
    if preset.new_creature:
        with at("new_creature"):
            _creature(scene, preset.new_creature)
    return (NO_PRESET if scene.preset == NO_PRESET else scene.preset), attacks


def _material(scene: Scene, raw: Entry) -> Entry:
    kinds = get_args(StructureKind)
    entry = normalize_keys("structure", raw, *kinds)
    plain = {key: value for key, value in entry.items() if key not in kinds}
    strength_from(plain)
    for kind in entry.keys() - plain.keys():
        with at(kind):
            entry[kind] = normalize_keys("structure", entry[kind])
            strength_from(plain | entry[kind])
    return entry


def _structure(scene: Scene, raw: Entry) -> Entry:
    entry = normalize_keys("structure", raw)
    structure = from_entry("structure", with_material(scene, entry, "object"))
    if structure.explodes:
        with at(Key("explodes")):
            find(structure.explodes, scene.preset.attacks, "attack")
    return entry


def _creature(scene: Scene, raw: Entry) -> Entry:
    entry = with_like(scene, normalize_keys("creature", raw))
    from_entry("creature", entry)
    return {key: value for key, value in entry.items() if key != "like"}


_CHECKS = {"materials": _material, "structures": _structure, "creatures": _creature}

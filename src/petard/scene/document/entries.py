"""Things as the scene file writes them: one flat table of keys for each."""

from functools import cache
from typing import Any, get_args

from msgspec import Struct, structs

from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import Field, fields, keyed, read, written
from petard.parsing.words import fold, listed, match
from petard.rules import collapse
from petard.scene.attacks import Attack
from petard.scene.kinds import base
from petard.scene.kinds.base import Entry
from petard.scene.scene import Kind
from petard.scene.things import Creature, Structure, Zone

TYPES: dict[Kind, type[Struct]] = {
    "attack": Attack,
    "structure": Structure,
    "zone": Zone,
    "creature": Creature,
}

_PARTS = ("strength", "collapse", "body", "plight", "status")
_OFF = ("false", "no", "off")


@cache
def kinds_of(kind: Kind) -> tuple[Any, ...]:
    """Return the kinds of structure, or of body, that one of these things can be."""
    variants = (
        variant
        for name, field in fields(TYPES[kind]).items()
        if name in _PARTS
        for variant in _variants(field)
    )
    return tuple(variant for variant in variants if issubclass(variant, base.Kind))


@cache
def keys_of(kind: Kind) -> dict[str, Field]:
    """Return every key that a kind of thing can have, whichever rules it follows."""
    keys: dict[str, Field] = {}
    for name, field in fields(TYPES[kind]).items():
        for part in _variants(field) if name in _PARTS else ():
            keys |= fields(part)
        keys |= {} if name in _PARTS else {name: field}
    return keys


def rule_keys(kind: Kind, entry: Entry) -> set[str]:
    """Return the keys of an entry that say which rules it follows."""
    choosing = (
        key for variant in kinds_of(kind) for key in (*variant.chosen_by, *variant.shorthands)
    )
    return entry.keys() & choosing


def normalize_keys(kind: Kind, raw: object, *others: str) -> Entry:
    """Return an entry with its keys properly spelled. `others` are extra keys to allow."""
    shorthands = [key for each in kinds_of(kind) for key in each.shorthands] + ["indoor"] * (
        kind == "zone"
    )
    return keyed(raw, [*keys_of(kind), *shorthands, *others])


def from_entry(kind: Kind, entry: Entry, over: Any = None) -> Any:
    """Return the thing that a normalized entry makes, or `over` with the entry's changes."""
    entry = _expanded(entry)
    own = fields(TYPES[kind])
    parts = {
        name: _read_part(field, entry, getattr(over, name, None))
        for name, field in own.items()
        if name in _PARTS
    }
    for key in entry.keys() - own.keys():
        needs = [
            k for variant in kinds_of(kind) if key in fields(variant) for k in variant.chosen_by
        ]
        raise Refused(f"{key} only goes with {listed(needs, 'or')}. Leave it out.")
    bare = TYPES[kind](**parts) if over is None else structs.replace(over, **parts)
    return read(TYPES[kind], entry, bare)


def to_entry(thing: Struct) -> Entry:
    """Return the keys that `from_entry` needs to make this thing again."""
    entry: Entry = {}
    for name, field in fields(type(thing)).items():
        value = getattr(thing, name)
        if name in _PARTS:
            part = written(value)
            choosing_keys = value.chosen_by if isinstance(value, base.Kind) else ()
            if choosing_keys and part.keys().isdisjoint(choosing_keys):
                part[choosing_keys[-1]] = written(getattr(value, choosing_keys[-1]))
            entry |= part
        elif value != field.default:
            entry[name] = written(value)
    return entry


def values_of(thing: Struct) -> Entry:
    """Return every key of a thing with its value, including the defaults."""
    values: Entry = {}
    for name, value in structs.asdict(thing).items():
        if name in _PARTS:
            values |= values_of(value)
        else:
            values[name] = None if value is None else written(value)
    return values


def _variants(field: Field) -> tuple[type[Struct], ...]:
    return get_args(field.type) or (field.type,)


def _read_part(field: Field, entry: Entry, over: Any) -> Any:
    """Take one part's keys out of the entry, and return the part that they make."""
    variants = _variants(field)
    variant: Any = _chosen_variant(variants, entry, over) if len(variants) > 1 else variants[0]
    values = {key: entry.pop(key) for key in keys_of_variant(variant) if key in entry}
    was: Any = over if isinstance(over, variant) else None
    return read(
        variant, variant.expanded(values, was) if issubclass(variant, base.Kind) else values, was
    )


def keys_of_variant(variant: Any) -> list[str]:
    """Return every key that one kind of body or strength takes, its shorthands included."""
    return [*fields(variant), *getattr(variant, "shorthands", ())]


def _chosen_variant(kinds: tuple[Any, ...], entry: Entry, over: Any) -> Any:
    """Return the kind that an entry's keys ask for. A thing keeps its kind if it can."""
    requested = {
        key: kind for kind in kinds for key in (*kind.chosen_by, *kind.shorthands) if key in entry
    }
    # A key that is switched off, as in indestructible=false, gives way to those of another kind.
    for key in [key for key in requested if fold(str(entry[key])) in _OFF]:
        if set(requested.values()) - {requested[key]}:
            del entry[key], requested[key]
    if not requested and over is None:
        raise Refused(
            f"it needs one of {listed([key for kind in kinds for key in kind.chosen_by], 'or')}."
        )
    for kind in [type(over)] * (over is not None) + [*requested.values()]:
        if requested.keys() <= set(keys_of_variant(kind)):
            return kind
    raise Refused(f"{listed(requested)} belong to different rules. Keep one.")


def _expanded(entry: Entry) -> Entry:
    entry = dict(entry)
    if "indoor" in entry:
        with at(Key("indoor")):
            entry["kind"] = "indoor" if read(bool, entry.pop("indoor")) else "outdoor"
    if isinstance(armor := entry.get("armor_range"), str) and (
        name := match(armor, collapse.ARMORS)
    ):
        entry["armor_range"] = collapse.ARMORS[name]
    return entry

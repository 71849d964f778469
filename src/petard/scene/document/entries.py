"""Things as the scene file writes them: one flat table of keys for each."""

from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

from msgspec import Struct, structs

from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import Field, fields, keyed, read, written
from petard.parsing.words import listed, match
from petard.rules import collapse, ruin, stress
from petard.scene.scene import Kind
from petard.scene.things import (
    Attack,
    Creature,
    Entry,
    HitPoints,
    Indestructible,
    Rated,
    Structure,
    Zone,
)

TYPES: dict[Kind, type[Struct]] = {
    "attack": Attack,
    "structure": Structure,
    "zone": Zone,
    "creature": Creature,
}
CHOSEN_BY: dict[type[Struct], tuple[str, ...]] = {
    ruin.Section: ("material", "durability"),
    Rated: ("resistance",),
    Indestructible: ("indestructible",),
    HitPoints: ("hp",),
    stress.Character: ("potentials", "threshold"),
    collapse.Character: ("con", "wgt", "injury_factor"),
    collapse.Vehicle: ("failure_factor",),
}
"""The keys that say which rules a structure or a body follows."""

_PARTS = ("strength", "collapse", "body", "plight")
_SHORTHANDS: dict[Kind, tuple[str, ...]] = {
    "structure": ("left",),
    "zone": ("indoor",),
    "creature": stress.POTENTIALS,
}


@cache
def keys_of(kind: Kind) -> dict[str, Field]:
    """Every key that a kind of thing can have, whichever rules it follows."""
    keys: dict[str, Field] = {}
    for name, field in fields(TYPES[kind]).items():
        for part in _forms(field) if name in _PARTS else ():
            keys |= fields(part)
        keys |= {} if name in _PARTS else {name: field}
    return keys


def spelled(kind: Kind, raw: object, *others: str) -> Entry:
    """An entry with its keys in their proper spelling. `others` are keys for the caller."""
    return keyed(raw, [*keys_of(kind), *_SHORTHANDS.get(kind, ()), *others])


def from_entry(kind: Kind, entry: Entry, over: Any = None) -> Any:
    """Read a thing from an entry that is `spelled`, laid over the thing as it was."""
    entry = _expanded(entry, over)
    own = fields(TYPES[kind])
    parts = {
        name: _part(field, entry, getattr(over, name, None))
        for name, field in own.items()
        if name in _PARTS
    }
    for key in entry.keys() - own.keys():
        needs = next(keys for form, keys in CHOSEN_BY.items() if key in fields(form))
        raise Refused(f"{key} only goes with {listed(needs, 'or')}. Leave it out.")
    base = TYPES[kind](**parts) if over is None else structs.replace(over, **parts)
    return read(TYPES[kind], entry, base)


def to_entry(thing: Struct) -> Entry:
    """The keys that `from_entry` needs to make this thing again."""
    entry: Entry = {}
    for name, field in fields(type(thing)).items():
        value = getattr(thing, name)
        if name in _PARTS:
            part = written(value)
            telling = CHOSEN_BY.get(type(value), ())
            if telling and part.keys().isdisjoint(telling):
                part[telling[-1]] = written(getattr(value, telling[-1]))
            entry |= part
        elif value != field.default:
            entry[name] = written(value)
    return entry


def values_of(thing: Struct) -> Entry:
    """Every key of a thing with its value, the usual ones included."""
    values: Entry = {}
    for name, value in structs.asdict(thing).items():
        if name in _PARTS:
            values |= values_of(value)
        else:
            values[name] = None if value is None else written(value)
    return values


def _forms(field: Field) -> tuple[type[Struct], ...]:
    return get_args(field.type) or (field.type,)


def _part(field: Field, entry: Entry, over: Any) -> Any:
    """Take one part's keys out of the entry, and read them."""
    forms = _forms(field)
    if len(forms) > 1:
        asked = {key: form for form in forms for key in CHOSEN_BY[form] if key in entry}
        if len(set(asked.values())) > 1:
            raise Refused(f"{listed(asked)} belong to different rules. Keep one.")
        if not asked and over is None:
            choices = listed([key for form in forms for key in CHOSEN_BY[form]], "or")
            raise Refused(f"it needs one of {choices}.")
        forms = tuple(asked.values()) or (type(over),)
    values = {key: entry.pop(key) for key in fields(forms[0]) if key in entry}
    return read(forms[0], values, over if isinstance(over, forms[0]) else None)


def _expanded(entry: Entry, over: Any) -> Entry:
    entry = dict(entry)
    if "indoor" in entry:
        with at(Key("indoor")):
            entry["kind"] = "indoor" if read(bool, entry.pop("indoor")) else "outdoor"
    if "indestructible" in entry and entry.keys() & {"material", "durability", "resistance"}:
        with at(Key("indestructible")):
            if not read(bool, entry["indestructible"]):
                del entry["indestructible"]
    if "material" in entry:
        entry.setdefault("durability", None)
    if "left" in entry:
        strength = getattr(over, "strength", None)
        layer = entry.get("resistance", getattr(strength, "resistance", None))
        if layer is None:
            raise Refused("left only goes with resistance. Leave it out.")
        entry["resistance"] = f"{entry.pop('left')}/{str(layer).rpartition('/')[2]}"
    if isinstance(armor := entry.get("armor_range"), str) and (
        name := match(armor, collapse.ARMORS)
    ):
        entry["armor_range"] = collapse.ARMORS[name]
    if scores := {key: entry.pop(key) for key in stress.POTENTIALS if key in entry}:
        given: Mapping[str, Any] = keyed(entry.get("potentials", {}), stress.POTENTIALS)
        entry["potentials"] = {**given, **scores}
    return entry

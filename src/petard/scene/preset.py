"""The copy of a game's preset that a table stores, so that the preset's file is read only once."""

from typing import Annotated, Any, Literal

from msgspec import Struct

from petard.parsing.values import Name, Text, about
from petard.rules.common import Source
from petard.scene.things import StructureKind

Entries = dict[Name, dict[str, Any]]
"""Things by name, with their keys as in a scene file and an optional `source`."""


class Preset(Struct, frozen=True, omit_defaults=True):
    name: Annotated[Text, about("What `game` calls it")] = ""
    title: Annotated[Text, about("What people call it")] = ""
    credit: Annotated[Text, about("The source of its figures")] = ""
    rules: Annotated[dict[str, Any], about("The settings that it changed")] = {}
    usual: Annotated[dict[StructureKind, Name], about("The default material of each kind")] = {}
    materials: Annotated[Entries, about("The keys that each material stands for")] = {}
    new_creature: Annotated[dict[str, Any], about("Default keys for a new creature")] = {}
    fields: Annotated[
        dict[Literal["attack", "structure", "zone", "creature"], dict[Name, Text]],
        about("The keys that forms show first, each with an example"),
    ] = {}
    bestiary: Annotated[Literal["srd"] | None, about("A bundled list of creatures to use")] = None
    attacks: Entries = {}
    structures: Entries = {}
    creatures: Entries = {}


NO_PRESET = Preset()


def without_source(entry: dict[str, Any]) -> dict[str, Any]:
    """Return a preset's entry without its `source` key."""
    return {key: value for key, value in entry.items() if key != "source"}


def source_in(entry: dict[str, Any]) -> Source:
    """Return where the figures in one of a preset's entries come from."""
    source: Source = entry.get("source", "ours")
    return source

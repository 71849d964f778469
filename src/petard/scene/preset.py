"""What a table keeps of its game's preset, so that it needs the preset's file only once."""

from typing import Annotated, Any, Literal

from msgspec import Struct

from petard.parsing.values import Name, Text, about
from petard.rules.common import Source
from petard.scene.things import StructureKind

Entries = dict[Name, dict[str, Any]]
"""Things by name, as the scene file writes them, each perhaps with a `source`."""


class Preset(Struct, frozen=True, omit_defaults=True):
    name: Annotated[Text, about("What `game` calls it")] = ""
    title: Annotated[Text, about("What people call it")] = ""
    credit: Annotated[Text, about("Whom its figures come from")] = ""
    rules: Annotated[dict[str, Any], about("The settings that it changed")] = {}
    usual: Annotated[dict[StructureKind, Name], about("The material of each kind")] = {}
    materials: Annotated[Entries, about("What a material alone means")] = {}
    new_creature: Annotated[dict[str, Any], about("The keys of a creature that has no body")] = {}
    fields: Annotated[
        dict[Literal["attack", "structure", "zone", "creature"], dict[Name, Text]],
        about("The keys that forms show first, each with an example"),
    ] = {}
    bestiary: Annotated[Literal["srd"] | None, about("A list of creatures that Petard has")] = None
    attacks: Entries = {}
    structures: Entries = {}
    creatures: Entries = {}


NO_PRESET = Preset()


def without_source(entry: dict[str, Any]) -> dict[str, Any]:
    """Return one of a preset's entries without its mark of origin."""
    return {key: value for key, value in entry.items() if key != "source"}


def source_in(entry: dict[str, Any]) -> Source:
    """Return where the figures in one of a preset's entries come from."""
    source: Source = entry.get("source", "ours")
    return source

"""The settings and tables in force, each with where its numbers come from."""

from typing import Any, Literal

from msgspec import Struct, to_builtins

from petard.reading import fields
from petard.rules.common import Source
from petard.scene.scene import Rules


class Setting(Struct, frozen=True):
    value: Any
    source: Literal[Source, "scene"]
    description: str


def settings(rules: Rules) -> dict[str, Setting]:
    """Each setting by the key that overrides it, such as "resistance.rating"."""
    found = {}
    for game, part in fields(Rules).items():
        in_force = getattr(rules, game)
        for key, field in fields(part.type).items():
            value = getattr(in_force, key)
            plain = to_builtins(list(value) if isinstance(value, tuple) else value)
            source = field.hints["source"] if value == field.default else None
            found[f"{game}.{key}"] = Setting(plain, source or "scene", field.description)
    return found

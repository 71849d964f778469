"""The settings and tables in force, each with where its numbers come from."""

from typing import Any, Literal

from msgspec import Struct, to_builtins

from petard.parsing.values import fields, written
from petard.rules.common import Source
from petard.scene.document.building import flat
from petard.scene.rules import Rules


class Setting(Struct, frozen=True):
    value: Any
    source: Literal[Source, "scene"]
    description: str
    changed: list[str] = []
    """The keys of a table that the scene has replaced. The rest still come from `source`."""


def settings(rules: Rules) -> dict[str, Setting]:
    """Return each setting by the key that overrides it, such as "resistance.rating"."""
    found = {}
    for game, part in fields(Rules).items():
        in_force = getattr(rules, game)
        for key, field in fields(part.type).items():
            value = getattr(in_force, key)
            plain = to_builtins(list(value) if isinstance(value, tuple) else value)
            changes = written(value, field.default) if value != field.default else {}
            in_part = isinstance(changes, dict)
            source = field.hints["source"] if in_part else None
            changed = list(flat(changes)) if in_part else []
            found[f"{game}.{key}"] = Setting(plain, source or "scene", field.description, changed)
    return found

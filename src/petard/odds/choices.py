"""Named things to sweep over, from a line of text, a mapping, a CSV file or a scene."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

from msgspec import Struct
from msgspec.structs import replace

from petard.odds.spreadsheets import Spreadsheet
from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import bare, fields
from petard.parsing.words import fold, match, quoted, tidy
from petard.scene.scene import Scene

EVERY = "*"

_BAR = re.compile(r"\|(?![^\[\]{}]*[\]}])")
_NAMED = re.compile(r"([^\[\]{}:]+):\s+(.*)", re.S)
# The commas in "brick ruin=4, resists=fire" are inside one structure.
_COMMA = r",(?![^,+]*=)"
_BETWEEN_ITEMS = re.compile(rf"\s\+\s|{_COMMA}")


class Choices(Struct, frozen=True):
    """The values that one place in a question takes in turn, by name."""

    values: dict[str, Any]
    other_keys: dict[str, dict[str, str]] = {}
    """The other keys that each choice sets, from the other columns of a spreadsheet."""
    targets: dict[str, str] = {}
    """The thing in the scene that each choice names, if the choices are an attack's targets."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, Any]]) -> "Choices":
        """Return the choices with these names and values, or refuse an empty or repeated one."""
        values: dict[str, Any] = {}
        for name, value in pairs:
            if not (name and str(value).strip()):
                raise Refused(f"{quoted(name) if name else 'one choice'} is empty. Fill it in.")
            if name in values:
                raise Refused(f"two choices are called {quoted(name)}. Rename one.")
            values[name] = value
        if not values:
            raise Refused("there is nothing to choose from.")
        return cls(values)

    def items_of(self, name: str) -> list[Any]:
        """Return one choice as items of a list, such as the layers of an armor."""
        value = self.values[name]
        if isinstance(value, str) and not self.targets:
            return [] if fold(value) == "none" else _BETWEEN_ITEMS.split(value)
        return list(value) if isinstance(value, list | tuple) else [value]


def with_choices(
    kind: type[Struct], values: Mapping[str, Any], scene: Scene | None = None
) -> dict[str, Any]:
    """Return the values, with `Choices` wherever several are given for one place."""
    found: dict[str, Any] = {}
    for key, value in values.items():
        if isinstance(value, list | tuple):
            found[key] = [_as_choices(kind, key, item, scene) for item in value]
        else:
            one = _as_choices(kind, key, value, scene)
            found[key] = [one] if isinstance(one, Choices) and _is_list(kind, key) else one
    return found


def split_list(text: str) -> list[str]:
    """Return the places in a list that was typed on one line, each of which may hold choices."""
    return re.split(_COMMA, text)


def _as_choices(kind: type[Struct], key: str, value: Any, scene: Scene | None) -> Any:
    """Return the `Choices` that a value stands for, or else the value itself."""
    if isinstance(value, Path):
        value = Spreadsheet.open(value)
    if isinstance(value, Spreadsheet):
        with at(value.name):
            rows = value.rows(kind, key, _is_list(kind, key))
            value = Choices.of((row.name, row.value) for row in rows)
        value = replace(value, other_keys={row.name: row.other_keys for row in rows})
    with at(Key(key)):
        if isinstance(value, Mapping) and not _is_one_value(kind, key, value):
            value = Choices.of((str(name), each) for name, each in value.items())
        elif isinstance(value, str) and not (scene and _is_a_name(scene, value)):
            if scene and value == EVERY and key in ("attack", "targets"):
                value = Choices.of((name, name) for name in _every(scene, key))
            elif _BAR.search(value.partition("#")[0]):
                value = Choices.of(map(_name_and_value, _BAR.split(value)))
        return _with_targets(scene, key, value) if scene and isinstance(value, Choices) else value


def _is_list(kind: type[Struct], key: str) -> bool:
    field = bare(fields(kind)[key].type) if key in fields(kind) else None
    return get_origin(field) is tuple and get_args(field)[-1] is ...


def _is_one_value(kind: type[Struct], key: str, mapping: Mapping[Any, Any]) -> bool:
    """Return whether a mapping holds the fields of one value, rather than named choices."""
    if key not in fields(kind):
        return True  # It is a row of a table in the rules.
    field = bare(fields(kind)[key].type)
    item = bare(get_args(field)[0]) if _is_list(kind, key) else field
    is_struct = isinstance(item, type) and issubclass(item, Struct)
    return is_struct and all(match(str(name), fields(item)) for name in mapping)


def _with_targets(scene: Scene, key: str, choices: Choices) -> Choices:
    """Return the choices, with the thing that each names if they are targets."""
    from petard.scene.resolution.targets import named

    words = {name: str(word) for name, word in choices.values.items()}
    # An improvised attack needs no name, so its target may come first.
    first = key == "attack" and not any(match(word, scene.attacks) for word in words.values())
    if key != "targets" and not (first and all(_names_a_target(scene, w) for w in words.values())):
        return choices
    return replace(choices, targets={n: named(scene, word)[0][0][1] for n, word in words.items()})


def _name_and_value(text: str) -> tuple[str, str]:
    text = tidy(text)
    found = _NAMED.fullmatch(text)
    return (found[1].strip(), found[2]) if found else (text, text)


def _is_a_name(scene: Scene, word: str) -> bool:
    """Return whether a word that looks like several choices is really the name of one thing."""
    ambiguous = "|" in word or word == EVERY
    return ambiguous and bool(match(word, scene.attacks) or _names_a_target(scene, word))


def _names_a_target(scene: Scene, word: str) -> bool:
    names = [*scene.creatures, *scene.structures, *scene.zones]
    names += [each.group for each in scene.creatures.values() if each.group]
    return bool(match(word, names) or match(word.partition(":")[0], names))


def _every(scene: Scene, key: str) -> Iterable[str]:
    """Return every attack, or every creature with one for each group, or else every structure."""
    if key == "attack":
        return scene.attacks
    present = (each.group or name for name, each in scene.creatures.items() if each.present)
    return dict.fromkeys(present) or scene.structures

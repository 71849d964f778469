"""Named things to sweep over, from a line of text, a mapping, a CSV file or a scene."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

from msgspec import Struct
from msgspec.structs import replace

from petard.parsing.messages import Key
from petard.parsing.refusals import Refused, at
from petard.parsing.values import bare, fields
from petard.parsing.words import fold, listed, match, quoted, tidy
from petard.scene.scene import Scene

EVERY = "*"
LARGEST_TABLE = 1_000_000

_BAR = re.compile(r"\|(?![^\[\]{}]*[\]}])")
_NAMED = re.compile(r"([^\[\]{}:]+):\s+(.*)", re.S)
# The commas in "brick ruin=4, resists=fire" are inside one structure.
_BETWEEN_ITEMS = re.compile(r"\s\+\s|,(?![^,+]*=)")


class Choices(Struct, frozen=True):
    """The values that one place in a question takes in turn, by name."""

    values: dict[str, Any]
    others: dict[str, dict[str, str]] = {}
    """The other keys that go with each, from more columns of its table."""
    targets: dict[str, str] = {}
    """The thing in the scene that each one names, if they are an attack's targets."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, Any]]) -> "Choices":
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
    found = {}
    for key, value in values.items():
        field = bare(fields(kind)[key].type) if key in fields(kind) else None
        is_list = get_origin(field) is tuple and get_args(field)[-1] is ...
        form = bare(get_args(field)[0]) if is_list else field
        with at(Key(key)):
            if isinstance(value, list | tuple):
                found[key] = [_chosen(key, form, item, scene) for item in value]
            else:
                one = _chosen(key, form, value, scene)
                found[key] = [one] if is_list and isinstance(one, Choices) else one
    return found


def from_table(kind: type[Struct], key: str, path: Path) -> Choices:
    """Return the rows of a CSV file. The first column names them, and the headings are keys."""
    with at(path.name):
        headings, *rows = _rows(path)
        spellings = {name.removesuffix("s"): name for name in fields(kind)}
        spellings |= {name: name for name in fields(kind)}
        spellings |= {
            each.hints["alias"]: n for n, each in fields(kind).items() if "alias" in each.hints
        }
        keys = [spellings.get(match(each, spellings) or "") for each in headings]
        keys[0] = key if keys[0] == key else None
        if key not in keys:
            has = listed(map(quoted, headings))
            raise Refused(f"its first row needs the heading {quoted(key)}, and has {has}.")
        if any(any(row[len(keys) :]) for row in rows):
            raise Refused("a row is longer than the first. Put quotes around a cell with a comma.")
        cells = [
            {k: cell for k, cell in zip(keys, row, strict=False) if k and cell} for row in rows
        ]
        names = [row[0] for row in rows]
        choices = Choices.of(zip(names, [each.pop(key, "") for each in cells], strict=True))
        return replace(choices, others=dict(zip(names, cells, strict=True)))


def _rows(path: Path) -> list[list[str]]:
    try:
        if path.stat().st_size > LARGEST_TABLE:
            raise Refused(f"it is over {LARGEST_TABLE:,} bytes. Keep only the rows to compare.")
        text = path.read_text("utf-8-sig").lstrip("\r\n")
        # Spreadsheets part cells with semicolons where a comma is the decimal mark.
        gap = max(",;\t", key=text.partition("\n")[0].count)
        table = csv.reader(io.StringIO(text), delimiter=gap, skipinitialspace=True)
        rows = [[tidy(cell) for cell in row] for row in table]
    except OSError as error:
        raise Refused(f"cannot read it: {error.strerror}.") from None
    except (UnicodeError, csv.Error):
        raise Refused("this is not UTF-8 text. Save it again as CSV UTF-8.") from None
    return [row for row in rows if any(row)] or [[""]]


def _chosen(key: str, form: Any, value: Any, scene: Scene | None) -> Any:
    if isinstance(value, Mapping):
        is_struct = isinstance(form, type) and issubclass(form, Struct)
        if is_struct and all(match(str(each), fields(form)) for each in value):
            return value
        value = Choices.of((str(name), each) for name, each in value.items())
    elif isinstance(value, str) and not (scene and _is_a_name(scene, value)):
        if scene and value == EVERY and key in ("attack", "targets"):
            value = Choices.of((name, name) for name in _every(scene, key))
        elif _BAR.search(value.partition("#")[0]):
            value = Choices.of(map(_name_and_value, _BAR.split(value)))
    return _with_targets(scene, key, value) if scene and isinstance(value, Choices) else value


def _with_targets(scene: Scene, key: str, choices: Choices) -> Choices:
    """Return the choices, with the thing that each one names if they are targets."""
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
    """Return whether a word that looks like several choices is just one thing's odd name."""
    odd = "|" in word or word == EVERY
    return odd and bool(match(word, scene.attacks) or _names_a_target(scene, word))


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

"""A scene as rows, one for each thing, so that an action saves only what it changed."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, get_args

import msgspec
from msgspec import Struct

from petard.parsing.refusals import Refused
from petard.parsing.values import fields
from petard.scene.freezing import frozen
from petard.scene.scene import Scene

_FIELDS = fields(Scene)
_BY_NAME = {name for name, field in _FIELDS.items() if get_args(field.type)[:1] == (str,)}
_SHAPES = {"structures": "lines", "zones": "outlines"}
_ABSENT = object()


class Change(Struct, frozen=True, array_like=True):
    """One row's JSON before and after. None means that it was not there."""

    field: str
    name: str
    place: int
    before: str | None
    after: str | None

    def reversed(self) -> "Change":
        return Change(self.field, self.name, self.place, self.after, self.before)


class State:
    """Reads and writes the rows. What has not changed keeps its identity between readings."""

    def __init__(self) -> None:
        self._scene = frozen(Scene())
        self._texts: dict[tuple[str, str], str] = {}

    def load(self, db: sqlite3.Connection) -> Scene:
        texts, values = {}, dict[str, Any]({field: {} for field in _BY_NAME})
        changed, checksum = set(), 0
        for field, name, text in db.execute("SELECT field, name, value FROM state ORDER BY place"):
            if field not in _FIELDS or not isinstance(text, str):
                raise sqlite3.DatabaseError(field)
            texts[field, name] = text
            checksum += _checksum(field, name, text)
            if self._texts.get((field, name)) == text:
                value = getattr(self._scene, field)
                value = value[name] if field in _BY_NAME else value
            else:
                value = _decoder(field).decode(text)
                changed.add(field)
                shapes = _SHAPES.get(field)
                if shapes and shapes not in changed and value.storey != self._storey(field, name):
                    changed.add(shapes)  # The storeys' plans are cached by those dicts.
            if field in _BY_NAME:
                values[field][name] = value
            else:
                values[field] = value
        if db.execute("SELECT checksum FROM meta").fetchone() != (checksum,):
            raise sqlite3.DatabaseError("the scene does not match its checksum")
        for field in _BY_NAME - changed:
            if list(values[field]) == list(known := getattr(self._scene, field)):
                values[field] = known
        self._scene, self._texts = frozen(Scene(**values), self._scene), texts
        return self._scene

    def _storey(self, field: str, name: str) -> int | None:
        known = getattr(self._scene, field).get(name)
        return known.storey if known else None

    def adopt(self, scene: Scene, changes: list[Change]) -> bool:
        """Take a scene that was just saved as read, unless things came or went or moved."""
        for field in _BY_NAME:
            was, now = getattr(self._scene, field), getattr(scene, field)
            if was is not now and list(was) != list(now):
                return False
        self._scene = scene
        self._texts.update({(c.field, c.name): c.after for c in changes if c.after is not None})
        return True


def difference(db: sqlite3.Connection, before: Scene, after: Scene) -> list[Change]:
    def saved(field: str, name: str) -> Any:
        query = "SELECT place, value FROM state WHERE field = ? AND name = ?"
        return db.execute(query, (field, name)).fetchone()

    @cache
    def old_names(field: str) -> dict[str, str]:
        return _renamed(_rows(before, field), _rows(after, field))

    changes, last = [], None
    for field, name, value in _changed(before, after):
        row = saved(field, name)
        if row is None and name in old_names(field):
            row = saved(field, old_names(field)[name])[0], None
        elif row is None:
            last = (last or db.execute("SELECT max(place) FROM state").fetchone()[0]) + 1
            row = last, None
        text = None if value is _ABSENT else _encoded(field, name, value)
        changes.append(Change(field, name, row[0], row[1], text))
    return changes


def whole(scene: Scene) -> Iterator[Change]:
    """Every row of a new table."""
    rows = (
        (field, name, value) for field in _FIELDS for name, value in _rows(scene, field).items()
    )
    for place, (field, name, value) in enumerate(rows, 1):
        yield Change(field, name, place, None, _encoded(field, name, value))


def apply(db: sqlite3.Connection, changes: Iterable[Change]) -> None:
    changes = list(changes)
    gain = sum(
        _checksum(c.field, c.name, c.after) - _checksum(c.field, c.name, c.before) for c in changes
    )
    db.execute("UPDATE meta SET checksum = checksum + ?", (gain,))
    db.executemany(
        "DELETE FROM state WHERE field = ? AND name = ?",
        [(c.field, c.name) for c in changes if c.after is None],
    )
    db.executemany(
        "REPLACE INTO state VALUES (?, ?, ?, ?)",
        [(c.field, c.name, c.place, c.after) for c in changes if c.after is not None],
    )


def in_full(field: str, value: object) -> Any:
    """Return a field's saved value with the defaults that it lacks."""
    return msgspec.to_builtins(_decoder(field).decode(msgspec.json.encode(value)))


def _checksum(field: str, name: str, text: str | None) -> int:
    """SQLite notices a damaged page, but not a changed digit or a row that has gone."""
    return 0 if text is None else zlib.crc32(f"{field}/{name}/{text}".encode())


def _rows(scene: Scene, field: str) -> dict[str, Any]:
    value = getattr(scene, field)
    return value if field in _BY_NAME else {"": value}


def _changed(before: Scene, after: Scene) -> Iterator[tuple[str, str, Any]]:
    for field in _FIELDS:
        if getattr(before, field) is not getattr(after, field):
            was, now = _rows(before, field), _rows(after, field)
            for name, value in now.items():
                old = was.get(name, _ABSENT)
                if old is not value and old != value:
                    yield field, name, value
            yield from ((field, name, _ABSENT) for name in was.keys() - now.keys())


def _renamed(was: dict[str, Any], now: dict[str, Any]) -> dict[str, str]:
    """Return the old name of each row that took another's place, if no other row moved."""
    pairs = {new: old for old, new in zip(was, now, strict=False) if old != new}
    return {} if any(new in was or old in now for new, old in pairs.items()) else pairs


def _encoded(field: str, name: str, value: Any) -> str:
    text = msgspec.json.encode(value).decode()
    try:
        # What could not be read back must never be written.
        _decoder(field).decode(text)
    except msgspec.ValidationError as error:
        key = str(error).rpartition(".")[2].strip("`[].")
        raise Refused(
            f"that would take {name or field}'s {key} past its limit. Use smaller numbers."
        ) from None
    return text


@cache
def _decoder(field: str) -> msgspec.json.Decoder[Any]:
    kind = _FIELDS[field].type
    return msgspec.json.Decoder(get_args(kind)[1] if field in _BY_NAME else kind)

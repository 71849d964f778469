"""A scene as rows, one for each thing, so that an action saves only what it changed."""

import gc
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, get_args

import msgspec
from msgspec.structs import asdict

from petard.parsing.refusals import Refused
from petard.parsing.values import fields
from petard.scene.freezing import FrozenDict, frozen, replaced_keys
from petard.scene.scene import Scene
from petard.table.rows import PAGE_SIZE, Change, Page, Pages, Rows, add_pages

_FIELDS = fields(Scene)
_BY_NAME = {name for name, field in _FIELDS.items() if get_args(field.type)[:1] == (str,)}
"""The fields with a row for each thing. Any other field is one row, whose name is empty."""
_SHAPES = {"structures": "lines", "zones": "outlines"}
_NO_DICTS = {*_SHAPES, *_SHAPES.values()}
"""The fields that grow with the map. Their values hold no dicts, so they need no freezing."""


class State:
    """A table's scene and pages as last read. What has not changed since keeps its identity."""

    def __init__(self) -> None:
        self._scene = Scene()
        self.pages: Pages = {}
        self._names: dict[tuple[str, int], list[str]] = {}
        """The names in each page."""

    def read(self, pages: Pages) -> Scene:
        """Return the scene that a table's pages hold, decoding only the pages that have changed."""
        if not pages.keys() <= _FIELDS.keys():
            raise sqlite3.DatabaseError("a page is of no field of a scene")
        values, names, restacked = asdict(self._scene), dict(self._names), set[str]()
        with _collector_paused():
            for field in _FIELDS:
                if (own := pages.get(field, {})) != self.pages.get(field, {}):
                    rows, moved = self._decode(field, own, names)
                    values[field] = (
                        rows if field in _BY_NAME else rows.get("", _FIELDS[field].default)
                    )
                    restacked |= {_SHAPES[field]} if moved else set()
        for shapes in restacked:  # The storeys' plans are cached by the identity of these dicts.
            values[shapes] = FrozenDict(values[shapes])
        self._scene, self.pages, self._names = frozen(Scene(**values)), pages, names
        return self._scene

    def _decode(
        self, field: str, pages: dict[int, Page], names: dict[tuple[str, int], list[str]]
    ) -> tuple[FrozenDict, bool]:
        """Return a field's rows, and whether a thing has changed storey. This updates `names`."""
        old_pages, rows, moved = self.pages.get(field, {}), FrozenDict(), False
        known = _rows(self._scene, field) if old_pages else {}
        for number, page in pages.items():
            if page == old_pages.get(number):
                own = names[field, number]
                values: Iterable[Any] = map(known.__getitem__, own)
            else:
                own = names[field, number] = page.decoded_names()
                choices = _decoder(field).decode(page.choices)
                choices = choices if field in _NO_DICTS else list(map(frozen, choices))
                values = map(choices.__getitem__, page.decoded_picks())
                if known:
                    pairs = list(zip(map(known.get, own), values, strict=True))
                    values = [old if old == new else new for old, new in pairs]
                    moved |= field in _SHAPES and any(a and a.storey != b.storey for a, b in pairs)
            dict.update(rows, zip(own, values, strict=True))
        return rows, moved

    def changes_to(self, after: Scene) -> list[Change]:
        """Return the changes that turn the scene as last read into another."""
        return [
            change
            for field in _FIELDS
            if getattr(self._scene, field) is not getattr(after, field)
            for change in self._changes(field, _rows(self._scene, field), _rows(after, field))
        ]

    def _changes(self, field: str, was: dict[str, Any], now: dict[str, Any]) -> Iterator[Change]:
        changed = [n for n in replaced_keys(was, now) if n not in was or was[n] != now[n]]
        added = [name for name in changed if name not in was]
        some_gone = len(was) + len(added) > len(now)
        gone = [name for name in was if name not in now] if some_gone else []
        old_names = _renamed(was, now) if added and gone else {}
        saved, last_place = self._saved(field, {*changed, *gone}), None
        for name in changed:
            text = _encoded(field, name, now[name])
            if name in saved:
                yield Change(field, name, saved[name][0], saved[name][1].decode(), text)
            elif name in old_names:
                yield Change(field, name, saved[old_names[name]][0], None, text)
            else:
                last_place = (last_place or self._last_place(field)) + 1
                yield Change(field, name, last_place, None, text)
        for name in gone:
            yield Change(field, name, saved[name][0], saved[name][1].decode(), None)

    def _saved(self, field: str, names: set[str]) -> Rows:
        """Return the rows of each page that has any of these names."""
        rows: Rows = {}
        for number, page in self.pages.get(field, {}).items() if names else ():
            if not names.isdisjoint(self._names[field, number]):
                rows |= page.rows()
        return rows

    def _last_place(self, field: str) -> int:
        pages = self.pages.get(field, {})
        return max(pages[max(pages)].rows().values())[0] if pages else 0

    def adopt(self, scene: Scene, pages: Pages) -> bool:
        """Remember a scene that was just saved as these pages, and return whether that was done.

        It is not done if things were added, removed or reordered, since the pages set the order.
        """
        for field in _BY_NAME:
            was, now = getattr(self._scene, field), getattr(scene, field)
            if was is not now and list(was) != list(now):
                return False
        self._scene, self.pages = scene, pages
        return True


def write_whole(db: sqlite3.Connection, scene: Scene) -> None:
    """Save a scene in a table that has no rows yet."""
    add_pages(db, [page for field in _FIELDS for page in _paged(scene, field)])


def _paged(scene: Scene, field: str) -> Iterator[Page]:
    rows = _rows(scene, field)
    names, texts = list(rows), list(map(msgspec.json.encode, rows.values()))
    for number, start in enumerate(range(0, len(rows), PAGE_SIZE)):
        part = slice(start, start + PAGE_SIZE)
        page = Page.of(field, number, names[part], range(len(rows))[part], texts[part])
        try:
            _decoder(field).decode(page.choices)
        except msgspec.ValidationError:
            for name in names[part]:
                _encoded(field, name, rows[name])  # This refuses, and names the thing at fault.
        yield page


def with_defaults(field: str, value: object) -> Any:
    """Return a field's saved value with the defaults that it lacks."""
    return msgspec.to_builtins(_decoder(field).decode(msgspec.json.encode([value]))[0])


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A scene has no cycles, and looking for them would double the time to read a big one."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _rows(scene: Scene, field: str) -> dict[str, Any]:
    value = getattr(scene, field)
    return value if field in _BY_NAME else {"": value}


def _renamed(was: dict[str, Any], now: dict[str, Any]) -> dict[str, str]:
    """Return the old name of each row that took another's place, if no other row moved."""
    pairs = {new: old for old, new in zip(was, now, strict=False) if old != new}
    return {} if any(new in was or old in now for new, old in pairs.items()) else pairs


def _encoded(field: str, name: str, value: Any) -> str:
    """Return a row's JSON, or refuse a value that could not be read back."""
    text = msgspec.json.encode(value)
    try:
        _decoder(field).decode(b"[%b]" % text)
    except msgspec.ValidationError as error:
        key = str(error).rpartition(".")[2].strip("`[].")
        raise Refused(
            f"that would take {name or field}'s {key} past its limit. Use smaller numbers."
        ) from None
    return text.decode()


@cache
def _decoder(field: str) -> msgspec.json.Decoder[list[Any]]:
    """Return the decoder of a list of a field's rows."""
    kind = _FIELDS[field].type
    row: Any = get_args(kind)[1] if field in _BY_NAME else kind
    return msgspec.json.Decoder(list[row])

"""A scene as rows, one for each thing, so that an action saves only what it changed."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import asdict

from petard.parsing.refusals import Refused
from petard.scene.freezing import FrozenDict, frozen, replaced_keys
from petard.scene.garbage import collector_paused
from petard.scene.scene import Scene
from petard.table.decoding import BY_NAME, FIELDS, LazyRows, decoder, values_in
from petard.table.rows import PAGE_SIZE, Change, Page, Pages, Rows, add_pages

MOST_PAGES_AT_ONCE = 32
"""Geometry with more pages than this is decoded as it is needed. Most actions need little of it."""

_GEOMETRY = {"structures": "lines", "zones": "outlines"}


class State:
    """A table's scene and pages as last read. What has not changed since keeps its identity."""

    def __init__(self) -> None:
        self._scene = Scene()
        self.pages: Pages = {}
        self._names: dict[bytes, list[str]] = {}
        """Each page's names, by their JSON. Things and their geometry often share one list."""
        self._earlier: tuple[Pages, Scene] | None = None
        """The pages and the scene before the last action, which an undo need not decode."""

    def read(self, pages: Pages) -> Scene:
        """Return the scene that a table's pages hold, decoding only the pages that have changed."""
        if not pages.keys() <= FIELDS.keys():
            raise sqlite3.DatabaseError("a page has an unknown field")
        earlier, self._earlier = self._earlier, None
        if earlier and earlier[0] == pages:
            self.pages, self._scene = earlier
            return self._scene
        values = asdict(self._scene)
        with collector_paused():
            names: dict[bytes, list[str]] = {}
            for page in (page for own in pages.values() for page in own.values()):
                if page.names not in names:
                    names[page.names] = self._names.get(page.names) or page.decoded_names()
            for field in self._stale_fields(pages):
                own = list(pages.get(field, {}).values())
                if field in _GEOMETRY.values() and len(own) > MOST_PAGES_AT_ONCE:
                    values[field] = LazyRows(own, names)
                else:
                    rows = self._decode(field, own, names)
                    values[field] = (
                        rows if field in BY_NAME else rows.get("", FIELDS[field].default)
                    )
        for things, geometry in _GEOMETRY.items():
            # The storeys' plans are cached by the identity of the geometry.
            if _changed_storey(getattr(self._scene, things), values[things]):
                values[geometry] = FrozenDict(values[geometry].items())
        self._scene, self.pages, self._names = frozen(Scene(**values)), pages, names
        return self._scene

    def _stale_fields(self, pages: Pages) -> list[str]:
        return [field for field in FIELDS if pages.get(field) != self.pages.get(field)]

    def _decode(self, field: str, pages: list[Page], names: dict[bytes, list[str]]) -> FrozenDict:
        """Return a field's rows, with the old object for each value that has not changed."""
        old_pages, rows = self.pages.get(field, {}), FrozenDict()
        known = _rows(self._scene, field) if old_pages else {}
        for page in pages:
            own = names[page.names]
            if page == old_pages.get(page.number):
                values: Iterable[Any] = map(known.__getitem__, own)
            elif known:
                pairs = zip(map(known.get, own), values_in(page), strict=True)
                values = (old if old == new else new for old, new in pairs)
            else:
                values = values_in(page)
            dict.update(rows, zip(own, values, strict=True))
        return rows

    def changes_to(self, after: Scene) -> list[Change]:
        """Return the changes that turn the scene as last read into another."""
        return [
            change
            for field in FIELDS
            if getattr(self._scene, field) is not getattr(after, field)
            for change in self._changes(field, _rows(self._scene, field), _rows(after, field))
        ]

    def _changes(
        self, field: str, was: Mapping[str, Any], now: Mapping[str, Any]
    ) -> Iterator[Change]:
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
        for page in self.pages.get(field, {}).values() if names else ():
            if not names.isdisjoint(self._names[page.names]):
                rows |= page.rows()
        return rows

    def _last_place(self, field: str) -> int:
        pages = self.pages.get(field, {})
        return max(pages[max(pages)].rows().values())[0] if pages else 0

    def adopt(self, scene: Scene, pages: Pages) -> bool:
        """Remember a scene that was just saved as these pages, and return whether that was done.

        It is not done if things were added, removed or reordered, since the pages set the order.
        """
        for field in BY_NAME:
            was, now = getattr(self._scene, field), getattr(scene, field)
            if was is not now and list(was) != list(now):
                return False
        self._earlier = self.pages, self._scene
        self._scene, self.pages = scene, pages
        return True


def write_whole(db: sqlite3.Connection, scene: Scene) -> None:
    """Save a scene in a table that has no rows yet."""
    add_pages(db, [page for field in FIELDS for page in _paged(scene, field)])


def _paged(scene: Scene, field: str) -> Iterator[Page]:
    rows = _rows(scene, field)
    names, texts = list(rows), list(map(msgspec.json.encode, rows.values()))
    for number, start in enumerate(range(0, len(rows), PAGE_SIZE)):
        part = slice(start, start + PAGE_SIZE)
        page = Page.of(field, number, names[part], range(len(rows))[part], texts[part])
        try:
            decoder(field).decode(page.choices)
        except msgspec.ValidationError:
            for name in names[part]:
                _encoded(field, name, rows[name])  # This refuses, and names the thing at fault.
        yield page


def with_defaults(field: str, value: object) -> Any:
    """Return a field's saved value with the defaults that it lacks."""
    return msgspec.to_builtins(decoder(field).decode(msgspec.json.encode([value]))[0])


def _changed_storey(was: Mapping[str, Any], now: Mapping[str, Any]) -> bool:
    """Return whether any thing is on another storey than it was."""
    replaced = replaced_keys(was, now) if was and was is not now else ()
    return any(name in was and was[name].storey != now[name].storey for name in replaced)


def _rows(scene: Scene, field: str) -> Mapping[str, Any]:
    value = getattr(scene, field)
    return value if field in BY_NAME else {"": value}


def _renamed(was: Mapping[str, Any], now: Mapping[str, Any]) -> dict[str, str]:
    """Return the old name of each row that took another's place, if no other row moved."""
    pairs = {new: old for old, new in zip(was, now, strict=False) if old != new}
    return {} if any(new in was or old in now for new, old in pairs.items()) else pairs


def _encoded(field: str, name: str, value: Any) -> str:
    """Return a row's JSON, or refuse a value that could not be read back."""
    text = msgspec.json.encode(value)
    try:
        decoder(field).decode(b"[%b]" % text)
    except msgspec.ValidationError as error:
        key = str(error).rpartition(".")[2].strip("`[].")
        raise Refused(
            f"that would take {name or field}'s {key} past its limit. Use smaller numbers."
        ) from None
    return text.decode()

"""The `state` table: named rows of JSON, kept in pages so that a big map is read in bulk."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple, Self

import msgspec
from msgspec import Raw, Struct

DAMAGED = "this table is damaged or cut short. Restore it from a copy."

PAGE_SIZE = 128
"""A row's place, divided by this, is the number of its page. It is part of the saved format."""

SCHEMA = """
CREATE TABLE state (
    field TEXT, page INTEGER,
    names TEXT NOT NULL, places TEXT NOT NULL, picks TEXT NOT NULL, choices TEXT NOT NULL,
    PRIMARY KEY (field, page)
)"""

_SELECT = (
    "SELECT field, page, CAST(names AS BLOB), CAST(places AS BLOB), CAST(picks AS BLOB), "
    "CAST(choices AS BLOB) FROM state"
)
_WRITE = (
    "INSERT INTO state VALUES "
    "(?, ?, CAST(? AS TEXT), CAST(? AS TEXT), CAST(? AS TEXT), CAST(? AS TEXT)) "
    "ON CONFLICT (field, page) DO UPDATE SET names = excluded.names, places = excluded.places, "
    "picks = excluded.picks, choices = excluded.choices"
)
_encode = msgspec.json.encode
_decode_names = msgspec.json.Decoder(list[str]).decode
_decode_numbers = msgspec.json.Decoder(list[int]).decode
_decode_raw = msgspec.json.Decoder(list[Raw]).decode

Rows = dict[str, tuple[int, bytes]]
"""The place and the JSON of each name."""


class Change(Struct, frozen=True, array_like=True):
    """One row's JSON before and after. None means that the row did not exist."""

    field: str
    name: str
    place: int
    before: str | None
    after: str | None

    def reversed(self) -> "Change":
        """Return the change that undoes this one."""
        return Change(self.field, self.name, self.place, self.after, self.before)


class Page(NamedTuple):
    """Some consecutive rows of one field, as four JSON arrays.

    `choices` holds each distinct value once, and `picks` has an index into it for each name.
    """

    field: str
    number: int
    names: bytes
    places: bytes
    picks: bytes
    choices: bytes

    @classmethod
    def of(
        cls,
        field: str,
        number: int,
        names: Iterable[str],
        places: Iterable[int],
        texts: list[bytes],
    ) -> Self:
        """Return the page of some rows, which must be in order of place."""
        indexes = dict(zip(dict.fromkeys(texts), count()))
        columns = names, places, map(indexes.__getitem__, texts)
        names_json, places_json, picks = (_encode(list(column)) for column in columns)
        return cls(field, number, names_json, places_json, picks, b"[%b]" % b",".join(indexes))

    def decoded_names(self) -> list[str]:
        """Return the rows' names."""
        return _decode_names(self.names)

    def decoded_picks(self) -> list[int]:
        """Return each row's index into `choices`."""
        return _decode_numbers(self.picks)

    def rows(self) -> Rows:
        """Return the place and the JSON of each row, by name."""
        choices = list(map(bytes, _decode_raw(self.choices)))
        texts = map(choices.__getitem__, self.decoded_picks())
        rows = zip(_decode_numbers(self.places), texts, strict=True)
        return dict(zip(self.decoded_names(), rows, strict=True))

    def checksum(self) -> int:
        """Return its CRC-32. SQLite alone would not notice a changed digit or a lost page."""
        checksum = zlib.crc32(f"{self.field}/{self.number}".encode())
        for column in self.names, self.places, self.picks, self.choices:
            checksum = zlib.crc32(column, checksum)
        return checksum


Pages = dict[str, dict[int, Page]]
"""A table's pages by field and number, in order of number."""


def read_pages(db: sqlite3.Connection) -> Pages:
    """Return every page, once they are found to match the table's checksum."""
    pages: Pages = {}
    checksum = 0
    for page in map(Page._make, db.execute(f"{_SELECT} ORDER BY field, page")):
        if None in page:
            raise sqlite3.DatabaseError("a page has lost a column")
        pages.setdefault(page.field, {})[page.number] = page
        checksum += page.checksum()
    if db.execute("SELECT checksum FROM meta").fetchone() != (checksum,):
        raise sqlite3.DatabaseError("the scene does not match its checksum")
    return pages


def as_additions(pages: Pages) -> Iterator[Change]:
    """Yield each row as the change that would add it to an empty table."""
    for field, own in pages.items():
        for page in own.values():
            for name, (place, text) in page.rows().items():
                yield Change(field, name, place, None, text.decode())


def apply(db: sqlite3.Connection, pages: Pages, changes: Iterable[Change]) -> Pages:
    """Save some changes to a table that has these pages, and return the pages that it then has."""
    grouped: dict[str, dict[int, list[Change]]] = {}
    for change in changes:
        by_number = grouped.setdefault(change.field, {})
        by_number.setdefault(change.place // PAGE_SIZE, []).append(change)
    pages, gain = dict(pages), 0
    for field, by_number in grouped.items():
        own = dict(pages.get(field, {}))
        for number, its_changes in by_number.items():
            old = own.pop(number, None)
            gain -= old.checksum() if old else 0
            if page := _changed(field, number, old.rows() if old else {}, its_changes):
                db.execute(_WRITE, page)
                own[number] = page
                gain += page.checksum()
            else:
                db.execute("DELETE FROM state WHERE field = ? AND page = ?", (field, number))
        pages[field] = dict(sorted(own.items()))
    _add_to_checksum(db, gain)
    return pages


def add_pages(db: sqlite3.Connection, pages: list[Page]) -> None:
    """Save pages that the table does not have yet."""
    db.executemany(_WRITE, pages)
    _add_to_checksum(db, sum(map(Page.checksum, pages)))


def _changed(field: str, number: int, rows: Rows, changes: list[Change]) -> Page | None:
    for change in changes:
        if change.after is None:
            rows.pop(change.name, None)
        else:
            rows[change.name] = change.place, change.after.encode()
    names = sorted(rows, key=rows.__getitem__)
    places, texts = [rows[name][0] for name in names], [rows[name][1] for name in names]
    return Page.of(field, number, names, places, texts) if rows else None


def _add_to_checksum(db: sqlite3.Connection, gain: int) -> None:
    db.execute("UPDATE meta SET checksum = checksum + ?", (gain,))

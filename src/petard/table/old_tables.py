"""A table in an earlier format, as plain data that the steps of a migration can change."""

import sqlite3
import zlib
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from petard.table import history, rows, state
from petard.table.rows import Change

Json = dict[str, Any]

_UNREADABLE = sqlite3.DatabaseError, zlib.error, msgspec.DecodeError


class OldEntry(Struct):
    """The parts of a log entry that a migration may change."""

    number: int
    status: history.Status
    changes: list[Change]
    news: Json | None


class OldTable:
    """The rows of the scene, and each entry's changes and news. An entry's `told` is not changed.

    A damaged entry is left as it is, so that the rest of the table can still be migrated.
    """

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.state = {(row.field, row.name): row for row in rows.as_additions(rows.read_pages(db))}
        """Each row, as the change that would add it to an empty table."""
        self.entries: list[OldEntry] = []
        query = "SELECT number, status, changes, news FROM entries ORDER BY number"
        for number, status, changes, news in db.execute(query).fetchall():
            try:
                changes = history.decompressed(changes, list[Change])
                news = news and msgspec.json.decode(news)
            except _UNREADABLE:
                db.execute("UPDATE entries SET news = NULL WHERE number = ?", (number,))
            else:
                self.entries.append(OldEntry(number, status, changes, news))

    def told(self, number: int) -> Json:
        """Return an entry's action, events and lines, or nothing if they are damaged."""
        row = self.db.execute("SELECT told FROM entries WHERE number = ?", (number,)).fetchone()
        try:
            return history.decompressed(row and row[0], Json)
        except _UNREADABLE:
            return {}

    def values(self, field: str) -> Iterator[Any]:
        """Yield each value that a field of the scene has or ever had, to be changed in place."""
        every = [*self.state.values(), *(row for entry in self.entries for row in entry.changes)]
        texts = {text for row in every if row.field == field for text in (row.before, row.after)}
        new: dict[str | None, str | None] = {None: None}
        for text in filter(None, texts):
            yield (value := msgspec.json.decode(text))
            new[text] = msgspec.json.encode(value).decode()

        def rewritten(row: Change) -> Change:
            if row.field != field:
                return row
            return replace(row, before=new[row.before], after=new[row.after])

        self.state = {key: rewritten(row) for key, row in self.state.items()}
        for entry in self.entries:
            entry.changes = list(map(rewritten, entry.changes))

    def save(self) -> None:
        """Write the rows and entries back, and check that the scene can now be read."""
        # The rules are saved in full, so each new setting is saved with today's default.
        for rules in self.values("rules"):
            rules |= state.with_defaults("rules", rules)
        self.db.execute("DELETE FROM state")
        self.db.execute("UPDATE meta SET checksum = 0")
        pages = rows.apply(self.db, {}, self.state.values())
        self.db.executemany(
            "UPDATE entries SET changes = ?, news = ? WHERE number = ?",
            (
                (history.compressed(each.changes), history.news_json(each.news), each.number)
                for each in self.entries
            ),
        )
        state.State().read(pages)

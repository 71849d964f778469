"""The log. Each entry stores its narration and changes, so opening a table replays nothing."""

import sqlite3
import zlib
from collections.abc import Generator
from contextlib import closing
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from petard.narration import Line
from petard.parsing.messages import Wording
from petard.parsing.words import listed, spoken
from petard.table.news import SavedNews
from petard.table.rows import Change

T = TypeVar("T")

Status = Literal["done", "undone", "dropped", "noted"]
"""An action is done, undone, or dropped for good by a later action. Other entries are noted."""


class Entry(Struct, frozen=True):
    """One entry of the GM's log."""

    summary: str
    round: int
    lines: list[Line]
    action: dict[str, Any] | None = None
    rolls: list[dict[str, Any]] = []
    events: list[dict[str, Any]] = []
    time: str = ""
    number: int = 0
    status: Status = "noted"
    full: list[Line] = []
    """The lines with all of their arithmetic, if `lines` are abridged."""
    by: str | None = None
    """The character whose player took the action, or None for the GM."""
    rolled_by: tuple[str, ...] = ()
    """The characters whose players made their own rolls."""

    @property
    def credit(self) -> str:
        """Which players took part, as in "by Ilse’s player", or an empty string."""
        players = [f"{spoken(name)}’s" for name in ([self.by] if self.by else self.rolled_by)]
        whose = f"{listed(players)} {'players' if players[1:] else 'player'}"
        return f"{'by' if self.by else 'rolled by'} {whose}" if players else ""

    @property
    def heading(self) -> str:
        """The entry's first line in the log, with its number."""
        undone = " (undone)" if self.status in ("undone", "dropped") else ""
        credit = f", {self.credit}" if self.credit else ""
        return f"{self.number}. {self.summary}{credit}{undone}"

    def worded(self, wording: Wording) -> "Entry":
        """Return the entry with its lines in one front end's terms."""
        lines, full = ([line.worded(wording) for line in each] for each in (self.lines, self.full))
        return replace(self, lines=lines, full=full)

    def in_full(self) -> "Entry":
        """Return the entry with all of its arithmetic in its `lines`."""
        return replace(self, lines=self.full or self.lines, full=[])


class Head(NamedTuple):
    """An entry's number and its stamp, which no entry of another history shares."""

    revision: int
    stamp: int


def append(
    db: sqlite3.Connection,
    entry: Entry,
    changes: list[Change],
    news: SavedNews | None = None,
    request: str | None = None,
) -> Entry:
    """Add an entry to the log, and return it with its number and time."""
    if entry.status == "done":
        db.execute("UPDATE entries SET status = 'dropped' WHERE status = 'undone'")
    now = datetime.now(UTC).isoformat(timespec="seconds")
    entry = replace(entry, number=head(db).revision + 1, time=now)
    row = (
        entry.number,
        entry.status,
        request,
        news_json(news),
        compressed(entry),
        compressed(changes),
    )
    db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, random())", row)
    return entry


def head(db: sqlite3.Connection) -> Head:
    """Return the last entry's number and stamp."""
    row = db.execute("SELECT number, stamp FROM entries ORDER BY number DESC LIMIT 1").fetchone()
    return Head(*row or (0, 0))


def contains(db: sqlite3.Connection, earlier: Head) -> bool:
    """Return whether the log has the entry that was once its head. A log only ever grows."""
    query = "SELECT 1 FROM entries WHERE number = ? AND stamp = ?"
    return db.execute(query, earlier).fetchone() is not None


def latest(db: sqlite3.Connection, count: int | None, before: int | None = None) -> list[Entry]:
    """Return the last `count` entries before a number, oldest first. None sets no limit."""
    clause = "number < ? ORDER BY number DESC LIMIT ?"
    return _select(db, clause, before or 2**62, -1 if count is None else count)[::-1]


def contains_text(db: sqlite3.Connection, text: str) -> bool:
    """Return whether any entry has this text, reading no further than the first that does."""
    wanted = msgspec.json.encode(text)
    with closing(db.execute("SELECT told FROM entries ORDER BY number")) as rows:
        return any(wanted in _inflated(told) for (told,) in rows)


def next_to(db: sqlite3.Connection, step: Literal["undo", "redo"]) -> Entry | None:
    """Return the entry that an undo or a redo would act on, if there is one."""
    if step == "undo":
        found = _select(db, "status = 'done' ORDER BY number DESC LIMIT 1")
    else:
        found = _select(db, "status = 'undone' ORDER BY number LIMIT 1")
    return found[0] if found else None


def for_request(db: sqlite3.Connection, request: str) -> Entry | None:
    """Return the entry that was saved under a caller's `request`, if there is one."""
    return next(iter(_select(db, "request = ?", request)), None)


def set_status(db: sqlite3.Connection, entry: Entry, status: Status) -> list[Change]:
    """Mark an entry as done or undone, and return the changes that it made."""
    db.execute("UPDATE entries SET status = ? WHERE number = ?", (status, entry.number))
    row = db.execute("SELECT changes FROM entries WHERE number = ?", (entry.number,)).fetchone()
    return decompressed(row and row[0], list[Change])


def drop_all_but_first(db: sqlite3.Connection) -> list[list[Change]]:
    """Drop every entry but the first. Return the changes of the done entries, newest first."""
    query = "SELECT changes FROM entries WHERE status = 'done' ORDER BY number DESC"
    changes = [decompressed(data, list[Change]) for (data,) in db.execute(query)]
    db.execute("DELETE FROM entries WHERE number > 1")
    return changes


def news(db: sqlite3.Connection) -> Generator[SavedNews, None, None]:
    """Yield the news of each action that is not undone, newest first, reading it lazily."""
    query = (
        "SELECT news FROM entries INDEXED BY entries_with_news "
        "WHERE news IS NOT NULL AND status = 'done' ORDER BY number DESC"
    )
    with closing(db.execute(query)) as rows:
        for (text,) in rows:  # In a damaged file it may be null, which then fails to decode.
            yield msgspec.json.decode(text or "", type=SavedNews)


def name_changes(db: sqlite3.Connection, revision: int) -> dict[int, SavedNews]:
    """Return the news of each action that renamed or removed anything, or added to the party.

    The keys are entry numbers, newest first. Undone actions are left out.
    """
    query = (
        "SELECT number, news FROM entries INDEXED BY entries_with_news "
        "WHERE news IS NOT NULL AND status = 'done' AND number <= ? "
        """AND (instr(news, '"renamed":') OR instr(news, '"removed":') """
        """OR instr(news, '"joined":')) ORDER BY number DESC"""
    )
    rows = db.execute(query, (revision,))
    return {number: msgspec.json.decode(text or "", type=SavedNews) for number, text in rows}


def news_json(news: object) -> str | None:
    """Return an entry's news as it is saved."""
    return msgspec.json.encode(news).decode() if news else None


def _select(db: sqlite3.Connection, clause: str, *values: object) -> list[Entry]:
    return [
        replace(decompressed(told, Entry), status=status)
        for status, told in db.execute(f"SELECT status, told FROM entries WHERE {clause}", values)
    ]


def decompressed(data: object, kind: type[T]) -> T:
    """Return the value in a column of compressed JSON."""
    return msgspec.json.decode(_inflated(data), type=kind)


def _inflated(data: object) -> bytes:
    if not isinstance(data, bytes):
        raise sqlite3.DatabaseError("an entry is missing")
    return zlib.decompress(data)


def compressed(value: object) -> bytes:
    """Return a value as compressed JSON."""
    # With the default settings, setting zlib up takes longer than compressing a usual entry.
    compressor = zlib.compressobj(level=3, wbits=13, memLevel=5)
    return compressor.compress(msgspec.json.encode(value)) + compressor.flush()

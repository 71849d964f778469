"""The SQLite file: making it, opening it, and changing it all at once or not at all."""

import os
import sqlite3
import stat
import threading
import weakref
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import msgspec

from petard.formats.file_types import TABLE_MARK, is_table
from petard.parsing.messages import Advice, Message
from petard.parsing.refusals import Refused, at, file_errors
from petard.table import rows

FORMAT = 2
APPLICATION_ID = int.from_bytes(TABLE_MARK)
SECONDS_TO_WAIT = 30

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
{rows.SCHEMA};
CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    status TEXT NOT NULL,
    request TEXT UNIQUE,
    news TEXT,
    told BLOB NOT NULL,
    changes BLOB NOT NULL,
    stamp INTEGER NOT NULL
);
CREATE INDEX entries_by_status ON entries (status, number);
CREATE INDEX entries_with_news ON entries (number) WHERE news IS NOT NULL AND status = 'done';
CREATE TABLE files (name TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE meta (seed TEXT NOT NULL, draws INTEGER NOT NULL, checksum INTEGER NOT NULL);
"""

_MAKE_ONE = Advice("new-table", " Make one with `Table.new`.")
NOT_A_TABLE = Message("this is not a Petard table.", _MAKE_ONE)
_UNCHANGED = "Nothing was changed."
_MESSAGES = {
    sqlite3.SQLITE_NOTADB: NOT_A_TABLE,
    sqlite3.SQLITE_FULL: f"the disk is full. Free some space. {_UNCHANGED}",
    sqlite3.SQLITE_READONLY: f"the table or its folder is read-only. {_UNCHANGED}",
    sqlite3.SQLITE_CANTOPEN: f"cannot open it or write beside it; check permissions. {_UNCHANGED}",
    sqlite3.SQLITE_BUSY: f"another program has held it for {SECONDS_TO_WAIT} seconds. {_UNCHANGED}",
    sqlite3.SQLITE_IOERR: f"the disk refused to read or write, and may be full. {_UNCHANGED}",
}


class Storage:
    """A table's file, shared by threads. A rollback journal keeps it to one file at rest.

    A connection is reused only if nothing else has touched the file. Otherwise it could keep using
    a file that had been replaced, or answer from its cache after a copy was written over the file.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.RLock()
        self._file = path.absolute()
        self._db: sqlite3.Connection | None = None
        self._copy: tuple[object, sqlite3.Connection] | None = None
        """The state of a read-only file in an old format, and its migrated copy in memory."""
        self._idle: dict[object, sqlite3.Connection] = {}
        """The last connection, if it is still open, keyed by the state it left the file in."""
        weakref.finalize(self, _close_all, self._idle)
        with self.transaction():
            pass

    def close(self) -> None:
        """Close every connection. The next transaction opens a new one."""
        with self.lock:
            _close_all(self._idle)
            if self._copy:
                self._copy[1].close()
            self._copy = None

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Yield a connection in a transaction. A nested call joins the one in progress."""
        with self.lock, _errors_as_refusals(self.path):
            if self._db:
                yield self._db
                return
            with self._connection() as file, self._begin(file, write) as db:
                self._db = db
                try:
                    yield db
                finally:
                    self._db = None

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        found = self._file_state()
        db = self._idle.pop(found, None)
        _close_all(self._idle)
        with ExitStack() as cleanup:
            db = cleanup.enter_context(closing(db or _connect(self._file)))
            yield db
            # On Windows, no one could move or replace a file that was held open.
            with suppress(Refused):
                if os.name != "nt" and (left := self._file_state())[0] == found[0]:
                    db.execute("PRAGMA shrink_memory")  # File times may be too coarse to trust.
                    self._idle[left] = db
                    cleanup.pop_all()

    def _begin(self, db: sqlite3.Connection, write: bool) -> sqlite3.Connection:
        """Begin a transaction, and return the connection that has the present format."""
        begin = "BEGIN IMMEDIATE" if write else "BEGIN"
        db.execute(begin)
        if self._format(db) < FORMAT:
            db.rollback()
            if not write and self._copy and self._copy[0] == self._file_state():
                return self._copy[1]
            try:
                self._migrate(db)
            except sqlite3.OperationalError:
                if write:
                    raise
                return self._migrated_copy(db)
            db.execute(begin)
        return db

    def _format(self, db: sqlite3.Connection) -> int:
        """Return the format of the file, or refuse one that this release cannot read."""
        mark, version, pages, page = (
            int(db.execute(f"PRAGMA {name}").fetchone()[0])
            for name in ("application_id", "user_version", "page_count", "page_size")
        )
        with at(self.path), file_errors():
            if mark != APPLICATION_ID:
                raise Refused(NOT_A_TABLE)
            if version > FORMAT:
                raise Refused(
                    f"a newer Petard saved this, in format {version}. Upgrade to open it."
                )
            if self._file.stat().st_size < pages * page:
                raise Refused(rows.DAMAGED)
        return version

    def _migrate(self, db: sqlite3.Connection) -> None:
        from petard.table.migrations import migrate

        db.execute("BEGIN IMMEDIATE")
        with db:
            # Another program may have migrated it while this one waited its turn.
            if (version := self._format(db)) < FORMAT:
                db.execute("UPDATE meta SET draws = draws")  # A read-only file fails at once.
                migrate(db, version)

    def _migrated_copy(self, db: sqlite3.Connection) -> sqlite3.Connection:
        """Return a connection to a copy in memory, for reading a file that cannot be migrated."""
        self.close()
        changed = self._file_state()
        copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        db.backup(copy)
        self._migrate(copy)
        self._copy = changed, copy
        return copy

    def _file_state(self) -> tuple[int, ...]:
        """Return the file's identity, size and times, or refuse if there is no such file."""
        with at(self.path), file_errors():
            try:
                found = self._file.stat()
            except (FileNotFoundError, NotADirectoryError):
                raise Refused("there is no such table.", _MAKE_ONE) from None
            if not stat.S_ISREG(found.st_mode):
                raise Refused(NOT_A_TABLE)
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _close_all(connections: dict[object, sqlite3.Connection]) -> None:
    while connections:
        connections.popitem()[1].close()


@contextmanager
def creating(path: Path, like: sqlite3.Connection | None = None) -> Iterator[sqlite3.Connection]:
    """Fill a new table under another name, so that it appears whole or not at all.

    It starts empty, or as a copy of the table that `like` is connected to.
    """
    check_free(path)
    draft = draft_beside(path)
    try:
        with at(path), file_errors():
            draft.touch(exist_ok=False)
        with _errors_as_refusals(path):
            db = _connect(draft)
            try:
                if like:
                    like.backup(db)
                db.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {'' if like else SCHEMA}")
                yield db
                db.commit()
            finally:
                db.close()
        _publish(draft, path)
    finally:
        if os.path.lexists(draft):
            draft.unlink()


@contextmanager
def copying(path: Path, data: bytes) -> Iterator[Path]:
    """Yield a draft file of a table's bytes for checking, and then move it to `path`."""
    draft = draft_beside(path)
    try:
        with at(path), file_errors(), draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
        _publish(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def draft_beside(path: Path) -> Path:
    """Return a hidden path in the same folder, from which a file can be moved atomically."""
    return path.with_name(f".{os.urandom(6).hex()}.petard-draft")


def holds_table(path: Path) -> bool:
    """Return whether a file is a saved table, whatever its name. A pipe is left unread."""
    with at(path), file_errors():
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return is_table(file.read(100))


def check_free(path: Path) -> None:
    """Refuse a path that already exists."""
    if os.path.lexists(path):
        with at(path):
            raise Refused("it already exists, and is never overwritten. Choose another name.")


def _publish(draft: Path, path: Path) -> None:
    try:
        path.hardlink_to(draft)
    except OSError:
        # Either another program has taken the name, or this disk has no links, as with FAT.
        check_free(path)
        with at(path), file_errors():
            draft.rename(path)


def _connect(path: Path) -> sqlite3.Connection:
    # The slashes are quoted too, or SQLite would refuse the host in a network share's path.
    uri = f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode=rw"
    return sqlite3.connect(
        uri, timeout=SECONDS_TO_WAIT, uri=True, isolation_level=None, check_same_thread=False
    )


@contextmanager
def _errors_as_refusals(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.Error, msgspec.DecodeError, zlib.error, UnicodeDecodeError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        raise Refused(_MESSAGES.get(code, rows.DAMAGED), path=(str(path),)) from error

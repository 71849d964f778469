"""Noticing when an open table's file is deleted, locked, replaced, or has a copy put over it."""

import threading

from petard.parsing.refusals import Refused, file_errors
from petard.table import Entry, Table


class FileWatch:
    """A log only grows, so a file is the same table for as long as it has the last entry seen."""

    def __init__(self, table: Table) -> None:
        self._path, self._lock = table.path, threading.Lock()
        self._file, self._written = self._stamps()
        self._last: Entry | None = table.log(1)[0]

    def record(self, entry: Entry) -> None:
        """Remember an entry that this server has just written."""
        with self._lock:
            if self._last and entry.number > self._last.number:
                self._last = entry

    def is_same_table(self) -> bool:
        """Return whether the file is still the table that was opened. Once false, it stays so."""
        with self._lock:
            try:
                self._last = self._last and self._follow(self._last)
            except Refused:
                self._last = None
            return self._last is not None

    def _follow(self, last: Entry) -> Entry | None:
        file, written = self._stamps()
        if file != self._file:
            return None
        if written == self._written:
            return last
        self._written = written
        # Opened afresh, since a connection that is open may answer from what it remembers.
        with Table(self._path) as table:
            if _identity(table.log(1, last.number + 1)) != _identity([last]):
                return None
            return table.log(1)[0]

    def _stamps(self) -> tuple[object, object]:
        with file_errors():
            found = self._path.stat()
        # An open connection keeps the rights that it was opened with.
        return (found.st_dev, found.st_ino, found.st_mode), (found.st_mtime_ns, found.st_size)


def _identity(entries: list[Entry]) -> object:
    return [(each.number, each.time, each.lines) for each in entries]
